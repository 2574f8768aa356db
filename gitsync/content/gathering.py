"""A source's entries: its folder, and what that needs from the rest of the repository."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, cast

from gitsync.content.needs import Need, RepositoryView, T
from gitsync.content.recipe import Recipe
from gitsync.content.walk import E, EntryKind, Walk
from gitsync.errors import ContentRefused, GitError
from gitsync.paths import Parts, normalise, show_path


@dataclass(frozen=True)
class Gathered(Generic[E]):
    """Paths are from the source's folder, or from the root if `folder` says where that is."""

    entries: dict[str, E]
    folder: str


class Question(NamedTuple):
    """A call of `RepositoryView.shared`."""

    compute: Callable[[RepositoryView, str], object]
    path: str


class Answer(NamedTuple):
    value: object = None
    error: GitError | None = None
    is_complete: bool = True


Ask = Callable[[Question], Answer]
"""Gives the answer that other sources of the same commit or checkout get too."""


def answer_to(question: Question, walk: Walk[E]) -> Answer:
    """`walk` is a new one, so that the answer does not depend on who asked."""
    try:
        value = question.compute(_View(walk), question.path)
    except GitError as error:
        if error.transient:
            raise
        return Answer(error=error.detached(), is_complete=walk.is_complete)
    return Answer(value, is_complete=walk.is_complete)


def gather(walk: Walk[E], recipe: Recipe, ask: Ask | None = None) -> Gathered[E]:
    """The whole answer only if the walk then `is_complete`."""
    base = recipe.folder
    walk.run(base)
    _add(walk, recipe.include)
    if recipe.finder and walk.is_complete:
        try:
            needs = list(recipe.finder(_View(walk, ask), "/".join(base)))
        except GitError:
            if walk.is_complete:
                raise
        else:
            # What is wrong inside the folder is for whoever uses the files to say.
            outside = (need for need in needs if not _is_within(_inside(need.path), base))
            _add(walk, outside if walk.is_complete else ())
    stands_alone = all(_is_within(path, base) for path in walk.files)
    skipped = len(base) if stands_alone else 0
    entries = {"/".join(path[skipped:]): entry for path, entry in walk.files.items()}
    return Gathered(entries, "/".join(base[skipped:]))


def _add(walk: Walk[E], needs: Iterable[Need]) -> None:
    for need in dict.fromkeys(needs):
        path = _inside(need.path)
        if (path is not None and walk.add(path)) or need.optional:
            continue
        names = f"{show_path(need.named_by)} names {show_path(path or need.path)}"
        if path is None:
            message = f"{names}, which leaves the repository; move it in, or add it as a submodule"
            raise ContentRefused("PathEscapes", message)
        raise ContentRefused(
            "PathNotFound",
            f"{names}, which is missing or ignored; commit it, or correct the path",
        )


def _is_within(path: Parts | None, folder: Parts) -> bool:
    return path is not None and path[: len(folder)] == folder


def _inside(path: str) -> Parts | None:
    return None if path.startswith("/") else normalise(path)


@dataclass(frozen=True)
class _View(Generic[E]):
    walk: Walk[E]
    ask: Ask | None = None

    def read(self, path: str) -> bytes | None:
        with self.walk.if_fetched():
            if entry := self._find(path, EntryKind.FILE):
                return entry.content(self.walk.settings.max_object_size)
        return None

    def is_file(self, path: str) -> bool:
        return self._find(path, EntryKind.FILE) is not None

    def is_folder(self, path: str) -> bool:
        return self._find(path, EntryKind.FOLDER) is not None

    def names(self, path: str) -> list[str]:
        with self.walk.if_fetched():
            if (parts := _inside(path)) is not None and self.is_folder(path):
                return self.walk.names(parts)
        return []

    def shared(self, compute: Callable[[RepositoryView, str], T], path: str) -> T:
        # A source sees its own folder even if that is ignored, and nobody else does.
        if self.ask is None or self.walk.is_base_ignored:
            return compute(self, path)
        value, error, is_complete = self.ask(Question(compute, path))
        self.walk.is_complete &= is_complete
        if error:
            raise error.detached()
        return cast("T", value)

    def _find(self, path: str, kind: EntryKind) -> E | None:
        with self.walk.if_fetched():
            parts = _inside(path)
            entry = None if parts is None else self.walk.find(parts)
            return entry if entry and entry.kind is kind else None
        return None
