"""The calls in flight and those that have ended: the call report, and the metrics."""

import os
import time
from pathlib import Path
from typing import Any

from ..tracebacks import Place, lines_of, own_place
from .call import Call
from .metrics import Metrics


class Ledger:
    """Only the server's event loop touches it."""

    def __init__(self, source: Path) -> None:
        self.in_flight: set[Call] = set()
        self.metrics = Metrics()
        self._source = source
        self._process = os.urandom(8).hex()
        self._finished = 0
        self._failed = 0
        self._last_end = time.monotonic()
        self._last_error: dict[str, Any] | None = None

    def begin(self, call: Call) -> None:
        self.in_flight.add(call)
        self.metrics.of(call.scope.get("method", "GET")).calls += 1

    def end(self, call: Call, *, timed_out: bool = False) -> None:
        self.in_flight.remove(call)
        self._finished += 1
        self._last_end = time.monotonic()
        series = self.metrics.of(call.scope.get("method", "GET"))
        series.observe(self._last_end - call.started)
        if call.is_callers_fault:
            return
        if timed_out or call.status >= 500:
            self._failed += 1
        if timed_out:
            self._note("TimeoutError", None)
        elif error := call.error:
            series.failures += 1
            self._note(type(error).__name__, own_place(lines_of(error), self._source))
        call.error = None  # its frames lead back to the call

    def report(self) -> dict[str, Any]:
        now = time.monotonic()
        unanswered = [call.started for call in self.in_flight if not call.status]
        return {
            "version": 1,
            "process": self._process,
            "finished": self._finished,
            "failed": self._failed,
            "inFlight": len(self.in_flight),
            "oldestSeconds": round(now - min(unanswered, default=now), 3),
            "idleSeconds": round(now - self._last_end, 3),
            "lastError": self._last_error,
        }

    def unfinished(self) -> tuple[int, int]:
        """The calls with no answer yet, and those that go on after one. WebSockets are neither."""
        calls = [call for call in self.in_flight if call.scope["type"] == "http"]
        unanswered = sum(not call.status for call in calls)
        return unanswered, len(calls) - unanswered

    def _note(self, kind: str, place: Place | None) -> None:
        file, line = place or (None, None)
        self._last_error = {"type": kind, "file": file, "line": line}
