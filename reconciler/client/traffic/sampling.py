"""Reads the counters of a Function's replicas every few seconds, for as long as someone looks.

Each replica is asked over one lasting connection, so the API server sees one request for each.
"""

import http.client
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from reconciler.client.api_errors import in_plain_words
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction
from reconciler.client.traffic.series import Counts, Period, Point, points_of, read_counts
from reconciler.engine.calls.reports import CallReport

SAMPLE_SECONDS = 2.0
KEPT_SECONDS = 3600
MOST_FUNCTIONS = 10
MOST_REPLICAS = 20
_RETRY_SECONDS = 30.0
_ANSWER_SECONDS = 5.0
_UNWATCHED_SECONDS = 15.0
_MOST_BYTES = 2 << 20


class Samplers:
    """One for each of the Functions that were looked at last."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._samplers: dict[tuple[str, str], Sampler] = {}
        self._seen_at = -math.inf

    def note_viewer(self) -> None:
        """Sampling stops when this is no longer called."""
        self._seen_at = self._clock()

    def of(self, site: Site, name: str) -> "Sampler":
        key = (site.namespace, name)
        self.note_viewer()
        with self._lock:
            sampler = self._samplers.pop(key, None) or Sampler(site, name, self._clock)
            self._samplers = dict([*self._samplers.items(), (key, sampler)][-MOST_FUNCTIONS:])
            sampler.ensure_running(lambda: self._is_wanted(key, sampler))
            return sampler

    def _is_wanted(self, key: tuple[str, str], sampler: "Sampler") -> bool:
        is_watched = self._clock() - self._seen_at < _UNWATCHED_SECONDS
        return is_watched and self._samplers.get(key) is sampler


class Sampler:
    def __init__(self, site: Site, name: str, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.note: str | None = None
        """Why calls are missing from the figures."""
        self._site, self._name = site, name
        self._periods = deque[Period](maxlen=int(KEPT_SECONDS / SAMPLE_SECONDS))
        self._thread: threading.Thread | None = None

    def points(self, span: float) -> list[Point]:
        return points_of(list(self._periods), self._clock(), span)

    def ensure_running(self, is_wanted: Callable[[], bool]) -> None:
        if not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._run, args=[is_wanted], daemon=True)
            self._thread.start()

    def _run(self, is_wanted: Callable[[], bool]) -> None:
        readers: dict[str, _ReplicaReader] = {}
        last: float | None = None
        while is_wanted():
            try:
                with in_plain_words():
                    counts = self._sample(readers, is_first=last is None)
            except ClientError as error:
                self.note, last = str(error), None
            else:
                now = self._clock()
                if last and now > last and counts:
                    self._periods.append(Period(now, now - last, counts))
                last = now
            time.sleep(SAMPLE_SECONDS)
        for reader in readers.values():
            reader.close()

    def _sample(self, readers: dict[str, "_ReplicaReader"], *, is_first: bool) -> Counts | None:
        """What was counted since the last time. None if there are replicas and none could tell."""
        function = self._site.function(self._name)
        if "image" in function.spec.get("source", {}):
            raise ClientError("A ready image has no counters that gitfn knows of.")
        ready = [pod.name for pod in self._site.pods_of(function) if pod.state == "Ready"]
        asked = ready[:MOST_REPLICAS]
        for name in readers.keys() - asked:
            readers.pop(name).close()
        for name in asked - readers.keys():
            readers[name] = _ReplicaReader(
                self._site, name, self._clock, is_new=not is_first and asked == ready
            )
        answers = [
            counts for reader in readers.values() if (counts := reader.read_increase(function))
        ]
        self.note = next((reader.silence for reader in readers.values() if reader.silence), None)
        if asked != ready:
            self.note = f"This is only {MOST_REPLICAS} of its {len(ready)} replicas."
        return sum(answers, Counts()) if answers or not ready else None


class _ReplicaReader:
    """One replica's counters. Those of a replica that is new are taken from zero."""

    def __init__(self, site: Site, pod: str, clock: Callable[[], float], *, is_new: bool) -> None:
        self._clock = clock
        self.silence: str | None = None
        self._site, self._pod = site, pod
        self._last = Counts() if is_new else None
        self._process: str | None = None
        self._not_before = 0.0
        # Under this name alone does a process of `gitfn run` answer without the gateway.
        self._connection = http.client.HTTPConnection("127.0.0.1")
        self._connection.auto_open = 0

    def read_increase(self, function: StoredFunction) -> Counts | None:
        if self._clock() < self._not_before:
            return None
        try:
            with in_plain_words():
                process, counts = self._read(function)
        except (ClientError, OSError, http.client.HTTPException, ValueError) as error:
            self.close()
            self.silence, pause = self._explained(error)
            self._not_before, self._last = self._clock() + pause, None
            return None
        last, has_restarted = self._last, self._process not in (None, process)
        self._last, self._process, self.silence = counts, process, None
        return None if last is None else counts.since(last, has_restarted=has_restarted)

    def close(self) -> None:
        self._connection.close()

    def _explained(self, error: Exception) -> tuple[str, float]:
        """Why the replica tells nothing, and for how long it is not asked again."""
        if isinstance(error, ClientError):
            if error.status != HTTPStatus.FORBIDDEN:
                return str(error), _RETRY_SECONDS
            cause = "Sampling needs the right to pods/portforward. Without it, use --prometheus."
            return cause, math.inf
        if isinstance(error, OSError | http.client.HTTPException):
            return f"{self._pod} does not answer.", _RETRY_SECONDS if self.silence else 0
        return f"{self._pod} serves no metrics that gitfn knows.", math.inf

    def _read(self, function: StoredFunction) -> tuple[str | None, Counts]:
        report = None
        answer = self._get(function, "/metrics?report=calls")
        with suppress(ValueError):  # an Environment's server may have none
            report = CallReport.model_validate_json(answer)
        metrics = self._get(function, "/metrics") if report else answer
        return report.process if report else None, read_counts(metrics, report)

    def _get(self, function: StoredFunction, path: str) -> str:
        if self._connection.sock is None:
            self._connection.sock = self._site.dial(function, self._pod)
            self._connection.sock.settimeout(_ANSWER_SECONDS)
        self._connection.request("GET", path)
        body = self._connection.getresponse().read(_MOST_BYTES)
        if len(body) == _MOST_BYTES:
            raise ValueError("the answer is too long")
        return body.decode(errors="replace")
