"""Undoes the newest change of a revision that has failed.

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
    barred = barred_manifests(specs)
    return [kept for kept in memory.history if kept.digest not in barred]


def previous_of(revision: Revision, memory: Memory, specs: Specs) -> Revision | None:
    """What served before it. That is never what somebody has rolled back by hand."""
    state = memory.state
    for kept in may_run_again(memory, specs):
        is_held_out = kept.digest == state.hold and kept.digest != revision.digest
        is_undone = is_held_out or kept.key in (state.undone or ())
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
    failure = failure_of(
        specs, revision, to, fault.reason, fault.message, took_traffic=took_traffic
    )
    blamed = failure.revision
    if not took_traffic:
        memory = with_others_cleared(memory, blamed, lambda it: it.settings == blamed.settings)
    memory = _kept_out(memory, failure, now)
    memory = memory.edited(candidate=None, rolling_since=None)
    if revision.is_same(state.candidate):
        return memory
    if to and blamed.change == "settings" and to.digest == revision.digest:
        to = with_settings_of(to, revision)
    return memory.without(revision).edited(
        target=to,
        rolling_back=blamed.name if took_traffic else state.rolling_back,
        rolling_back_since=exact_stamp(now) if took_traffic else state.rolling_back_since,
        evidence=to and Evidence(revision=to.key, ignored=names_of(instances)),
        probation=None,
        alarm=None,
    )


def _kept_out(memory: Memory, failure: Failure, now: float) -> Memory:
    """Record a failure. An earlier one stays, since it is of a later change that must stay out."""
    state, blamed = memory.state, failure.revision
    earlier = state.failed_edit if blamed.change == "settings" else state.failed
    message = f"{sentence(blamed.change_title)} failed: {failure.message}"
    event = Event(failure.reason, message, warning=True)
    if earlier:
        memory = memory.with_event("Verdict", event, blamed, now)
    else:  # the conditions tell of the one that is recorded
        memory = memory.with_entry("Verdict", event, blamed, now)
    edit = failure.edited(attempt=blamed.settings or "")
    if blamed.change == "files":
        return memory.edited(failed=earlier or failure)
    if blamed.change == "both":
        files = earlier or failure
        files = files.edited(revision=files.revision.edited(change="both", edit=blamed.edit))
        return memory.edited(failed=files, failed_edit=edit)
    has_run = any(kept.digest == blamed.digest for kept in memory.without(blamed).history)
    return memory.edited(failed_edit=earlier or edit.edited(is_in_doubt=not has_run or None))


def names_of(instances: Sequence[Instance]) -> tuple[str, ...] | None:
    return tuple(sorted(each.name for each in instances)) or None


def barred_manifests(specs: Specs) -> dict[str, str]:
    """By digest, why a set no longer allows the manifest of some kept files."""
    membership = membership_of(specs.function)
    return membership.barred if membership else {}


def with_settings_of(previous: Revision, files: Revision) -> Revision:
    """The same commit as before, where an earlier one had the same files."""
    return files.edited(settings=previous.settings, change=previous.change, edit=previous.edit)


def _is_retry(revision: Revision) -> bool:
    """Whether an edit brought files back that had failed before it."""
    return revision.change == "files" and revision.edit is not None


def failure_of(
    specs: Specs,
    revision: Revision,
    to: Revision | None,
    reason: str,
    message: str,
    *,
    took_traffic: bool = False,
) -> Failure:
    """A record whose revision names the change that a rollback to `to` undoes."""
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
        is_misplaced=revision.source not in (None, specs.in_use.source) or None,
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
