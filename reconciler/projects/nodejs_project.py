"""Which file a Node.js project installs from, and what else of its repository that takes."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product

from gitsync import Need, RepositoryView
from reconciler.api.validation import nearest
from reconciler.projects.package_managers import LOCKS, choose_manager
from reconciler.projects.project_files import (
    Table,
    at,
    fault_in,
    is_in,
    join,
    matching_folders,
    read_table,
    read_text,
    table_at,
    texts_at,
    upwards,
)
from reconciler.projects.survey import Survey

MANIFEST = "package.json"
SERVED = ("dependencies", "optionalDependencies", "peerDependencies")
_SECTIONS = (*SERVED, "devDependencies", "dependenciesMeta")
_INSTALL_SCRIPTS = {"preinstall", "install", "postinstall", "prepublish", "prepare"}
_NPM_FILES = (MANIFEST, "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", ".npmrc")
_PNPM_WORKSPACE = "pnpm-workspace.yaml"
_OTHER_FILES = ("pnpm-lock.yaml", _PNPM_WORKSPACE, ".pnpmfile.cjs", ".yarnrc", ".yarnrc.yml")
_ROOT_FOLDERS = ("patches", ".yarn/patches", ".yarn/plugins")
_LOCAL = re.compile(r"(?:file:|link:|portal:|(?=\.{1,2}/)|(?=[^:]*\.(?:tgz|tar\.gz)$))(.*)")
_LOCAL_OVERRIDE = re.compile(r'"(?:file:|link:|portal:|\.{1,2}/)')
_COPYING_SETTING = re.compile(
    r"""inject-?workspace-?packages|[\s"'](?:file|link):""", re.IGNORECASE
)
_ONLY_ALLOW = re.compile(r"npx (?:-y |--yes )?only-allow \w+")
_NAME = re.compile(r'"name"\s*:\s*"([^"]*)"')
_EXTENDS = re.compile(r'"extends"\s*:\s*"(\.[^"]*)"')


def survey_nodejs(view: RepositoryView, folder: str) -> Survey:
    manifest = join(folder, MANIFEST)
    text = read_text(view, manifest)
    if not view.is_file(manifest) or (text is not None and not text.strip()):
        return Survey()
    packages = _Packages(view)
    survey = Survey(manifest, "npm", uses_source=text is None, needs_code=text is None)
    if (package := packages.manifest(folder)) is None:
        survey.refuses(fault_in(view, manifest))
        survey.has_work = survey.has_tools = True
        survey.inputs = {join(folder, name) for name in _NPM_FILES}
        return survey
    survey.refuses(_misspelling(package, manifest))
    root = packages.workspace_root(folder)
    survey.has_build = "build" in table_at(package, "scripts")
    if isinstance(span := at(package, "engines", "node"), str):
        survey.wants["engines.node"] = span
    is_workspace = bool(packages.patterns(root))
    has_dependencies = any(_declared(packages.manifest(each), SERVED) for each in (folder, root))
    survey.uses_source = _runs_scripts(package) or view.is_file(join(folder, "binding.gyp"))
    survey.runs_scripts = survey.uses_source
    survey.has_work = has_dependencies or survey.uses_source or (is_workspace and root == folder)
    own_faults = list(survey.faults)
    choose_manager(view, root, packages.manifest(root), survey, is_workspace=is_workspace)
    if b"\0" in (view.read(manifest) or b""):  # UTF-16, which no package manager reads
        survey.refuses(f"{manifest} is not UTF-8; save the file as UTF-8")
    is_npm = (survey.installer or "").startswith("npm")
    survey.inputs.update(join(root, name) for name in _NPM_FILES + (() if is_npm else _OTHER_FILES))
    for name in (*_NPM_FILES, *_OTHER_FILES, *_ROOT_FOLDERS):
        survey.needs.append(Need(join(root, name), manifest, optional=True))
    survey.uses_source |= is_workspace or _has_local_parts(view, root, package, survey)
    survey.insists_on = {} if is_npm else dict.fromkeys(survey.wants, manifest)
    packages.follow(folder, root, survey)
    if root != folder:
        _warn_of_root_scripts(root, packages.manifest(root), survey)
    elif survey.file == manifest:
        # Without its workspace, an index would be asked for the siblings, and nothing be locked.
        for above, name in product(upwards(folder), (MANIFEST, _PNPM_WORKSPACE)):
            survey.refuses_unreadable(view, join(above, name))
    _survey_stages(view, packages, folder, root, survey)
    if survey.has_work or survey.has_build:
        return survey
    # Only spec.build would have any of this installed, and a fetch does not know of that.
    return replace(
        survey,
        faults=own_faults,
        build_faults=survey.faults[len(own_faults) :],
        needs=[],
        evidence=survey.needs + survey.evidence,
        warnings=[],
        insists_on={},
    )


def _survey_stages(
    view: RepositoryView, packages: "_Packages", folder: str, root: str, survey: Survey
) -> None:
    """Say what shapes the installs that come before a build."""
    survey.has_tools = survey.has_work or survey.installer != "npm"
    survey.inputs.update(join(each, MANIFEST) for each in (folder, *survey.members, *survey.unused))
    for each in dict.fromkeys((root, folder, *survey.members)):
        package = packages.manifest(each)
        survey.has_tools |= bool(table_at(package, "devDependencies"))
        survey.needs_code |= view.is_folder(join(each, "node_modules")) or _names_paths(package)
        if each != root or root == folder:
            survey.needs_code |= _installs_from_code(view, each, package)
        if each != root:
            programs = table_at(package, "bin").values() or [at(package, "bin")]
            survey.inputs.update(join(each, str(path)) for path in (".npmrc", *programs) if path)
    if survey.installer == "npm" or (survey.installer or "").startswith("npm@"):
        return
    for name in _ROOT_FOLDERS:
        survey.inputs.update(_files_in(view, join(root, name)))
    settings = (read_text(view, join(root, name)) or "" for name in (_PNPM_WORKSPACE, ".npmrc"))
    survey.needs_code |= any(map(_COPYING_SETTING.search, settings))


def _names_paths(package: Table | None) -> bool:
    """Whether the manager is told to install or to copy files of the source."""
    spans = (*_declared(package, SERVED).values(), *table_at(package, "devDependencies").values())
    overrides = [at(package, name) for name in ("overrides", "resolutions")]
    return (
        any(_LOCAL.match(str(span)) for span in spans)
        or bool(_LOCAL_OVERRIDE.search(json.dumps([*overrides, at(package, "pnpm", "overrides")])))
        or any(at(each, "injected") for each in table_at(package, "dependenciesMeta").values())
    )


def _installs_from_code(view: RepositoryView, folder: str, package: Table | None) -> bool:
    """Whether something that cannot wait for the build reads the package's files."""
    scripts = table_at(package, "scripts")
    early = (str(scripts[name]) for name in ("preinstall", "install") if name in scripts)
    return (
        not all(map(_ONLY_ALLOW.fullmatch, early))
        or view.is_file(join(folder, "binding.gyp"))
        or bool(at(package, "directories", "bin"))
        # Its own install script generates the client from the project's schema.
        or (
            "@prisma/client" in _declared(package, SERVED) and "prisma generate" not in str(scripts)
        )
    )


def _files_in(view: RepositoryView, folder: str) -> Iterator[str]:
    for path in (join(folder, name) for name in view.names(folder) if view.is_folder(folder)):
        yield from _files_in(view, path) if view.is_folder(path) else [path]


def _misspelling(package: Table, manifest: str) -> str | None:
    """Why a manifest that has no `dependencies` seems meant to."""
    for key in () if "dependencies" in package else package:
        if table_at(package, key) and nearest(key, _SECTIONS, cutoff=0.9) == "dependencies":
            return f"{manifest} has the key {key[:64]!r}; did you mean 'dependencies'?"
    return None


def _declared(package: Table | None, sections: tuple[str, ...]) -> dict[str, str]:
    return {name: str(span) for each in sections for name, span in table_at(package, each).items()}


def _runs_scripts(package: Table | None) -> bool:
    return not _INSTALL_SCRIPTS.isdisjoint(table_at(package, "scripts"))


def _has_local_parts(view: RepositoryView, root: str, package: Table, survey: Survey) -> bool:
    overrides = [package.get(name) for name in ("overrides", "resolutions", "pnpm")]
    is_npm = (survey.installer or "").startswith("npm")
    folders = ("node_modules", *(() if is_npm else _ROOT_FOLDERS))
    return any(view.is_folder(join(root, name)) for name in folders) or bool(
        _LOCAL_OVERRIDE.search(json.dumps(overrides[: 1 if is_npm else None]))
    )


def _warn_of_root_scripts(root: str, package: Table | None, survey: Survey) -> None:
    for name, command in table_at(package, "scripts").items():
        if name in _INSTALL_SCRIPTS - {"prepare"} and "patch-package" not in str(command):
            survey.warnings.append(
                f"the {name} script of {join(root, MANIFEST)} is not run; if the Function needs "
                "it, move it to the Function's own package.json"
            )


def _members_of(view: RepositoryView, root: str) -> frozenset[str]:
    return frozenset(matching_folders(view, root, _Packages(view).patterns(root)))


def _members_by_name(view: RepositoryView, root: str) -> dict[str, str]:
    name_of = _Packages(view).name_of
    return {name: each for each in sorted(_members_of(view, root)) if (name := name_of(each))}


class _Packages:
    def __init__(self, view: RepositoryView) -> None:
        self._view = view
        self.manifest = cache(lambda folder: read_table(view, join(folder, MANIFEST)))

    def patterns(self, root: str) -> list[str]:
        package = self.manifest(root)
        return (
            texts_at(read_table(self._view, join(root, _PNPM_WORKSPACE)), "packages")
            or texts_at(package, "workspaces")
            or texts_at(package, "workspaces", "packages")
        )

    def workspace_root(self, folder: str) -> str:
        """The folder itself, unless it is a member that has no lock or that needs a sibling."""
        root = next((each for each in upwards(folder) if folder in self._members(each)), folder)
        has_lock = any(self._view.is_file(join(folder, name)) for name in LOCKS)
        needed = _declared(self.manifest(folder), SERVED)
        return folder if has_lock and self._siblings(root).keys().isdisjoint(needed) else root

    def follow(self, folder: str, root: str, survey: Survey) -> None:
        """Add the siblings and paths that it depends on."""
        siblings = self._siblings(root)
        unread = [folder, root, *(siblings.values() if root == folder else ())]
        seen: list[str] = []
        while unread:
            if self.manifest(each := unread.pop(0)) is None:
                survey.refuses(fault_in(self._view, join(each, MANIFEST)))
            elif each not in seen:
                seen.append(each)
                is_fetched = each != root or root == folder
                unread += self._follow_one(each, folder, siblings, survey, is_fetched=is_fetched)
        survey.members = [each for each in seen if each in siblings.values()]
        survey.unused = sorted(set(survey.unused) - set(seen))
        # A manager installs the dependencies of a linked folder only within its own project.
        others = (each for each in seen if each not in (*survey.members, folder, root))
        survey.linked = [each for each in others if not is_in(each, root)]

    def _members(self, root: str) -> frozenset[str]:
        return self._view.shared(_members_of, root) if self.patterns(root) else frozenset()

    def _siblings(self, root: str) -> dict[str, str]:
        return self._view.shared(_members_by_name, root) if self.patterns(root) else {}

    def name_of(self, folder: str) -> str | None:
        if (package := self.manifest(folder)) is not None:
            return name if isinstance(name := package.get("name"), str) else folder
        # A malformed sibling must be refused, not taken for a package of the index.
        found = _NAME.search(read_text(self._view, join(folder, MANIFEST)) or "")
        return found[1] if found else None

    def _follow_one(
        self, folder: str, own: str, siblings: dict[str, str], survey: Survey, *, is_fetched: bool
    ) -> list[str]:
        package, manifest = self.manifest(folder), join(folder, MANIFEST)
        builds = is_fetched and (_runs_scripts(package) or "build" in table_at(package, "scripts"))
        survey.runs_scripts |= builds and folder != own
        served, found = _declared(package, SERVED), []
        for name, span in (_declared(package, ("devDependencies",)) | served).items():
            is_wanted = builds or name in served
            if name in siblings and not is_wanted:
                # Its name is all that is needed, to keep the installer from asking an index.
                survey.unused.append(siblings[name])
                survey.needs.append(Need(join(siblings[name], MANIFEST), manifest))
            elif name in siblings:
                survey.uses(siblings[name], manifest)
                found.append(siblings[name])
            elif is_wanted and (local := _LOCAL.match(span)):
                path = join(folder, local[1])
                # npm passes a link that leads nowhere, and such a project may never import it.
                survey.needs.append(Need(path, manifest, optional=True))
                if not (self._view.is_folder(path) or self._view.is_file(path)):
                    survey.warnings.append(
                        f"{manifest} names {path}, which is not in the source; commit it, or "
                        "correct the path"
                    )
                survey.uses_source |= name in served
                found.append(path)
        if is_fetched:
            self._follow_tsconfig(join(folder, "tsconfig.json"), survey, depth=8)
        return found

    def _follow_tsconfig(self, path: str, survey: Survey, depth: int) -> None:
        # It may hold comments, so it is no JSON.
        if depth and (base := _EXTENDS.search(read_text(self._view, path) or "")):
            extended = join(posixpath.dirname(path), base[1].removesuffix(".json") + ".json")
            survey.needs.append(Need(extended, path, optional=True))
            self._follow_tsconfig(extended, survey, depth - 1)
