"""Notices saved files by polling, which works alike on every file system and with every editor."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import structlog

from gitsync.content.folder import NOT_SOURCE, is_source

POLL_SECONDS = 0.1

Stamps = frozenset[tuple[str, int, int, int]]

log = structlog.get_logger()


class Watcher:
    """Calls back when the files have changed and then held still, so never in mid-save."""

    def __init__(self, files: Callable[[], Iterable[Path]], on_change: Callable[[], None]) -> None:
        self._files = files
        self._on_change = on_change
        self._handled = stamps(files())
        self._stopped = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="watch", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        previous, cost = self._handled, 0.0
        while not self._stopped.wait(pause_after(cost)):
            began = time.thread_time()
            current = stamps(self._files())
            cost = time.thread_time() - began
            if current == previous != self._handled:
                self._handled = current
                try:
                    self._on_change()
                except Exception:
                    log.exception("an edit could not be taken in")
            previous = current


def pause_after(cost: float) -> float:
    """A large tree is looked at less often, so that watching takes a tenth of a core at most."""
    return max(POLL_SECONDS, 10 * cost)


def stamps(files: Iterable[Path]) -> Stamps:
    found = set()
    for file in files:
        try:
            status = file.stat()
        except OSError:
            continue
        found.add((str(file), status.st_ino, status.st_size, status.st_ctime_ns))
    return frozenset(found)


def files_under(folder: Path, root: Path) -> Iterator[Path]:
    """Also through links that stay within `root`, since a Function may link to a shared folder."""
    root, visited = root.resolve(), set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        if real in visited or not real.is_relative_to(root):
            folders.clear()
            continue
        visited.add(real)
        folders[:] = [name for name in folders if is_source(Path(parent, name))]
        yield from (Path(parent, name) for name in files if name not in NOT_SOURCE)
