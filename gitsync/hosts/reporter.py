"""Sends commit statuses in the background, so that a slow API never holds up a rollout."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import structlog
from prometheus_client import Counter

from gitsync.errors import GitError
from gitsync.hosts.outbox import LONGEST_RETRY_SECONDS, Outbox, QueuedStatus
from gitsync.hosts.status_api import StatusApi
from gitsync.hosts.statuses import CommitStatus, StatusTarget
from gitsync.network import DeadlineGroup, GuardedHttp
from gitsync.polling.host_queue import HostQueue, Priority
from gitsync.polling.timers import Timers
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
class _Entry:
    key: Hashable
    outbox: Outbox
    is_closing: bool = False


class StatusReporter:
    """Sends each key's statuses in order. `on_done(key)` runs on a worker after each try."""

    def __init__(
        self,
        settings: GitSettings,
        on_done: Callable[[Any], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._http = GuardedHttp(settings)
        self._api = StatusApi(self._http)
        self._on_done = on_done
        self._clock = clock
        self._lock = threading.Lock()
        self._entries: dict[Hashable, _Entry] = {}
        self._queue: HostQueue[_Entry] = HostQueue(_WORKERS, _WORKERS_PER_HOST)
        self._timers = Timers()
        self._deadlines = DeadlineGroup(settings.timeout)
        self._rate_limited_until: dict[tuple[str, str], float] = {}
        self._workers: list[threading.Thread] = []

    def start(self) -> None:
        self._timers.start()
        for number in range(_WORKERS):
            worker = threading.Thread(
                target=self._work, name=f"commit-status-{number}", daemon=True
            )
            worker.start()
            self._workers.append(worker)

    def stop(self) -> None:
        """Begin no further call, and cut off those that do not finish in a moment."""
        with self._lock:
            self._queue.close()
            self._timers.stop()
        end = time.monotonic() + _STOP_SECONDS
        for worker in self._workers:
            worker.join(max(0.0, end - time.monotonic()))
        self._deadlines.cancel()
        self._http.close()

    def report(self, key: Hashable, target: StatusTarget, status: CommitStatus) -> bool | GitError:
        """Return True once `status` is delivered, False while on its way, or the last failure.

        Never blocks, and repeating a call sends nothing twice. A transient failure is retried
        with back-off, any other when the target changes.
        """
        with self._lock:
            entry = self._entries.get(key)
            if entry is None or entry.outbox.target.url != target.url:
                entry = self._entries[key] = _Entry(key, Outbox(target))
            entry.is_closing = False
            if retargeted := entry.outbox.target != target:
                entry.outbox.retarget(target)
            queued, is_new = entry.outbox.add(status)
            if is_new or retargeted:
                self._enqueue(key)
            return queued.outcome

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._entries.pop(key, None)
            self._timers.cancel(repr(key))

    def close(self, key: Hashable) -> None:
        """Forget `key` once its statuses are delivered, or have failed too often."""
        with self._lock:
            if entry := self._entries.get(key):
                entry.is_closing = True
                self._enqueue(key)

    def _enqueue(self, key: Hashable) -> None:
        if entry := self._entries.get(key):
            self._queue.add(entry, entry.outbox.target.host, Priority.ROUTINE)

    def _work(self) -> None:
        while entry := self._queue.take():
            with self._lock:
                queued, target = self._take_due(entry), entry.outbox.target
            if queued:
                self._record(entry, target, queued, self._send(target, queued))
                try:
                    self._on_done(entry.key)
                except Exception:
                    log.exception("the callback for a commit status failed")
            self._queue.done(entry)

    def _take_due(self, entry: _Entry) -> QueuedStatus | None:
        """The status to send now. If the next one must wait, a timer is set for it."""
        key, outbox = entry.key, entry.outbox
        if self._entries.get(key) is not entry:
            return None
        self._timers.cancel(repr(key))
        if entry.is_closing:
            outbox.give_up_after(_LAST_TRIES)
        if (queued := outbox.next_due()) is None:
            if entry.is_closing:
                del self._entries[key]
            return None
        due = max(queued.due, self._rate_limited_until.get(outbox.target.quota, 0.0))
        if (wait := due - self._clock()) > 0:
            self._timers.set(repr(key), wait, partial(self._enqueue, key), LONGEST_RETRY_SECONDS)
            return None
        return queued

    def _record(
        self, entry: _Entry, target: StatusTarget, queued: QueuedStatus, error: GitError | None
    ) -> None:
        with self._lock:
            now, outbox = self._clock(), entry.outbox
            outbox.record(queued, error, now)
            if outbox.target != target:  # the failure was the old token's
                outbox.retarget(outbox.target)
            if error and error.retry_after:
                limits = self._rate_limited_until.items()
                self._rate_limited_until = {quota: end for quota, end in limits if end > now}
                self._rate_limited_until[target.quota] = now + error.retry_after
            self._enqueue(entry.key)

    def _send(self, target: StatusTarget, queued: QueuedStatus) -> GitError | None:
        # Only the worker that sends for this outbox touches its placements.
        status = queued.placement.applied_to(queued.status)
        try:
            with self._deadlines.call() as deadline:
                pipeline = self._api.send(target, status, queued.failures, deadline)
        except GitError as error:
            failure = error.detached()
        except Exception as error:  # noqa: BLE001 - a worker must outlive any one call
            message = f"setting the commit status failed with {type(error).__name__}"
            failure = GitError("CommitStatusFailed", message, transient=True)
        else:
            queued.placement.pipeline = queued.placement.pipeline or pipeline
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
