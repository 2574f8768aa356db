"""Whether a Function sleeps. Every function here is pure.

Falling asleep takes two steps. The Function dozes: calls may now also reach whatever will hold
them. It sleeps if a report that was asked for after that still shows no call. Waking for a call is
the platform's own doing, since it must not wait for a pass.
"""

from dataclasses import dataclass
from typing import NamedTuple

from reconciler.api.durations import parse_duration
from reconciler.api.function.spec import Function
from reconciler.api.function.status import Rollout
from reconciler.api.model import fingerprint
from reconciler.engine.calls.reports import Calls
from reconciler.engine.platform import SleepPhase, Stage, Workload
from reconciler.engine.rollout.history import History, Standing, standing_of

_SOON_SECONDS = 60.0


class SleepDecision(NamedTuple):
    depth: SleepPhase = SleepPhase.AWAKE
    judged: str = ""
    """What it falls asleep with. When this changes, there is something new to start and judge."""
    why_not: str | None = None
    is_waking: bool = False
    """What fell asleep is starting. Nothing replaces it yet, so a bad commit costs no call."""

    @property
    def is_asleep(self) -> bool:
        return self.depth in (SleepPhase.FALLING_ASLEEP, SleepPhase.ASLEEP)


@dataclass(frozen=True, kw_only=True)
class SleepInput:
    """All that bears on a Function's sleep."""

    function: Function
    state: Rollout
    history: History
    workload: Workload
    now: float

    @property
    def sleep_after(self) -> float | None:
        spec = self.function.spec
        return parse_duration(spec.sleep_after) if spec.sleep_after and spec.replicas else None


def decide_sleep(evening: SleepInput, calls: Calls) -> SleepDecision:
    state, slumber, sleep_after = evening.state, evening.workload.slumber, evening.sleep_after
    if state.target is None or not evening.function.spec.replicas:
        return SleepDecision()
    is_waking = slumber.slept_with is not None or evening.now < slumber.waking_until
    awake = SleepDecision(is_waking=is_waking)
    if sleep_after is None:
        return awake
    if slumber.obstacle:
        return awake._replace(why_not=slumber.obstacle)
    judged = judged_of(state)
    if slumber.slept_with is not None:
        return SleepDecision(SleepPhase.ASLEEP, judged) if slumber.slept_with == judged else awake
    if not _is_at_rest(evening):
        return awake
    if calls.unreadable:
        return SleepDecision(why_not=f"its call report cannot be read: {calls.unreadable}")
    if calls.is_unreported:
        return SleepDecision(why_not="its image has no call report")
    if calls.idle_seconds < sleep_after:
        return SleepDecision()
    is_covered = calls.read_at >= slumber.covered_from
    return SleepDecision(SleepPhase.FALLING_ASLEEP if is_covered else SleepPhase.DOZING, judged)


def judged_of(state: Rollout) -> str:
    """The files and the spec. A commit that changes neither is not worth waking for."""
    return fingerprint(state.target and state.target.digest, state.in_use and state.in_use.rest)


def wants_fresh_reports(evening: SleepInput, bedtime: SleepDecision) -> bool:
    """At the usual pace, a short `sleepAfter` would be missed by a wide margin."""
    return (
        bedtime.depth is SleepPhase.DOZING or (evening.sleep_after or _SOON_SECONDS) < _SOON_SECONDS
    )


def _is_at_rest(evening: SleepInput) -> bool:
    """Probation needs replicas to watch, and an alarm would end unheeded without them."""
    state = evening.state
    standing = state.target and standing_of(state.target, state, evening.history)
    return (
        evening.workload.stage is Stage.SETTLED
        and standing in (Standing.UNTRIED, Standing.PROVEN)
        and not (state.candidate or state.alarm)
    )
