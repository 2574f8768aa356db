"""Reads the call reports of replicas in the background, and says when they are worth a pass."""

import asyncio
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from yarl import URL

from reconciler.engine.calls.poller import NoReport, ReportPoller, fetch_report
from reconciler.engine.calls.reports import CallReport, Calls, ReplicaCalls, calls_of
from reconciler.engine.platform import Instance, Key

MAX_INTERVAL = 60.0
FUNCTIONS_A_SECOND = 50
"""For each interval. When more ask for it, they are all read less often, up to MAX_INTERVAL."""

_MAX_BYTES = 8192
_MAX_REQUESTS = 256


@dataclass(frozen=True, kw_only=True, slots=True)
class PollRequest:
    instances: Sequence[Instance]
    every: float
    """In seconds."""
    is_all_recent: bool
    """The current replicas are too young to have calls that no longer matter."""
    is_news: Callable[[Calls], bool]
    """Asked of the current replicas' calls after each reading."""


@dataclass(slots=True)
class _Followed:
    request: PollRequest
    replicas: dict[str, ReplicaCalls] = field(default_factory=dict)

    def calls(self, instances: Sequence[Instance]) -> Calls:
        return calls_of(
            (each, self.replicas.get(each.name) or ReplicaCalls()) for each in instances
        )


class CallWatcher:
    """Keeps the latest counts of each Function's replicas, stamped with the time of `clock`.

    Any thread may call it, and no call waits for the network.
    """

    def __init__(
        self, on_news: Callable[[Key], None], clock: Callable[[], float] = time.time
    ) -> None:
        self._on_news = on_news
        self._clock = clock
        self._lock = threading.Lock()
        self._functions_by_interval: Counter[float] = Counter()
        self._request_slots = asyncio.Semaphore(_MAX_REQUESTS)
        self._poller = ReportPoller(
            "call-reports", self._poll, lambda it: self._interval(it.request)
        )

    def start(self) -> None:
        self._poller.start()

    def stop(self) -> None:
        self._poller.stop()

    def is_alive(self) -> bool:
        return self._poller.is_alive()

    def calls(self, key: Key, instances: Sequence[Instance]) -> Calls:
        with self._lock:
            if followed := self._poller.get(key):
                return followed.calls(instances)
        return calls_of((instance, ReplicaCalls()) for instance in instances)

    def follow(self, key: Key, request: PollRequest) -> None:
        names = {instance.name for instance in request.instances if instance.address}
        if not names:
            self.forget(key)
            return
        with self._lock:
            if followed := self._poller.get(key):
                self._functions_by_interval[followed.request.every] -= 1
            self._functions_by_interval[request.every] += 1
            # After a change of leader all Functions arrive at once, and are spread out here.
            delay = self._interval(request) * random.random()  # noqa: S311
            if followed is None:
                self._poller.put(key, _Followed(request), delay)
                return
            if request.every < followed.request.every:
                self._poller.poll_within(key, delay)
            followed.request = request
            for gone in followed.replicas.keys() - names:
                del followed.replicas[gone]

    def forget(self, key: Key) -> None:
        with self._lock:
            if followed := self._poller.pop(key):
                self._functions_by_interval[followed.request.every] -= 1

    def _interval(self, request: PollRequest) -> float:
        whole_round = self._functions_by_interval[request.every] / FUNCTIONS_A_SECOND
        return min(max(request.every, whole_round), MAX_INTERVAL)

    async def _poll(self, key: Key, followed: _Followed) -> None:
        running = (each for each in followed.request.instances if each.started_at)
        await asyncio.gather(
            *(self._read(followed, it, *it.address) for it in running if it.address)
        )
        with self._lock:
            request = followed.request
            calls = followed.calls([each for each in request.instances if each.is_current])
        if request.is_news(calls):
            self._on_news(key)

    async def _read(self, followed: _Followed, instance: Instance, host: str, port: int) -> None:
        url = URL.build(scheme="http", host=host, port=port, path="/metrics", query="report=calls")
        answer: CallReport | str
        async with self._request_slots:
            asked_at = self._clock()
            try:
                answer = await fetch_report(self._poller.session, url, CallReport, _MAX_BYTES)
            except NoReport as cause:
                answer = f"{instance.name} {cause}"
        with self._lock:
            replica = followed.replicas.setdefault(instance.name, ReplicaCalls())
            if isinstance(answer, str):
                replica.silence = answer
            else:
                is_all_recent = instance.is_current and followed.request.is_all_recent
                replica.note(answer, asked_at, is_all_recent=is_all_recent)
