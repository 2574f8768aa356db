"""One visit to a repository: list its refs, then fetch each new commit once for all its folders."""

import threading
import time
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

import structlog

from gitsync import git_metrics
from gitsync.content.reading import read_recipes
from gitsync.content.recipe import Recipe
from gitsync.content.snapshot import Snapshot
from gitsync.errors import GitError
from gitsync.network import Deadline
from gitsync.polling import timing
from gitsync.polling.state import Follower, Repository
from gitsync.references import Selection, Tip, resolve_all
from gitsync.remote.connector import Connector

log = structlog.get_logger()
Fetches = Mapping[Tip, Mapping[Recipe, list[Follower]]]


class Round:
    """Holds the lock only between requests. Who joins after it has begun waits for the next."""

    def __init__(
        self,
        repository: Repository,
        lock: threading.Lock,
        connector: Connector,
        on_change: Callable[[Hashable, bool], None],
        clock: Callable[[], float],
    ) -> None:
        self._clock = clock
        self._repository = repository
        self._lock = lock
        self._connector = connector
        self._settings = connector.settings
        self._on_change = on_change
        self._found_news = False
        with lock:
            # A sync request is answered only by a listing that began after it.
            self._unanswered = {each: each.sync_token for each in repository.followers.values()}
            self._is_urgent = repository.is_woken or bool(repository.expected)
            repository.is_woken = False
            self._began_at = self._clock()

    def run(self) -> None:
        try:
            self._fetch_in_turn(self._list())
        except GitError as error:
            self._fail(error.detached())
        except Exception as error:  # noqa: BLE001 - a bug must not end the worker
            # Neither the error's text nor its frames' variables are known to be free of secrets.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("polling failed", error=type(error).__name__, where=where)
            message = f"gitfn failed with {type(error).__name__}; see its log, and report the bug"
            self._fail(GitError("InternalError", message, transient=True))
        if self._is_urgent and not self._found_news:
            with self._lock:
                self._repository.debounced_until = self._clock() + timing.DEBOUNCE_SECONDS

    def _list(self) -> Fetches:
        repository = self._repository
        references = {follower.reference for follower in self._unanswered}
        selection = Selection.of(references)
        with (
            git_metrics.measure(git_metrics.POLLS, git_metrics.POLL_SECONDS),
            self._deadline(self._settings.timeout) as deadline,
        ):
            refs = repository.remote.list_refs(selection, deadline)
        listing, resolved = hash(tuple(refs.items())), repository.resolved
        if listing != repository.listing or references != resolved.keys():
            resolved = resolve_all(references, refs)
        for outcome in resolved.values():
            if isinstance(outcome, GitError):
                git_metrics.FAILURES.labels(outcome.reason).inc()
        fetches: dict[Tip, dict[Recipe, list[Follower]]] = defaultdict(lambda: defaultdict(list))
        with self._answering() as news:
            now = self._clock()
            repository.error, repository.failures, repository.refusals.count = None, 0, 0
            repository.resolved, repository.listed_at, repository.listing = resolved, now, listing
            repository.drop_arrived(refs, selection)
            for follower in list(self._unanswered):
                if isinstance(tip := resolved[follower.reference], GitError):
                    news.extend(self._answer([follower], None, tip))
                    continue
                follower.ref = tip.ref
                if follower.needs_fetch(tip, now):
                    recipe = follower.recipe.at(tip, wants_files=tip.commit != follower.have)
                    fetches[tip._replace(ref="")][recipe].append(follower)
                else:
                    news.extend(self._answer([follower], tip.commit, follower.unchanged(tip)))
        return fetches

    def _fetch_in_turn(self, fetches: Fetches) -> None:
        """The last to be woken goes first. A new wake-up leaves the rest to the next round."""
        woken_at = {
            tip: max(each.woken_at for each in chain.from_iterable(recipes.values()))
            for tip, recipes in fetches.items()
        }
        waiting = deque(sorted(fetches, key=woken_at.__getitem__, reverse=True))
        has_served_unwoken = False
        while waiting:
            tip = waiting.popleft()
            self._fetch(tip, fetches[tip])
            has_served_unwoken |= not woken_at[tip]
            if waiting and self._must_list_again():
                if not has_served_unwoken:  # or a stream of webhooks would starve the others
                    self._fetch(waiting[-1], fetches[waiting[-1]])
                return

    def _must_list_again(self) -> bool:
        repository = self._repository
        with self._lock:
            if repository.expected and self._clock() - self._began_at > timing.DEBOUNCE_SECONDS:
                repository.is_woken = True
            return repository.is_woken

    def _fetch(self, tip: Tip, recipes: Mapping[Recipe, list[Follower]]) -> None:
        repository, result = self._repository, "success"
        if repository.error:  # an earlier fetch was told to wait
            raise repository.error.detached()
        with (
            git_metrics.FETCH_SECONDS.time(),
            self._deadline(self._settings.fetch_timeout) as deadline,
        ):
            outcomes = read_recipes(
                self._connector, repository.remote, tip, recipes, deadline, repository.answers
            )
            for recipe, outcome in outcomes:
                with self._answering() as news:
                    for each in recipes[recipe]:
                        each.fetched(tip._replace(ref=recipe.ref), outcome)
                    if isinstance(outcome, GitError):
                        result, now = "failure", self._clock()
                        git_metrics.FAILURES.labels(outcome.reason).inc()
                        repository.hold(outcome, now)
                        for each in recipes[recipe]:
                            each.fetch_failed(tip.commit, outcome, now, self._settings.max_backoff)
                    has_news = recipe.wants_files or isinstance(outcome, GitError)
                    news.extend(
                        self._answer(recipes[recipe], tip.commit, outcome if has_news else None)
                    )
        git_metrics.FETCHES.labels(result).inc()

    def _fail(self, error: GitError) -> None:
        git_metrics.FAILURES.labels(error.reason).inc()
        with self._answering() as news:
            self._repository.error, self._repository.resolved = error, {}
            self._repository.failures += 1
            self._repository.refusals.count += error.reason == "AuthenticationFailed"
            self._repository.hold(error, self._clock())
            news.extend(self._answer(list(self._unanswered), None, error))

    def _answer(
        self, followers: Sequence[Follower], commit: str | None, outcome: Snapshot | GitError | None
    ) -> list[Hashable]:
        """The keys to which this is news."""
        for follower in followers:
            if follower.woken_at <= self._began_at:
                follower.woken_at = 0.0
        return [
            follower.key
            for follower in followers
            if follower.observe(commit, outcome, self._unanswered.pop(follower), time.time())
            and self._repository.followers.get(follower.key) is follower
        ]

    @contextmanager
    def _answering(self) -> Iterator[list[Hashable]]:
        """Take the lock, and pass the news on once it is released."""
        news: list[Hashable] = []
        with self._lock:
            yield news
        for key in news:
            self._found_news = True
            self._on_change(key, self._is_urgent)

    @contextmanager
    def _deadline(self, seconds: float) -> Iterator[Deadline]:
        with Deadline(seconds) as deadline:
            with self._lock:
                self._repository.deadline = deadline
                if not self._repository.followers:
                    deadline.cancel()
            try:
                yield deadline
            finally:
                self._repository.deadline = None
