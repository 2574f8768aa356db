"""A fetched commit, as the entries that a walk reads. Their content arrives in batches."""

import re
import stat
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from dulwich.objects import S_ISGITLINK

from gitsync.content.gitmodules import GITMODULES, Declared, parse_gitmodules
from gitsync.content.trees import Listing, Trees
from gitsync.content.walk import MAX_TEXT_SIZE, EntryKind, NotFetched
from gitsync.errors import ContentRefused, GitError, commit_corrupt
from gitsync.network import Deadline
from gitsync.paths import Parts, show_path
from gitsync.references import Tip
from gitsync.remote.base import Remote
from gitsync.remote.object_store import BLOB, COMMIT, TAG, ObjectStore, StoredObject

_FIRST_LINE = re.compile(rb"(?:tree|object) ([0-9a-f]{40,64})\n")
_AUTHOR = re.compile(rb"^author ([^<\n]*)<", re.MULTILINE)
_MAX_LINE = 200


class Extent(Enum):
    LISTING = auto()
    FOLDER = auto()
    """A listing, and all those below it."""
    FILE = auto()


class Want(NamedTuple):
    id: str
    extent: Extent


class Commit:
    """Making one fetches it. `mount` is a submodule's place in the outermost repository."""

    def __init__(
        self,
        remote: Remote,
        tip: Tip,
        deadline: Deadline,
        trees: Trees,
        open_submodule: Callable[["TreeEntry"], "Commit | None"],
        mount: Parts = (),
    ) -> None:
        self.remote = remote
        self.mount = mount
        self.open_submodule = open_submodule
        self.trees = trees
        self.objects = ObjectStore()
        self.needed: set[Want] = set()
        """The objects that walks have asked for in vain."""
        self._tip = tip
        self._deadline = deadline
        remote.fetch_commit(tip, self.objects, deadline)
        self.text = text = self._read_commit()
        headers, _, message = text.partition(b"\n\n")
        self.subject = _printable_line(message)
        self.author = _printable_line(found[1]) if (found := _AUTHOR.search(headers)) else ""
        self.root = TreeEntry(self, mount, stat.S_IFDIR, _first_id(text))

    def fetch(self, wants: Collection[Want], budget: int) -> None:
        """`budget` is for the files."""
        for extent in (Extent.FOLDER, Extent.LISTING, Extent.FILE):
            ids = sorted({want.id for want in wants if want.extent is extent})
            if not (ids := [each for each in ids if each not in self.objects.index]):
                continue
            request = self._tip, ids, self.objects, self._deadline
            with as_submodule(self.mount):
                if extent is Extent.FILE:
                    self.remote.fetch_blobs(*request, budget)
                else:
                    self.remote.fetch_trees(*request, whole=extent is Extent.FOLDER)

    @property
    def tag(self) -> bytes | None:
        """The tip's own object, if it is a tag and truly leads to this commit."""
        stored = self.objects.index.get(self._tip.object_id)
        commit = self.objects.index[self._tip.commit]
        if stored and stored.kind == TAG and self._peel(stored) == commit:
            return self.objects.read(stored)
        return None

    def release(self) -> None:
        """Entries and commits refer to each other, so the temporary file would outstay its use."""
        self.objects.index.clear()
        del self.objects, self.trees, self.root, self.open_submodule

    def _peel(self, stored: StoredObject | None) -> StoredObject | None:
        while stored and stored.kind == TAG:
            stored = self.objects.index.get(_first_id(self.objects.read(stored)))
        return stored

    def root_file(self, name: str) -> bytes:
        """One of git's own, such as .gitmodules. Empty if there is none."""
        entry = self.root.children().get(name)
        return entry.text() if entry and entry.kind is EntryKind.FILE else b""

    @cached_property
    def gitmodules(self) -> Mapping[Parts, Declared]:
        """By path from the outermost repository's root. Raises NotFetched and GitError."""
        declared = parse_gitmodules(self.root_file(GITMODULES))
        return {(*self.mount, *path): each for path, each in declared.items()}

    def _read_commit(self) -> bytes:
        # Kyma records an annotated tag's own id.
        stored = self._peel(self.objects.index.get(self._tip.commit))
        if stored is None or stored.kind != COMMIT:
            raise GitError(
                "CommitNotFound",
                f"{self.remote.url} has no commit {self._tip.commit}; push it, or correct the id",
            )
        return self.objects.read(stored)


@dataclass(slots=True, eq=False, repr=False)
class TreeEntry:
    commit: Commit
    path: Parts
    mode: int
    id: str

    @property
    def kind(self) -> EntryKind:
        if stat.S_ISDIR(self.mode) or S_ISGITLINK(self.mode):
            return EntryKind.FOLDER
        return EntryKind.LINK if stat.S_ISLNK(self.mode) else EntryKind.FILE

    @property
    def stored(self) -> StoredObject | None:
        stored = self.commit.objects.index.get(self.id)
        if stored and stored.kind != BLOB:
            raise commit_corrupt(f"the file {show_path(self.path)}")
        return stored

    def children(self, whole: bool = False) -> Mapping[str, "TreeEntry"]:
        if S_ISGITLINK(self.mode):
            submodule = self.commit.open_submodule(self)
            return submodule.root.children(whole) if submodule else {}
        if self.id not in self.commit.objects.index:
            self.commit.needed.add(Want(self.id, Extent.FOLDER if whole else Extent.LISTING))
            raise NotFetched
        return _Children(self, self.commit.trees.listing(self.commit.objects, self.id, self.path))

    def content(self, limit: int) -> bytes | None:
        stored = self._arrived()
        return (
            None
            if stored.offset is None or stored.size > limit
            else self.commit.objects.read(stored)
        )

    def text(self) -> bytes:
        if (stored := self._arrived()).offset is None:
            raise ContentRefused("FileTooLarge", f"{show_path(self.path)} is too large; remove it")
        return self.commit.objects.read(stored._replace(size=min(stored.size, MAX_TEXT_SIZE + 1)))

    def _arrived(self) -> StoredObject:
        if (stored := self.stored) is None:
            self.commit.needed.add(Want(self.id, Extent.FILE))
            raise NotFetched
        return stored


@dataclass(frozen=True, eq=False, repr=False)
class _Children(Mapping[str, TreeEntry]):
    """Entries are made when asked for, since one listing may stand at any number of paths."""

    folder: TreeEntry
    listing: Listing

    def __getitem__(self, name: str) -> TreeEntry:
        mode, object_id = self.listing[name]
        return TreeEntry(self.folder.commit, (*self.folder.path, name), mode, object_id.decode())

    def __iter__(self) -> Iterator[str]:
        return iter(self.listing)

    def __len__(self) -> int:
        return len(self.listing)


@contextmanager
def as_submodule(mount: Parts) -> Iterator[None]:
    """Make errors say which submodule they are about."""
    try:
        yield
    except GitError as error:
        if not mount:
            raise
        message = f"submodule {show_path(mount)}: {error}"
        if error.reason == "CredentialsRequired":
            message += ". Credentials go only to the host of the repository itself"
        # Retry-After is dropped: it may be another host's wish, and would hold up the parent.
        raise type(error)(error.reason, message, error.transient) from None


def _first_id(text: bytes) -> str:
    if match := _FIRST_LINE.match(text):
        return match[1].decode()
    raise commit_corrupt("the commit")


def _printable_line(raw: bytes) -> str:
    """The first line, shortened, with a space for each character that could steer a terminal."""
    line = raw.strip().partition(b"\n")[0][: 4 * _MAX_LINE]
    text = line.decode(errors="replace")[:_MAX_LINE]
    return "".join(character if character.isprintable() else " " for character in text).strip()
