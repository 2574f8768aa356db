"""What the call reports of some replicas add up to. Nothing here waits or calls out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import Field

from reconciler.api.function.status import Tally
from reconciler.api.model import Model
from reconciler.api.printable import printable
from reconciler.engine.platform import Instance

ENOUGH_CALLS = 20
"""Of fewer, no share of failures says anything."""
RECENT_SECONDS = 60.0


class Raised(Model):
    """Where a call's exception came from. Its text may hold a caller's data, and is not sent."""

    type: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = f" at {self.file[-200:]}:{self.line or '?'}" if self.file else ""
        return printable(f"{self.type[:100]}{place}")


class CallReport(Model):
    """A server's answer to `GET /metrics?report=calls`. It counts from the process's start."""

    version: Literal[1]
    process: str
    finished: int = Field(ge=0, lt=2**53)
    failed: int = Field(ge=0, lt=2**53)
    oldest_seconds: float = Field(0, ge=0)
    in_flight: int = Field(0, ge=0)
    idle_seconds: float | None = Field(None, ge=0)
    last_error: Raised | None = None


def increase(count: int, last: int, *, has_restarted: bool) -> int:
    """How much a counter has grown since it was last read. A new process counts from zero."""
    return count if has_restarted else max(count - last, 0)


class _Sample(NamedTuple):
    at: float
    finished: int
    failed: int


@dataclass(slots=True)
class ReplicaCalls:
    """What has been heard from one replica, across restarts of its process."""

    report: CallReport | None = None
    read_at: float = 0.0
    silence: str | None = None
    """Why the last attempt gave no report."""
    raised: Raised | None = None
    samples: list[_Sample] = field(default_factory=list)

    def note(self, report: CallReport, asked_at: float, *, is_all_recent: bool) -> None:
        """A first report may cover weeks, so it counts as recent only if the caller says so."""
        last, finished, failed = self.report, report.finished, report.failed
        if last:
            has_restarted = last.process != report.process
            finished = increase(finished, last.finished, has_restarted=has_restarted)
            failed = increase(failed, last.failed, has_restarted=has_restarted)
        if finished and (last or is_all_recent):
            sample = _Sample(asked_at, finished, min(failed, finished))
            self.samples = _last_of([*self.samples, sample], RECENT_SECONDS)
        self.report, self.read_at, self.silence = report, asked_at, None
        self.raised = report.last_error or self.raised

    @property
    def idle_seconds(self) -> float:
        report = None if self.silence else self.report
        return (report.idle_seconds or 0) if report and not report.in_flight else 0

    @property
    def tells_no_idleness(self) -> bool:
        return self.report.idle_seconds is None if self.report else self.silence is not None


class ProcessCalls(NamedTuple):
    """All the calls of one process."""

    instance: str
    process: str
    finished: int
    failed: int


@dataclass(frozen=True, kw_only=True)
class Calls:
    processes: Sequence[ProcessCalls] = ()
    recent: Tally = field(default_factory=Tally)
    """Those of the last minute that had any, or more until there are enough."""
    raised: Raised | None = None
    read_at: float = math.inf
    """When the replica that was heard longest ago was asked."""
    seen_until: float = math.inf
    """Every call that began before this time is known to have ended."""
    unreadable: str | None = None
    """Why a report that should be there is not."""
    is_reported: bool = False
    idle_seconds: float = 0.0
    """For how long every replica was seen to have no call."""
    is_unreported: bool = False
    """A ready replica was asked, and did not say for how long it has been idle."""


def calls_of(replicas: Iterable[tuple[Instance, ReplicaCalls]]) -> Calls:
    asked = [(instance, account) for instance, account in replicas if instance.address]
    # One that need not have a report is let off once it has failed to give any.
    expected = [
        account
        for instance, account in asked
        if instance.is_ready and (instance.owes_report or account.report or not account.silence)
    ]
    accounts = [account for _, account in asked]
    samples = sorted(sample for account in accounts for sample in account.samples)
    ends = (each.read_at - each.report.oldest_seconds if each.report else 0 for each in expected)
    return Calls(
        processes=[
            ProcessCalls(instance.name, it.process, it.finished, min(it.failed, it.finished))
            for instance, account in asked
            if (it := account.report)
        ],
        recent=_tally(_last_of(samples, RECENT_SECONDS)),
        raised=next((account.raised for account in accounts if account.raised), None),
        read_at=min((account.read_at for account in expected), default=math.inf),
        seen_until=min(ends, default=math.inf),
        unreadable=next((account.silence for account in expected if account.silence), None),
        is_reported=any(account.report for account in accounts),
        idle_seconds=min((account.idle_seconds for account in accounts), default=0),
        is_unreported=any(it.is_ready and account.tells_no_idleness for it, account in asked),
    )


def _last_of(samples: Sequence[_Sample], seconds: float) -> list[_Sample]:
    start, finished = len(samples), 0
    while start and (finished < ENOUGH_CALLS or samples[start - 1].at > samples[-1].at - seconds):
        start -= 1
        finished += samples[start].finished
    return list(samples[start:])


def _tally(samples: Sequence[_Sample]) -> Tally:
    return Tally(
        finished=sum(sample.finished for sample in samples),
        failed=sum(sample.failed for sample in samples),
    )
