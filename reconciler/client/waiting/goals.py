"""When a wait for a Function is over."""

from reconciler.api.function.revision import Revision
from reconciler.api.reasons import CONFIGURATION_READY, PROVEN, RUNNING, STALLED, Reason
from reconciler.client.stored_function import StoredFunction, titled
from reconciler.client.waiting.loop import LASTING_SECONDS, PASSING_SECONDS, Descends, Goal, Outcome

_WAITED_OUT = (Reason.UNSCHEDULABLE,)  # an autoscaler takes minutes to find room for a pod


def settled(function: StoredFunction) -> Outcome | None:
    """All that was asked of the Function has been carried out, or has failed."""
    ready = function.ready
    if not function.is_answered:
        return None
    if ready.status == "True":
        return _success(function)
    if ready.status == "False":
        return _failure(function)
    return Outcome(False, ready.message) if ready.reason == Reason.SUSPENDED else None


def serving(
    commit: str, descends: Descends = lambda _later, _earlier: False
) -> Goal[StoredFunction]:
    """Other commits' faults, and git's, are waited out: this commit may be their remedy."""
    tips: list[str] = []  # where the reference has been during this wait

    def goal(function: StoredFunction) -> Outcome | None:
        state = function.rollout
        if function.latest_commit and function.latest_commit not in tips:
            tips.append(function.latest_commit)
        if (function.commit or "").startswith(commit) and _is_running(function):
            return _success(function)
        if not function.is_answered:
            return None
        if function.is_refused:
            return _failure(function)
        if function.spec.get("suspend") and not _has(state.target, commit):
            return Outcome(False, f"{function.name} is suspended, and takes no new commits")
        if not (function.latest_commit or "").startswith(commit):
            return _overtaken(function, commit, tips, descends)
        if state.hold and _has(state.latest, commit):
            return Outcome(False, f"{function.name} is rolled back: {function.ready.message}")
        outcome = settled(function)
        if outcome and outcome.succeeded:  # with rollOn: sourceChange
            return Outcome(True, f"{outcome.message}; commit {commit[:7]} has the same files")
        is_about_git = function.condition(CONFIGURATION_READY).status == "False"
        return None if is_about_git and not _is_stalled(function) else outcome

    return goal


def rolled_back(revision: Revision, request: str) -> Goal[StoredFunction]:
    def goal(function: StoredFunction) -> Outcome | None:
        if function.is_observed and function.is_refused:
            return _failure(function)
        if function.rollout.handled_rollback != request:
            return None
        if not revision.is_same(function.rollout.target):
            return Outcome(False, f"{function.name} did not stay on {revision.title}")
        return _running(function)

    return goal


def restarted(function: StoredFunction) -> Outcome | None:
    if function.is_observed and function.is_refused:
        return _failure(function)
    if function.is_restarting:
        return None
    if function.rollout.failed and not _is_running(function):
        # Ready speaks of the revision that was taken back, and not of these pods.
        running = function.condition(RUNNING)
        return (
            Outcome(False, running.message, PASSING_SECONDS) if running.status == "False" else None
        )
    return _running(function)


def proven(goal: Goal[StoredFunction], commit: str | None = None) -> Goal[StoredFunction]:
    """Once `goal` is met, go on until probation has ended."""

    def further(function: StoredFunction) -> Outcome | None:
        outcome = goal(function)
        if outcome is None or not outcome.succeeded:
            return outcome
        if function.status.condition(PROVEN) is None:
            message = f"The controller does not judge {function.name}. Is it an older release?"
            return Outcome(False, message, PASSING_SECONDS)
        if commit and not (function.latest_commit or "").startswith(commit):
            return _proof_of_older(function, outcome)
        verdict = function.condition(PROVEN)
        if verdict.status == "True":
            return Outcome(True, f"{outcome.message}\n{verdict.message}")
        if verdict.status == "False" or verdict.reason == Reason.SCALED_TO_ZERO:
            return Outcome(False, f"{verdict.reason}: {verdict.message}")
        return None

    return further


def _proof_of_older(function: StoredFunction, serves: Outcome) -> Outcome | None:
    """The condition speaks of the newest revision, which this is not."""
    state, revision = function.rollout, function.serving
    if state.alarm and state.alarm.reason != Reason.SHARED_OUTAGE:
        return Outcome(False, f"{state.alarm.reason}: {state.alarm.message}")
    if revision is None or revision.digest in (state.unproven or ()):
        return None
    return Outcome(True, f"{serves.message}, which is proven")


def _overtaken(
    function: StoredFunction, commit: str, tips: list[str], descends: Descends
) -> Outcome | None:
    """The reference is elsewhere: either past the commit, or not there yet."""
    state, tip = function.rollout, function.latest_commit
    if tip is None or _has(state.target, commit) or _has(state.candidate, commit):
        return None
    if descends(commit, tip):
        return None
    message = f"Commit {commit[:7]} was overtaken by commit {tip[:7]}"
    if any(_has(kept, commit) for kept in function.status.history):
        # A reference that is being moved back to it gets time to arrive.
        patience = 0 if len(tips) > 1 or descends(tip, commit) else PASSING_SECONDS
        return Outcome(False, f"{message} after it had served.", patience)
    if descends(tip, commit) or any(each.startswith(commit) for each in tips):
        return Outcome(False, f"{message}, and {function.name} will not serve it.")
    if len(tips) > 1:
        message += f", or was never pushed to {function.git.get('reference', 'HEAD')}."
        return Outcome(False, message, PASSING_SECONDS)
    return None


def _running(function: StoredFunction) -> Outcome | None:
    """Ready is of no use for what works while git fails."""
    if _is_running(function):
        return _success(function)
    is_about_git = function.condition(CONFIGURATION_READY).status == "False"
    return _failure(function) if function.ready.status == "False" and not is_about_git else None


def _has(revision: Revision | None, commit: str) -> bool:
    return revision is not None and (revision.commit or "").startswith(commit)


def _is_running(function: StoredFunction) -> bool:
    return function.is_observed and function.condition(RUNNING).status == "True"


def _is_stalled(function: StoredFunction) -> bool:
    return function.condition(STALLED).status == "True"


def _success(function: StoredFunction) -> Outcome:
    what = titled(function.serving) if function.serving else "as before"
    if function.spec.get("replicas") == 0:
        return Outcome(True, f"{function.name} has no replicas; the next one will serve {what}")
    return Outcome(True, f"{function.name} is serving {what}")


def _failure(function: StoredFunction) -> Outcome | None:
    ready = function.ready
    message = f"{ready.reason}: {ready.message}"
    if _is_stalled(function):
        return Outcome(False, message, LASTING_SECONDS)
    if ready.reason in _WAITED_OUT:
        return None
    return Outcome(False, f"{message}\nThe controller keeps trying.", PASSING_SECONDS)
