"""Decides which members `gitfn rollback set/NAME` rolls back, and to what. It is pure."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from reconciler.api.function.annotations import PREVIOUS
from reconciler.api.function.phases import Phase
from reconciler.api.function.revision import RevisionName
from reconciler.api.sets.membership import CHECKOUT, read_membership
from reconciler.api.sets.status import MemberStatus, SetTimelineEntry
from reconciler.client.errors import ClientError
from reconciler.client.steering import what_a_rollback_undoes
from reconciler.client.stored_function import StoredFunction, titled
from reconciler.client.stored_set import StoredSet

_MOST_CHOICES = 10


class Rollback(NamedTuple):
    function: StoredFunction
    target: RevisionName
    wanted: str
    """For the annotation: a revision's id, or `previous`."""
    what: str
    """To follow "rolling back"."""


class Unaffected(NamedTuple):
    """It needs no request. An earlier rollback of it may still be under way, or have failed."""

    function: StoredFunction
    target: RevisionName
    """What it should serve."""
    what: str
    """To follow its name."""


class Obstacle(NamedTuple):
    function: StoredFunction
    cause: str
    is_new: bool = False
    """It had no earlier state, so the rollback of the others is complete without it."""


Step = Rollback | Unaffected | Obstacle


class RollbackPlan(NamedTuple):
    what: str
    """To follow "rolling back"."""
    steps: list[Step]


def plan_last_change(function_set: StoredSet, members: Sequence[StoredFunction]) -> RollbackPlan:
    """Undo the last commit or edit that changed any Function. Raises ClientError."""
    status = function_set.status
    rows = {row.name: row for row in status.functions if row.commit}
    if number := status.last_change:
        entries = [entry for entry in status.timeline if entry.change == number]
        commit = next((entry.revision for entry in entries if entry.kind == "Commit"), None)
        reached = {name for name, row in rows.items() if row.change == number}
        what = " and ".join(map(_title, entries))
    else:  # it came before the set had a timeline
        commit, entries = status.commit, []
        reached = {name for name, row in rows.items() if _is_on(row, commit)}
        what = f"commit {(commit or '')[:7]}"
    if not commit and any(entry.kind == "Commit" for entry in entries):
        raise ClientError(f"{function_set.title} follows a checkout; undo the change there.")
    if not reached:
        raise ClientError(_why_none_is_reached(function_set, entries))
    steps = [
        _undo_commit(each, str(commit)) if _is_on(rows[each.name], commit) else _undo_edit(each)
        for each in members
        if each.name in reached
    ]
    return RollbackPlan(what, steps)


def plan_return_to(
    function_set: StoredSet, members: Sequence[StoredFunction], start: str
) -> RollbackPlan:
    """Give the members the files that they had at a commit. Raises ClientError."""
    status = function_set.status
    commits = [entry for entry in status.timeline if entry.change and entry.revision]
    ids = [str(entry.revision) for entry in commits]
    matches = [index for index, it in enumerate(ids) if start and it.startswith(start.lower())]
    if len({ids[index] for index in matches}) != 1:
        known = "".join(f"\n  {entry.message}" for entry in commits[::-1][:_MOST_CHOICES])
        raise ClientError(
            f"{function_set.title} does not remember exactly one commit that starts with {start!r} "
            f"and changed a Function. The last ones are:{known or ' none yet'}"
        )
    earlier, later = ids[: matches[-1] + 1], ids[matches[-1] + 1 :]
    if not later:
        raise ClientError(
            f"Commit {earlier[-1][:7]} is the last that changed a Function of "
            f"{function_set.title}. Name an earlier one, or end a rollback with 'gitfn resume'."
        )
    starts = {commit[:7] for commit in later}
    reached = {row.name for row in status.functions if row.commit in starts}
    steps = [_return_to(each, earlier, later) for each in members if each.name in reached]
    return RollbackPlan(f"to commit {earlier[-1][:7]}", steps)


def _undo_commit(function: StoredFunction, commit: str) -> Step:
    status, newest = function.status, function.newest
    latest, previous = status.revision("latest"), status.revision("previous")
    if not (function.is_observed and latest and latest.commit in (None, commit)):
        return Obstacle(function, f"it has not taken commit {commit[:7]}: {function.ready.message}")
    before = next((kept for kept in status.history if not kept.has_files_of(latest)), None)
    if before and before.digest == latest.digest:  # as when only its folder moved
        return Unaffected(function, latest, "has the files that it had before")
    if newest and newest.digest != latest.digest:
        is_out = any(each.digest == latest.digest for each in function.rolled_back)
        # Files that are still waiting for their turn must not get it.
        return _already_out(function, newest) if is_out else _to_files(function, newest)
    usable = (it for it in status.history if not any(map(it.is_same, function.rolled_back)))
    if (older := next((kept for kept in usable if kept.digest != latest.digest), None)) is None:
        return _nothing_kept(function, latest)
    # `previous` also undoes an edit that came with the commit, but it skips files that are barred.
    if previous and previous.digest == older.digest:
        return Rollback(function, previous, PREVIOUS, str(what_a_rollback_undoes(function)))
    return _to_files(function, older)


def _undo_edit(function: StoredFunction) -> Step:
    status, newest = function.status, function.newest
    if not (function.is_observed and newest):
        return Obstacle(function, f"it has not taken the edit: {function.ready.message}")
    newer = takewhile(lambda each: not each.is_same(newest), status.revisions)
    if any(each.change in ("settings", "both") for each in newer if each in function.rolled_back):
        return _already_out(function, newest)
    previous = status.revision("previous")
    if not (previous and previous.settings != newest.settings):
        return Obstacle(function, "it keeps no earlier settings; correct the override")
    return Rollback(function, previous, PREVIOUS, str(what_a_rollback_undoes(function)))


def _return_to(function: StoredFunction, earlier: list[str], later: list[str]) -> Step:
    """Commits that the timeline no longer has come before all that it has."""
    history, latest = function.status.history, function.status.revision("latest")
    if not (function.is_observed and latest):
        return Obstacle(function, f"it has not taken its last commit: {function.ready.message}")
    if latest.commit is None:
        return Obstacle(function, "its revisions are not named by commits; roll it back by itself")
    order = {commit: index for index, commit in enumerate(earlier)}
    choices = [kept for kept in history if kept.commit in order or kept.commit not in later]
    target = max(choices, key=lambda kept: order.get(kept.id, -1), default=None)
    if target is None:
        return _nothing_kept(function, latest, since=later)
    if (newest := function.newest) and newest.digest == target.digest:
        return _already_out(function, newest)
    return _to_files(function, target)


def _already_out(function: StoredFunction, target: RevisionName) -> Unaffected:
    states: dict[Phase | None, str] = {
        Phase.ROLLING_BACK: "is already being rolled back",
        Phase.ROLLBACK_FAILED: "has a rollback that failed",
        Phase.ROLLED_BACK: "is already rolled back",
    }
    what = states.get(function.status.phase, "does not serve that change")
    return Unaffected(function, target, what)


def _to_files(function: StoredFunction, target: RevisionName) -> Step:
    if cause := _why_barred(function, target):
        return Obstacle(function, f"the manifest of {target.title} is no longer allowed: {cause}")
    return Rollback(function, target, target.id, f"to {titled(target)}")


def _why_barred(function: StoredFunction, target: RevisionName) -> str | None:
    """The engine refuses these too. Asking first lets --dry-run and --no-wait tell of them."""
    membership = read_membership(function.name, function.metadata.get("annotations", {}))
    return membership.barred.get(target.digest) if membership else None


def _nothing_kept(
    function: StoredFunction, latest: RevisionName, since: Sequence[str] = ()
) -> Obstacle:
    first = next(iter(function.status.timeline), None)
    began = first.revision if first and first.kind == "Commit" else None
    if began and began in (latest.id, *since):
        return Obstacle(function, f"it is new in commit {began[:7]}", is_new=True)
    return Obstacle(function, "it keeps no earlier files")


def _is_on(row: MemberStatus, commit: str | None) -> bool:
    return bool(commit) and row.commit != CHECKOUT and row.commit == str(commit)[:7]


def _title(entry: SetTimelineEntry) -> str:
    if entry.kind == "Edit":
        return "the last edit of its overrides"
    return f"commit {(entry.revision or '')[:7]}"


def _why_none_is_reached(function_set: StoredSet, entries: Sequence[SetTimelineEntry]) -> str:
    if not entries:
        return (
            f"{function_set.title} remembers no change to a Function. "
            "Roll each Function back by its own name."
        )
    return (
        f"The last change to {function_set.title} left no Function to roll back. "
        f"{entries[-1].message}.\nRevert it in git, or name an earlier commit with --to."
    )
