"""Reads manifests, which may hold anything, from a repository or from a snapshot."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import tomli  # unlike tomllib, it reads TOML 1.1, as uv and ruff do
import yaml

from auth import decode_text
from gitsync import RepositoryView, Snapshot
from gitsync.content.needs import T
from reconciler.projects.parse_cache import by_content

Table = dict[str, Any]

# A file is read into memory. A larger lock or requirements.txt is left to the installer alone.
MOST_BYTES = 4 << 20
_MOST_YAML = 1 << 17
_MOST_PATTERNS = 500
_MOST_PARTS = 16
_MOST_KEY_PARTS = 32
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MOST_KEY_PARTS}}}"""
)


class SnapshotView:
    """A snapshot as a `RepositoryView`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.files = {file.path: file for file in snapshot.files}

    def read(self, path: str) -> bytes | None:
        file = self.files.get(path)
        return file.content if file and file.size <= MOST_BYTES else None

    def is_file(self, path: str) -> bool:
        return path in self.files

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def names(self, path: str) -> list[str]:
        return sorted(self._folders.get(path, ()))

    def shared(self, compute: Callable[[RepositoryView, str], T], path: str) -> T:
        return compute(self, path)

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        folders: dict[str, set[str]] = {}
        for file in self.files:
            path, is_new = file, True
            while path and is_new:
                path, name = posixpath.split(path)
                is_new = path not in folders
                folders.setdefault(path, set()).add(name)
        return folders


def read_text(view: RepositoryView, path: str) -> str | None:
    content = view.read(path)
    return None if content is None or len(content) > MOST_BYTES else decode_text(content, "replace")


def read_table(view: RepositoryView, path: str) -> Table | None:
    """None for a file that is missing, too large or malformed. `fault_in` says which.

    Callers share the table, so none may change it.
    """
    try:
        return _parse(view, path) if view.is_file(path) else None
    except ValueError:
        return None


def fault_in(view: RepositoryView, path: str) -> str | None:
    """Why a file that is there cannot be read as a table."""
    try:
        if view.is_file(path):
            _parse(view, path)
    except ValueError as error:
        return f"{path} cannot be read: {error}; correct it"
    return None


def encoding_fault_in(view: RepositoryView, path: str) -> str | None:
    """Python's installers stop at a byte that is no text, even in a comment."""
    try:
        decode_text(view.read(path) or b"")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return f"line {line} of {path} is not UTF-8; save the file as UTF-8"
    return None


def _parse(view: RepositoryView, path: str) -> Table:
    """Raises a ValueError that quotes no value, since one may be a password."""
    if (content := view.read(path)) is None or len(content) > MOST_BYTES:
        raise ValueError(f"it is larger than {MOST_BYTES >> 20} MiB")
    if isinstance(parsed := _table_or_fault(content, posixpath.splitext(path)[1]), str):
        raise ValueError(parsed)
    return parsed


@by_content
def _table_or_fault(content: bytes, extension: str) -> Table | str:
    parsers: dict[str, Callable[[str], object]] = {
        ".json": json.loads,
        ".yaml": _yaml,
        ".yml": _yaml,
    }
    try:
        value = parsers.get(extension, _toml)(decode_text(content, "replace"))
    except RecursionError:
        return "it is nested too deeply"
    except ValueError as error:
        return str(error)
    return value if isinstance(value, dict) else "it does not hold keys with values"


def _toml(text: str) -> object:
    # The parser's memory grows with the square of a dotted key's length.
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise ValueError(f"a key has more than {_MOST_KEY_PARTS} parts (at line {line})")
    return tomli.loads(text)


def _yaml(text: str) -> object:
    if len(text) > _MOST_YAML:
        raise ValueError(f"it is larger than {_MOST_YAML >> 10} KiB")
    try:
        return yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" (at line {mark.line + 1})" if mark else ""
        raise ValueError(f"it is not valid YAML{where}") from None


def at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table_at(value: object, *keys: str) -> Table:
    return found if isinstance(found := at(value, *keys), dict) else {}


def texts_at(value: object, *keys: str) -> list[str]:
    found = at(value, *keys)
    return [each for each in found if isinstance(each, str)] if isinstance(found, list) else []


def tables_in(value: object) -> list[Table]:
    """For a setting that is one table or a list of them."""
    candidates = value if isinstance(value, list) else [value]
    return [each for each in candidates if isinstance(each, dict)]


def join(folder: str, path: str) -> str:
    """The root is "", and what leaves it starts with ".."."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def is_in(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def upwards(folder: str) -> Iterator[str]:
    """The folder and all above it, nearest first."""
    yield folder
    while folder:
        folder = posixpath.dirname(folder)
        yield folder


def matching_folders(view: RepositoryView, root: str, patterns: Iterable[str]) -> list[str]:
    """A workspace's members. A pattern that starts with "!" takes folders out again."""
    found: set[str] = set()
    for pattern in [each for given in patterns for each in _unbraced(given)][:_MOST_PATTERNS]:
        folders = {root}
        for part in pattern.lstrip("!").split("/")[:_MOST_PARTS]:
            folders = {match for folder in folders for match in _matches(view, folder, part)}
        found = found - folders if pattern.startswith("!") else found | folders
    return sorted(found - {root})


def _unbraced(pattern: str) -> list[str]:
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if braces is None or len(pattern) > _MOST_PATTERNS:
        return [pattern]
    return [pattern.replace(braces[0], choice, 1) for choice in braces[1].split(",")]


def _matches(view: RepositoryView, folder: str, part: str) -> Iterator[str]:
    if not set(part) & set("*?["):
        if view.is_folder(path := join(folder, part)):
            yield path
        return
    if part == "**":
        yield folder
    for name in view.names(folder):
        path = join(folder, name)
        if fnmatchcase(name, part) and name != "node_modules" and view.is_folder(path):
            yield from _matches(view, path, part) if part == "**" else [path]
