"""What follows from a call that did not succeed. Nothing here waits or calls out."""

from dataclasses import dataclass
from enum import Enum, auto
from http import HTTPStatus
from typing import NamedTuple

from reconciler.triggers.scheduled_call import is_turned_away


class Timings(NamedTuple):
    """A consumer's times, in seconds."""

    first_pause: float = 1.0
    longest_pause: float = 30.0
    longest_absence: float = 30.0
    """For how long the Function may take no calls before status says so."""
    tick: float = 1.0
    """Between commits, which bounds what a crash repeats."""
    broker_answer: float = 10.0
    group_session: float = 10.0
    last_call: float = 25.0
    """For a call in flight when its partition is given up."""

    def pause(self, number: int, longest: float) -> float:
        return min(self.first_pause * 2.0 ** min(number - 1, 20), longest)


class Outcome(Enum):
    HANDLED = auto()
    NOT_TAKEN = auto()  # no handler has seen the message
    DROPPED = auto()  # the connection ended without an answer
    FAILED = auto()


class CallResult(NamedTuple):
    outcome: Outcome
    cause: str = ""
    reply: bytes = b""
    """The start of the body. It may quote the message, and so goes only where that goes."""
    retry_after: float = 0.0
    has_timed_out: bool = False


def result_of(status: int, retry_after: str | None, reply: bytes) -> CallResult:
    if HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
        return CallResult(Outcome.HANDLED)
    cause = f"the Function answered {status}"
    if is_turned_away(status, retry_after):
        seconds = float(retry_after) if retry_after and retry_after.isdecimal() else 0.0
        return CallResult(Outcome.NOT_TAKEN, cause, retry_after=seconds)
    is_drop = status == HTTPStatus.BAD_GATEWAY  # as a proxy on the way reports one
    outcome = Outcome.DROPPED if is_drop else Outcome.FAILED
    return CallResult(outcome, cause, reply, has_timed_out=status == HTTPStatus.REQUEST_TIMEOUT)


class Step(NamedTuple):
    pause: float
    gives_up: bool = False
    """The message should go to the dead-letter topic."""
    is_stuck: bool = False


@dataclass
class Attempts:
    """The calls made for one message."""

    retries: int
    timings: Timings
    failed: int = 0
    _counted: int = 0
    _has_dropped: bool = False
    _absent_for: float = 0.0

    def after(self, result: CallResult, *, is_excused: bool) -> Step:
        """`is_excused` says that the revision, and not the message, may be at fault."""
        if result.outcome is Outcome.NOT_TAKEN:
            pause = min(
                max(result.retry_after, self.timings.first_pause), self.timings.longest_pause
            )
            is_stuck = (
                self._absent_for >= self.timings.longest_absence or self.failed > self.retries
            )
            self._absent_for += pause
            return Step(pause, is_stuck=is_stuck)
        # Any replica may die once. A message that kills each one must still be given up.
        if result.outcome is Outcome.DROPPED and not self._has_dropped:
            self._has_dropped = True
            return Step(self.timings.first_pause, is_stuck=self.failed > self.retries)
        self._absent_for = 0.0
        self.failed += 1
        self._counted += not is_excused
        return Step(
            self.timings.pause(self.failed, self.timings.longest_pause),
            gives_up=not is_excused and self._counted > self.retries,
            is_stuck=self.failed > self.retries,
        )
