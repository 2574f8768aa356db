"""Reading a pack as it arrives, within limits.

dulwich's own readers inflate each object whole, and 200 kB on the wire can be 200 MB in memory.
Here an object's declared size is checked first, and its content passes through in small pieces.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dulwich.errors import ApplyDeltaError
from dulwich.pack import OFS_DELTA, REF_DELTA, apply_delta

from gitsync.errors import ContentRefused, connection_lost, protocol_error
from gitsync.network import Deadline
from gitsync.remote.object_store import BLOB, CHUNK, ObjectStore, OverBudget, StoredObject
from gitsync.settings import GitSettings, show_size

_KIND_NAMES = {1: b"commit", 2: b"tree", 3: b"blob", 4: b"tag"}
_HEADERS = (b"PACK\0\0\0\2", b"PACK\0\0\0\3")
_MAX_NUMBER_BYTES = 10


class OversizeFile(Exception):
    """A fetch of files was cut short at the header of one that is past the limit."""

    def __init__(self, size: int) -> None:
        self.size = size


class TooManyObjects(Exception):
    """A fetch was cut short at the header of a pack with more objects than are worth reading."""


@dataclass
class PackReader:
    """With a `budget`, the pack holds only wanted files, and the first excess ends the reading.

    Without one it may hold anyone's, so files that are too large are passed over.
    """

    chunks: Iterator[bytes]
    objects: ObjectStore
    hash_name: str
    settings: GitSettings
    deadline: Deadline
    budget: int | None = None
    give_up_above: int | None = None

    def __post_init__(self) -> None:
        self._buffer = memoryview(b"")
        self._position = 0
        self._unpacked = 0
        self._checksum = hashlib.new(self.hash_name)
        # A delta names its base by id or by position in the pack, and may come before it.
        self._by_position: dict[int, StoredObject] = {}
        self._waiting: defaultdict[int | str, list[tuple[int, StoredObject]]] = defaultdict(list)

    def read(self) -> None:
        """Objects are indexed by the hash of what arrived, so none can pass for another."""
        header = self._take(12)
        if header[:8] not in _HEADERS:
            raise protocol_error("the pack has no header")
        count = int.from_bytes(header[8:])
        if self.give_up_above is not None and count > self.give_up_above:
            raise TooManyObjects
        if count > self.settings.max_objects:
            raise too_large(f"has more than {self.settings.max_objects} objects", "max_objects")
        try:
            for _ in range(count):
                self._read_object()
        except (zlib.error, ApplyDeltaError):
            raise protocol_error("the pack is corrupt") from None
        checksum = self._checksum.digest()
        lacks_base = self._waiting and not self.objects.lacks_deltas
        if self._take(len(checksum)) != checksum or lacks_base:
            raise protocol_error("the pack is corrupt")
        for _ in self.chunks:
            self.deadline.check()

    def _read_object(self) -> None:
        position = self._position
        first, *rest = self._take_number()
        kind, size = first >> 4 & 7, first & 15 | _little_endian(rest) << 4
        if kind in _KIND_NAMES:
            self._settle(position, *self._store(kind, size, self._inflate(size)))
        elif kind in {OFS_DELTA, REF_DELTA}:
            self._read_delta(position, size, self._take_base(kind, position))
        else:
            raise protocol_error("the pack has an object of unknown type")

    def _take_base(self, kind: int, position: int) -> int | str:
        if kind == REF_DELTA:
            return self._take(hashlib.new(self.hash_name).digest_size).hex()
        distance = -1
        for byte in self._take_number():
            distance = (distance + 1) << 7 | byte & 127
        return position - distance

    def _read_delta(self, position: int, size: int, base_name: int | str) -> None:
        self._spend(size, counts_for_budget=False)
        delta = StoredObject(OFS_DELTA, size, self.objects.append(self._inflate(size)))
        if isinstance(base_name, int):
            base = self._by_position.get(base_name)
        else:
            base = self.objects.index.get(base_name)
        if base is None:
            self._waiting[base_name].append((position, delta))
        elif result := self._apply(base, delta):
            self._settle(position, *result)

    def _settle(self, position: int, object_id: str, stored: StoredObject) -> None:
        """Index an object, and those that were waiting for it."""
        settled = [(position, object_id, stored)]
        while settled:
            position, object_id, stored = settled.pop()
            self._by_position[position] = self.objects.index[object_id] = stored
            for name in (position, object_id):
                for later, delta in self._waiting.pop(name, ()):
                    if result := self._apply(stored, delta):
                        settled.append((later, *result))

    def _apply(self, base: StoredObject, delta: StoredObject) -> tuple[str, StoredObject] | None:
        """None if it would take too much memory. Whoever needs that object asks for it alone."""
        self.deadline.check()
        limit = self.settings.max_object_size
        if base.offset is not None and max(base.size, delta.size) <= limit:
            instructions = self.objects.read(delta)
            if (size := _result_size(instructions)) <= limit:
                content = apply_delta(self.objects.read(base), instructions)
                return self._store(base.kind, size, content)
        self.objects.lacks_deltas = True
        return None

    def _store(self, kind: int, size: int, content: Iterable[bytes]) -> tuple[str, StoredObject]:
        keep = size <= self.settings.max_file_size or kind != BLOB
        if kind != BLOB and size > self.settings.max_object_size:
            limit = show_size(self.settings.max_object_size)
            raise too_large(f"has a folder listing or commit over {limit}", "max_object_size")
        if not keep and self.budget is not None:
            raise OversizeFile(size)
        self._spend(size)
        digest = hashlib.new(self.hash_name, b"%s %d\0" % (_KIND_NAMES[kind], size))

        def hashed() -> Iterator[bytes]:
            for chunk in content:
                digest.update(chunk)
                if keep:
                    yield chunk

        offset = self.objects.append(hashed())
        return digest.hexdigest(), StoredObject(kind, size, offset if keep else None)

    def _spend(self, size: int, *, counts_for_budget: bool = True) -> None:
        if self.budget is not None and counts_for_budget:
            # The file that breaks the budget is still read, so that a message can name it.
            if self.budget < 0:
                raise OverBudget
            self.budget -= size
        self._unpacked += size
        if self._unpacked > self.settings.max_unpacked_size:
            limit = show_size(self.settings.max_unpacked_size)
            raise too_large(f"unpacks to more than {limit}", "max_unpacked_size")

    def _inflate(self, size: int) -> Iterator[bytes]:
        stream = zlib.decompressobj()
        while not stream.eof:
            self.deadline.check()
            # zlib copies the input that it leaves, so a small object is offered little.
            offered = self._peek()[: min(size + 64, CHUNK)]
            chunk = stream.decompress(offered, CHUNK)
            self._skip(len(offered) - len(stream.unused_data or stream.unconsumed_tail))
            size -= len(chunk)
            if size < 0 or (stream.eof and size):
                raise protocol_error("an object is not of its declared size")
            yield chunk

    def _take_number(self) -> bytes:
        number = self._take(1)
        while number[-1] & 128:
            if len(number) == _MAX_NUMBER_BYTES:
                raise protocol_error("the pack is corrupt")
            number += self._take(1)
        return number

    def _take(self, size: int) -> bytes:
        taken = b""
        while len(taken) < size:
            piece = self._peek()[: size - len(taken)]
            self._skip(len(piece))
            taken += piece
        return taken

    def _peek(self) -> memoryview:
        while not self._buffer:
            if (chunk := next(self.chunks, None)) is None:
                raise connection_lost()
            self._buffer = memoryview(chunk)
        return self._buffer

    def _skip(self, size: int) -> None:
        self._checksum.update(self._buffer[:size])
        self._buffer = self._buffer[size:]
        self._position += size


def _little_endian(groups: Iterable[int]) -> int:
    return sum((byte & 127) << 7 * index for index, byte in enumerate(groups))


def _result_size(delta: bytes) -> int:
    """A delta starts with two numbers: the sizes of its base and of its result."""
    ends = [index + 1 for index, byte in enumerate(delta[: 2 * _MAX_NUMBER_BYTES]) if byte < 128]
    if len(ends) < 2:
        raise protocol_error("the pack is corrupt")
    return _little_endian(delta[ends[0] : ends[1]])


def too_large(problem: str, setting: str) -> ContentRefused:
    return ContentRefused(
        "RepositoryTooLarge",
        f"what the server sent {problem}; make the repository smaller, turn on "
        f"uploadpack.allowFilter on the server, or ask the operator to raise {setting}",
    )
