"""Whether a runtime has the version of Python or Node.js that a project asks for."""

import re

from packaging.specifiers import SpecifierSet
from semantic_version import NpmSpec, Version

from reconciler.api.function.spec import FunctionSpec
from reconciler.api.runtimes import BUILT_IN

_REQUEST = re.compile(r"(?i)(?:c?python|cp|pypy|graalpy)?[@-]?(?:([<>=!~].*)|([23])\.?(\d+).*)")


def versions_in(text: str) -> str:
    """Those of a .python-version, which has one on each line, and comments."""
    words = (word for line in text.splitlines() for word in line.partition("#")[0].split())
    return re.sub("(?<=[<>=,]) ", "", " ".join(words))


def exclusion(place: str, wanted: str, spec: FunctionSpec, file: str = "") -> str | None:
    """Says so if the runtime is excluded. Only a built-in image's version is known."""
    runtime = BUILT_IN.get(spec.runtime or "")
    if not runtime or spec.runtime_image_override or allows(place, wanted, runtime.version):
        return None
    return (
        f"{place}{file and ' in '}{file} asks for {wanted}, but {spec.runtime} runs "
        f"{runtime.description.title} {runtime.version}; change it or spec.runtime"
    )


def allows(place: str, wanted: str, series: str) -> bool:
    """Whether any release of a series, such as 3.12 or 22, would do. In doubt it would."""
    named = [
        v for v in re.findall(r"\d+(?:\.\d+){0,2}", wanted) if f"{v}.".startswith(f"{series}.")
    ]
    if place == ".python-version":
        return any(_fits(request, series) for request in wanted.split())
    releases = [f"{series}.0", f"{series}.999", *named]
    try:
        if place == "requires-python":
            return any(map(SpecifierSet(wanted).contains, releases))
        # Poetry's ranges are npm's, with commas.
        span = NpmSpec(" ".join(re.sub(r"(?<=[<>=~^])\s+", "", wanted).replace(",", " ").split()))
        return any(span.match(Version.coerce(release)) for release in releases)
    except (ValueError, AttributeError):
        return True


def _fits(request: str, series: str) -> bool:
    """One that names no version, such as `system` or a virtual environment, may be any."""
    if not (found := _REQUEST.fullmatch(request)):
        return True
    span, major, minor = found.groups()
    return allows("requires-python", span, series) if span else f"{major}.{minor}" == series
