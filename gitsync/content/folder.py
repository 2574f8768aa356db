"""A checkout on disk, as the entries that a walk reads."""

import os
import stat
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gitsync.content.files import File
from gitsync.content.gathering import Answer, Ask, Question, answer_to, gather
from gitsync.content.gitmodules import GITMODULES, parse_gitmodules
from gitsync.content.ignore import SOURCE_IGNORE
from gitsync.content.limits import check_sizes
from gitsync.content.pointers import not_fetched, pointer_files
from gitsync.content.recipe import Recipe
from gitsync.content.walk import MAX_TEXT_SIZE, EntryKind, Walk, WalkEntry
from gitsync.errors import GitError
from gitsync.local_repository import read_excludes
from gitsync.paths import Parts, show_path
from gitsync.settings import GitSettings

_KINDS = {
    stat.S_IFREG: EntryKind.FILE,
    stat.S_IFDIR: EntryKind.FOLDER,
    stat.S_IFLNK: EntryKind.LINK,
}
# What git would not commit is left out too.
IGNORE_FILES = (".gitignore", SOURCE_IGNORE)
NOT_SOURCE = frozenset({".git", ".venv", "node_modules", "__pycache__", "__MACOSX", ".DS_Store"})


def is_source(path: Path) -> bool:
    """False for what tools leave in a folder, such as a virtual environment of any name."""
    return path.name not in NOT_SOURCE and not os.access(path / "pyvenv.cfg", os.F_OK)


def read_folder(
    root: Path, recipe: Recipe, settings: GitSettings, ask: Ask | None
) -> tuple[list[File], str]:
    """The files, and the `folder` of their snapshot."""
    with reading_disk(root):
        gathered = gather(_new_walk(root, settings), recipe, ask)
        entries = gathered.entries
        check_sizes({path: entry.status.st_size for path, entry in entries.items()}, settings)
        files = [
            File(path, entry.location.read_bytes(), bool(entry.status.st_mode & stat.S_IXUSR))
            for path, entry in entries.items()
        ]
    if pointers := pointer_files(files):
        raise not_fetched(pointers[0], "run git lfs pull")
    return files, gathered.folder


def answer_on_disk(root: Path, settings: GitSettings, question: Question) -> Answer:
    with reading_disk(root):
        return answer_to(question, _new_walk(root, settings))


def _new_walk(root: Path, settings: GitSettings) -> Walk["_DiskEntry"]:
    return Walk(disk_root(root), settings, ignore_files=IGNORE_FILES, excludes=read_excludes(root))


def submodule_test(root: Path) -> Callable[[WalkEntry], bool]:
    """Tells a submodule of this checkout, whether or not it is checked out."""
    declared: Collection[Parts] = ()
    with suppress(OSError, GitError):
        declared = parse_gitmodules((root / GITMODULES).read_bytes())

    def is_submodule(entry: WalkEntry) -> bool:
        if entry.kind is not EntryKind.FOLDER:
            return False
        is_empty = entry.path in declared and not entry.children()
        return is_empty or os.path.lexists(root.joinpath(*entry.path, ".git"))

    return is_submodule


def disk_root(root: Path) -> "_DiskEntry":
    return _DiskEntry(root, (), root.stat())


@contextmanager
def reading_disk(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot read {show_path(str(error.filename or root))}: {error.strerror}"
        raise GitError("FolderUnreadable", message, transient=True) from None


@dataclass
class _DiskEntry:
    location: Path
    path: Parts
    status: os.stat_result

    @property
    def kind(self) -> EntryKind:
        return _KINDS[stat.S_IFMT(self.status.st_mode)]

    def children(self, whole: bool = False) -> Mapping[str, "_DiskEntry"]:
        return self._children

    def content(self, limit: int) -> bytes | None:
        return self.location.read_bytes() if self.status.st_size <= limit else None

    def text(self) -> bytes:
        if self.kind is EntryKind.LINK:
            return os.fsencode(self.location.readlink())
        with self.location.open("rb") as file:
            return file.read(MAX_TEXT_SIZE + 1)

    @cached_property
    def _children(self) -> "_DiskChildren":
        return _DiskChildren(self)


class _DiskChildren(Mapping[str, _DiskEntry]):
    """An entry is examined when it is asked for: a walk passes a thousand siblings for one."""

    def __init__(self, folder: _DiskEntry) -> None:
        self._folder = folder
        self._names = set(os.listdir(folder.location))  # noqa: PTH208 - it makes no Paths
        self._entries: dict[str, _DiskEntry | None] = {}

    def __getitem__(self, name: str) -> _DiskEntry:
        if name in self._names and name not in self._entries:
            location = self._folder.location / name
            entry = _DiskEntry(location, (*self._folder.path, name), location.lstat())
            counts = is_source(location) and stat.S_IFMT(entry.status.st_mode) in _KINDS
            self._entries[name] = entry if counts else None
        if found := self._entries.get(name):
            return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for name in sorted(self._names) if name in self)

    def __len__(self) -> int:
        """With those that are left out."""
        return len(self._names)
