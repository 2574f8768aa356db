"""Which file a Python project installs from, and what else of its repository that takes."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast

from packaging.utils import canonicalize_name

from gitsync import Need, RepositoryView
from reconciler.api.validation import nearest
from reconciler.projects.interpreters import versions_in
from reconciler.projects.passed_over import survey_passed_over
from reconciler.projects.project_files import (
    Table,
    at,
    encoding_fault_in,
    fault_in,
    is_in,
    join,
    matching_folders,
    read_table,
    read_text,
    table_at,
    tables_in,
    texts_at,
    upwards,
)
from reconciler.projects.python_files import all_requirements, built_from_outside, local_indexes
from reconciler.projects.requirements import (
    is_archive,
    local_path,
    parse_requirement,
    survey_requirements,
)
from reconciler.projects.survey import Survey
from reconciler.projects.uv_lock import local_replacements

MANIFEST = "pyproject.toml"
POETRYS_PYTHON = "tool.poetry.dependencies.python"
_T = TypeVar("_T")
_LIMIT = re.compile(r"[^;@]*(<|[=!~]=)")
_TRACING_SDK = re.compile(r"^[^#\n]*opentelemetry[-_]sdk\b", re.MULTILINE)
_EXPORTER = re.compile(r"opentelemetry[-_]exporter[-_]otlp([-_]proto[-_]http|(?![-_]))")


def survey_python(view: RepositoryView, folder: str) -> Survey:
    survey, projects = Survey(), _Projects(view)
    project = projects.manifest(folder)
    if view.is_file(join(folder, "requirements.txt")):
        projects.follow(survey_requirements(view, folder, survey), survey)
    elif _has_dependencies(project):
        survey = _survey_project(view, projects, folder)
    elif project:
        survey.refuses(_misspelling(project, join(folder, MANIFEST)))
    if project is None:
        survey.refuses(fault_in(view, join(folder, MANIFEST)))
    for path in sorted(survey.inputs):
        survey.refuses(encoding_fault_in(view, path))
    named = "".join(read_text(view, path) or "" for path in survey.inputs)
    # A revision that 0.2 stored must be fetched again as it was, and so without these.
    first_needs, survey.needs = survey.needs, survey.evidence
    projects.complete(folder, survey)
    survey.needs = first_needs
    survey.uses_source |= any(is_in(path, folder) or is_in(folder, path) for path in survey.used)
    # A folder is built by its own backend or setup.py.
    survey.runs_scripts |= any(
        view.is_file(join(path, name)) for path in survey.used for name in (MANIFEST, "setup.py")
    )
    survey_passed_over(view, folder, survey, projects.manifest)
    # The lock of a large workspace is slow to search with a pattern.
    if "opentelemetry" in named and _TRACING_SDK.search(named) and not _EXPORTER.search(named):
        survey.warnings.append(
            f"{survey.file} brings its own opentelemetry-sdk, so the server exports no traces; "
            "add opentelemetry-exporter-otlp-proto-http"
        )
    wants = {
        ".python-version": versions_in(read_text(view, join(folder, ".python-version")) or ""),
        "requires-python": at(project, "project", "requires-python"),
        POETRYS_PYTHON: at(project, *POETRYS_PYTHON.split(".")),
    }
    survey.wants = {place: span for place, span in wants.items() if span and isinstance(span, str)}
    survey.insists_on = {
        place: join(folder, MANIFEST) for place in survey.wants if place != ".python-version"
    }
    return survey


def _is_project(survey: Survey) -> bool:
    return not (survey.file or "").endswith("requirements.txt")


def _survey_project(view: RepositoryView, projects: "_Projects", folder: str) -> Survey:
    manifest, project = join(folder, MANIFEST), projects.manifest(folder)
    root = projects.workspace_root(folder)
    choices = {join(root, "uv.lock"): "uv", join(folder, "poetry.lock"): "poetry"}
    file = next(filter(view.is_file, choices), manifest)
    poetry = table_at(project, "tool", "poetry")
    is_poetrys = bool(poetry.get("dependencies")) or (
        bool(poetry.keys() & {"source", "group"}) and at(project, "tool", "uv") is None
    )
    installer = choices.get(file, "poetry" if is_poetrys else "uv")
    survey = Survey(file, installer, has_work=True)
    for path in (file, manifest, join(root, MANIFEST), join(root, "uv.toml")):
        survey.reads(path, manifest, optional=True)
    is_dynamic = "dependencies" in texts_at(project, "project", "dynamic")
    # Poetry has them in its own table.
    survey.uses_source = survey.runs_scripts = is_dynamic and installer != "poetry"
    projects.follow([folder], survey)
    for above in projects.possible_roots(folder):
        # Without its workspace, an index would be asked for the siblings.
        survey.refuses_unreadable(view, join(above, MANIFEST))
    return survey


def _misspelling(project: Table, manifest: str) -> str | None:
    """Why a manifest that declares no dependencies seems meant to."""
    table = table_at(project, "project")
    if table.get("dependencies"):
        return f"project.dependencies in {manifest} is not a list of strings; correct it"
    # A line that is added at the start or the end of a file lands in the wrong table.
    misplaced = {"at the top": project} | {
        f"under [{name}]": table_at(project, *name.split("."))
        for name in ("build-system", "project.urls", "project.scripts")
    }
    for where, other in misplaced.items():
        if texts_at(other, "dependencies"):
            return f"{manifest} has dependencies {where}; move them under [project]"
    if table_at(project, "tool", "poetry", "group", "main", "dependencies"):
        return f"{manifest} has the group main; move its packages to [tool.poetry.dependencies]"
    poetrys = table_at(project, "tool", "poetry").keys() - {"dev-dependencies"}
    for keys, meant in ((project, "project"), (table, "dependencies"), (poetrys, "dependencies")):
        if meant not in keys and (found := nearest(meant, keys, cutoff=0.8)):
            return f"{manifest} has the key {found!r}; did you mean {meant!r}?"
    return None


def _has_dependencies(project: Table | None) -> bool:
    return bool(
        texts_at(project, "project", "dependencies")
        or "dependencies" in texts_at(project, "project", "dynamic")
        or table_at(project, "tool", "poetry", "dependencies").keys() - {"python"}
    )


def _members_of(view: RepositoryView, root: str) -> frozenset[str]:
    workspace = table_at(read_table(view, join(root, MANIFEST)), "tool", "uv", "workspace")
    left_out = [f"!{pattern}" for pattern in texts_at(workspace, "exclude")]
    return frozenset(matching_folders(view, root, [*texts_at(workspace, "members"), *left_out]))


def _members_by_name(view: RepositoryView, root: str) -> dict[str, list[str]]:
    """The folders that have each project name, the root's included."""
    found: dict[str, list[str]] = {}
    for member in (root, *sorted(_members_of(view, root))):
        if name := at(read_table(view, join(member, MANIFEST)), "project", "name"):
            found.setdefault(canonicalize_name(str(name)), []).append(member)
    return found


def _members_with_limits(view: RepositoryView, root: str) -> list[str]:
    """Enough of the members to have each upper limit, and each path to a project that is none."""
    projects, members = _Projects(view), _members_of(view, root)
    first_with: dict[str, str] = {}
    for member in sorted(members):
        for line in all_requirements(projects.manifest(member)):
            paths = set(projects.paths_in(member, [line]))
            if paths - members - {root} if paths else _LIMIT.match(line):
                first_with.setdefault(line, member)
    return sorted(set(first_with.values()))


class _Projects:
    def __init__(self, view: RepositoryView) -> None:
        self._view = view
        self._answers: dict[object, Any] = {}
        self.manifest = cache(lambda folder: read_table(view, join(folder, MANIFEST)))

    def workspace_root(self, folder: str) -> str:
        """The folder itself, if it is no member of a uv workspace."""
        for above in upwards(folder):
            if at(self.manifest(above), "tool", "uv", "workspace") is not None:
                return above if folder in self._shared(_members_of, above) else folder
        return folder

    def possible_roots(self, folder: str) -> Iterator[str]:
        """The folders above it, short of a workspace's root, that have no readable manifest."""
        for above in upwards(folder):
            if self.manifest(above) is None:
                yield above
            elif at(self.manifest(above), "tool", "uv", "workspace") is not None:
                return

    def follow(self, folders: list[str], survey: Survey) -> None:
        """Add what these projects depend on by path."""
        unread = list(folders)
        while unread:
            if (folder := unread.pop()) in survey.members:
                continue
            manifest = join(folder, MANIFEST)
            if self.manifest(folder) is None:
                survey.refuses(fault_in(self._view, manifest))
                continue
            survey.members.append(folder)
            root = self.workspace_root(folder)
            survey.needs.append(Need(join(root, MANIFEST), manifest, optional=True))
            for path, is_extra in self._paths_of(folder):
                # Nothing asks for the extras of the project that is the Function.
                if not (is_extra and _is_project(survey) and folder == survey.members[0]):
                    # pip reads no tool.uv.sources, so requirements.txt may do without the path.
                    survey.uses(path, manifest, optional=is_extra or not _is_project(survey))
                    unread.append(path)

    def complete(self, folder: str, survey: Survey) -> None:
        """Add what else the installers read, to resolve and to build the projects in use."""
        if not survey.members:
            return
        is_uvs = _is_project(survey) and survey.installer == "uv"
        root, is_unlocked = self.workspace_root(folder), survey.file == join(folder, MANIFEST)
        if is_uvs:
            for path in self._in_place_of_an_index(root, is_locked=not is_unlocked):
                if path not in survey.members:
                    survey.uses(path, join(root, MANIFEST), optional=True)
                    self.follow([path], survey)
        built = self._add_built(folder, survey, self._extras_in_use(folder, survey) * is_uvs)
        if is_uvs and is_unlocked:
            others = self._shared(_members_with_limits, root) if self._is_workspace(root) else []
            self._add_manifests([root, *survey.members, *others], survey, is_deep=True)
        elif survey.installer == "uv":
            self._add_manifests(built, survey, is_deep=False)
        elif is_unlocked:
            self._add_poetrys_groups(folder, survey)
        for home in dict.fromkeys([root, *survey.members]) if is_uvs else ():
            self._add_local_indexes(home, survey)

    def _in_place_of_an_index(self, root: str, *, is_locked: bool) -> list[str]:
        """The projects that a package from an index gets for its own dependencies, as a fork is."""
        settings = table_at(self.manifest(root), "tool", "uv")
        if not is_locked:
            return list(self.paths_in(root, texts_at(settings, "override-dependencies")))
        if self._is_workspace(root):
            return self._shared(local_replacements, root)
        return local_replacements(self._view, root) if any(self._sources(root).values()) else []

    def _add_built(self, folder: str, survey: Survey, wanted: list[str]) -> list[str]:
        """Returns the projects whose backends may run. `wanted` is more that the Function needs."""
        built = []
        for member in survey.members:  # it grows
            project, manifest = self.manifest(member), join(member, MANIFEST)
            lines = list(wanted) if member == folder else []
            if member != folder or member in survey.used or at(project, "project", "dynamic"):
                built.append(member)
                lines += texts_at(project, "build-system", "requires")
                for path in built_from_outside(project):
                    survey.reads(join(member, path), manifest, optional=True)
            for path in self.paths_in(member, lines):
                survey.uses(path, manifest, optional=True)
                self.follow([path], survey)
        return built

    def _extras_in_use(self, folder: str, survey: Survey) -> list[str]:
        """The requirements of the Function's extras, if it or a sibling asks for one of them."""
        project = self.manifest(folder)
        name = canonicalize_name(str(at(project, "project", "name")))
        for member in survey.members:
            lines = texts_at(self.manifest(member), "project", "dependencies")
            for each in filter(None, (parse_requirement(line) for line in lines if "[" in line)):
                if canonicalize_name(each.name) == name:
                    return _in_extras(project)
        return []

    def _add_manifests(self, folders: list[str], survey: Survey, *, is_deep: bool) -> None:
        """uv must find each project that these name, even in a group that is not installed."""
        seen = set(folders)
        while folders:
            manifest = join(folder := folders.pop(), MANIFEST)
            if folder not in survey.members:
                survey.reads(manifest, manifest, optional=True)
                if not is_deep:
                    continue
            named = set(self.paths_in(folder, all_requirements(self.manifest(folder)))) - seen
            seen |= named
            folders += sorted(named)

    def _add_poetrys_groups(self, folder: str, survey: Survey) -> None:
        """To resolve them, Poetry reads the projects that they name."""
        poetry = table_at(self.manifest(folder), "tool", "poetry")
        tables = [table_at(group, "dependencies") for group in table_at(poetry, "group").values()]
        tables += [table_at(poetry, key) for key in ("dev-dependencies", "dependencies")]
        unread, seen = [path for each in tables for path, _ in _poetrys(folder, each)], set()
        while unread:
            if (path := unread.pop()) not in seen:
                seen.add(path)
                survey.reads(join(path, MANIFEST), join(folder, MANIFEST), optional=True)
                unread += (each for each, _ in self._paths_of(path))

    def _add_local_indexes(self, home: str, survey: Survey) -> None:
        own = read_table(self._view, join(home, "uv.toml"))
        for settings in (own, table_at(self.manifest(home), "tool", "uv")):
            for path in local_indexes(settings):
                for name in self._view.names(index := join(home, path)):
                    if is_archive(name) or self._view.is_file(join(index, f"{name}/index.html")):
                        survey.reads(join(index, name), join(home, MANIFEST), optional=True)

    def _shared(self, compute: Callable[[RepositoryView, str], _T], root: str) -> _T:
        """Not every view keeps its answers, and these are asked for each requirement."""
        if (compute, root) not in self._answers:
            self._answers[compute, root] = self._view.shared(compute, root)
        return cast("_T", self._answers[compute, root])

    def _is_workspace(self, root: str) -> bool:
        return at(self.manifest(root), "tool", "uv", "workspace") is not None

    def _paths_of(self, folder: str) -> Iterator[tuple[str, bool]]:
        """Those of its dependencies, each with whether only an extra asks for it."""
        project = self.manifest(folder)
        needed = texts_at(project, "project", "dependencies")
        yield from ((path, False) for path in self.paths_in(folder, needed))
        yield from ((path, True) for path in self.paths_in(folder, _in_extras(project)))
        yield from _poetrys(folder, table_at(project, "tool", "poetry", "dependencies"))

    def paths_in(self, folder: str, requirements: list[str]) -> Iterator[str]:
        """Where those of a project's requirements lead that come from the repository."""
        root = self.workspace_root(folder)
        members = self._shared(_members_by_name, root) if self._is_workspace(root) else {}
        for text in requirements:
            if (path := local_path(text)) and not path.startswith("/"):
                yield join(folder, path)
            elif requirement := parse_requirement(text):
                name = canonicalize_name(requirement.name)
                siblings = [each for each in members.get(name, ()) if each != folder]
                own = self._sources(folder).get(name)
                yield from siblings[-1:] or (
                    self._sources(root).get(name, []) if own is None else own
                )

    def _sources(self, folder: str) -> dict[str, list[str]]:
        if self._is_workspace(folder):  # its table may name every member
            return self._shared(_paths_by_name, folder)
        return _paths_by_name(self._view, folder)


def _paths_by_name(view: RepositoryView, folder: str) -> dict[str, list[str]]:
    sources = table_at(read_table(view, join(folder, MANIFEST)), "tool", "uv", "sources")
    return {
        canonicalize_name(name): [
            join(folder, str(each["path"])) for each in tables_in(source) if "path" in each
        ]
        for name, source in sources.items()
    }


def _in_extras(project: Table | None) -> list[str]:
    extras = table_at(project, "project", "optional-dependencies")
    return [text for extra in extras for text in texts_at(extras, extra)]


def _poetrys(folder: str, dependencies: Table) -> Iterator[tuple[str, bool]]:
    """The paths in one of Poetry's tables, each with whether it is optional."""
    for dependency in dependencies.values():
        for each in tables_in(dependency):
            if "path" in each:
                yield join(folder, str(each["path"])), bool(each.get("optional"))
