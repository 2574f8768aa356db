"""What a walk looked at. In a commit where all of that is the same, so is the walk's answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import filterfalse

from dulwich.objects import S_ISGITLINK

from gitsync.content.commit import TreeEntry
from gitsync.content.walk import EntryKind
from gitsync.paths import Parts

Footprint = dict[Parts, str | None]
"""For each path, its mode and id, ANY_FOLDER where it was only passed through, or None."""
ANY_FOLDER = ""
_SUBMODULE = "160000 "


@dataclass(frozen=True, slots=True)
class TracedEntry:
    """Notes each look-up. A submodule is taken for a file, so that no other host is called."""

    entry: TreeEntry
    footprint: Footprint

    @property
    def path(self) -> Parts:
        return self.entry.path

    @property
    def is_submodule(self) -> bool:
        return S_ISGITLINK(self.entry.mode)

    @property
    def kind(self) -> EntryKind:
        return EntryKind.FILE if self.is_submodule else self.entry.kind

    @property
    def sign(self) -> str:
        return f"{self.entry.mode:o} {self.entry.id}"

    def children(self, whole: bool = False) -> Mapping[str, "TracedEntry"]:
        return _TracedChildren(self, self.entry.children(whole))

    def content(self, limit: int) -> bytes | None:
        return None if self.is_submodule else self.entry.content(limit)

    def text(self) -> bytes:
        return b"" if self.is_submodule else self.entry.text()


@dataclass(frozen=True, eq=False, repr=False)
class _TracedChildren(Mapping[str, TracedEntry]):
    folder: TracedEntry
    entries: Mapping[str, TreeEntry]

    def __getitem__(self, name: str) -> TracedEntry:
        footprint, path = self.folder.footprint, (*self.folder.path, name)
        if (entry := self.entries.get(name)) is None:
            footprint[path] = None
            raise KeyError(name)
        child = TracedEntry(entry, footprint)
        footprint.setdefault(path, ANY_FOLDER if child.kind is EntryKind.FOLDER else child.sign)
        return child

    def __iter__(self) -> Iterator[str]:
        self.folder.footprint[self.folder.path] = self.folder.sign
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)


def condensed(footprint: Footprint) -> Footprint:
    """A folder's id speaks for all that is below it."""
    return {
        path: sign
        for path, sign in footprint.items()
        if not any(footprint.get(path[:depth]) for depth in range(len(path)))
    }


def ends_of(footprint: Footprint) -> Iterator[Parts]:
    """The paths that were more than passed through."""
    return (path for path, sign in footprint.items() if sign != ANY_FOLDER)


def submodules_in(footprint: Footprint) -> Footprint:
    return {path: sign for path, sign in footprint.items() if sign and sign.startswith(_SUBMODULE)}


@dataclass(slots=True)
class Outline:
    """A wide footprint as a tree, so that checking it enters only the folders that changed.

    Of a folder that was listed, the names count, and not all that is below them.
    """

    sign: str | None
    is_folder: bool = False
    length: int | None = None
    """How many entries it had, if it was listed. Each of them is then `below`."""
    below: dict[str, "Outline"] = field(default_factory=dict)

    @classmethod
    def of(cls, root: TreeEntry, footprint: Footprint) -> "Outline":
        check = FootprintCheck(root)
        outlines: dict[Parts, Outline] = {}
        for path in sorted({(), *footprint}):
            entry = check.find(path)
            outline = outlines[path] = cls(entry.sign if entry else None)
            if entry and entry.kind is EntryKind.FOLDER:
                outline.is_folder = True
                outline.length = len(entry.children()) if footprint.get(path) else None
            if path:
                outlines[path[:-1]].below[path[-1]] = outline
        return outlines[()]

    def holds(self, entry: TracedEntry | None) -> bool:
        """Raises NotFetched."""
        if entry is None or entry.sign == self.sign:
            return entry is not None or self.sign is None
        if not (self.is_folder and entry.kind is EntryKind.FOLDER):
            return False
        if self.below or self.length is not None:
            children = entry.children()
            if self.length not in (None, len(children)):
                return False
            if not all(each.holds(children.get(name)) for name, each in self.below.items()):
                return False
        self.sign = entry.sign  # the next commit is most like this one
        return True


class FootprintCheck:
    """Compares footprints with one commit, looking each path up once."""

    def __init__(self, root: TreeEntry) -> None:
        self._entries: dict[Parts, TracedEntry | None] = {(): TracedEntry(root, {})}
        # The members of a workspace have most of their footprint in common.
        self._true: set[tuple[Parts, str | None]] = set()

    def holds(self, footprint: Footprint) -> bool:
        """Raises NotFetched."""
        for fact in filterfalse(self._true.__contains__, footprint.items()):
            if not self._has(*fact):
                return False
            self._true.add(fact)
        return True

    def _has(self, path: Parts, sign: str | None) -> bool:
        if (entry := self.find(path)) is None:
            return sign is None
        return entry.kind is EntryKind.FOLDER if sign == ANY_FOLDER else entry.sign == sign

    def find(self, path: Parts) -> TracedEntry | None:
        if path not in self._entries:
            parent, found = self.find(path[:-1]), None
            if parent and parent.kind is EntryKind.FOLDER:
                found = parent.children().get(path[-1])
            self._entries[path] = found
        return self._entries[path]
