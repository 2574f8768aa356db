"""The store's files. Each appears whole or not at all, and together they stay under a cap."""

import hashlib
import os
import shutil
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import structlog
from prometheus_client import Counter as CounterMetric
from prometheus_client import Gauge

from gitsync.settings import show_size
from reconciler.store.eviction import CachedFile, to_evict
from reconciler.store.items import Item, Owner, Slot, parse_path, path_of

log = structlog.get_logger(__name__)

FORMAT = "v1"
"""The folder for this layout. Those of other releases are left alone."""
MOST_PLATFORMS = 4

_BYTES = Gauge("gitfn_store_bytes", "Size of the stored layers and sources.")
_EVICTIONS = CounterMetric(
    "gitfn_store_evictions_total", "Files dropped to stay under the size cap."
)


class StoreFull(Exception):
    """There is no room, even without all that may be dropped."""


class DigestMismatch(Exception):
    """The content is not what was announced."""


@dataclass
class StoredFile:
    path: Path
    size: int
    sha256: str
    read_at: float
    checked: bool
    in_use: bool = True
    is_here: bool = True
    """False while only a bucket has it."""


class Store:
    """Safe to share between threads. The disk is first read on first use, so by the leader only."""

    def __init__(
        self, directory: Path, max_size: int, clock: Callable[[], float] = time.time
    ) -> None:
        self._clock = clock
        self._root = directory / FORMAT
        self._incoming = self._root / "incoming"
        self._max_size = max_size
        self._lock = threading.RLock()
        self._loaded: dict[tuple[str, str], dict[Slot, StoredFile]] | None = None
        self._stored = 0
        self._reserved: Counter[str] = Counter()
        self.last_error: str | None = None
        """Why it may lack what it should have."""

    def start(self, exists: Callable[[str, str], bool]) -> None:
        """Call this on becoming the leader. `exists` takes a Function's namespace and name."""
        self.sweep(exists)

    def close(self) -> None:
        """Call this before the next leader starts. A folder has nothing to hand over."""

    def pending_download(self, slot: Slot) -> Future[None] | None:
        """What `find` would have to wait for. A folder has its files at hand."""
        return None

    def has(self, slot: Slot) -> bool:
        """Like `find`, but fetches nothing."""
        return bool(self._read_from(slot) or self._file_in(slot))

    def find(self, slot: Slot) -> Path | None:
        """The file, if it is there and intact."""
        while (path := self._read_from(slot)) is None and (
            pending_download := self.pending_download(slot)
        ):
            pending_download.result()
        return path or self._read_from(slot)

    def put(self, slot: Slot, chunks: Iterable[bytes], *, size: int, sha256: str) -> bool:
        """Returns whether the slot was empty. If it was not, it keeps what it has."""
        path = self._root / path_of(slot, sha256)
        if self.has(slot):
            return False
        self._reserve(slot.owner.namespace, size)
        try:
            with self._received(chunks, size, sha256) as partial:
                return self._publish(
                    slot, partial, StoredFile(path, size, sha256, self._clock(), True)
                )
        finally:
            with self._lock:
                self._reserved -= Counter({slot.owner.namespace: size})

    def collect(self, owner: Owner, *, in_use: Collection[Item], kept: Collection[Item]) -> None:
        """Drop the Function's other items. Those only `kept` are the first to make room."""
        with self._lock:
            for slot, file in list(self._files_of(*owner[:2]).items()):
                file.in_use = slot.item in in_use
                if slot.owner != owner or not (file.in_use or slot.item in kept):
                    self._drop(slot, file)

    def forget(self, namespace: str, name: str) -> None:
        with self._lock:
            for slot, file in list(self._files_of(namespace, name).items()):
                self._drop(slot, file)

    def sweep(self, exists: Callable[[str, str], bool]) -> None:
        """Forget the Functions that were deleted while nobody watched."""
        with self._lock:
            for namespace, name in [key for key in self._index() if not exists(*key)]:
                self.forget(namespace, name)

    def _read_from(self, slot: Slot) -> Path | None:
        """Counts as a use, which puts off the file's eviction, also after a restart."""
        if (file := self._intact(slot)) is None:
            return None
        file.read_at = self._clock()
        with suppress(OSError):  # it was dropped just now
            os.utime(file.path)
        return file.path

    def _intact(self, slot: Slot) -> StoredFile | None:
        file = self._file_in(slot)
        if file is None or not file.is_here:
            return None
        try:
            # A file from before this process may have been damaged by a crash.
            file.checked = file.checked or _sha256_of(file.path) == file.sha256
            file.path.stat()
        except OSError:
            file.checked = False
        if not file.checked:
            log.warning("a stored file is damaged or gone", path=str(file.path))
            self._lose(slot, file)
            return None
        return file

    def _reserve(self, namespace: str, size: int) -> None:
        with self._lock:
            reserved = self._reserved + Counter({namespace: size})
            if (excess := self._stored + reserved.total() - self._max_size) > 0:
                files = self._all_files()
                cached = [
                    CachedFile(slot, f.size, f.in_use, f.read_at) for slot, f in files.items()
                ]
                if (evicted := to_evict(cached, reserved, namespace, excess)) is None:
                    limit = show_size(self._max_size)
                    raise StoreFull(f"the store has no room for it within {limit}")
                for slot in evicted:
                    self._drop(slot, files[slot])
                    _EVICTIONS.inc()
            self._reserved = reserved

    def _publish(self, slot: Slot, partial: Path, file: StoredFile) -> bool:
        with self._lock:
            files = self._files_of(*slot.owner[:2])
            if slot in files:
                return False
            # Pods name their own platform, so one of them could otherwise fill the store.
            siblings = [other for other in files if other.item == slot.item]
            if len(siblings) >= MOST_PLATFORMS:
                oldest = min(siblings, key=lambda other: files[other].read_at)
                self._drop(oldest, files[oldest])
            self._place(partial, file)
            self._add(slot, file)
            return True

    @contextmanager
    def _received(self, chunks: Iterable[bytes], size: int, sha256: str) -> Iterator[Path]:
        self._incoming.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._incoming) as folder:
            _write_checked(partial := Path(folder, "partial"), chunks, size, sha256)
            yield partial

    def _place(self, partial: Path, file: StoredFile) -> None:
        file.path.parent.mkdir(exist_ok=True)
        partial.rename(file.path)
        file.is_here = file.checked = True

    def _add(self, slot: Slot, file: StoredFile) -> None:
        self._index().setdefault(slot.owner[:2], {})[slot] = file
        self._stored += file.size
        _BYTES.set(self._stored)

    def _drop(self, slot: Slot, file: StoredFile) -> None:
        with self._lock:
            files = self._files_of(*slot.owner[:2])
            if files.get(slot) is not file:
                return
            del files[slot]
            if not files:
                del self._index()[slot.owner[:2]]
            self._stored -= file.size
            _BYTES.set(self._stored)
            with suppress(OSError):
                file.path.unlink()
                file.path.parent.rmdir()

    def _lose(self, slot: Slot, file: StoredFile) -> None:
        self._drop(slot, file)

    def _file_in(self, slot: Slot) -> StoredFile | None:
        with self._lock:
            return self._files_of(*slot.owner[:2]).get(slot)

    def _all_files(self) -> dict[Slot, StoredFile]:
        return {slot: file for each in self._index().values() for slot, file in each.items()}

    def _files_of(self, namespace: str, name: str) -> dict[Slot, StoredFile]:
        return self._index().get((namespace, name), {})

    def _index(self) -> dict[tuple[str, str], dict[Slot, StoredFile]]:
        if self._loaded is None:
            self._loaded = {}
            shutil.rmtree(self._incoming, ignore_errors=True)
            for path in self._root.glob("*/*"):
                if parsed := parse_path(path.relative_to(self._root).as_posix()):
                    slot, sha256 = parsed
                    found = path.stat()
                    self._add(slot, StoredFile(path, found.st_size, sha256, found.st_mtime, False))
        return self._loaded


def _write_checked(path: Path, chunks: Iterable[bytes], size: int, sha256: str) -> None:
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for chunk in chunks:
            if file.tell() + len(chunk) > size:
                raise DigestMismatch(f"the content is longer than the {size} bytes announced")
            digest.update(chunk)
            file.write(chunk)
        if (file.tell(), digest.hexdigest()) != (size, sha256):
            raise DigestMismatch("the content does not have the SHA-256 that was announced")


def _sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
