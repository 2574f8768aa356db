"""Decides which of one Function's statuses is sent next. No I/O, no clock, no lock."""

import random
from dataclasses import dataclass, replace

from gitsync.errors import GitError
from gitsync.hosts.statuses import CommitStatus, StatusTarget

FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 300.0

_REMEMBERED_COMMITS = 8


@dataclass(eq=False, slots=True)
class Place:
    """Where a commit's first status went. On GitLab it would hang if the next went elsewhere."""

    ref: str
    pipeline: int | None = None

    def applied_to(self, status: CommitStatus) -> CommitStatus:
        return replace(status, ref=self.ref, pipeline=self.pipeline)


@dataclass(eq=False, slots=True)
class Letter:
    status: CommitStatus
    place: Place
    outcome: bool | GitError = False
    due: float = 0.0
    failures: int = 0


class Outbox:
    """Statuses leave in the order in which they came.

    One that fails steps aside, so that it cannot hold up other commits, and is dropped once its
    own commit has a newer status: a late "pending" must never cover a "success".
    """

    def __init__(self, target: StatusTarget) -> None:
        self.target = target
        self._waiting: list[Letter] = []
        self._newest: dict[tuple[str, str], Letter] = {}

    def add(self, status: CommitStatus) -> tuple[Letter, bool]:
        """Return the status's letter, and whether it is a new one."""
        known = self._newest.get(_subject(status))
        if known and known.status == status:
            return known, False
        letter = Letter(status, known.place if known else Place(status.ref))
        self._newest.pop(_subject(status), None)
        self._newest[_subject(status)] = letter
        if len(self._newest) > _REMEMBERED_COMMITS:
            del self._newest[next(iter(self._newest))]
        self._waiting.append(letter)
        self._drop_overtaken()
        return letter, True

    def retarget(self, target: StatusTarget) -> None:
        """Another token or address earns whatever has failed a new try, at once."""
        self.target = target
        for letter in self._newest.values():
            if isinstance(letter.outcome, GitError):
                letter.outcome, letter.due, letter.failures = False, 0.0, 0
                if letter not in self._waiting:
                    self._waiting.append(letter)

    def give_up_after(self, failures: int) -> None:
        self._waiting = [letter for letter in self._waiting if letter.failures < failures]

    def next_letter(self) -> Letter | None:
        return min(self._waiting, key=lambda letter: letter.due, default=None)

    def record(self, letter: Letter, error: GitError | None, now: float) -> None:
        letter.outcome = error or True
        if error and error.transient:
            wait = min(FIRST_RETRY_SECONDS * 2 ** min(letter.failures, 16), LONGEST_RETRY_SECONDS)
            letter.due = now + wait * random.uniform(0.75, 1.0)  # noqa: S311
            letter.failures += 1
            self._drop_overtaken()
        elif letter in self._waiting:
            self._waiting.remove(letter)

    def _drop_overtaken(self) -> None:
        # An overtaken status still gets one try, unless the host has fallen far behind.
        recent = self._waiting[-_REMEMBERED_COMMITS:]
        self._waiting = [
            letter
            for letter in self._waiting
            if self._newest.get(_subject(letter.status)) is letter
            or (not letter.failures and letter in recent)
        ]


def _subject(status: CommitStatus) -> tuple[str, str]:
    return status.commit, status.context
