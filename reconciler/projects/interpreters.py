"""Whether a runtime has the version of Python or Node.js that a project asks for."""

import re

from packaging.specifiers import SpecifierSet
from semantic_version import NpmSpec, Version

from reconciler.api.function.spec import FunctionSpec
from reconciler.api.runtimes import BUILT_IN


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
        return bool(named) or not re.search(r"\d\.\d", wanted) or not set(wanted).isdisjoint("<>")
    releases = [f"{series}.0", f"{series}.999", *named]
    try:
        if place == "requires-python":
            return any(map(SpecifierSet(wanted).contains, releases))
        # Poetry's ranges are npm's, with commas.
        span = NpmSpec(" ".join(re.sub(r"(?<=[<>=~^])\s+", "", wanted).replace(",", " ").split()))
        return any(span.match(Version.coerce(release)) for release in releases)
    except (ValueError, AttributeError):
        return True
