"""Sends commit statuses in the background, so that a slow API never holds up a rollout."""

import heapq
import itertools
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import structlog
from prometheus_client import Counter

from gitsync.errors import GitError
from gitsync.hosts.outbox import Letter, Outbox
from gitsync.hosts.status_api import StatusApi
from gitsync.hosts.statuses import CommitStatus, StatusTarget
from gitsync.network import Deadline, GuardedHttp
from gitsync.settings import GitSettings

log = structlog.get_logger(__name__)

_WORKERS = 8
_WORKERS_PER_HOST = 2
_STOP_SECONDS = 1.0
_LAST_TRIES = 12  # about a quarter of an hour

_CALLS = Counter(
    "gitfn_commit_status_calls_total",
    "Calls that set a commit's status, by outcome: Delivered, or the failure's reason.",
    ["provider", "result"],
)


@dataclass(eq=False, slots=True)
class _Account:
    """One key's outbox, and where it stands with the workers."""

    key: Hashable
    outbox: Outbox
    ticket: int | None = None  # of its entries in the queues, only the one with this ticket counts
    sending: bool = False
    is_closing: bool = False


@dataclass(slots=True)
class _Host:
    queue: list[tuple[float, int, _Account]] = field(default_factory=list)
    calls: int = 0


class StatusReporter:
    """`on_done(key)` is called from a worker thread after each try."""

    def __init__(self, settings: GitSettings, on_done: Callable[[Any], None]) -> None:
        self._timeout = settings.timeout
        self._http = GuardedHttp(settings)
        self._api = StatusApi(self._http)
        self._on_done = on_done
        self._changed = threading.Condition()
        self._accounts: dict[Hashable, _Account] = {}
        self._hosts: dict[str, _Host] = {}
        self._rate_limited_until: dict[tuple[str, str], float] = {}
        self._calls: set[Deadline] = set()
        self._tickets = itertools.count()
        self._workers: list[threading.Thread] = []

    def start(self) -> None:
        with self._changed:
            self._workers = [
                threading.Thread(target=self._work, name=f"commit-status-{number}", daemon=True)
                for number in range(_WORKERS)
            ]
            for worker in self._workers:
                worker.start()

    def stop(self) -> None:
        """Begin no further call, and cut off those that do not finish in a moment."""
        with self._changed:
            workers, self._workers = self._workers, []
            self._changed.notify_all()
        end = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            worker.join(max(0.0, end - time.monotonic()))
        with self._changed:
            for call in self._calls:
                call.cancel()
        self._http.close()

    def report(self, key: Hashable, target: StatusTarget, status: CommitStatus) -> bool | GitError:
        """Return True once `status` is delivered, False while on its way, or the last failure.

        Never blocks, and repeating a call sends nothing twice. A transient failure is retried
        with back-off, any other when the target changes.
        """
        with self._changed:
            if key not in self._accounts:
                self._accounts[key] = _Account(key, Outbox(target))
            account = self._accounts[key]
            account.is_closing = False
            if retargeted := account.outbox.target != target:
                if account.outbox.target.url == target.url:
                    account.outbox.retarget(target)
                else:
                    account.outbox = Outbox(target)
            letter, is_new = account.outbox.add(status)
            if is_new or retargeted:
                self._schedule(account)
            return letter.outcome

    def forget(self, key: Hashable) -> None:
        with self._changed:
            if account := self._accounts.pop(key, None):
                account.ticket = None

    def close(self, key: Hashable) -> None:
        """Forget `key` once its statuses are delivered, or have failed too often."""
        with self._changed:
            if account := self._accounts.get(key):
                account.is_closing = True
                self._schedule(account)

    def _schedule(self, account: _Account) -> None:
        account.ticket = None
        if account.sending or self._accounts.get(account.key) is not account:
            return
        if account.is_closing:
            account.outbox.give_up_after(_LAST_TRIES)
        letter, target = account.outbox.next_letter(), account.outbox.target
        if letter is None and account.is_closing:
            del self._accounts[account.key]
        elif letter:
            account.ticket = next(self._tickets)
            due = max(letter.due, self._rate_limited_until.get(target.quota, 0.0), time.monotonic())
            host = self._hosts.setdefault(target.host, _Host())
            heapq.heappush(host.queue, (due, account.ticket, account))
            self._changed.notify_all()

    def _work(self) -> None:
        while taken := self._take():
            account, outbox, target, letter = taken
            error = self._send(target, letter)
            with self._changed:
                now = time.monotonic()
                outbox.record(letter, error, now)
                if outbox.target != target:  # the failure was the old token's
                    outbox.retarget(outbox.target)
                if error and error.retry_after:
                    limits = self._rate_limited_until.items()
                    self._rate_limited_until = {quota: end for quota, end in limits if end > now}
                    self._rate_limited_until[target.quota] = now + error.retry_after
                account.sending = False
                self._hosts[target.host].calls -= 1
                self._schedule(account)
                self._changed.notify_all()
            try:
                self._on_done(account.key)
            except Exception:
                log.exception("the callback for a commit status failed")

    def _take(self) -> tuple[_Account, Outbox, StatusTarget, Letter] | None:
        """Wait for a status that is due on a host with room for a call. None means stop."""
        with self._changed:
            while threading.current_thread() in self._workers:
                now = time.monotonic()
                due, host = self._earliest()
                if not host or due > now:
                    self._changed.wait(due - now if host else None)
                    continue
                _, ticket, account = heapq.heappop(host.queue)
                outbox, letter = account.outbox, account.outbox.next_letter()
                if ticket != account.ticket or not letter:
                    continue
                if self._rate_limited_until.get(outbox.target.quota, 0.0) > now:
                    self._schedule(account)
                    continue
                account.sending = True
                host.calls += 1
                return account, outbox, outbox.target, letter
        return None

    def _earliest(self) -> tuple[float, _Host | None]:
        self._hosts = {name: each for name, each in self._hosts.items() if each.queue or each.calls}
        free = (h for h in self._hosts.values() if h.queue and h.calls < _WORKERS_PER_HOST)
        host = min(free, key=lambda each: each.queue[0][:2], default=None)
        return (host.queue[0][0] if host else math.inf), host

    @contextmanager
    def _call(self) -> Iterator[Deadline]:
        with Deadline(self._timeout) as deadline:
            with self._changed:
                self._calls.add(deadline)
            try:
                yield deadline
            finally:
                with self._changed:
                    self._calls.remove(deadline)

    def _send(self, target: StatusTarget, letter: Letter) -> GitError | None:
        # Only the worker that sends for this outbox touches its places.
        status = letter.place.applied_to(letter.status)
        try:
            with self._call() as deadline:
                pipeline = self._api.send(target, status, letter.failures, deadline)
        except GitError as error:
            failure = error.detached()
        except Exception as error:  # noqa: BLE001 - a worker must outlive any one call
            message = f"setting the commit status failed with {type(error).__name__}"
            failure = GitError("CommitStatusFailed", message, transient=True)
        else:
            letter.place.pipeline = letter.place.pipeline or pipeline
            _CALLS.labels(target.provider, "Delivered").inc()
            return None
        _CALLS.labels(target.provider, failure.reason).inc()
        log.warning(
            "commit status not set",
            context=status.context,
            commit=status.commit,
            error=str(failure),
        )
        return failure
