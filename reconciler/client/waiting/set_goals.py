"""When a wait for a set is over."""

from reconciler.api.reasons import Reason
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting.loop import LASTING_SECONDS, PASSING_SECONDS, Descends, Goal, Outcome

_MOST_LINES = 10
# With these, the commit was read, and the Functions that they are not about have gone on.
_PARTIAL = (Reason.MANIFEST_REFUSED, Reason.APPLY_FAILED, Reason.FUNCTIONS_NOT_READY)


def all_ready(function_set: StoredSet) -> Outcome | None:
    ready = function_set.ready
    if not function_set.is_answered:
        return None
    if ready.status == "True":
        return Outcome(True, f"{function_set.title}: {ready.message}")
    if ready.status == "False":
        return _failure(function_set)
    return Outcome(False, ready.message) if ready.reason == Reason.SUSPENDED else None


def applied_for(name: str) -> Goal[StoredSet]:
    """The set has done its part for one Function, however its others fare."""

    def goal(function_set: StoredSet) -> Outcome | None:
        ready = function_set.ready
        if not function_set.is_answered or ready.reason == Reason.RESOLVING:
            return None
        if ready.status == "False" and ready.reason not in _PARTIAL:
            return _failure(function_set)
        for row in function_set.status.functions:
            if row.name == name and row.refused:
                return Outcome(False, f"{Reason.MANIFEST_REFUSED}: {row.message}")
        status = function_set.status
        is_applied = function_set.is_suspended or status.latest_commit in (None, status.commit)
        return Outcome(True, "") if is_applied else None

    return goal


def at_commit(commit: str, goal: Goal[StoredSet], descends: Descends) -> Goal[StoredSet]:
    """Other commits' faults are waited out: this one may be their remedy."""
    seen: set[str] = set()

    def further(function_set: StoredSet) -> Outcome | None:
        tip = function_set.status.latest_commit or ""
        seen.add(tip)
        if tip.startswith(commit) or function_set.ready.reason == Reason.INVALID_SET_SPEC:
            return goal(function_set)
        if function_set.is_suspended:
            return Outcome(False, f"{function_set.title} is suspended, and takes no new commits")
        if tip and (any(each.startswith(commit) for each in seen) or descends(tip, commit)):
            return Outcome(False, f"Commit {commit[:7]} was overtaken by commit {tip[:7]}.")
        return None

    return further


def _failure(function_set: StoredSet) -> Outcome:
    ready = function_set.ready
    lines = [f"{ready.reason}: {ready.message}"]
    if ready.reason in _PARTIAL:
        others = [row for row in function_set.status.functions if row.refused]
        lines += [it.message or "" for it in others if (it.message or "") not in ready.message]
    message = "\n".join(lines[:_MOST_LINES])
    if function_set.is_stalled:
        return Outcome(False, message, LASTING_SECONDS)
    return Outcome(False, f"{message}\nThe controller keeps trying.", PASSING_SECONDS)
