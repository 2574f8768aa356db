"""`--worktree`: what a workspace's members know of each other, read and watched once for all."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from gitsync import GitError, GitSettings, RepositoryView
from gitsync.content.folder import IGNORE_FILES, answer_on_disk
from gitsync.content.gathering import Answer, Question
from gitsync.content.needs import T
from gitsync.paths import normalise
from reconciler.local.files.watch import Stamps, Watcher, pause_after, stamps


class WatchedAnswer:
    """Calls its `listeners` when the answer changes, and not whenever a file that it read does."""

    def __init__(self, root: Path, settings: GitSettings, question: Question) -> None:
        self.listeners: set[Callable[[], None]] = set()
        self._root = root
        self._settings = settings
        self._question = question
        self._lock = threading.Lock()
        self._answer: Answer | None = None
        self._files: list[Path] = []
        self._stamps: Stamps | None = None
        self._fresh_until = 0.0
        self.watcher = Watcher(lambda: self._files, self._saved)

    def get(self) -> Answer:
        """Raises GitError."""
        with self._lock:
            if self._answer and time.monotonic() < self._fresh_until:
                return self._answer
            return self._refresh()

    def _saved(self) -> None:
        with self._lock, suppress(GitError):  # the Functions' passes report it
            self._refresh()

    def _refresh(self) -> Answer:
        began = time.thread_time()
        before, current = self._answer, stamps(self._files)
        # As often as a watcher looks: a Function is read only once its files have held still.
        pause = pause_after(time.thread_time() - began)
        answer = before if current == self._stamps else None
        try:
            question = self._question._replace(compute=self._compute)
            answer = answer or answer_on_disk(self._root, self._settings, question)
        finally:
            self._answer, self._stamps = answer, current
            self._fresh_until = time.monotonic() + pause
            for listener in list(self.listeners) if before and answer != before else ():
                listener()
        return answer

    def _compute(self, view: RepositoryView, path: str) -> object:
        noting = NotingView(view)
        try:
            return self._question.compute(noting, path)
        finally:
            self._files = [self._root / each for each in {*_with_ignore_files(noting.paths)}]


def _with_ignore_files(paths: set[str]) -> Iterator[str]:
    for path in paths:
        yield path
        parts = path.split("/")
        for depth in range(len(parts)):
            yield from ("/".join((*parts[:depth], name)) for name in IGNORE_FILES)


class NotingView:
    """A path that was looked at may change the answer, even if it is no source or is not there."""

    def __init__(
        self, view: RepositoryView, on_shared: Callable[[Question], object] | None = None
    ) -> None:
        """With `on_shared`, the paths that a shared answer reads are for someone else to watch."""
        self._view = view
        self._on_shared = on_shared
        self.paths: set[str] = set()

    def read(self, path: str) -> bytes | None:
        return self._view.read(self._noted(path))

    def is_file(self, path: str) -> bool:
        return self._view.is_file(self._noted(path))

    def is_folder(self, path: str) -> bool:
        return self._view.is_folder(self._noted(path))

    def names(self, path: str) -> list[str]:
        return self._view.names(self._noted(path))

    def shared(self, compute: Callable[[RepositoryView, str], T], path: str) -> T:
        if self._on_shared is None:
            return compute(self, path)
        self._on_shared(Question(compute, path))
        return self._view.shared(compute, path)

    def _noted(self, path: str) -> str:
        self.paths.add("/".join(normalise(path) or ()))
        return path
