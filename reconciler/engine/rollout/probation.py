"""Whether a revision that serves also works. Every function here is pure."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from reconciler.api.durations import parse_duration
from reconciler.api.function.revision import Revision
from reconciler.api.function.rollout import RolloutPolicy
from reconciler.api.function.spec import Function
from reconciler.api.function.status import Alarm, Predecessor, Probation, Rollout, Tally
from reconciler.api.reasons import Reason
from reconciler.engine.calls.reports import ENOUGH_CALLS, Calls
from reconciler.engine.platform import Instance, Problem
from reconciler.engine.rollout.history import Standing, with_standing
from reconciler.engine.settings import EngineSettings
from reconciler.engine.timestamps import exact_stamp, seconds_of

_DEATHS = 2
_SHORT_LIFE_SECONDS = 600.0
_RECOVERY_SECONDS = 30.0
_ABOUT_AS_BADLY = 2 / 3
_RECOVERY_POINTS = 50


class Terms(NamedTuple):
    length: str
    max_error_percent: int

    @classmethod
    def of(cls, function: Function, defaults: EngineSettings) -> Self:
        own = function.spec.rollout or RolloutPolicy()
        percent = own.max_error_percent
        return cls(
            own.probation or defaults.probation,
            defaults.max_error_percent if percent is None else percent,
        )

    @property
    def seconds(self) -> float:
        return parse_duration(self.length)


class Verdict(NamedTuple):
    """A condition, less its type and time."""

    status: Literal["True", "False", "Unknown"]
    reason: str
    message: str


@dataclass(frozen=True, kw_only=True)
class ProbationInput:
    """The target, and all that is known of how it does."""

    revision: Revision
    standing: Standing
    terms: Terms
    instances: Sequence[Instance]
    """Its own, under the current spec."""
    ready: int
    calls: Calls
    can_go_back: bool
    now: float


class ProbationResult(NamedTuple):
    state: Rollout
    proof: Verdict | None = None
    """None while no replica of a revision that is not proven is ready."""
    condemned: Problem | None = None
    """Why the revision must go back."""
    look_again_at: float | None = None


def judge(state: Rollout, case: ProbationInput) -> ProbationResult:
    state = _with_clock(state, case)
    dying = _dying(case.instances, case.now)
    trouble = dying or _failing(case.calls, case.terms)
    if trouble is None:
        if state.alarm and _may_go_on(state.alarm, case):
            return ProbationResult(state, _alarming(state.alarm))
        return _without_trouble(state.edited(alarm=None), case)

    is_on_trial = case.standing is not Standing.PROVEN and case.terms.seconds > 0
    if dying and case.standing is Standing.UNTRIED:
        is_on_trial = False  # only its calls are still to be judged
    if is_on_trial and _suffered_too(state.predecessor, case.calls, is_dying=bool(dying)):
        trouble = Problem(Reason.SHARED_OUTAGE, f"{trouble.message}; so did the revision before it")
    elif is_on_trial and case.can_go_back:
        return ProbationResult(state, condemned=trouble)
    if case.standing is Standing.NEW:
        return ProbationResult(state.edited(alarm=None))  # that it does not start is said already
    if is_on_trial and case.standing is Standing.UNTRIED:
        state = with_standing(state, case.revision, Standing.UNPROVEN)
    alarm = _alarm(state.alarm, trouble, case)
    look_again_at = case.now + _RECOVERY_SECONDS if dying else None
    return ProbationResult(state.edited(alarm=alarm), _alarming(alarm), look_again_at=look_again_at)


def with_predecessor(
    state: Rollout, revision: Revision, instances: Sequence[Instance], calls: Calls, now: float
) -> Rollout:
    """Note how badly the revision to go back to does, before its replicas are gone."""
    known = state.predecessor
    if known is None or known.digest != revision.digest:
        known = Predecessor(digest=revision.digest)
    seen = Predecessor(
        digest=revision.digest,
        calls=calls.latest if _supersedes(calls.latest, known.calls) else known.calls,
        was_dying=known.was_dying or _dying(instances, now) is not None,
    )
    return state.edited(predecessor=seen if seen.calls.failed or seen.was_dying else None)


def outline(calls: Calls, terms: Terms, ends_at: float | None) -> Hashable:
    """All of `calls` that can change a ruling."""
    return (
        calls.recent.percent > terms.max_error_percent,
        calls.recent.finished >= ENOUGH_CALLS,
        calls.recent.finished > calls.recent.failed == 0,
        calls.finished >= ENOUGH_CALLS,
        ends_at is not None
        and (calls.seen_until >= ends_at, calls.read_at >= ends_at, calls.unreadable is None),
    )


def end_of(state: Rollout, terms: Terms, instances: Sequence[Instance]) -> float | None:
    """When probation ends. A death starts it again, so that a second one can be seen."""
    if state.probation is None:
        return None
    revivals = (each.started_at or 0 for each in instances if each.deaths)
    return max([seconds_of(state.probation.since), *revivals]) + terms.seconds


def _with_clock(state: Rollout, case: ProbationInput) -> Rollout:
    """Only time in which it could be called counts."""
    if case.standing is not Standing.UNPROVEN or not case.ready:
        return state.edited(probation=None)
    if state.probation and state.probation.digest == case.revision.digest:
        return state
    since = exact_stamp(case.now)
    return state.edited(probation=Probation(digest=case.revision.digest, since=since))


def _without_trouble(state: Rollout, case: ProbationInput) -> ProbationResult:
    calls, title = case.calls, case.revision.title
    if case.standing is Standing.PROVEN or (
        case.standing is Standing.UNTRIED and calls.finished >= ENOUGH_CALLS
    ):
        return _proven(state, case, Standing.PROVEN)
    if case.standing is Standing.UNTRIED:
        return _proven(state, case, Standing.UNTRIED)
    ends_at = end_of(state, case.terms, case.instances)
    if ends_at is None:
        return ProbationResult(state)
    if not case.terms.seconds:
        return _proven(state, case, Standing.PROVEN)
    watched = f"{title} is on probation for {case.terms.length}"
    waiting = Verdict("Unknown", Reason.ON_PROBATION, watched)
    if case.now < ends_at:
        return ProbationResult(state, waiting, look_again_at=ends_at)
    if calls.seen_until >= ends_at:
        is_tried = calls.finished >= ENOUGH_CALLS or not calls.is_reported
        return _proven(state, case, Standing.PROVEN if is_tried else Standing.UNTRIED)
    if calls.unreadable:
        message = f"{title} cannot be proven without its call report: {calls.unreadable}"
        return ProbationResult(state, Verdict("Unknown", Reason.CALL_REPORT_UNREADABLE, message))
    if calls.read_at >= ends_at:
        waiting = waiting._replace(message=f"{watched}, and until the calls that began in it end")
    return ProbationResult(state, waiting)


def _proven(state: Rollout, case: ProbationInput, standing: Standing) -> ProbationResult:
    title = case.revision.title
    state = with_standing(state, case.revision, standing).edited(probation=None)
    if standing is Standing.UNTRIED:
        return ProbationResult(state, _too_few_calls(case))
    verdict = Verdict("True", Reason.PROBATION_PASSED, f"{title} is proven")
    if not case.terms.seconds:
        verdict = Verdict("True", Reason.PROBATION_OFF, f"{title} is taken on trust")
    return ProbationResult(state.edited(predecessor=None), verdict)


def _too_few_calls(case: ProbationInput) -> Verdict:
    title, limit = case.revision.title, case.terms.max_error_percent
    to_come = f"is still to be judged on its first {ENOUGH_CALLS} calls"
    if case.calls.recent.percent > limit:
        message = f"{title} has failed over {limit}% of its few calls, and {to_come}"
        return Verdict("Unknown", Reason.TOO_FEW_CALLS, message)
    return Verdict("True", Reason.TOO_FEW_CALLS, f"{title} stayed up, and {to_come}")


def _dying(instances: Sequence[Instance], now: float) -> Problem | None:
    for instance in instances:
        death = instance.last_death
        if death is None or instance.deaths < _DEATHS or death.lasted > _SHORT_LIFE_SECONDS:
            continue
        alive_for = now - instance.started_at if instance.started_at and instance.is_ready else 0
        if alive_for < max(2 * death.lasted, _RECOVERY_SECONDS):
            count = f"its process died {instance.deaths} times, last after {death.lasted:.0f} s"
            return Problem(death.problem.reason, f"{count}: {death.problem.message}")
    return None


def _failing(calls: Calls, terms: Terms) -> Problem | None:
    tally, limit = calls.recent, terms.max_error_percent
    if tally.finished < ENOUGH_CALLS or tally.percent <= limit:
        return None
    count = f"{tally.failed} of {tally.finished} calls failed, which is over {limit}%"
    cause = f"; the last exception was {calls.raised}" if calls.raised else ""
    return Problem(Reason.CALLS_FAILING, count + cause)


def _supersedes(new: Tally, noted: Tally) -> bool:
    """The worst stands until a clear recovery. A small change is not worth a write."""
    is_worse = new.percent > noted.percent * 1.25
    has_recovered = new.percent <= noted.percent - _RECOVERY_POINTS
    return new.finished >= ENOUGH_CALLS and (is_worse or has_recovered)


def _suffered_too(predecessor: Predecessor | None, calls: Calls, *, is_dying: bool) -> bool:
    if predecessor is None:
        return False
    if predecessor.was_dying or is_dying:
        return predecessor.was_dying
    return predecessor.calls.percent >= _ABOUT_AS_BADLY * calls.recent.percent


def _alarm(known: Alarm | None, trouble: Problem, case: ProbationInput) -> Alarm:
    """It keeps the figures with which it was raised, so that a lasting failure costs no writes."""
    digest = case.revision.digest
    if known and (known.digest, known.reason) == (digest, trouble.reason):
        return known
    message = f"{case.revision.title} is failing: {trouble.message}"
    return Alarm(digest=digest, reason=trouble.reason, message=message, since=exact_stamp(case.now))


def _may_go_on(alarm: Alarm, case: ProbationInput) -> bool:
    """A new leader has yet to see enough calls of the same replicas to say that it has ended."""
    recent, since = case.calls.recent, seconds_of(alarm.since)
    return (
        alarm.digest == case.revision.digest
        and alarm.is_about_calls
        and recent.finished < ENOUGH_CALLS
        and not recent.finished > recent.failed == 0
        and any(each.started_at and each.started_at < since for each in case.instances)
    )


def _alarming(alarm: Alarm) -> Verdict:
    is_blamed = alarm.reason != Reason.SHARED_OUTAGE
    return Verdict("False" if is_blamed else "Unknown", alarm.reason, alarm.message)
