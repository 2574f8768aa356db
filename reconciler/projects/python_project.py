"""Which file a Python project installs from, and what else of its repository that takes."""

import re
from collections.abc import Iterator
from functools import cache

from packaging.utils import canonicalize_name

from gitsync import Need, RepositoryView
from reconciler.api.validation import nearest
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
from reconciler.projects.requirements import local_path, parse_requirement, survey_requirements
from reconciler.projects.survey import Survey

MANIFEST = "pyproject.toml"
POETRYS_PYTHON = "tool.poetry.dependencies.python"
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
    survey.uses_source |= any(is_in(path, folder) or is_in(folder, path) for path in survey.used)
    # A folder is built by its own backend or setup.py.
    survey.runs_scripts |= any(
        view.is_file(join(path, name)) for path in survey.used for name in (MANIFEST, "setup.py")
    )
    survey_passed_over(view, folder, survey, projects.manifest)
    named = "".join(read_text(view, path) or "" for path in survey.inputs)
    # The lock of a large workspace is slow to search with a pattern.
    if "opentelemetry" in named and _TRACING_SDK.search(named) and not _EXPORTER.search(named):
        survey.warnings.append(
            f"{survey.file} brings its own opentelemetry-sdk, so the server exports no traces; "
            "add opentelemetry-exporter-otlp-proto-http"
        )
    wants = {
        ".python-version": " ".join(
            (read_text(view, join(folder, ".python-version")) or "").split()
        ),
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
    is_poetrys = bool(table_at(project, "tool", "poetry", "dependencies"))
    installer = choices.get(file, "poetry" if is_poetrys else "uv")
    survey = Survey(file, installer, has_work=True)
    for path in (file, manifest, join(root, MANIFEST), join(root, "uv.toml")):
        survey.reads(path, manifest, optional=True)
    is_dynamic = "dependencies" in texts_at(project, "project", "dynamic")
    survey.uses_source = survey.runs_scripts = is_dynamic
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


class _Projects:
    def __init__(self, view: RepositoryView) -> None:
        self._view = view
        self.manifest = cache(lambda folder: read_table(view, join(folder, MANIFEST)))

    def workspace_root(self, folder: str) -> str:
        """The folder itself, if it is no member of a uv workspace."""
        for above in upwards(folder):
            if at(self.manifest(above), "tool", "uv", "workspace") is not None:
                return above if folder in self._view.shared(_members_of, above) else folder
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
            for path, is_extra in self._paths_of(folder, root):
                # Nothing asks for the extras of the project that is the Function.
                if not (is_extra and _is_project(survey) and folder in folders):
                    # pip reads no tool.uv.sources, so requirements.txt may do without the path.
                    survey.uses(path, manifest, optional=is_extra or not _is_project(survey))
                    unread.append(path)

    def _paths_of(self, folder: str, root: str) -> Iterator[tuple[str, bool]]:
        project = self.manifest(folder)
        sources = {
            canonicalize_name(name): [
                join(origin, str(each["path"])) for each in tables_in(source) if "path" in each
            ]
            for origin in (root, folder)
            for name, source in table_at(self.manifest(origin), "tool", "uv", "sources").items()
        }
        is_workspace = at(self.manifest(root), "tool", "uv", "workspace") is not None
        members = self._view.shared(_members_by_name, root) if is_workspace else {}
        extras = table_at(project, "project", "optional-dependencies")
        declared = [(text, False) for text in texts_at(project, "project", "dependencies")]
        declared += [(text, True) for extra in extras for text in texts_at(extras, extra)]
        for text, is_extra in declared:
            if (path := local_path(text)) and not path.startswith("/"):
                yield join(folder, path), is_extra
            elif requirement := parse_requirement(text):
                name = canonicalize_name(requirement.name)
                siblings = [each for each in members.get(name, ()) if each != folder]
                yield from ((each, is_extra) for each in siblings[-1:] or sources.get(name, ()))
        for dependency in table_at(project, "tool", "poetry", "dependencies").values():
            for each in tables_in(dependency):
                if "path" in each:
                    yield join(folder, str(each["path"])), bool(each.get("optional"))
