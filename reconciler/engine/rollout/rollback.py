"""Undoes the newest change of a revision, because it failed or because somebody asked.

A failed revision is replaced by one that has run. Its change is then kept out, and whatever else it
had brought is taken up again by `targets.choose`, as a revision of its own.
"""

from collections.abc import Callable, Sequence

from reconciler.api.function import annotations
from reconciler.api.function.revision import Change, Revision
from reconciler.api.function.status import Evidence, Failure
from reconciler.api.reasons import Reason
from reconciler.api.sets.membership import membership_of
from reconciler.engine.platform import Event, Instance, Problem
from reconciler.engine.rollout.memory import Memory, Standing
from reconciler.engine.rollout.specs import Specs
from reconciler.engine.timestamps import exact_stamp
from reconciler.engine.wording import sentence


def may_run_again(memory: Memory, specs: Specs) -> list[Revision]:
    """The kept revisions, less those whose manifests its set has since stopped allowing."""
    barred = _barred(specs)
    return [kept for kept in memory.history if kept.digest not in barred]


def previous_of(revision: Revision, memory: Memory, specs: Specs) -> Revision | None:
    """What served before it. That is never what somebody has rolled back by hand."""
    state = memory.state
    for kept in may_run_again(memory, specs):
        is_undone = kept.key in (state.undone or ()) or kept.digest == state.hold != revision.digest
        usable = kept.edited(settings=revision.settings) if specs.is_lost(kept) else kept
        if usable.key != revision.key and not is_undone:
            return usable
    return None


def newest_change(revision: Revision, previous: Revision | None) -> Change:
    """What a rollback from the one to the other should undo."""
    if previous is None or revision.settings == previous.settings:
        return "files"
    if revision.digest == previous.digest:
        return "settings"
    # Settings that were written for another source may not suit the old files.
    has_other_source = previous.source not in (None, revision.source)
    if has_other_source and not _is_retry(revision):
        return "both"
    return revision.change or "files"


def can_roll_back(revision: Revision, memory: Memory, specs: Specs) -> bool:
    """Whether a revision that serves may be rolled back for failing."""
    previous = previous_of(revision, memory, specs)
    # What served before an upgrade may fail because of the upgrade, not of its code.
    are_files_fixed = memory.state.hold or revision.has_first_defaults
    is_edit = newest_change(revision, previous) == "settings"
    return previous is not None and (is_edit or not are_files_fixed)


def is_to_blame(memory: Memory, target: Revision, fault: Problem) -> bool:
    """Whether a target that does not start should be given up."""
    if memory.standing(target) is not Standing.NEW:
        return False  # it has run before, so something else is to blame
    if memory.history:
        return not fault.transient
    # An inherited workload is known to work. A failed install counts against ours, since the
    # other controller's images had a compiler.
    is_ours = not fault.transient or fault.reason == Reason.INSTALL_FAILED
    return memory.state.inherited is not None and is_ours


def roll_back(
    memory: Memory,
    specs: Specs,
    revision: Revision,
    fault: Problem,
    *,
    to: Revision | None,
    instances: Sequence[Instance] = (),
    now: float,
) -> Memory:
    """Give up on the target or the candidate, which then counts as never having run."""
    state, took_traffic = memory.state, memory.standing(revision) is not Standing.NEW
    failure = _failure(specs, revision, to, fault.reason, fault.message, took_traffic=took_traffic)
    blamed = failure.revision
    if not took_traffic:
        memory = with_others_cleared(memory, blamed, lambda it: it.settings == blamed.settings)
    event = Event(fault.reason, f"{sentence(blamed.change_title)} failed: {fault}", warning=True)
    # Status goes on naming an earlier failure, which is of a later change that must stay out.
    is_named = not (
        memory.state.failed_edit if blamed.change == "settings" else memory.state.failed
    )
    memory = (memory.noting if is_named else memory.telling)("Verdict", event, blamed, now)
    if blamed.change != "settings":
        memory = memory.edited(failed=memory.state.failed or failure)
    if blamed.change == "both" or (blamed.change == "settings" and is_named):
        has_run = any(it.digest == revision.digest for it in memory.without(revision).history)
        in_doubt = (blamed.change == "settings" and not has_run) or None
        edit = failure.edited(attempt=revision.settings or "", is_in_doubt=in_doubt)
        memory = memory.edited(failed_edit=edit)
    memory = memory.edited(candidate=None, rolling_since=None)
    if revision.is_same(state.candidate):
        return memory
    if to and blamed.change == "settings" and to.digest == revision.digest:
        to = _with_settings_of(to, revision)
    return memory.without(revision).edited(
        target=to,
        rolling_back=blamed.name if took_traffic else state.rolling_back,
        rolling_back_since=exact_stamp(now) if took_traffic else state.rolling_back_since,
        evidence=to and Evidence(revision=to.key, ignored=names_of(instances)),
        probation=None,
        alarm=None,
    )


def names_of(instances: Sequence[Instance]) -> tuple[str, ...] | None:
    return tuple(sorted(each.name for each in instances)) or None


def handle_requests(memory: Memory, specs: Specs, by: str | None, now: float) -> Memory:
    """Act, once for each value, on the resume, restart and rollback annotations."""
    resume = specs.request(annotations.RESUME_REQUESTED_AT)
    if resume != (state := memory.state).handled_resume:
        if resume and state.is_held_by_hand:
            event = Event(Reason.RESUMED, "The rollback is over: following the source again")
            edit = (
                state.failed_edit
                if state.failed_edit and not state.failed_edit.is_by_hand
                else None
            )
            memory = memory.edited(hold=None, failed_edit=edit).telling(
                "Request", event, None, now, by
            )
        memory = memory.edited(handled_resume=resume)

    restart = specs.request(annotations.RESTART_REQUESTED_AT)
    if restart and restart != state.handled_restart:
        memory = memory.edited(handled_restart=restart)
        if state.target:
            event = Event(Reason.RESTARTED, f"Starting {state.target.title} anew")
            memory = memory.telling("Request", event, state.target, now, by)

    rollback = specs.request(annotations.ROLLBACK_TO)
    if rollback != state.handled_rollback:
        memory = memory.edited(handled_rollback=rollback)
        try:
            if rollback:
                memory = _roll_back_by_hand(memory, specs, rollback.partition("@")[0], by, now)
        except Problem as refusal:
            event = Event(refusal.reason, refusal.message, warning=True)
            memory = memory.telling("Request", event, None, now, by)
    return memory


def undone_by_hand(memory: Memory, specs: Specs) -> tuple[Revision, Change] | None:
    """Where `previous` leads, and what that undoes."""
    state = memory.state
    if state.newest is None:
        return None
    previous = state.target if state.candidate else previous_of(state.newest, memory, specs)
    if previous is None:
        return None
    change = newest_change(state.newest, previous)
    if change == "settings" and previous.digest == state.newest.digest:
        return _with_settings_of(previous, state.newest), change
    if change == "files":
        return _under(state.newest.settings, previous), change
    # Files that never ran under the earlier settings are not started without their tests.
    return previous, "both"


def _roll_back_by_hand(
    memory: Memory, specs: Specs, wanted: str, by: str | None, now: float
) -> Memory:
    """Raises a Problem if there is nothing to roll back to."""
    state = memory.state
    if wanted == annotations.PREVIOUS:
        found = undone_by_hand(memory, specs)
    else:
        named = _named(memory, specs, wanted)
        found = (_under(state.target.settings, named), "files") if named and state.target else None
    if found is None or state.latest is None or state.newest is None:
        choices = ", ".join(dict.fromkeys(kept.id[:7] for kept in memory.history)) or "none yet"
        message = f"{annotations.ROLLBACK_TO}: {wanted[:64]!r} does not name one kept revision"
        raise Problem(Reason.ROLLBACK_REFUSED, f"{message}. Kept revisions: {choices}")

    target, change = found
    undone = _failure(specs, state.newest, target, Reason.ROLLED_BACK, "It was rolled back by hand")
    undone = undone.edited(revision=undone.revision.edited(change=change))
    if change != "settings":
        memory = memory.edited(hold=state.latest.digest, failed=None)
    if change != "files":
        edit = state.failed_edit if state.failed_edit and change == "settings" else undone
        memory = memory.edited(failed_edit=edit.edited(attempt=specs.settings.digest))
    is_in_place = target.is_same(state.target)
    left = {*(state.undone or ()), state.newest.key} - {target.key}
    memory = memory.edited(
        target=target,
        candidate=None,
        rolling_since=None,
        rolling_back=state.rolling_back if is_in_place else undone.revision.name,
        rolling_back_since=state.rolling_back_since if is_in_place else exact_stamp(now),
        undone=tuple(sorted(left)) or None,
        comparison=None,
    )
    what = f"to {target.title}" if change == "files" else undone.revision.change_title
    event = Event(Reason.ROLLING_BACK, f"Rolling back {what}, as asked")
    # What somebody rolled back to is the best known, even while it has no replica.
    if memory.standing(target) is not Standing.NEW:
        memory = memory.with_served(target, now)
    elif ran := next((kept for kept in memory.history if kept.has_files_of(target)), None):
        memory = memory.with_served(ran, now)
    return memory.telling("Rollback", event, target, now, by)


def _named(memory: Memory, specs: Specs, start: str) -> Revision | None:
    """The kept files whose id starts so, unless several do. Raises a Problem for barred ones."""
    matches = [kept for kept in memory.history if start and kept.id.startswith(start.lower())]
    if len({kept.id for kept in matches}) != 1:
        return None
    if cause := _barred(specs).get(matches[0].digest):
        message = f"The manifest of {matches[0].title} is no longer allowed: {cause}"
        raise Problem(Reason.ROLLBACK_REFUSED, message)
    return matches[0]


def _barred(specs: Specs) -> dict[str, str]:
    membership = membership_of(specs.function)
    return membership.barred if membership else {}


def _under(settings: str | None, files: Revision) -> Revision:
    """Kept files with other settings, which are then what is new in them."""
    if files.settings == settings:
        return files
    return files.edited(settings=settings, change="settings", edit=None, served_at=None)


def _with_settings_of(previous: Revision, files: Revision) -> Revision:
    """The same commit as before, where an earlier one had the same files."""
    return files.edited(settings=previous.settings, change=previous.change, edit=previous.edit)


def _is_retry(revision: Revision) -> bool:
    """Whether an edit brought files back that had failed before it."""
    return revision.change == "files" and revision.edit is not None


def _failure(
    specs: Specs,
    revision: Revision,
    to: Revision | None,
    reason: str,
    message: str,
    *,
    took_traffic: bool = False,
) -> Failure:
    change = newest_change(revision, to)
    if to and change != "files":
        manager = revision.edit.manager if revision.edit else None
        revision = revision.edited(edit=specs.edit_between(to, revision, manager))
    return Failure(
        revision=revision.edited(change=change),
        reason=reason,
        message=message,
        attempt=specs.attempt,
        sync_request=specs.request(annotations.SYNC_REQUESTED_AT),
        took_traffic=took_traffic or None,
    )


def with_others_cleared(
    memory: Memory, culprit: Revision, is_on_top: Callable[[Revision], bool]
) -> Memory:
    """Let a change of the other kind in again, if it failed only on top of the culprit."""
    failed, edit = memory.state.failed, memory.state.failed_edit
    if culprit.change == "settings" and failed and is_on_top(failed.revision):
        # Files that an edit brought back had failed without it too.
        is_innocent = failed.revision.change == "files" and not _is_retry(failed.revision)
        return memory.edited(failed=None) if is_innocent else memory
    if culprit.change == "files" and edit and is_on_top(edit.revision):
        is_innocent = edit.revision.change == "settings" and not edit.is_by_hand
        return memory.edited(failed_edit=None) if is_innocent else memory
    return memory
