"""Which files a folder stands for, once links are followed and ignored files are left out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import Generic, Protocol, Self, TypeVar

from gitsync.content.files import unsafe_path
from gitsync.content.ignore import SOURCE_IGNORE, Ignored
from gitsync.errors import ContentRefused
from gitsync.paths import Parts, decode_name, encode_name, is_safe_name, show_path
from gitsync.settings import GitSettings, show_size

MAX_TEXT_SIZE = 1 << 16
_MAX_LINKS_IN_A_PATH = 40
_MAX_NAME_BYTES = 255


class EntryKind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()


class WalkEntry(Protocol):
    """Something in a commit or on disk. `path` is where it really is, from the root."""

    @property
    def kind(self) -> EntryKind: ...

    @property
    def path(self) -> Parts: ...

    def children(self, whole: bool = False) -> Mapping[str, Self]:
        """`whole` says that the folders below will be asked for too."""

    def content(self, limit: int) -> bytes | None:
        """A whole file, or None if it is larger than that."""

    def text(self) -> bytes:
        """A link's target, or a file's content up to just past MAX_TEXT_SIZE."""


class NotFetched(Exception):
    """An entry cannot be read yet. The walk goes on without it, to find what else it needs."""


class _BadLink(ContentRefused):
    pass


E = TypeVar("E", bound=WalkEntry)
Trail = tuple[E, ...]
"""An entry, after the folders that lead to it. `..` steps back along it and never to the host."""


class Walk(Generic[E]):
    """After `run` and any `add`, `files` is the answer if the walk `is_complete`.

    `excludes` are patterns that hold from the root, below those of any ignore file. An entry that
    `is_unopened` is taken in place of anything that a link or `add` seeks inside it.
    """

    def __init__(
        self,
        root: E,
        settings: GitSettings,
        check_time: Callable[[], object] = lambda: None,
        ignore_files: Sequence[str] = (SOURCE_IGNORE,),
        excludes: Sequence[bytes] = (),
        is_unopened: Callable[[E], bool] = lambda _: False,
    ) -> None:
        self.files: dict[Parts, E] = {}
        self.is_complete = True
        self.is_base_ignored = False
        self._root = root
        self._is_unopened = is_unopened
        self.settings = settings
        self._check_time = check_time
        self._ignore_files = ignore_files
        self._excluded = Ignored(check_time)
        for content in excludes:
            self._excluded = self._excluded.with_file(("exclude",), content)
        self._base: Parts = ()
        self._listed: set[Parts] = set()
        self._entries_listed = 0
        self._visited = 0
        self._entered: set[Parts] = set()
        self._ignored_in: dict[Parts, Ignored] = {}

    def run(self, base: Parts) -> Self:
        self._base = base
        with self.if_fetched():
            trail: Trail[E] = (self._root,)
            ignored = self._excluded
            for depth, name in enumerate(base):
                ignored = self._add_ignore_files(trail, base[:depth], ignored)
                trail = self._enter_base(trail, name)
                # A folder that git ignores, such as a build's output, may be asked for by name.
                if ignored.by_files_named(SOURCE_IGNORE).covers(base[: depth + 1], is_folder=True):
                    raise self._empty([SOURCE_IGNORE])
                self.is_base_ignored |= ignored.covers(base[: depth + 1], is_folder=True)
            self._visit_folder(trail, base, ignored)
        if self.is_complete and not self.files:
            raise self._empty(self._ignore_files)
        return self

    def add(self, path: Parts) -> bool:
        """Take a further file or folder. False if it is known not to be there."""
        with self.if_fetched():
            if (found := self._descend(path, may_end_early=True)) is None:
                return False
            trail, ignored = found
            if path[: len(self._base)] == self._base:
                return True
            if path:
                self._visit(trail, path, ignored)
            else:
                self._visit_folder(trail, path, ignored)
        return True

    def find(self, path: Parts) -> E | None:
        """What a path leads to, unless it is ignored or a link on the way is bad."""
        try:
            found = self._descend(path)
        except _BadLink:
            return None
        return found[0][-1] if found else None

    def names(self, folder: Parts) -> list[str]:
        if (found := self._descend(folder)) is None:
            return []
        ignored = self._add_ignore_files(found[0], folder, found[1])
        children = self._children(found[0][-1]).items()
        return sorted(
            name for name, entry in children if not self._hides(ignored, (*folder, name), entry)
        )

    def _descend(
        self, path: Parts, *, may_end_early: bool = False
    ) -> tuple[Trail[E], Ignored] | None:
        trail: Trail[E] = (self._root,)
        ignored = self._excluded
        for depth, name in enumerate(path):
            if trail[-1].kind is not EntryKind.FOLDER:
                return (trail, ignored) if may_end_early and self._is_unopened(trail[-1]) else None
            if path[:depth] not in self._ignored_in:
                ignored = self._add_ignore_files(trail, path[:depth], ignored)
                self._ignored_in[path[:depth]] = ignored
            ignored = self._ignored_in[path[:depth]]
            entry = self._children(trail[-1]).get(name)
            if (
                not entry
                or not is_safe_name(name)
                or self._hides(ignored, path[: depth + 1], entry)
            ):
                return None
            trail = self._follow((*trail, entry))
        return trail, ignored

    def _hides(self, ignored: Ignored, path: Parts, entry: E) -> bool:
        leads_to_base = path == self._base[: len(path)]
        return not leads_to_base and ignored.covers(path, is_folder=entry.kind is EntryKind.FOLDER)

    def _children(self, folder: E, whole: bool = False) -> Mapping[str, E]:
        """A folder counts in full even if a link only passes through it."""
        self._check_time()
        children = folder.children(whole)
        if folder.path not in self._listed:
            self._listed.add(folder.path)
            self._entries_listed += len(children)
            if self._entries_listed > self.settings.max_objects:
                raise self._too_many(f"{self.settings.max_objects} entries", "max_objects")
        return children

    def _enter_base(self, trail: Trail[E], name: str) -> Trail[E]:
        entry = self._children(trail[-1]).get(name)
        found = entry and self._follow((*trail, entry))
        if not found or found[-1].kind is not EntryKind.FOLDER:
            problem = "is a file, not a folder" if found else "does not exist"
            raise ContentRefused(
                "BaseDirNotFound",
                f"baseDir {show_path(self._base)} {problem} in this commit; "
                "give the handler's folder, from the root of the repository",
            )
        return found

    def _visit_folder(self, trail: Trail[E], path: Parts, ignored: Ignored) -> None:
        folder = trail[-1]
        if folder.path in self._entered:
            raise _link_error("SymlinkLoop", path, "leads to a folder that holds it")
        if len(path) - len(self._base) > self.settings.max_depth:
            raise ContentRefused(
                "SourceTooDeep",
                f"{show_path(path)} is more than {self.settings.max_depth} folders deep; "
                "leave it out with .sourceignore, or ask the operator to raise max_depth",
            )
        children = self._children(folder, whole=True)
        ignored = self._add_ignore_files(trail, path, ignored)
        self._entered.add(folder.path)
        for name, entry in children.items():
            if (*path, name) == self._base:
                continue  # it is inside an added folder, and has been walked
            with self.if_fetched():
                self._visit((*trail, entry), (*path, name), ignored)
        self._entered.remove(folder.path)

    def _visit(self, trail: Trail[E], path: Parts, ignored: Ignored) -> None:
        self._check_time()
        self._visited += 1
        if self._visited > self.settings.max_objects:
            raise self._too_many(f"{self.settings.max_objects} entries", "max_objects")
        if len(encode_name(path[-1])) > _MAX_NAME_BYTES:
            raise unsafe_path("/".join(path))
        kind = trail[-1].kind
        if ignored.covers(path, is_folder=kind is EntryKind.FOLDER):
            return
        if not is_safe_name(path[-1]):
            raise unsafe_path("/".join(path))
        trail = self._follow(trail)
        if trail[-1].kind is EntryKind.FILE:
            self.files[path] = trail[-1]
            if len(self.files) > self.settings.max_files:
                raise self._too_many(f"{self.settings.max_files} files", "max_files")
        elif kind is EntryKind.FOLDER or not ignored.covers(path, is_folder=True):
            self._visit_folder(trail, path, ignored)

    def _follow(self, trail: Trail[E]) -> Trail[E]:
        """Resolve the trail's last entry as the kernel would, with the commit as the whole disk."""
        start = trail[-1].path
        names: list[str] = []
        followed = 0
        while names or trail[-1].kind is EntryKind.LINK:
            if trail[-1].kind is not EntryKind.LINK:
                trail = self._step(trail, names.pop(), start)
                continue
            followed += 1
            if followed > _MAX_LINKS_IN_A_PATH:
                raise _link_error("SymlinkLoop", start, "leads only to other links")
            target = decode_name(trail[-1].text())
            if target.startswith("/"):
                raise _link_error("SymlinkEscapes", start, "points outside the repository")
            names += reversed(target.split("/"))
            trail = trail[:-1]
        return trail

    def _step(self, trail: Trail[E], name: str, link: Parts) -> Trail[E]:
        if self._is_unopened(trail[-1]):
            return trail
        if trail[-1].kind is EntryKind.FOLDER:
            if name in {"", "."}:
                return trail
            if name == "..":
                if len(trail) == 1:
                    raise _link_error("SymlinkEscapes", link, "points outside the repository")
                return trail[:-1]
            if entry := self._children(trail[-1]).get(name):
                return (*trail, entry)
        raise _link_error("SymlinkBroken", link, "points to something that does not exist")

    def _add_ignore_files(self, trail: Trail[E], path: Parts, ignored: Ignored) -> Ignored:
        for name in self._ignore_files:
            entry = self._children(trail[-1]).get(name)
            if entry and (file := self._follow((*trail, entry))[-1]).kind is EntryKind.FILE:
                ignored = ignored.with_file((*path, name), _patterns_in(file))
        return ignored

    @contextmanager
    def if_fetched(self) -> Iterator[None]:
        try:
            yield
        except NotFetched:
            self.is_complete = False

    def _empty(self, ignore_files: Sequence[str]) -> ContentRefused:
        return ContentRefused(
            "SourceEmpty",
            f"baseDir {show_path(self._base)} has no files, or a {' or '.join(ignore_files)} in or "
            "above it leaves them all out; add the handler, or correct that file",
        )

    def _too_many(self, limit: str, setting: str) -> ContentRefused:
        return ContentRefused(
            "TooManyFiles",
            f"baseDir {show_path(self._base)} has more than {limit}; leave some out with "
            f".sourceignore, or ask the operator to raise {setting}",
        )


def _patterns_in(file: WalkEntry) -> bytes:
    if len(content := file.text()) > MAX_TEXT_SIZE:
        message = f"{show_path(file.path)} is over {show_size(MAX_TEXT_SIZE)}; shorten it"
        raise ContentRefused("InvalidIgnoreFile", message)
    return content


def _link_error(reason: str, path: Parts, problem: str) -> ContentRefused:
    return _BadLink(
        reason, f"the link {show_path(path)} {problem}; correct it, or add it to .sourceignore"
    )
