"""Which Function has which of the activators' ports. The slices are where that is stored."""

import threading
import zlib
from collections.abc import Callable

from reconciler.engine import Key

QUARANTINE_SECONDS = 3600.0
"""A node that lags must not lead one Function's calls to another."""


class PortAllocator:
    def __init__(self, ports: range, clock: Callable[[], float]) -> None:
        self._ports = ports
        self._clock = clock
        self._lock = threading.Lock()
        self._owners: dict[int, Key] = {}
        self._owned: dict[Key, int] = {}
        self._quarantined_until: dict[int, float] = {}

    def note(self, key: Key, port: int) -> None:
        """A slice has this port. Of two that do, as after a restore, the first keeps it."""
        with self._lock:
            if key not in self._owned and self._owners.setdefault(port, key) == key:
                self._owned[key] = port

    def release(self, key: Key) -> None:
        with self._lock:
            if port := self._owned.pop(key, None):
                del self._owners[port]
                self._quarantined_until[port] = self._clock() + QUARANTINE_SECONDS

    def is_taken(self, port: int) -> bool:
        return port in self._owners

    def port_of(self, key: Key) -> int | None:
        """The Function's own, or else a free one. None when there is none."""
        with self._lock:
            if key in self._owned:
                return self._owned[key]
            # A new leader knows of no quarantine, so the search must not begin at the last gap.
            start, now = zlib.crc32("/".join(key).encode()), self._clock()
            for step in range(len(self._ports)):
                port = self._ports[(start + step) % len(self._ports)]
                if port not in self._owners and self._quarantined_until.get(port, now) <= now:
                    self._owners[port], self._owned[key] = key, port
                    return port
        return None
