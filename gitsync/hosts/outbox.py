"""Decides which of one Function's statuses is sent next. No I/O, no clock, no lock."""

import random
from dataclasses import dataclass, replace

from gitsync.errors import GitError
from gitsync.hosts.statuses import CommitStatus, StatusTarget

FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 300.0

_REMEMBERED_COMMITS = 8


@dataclass(eq=False, slots=True)
class Placement:
    """Where a commit's first status went. On GitLab it would hang if the next went elsewhere."""

    ref: str
    pipeline: int | None = None

    def applied_to(self, status: CommitStatus) -> CommitStatus:
        return replace(status, ref=self.ref, pipeline=self.pipeline)


@dataclass(eq=False, slots=True)
class QueuedStatus:
    status: CommitStatus
    placement: Placement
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
        self._waiting: list[QueuedStatus] = []
        self._newest: dict[tuple[str, str], QueuedStatus] = {}

    def add(self, status: CommitStatus) -> tuple[QueuedStatus, bool]:
        """Queue a status unless it is known. Returns its entry, and whether that is new."""
        known = self._newest.get(_key_of(status))
        if known and known.status == status:
            return known, False
        queued = QueuedStatus(status, known.placement if known else Placement(status.ref))
        self._newest.pop(_key_of(status), None)
        self._newest[_key_of(status)] = queued
        if len(self._newest) > _REMEMBERED_COMMITS:
            del self._newest[next(iter(self._newest))]
        self._waiting.append(queued)
        self._drop_overtaken()
        return queued, True

    def retarget(self, target: StatusTarget) -> None:
        """Another token or address earns whatever has failed a new try, at once."""
        self.target = target
        for queued in self._newest.values():
            if isinstance(queued.outcome, GitError):
                queued.outcome, queued.due, queued.failures = False, 0.0, 0
                if queued not in self._waiting:
                    self._waiting.append(queued)

    def give_up_after(self, failures: int) -> None:
        self._waiting = [queued for queued in self._waiting if queued.failures < failures]

    def next_due(self) -> QueuedStatus | None:
        return min(self._waiting, key=lambda queued: queued.due, default=None)

    def record(self, queued: QueuedStatus, error: GitError | None, now: float) -> None:
        queued.outcome = error or True
        if error and error.transient:
            wait = min(FIRST_RETRY_SECONDS * 2 ** min(queued.failures, 16), LONGEST_RETRY_SECONDS)
            queued.due = now + wait * random.uniform(0.75, 1.0)  # noqa: S311
            queued.failures += 1
            self._drop_overtaken()
        elif queued in self._waiting:
            self._waiting.remove(queued)

    def _drop_overtaken(self) -> None:
        # An overtaken status still gets one try, unless the host has fallen far behind.
        recent = self._waiting[-_REMEMBERED_COMMITS:]
        self._waiting = [
            queued
            for queued in self._waiting
            if self._newest.get(_key_of(queued.status)) is queued
            or (not queued.failures and queued in recent)
        ]


def _key_of(status: CommitStatus) -> tuple[str, str]:
    return status.commit, status.context
