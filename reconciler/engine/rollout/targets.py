"""The rollout decision: which revision should be serving. Every function here is pure."""

from reconciler.api.function import annotations
from reconciler.api.function.revision import Revision
from reconciler.api.function.source import RollOn
from reconciler.api.function.spec import Function
from reconciler.api.function.status import Failure, InUse, Rollout
from reconciler.api.reasons import Reason
from reconciler.api.sets.membership import membership_of
from reconciler.engine.platform import Event, Problem
from reconciler.engine.rollout.history import History, Standing, standing_of, with_standing
from reconciler.engine.rollout.spec_hashes import attempt_of, in_use_of


def handle_requests(
    state: Rollout, function: Function, history: History
) -> tuple[Rollout, list[Event]]:
    """Act, once for each value, on the resume, restart and rollback annotations."""
    events, asked = [], function.metadata.annotations
    resume = asked.get(annotations.RESUME_REQUESTED_AT)
    if resume != state.handled_resume:
        if resume and state.hold:
            state = state.edited(hold=None)
            events.append(Event(Reason.RESUMED, "The rollback is over: following the source again"))
        state = state.edited(handled_resume=resume)

    restart = asked.get(annotations.RESTART_REQUESTED_AT)
    if restart and restart != state.handled_restart:
        state = state.edited(handled_restart=restart)
        if state.target:
            events.append(Event(Reason.RESTARTED, f"Starting {state.target.title} anew"))

    rollback = asked.get(annotations.ROLLBACK_TO)
    if rollback != state.handled_rollback:
        state = state.edited(handled_rollback=rollback)
        if rollback:
            state, event = _roll_back(state, function, rollback.partition("@")[0], history)
            events.append(event)
    return state, events


def with_last_restart(function: Function, state: Rollout) -> Function:
    """A tool that prunes the annotation must not cause a second restart."""
    if state.handled_restart is None:
        return function
    asked = function.metadata.annotations | {
        annotations.RESTART_REQUESTED_AT: state.handled_restart
    }
    return function.edited(metadata=function.metadata.edited(annotations=asked))


def find_revision(history: History, start: str) -> Revision | None:
    """The kept revision whose id starts so, unless several do."""
    matches = [kept for kept in history if start and kept.id.startswith(start.lower())]
    return matches[0] if len({kept.id for kept in matches}) == 1 else None


def may_run_again(function: Function, history: History) -> History:
    """The kept revisions, less those whose manifests its set has since stopped allowing."""
    barred = _barred(function)
    return [kept for kept in history if kept.digest not in barred]


def _barred(function: Function) -> dict[str, str]:
    membership = membership_of(function)
    return membership.barred if membership else {}


def _roll_back(
    state: Rollout, function: Function, wanted: str, history: History
) -> tuple[Rollout, Event]:
    found = find_revision(history, wanted)
    if found is None or state.latest is None:
        choices = ", ".join(kept.id[:7] for kept in history) or "none yet"
        message = (
            f"{annotations.ROLLBACK_TO}: {wanted[:64]!r} does not name one kept revision. "
            f"Kept revisions: {choices}"
        )
        return state, Event(Reason.ROLLBACK_REFUSED, message, warning=True)
    if cause := _barred(function).get(found.digest):
        message = f"The manifest of {found.title} is no longer allowed: {cause}"
        return state, Event(Reason.ROLLBACK_REFUSED, message, warning=True)
    state = state.edited(
        target=found,
        candidate=None,
        hold=state.latest.digest,
        failed=None,
        rolling_since=None,
        in_use=_with_edits(state, function),
    )
    return state, Event(Reason.ROLLED_BACK, f"Back to {found.title}")


def _with_edits(state: Rollout, function: Function) -> InUse:
    """Going back cannot wait for a changed source, but must not pass for an answer from it."""
    asked_for = in_use_of(function)
    return asked_for.edited(source=state.in_use.source) if state.in_use else asked_for


def choose_target(
    state: Rollout, function: Function, history: History, roll_on: RollOn, synced: str | None
) -> Rollout:
    """Move on to the latest revision, unless a rollback or its own failure stands in the way.

    `synced` is the last sync request, once the source has answered it.
    """
    latest, failed, target = state.latest, state.failed, state.target
    if latest is None or state.hold == latest.digest:
        return state

    def is_news(known: Revision) -> bool:
        if roll_on == "sourceChange":
            return (known.digest, known.origin) != (latest.digest, latest.origin)
        return not latest.is_same(known)

    if failed and failed.attempt == attempt_of(function) and synced in (None, failed.sync_request):
        if not is_news(failed.revision):
            return state
        # To try these files again for each unrelated commit would fail callers each time.
        if failed.took_traffic and failed.revision.digest == latest.digest:
            return state.edited(failed=failed.edited(revision=latest))
    state = state.edited(hold=None, failed=None)
    if target and not is_news(target):
        # The repository may have moved.
        return state.edited(target=target.edited(origin=latest.origin), candidate=None)
    has_run = any(known and known.digest == latest.digest for known in (target, *history))
    if has_run or not (function.spec.rollout and function.spec.rollout.smoke_tests):
        return state.edited(target=latest, candidate=None)
    return (
        state
        if state.candidate and not is_news(state.candidate)
        else state.edited(candidate=latest)
    )


def must_retreat(state: Rollout, history: History, fault: Problem) -> bool:
    """Whether a target that does not start is to blame, and there is something to return to."""
    if state.target is None or standing_of(state.target, state, history) is not Standing.NEW:
        return False  # this code has run before, so something else is to blame
    if history:
        return not fault.transient
    # An inherited workload is known to work. A failed install counts against ours, since the
    # other controller's images had a compiler.
    is_ours = not fault.transient or fault.reason == Reason.INSTALL_FAILED
    return state.inherited is not None and is_ours


def take_back(
    state: Rollout,
    function: Function,
    history: History,
    revision: Revision,
    fault: Problem,
    *,
    to: Revision | None,
) -> tuple[Rollout, tuple[Revision, ...]]:
    """Give up on the target or the candidate, whose files then count as never having run."""
    kept = tuple(each for each in history if each.digest != revision.digest)
    failure = Failure(
        revision=revision,
        reason=fault.reason,
        message=fault.message,
        attempt=attempt_of(function),
        sync_request=function.metadata.annotations.get(annotations.SYNC_REQUESTED_AT),
        took_traffic=len(kept) < len(history) or None,
    )
    if revision.is_same(state.candidate):
        return state.edited(candidate=None, rolling_since=None, failed=failure), kept
    return with_standing(state, revision, Standing.NEW).edited(
        target=to,
        in_use=_with_edits(state, function),
        candidate=None,
        rolling_since=None,
        failed=state.failed or failure,  # an earlier one is of a later commit, which must stay out
        probation=None,
        predecessor=None,
        alarm=None,
    ), kept
