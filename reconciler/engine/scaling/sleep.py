"""Whether a Function sleeps.

Falling asleep takes two steps. The Function dozes: calls may now also reach whatever will hold
them. It sleeps if a report that was asked for after that still shows no call. Waking for a call is
the platform's own doing, since it must not wait for a pass.
"""

from dataclasses import dataclass

from reconciler.api.durations import parse_duration
from reconciler.api.function.status import Rollout
from reconciler.api.model import fingerprint
from reconciler.engine.calls.reports import Calls
from reconciler.engine.platform import (
    NO_CALL_REPORT,
    SleepDecision,
    SleepPhase,
    Stage,
    Track,
    Workload,
)
from reconciler.engine.rollout.memory import Memory, Standing

_SOON_SECONDS = 60.0


@dataclass(frozen=True, kw_only=True)
class SleepInput:
    """All that bears on a Function's sleep, besides its calls."""

    stable: Track
    memory: Memory
    workload: Workload
    now: float

    @property
    def sleep_after(self) -> float | None:
        after = self.stable.function.spec.sleep_after
        return parse_duration(after) if after and self.stable.replicas else None


def decide_sleep(seen: SleepInput, calls: Calls) -> SleepDecision:
    status, sleep_after = seen.workload.sleep, seen.sleep_after
    if not seen.stable.replicas:
        return SleepDecision()
    awake = SleepDecision(is_waking=status.slept_with is not None or seen.now < status.waking_until)
    if sleep_after is None:
        return awake
    if status.obstacle:
        return awake._replace(why_not=status.obstacle)
    mark = mark_of(seen.memory.state)
    if status.slept_with is not None:
        return SleepDecision(SleepPhase.ASLEEP, mark) if status.slept_with == mark else awake
    if not _is_at_rest(seen):
        return awake
    if calls.unreadable:
        return SleepDecision(why_not=f"its call report cannot be read: {calls.unreadable}")
    if calls.is_unreported:
        return SleepDecision(why_not=NO_CALL_REPORT)
    if calls.idle_seconds < sleep_after:
        return SleepDecision()
    is_covered = calls.read_at >= status.covered_from
    return SleepDecision(SleepPhase.FALLING_ASLEEP if is_covered else SleepPhase.DOZING, mark)


def mark_of(state: Rollout) -> str:
    """A hash of the files and the spec. A commit that changes neither is not worth waking for."""
    files, spec = state.target and state.target.digest, state.in_use and state.in_use.rest
    # The spec stands for the settings, unless an edit of it does not run.
    others = [state.target.settings] if state.target and state.failed_edit else []
    return fingerprint(files, spec, *others)


def wants_fresh_reports(seen: SleepInput, decision: SleepDecision) -> bool:
    """Whether the usual pace would miss a short `sleepAfter` by a wide margin."""
    is_soon = (seen.sleep_after or _SOON_SECONDS) < _SOON_SECONDS
    return is_soon or decision.phase is SleepPhase.DOZING


def _is_at_rest(seen: SleepInput) -> bool:
    """Probation needs replicas to watch, and an alarm would end unheeded without them."""
    state, standing = seen.memory.state, seen.memory.standing(seen.stable.revision)
    return (
        seen.workload.stage is Stage.SETTLED
        and standing not in (Standing.NEW, Standing.ON_PROBATION)
        and not (state.candidate or state.alarm)
    )
