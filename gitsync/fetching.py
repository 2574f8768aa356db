"""Reading sources once."""

import threading
from collections.abc import Hashable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Self

from auth import HostKeyStore
from gitsync.content.answers import AnswerCache
from gitsync.content.reading import read_recipes
from gitsync.content.snapshot import Snapshot
from gitsync.errors import GitError
from gitsync.network import Deadline
from gitsync.polling import Poller
from gitsync.references import Selection, parse_reference
from gitsync.remote.connector import Connector
from gitsync.settings import GitSettings
from gitsync.source import Observation, Source
from gitsync.urls import parse_url

_NEVER = 1e9


def fetch(source: Source, settings: GitSettings, host_keys: HostKeyStore) -> Snapshot:
    """The source's files as they are now. Raises GitError."""
    reference = parse_reference(source.reference, source.tag_prefix)
    recipe = source.recipe()
    with closing(Connector(settings, host_keys)) as connector:
        remote = connector.remote(parse_url(source.url), source.credentials, source.scope)
        with Deadline(settings.timeout) as deadline:
            tip = reference.resolve(remote.list_refs(Selection.of([reference]), deadline))
        recipe = recipe.at(tip)
        with Deadline(settings.fetch_timeout) as deadline:
            outcomes = read_recipes(connector, remote, tip, [recipe], deadline, AnswerCache())
            outcome = dict(outcomes)[recipe]
    if isinstance(outcome, GitError):
        raise outcome
    return outcome


class Batch:
    """Many sources: repositories in parallel, each listed once and each commit fetched once."""

    def __init__(
        self, sources: Mapping[Hashable, Source], settings: GitSettings, host_keys: HostKeyStore
    ) -> None:
        self._sources = {key: replace(each, interval=_NEVER) for key, each in sources.items()}
        self._answers: dict[Hashable, Observation] = {}
        self._answered = threading.Condition()
        self._poller = Poller(settings, host_keys, lambda key, _: self._ask(key))

    def __enter__(self) -> Self:
        for key in self._sources:  # before any worker runs, so that one round answers them all
            self._ask(key)
        self._poller.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._poller.stop()

    def take(self, key: Hashable) -> Snapshot:
        """Waits for that source's files, which are then let go. Raises GitError."""
        with self._answered:
            self._answered.wait_for(lambda: key in self._answers)
            answer = self._answers.pop(key)
        if answer.snapshot is None:
            raise (answer.error or RuntimeError("git gave neither files nor an error"))
        return answer.snapshot

    def _ask(self, key: Hashable) -> None:
        if answer := self._poller.track(key, self._sources[key]):
            self._poller.forget(key)
            with self._answered:
                self._answers[key] = answer
                self._answered.notify_all()
