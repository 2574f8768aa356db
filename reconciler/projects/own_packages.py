"""What the Python packages that come from the source are told of their versions.

It is read from their files wherever that is possible. A build backend would need the index and all
of the code, so every commit would install again.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from packaging.utils import canonicalize_name
from packaging.version import Version

from gitsync import RepositoryView, Snapshot
from reconciler.api.function.revision import OwnPackages
from reconciler.projects.project_files import (
    Table,
    at,
    join,
    read_table,
    read_text,
    table_at,
    texts_at,
)
from reconciler.projects.python_project import MANIFEST
from reconciler.projects.requirements import parse_requirement
from reconciler.projects.survey import Survey

_NO_VERSION = "0.0.0"
_LONGEST_VERSION = 100
_GIT_PLUGIN = re.compile(
    r"(?i)(hatch|vcs|setuptools|flit|use)[-_.](vcs|scm)|(dynamic|git|vcs)[-_.]versioning"
    r"|versioningit|versioneer|dunamai|\bpbr\b"
)
_FALLBACKS = (
    "setuptools_scm.fallback_version",
    "hatch.version.fallback-version",
    "hatch.version.raw-options.fallback_version",
    "hatch.version.default-version",
    "pdm.version.fallback_version",
    "uv-dynamic-versioning.fallback-version",
    "versioningit.default-version",
)
_VERSION_FILES = (
    "setuptools_scm.version_file",
    "setuptools_scm.write_to",
    "hatch.build.hooks.vcs",
    "hatch.build.hooks.version",
    "hatch.build.targets.wheel.hooks.vcs",
    "hatch.build.targets.wheel.hooks.version",
    "hatch.version.write",
    "pdm.version.write_to",
    "versioningit.write",
)
_ENTRY_POINTS = {"scripts", "gui-scripts", "entry-points"}


def survey_own_packages(
    view: RepositoryView, snapshot: Snapshot, survey: Survey
) -> OwnPackages | None:
    """None if there is nothing to tell. Gives the survey work if the Function is a package."""
    folder = snapshot.folder
    project = read_table(view, join(folder, MANIFEST))
    version = built_from = None
    if _is_package(project, survey.file or ""):
        version = _version_of(view, folder)
        if not version or _ENTRY_POINTS.intersection(texts_at(project, "project", "dynamic")):
            built_from = snapshot.digest
        elif any(_settings(project, _VERSION_FILES)):
            built_from = MANIFEST
        version = version or _NO_VERSION
        survey.runs_scripts |= bool(built_from)
        if not survey.has_work:
            survey.file, survey.installer, survey.has_work = join(folder, MANIFEST), "uv", True
            survey.inputs.add(survey.file)
    built = [*survey.used, *[folder] * bool(built_from)]
    from_git = [each for each in built if _asks_git(view, each)]
    git_version = _stand_in(view, from_git, survey.members) if from_git else None
    if not (version or git_version):
        return None
    return OwnPackages(version=version, built_from=built_from, git_version=git_version)


def _is_package(project: Table | None, file: str) -> bool:
    """Whether the manager that installs from this file would install the project too."""
    name = at(project, "project", "name") or at(project, "tool", "poetry", "name")
    if not isinstance(name, str) or not parse_requirement(name):
        return False
    if file.endswith("requirements.txt"):
        return False
    is_poetrys = file.endswith("poetry.lock") or at(project, "tool", "poetry") is not None
    if is_poetrys and not file.endswith("uv.lock"):
        return at(project, "tool", "poetry", "package-mode") is not False
    chosen = at(project, "tool", "uv", "package")
    return at(project, "build-system") is not None if chosen is None else chosen is True


def _version_of(view: RepositoryView, folder: str) -> str | None:
    """None if only its backend can tell."""
    project = read_table(view, join(folder, MANIFEST))
    if written := at(project, "project", "version") or at(project, "tool", "poetry", "version"):
        return _normalised(written)
    if _asks_git(view, folder):
        return _stand_in(view, [folder], [])
    for path, variable in _version_places(project):
        if (text := read_text(view, join(folder, path))) is not None:
            return _normalised(_literal(text, variable) if variable else text)
    return None


def _version_places(project: Table | None) -> Iterator[tuple[str, str]]:
    """The files in which its backend looks for the version, each with the variable there."""
    hatch, pdm = (table_at(project, "tool", tool, "version") for tool in ("hatch", "pdm"))
    setuptools = table_at(project, "tool", "setuptools", "dynamic", "version")
    module, _, variable = str(setuptools.get("attr", "")).rpartition(".")
    if "flit" in str(at(project, "build-system", "build-backend")):
        named = at(project, "tool", "flit", "module", "name") or at(project, "project", "name")
        module, variable = str(named).replace("-", "_"), "__version__"
    for table in (hatch, pdm):
        if "path" in table and table.keys().isdisjoint(("pattern", "expression")):
            yield str(table["path"]), "(?i:__version__|VERSION)"
    if isinstance(setuptools.get("file"), str):
        yield setuptools["file"], ""
    for root in ("src", ".") if module else ():
        stem = f"{root}/{module.replace('.', '/')}"
        yield from ((stem + end, re.escape(variable)) for end in ("/__init__.py", ".py"))


def _literal(code: str, variable: str) -> str | None:
    """The string that is assigned to it, if it is assigned once and to nothing else."""
    values = re.findall(rf"(?m)^[ \t]*{variable}[ \t]*(?::[^=\n]*)?\+?=([^#\n]*)", code)
    found = re.fullmatch(r"""(["'])(.*)\1""", values[0].strip()) if len(values) == 1 else None
    return found[2] if found else None


def _asks_git(view: RepositoryView, folder: str) -> bool:
    project = read_table(view, join(folder, MANIFEST))
    plugins = texts_at(project, "build-system", "requires")
    plugins += [read_text(view, join(folder, name)) or "" for name in ("setup.py", "setup.cfg")]
    is_pdms = at(project, "tool", "pdm", "version", "source") == "scm"
    return is_pdms or any(map(_GIT_PLUGIN.search, plugins))


def _stand_in(view: RepositoryView, folders: list[str], users: list[str]) -> str:
    """The version for want of a tag: their own fallback, or the least that `users` accept."""
    projects = [read_table(view, join(folder, MANIFEST)) for folder in folders]
    names = {canonicalize_name(str(at(project, "project", "name"))) for project in projects}
    versions = [each for project in projects for each in _settings(project, _FALLBACKS)]
    for user in users:
        lines = texts_at(read_table(view, join(user, MANIFEST)), "project", "dependencies")
        for wanted in filter(None, map(parse_requirement, lines)):
            if canonicalize_name(wanted.name) in names:
                bounds = (each for each in wanted.specifier if each.operator in (">=", "==", "~="))
                versions += (each.version.removesuffix(".*") for each in bounds)
    return max(filter(None, map(_normalised, versions)), key=Version, default=_NO_VERSION)


def _settings(project: Table | None, keys: tuple[str, ...]) -> Iterator[object]:
    return (at(project, "tool", *key.split(".")) for key in keys)


def _normalised(version: object) -> str | None:
    with suppress(ValueError):
        if isinstance(version, str) and len(version) <= _LONGEST_VERSION:
            return str(Version(version))
    return None
