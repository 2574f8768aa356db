"""Lets one pod make a missing layer while the others wait for it."""

import threading
import time
from collections.abc import Callable

from reconciler.store.items import Slot
from reconciler.store.tenants import Caller

LONGEST_WAIT_SECONDS = 300


class BuildLeases:
    """Which pod builds each layer. If it fails, all the others go ahead at once, not one by one."""

    def __init__(
        self, is_preparing: Callable[[Caller], bool], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._is_preparing = is_preparing
        self._clock = clock
        self._lock = threading.Lock()
        self._holders: dict[Slot, tuple[Caller, float]] = {}

    def must_wait(self, slot: Slot, caller: Caller) -> bool:
        with self._lock:
            now = self._clock()
            self._holders = {key: lease for key, lease in self._holders.items() if lease[1] > now}
            holder, _ = self._holders.setdefault(slot, (caller, now + LONGEST_WAIT_SECONDS))
        return holder.pod != caller.pod and self._is_preparing(holder)

    def end(self, slot: Slot) -> None:
        with self._lock:
            self._holders.pop(slot, None)
