"""Whether a uv.lock lags its projects. In doubt it does not, and only what it locks is installed.

uv's own check needs every member of a workspace, and an interpreter that the project allows. A
bundle holds only the members in use, and `gitfn run` has the machine's Python.
"""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion

from gitsync import RepositoryView
from reconciler.projects.project_files import (
    Table,
    at,
    fault_in,
    join,
    read_table,
    read_text,
    table_at,
    tables_in,
    texts_at,
)
from reconciler.projects.requirements import parse_requirement
from reconciler.projects.survey import Survey

_LOCAL = ("path", "directory", "editable", "virtual")
# The keys, in tool.uv.sources or in the lock, of a package that comes from no index.
_NO_INDEX = {"git", "url", "workspace", *_LOCAL}


def refuse_lagging_lock(view: RepositoryView, survey: Survey) -> None:
    if not (lock := survey.file or "").endswith("uv.lock"):
        return
    root, *projects = (
        read_table(view, join(folder, "pyproject.toml"))
        for folder in (posixpath.dirname(lock), *survey.members)
    )
    if (table := read_table(view, lock)) is None:
        survey.refuses(read_text(view, lock) and fault_in(view, lock))  # uv reads a large one
    elif name := next(_Lock(table).lagging(projects, root), None):
        survey.refuses(f"{lock} is out of date for {name}; run `uv lock` and commit it")


def local_replacements(view: RepositoryView, root: str) -> list[str]:
    """The paths that the lock has for dependencies of packages from outside the repository."""
    paths, needed = {}, set()
    for package in tables_in(at(read_table(view, join(root, "uv.lock")), "package")):
        source = table_at(package, "source")
        if local := [source[key] for key in _LOCAL if key in source]:
            paths[str(package.get("name"))] = join(root, str(local[0]))
        else:
            lists = (
                package.get("dependencies"),
                *table_at(package, "optional-dependencies").values(),
            )
            needed |= {str(each.get("name")) for entries in lists for each in tables_in(entries)}
    return sorted(paths[name] for name in needed & paths.keys())


class _Lock:
    def __init__(self, table: Table) -> None:
        self._settings = table_at(table, "manifest")
        self._packages: dict[str, list[Table]] = {}
        for package in tables_in(table.get("package")):
            self._packages.setdefault(str(package.get("name")), []).append(package)

    def lagging(self, projects: list[Table | None], root: Table | None) -> Iterator[str]:
        """The names of packages that are not locked as asked. The Function comes first."""
        for project in filter(lambda each: table_at(each, "project"), projects):
            name = canonicalize_name(str(at(project, "project", "name")))
            if name not in self._packages:
                # Another project may be there for an extra that nothing asks for.
                yield from [name] * (project is projects[0])
                continue
            recorded = tables_in(at(self._packages[name][0], "metadata", "requires-dist"))
            sources: dict[str, list[Table]] = {
                canonicalize_name(key): tables_in(source)
                for each in (root, project)
                for key, source in table_at(each, "tool", "uv", "sources").items()
                if not at(root, "tool", "uv", "no-sources")
            }
            for needed, wanted in _requirements(project, "project", "dependencies"):
                entries = _named(needed, recorded)
                is_met = _has_extras(entries, wanted) and self._fits(entries, needed, wanted)
                origins = sources.get(needed, [])
                if not (wanted.marker or origins):  # a source may have markers of its own
                    is_met &= any("marker" not in each for each in entries)
                if not (is_met and _has_origin(entries, wanted, origins)):
                    yield needed
        for kind in ("constraint", "override"):
            recorded = tables_in(self._settings.get(f"{kind}s"))
            for needed, wanted in _requirements(root, "tool", "uv", f"{kind}-dependencies"):
                entries = _named(needed, recorded)
                if needed in self._packages and not self._fits(entries, needed, wanted):
                    yield needed

    def _fits(self, entries: list[Table], name: str, wanted: Requirement) -> bool:
        # An override may have locked a version that is out of the range that was recorded.
        spans = (parse_requirement(f"x{each.get('specifier', '')}") for each in entries)
        if any(span and span.specifier == wanted.specifier for span in spans):
            return True
        with suppress(InvalidVersion):
            versions = (package.get("version") for package in self._packages.get(name, ()))
            return any(not v or wanted.specifier.contains(str(v), True) for v in versions)
        return True


def _requirements(table: Table | None, *keys: str) -> Iterator[tuple[str, Requirement]]:
    for wanted in filter(None, map(parse_requirement, texts_at(table, *keys))):
        yield canonicalize_name(wanted.name), wanted


def _named(name: str, recorded: list[Table]) -> list[Table]:
    """Less those that belong to an extra."""
    named = (each for each in recorded if each.get("name") == name)
    return [each for each in named if "extra ==" not in str(each.get("marker"))]


def _has_extras(entries: list[Table], wanted: Requirement) -> bool:
    extras = {extra for each in entries for extra in texts_at(each, "extras")}
    return bool(entries) and extras.issuperset(map(canonicalize_name, wanted.extras))


def _has_origin(entries: list[Table], wanted: Requirement, sources: list[Table]) -> bool:
    """Whether the git reference or the file that is asked for is the one that was locked."""
    plain = [each for each in sources if each.keys().isdisjoint(("extra", "group", "marker"))]
    if any(_NO_INDEX & each.keys() for each in plain) and not any(
        _NO_INDEX & each.keys() for each in entries
    ):
        return False
    asked = [each.get(key) for each in plain for key in ("rev", "tag", "branch", "url")]
    if not sources and (wanted.url or "").startswith(("git+", "http")):
        asked.append(wanted.url)
    locked = [_last_word(str(each.get("git") or each.get("url"))) for each in entries]
    return all(_last_word(str(each)) in locked for each in asked if each)


def _last_word(address: str) -> str:
    """Its reference if it has one, or else its file: what both ways of writing it end in."""
    with suppress(ValueError):
        url = urlsplit(address)
        pairs = (pair.partition("=") for pair in url.query.split("&"))
        address = next((v for key, _, v in pairs if key in ("rev", "tag", "branch")), url.path)
    return unquote(address).rstrip("/").rpartition("/")[2].rpartition("@")[2].removesuffix(".git")
