"""The poller: callers say what they follow, and are told when its answer has changed."""

import itertools
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from auth import HostKeyStore
from gitsync import git_metrics
from gitsync.errors import GitError
from gitsync.polling.host_queue import HostQueue, Priority
from gitsync.polling.round import Round
from gitsync.polling.state import Follower, Refusals, Repository
from gitsync.polling.timers import Timers
from gitsync.references import Tip, parse_reference
from gitsync.remote.connector import Connector
from gitsync.settings import GitSettings
from gitsync.source import Observation, Source
from gitsync.urls import parse_url

_FRESH_SECONDS = 5.0
_STUCK_SECONDS = 300.0
_STOP_SECONDS = 2.0


class Poller:
    """Any thread may call it, and no call waits for the network.

    `on_change(key, urgent)` runs on a worker, and should only arrange for `track` to be called.
    `urgent` says that a webhook or a sync request led to the change.
    """

    def __init__(
        self,
        settings: GitSettings,
        host_keys: HostKeyStore,
        on_change: Callable[[Hashable, bool], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._clock = clock
        self._settings = settings
        self._on_change = on_change
        self._connector = Connector(settings, host_keys, clock)
        self._timers = Timers(self._connector.prune)
        self._queue: HostQueue[Repository] = HostQueue(settings.workers, settings.workers_per_host)
        self._lock = threading.Lock()
        self._followers: dict[Hashable, Follower] = {}
        self._repositories: dict[Hashable, Repository] = {}
        self._refusals: WeakValueDictionary[Hashable, Refusals] = WeakValueDictionary()
        self._numbers = itertools.count()
        self._workers: list[threading.Thread] = []

    def start(self) -> None:
        git_metrics.QUEUE_DEPTH.set_function(self._queue.__len__)
        git_metrics.REPOSITORIES.set_function(self._repositories.__len__)
        self._timers.start()
        for number in range(self._settings.workers):
            worker = threading.Thread(target=self._work, name=f"git-{number}", daemon=True)
            worker.start()
            self._workers.append(worker)

    def stop(self) -> None:
        """Forget everything, and cut short what is under way."""
        workers, self._workers = self._workers, []
        self._queue.close()
        for key in self.sources():
            self.forget(key)
        self._timers.stop()
        end = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            worker.join(max(end - time.monotonic(), 0))
        self._connector.close()

    def is_alive(self) -> bool:
        """False if a thread has died or is stuck past its deadline. No git host can cause that."""
        with self._lock:
            deadlines = [repository.deadline for repository in self._repositories.values()]
        return not self._workers or (
            self._timers.is_alive()
            and all(worker.is_alive() for worker in self._workers)
            and all(deadline.overrun < _STUCK_SECONDS for deadline in deadlines if deadline)
        )

    def track(
        self, key: Hashable, source: Source, have: str | None = None, sync_token: str = ""
    ) -> Observation | None:
        """Follow `source` under `key`, and return its last answer if there is one yet.

        `have` is the commit whose files the caller holds already: they are not fetched or kept.
        A new `sync_token` asks for a poll now, and comes back in that poll's observation.
        """
        with self._lock:
            follower = self._followers.get(key)
            if follower is None or not _asks_the_same(follower.source, source):
                try:
                    return self._follow(key, source, have, sync_token).observation
                except GitError as error:
                    self._forget(key)
                    return Observation(error=error.detached(), sync_token=sync_token)
            repository = follower.repository
            must_poll = follower.note_have(have) or source.interval < follower.source.interval
            if source.interval != follower.source.interval:
                follower.source = source
            if sync_token != follower.sync_token:
                follower.sync_token = sync_token
                self._wake(repository, [follower], at=0)
            elif must_poll:
                self._poll_at(repository, 0)
            return follower.observation

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._forget(key)

    def sources(self) -> dict[Hashable, Source]:
        with self._lock:
            return {key: follower.source for key, follower in self._followers.items()}

    def wake(self, keys: Iterable[Hashable], expect: Mapping[str, str] | None = None) -> None:
        """Poll these keys' repositories ahead of all others.

        `expect` maps full refs to announced commits. While git shows others, it is asked again for
        a short while. Only what git says is ever reported.
        """
        with self._lock:
            woken: dict[Repository, list[Follower]] = {}
            for follower in filter(None, map(self._followers.get, keys)):
                woken.setdefault(follower.repository, []).append(follower)
            for repository, followers in woken.items():
                if expect:
                    repository.expected.update(expect)
                    repository.announced_at = self._clock()
                self._wake(repository, followers, at=repository.debounced_until)

    def _follow(self, key: Hashable, source: Source, have: str | None, sync_token: str) -> Follower:
        reference = parse_reference(source.reference, source.tag_prefix)
        recipe = source.recipe()
        repository = self._repository_of(source)
        follower = Follower(key, repository, source, reference, recipe, have, sync_token)
        previous = self._followers.get(key)
        if previous and previous.repository is not repository:
            self._forget(key)
        others = (each.source.interval for each in repository.followers.values())
        is_covered = any(interval <= source.interval for interval in others)
        self._followers[key] = repository.followers[key] = follower

        now, tip = self._clock(), repository.resolved.get(reference)
        follower.ref = tip.ref if isinstance(tip, Tip) else ""
        is_fresh = isinstance(tip, Tip) and follower.holds(tip)
        is_fresh &= now - repository.listed_at < _FRESH_SECONDS
        if is_fresh and is_covered and not (previous or sync_token):
            # After a restart a repository's Functions arrive one by one. One listing serves all.
            follower.observe(have, None, "", time.time())
        else:
            if now < repository.held_until:
                follower.observe(None, repository.error, "", time.time())
            self._poll_at(repository, 0)
        return follower

    def _repository_of(self, source: Source) -> Repository:
        url = parse_url(source.url)
        # Learned host keys belong to a scope, and count only where there is a key to sign in with.
        scope = source.scope if source.credentials.ssh_key else ""
        identity = (url, source.credentials, scope)
        if identity not in self._repositories:
            remote = self._connector.remote(url, source.credentials, scope)
            account = (url.origin, url.user, url.password, source.credentials)
            refusals = self._refusals.setdefault(account, Refusals())
            repository = Repository(identity, next(self._numbers), remote, refusals=refusals)
            self._repositories[identity] = repository
        return self._repositories[identity]

    def _forget(self, key: Hashable) -> None:
        if (follower := self._followers.pop(key, None)) is None:
            return
        repository = follower.repository
        del repository.followers[key]
        if not repository.followers:
            del self._repositories[repository.identity]
            self._timers.cancel(str(repository.number))
            if deadline := repository.deadline:
                deadline.cancel()

    def _wake(self, repository: Repository, followers: Iterable[Follower], at: float) -> None:
        repository.is_woken = True
        now = self._clock()
        for follower in followers:
            follower.woken_at = now
            if follower.retry_at is not None:
                follower.retry_at = 0
        self._poll_at(repository, at)

    def _poll_at(self, repository: Repository, due: float) -> None:
        wait = max(due, repository.held_until) - self._clock()
        if wait > 0:
            on_time = partial(self._enqueue_unless_running, repository)
            self._timers.set(str(repository.number), wait, on_time, every=repository.interval)
        else:
            self._timers.cancel(str(repository.number))
            self._enqueue(repository)

    def _enqueue_unless_running(self, repository: Repository) -> None:
        """A round that outlasts its interval says itself when the next is due."""
        if not self._queue.is_running(repository):
            self._enqueue(repository)

    def _enqueue(self, repository: Repository) -> None:
        priority = Priority.RETRY if repository.failures else Priority.ROUTINE
        if repository.is_woken or (repository.expected and not repository.failures):
            priority = Priority.WOKEN
        self._queue.add(repository, repository.host, priority)

    def _work(self) -> None:
        while repository := self._queue.take():
            if repository.followers and self._clock() >= repository.held_until:
                Round(repository, self._lock, self._connector, self._on_change, self._clock).run()
            with self._lock:
                self._queue.done(repository)
                if repository.followers and not self._queue.holds(repository):
                    due = repository.next_poll(self._clock(), self._settings.max_backoff)
                    self._poll_at(repository, due)


def _asks_the_same(source: Source, other: Source) -> bool:
    return source == other or source == replace(other, interval=source.interval)
