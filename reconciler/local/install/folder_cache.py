"""Downloads in the user's cache folder, shared by every gitfn that runs on this machine."""

import contextlib
import fcntl
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import platformdirs

from reconciler.api.reasons import Reason
from reconciler.engine import Problem

UNUSED_FOR_SECONDS = 30 * 24 * 3600
MOST_BYTES = 2 << 30
_CONTENTS = ".contents"


class FolderCache:
    """Folders that are built once, appear whole or not at all, and are built again if damaged.

    Each has two lock files: `.build` is held by its one builder, `.use` by all of its users.
    """

    def __init__(
        self,
        root: Path | None = None,
        most_bytes: int = MOST_BYTES,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._clock = clock
        self._root = (root or platformdirs.user_cache_path("gitfn")) / "v1"
        self._most_bytes = most_bytes
        self._in_use: dict[str, IO[bytes]] = {}
        self._examined: set[str] = set()

    def folder(self, name: str, build: Callable[[Path], None]) -> Path:
        """The folder called `name`. If it is missing, `build` fills an empty one first."""
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._mark_in_use(name)
        except OSError as error:
            message = f"cannot write to {self._root}: {error.strerror}; set XDG_CACHE_HOME"
            raise Problem(Reason.INSTALL_FAILED, message, transient=True) from error
        folder = self._root / name
        with self._lock(name, "build", fcntl.LOCK_EX):
            if not (folder.is_dir() if name in self._examined else _is_whole(folder)):
                self._remove(name)
                with self._scratch(name) as scratch:
                    scratch.mkdir()
                    build(scratch)
                    (scratch / _CONTENTS).write_text(json.dumps(_contents_of(scratch)))
                    scratch.rename(folder)
                self.collect()
            self._examined.add(name)
        return folder

    def discard(self, name: str) -> None:
        """Stop using a folder, and remove it unless another gitfn uses it."""
        self._examined.discard(name)
        if marker := self._in_use.pop(name, None):
            marker.close()
        self._remove_if_unused(name)

    def collect(self) -> None:
        """Remove what was not used for a month, and the oldest of the rest that does not fit."""
        used_at = {}
        for marker in self._root.glob("*.use"):
            with contextlib.suppress(OSError):
                used_at[marker.stem] = marker.stat().st_mtime
        room = self._most_bytes
        for name in sorted(used_at, key=used_at.__getitem__, reverse=True):
            room -= sum((_recorded(self._root / name) or {}).values())
            if room < 0 or self._clock() - used_at[name] > UNUSED_FOR_SECONDS:
                self._remove_if_unused(name)

    def close(self) -> None:
        while self._in_use:
            self._in_use.popitem()[1].close()

    def _mark_in_use(self, name: str) -> None:
        marker = self._lock(name, "use", fcntl.LOCK_SH)
        os.utime(marker.fileno())
        if self._in_use.setdefault(name, marker) is not marker:
            marker.close()

    def _lock(self, name: str, purpose: str, mode: int) -> IO[bytes]:
        while True:
            with contextlib.ExitStack() as undo:
                lock = undo.enter_context((self._root / f"{name}.{purpose}").open("ab"))
                fcntl.flock(lock, mode)
                if os.fstat(lock.fileno()).st_nlink:  # else it went with its folder meanwhile
                    undo.pop_all()
                    return lock

    def _remove_if_unused(self, name: str) -> None:
        with contextlib.suppress(OSError), self._lock(name, "use", fcntl.LOCK_EX | fcntl.LOCK_NB):
            self._remove(name)
            for purpose in ("build", "use"):
                (self._root / f"{name}.{purpose}").unlink(missing_ok=True)

    def _remove(self, name: str) -> None:
        if (folder := self._root / name).is_symlink():
            folder.unlink()
        with self._scratch(name) as scratch, contextlib.suppress(FileNotFoundError):
            folder.rename(scratch)

    @contextlib.contextmanager
    def _scratch(self, name: str) -> Iterator[Path]:
        scratch = self._root / f"{name}.partial"
        shutil.rmtree(scratch, ignore_errors=True)  # left by a run that was killed
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _contents_of(folder: Path) -> dict[str, int]:
    """Each file's size. Bytecode comes and goes."""
    return {
        str(path.relative_to(folder)): path.lstat().st_size
        for parent, _, names in os.walk(folder)
        for path in (Path(parent, name) for name in names if not name.endswith(".pyc"))
    }


def _recorded(folder: Path) -> dict[str, int] | None:
    try:
        return dict(json.loads((folder / _CONTENTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _is_whole(folder: Path) -> bool:
    contents = _recorded(folder)
    try:
        return contents is not None and all(
            os.lstat(f"{folder}/{path}").st_size == size for path, size in contents.items()
        )
    except OSError:
        return False
