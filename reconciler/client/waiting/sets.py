"""Follows a set until a goal is met. None from a goal means not yet."""

import time
from collections.abc import Callable

from reconciler.api.reasons import Reason
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting.functions import SILENCE, SILENCE_SECONDS
from reconciler.client.waiting.goals import LASTING_SECONDS, PASSING_SECONDS, Descends, Outcome
from reconciler.cluster.kinds import FUNCTION_SET

SetGoal = Callable[[StoredSet], Outcome | None]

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
        return _trouble(function_set)
    return Outcome(False, ready.message) if ready.reason == Reason.SUSPENDED else None


def applied_for(name: str) -> SetGoal:
    """The set has done its part for one Function, however its others fare."""

    def goal(function_set: StoredSet) -> Outcome | None:
        ready = function_set.ready
        if not function_set.is_answered or ready.reason == Reason.RESOLVING:
            return None
        if ready.status == "False" and ready.reason not in _PARTIAL:
            return _trouble(function_set)
        for row in function_set.status.functions:
            if row.name == name and row.refused:
                return Outcome(False, f"{Reason.MANIFEST_REFUSED}: {row.message}")
        status = function_set.status
        is_applied = function_set.is_suspended or status.latest_commit in (None, status.commit)
        return Outcome(True, "") if is_applied else None

    return goal


def at_commit(commit: str, goal: SetGoal, descends: Descends) -> SetGoal:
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


def wait_for_set(
    site: Site,
    function_set: StoredSet,
    goal: SetGoal,
    timeout: float,
    on_stage: Callable[[float, str], None],
) -> tuple[StoredSet, str]:
    """The set once the goal is met, and a sentence on that. Raises ClientError if it is not."""
    started = since = time.monotonic()
    last, shown = None, set()
    changes = map(StoredSet, site.versions(FUNCTION_SET, function_set.body))
    while True:
        function_set = next(changes)
        now, outcome = time.monotonic(), goal(function_set)
        since, last = since if outcome == last else now, outcome
        is_late, ready = now - started >= timeout, function_set.ready
        if outcome and (is_late or now - since >= outcome.after):
            if not outcome.succeeded:
                raise ClientError(outcome.message)
            return function_set, outcome.message
        if is_late:
            standing = f"{function_set.title} is at: {ready.reason}: {ready.message}"
            last_word = standing if function_set.is_answered else SILENCE
            raise ClientError(f"Gave up after {timeout:g}s. {last_word}")
        if (stage := _stage(function_set, now - started)) and stage not in shown:
            shown.add(stage)
            on_stage(now - started, stage)


def _stage(function_set: StoredSet, elapsed: float) -> str | None:
    ready = function_set.ready
    if not function_set.is_answered and elapsed > SILENCE_SECONDS:
        return SILENCE
    if not function_set.is_answered or ready.reason == Reason.RESOLVING:
        return f"Resolving {function_set.git.get('reference', 'HEAD')}"
    return ready.message if ready.reason == Reason.PROGRESSING else None


def _trouble(function_set: StoredSet) -> Outcome:
    ready = function_set.ready
    lines = [f"{ready.reason}: {ready.message}"]
    if ready.reason in _PARTIAL:
        others = [row for row in function_set.status.functions if row.refused]
        lines += [it.message or "" for it in others if (it.message or "") not in ready.message]
    message = "\n".join(lines[:_MOST_LINES])
    if function_set.is_stalled:
        return Outcome(False, message, LASTING_SECONDS)
    return Outcome(False, f"{message}\nThe controller keeps trying.", PASSING_SECONDS)
