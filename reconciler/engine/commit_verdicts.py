"""What the git host should be told of each commit."""

from typing import Literal

from gitsync.hosts import CommitStatus
from reconciler.api.reasons import Reason
from reconciler.api.revision import Revision
from reconciler.engine.facts import Facts
from reconciler.engine.history import Standing, standing_of
from reconciler.engine.platform import Key
from reconciler.engine.sources import origin_of

_State = Literal["pending", "success", "failure"]


def statuses_due(facts: Facts) -> list[CommitStatus]:
    """What the host has not been told yet, oldest first."""
    reported, wanted = facts.state.reported, _wanted(facts)
    if wanted is None:
        return []
    if reported is None:
        return [wanted]
    if reported.commit == wanted.commit:
        # A commit does not go back to pending, as it would each time a broken pod restarts.
        return [] if wanted.state in (reported.state, "pending") else [wanted]
    if reported.state == "pending":
        if any(kept.commit == reported.commit for kept in facts.history):
            description = f"Served on probation until {wanted.commit[:7]} replaced it"
            return [CommitStatus(reported.commit, "success", wanted.context, description), wanted]
        description = f"Not deployed: {wanted.commit[:7]} overtook it"
        return [CommitStatus(reported.commit, "overtaken", wanted.context, description), wanted]
    return [wanted]


def _wanted(facts: Facts) -> CommitStatus | None:
    state, reading = facts.state, facts.reading
    git = facts.function.spec.source.git_repository
    context = "gitfn/{}/{}".format(*Key.of(facts.function))
    if git is None or not reading.answered:
        return None
    if reading.problem:
        is_new = state.latest is None or state.latest.commit != reading.commit
        if reading.commit and is_new and not reading.problem.transient:
            return CommitStatus(reading.commit, "failure", context, reading.problem.message)
        return None
    revision = state.failed.revision if state.failed else state.newest
    if state.hold or not (revision and revision.commit and revision.origin == origin_of(git)):
        return None
    verdict = _verdict_on(revision, facts)
    return verdict and CommitStatus(revision.commit, verdict[0], context, verdict[1])


def _verdict_on(revision: Revision, facts: Facts) -> tuple[_State, str] | None:
    state = facts.state
    if state.failed:
        return "failure", state.failed.message
    if facts.function.spec.replicas == 0:
        return "pending", "Not started: it has zero replicas"
    if state.candidate:
        return "pending", "Taking its smoke tests"
    is_on_probation = standing_of(revision, state, facts.history) is Standing.UNPROVEN
    if is_on_probation and (alarm := state.alarm):
        return None if alarm.reason == Reason.SHARED_OUTAGE else ("failure", alarm.message)
    if facts.target_serves:
        # A commit turns green only once its calls can no longer roll it back.
        awaits_proof = is_on_probation and facts.terms.max_error_percent != 100
        return ("pending", "Serving, on probation") if awaits_proof else ("success", "Serving")
    if any(revision.is_same(kept) for kept in facts.history):
        return None  # it has run, so whatever goes on now is not the commit's doing
    if trouble := facts.obstacle or facts.workload.fault:
        return "failure", trouble.message
    return "pending", "Rolling out"
