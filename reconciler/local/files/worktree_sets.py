"""`--worktree`: a set takes its manifests from a checkout, as they are saved."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from gitsync import GitError, GitSettings
from gitsync.content.scanner import FolderList
from reconciler.api.sets.spec import FunctionSet
from reconciler.engine import Key, WorkQueue
from reconciler.engine.sets.listings import scanner_of
from reconciler.engine.sets.platform import set_key
from reconciler.local.files.watch import Watcher


class WorktreeSets:
    def __init__(self, root: Path, settings: GitSettings, queue: WorkQueue) -> None:
        self._root = root
        self._settings = settings
        self._queue = queue
        self._sets: dict[Key, FunctionSet] = {}
        self._watchers: list[Watcher] = []

    def folders(self, function_set: FunctionSet) -> FolderList:
        """Raises GitError."""
        key = set_key(function_set.metadata.namespace, function_set.metadata.name)
        is_new, self._sets[key] = key not in self._sets, function_set
        if is_new:
            watcher = Watcher(partial(self._manifests, key), partial(self._queue.add, key))
            self._watchers.append(watcher)
            watcher.start()
        return scanner_of(function_set).of_checkout(self._root, self._settings)

    def close(self) -> None:
        for watcher in self._watchers:
            watcher.stop()

    def _manifests(self, key: Key) -> Iterator[Path]:
        with suppress(GitError):  # the set's pass reports it
            listed = scanner_of(self._sets[key]).of_checkout(self._root, self._settings)
            yield from (self._root / each.path / each.marker for each in listed.folders)
            yield from (self._root / each.path.lstrip("/") for each in listed.passed_over)
