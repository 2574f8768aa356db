"""What the git host should be told of each commit."""

from collections.abc import Sequence
from typing import Literal

from gitsync.hosts import CommitStatus
from reconciler.api.function.revision import Revision
from reconciler.api.reasons import Reason
from reconciler.engine.facts import Facts
from reconciler.engine.platform import Key
from reconciler.engine.rollout.history import Standing, standing_of
from reconciler.engine.source.reader import origin_of

_State = Literal["pending", "success", "failure"]
_ON_PROBATION = "Serving, on probation"


def statuses_due(facts: Facts) -> list[CommitStatus]:
    """What the host has not been told yet, oldest first."""
    state, reported, wanted = facts.state, facts.state.reported, _wanted(facts)
    pending = reported.commit if reported and reported.state == "pending" else None
    if wanted is None:
        if pending and state.hold and state.target and state.target.commit != pending:
            description = f"Rolled back by hand to {state.target.title}"
            return [CommitStatus(pending, "failure", _context(facts), description)]
        return []
    if reported is None:
        return [wanted]
    if reported.commit == wanted.commit:
        # A failed commit is pending again only once it serves, not each time a broken pod restarts.
        is_mended = reported.state == "failure" and wanted.description == _ON_PROBATION
        is_news = wanted.state != reported.state and (wanted.state != "pending" or is_mended)
        return [wanted] if is_news else []
    if pending:
        return [_ended(facts, pending, f"{wanted.commit[:7]} replaced it"), wanted]
    return [wanted]


def status_on_deletion(facts: Facts, due: Sequence[CommitStatus]) -> CommitStatus | None:
    """What to tell the host if the Function is deleted after `due`. None if nothing is pending."""
    last = due[-1] if due else facts.state.reported
    if last is None or last.state != "pending":
        return None
    return _ended(facts, last.commit, "the Function was deleted")


def _ended(facts: Facts, commit: str, cause: str) -> CommitStatus:
    """The last status of a commit that was still pending."""
    if any(kept.commit == commit for kept in facts.history):
        description = f"Served on probation until {cause}"
        return CommitStatus(commit, "success", _context(facts), description)
    return CommitStatus(commit, "overtaken", _context(facts), f"Not deployed: {cause}")


def _context(facts: Facts) -> str:
    return "gitfn/{}/{}".format(*Key.of(facts.function))


def _wanted(facts: Facts) -> CommitStatus | None:
    state, reading = facts.state, facts.reading
    git = facts.function.spec.source.git_repository
    context = _context(facts)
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
        return ("pending", _ON_PROBATION) if awaits_proof else ("success", "Serving")
    if any(revision.is_same(kept) for kept in facts.history):
        return None  # it has run, so whatever goes on now is not the commit's doing
    if trouble := facts.obstacle or facts.workload.fault:
        return "failure", trouble.message
    return "pending", "Rolling out"
