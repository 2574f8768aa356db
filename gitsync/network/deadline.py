"""A limit on the total time of an operation."""

import math
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from gitsync.errors import GitError


class Deadline:
    """Ends blocked calls by shutting their sockets down.

    A socket's own time-out starts again with every byte, so a server that drips defeats it.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds
        self._lock = threading.Lock()
        self._sockets: set[socket.socket] = set()
        self._cancelled = False

    def __enter__(self) -> Self:
        _WATCHDOG.add(self, self._end)
        return self

    def __exit__(self, *_: object) -> None:
        _WATCHDOG.remove(self)

    def cancel(self) -> None:
        """End the operation now. Any thread may call this."""
        with self._lock:
            self._cancelled = True
            for watched in self._sockets:
                with suppress(OSError):
                    watched.shutdown(socket.SHUT_RDWR)

    @property
    def overrun(self) -> float:
        """The seconds since the operation should have ended. Negative until then."""
        return time.monotonic() - self._end

    def check(self) -> float:
        """Return the seconds that are left, or raise if there are none."""
        left = self._end - time.monotonic()
        if self._cancelled or left <= 0:
            raise GitError(
                "Timeout",
                f"the server did not finish answering within {self._seconds:g} s; "
                "check the server and the network path to it",
                transient=True,
            ) from None
        return left

    @contextmanager
    def watching(self, sock: socket.socket) -> Iterator[None]:
        # A duplicate stays valid while TLS replaces the socket object or its owner closes it.
        with socket.socket(fileno=os.dup(sock.fileno())) as duplicate:
            with self._lock:
                self._sockets.add(duplicate)
            try:
                self.check()
                yield
            finally:
                with self._lock:
                    self._sockets.remove(duplicate)


class DeadlineGroup:
    """The deadlines of one client's calls, so that stopping it can end them all."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._open: set[Deadline] = set()
        self._cancelled = False

    @contextmanager
    def call(self) -> Iterator[Deadline]:
        with Deadline(self._seconds) as deadline:
            with self._lock:
                self._open.add(deadline)
                if self._cancelled:
                    deadline.cancel()
            try:
                yield deadline
            finally:
                with self._lock:
                    self._open.remove(deadline)

    def cancel(self) -> None:
        """End the calls that are under way, and any later ones."""
        with self._lock:
            self._cancelled = True
            for deadline in self._open:
                deadline.cancel()


class _Watchdog:
    """One thread for all deadlines. Few ever pass, so it sleeps through nearly all of them."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._ends: dict[Deadline, float] = {}
        self._wakes_at = math.inf
        self._thread = threading.Thread(target=self._run, name="git-deadlines", daemon=True)

    def add(self, deadline: Deadline, end: float) -> None:
        with self._changed:
            self._ends[deadline] = end
            if self._thread.ident is None:
                self._thread.start()
            elif end < self._wakes_at:
                self._changed.notify()

    def remove(self, deadline: Deadline) -> None:
        with self._changed:
            self._ends.pop(deadline, None)

    def _run(self) -> None:
        with self._changed:
            while True:
                now = time.monotonic()
                for deadline in [each for each, end in self._ends.items() if end <= now]:
                    del self._ends[deadline]
                    deadline.cancel()
                self._wakes_at = min(self._ends.values(), default=math.inf)
                self._changed.wait(self._wakes_at - now if self._ends else None)


_WATCHDOG = _Watchdog()
