"""Trimmed copies of one kind of object, held as JSON text: a fifth of the size of dicts."""

import json
import threading
import zlib
from collections.abc import Callable
from typing import NamedTuple, Self

from reconciler.api.model import Json

Name = tuple[str, str]
"""A namespace, empty for a cluster-scoped object, and a name."""
_LARGE = 24_000
"""Longer texts are compressed, such as a Deployment that carries the install steps."""


class _Entry(NamedTuple):
    version: int
    group: str | None
    text: bytes

    @classmethod
    def of(cls, obj: Json, version: int, group: str | None) -> Self:
        text = json.dumps(obj, separators=(",", ":")).encode()
        return cls(version, group, zlib.compress(text, 1) if len(text) > _LARGE else text)

    def read(self) -> Json:
        obj: Json = json.loads(self.text if self.text[:1] == b"{" else zlib.decompress(self.text))
        return obj


def name_of(obj: Json) -> Name:
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


def version_of(obj: Json) -> int:
    return int(obj["metadata"]["resourceVersion"])


class Cache:
    """Fed by watches, and by our own writes so that the next pass already sees them.

    `on_change` gets the trimmed object before and after; either may be None. Objects can be found
    by the value of their label `grouped_by`.
    """

    def __init__(
        self,
        trim: Callable[[Json], Json],
        on_change: Callable[[Json | None, Json | None], None],
        grouped_by: str = "",
    ) -> None:
        self._grouped_by = grouped_by
        self._trim = trim
        self._on_change = on_change
        self._lock = threading.RLock()
        self._entries: dict[Name, _Entry] = {}
        self._groups: dict[Name, tuple[str, ...]] = {}
        # For each watch, by its namespace: how far it has got.
        self._watched: dict[str | None, int] = {}
        # Our own writes that no watch has caught up with yet.
        self._ahead: set[Name] = set()

    def get(self, namespace: str, name: str) -> Json | None:
        entry = self._entries.get((namespace, name))
        return entry.read() if entry else None

    def version(self, namespace: str, name: str) -> int | None:
        entry = self._entries.get((namespace, name))
        return entry.version if entry else None

    def labelled(self, namespace: str, value: str) -> list[Json]:
        names = self._groups.get((namespace, value), ())
        return [obj for name in names if (obj := self.get(namespace, name))]

    def versions_labelled(self, namespace: str, value: str) -> dict[str, int]:
        with self._lock:
            names = self._groups.get((namespace, value), ())
            return {name: self._entries[namespace, name].version for name in names}

    def names(self) -> list[Name]:
        with self._lock:
            return list(self._entries)

    def wrote(self, obj: Json) -> None:
        name = name_of(obj)
        with self._lock:
            # If the watch is past this version, it knows better: the object may be gone again.
            if version_of(obj) > self._watched.get(name[0], self._watched.get(None, 0)):
                self._ahead.add(name)
                self._store(name, obj)

    def deleted(self, obj: Json) -> None:
        with self._lock:
            self._store(name_of(obj), None)

    def saw(self, scope: str | None, event: str, obj: Json) -> None:
        """Take an event of the watch on namespace `scope`."""
        with self._lock:
            self._watched[scope] = version_of(obj)
            if event != "BOOKMARK" and not self._is_ahead(name := name_of(obj), version_of(obj)):
                self._store(name, None if event == "DELETED" else obj)

    def listed(self, obj: Json) -> Name:
        with self._lock:
            if not self._is_ahead(name := name_of(obj), version_of(obj)):
                self._store(name, obj)
            return name

    def list_ended(self, scope: str | None, version: int, present: set[Name]) -> None:
        """Drop what was deleted while nobody watched."""
        with self._lock:
            self._watched[scope] = version
            for name in self._entries.keys() - present:
                if scope in (None, name[0]) and not self._is_ahead(name, version):
                    self._store(name, None)

    def _is_ahead(self, name: Name, version: int) -> bool:
        if name in self._ahead and self._entries[name].version > version:
            return True
        self._ahead.discard(name)
        return False

    def _store(self, name: Name, obj: Json | None) -> None:
        old = self._entries.get(name)
        if obj is None:
            self._ahead.discard(name)
            if old is None:
                return
            del self._entries[name]
            self._index(name, old.group, None)
        elif old and old.version == version_of(obj):
            return
        else:
            obj = self._trim(obj)
            group = obj["metadata"].get("labels", {}).get(self._grouped_by)
            self._entries[name] = new = _Entry.of(obj, version_of(obj), group)
            self._index(name, old and old.group, new.group)
        self._on_change(old.read() if old else None, obj)

    def _index(self, name: Name, old: str | None, new: str | None) -> None:
        namespace, own_name = name
        if old == new:
            return
        if old:
            rest = tuple(each for each in self._groups[namespace, old] if each != own_name)
            self._groups[namespace, old] = rest
            if not rest:
                del self._groups[namespace, old]
        if new:
            others = self._groups.get((namespace, new), ())
            self._groups[namespace, new] = (*others, own_name)
