"""One sleep of a Function, from when its process is stopped until the next one is healthy."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from reconciler.proxy.holding import WAKE_SECONDS, WAKES, Unserved


class PendingWake:
    """Any thread may use it."""

    def __init__(self, start: Callable[[], bool]) -> None:
        """`start` starts the process, and returns False if that was done before."""
        self._start = start
        self._lock = threading.Lock()
        self._called_at: float | None = None
        self._ended: Future[Unserved | None] = Future()
        self._ended.set_running_or_notify_cancel()  # so no caller that leaves can cancel it

    @property
    def is_over(self) -> bool:
        return self._ended.done()

    def trigger(self) -> Future[Unserved | None]:
        """A call has come. The result says why it cannot be served, if so."""
        now = time.monotonic()
        if not self.is_over and self._start():
            self._called_at = now
            WAKES.inc()
        return self._ended

    def end(self, failure: Unserved | None = None) -> None:
        with self._lock:
            if not self.is_over:
                if self._called_at and not failure:
                    WAKE_SECONDS.observe(time.monotonic() - self._called_at)
                self._ended.set_result(failure)
