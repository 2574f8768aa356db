"""What the settings at a Node.js project's root name: overrides, patches, hooks and plugins."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from gitsync import RepositoryView
from reconciler.projects.nodejs_workspace import PNPM_WORKSPACE, manifest_in
from reconciler.projects.project_files import at, join, read_table, read_text, table_at

_RANGES = ("overrides", "resolutions", "catalog", "catalogs", "packageExtensions")
_FILES = ("patchedDependencies", "onlyBuiltDependenciesFile", "pnpmfile", "plugins")
_CERTIFICATES = ("cafile", "httpsCaFilePath")
_NPMRC_FILE = re.compile(r"""^[ \t]*(?:pnpmfile|cafile)[ \t=]+["']?([^\s"']+)""", re.MULTILINE)
_PATCH_FOLDER = re.compile(r"""patch-package +--patch-dir[ =]+["']?([^\s"']+)""")
_SELECTED = re.compile(r"(?<![\w.~-])((?:@[\w.~-]+/)?[\w.~-]+)(?:@[^/>]*)?$")
_IMPORT = re.compile(r"""(?:require\(|import\(|from|import) ?["'](\.\.?/[^"'\n]*)["']""")
_LONGEST_SELECTOR = 256
_MOST_FILES = 1000


class Settings(NamedTuple):
    files: tuple[str, ...]
    """Those that the manager reads, and that are there."""
    ranges: tuple[tuple[str, str], ...]
    """Names and ranges, but for the plain ones that only an index can serve."""
    injects: bool
    """pnpm copies siblings instead of linking them."""


def settings_at(view: RepositoryView, root: str) -> Settings:
    package = manifest_in(view, root)
    pnpm, yarn = (read_table(view, join(root, name)) for name in (PNPM_WORKSPACE, ".yarnrc.yml"))
    tables = [package, table_at(package, "pnpm"), pnpm, yarn]
    npmrc = "\n".join(read_text(view, join(root, name)) or "" for name in (".npmrc", ".yarnrc"))
    ranges = tuple(
        (found[1] if (found := _SELECTED.search(key[-_LONGEST_SELECTOR:])) else key, span)
        for key, span in _leaves([at(table, each) for table in tables for each in _RANGES])
        if ":" in span or "/" in span
    )
    named = [at(table, each) for table in tables[1:] for each in (*_FILES, *_CERTIFICATES)]
    paths = [".pnpmfile.cjs", ".pnpmfile.mjs", *(path for _, path in _leaves(named))]
    files = [join(root, path) for path in (*paths, *_NPMRC_FILE.findall(npmrc))]
    files += (path for _, span in ranges for path in patches_in(span, root, root))
    for folder in _PATCH_FOLDER.findall(" ".join(map(str, table_at(package, "scripts").values()))):
        files += files_in(view, join(root, folder))
    injects = bool(at(pnpm, "injectWorkspacePackages")) or "inject-workspace-packages" in npmrc
    return Settings(_with_imports(view, files), ranges, injects)


def patches_in(span: str, folder: str, root: str) -> Iterator[str]:
    """The files of a `patch:` range of Yarn's, in the manifest of `folder`."""
    if span.startswith("patch:"):
        for each in unquote(span.rpartition("#")[2].partition("::")[0]).split("&"):
            path = each.rpartition("!")[2]
            yield join(root, path[2:]) if path.startswith("~/") else join(folder, path)


def files_in(view: RepositoryView, folder: str) -> Iterator[str]:
    for path in (join(folder, name) for name in view.names(folder) if view.is_folder(folder)):
        yield from files_in(view, path) if view.is_folder(path) else [path]


def _leaves(value: object) -> Iterator[tuple[str, str]]:
    """Each text with its key. YAML may hold one table many times, or within itself."""
    unread, seen = [("", value)], set()
    while unread:
        key, each = unread.pop()
        if isinstance(each, str):
            yield key, each
        elif isinstance(each, dict | list) and id(each) not in seen:
            seen.add(id(each))
            pairs = each.items() if isinstance(each, dict) else ((key, item) for item in each)
            unread += ((str(name), item) for name, item in pairs)


def _with_imports(view: RepositoryView, unread: list[str]) -> tuple[str, ...]:
    found: set[str] = set()
    while unread and len(found) < _MOST_FILES:
        if (path := unread.pop()) in found or not view.is_file(path):
            continue
        found.add(path)
        if path.endswith(("js", ".ts")):
            for name in _IMPORT.findall(read_text(view, path) or ""):
                stem = join(posixpath.dirname(path), name)
                unread += (stem + ending for ending in ("", ".js", ".json", "/index.js"))
    return tuple(sorted(found))
