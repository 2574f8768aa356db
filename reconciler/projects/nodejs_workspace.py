"""The members of a Node.js workspace, as its package manager sees them."""

import posixpath
import re
from typing import NamedTuple

from semantic_version import NpmSpec, Version

from gitsync import RepositoryView
from reconciler.projects.nodejs_locks import published_in
from reconciler.projects.package_managers import LOCKS, manager_of
from reconciler.projects.project_files import (
    MOST_BYTES,
    Table,
    at,
    join,
    matching_folders,
    read_table,
    read_text,
    table_at,
    texts_at,
    upwards,
)

MANIFEST = "package.json"
PNPM_WORKSPACE = "pnpm-workspace.yaml"
SERVED = ("dependencies", "optionalDependencies", "peerDependencies")
_NAME = re.compile(r'"name"\s*:\s*"([^"]*)"')
_LONGEST_RANGE = 256


class Workspace(NamedTuple):
    """It is worked out once for all of its members, which only look things up in it."""

    members: frozenset[str]
    by_name: dict[str, str]
    quirks: frozenset[str]
    """Those that are members only by a rule of this one manager."""
    within: dict[str, list[str]]
    """The members below each folder."""
    published: frozenset[str]
    """The names of members, and of the root, under which the lock has a package of an index."""
    implied: tuple[str, ...]
    """The members that a package of an index depends on."""


_NONE = Workspace(frozenset(), {}, frozenset(), {}, frozenset(), ())


def manifest_in(view: RepositoryView, folder: str) -> Table | None:
    return read_table(view, join(folder, MANIFEST))


def declared(package: Table | None, sections: tuple[str, ...]) -> dict[str, str]:
    return {name: str(span) for each in sections for name, span in table_at(package, each).items()}


def fits(version: object, span: str) -> bool:
    """Whether a range allows a version. In doubt it does."""
    if span in ("", "*") or len(span) > _LONGEST_RANGE:  # for a member, * allows a prerelease too
        return True
    try:
        return bool(NpmSpec(span).match(Version(str(version))))
    except (ValueError, AttributeError):
        return True


def patterns_at(view: RepositoryView, root: str) -> list[str]:
    package = manifest_in(view, root)
    return (
        texts_at(read_table(view, join(root, PNPM_WORKSPACE)), "packages")
        or texts_at(package, "workspaces")
        or texts_at(package, "workspaces", "packages")
    )


def workspace_at(view: RepositoryView, root: str) -> Workspace:
    return view.shared(_workspace_at, root) if patterns_at(view, root) else _NONE


def roots_of(view: RepositoryView, folder: str) -> tuple[str, str]:
    """The root that the folder is installed from, and the nearest that lists it plainly.

    Each is the folder itself, unless it is a member that has no lock or that needs a sibling.
    """
    above = {each: workspace_at(view, each) for each in upwards(folder)}
    holding = [each for each, workspace in above.items() if folder in workspace.members]
    plain = next((each for each in holding if folder not in above[each].quirks), folder)
    # Workspaces may lie within each other. The nearest with a lock counts, or else the outermost.
    locked = (each for each in holding if _has_lock(view, each))
    root = next(locked, holding[-1] if holding else folder)
    if not _has_lock(view, folder):
        return root, plain
    needed = declared(manifest_in(view, folder), SERVED)
    root, plain = (
        each if any(name in above[each].by_name for name in needed) else folder
        for each in (root, plain)
    )
    return root, plain


def _has_lock(view: RepositoryView, folder: str) -> bool:
    return any(view.is_file(join(folder, name)) for name in LOCKS)


def _workspace_at(view: RepositoryView, root: str) -> Workspace:
    manager, lock, installer, _ = manager_of(view, root, is_workspace=True)
    listed = set(matching_folders(view, root, patterns_at(view, root)))
    members = _yarns_members(view, root, installer) if manager == "yarn" else listed
    names = {each: name for each in sorted(members) if (name := _name_of(view, each))}
    unnamed = {each for each, name in names.items() if name == each and manager == "npm"}
    unnamed = {each for each in unnamed if at(manifest_in(view, each), "name") is None}
    # npm names these after their folders.
    by_name = {_folders_name(each): each for each in sorted(unnamed)}
    by_name |= {name: each for each, name in names.items() if each not in unnamed}
    within: dict[str, list[str]] = {}
    for each in names:
        for above in upwards(posixpath.dirname(each)):
            within.setdefault(above, []).append(each)
    content = (view.read(join(root, lock)) if lock else None) or b""
    published, needs = published_in(content if len(content) <= MOST_BYTES else b"", manager)
    implied = tuple(
        each
        for name, each in by_name.items()
        for version in [at(manifest_in(view, each), "version")]
        if any(name not in published or fits(version, span) for span in needs.get(name, ()))
    )
    ours = [*by_name, str(at(manifest_in(view, root), "name"))]
    quirks = frozenset(members - listed)
    return Workspace(
        frozenset(members), by_name, quirks, within, published.intersection(ours), implied
    )


def _yarns_members(view: RepositoryView, root: str, installer: str) -> set[str]:
    patterns = patterns_at(view, root)
    if installer.startswith("yarn@1."):  # which has no exclusions
        return set(matching_folders(view, root, (p for p in patterns if not p.startswith("!"))))
    members: set[str] = set()
    unread = matching_folders(view, root, patterns)
    while unread:
        if (each := unread.pop()) not in members and each != root:
            members.add(each)
            unread += matching_folders(view, each, patterns_at(view, each))
    return members


def _name_of(view: RepositoryView, folder: str) -> str | None:
    if (package := manifest_in(view, folder)) is not None:
        return name if isinstance(name := package.get("name"), str) else folder
    # A malformed sibling must be refused, not taken for a package of the index.
    found = _NAME.search(read_text(view, join(folder, MANIFEST)) or "")
    return found[1] if found else None


def _folders_name(folder: str) -> str:
    above, name = posixpath.split(folder)
    scope = posixpath.basename(above)
    return f"{scope}/{name}" if scope.startswith("@") else name
