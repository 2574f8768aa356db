"""Which layer a revision needs, and the key under which both platforms find equal ones again."""

import posixpath
from typing import Literal, NamedTuple

from reconciler.api.function.revision import Install, Revision
from reconciler.api.model import Json, fingerprint
from reconciler.api.runtimes import LANGUAGES, Language
from reconciler.projects.package_managers import checks_its_lock

REGISTRY_SECRET = "serverless-package-registry-config"  # noqa: S105 - its name
"""It is in no key: it is taken to change only how packages are reached."""

_FORMAT = 1
"""Raise this when the install steps would make a layer of the same inputs that works otherwise."""
_INSTALLER_SETTINGS = ("PIP_", "NPM_CONFIG_")
_LATER_SETTINGS = ("UV_", "PNPM_CONFIG_", "YARN_")
_FIRST_INSTALLERS = {"python": "pip", "nodejs": "npm"}
_NOT_FOR_THE_STEPS = (
    "hasBuild",
    "committed",
    "runsScripts",
    "inputs",
    "wants",
    "warnings",
    "isFallback",
)


class Layer(NamedTuple):
    key: str
    """Covers all that shapes the layer but the machine, which each platform adds."""
    is_whole: bool
    """It replaces the source, instead of adding libraries to it."""
    job: Json | None = None
    """What the install steps are told. None for what an Environment's builder makes."""
    inputs: str = ""
    """A digest of the files that shape it."""


class Base(NamedTuple):
    """What a layer is made on."""

    series: str
    """Stays the same while the same versions of packages would run."""
    exact: str


def install_of(revision: Revision, language: Language) -> Install:
    """A revision from before installs were recorded installs as it always has."""
    if revision.installs is not None:
        return revision.installs.get(language, Install())
    return Install(file=LANGUAGES[language].dependency_file, installer=_FIRST_INSTALLERS[language])


def builds(revision: Revision, language: Language, module: str) -> bool:
    """Whether the build script may have to run. The install looks for the handler's file."""
    install = install_of(revision, language)
    return bool(install.has_build) and install.committed != module


def installed_layer(
    revision: Revision, language: Language, module: str | None, base: Base, variables: list[Json]
) -> Layer | None:
    """A layer that one run of the steps makes. `variables` are each as in a container's `env`.

    `module` is the handler's, which the build script is to make. None leaves that script out.
    """
    if module is not None and builds(revision, language, module):
        job = {"build": module.replace(".", "/")}
        return _layer(revision, language, base, variables, revision.digest, job, module)
    inputs = (revision.dependencies or {}).get(language)
    return _layer(revision, language, base, variables, inputs, {}) if inputs else None


def staged_layer(
    revision: Revision, stage: Literal["tools", "served"], base: Base, variables: list[Json]
) -> Layer | None:
    """The libraries of a Node.js project with a build: those for the build, or those to serve."""
    inputs = install_of(revision, "nodejs").inputs
    if revision.has_first_defaults:  # what shapes its install was not recorded
        inputs = revision.digest if install_of(revision, "nodejs").file else None
    if inputs is None:
        return None
    base = base._replace(exact=fingerprint(base.exact, stage))
    return _layer(revision, "nodejs", base, variables, inputs, {"stage": stage}, "staged")


def _layer(
    revision: Revision,
    language: Language,
    base: Base,
    variables: list[Json],
    inputs: str,
    task: Json,
    *marks: str,
) -> Layer:
    install, further = install_of(revision, language), list(marks)
    prefixes: tuple[str, ...] = _INSTALLER_SETTINGS
    if revision.installs:
        prefixes += _LATER_SETTINGS
    settings = [variable for variable in variables if variable["name"].upper().startswith(prefixes)]
    is_whole = inputs == revision.digest
    if (manager := (install.installer or "").partition("@")[0]) in ("pnpm", "yarn"):
        further.append(manager)  # npm may have recorded its own lock for the same files
    if not revision.has_first_defaults:
        if checks_its_lock(install.installer) and "lock" in posixpath.basename(install.file or ""):
            further.append("frozen")  # a lenient install of the same files passed no check
        if "build" in task or (is_whole if "stage" in task else install.runs_scripts):
            # A script may read any variable. The versions do not depend on that.
            base = base._replace(exact=fingerprint(base.exact, variables))
    if install.own_packages:  # they change no version that comes from an index
        base = base._replace(exact=fingerprint(base.exact, install.own_packages.to_json()))
    key = _key(base, language, settings, inputs, *further)
    return Layer(key, is_whole, job_of(revision, language) | task, inputs)


def job_of(revision: Revision, language: Language) -> Json:
    """What the install steps are told in every run."""
    job = {**install_of(revision, language).to_json(), "folder": revision.folder or ""}
    job = {name: value for name, value in job.items() if name not in _NOT_FOR_THE_STEPS}
    return job | {"isLenient": True} if revision.has_first_defaults else job


def output_key(revision: Revision, base: Base, *inputs: object) -> str:
    """Of what a build makes of the revision's files, given these."""
    return _key(base, "output", revision.digest, *inputs)


def built_layer(revision: Revision, base: Base, builder: object, handler: str) -> Layer:
    return Layer(_key(base, builder, handler, revision.digest), is_whole=True)


def libraries_of(revision: Revision, language: Language) -> str:
    """Where in the source the packages go. Node.js looks beside the project that names them."""
    home = posixpath.dirname(install_of(revision, language).file or "")
    return posixpath.join(home if language == "nodejs" else "", LANGUAGES[language].libraries)


def versions_key(layer_key: str) -> str:
    """The half of the key that outlasts a new image or interpreter, as versions must."""
    return layer_key[: len(layer_key) // 2]


def _key(base: Base, *inputs: object) -> str:
    return fingerprint(base.series, *inputs) + fingerprint(_FORMAT, base.exact, *inputs)
