"""Follows repositories' pull requests in the background, so that no pass waits for a host."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import structlog

from gitsync.app_tokens import AppTokens
from gitsync.errors import GitError
from gitsync.hosts.pull_api import PullApi
from gitsync.hosts.pull_requests import PullTarget
from gitsync.hosts.pull_round import PullNews, PullRounds, WantedPulls
from gitsync.network import DeadlineGroup, GuardedHttp
from gitsync.polling import timing
from gitsync.polling.host_queue import HostQueue, Priority
from gitsync.polling.timers import Timers
from gitsync.settings import GitSettings

log = structlog.get_logger(__name__)

LEAST_INTERVAL = 30.0
"""Hosts ration their API far more than git."""
_RECHECK_SECONDS = 3.0
_WORKERS, _WORKERS_PER_HOST = 4, 2


@dataclass(eq=False)
class _Watch:
    key: Hashable
    rounds: PullRounds
    interval: float
    wanted: WantedPulls = field(default_factory=WantedPulls)
    news: PullNews = field(default_factory=PullNews)
    list_at: float = 0.0
    is_woken: bool = False
    failures: int = 0


class PullWatcher:
    """Any thread may call it. `on_change(key)` runs on a worker when there is news."""

    def __init__(
        self,
        settings: GitSettings,
        on_change: Callable[[Hashable], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._clock = clock
        self._settings = settings
        self._on_change = on_change
        self._http = GuardedHttp(settings)
        self._tokens = AppTokens(self._http)
        self._timers = Timers()
        self._queue: HostQueue[_Watch] = HostQueue(_WORKERS, _WORKERS_PER_HOST)
        self._lock = threading.Lock()
        self._watches: dict[Hashable, _Watch] = {}
        self._held_until: dict[tuple[str, str], float] = {}
        self._deadlines = DeadlineGroup(settings.timeout)
        self._has_started = self._has_stopped = False

    def stop(self) -> None:
        with self._lock:
            self._has_stopped = True
            self._queue.close()
            self._timers.stop()
        self._deadlines.cancel()
        self._http.close()

    def follow(self, key: Hashable, target: PullTarget, marker: str, interval: float) -> PullNews:
        """`marker` is the first line of this key's comments, by which they are found again."""
        with self._lock:
            self._start()
            watch = self._watches.get(key)
            if watch is None or watch.rounds.api.target != target:
                api = PullApi(target, self._http, self._tokens)
                rounds = PullRounds(api, marker, self._deadlines.call, self._clock)
                watch = self._watches[key] = _Watch(key, rounds, interval)
                self._visit_at(watch, 0)
            elif interval != watch.interval:
                watch.interval, watch.list_at = interval, 0
                self._visit_at(watch, 0)
            return watch.news

    def want(self, key: Hashable, wanted: WantedPulls) -> None:
        with self._lock:
            if (watch := self._watches.get(key)) and wanted != watch.wanted:
                watch.wanted = wanted
                self._visit_at(watch, 0)

    def wake(self, keys: Iterable[Hashable]) -> int:
        """List now, unless the host has asked us to wait. Returns how many keys are followed."""
        with self._lock:
            watches = [self._watches[key] for key in set(keys) if key in self._watches]
            for watch in watches:
                watch.is_woken = True
                watch.list_at = watch.rounds.listed_at + timing.DEBOUNCE_SECONDS
                self._visit_at(watch, watch.list_at)
        return len(watches)

    def forget(self, key: Hashable) -> None:
        with self._lock:
            if watch := self._watches.pop(key, None):
                self._timers.cancel(repr(watch.key))

    def _start(self) -> None:
        """Only on first use, since most installations have no previews."""
        if not (self._has_started or self._has_stopped):
            self._has_started = True
            self._timers.start()
            for number in range(_WORKERS):
                threading.Thread(target=self._work, name=f"pulls-{number}", daemon=True).start()

    def _visit_at(self, watch: _Watch, due: float) -> None:
        if (wait := due - self._clock()) > 0:
            call = partial(self._enqueue, watch.key)
            self._timers.set(repr(watch.key), wait, call, self._settings.max_backoff)
        else:
            self._enqueue(watch.key)

    def _enqueue(self, key: Hashable) -> None:
        if watch := self._watches.get(key):
            priority = (
                Priority.WOKEN
                if watch.is_woken
                else Priority.RETRY
                if watch.failures
                else Priority.ROUTINE
            )
            self._queue.add(watch, watch.rounds.api.target.account.host, priority)

    def _work(self) -> None:
        while watch := self._queue.take():
            try:
                if self._visit(watch):
                    self._on_change(watch.key)
            finally:
                self._queue.done(watch)

    def _visit(self, watch: _Watch) -> bool:
        """Whether there is news."""
        rounds, quota = watch.rounds, watch.rounds.api.target.account.quota
        with self._lock:
            if self._watches.get(watch.key) is not watch:
                return False
            # A timer may fire a little early.
            now = self._clock() + 0.05
            until = max(self._held_until.get(quota, 0), watch.list_at if watch.news.error else 0)
            if until > now:
                self._visit_at(watch, until)
                return False
            self._held_until.pop(quota, None)
            must_list = watch.list_at <= now
            was_woken = must_list and watch.is_woken
            watch.is_woken &= not must_list
        try:
            rounds.run(watch.wanted, must_list=must_list)
        except Exception as error:  # a worker must outlive any one round
            log.exception("following pull requests failed")
            message = f"following pull requests failed with {type(error).__name__}"
            rounds.news = replace(rounds.news, error=GitError("InternalError", message, True))
        with self._lock:
            before, watch.news = watch.news, rounds.news
            if self._watches.get(watch.key) is watch:
                self._plan(watch, has_listed=must_list, was_woken=was_woken)
        return before != watch.news

    def _plan(self, watch: _Watch, *, has_listed: bool, was_woken: bool) -> None:
        now, news, wait = self._clock(), watch.news, max(watch.interval, LEAST_INTERVAL)
        errors = [news.error] if news.error else list(news.faults.values())
        if asked := max((error.retry_after or 0 for error in errors), default=0):
            self._held_until[watch.rounds.api.target.account.quota] = now + asked
        # One request that takes no comment must not slow the list of all the others.
        if error := news.error or next((each for each in errors if each.transient), None):
            watch.failures += has_listed
            longest, failures = self._settings.max_backoff, max(watch.failures, 1)
            backed_off = timing.back_off(error, failures, wait, longest)
            if error.reason == "AuthenticationFailed":
                backed_off = max(backed_off, timing.after_refusals(failures, wait, longest))
            wait = backed_off if news.error else min(wait, backed_off)
        else:
            watch.failures = 0
            # A webhook can arrive before the API shows what it announces.
            wait = _RECHECK_SECONDS if was_woken or watch.rounds.is_unsure else wait
        is_replanned = has_listed and not watch.is_woken
        watch.list_at = now + wait if is_replanned else min(watch.list_at, now + wait)
        self._visit_at(watch, watch.list_at)
