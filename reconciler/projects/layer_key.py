"""Which layer a revision needs, and the key under which both platforms find equal ones again."""

import posixpath
from typing import NamedTuple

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
_NOT_FOR_THE_STEPS = ("hasBuild", "committed", "runsScripts", "wants", "warnings", "isFallback")


class Layer(NamedTuple):
    key: str
    """Covers all that shapes the layer but the machine, which each platform adds."""
    is_whole: bool
    """It replaces the source, instead of adding libraries to it."""
    job: Json | None = None
    """What the install steps are told. None for a build."""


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
    revision: Revision, language: Language, module: str, base: Base, variables: list[Json]
) -> Layer | None:
    """`variables` are the Function's, each as in a container's `env`."""
    inputs = (revision.dependencies or {}).get(language)
    install, further = install_of(revision, language), []
    if is_built := builds(revision, language, module):
        inputs, further = revision.digest, [module]
    if not inputs:
        return None
    prefixes: tuple[str, ...] = _INSTALLER_SETTINGS
    if revision.installs:
        prefixes += _LATER_SETTINGS
    settings = [variable for variable in variables if variable["name"].upper().startswith(prefixes)]
    job = {**install.to_json(), "folder": revision.folder or ""}
    job = {name: value for name, value in job.items() if name not in _NOT_FOR_THE_STEPS}
    if is_built:
        job["build"] = module.replace(".", "/")
    if (manager := (install.installer or "").partition("@")[0]) in ("pnpm", "yarn"):
        further.append(manager)  # npm may have recorded its own lock for the same files
    if revision.has_first_defaults:
        job["isLenient"] = True
    else:
        if checks_its_lock(install.installer) and "lock" in posixpath.basename(install.file or ""):
            further.append("frozen")  # a lenient install of the same files passed no check
        if is_built or install.runs_scripts:
            # A script may read any variable. The versions do not depend on that.
            base = base._replace(exact=fingerprint(base.exact, variables))
    if install.own_packages:  # they change no version that comes from an index
        base = base._replace(exact=fingerprint(base.exact, install.own_packages.to_json()))
    key = _key(base, language, settings, inputs, *further)
    return Layer(key, is_whole=inputs == revision.digest, job=job)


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
