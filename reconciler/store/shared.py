"""A store whose files are also in a bucket, where the next leader finds them.

Pods are still served from the folder, and the cap, eviction and collection are the folder's. A
thread makes the bucket follow it. What only the bucket has is in the index too, and is fetched when
a pod asks. So while the bucket fails, what is left is exactly a store without one.
"""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import takewhile
from pathlib import Path

import structlog
from prometheus_client import Gauge

from reconciler.store.bucket import Bucket, BucketError, Listed, ObjectGone
from reconciler.store.claim import Claim
from reconciler.store.disk import FORMAT, DigestMismatch, Store, StoredFile
from reconciler.store.items import Item, Owner, Slot, parse_path, path_of

log = structlog.get_logger(__name__)

LISTING_SECONDS = 600.0
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.5, 30.0
HAND_OVER_SECONDS = 5.0
"""How long a leader waits for the bucket, when it starts and when it steps down."""
ORPHAN_SECONDS = 3600.0
"""An object of no known Function is spared this long: its writer may know more."""

_FAILING = Gauge("gitfn_store_bucket_failing", "1 while the store's bucket cannot be used.")


class SharedStore(Store):
    def __init__(
        self,
        directory: Path,
        max_size: int,
        bucket: Bucket,
        claim: Claim,
        clock: Callable[[], float] = time.time,
    ) -> None:
        super().__init__(directory, max_size, clock)
        self._bucket = bucket
        self._claim = claim
        self._changed = threading.Condition(self._lock)
        self._is_behind = True
        self._is_closed = False
        self._list_at = 0.0
        self._first_listing: Future[None] = Future()
        self._in_bucket: set[str] = set()
        self._unwanted: set[str] = set()
        self._unreadable_until: dict[str, float] = {}
        self._wanted_by: dict[tuple[str, str], tuple[Owner, set[Item], set[Item]]] = {}
        self._pending_downloads: dict[Slot, Future[None]] = {}
        self._downloads = ThreadPoolExecutor(4, "bucket-download")

    def start(self, exists: Callable[[str, str], bool]) -> None:
        super().start(exists)
        threading.Thread(target=self._follow, args=[exists], name="bucket", daemon=True).start()
        wait([self._first_listing], HAND_OVER_SECONDS)

    def close(self) -> None:
        with self._changed:
            if self._first_listing.done():
                self._changed.wait_for(
                    lambda: self.last_error or self.is_copied(), HAND_OVER_SECONDS
                )
            self._is_closed = True
            self._changed.notify_all()

    def is_copied(self) -> bool:
        """Whether the bucket has all that was put, and nothing that was dropped."""
        with self._lock:
            return not (self._is_behind or self._unwanted or self._to_upload())

    def pending_download(self, slot: Slot) -> Future[None] | None:
        with self._lock:
            file = self._file_in(slot)
            if file is None:
                return None if self._first_listing.done() else self._first_listing
            if not file.is_here and slot not in self._pending_downloads:
                self._pending_downloads[slot] = self._downloads.submit(self._download, slot, file)
            return self._pending_downloads.get(slot)

    def collect(self, owner: Owner, *, in_use: Collection[Item], kept: Collection[Item]) -> None:
        with self._lock:
            super().collect(owner, in_use=in_use, kept=kept)
            # For what turns up later, after an outage: a Function at rest has no further pass.
            self._wanted_by[owner[:2]] = (owner, {*in_use}, {*in_use, *kept})

    def forget(self, namespace: str, name: str) -> None:
        with self._lock:
            super().forget(namespace, name)
            self._wanted_by.pop((namespace, name), None)

    def _add(self, slot: Slot, file: StoredFile) -> None:
        super()._add(slot, file)
        self._wake()

    def _drop(self, slot: Slot, file: StoredFile) -> None:
        with self._lock:
            if self._file_in(slot) is file:
                super()._drop(slot, file)
                self._unwanted.add(_name_of(file))
                self._wake()

    def _lose(self, slot: Slot, file: StoredFile) -> None:
        with self._lock:
            if _name_of(file) in self._in_bucket:
                file.is_here = False
            else:
                super()._drop(slot, file)

    def _wake(self) -> None:
        with self._changed:
            self._is_behind = True
            self._changed.notify_all()

    def _follow(self, exists: Callable[[str, str], bool]) -> None:
        pause = FIRST_RETRY_SECONDS
        while not self._is_closed:
            try:
                if self._clock() >= self._list_at:
                    self._list(exists)
                self._copy()
            except BucketError as error:
                self._report(str(error))
                with self._changed:
                    self._changed.wait_for(lambda: self._is_closed, pause)
                pause = min(2 * pause, LAST_RETRY_SECONDS)
            else:
                pause = FIRST_RETRY_SECONDS
                with self._changed:
                    if not self._unreadable_until and self._list_at:
                        self._report(None)
                    self._changed.notify_all()
                    self._changed.wait_for(
                        lambda: self._is_behind or self._is_closed,
                        self._list_at - self._clock(),
                    )

    def _list(self, exists: Callable[[str, str], bool]) -> None:
        listing: Mapping[str, Listed] = {}
        try:
            found = self._bucket.listing(FORMAT)
            self._claim.check(found)
            listing = found  # before the mark, which a key that may only read cannot write
            self._claim.mark(self._bucket, found)
            pause = LAST_RETRY_SECONDS if self._unreadable_until else LISTING_SECONDS
            self._list_at = self._clock() + pause
        except BucketError as error:
            self._report(str(error))  # before anyone who waits for the first listing goes on
            raise
        finally:
            with self._lock:
                self._take_in(listing, exists)
            if not self._first_listing.done():
                self._first_listing.set_result(None)

    def _take_in(self, listing: Mapping[str, Listed], exists: Callable[[str, str], bool]) -> None:
        """Make the index agree with the bucket. Objects that are not named as ours are left be."""
        now = self._clock()
        self._unreadable_until = {n: at for n, at in self._unreadable_until.items() if at > now}
        self._in_bucket = set(listing)
        for slot, file in self._all_files().items():
            if not file.is_here and _name_of(file) not in listing:
                super()._drop(slot, file)
        for name in listing.keys() - self._unwanted - self._unreadable_until.keys():
            if (parsed := parse_path(name.removeprefix(f"{FORMAT}/"))) is None:
                continue
            (slot, sha256), (size, written_at) = parsed, listing[name]
            everything = (slot.owner, {slot.item}, {slot.item})
            owner, in_use, kept = self._wanted_by.get(slot.owner[:2], everything)
            if known := self._file_in(slot):
                is_wanted = known.sha256 == sha256
            elif not exists(*slot.owner[:2]):
                is_wanted = now - written_at < ORPHAN_SECONDS
            elif is_wanted := owner == slot.owner and slot.item in kept:
                path = self._root / path_of(slot, sha256)
                used = slot.item in in_use
                self._add(slot, StoredFile(path, size, sha256, written_at, False, used, False))
            if not is_wanted:
                self._unwanted.add(name)

    def _copy(self) -> None:
        """Deletions come first: they make room, and a damaged object is replaced under its name."""
        with self._lock:
            self._is_behind, unwanted = False, list(self._unwanted)
        for name in unwanted:
            self._bucket.delete(name)
            with self._lock:
                self._unwanted.remove(name)
                self._in_bucket.discard(name)
        for slot, name in self._to_upload().items():
            if self._is_closed or (file := self._intact(slot)) is None:
                continue
            try:
                with file.path.open("rb") as content:
                    self._bucket.write(name, content)
            except OSError:  # it was dropped just now
                continue
            with self._lock:
                self._in_bucket.add(name)

    def _to_upload(self) -> dict[Slot, str]:
        with self._lock:
            names = {slot: _name_of(file) for slot, file in self._all_files().items()}
            return {slot: name for slot, name in names.items() if name not in self._in_bucket}

    def _download(self, slot: Slot, file: StoredFile) -> None:
        name = _name_of(file)
        try:
            if self._file_in(slot) is file:  # an outage may have ended its wait
                with (
                    self._received(self._read(name), file.size, file.sha256) as partial,
                    self._lock,
                ):
                    if self._file_in(slot) is file:
                        self._place(partial, file)
        except (DigestMismatch, ObjectGone) as error:
            if not self._is_closed:
                log.warning(
                    "an object in the bucket is damaged or gone", name=name, error=str(error)
                )
                self._drop(slot, file)
        except (BucketError, OSError) as error:
            with self._lock:
                # A key that may list but not read must not bring it back at once.
                self._unreadable_until[name] = self._clock() + LAST_RETRY_SECONDS
                super()._drop(slot, file)
                self._report(str(error))
                self._wake()
        finally:
            with self._lock:
                del self._pending_downloads[slot]

    def _read(self, name: str) -> Iterator[bytes]:
        return takewhile(lambda _: not self._is_closed, self._bucket.read(name))

    def _report(self, last_error: str | None) -> None:
        with self._changed:
            if last_error:
                self._list_at = 0.0
            if last_error and last_error != self.last_error:
                log.warning(
                    "the store has only its folder", bucket=str(self._bucket), error=last_error
                )
            elif self.last_error and not last_error:
                log.info("the store has its bucket again", bucket=str(self._bucket))
            self.last_error = last_error
            _FAILING.set(bool(last_error))
            self._changed.notify_all()


def _name_of(file: StoredFile) -> str:
    return f"{FORMAT}/{file.path.parent.name}/{file.path.name}"
