"""Lambda gives a process one call at a time, so its handlers keep a call's state in globals."""

import threading

from ...serving.call import Call


class Turns:
    """Threads wait here, in order. Waiting on the event loop would cost a quarter of the speed."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._running: set[Call] = set()
        self._waiting: dict[Call, threading.Event] = {}
        self._lock = threading.Lock()

    def wait(self, call: Call) -> None:
        """Returns when the call's turn begins, or when another thread ends it."""
        with self._lock:
            if len(self._running) < self._at_once:
                self._running.add(call)
                return
            begun = self._waiting[call] = threading.Event()
        begun.wait()

    def end(self, call: Call) -> None:
        """Gives up the call's turn, or its place in the line, if it still has one."""
        with self._lock:
            self._running.discard(call)
            if call in self._waiting:
                self._waiting.pop(call).set()
            elif self._waiting and len(self._running) < self._at_once:
                self._running.add(first := next(iter(self._waiting)))
                self._waiting.pop(first).set()
