"""Writes files whole or not at all, and keeps in memory what a full or read-only disk refuses."""

import os
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO

SCRATCH_PREFIX = ".writing-"


def write_atomically(path: Path, fill: Callable[[IO[bytes]], object]) -> None:
    """Replace a file so that a crash leaves either the old one or the new one."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(prefix=SCRATCH_PREFIX, dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            fill(file)
            file.flush()
            os.fsync(file.fileno())
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


class BufferedFiles:
    """Small files whose writes never fail: one that the disk refuses waits for the next `flush`.

    Writes reach the disk in order, so no file there refers to one that is missing. Reads see the
    writes that wait. Any thread may call it.
    """

    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        """`on_change` is called when `error` has changed."""
        self.error: str | None = None
        """Why writes are waiting, if any are."""
        self._on_change = on_change
        self._lock = threading.RLock()
        self._waiting: dict[Path, bytes | None] = {}

    def write(self, path: Path, content: bytes | None) -> None:
        """None removes the file."""
        with self._lock:
            self._waiting.pop(path, None)
            self._waiting[path] = content
            self.flush()

    def read(self, path: Path) -> bytes | None:
        """None if there is no such file. Raises OSError."""
        with self._lock:
            if path in self._waiting:
                return self._waiting[path]
            try:
                return path.read_bytes()
            except FileNotFoundError:
                return None

    def exists(self, path: Path) -> bool:
        with self._lock:
            return self._waiting[path] is not None if path in self._waiting else path.exists()

    def flush(self) -> None:
        with self._lock:
            before, self.error = self.error, self._write_waiting()
            if self.error != before:
                self._on_change()

    def discard(self) -> None:
        """Drop the writes that wait."""
        with self._lock:
            self._waiting.clear()

    def _write_waiting(self) -> str | None:
        for path, content in list(self._waiting.items()):
            try:
                _write_or_remove(path, content)
            except OSError as error:
                return error.strerror or type(error).__name__
            del self._waiting[path]
        return None


def _write_or_remove(path: Path, content: bytes | None) -> None:
    if content is not None:
        write_atomically(path, lambda file: file.write(content))
    elif path.exists():
        path.unlink()
