"""Whether a failure was the revision's own. The older revision's fresh calls decide.

If that one fails as badly, the cause is outside, and the newer one returns. It returns once: should
it go on failing, it is rolled back again, and tried once more when the older one has recovered.
"""

from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.function.revision import Revision
from reconciler.api.function.status import Comparison, Rollout, Tally
from reconciler.api.model import fingerprint
from reconciler.api.reasons import Reason
from reconciler.engine.calls.reports import ENOUGH_CALLS, Calls
from reconciler.engine.platform import Event
from reconciler.engine.rollout.evidence import Findings, is_conclusive
from reconciler.engine.rollout.memory import Memory
from reconciler.engine.rollout.rollback import newest_change, with_others_cleared
from reconciler.engine.rollout.specs import Specs
from reconciler.engine.timestamps import exact_stamp, seconds_of
from reconciler.engine.wording import sentence

COMPARISON_SECONDS = 3600.0
"""A failure of the older revision that comes later than this is another matter."""
EXCUSE_SECONDS = 600.0
SHORT_EXCUSE_SECONDS = 60.0
"""For a revision that raises another exception than the older one did."""

_ABOUT_AS_BADLY = 2 / 3
_CRASH_SPANS = 3
_CRASH_SECONDS = 600.0


def opened(
    state: Rollout, specs: Specs, failed: Revision, percent: int | None, now: float
) -> Comparison:
    """The comparison that follows a rollback. It goes on while older revisions fail in turn."""
    known, since = state.comparison, exact_stamp(now)
    if known and not has_returned(state):
        return known.edited(revisions=(*known.revisions, failed), since=since)
    began = state.evidence and state.evidence.since
    return Comparison(
        revisions=(failed,),
        percent=percent,
        crashed_after=round(now - seconds_of(began)) if began and percent is None else None,
        asked=_asked(state, specs),
        since=since,
        returned_at=known.returned_at if known else None,
    )


def without_outdated(memory: Memory, specs: Specs) -> Memory:
    """End a comparison once something else is asked for."""
    known = memory.state.comparison
    if known and known.asked != _asked(memory.state, specs):
        return memory.edited(comparison=None)
    return memory


def has_returned(state: Rollout) -> bool:
    known, target = state.comparison, state.target
    return bool(known and target and known.revisions[0].key == target.key)


def is_over(state: Rollout, found: Findings) -> bool:
    """Whether a revision that has returned answers calls again. Crashes end only with time."""
    was_about_calls = state.comparison is not None and state.comparison.percent is not None
    return has_returned(state) and was_about_calls and found.calls.finished > found.calls.failed


def is_comparing(state: Rollout) -> bool:
    """Whether the target is an older revision whose first calls are yet to decide."""
    return bool(state.comparison and not (has_returned(state) or state.comparison.awaits_recovery))


def excused_until(state: Rollout, calls: Calls) -> float:
    """Until when the target's failures are put down to an outage."""
    known = state.comparison
    if not (known and known.returned_at and has_returned(state)):
        return 0.0
    is_different = calls.raised and known.raised not in (None, _type_of(calls))
    return seconds_of(known.returned_at) + (
        SHORT_EXCUSE_SECONDS if is_different else EXCUSE_SECONDS
    )


def compare(memory: Memory, found: Findings, calls: Calls, now: float) -> Memory:
    """Act on how the older revision does. The target changes if the newer one returns."""
    state, known = memory.state, memory.state.comparison
    if known is None or found.evidence is None or has_returned(state):
        return memory
    if known.awaits_recovery:
        is_well = found.calls.finished >= ENOUGH_CALLS and not fails_as_badly(state, found.calls)
        if not is_well or found.crash_loop:
            return memory
        message = f"The outage is over, so {known.revisions[0].change_title} is tried again"
        memory = memory.telling("Verdict", Event(Reason.RESUMED, message), known.revisions[0], now)
        return _acquitted(memory, known).edited(comparison=None)

    fresh = found.evidence.total
    if not (found.crashed_again or (is_conclusive(fresh) and fails_as_badly(state, fresh))):
        is_over = now >= end_of(known, has_enough_calls=is_conclusive(fresh))
        return _concluded(memory, known) if is_over else memory
    if known.returned_at:
        return memory.edited(comparison=known.edited(awaits_recovery=True))
    return _returned(memory, known, calls, now)


def end_of(known: Comparison, *, has_enough_calls: bool) -> float:
    """When an older revision that shows no such failure has been watched for long enough."""
    seconds = COMPARISON_SECONDS
    if has_enough_calls:  # crashes may take about as long to come as they did for the newer one
        seconds = min(_CRASH_SPANS * (known.crashed_after or 0), _CRASH_SECONDS)
    return seconds_of(known.since) + seconds


def fails_as_badly(state: Rollout, calls: Tally) -> bool:
    known = state.comparison
    return bool(
        known and calls.failed and calls.percent >= _ABOUT_AS_BADLY * (known.percent or 100)
    )


def _concluded(memory: Memory, known: Comparison) -> Memory:
    """The last change that was undone is to blame, since the revision without it works."""
    last, keys = known.revisions[-1], {each.key for each in known.revisions}
    culprit = last.edited(change=newest_change(last, memory.state.target))
    return with_others_cleared(memory, culprit, lambda it: it.key in keys).edited(comparison=None)


def _returned(memory: Memory, known: Comparison, calls: Calls, now: float) -> Memory:
    newest = known.revisions[0]
    message = f"{sentence(newest.change_title)} returns: the revision before it fails as badly"
    memory = memory.telling(
        "Verdict", Event(Reason.SHARED_OUTAGE, message, warning=True), newest, now
    )
    for revision in reversed(known.revisions):
        memory = memory.with_served(revision, now)
    return _acquitted(memory, known).edited(
        target=newest,
        candidate=None,
        rolling_back=None,
        rolling_back_since=None,
        comparison=known.edited(
            revisions=(newest,), returned_at=exact_stamp(now), raised=_type_of(calls)
        ),
    )


def _acquitted(memory: Memory, known: Comparison) -> Memory:
    """Without the failures of the compared revisions. Those of others stay."""
    failed, edit = memory.state.failed, memory.state.failed_edit
    if failed and any(failed.revision.digest == each.digest for each in known.revisions):
        memory = memory.edited(failed=None)
    if edit and any(edit.revision.key == each.key for each in known.revisions):
        memory = memory.edited(failed_edit=None)
    return memory


def _asked(state: Rollout, specs: Specs) -> str:
    files = state.latest and state.latest.digest
    return fingerprint(files, specs.attempt, specs.request(SYNC_REQUESTED_AT))


def _type_of(calls: Calls) -> str | None:
    """Hashed, since it is a tenant's text."""
    return fingerprint(calls.raised.type) if calls.raised else None
