"""The threads that keep Functions reconciled."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import cast

import structlog

from auth import HostKeyStore
from gitsync import GitSettings, Poller
from gitsync.hosts import StatusReporter
from gitsync.hosts.pull_watcher import PullWatcher
from reconciler.api.function.status import NewerFormat
from reconciler.engine import metrics
from reconciler.engine.calls.watcher import CallWatcher
from reconciler.engine.commit_sender import CommitSender
from reconciler.engine.gate import RolloutGate
from reconciler.engine.observation import Observer
from reconciler.engine.platform import Key, Platform, Stale
from reconciler.engine.queue import WorkQueue
from reconciler.engine.reconcile import Reconciler
from reconciler.engine.sets.commits import SetCommits
from reconciler.engine.sets.listings import ListingOverride, Listings
from reconciler.engine.sets.platform import SetPlatform, set_name
from reconciler.engine.sets.reconcile import SetReconciler
from reconciler.engine.settings import EngineSettings
from reconciler.engine.source.reader import SnapshotOverride, Sources
from reconciler.engine.status.commit_statuses import CommitStatuses

STUCK_SECONDS = 300.0
STOP_SECONDS = 10.0

log = structlog.get_logger()


class Engine:
    def __init__(
        self,
        platform: Platform,
        queue: WorkQueue,
        host_keys: HostKeyStore,
        settings: EngineSettings,
        git: GitSettings,
        snapshots: SnapshotOverride | None = None,
        *,
        sets: SetPlatform | None = None,
        listings: ListingOverride | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """`snapshots` may supply a Function's files in place of git, and `listings` a set's."""
        self._queue = queue
        self.poller = Poller(git, host_keys, self._enqueue)
        self._reporter = StatusReporter(git, self._enqueue)
        self.pulls = PullWatcher(git, self._enqueue)
        self._watcher = CallWatcher(queue.add, clock)
        sources = Sources(platform, self.poller, snapshots)
        sender = CommitSender(self._reporter)
        self._reconciler = Reconciler(
            platform,
            Observer(platform, sources, self._watcher, clock),
            RolloutGate(settings.max_concurrent_rollouts, queue),
            CommitStatuses(platform, sender),
            queue,
            settings,
        )
        self._sets = sets and SetReconciler(
            sets,
            Listings(sets, self.poller, listings),
            sources.offers,
            SetCommits(sets, sender),
            queue,
            pulls=self.pulls,
        )
        self._workers = [
            threading.Thread(target=self._work, name=f"reconcile-{number}", daemon=True)
            for number in range(settings.workers)
        ]
        self._running = False

    def start(self) -> None:
        metrics.lead(lambda: len(self._queue))
        self.poller.start()
        self._reporter.start()
        self._watcher.start()
        for worker in self._workers:
            worker.start()
        self._running = True

    def stop(self) -> None:
        """Let the passes under way finish, and start no others."""
        self._queue.close()
        if self._running:
            self._running = False
            for worker in self._workers:
                worker.join(STOP_SECONDS)
            self._watcher.stop()
            self._reporter.stop()
            self.pulls.stop()
            self.poller.stop()

    def is_alive(self) -> bool:
        """False when a loop has stopped making progress. A git host that is down is no cause."""
        return not self._running or (
            all(worker.is_alive() for worker in self._workers)
            and self._queue.longest_pass() < STUCK_SECONDS
            and self.poller.is_alive()
            and self._watcher.is_alive()
        )

    def _enqueue(self, key: Hashable, urgent: bool = False) -> None:
        namespace, name, *_ = cast("tuple[str, ...]", key)
        self._queue.add(Key(namespace, name), urgent)

    def _work(self) -> None:
        while (key := self._queue.take()) is not None:
            with metrics.PASS_SECONDS.time():
                result = self._pass(key)
            metrics.PASSES.labels(result).inc()
            if result == "done":
                self._queue.succeeded(key)
            else:
                self._queue.retry(key)
            self._queue.done(key)

    def _pass(self, key: Key) -> str:
        try:
            if self._sets and (name := set_name(key)):
                return "recheck" if self._sets.reconcile(key.namespace, name) else "done"
            return "recheck" if self._reconciler.reconcile(key) else "done"
        except Stale:
            return "stale"
        except (OSError, NewerFormat) as error:
            log.warning("reconcile failed", **key._asdict(), error=str(error))
        except Exception:
            log.exception("reconcile failed", **key._asdict())
        return "error"
