"""One visit to a host: list if that is due, then ask for changed files, then write comments."""

import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from gitsync.errors import GitError
from gitsync.hosts.pull_api import PullApi
from gitsync.hosts.pull_requests import PullRequest
from gitsync.network import Deadline

_MAX_READINGS = 4


@dataclass(frozen=True)
class WantedPulls:
    """What a caller wants to know and to have said, by the requests' numbers."""

    known: frozenset[int] = frozenset()
    """Those that it has acted on. Each is asked for by number once the list lacks it."""
    followed: frozenset[int] = frozenset()
    """Those whose changed files it needs."""
    comments: Mapping[int, str] = field(default_factory=dict)


class ChangedPaths(NamedTuple):
    head: str
    paths: frozenset[str] | None
    """None if there are too many to list."""


@dataclass(frozen=True)
class PullNews:
    """The last answers. A failure takes none of them away."""

    requests: Mapping[int, PullRequest] | None = None
    """The open ones and the known ones, once a whole list has arrived."""
    changes: Mapping[int, ChangedPaths] = field(default_factory=dict)
    comments: Mapping[int, str] = field(default_factory=dict)
    """The texts that the host has taken."""
    error: GitError | None = None
    """Of the list."""
    faults: Mapping[int, GitError] = field(default_factory=dict)
    """Of one request's files or comment."""


class PullRounds:
    def __init__(
        self,
        api: PullApi,
        marker: str,
        call: Callable[[], AbstractContextManager[Deadline]],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.api = api
        self.news = PullNews()
        self.listed_at = 0.0
        self._marker = marker
        self._call = call
        self._clock = clock
        # Hosts work out a request's diff some time after its push, so it is read until it stays.
        self._readings: dict[int, tuple[str, int]] = {}  # the head, and the readings that are left

    @property
    def is_unsure(self) -> bool:
        return any(left for it, (_, left) in self._readings.items() if it not in self.news.faults)

    def run(self, wanted: WantedPulls, *, must_list: bool) -> None:
        requests = self.news.requests
        if must_list or requests is None or not wanted.known <= requests.keys():
            try:
                requests = self._list(wanted)
            except GitError as error:
                self.news = replace(self.news, error=error.detached())
                return
        self._drop_all_but(wanted, requests)
        followed = sorted(wanted.followed & requests.keys())
        steps = [(number, partial(self._read_changes, number, must_list)) for number in followed]
        steps += [(number, partial(self._comment, number, wanted)) for number in wanted.comments]
        # What failed waits for the next list, however often the caller changes its mind.
        faults = {} if must_list else dict(self.news.faults)
        for number, step in steps:
            if number in faults or any(fault.retry_after for fault in faults.values()):
                continue
            try:
                step()
            except GitError as error:
                faults[number] = error.detached()
        self.news = replace(self.news, faults=faults)

    def _list(self, wanted: WantedPulls) -> Mapping[int, PullRequest]:
        self.listed_at = self._clock()
        with self._call() as deadline:
            requests = {each.number: each for each in self.api.open_requests(deadline)}
        # That the list lacks it is no proof: pages shift, and a proxy can answer with nothing.
        before = self.news.requests or {}
        for number in wanted.known - requests.keys():
            if number in before and not before[number].is_open:
                requests[number] = before[number]
            else:
                with self._call() as deadline:
                    requests[number] = self.api.request(number, deadline)
        self.news = replace(self.news, requests=requests, error=None)
        return requests

    def _drop_all_but(self, wanted: WantedPulls, requests: Mapping[int, PullRequest]) -> None:
        news, followed = self.news, wanted.followed & requests.keys()
        for number in news.comments.keys() - wanted.comments.keys():
            self.api.forget_comment(number)
        self._readings = {k: v for k, v in self._readings.items() if k in followed}
        self.news = replace(
            news,
            changes={k: v for k, v in news.changes.items() if k in followed},
            comments={k: v for k, v in news.comments.items() if k in wanted.comments},
        )

    def _read_changes(self, number: int, has_listed: bool) -> None:
        head, before = (self.news.requests or {})[number].head, self.news.changes.get(number)
        known_head, left = self._readings.get(number, (None, 0))
        if known_head != head:
            left = _MAX_READINGS
        elif not (has_listed and left):
            return
        with self._call() as deadline:
            found = ChangedPaths(head, self.api.changed_paths(number, deadline))
        left = 0 if found == before else left - 1
        self._readings[number] = head, left
        # An empty diff may only be one that is not worked out yet, and would remove a preview.
        if found.paths != frozenset() or not left:
            self.news = replace(self.news, changes={**self.news.changes, number: found})

    def _comment(self, number: int, wanted: WantedPulls) -> None:
        if (text := wanted.comments[number]) != self.news.comments.get(number):
            with self._call() as deadline:
                self.api.keep_comment(number, self._marker, text, deadline)
            self.news = replace(self.news, comments={**self.news.comments, number: text})
