"""What a set's status, and its commit at the git host, say of a pass. Every function is pure."""

from collections.abc import Iterator

from gitsync.content.scanner import FolderList
from gitsync.hosts import CommitStatus
from reconciler.api.function.status import Condition
from reconciler.api.printable import printable
from reconciler.api.reasons import READY, STALLED, Reason
from reconciler.api.sets.listed import listed
from reconciler.api.sets.spec import FunctionSet
from reconciler.api.sets.status import FunctionSetStatus, MemberStatus
from reconciler.engine.platform import Event, Problem
from reconciler.engine.sets.applier import Applied
from reconciler.engine.sets.listings import SetReading
from reconciler.engine.sets.members import UNSEEN
from reconciler.engine.sets.policy import unmatched_overrides

_LONGEST_MESSAGE = 1024
_MOST_PASSED_OVER, _LONGEST_PATH = 100, 256
# Past this, each further Function's message is cut short, so that status still fits in etcd.
_ALL_MESSAGES, _SHORT_MESSAGE = 200_000, 40


def set_status_of(
    function_set: FunctionSet,
    before: FunctionSetStatus,
    reading: SetReading,
    applied: Applied,
    now: str,
) -> FunctionSetStatus:
    is_applied = reading.folders is not None and not (applied.is_cut_short or applied.plan.is_empty)
    commit = (reading.folders.commit or None) if reading.folders and is_applied else before.commit
    problems = [*_own_problems(function_set, reading, applied), *_members_problems(applied)]
    ready = _ready(function_set, reading, applied, commit)
    if problems:
        ready = _trouble(READY, problems[0], len(problems) - 1)
    passed = [row for row in before.functions if row.passed_over]
    passed = passed_over_rows(reading.folders) if reading.folders else passed
    remarks = [*_remarks(function_set, applied), *_passed_over(passed)]
    ready = ready.edited(message=". ".join([ready.message, *remarks]))
    rows = [*sorted(member_rows(applied), key=_place), *passed[:_MOST_PASSED_OVER]]
    conditions = [ready, *[_trouble(STALLED, it) for it in problems if not it.transient][:1]]
    return before.edited(
        observed_generation=function_set.metadata.generation,
        conditions=_dated(conditions, before, now),
        commit=commit,
        latest_commit=reading.commit or before.latest_commit,
        functions=tuple(_shortened(rows)),
        last_handled_sync_at=(not applied.is_cut_short and reading.sync_token)
        or before.last_handled_sync_at,
    )


def refused_status(
    before: FunctionSetStatus, generation: int, message: str, now: str
) -> FunctionSetStatus:
    problem = Problem(Reason.INVALID_SET_SPEC, message)
    conditions = _dated([_trouble(READY, problem), _trouble(STALLED, problem)], before, now)
    return before.edited(observed_generation=generation, conditions=conditions)


def member_rows(applied: Applied) -> Iterator[MemberStatus]:
    plan = applied.plan
    refused = {(each.name, each.path) for each in plan.refusals}
    unnamed = {each.path for each in plan.refusals if each.name is None}
    names = {each.path: name for name, each in plan.wanted.items() if each.path in unnamed}
    for path, claimed, cause in plan.refusals:
        yield MemberStatus(
            name=claimed or names.get(path), path=path, ready=False, refused=True, message=cause
        )
    for name, membership in plan.wanted.items():
        if (name, membership.path) in refused or membership.path in unnamed:
            continue
        ready = readiness(applied, name)
        is_ready, is_routine = ready.status == "True", ready.reason == Reason.SERVING
        said = [None if is_routine else ready.message, plan.notes.get(name)]
        message = ". ".join(filter(None, said)) or None
        yield MemberStatus(name=name, path=membership.path, ready=is_ready, message=message)


def passed_over_rows(listing: FolderList) -> list[MemberStatus]:
    rows = []
    for path, cause in sorted(listing.passed_over):
        shown = printable(path, keep="")[:_LONGEST_PATH] or "/"
        message = f"{shown}: {cause}"
        rows.append(MemberStatus(path=shown, ready=False, passed_over=True, message=message))
    return rows


def passed_over_events(before: FunctionSetStatus, status: FunctionSetStatus) -> Iterator[Event]:
    """One for each path that is newly passed over."""
    known = {row.path for row in before.functions if row.passed_over}
    for row in status.functions:
        if row.passed_over and row.path not in known:
            yield Event(Reason.PATH_PASSED_OVER, f"Passed over {row.message}", warning=True)


def _passed_over(rows: list[MemberStatus]) -> list[str]:
    return [f"Passed over: {listed([row.path for row in rows], 3)}"] if rows else []


def readiness(applied: Applied, name: str) -> Condition:
    if failure := applied.failures.get(name):
        return _trouble(READY, failure)
    member = applied.found.get(name)
    return member.ready if member and name not in applied.pending else UNSEEN


def commit_status_of(
    function_set: FunctionSet, reading: SetReading, applied: Applied
) -> CommitStatus | None:
    """Of the manifests. Each Function that the commit changes reports its own rollout."""
    if reading.commit is None or (reading.problem and reading.problem.transient):
        return None
    context = f"gitfn/{function_set.metadata.namespace}/set/{function_set.metadata.name}"
    if problem := next(_own_problems(function_set, reading, applied), None):
        return CommitStatus(reading.commit, "failure", context, problem.message)
    changed = [name for name, it in applied.plan.wanted.items() if it.commit == reading.commit]
    if any(readiness(applied, name) is UNSEEN for name in changed):
        return None  # or the commit would be green until they have spoken
    passed = _passed_over(passed_over_rows(reading.folders)) if reading.folders else []
    held = [name for name in changed if applied.found[name].is_suspended]
    passed += [f"Suspended, so not rolled out: {listed(held, 3)}"] * bool(held)
    description = ". ".join(["The manifests are applied", *passed])
    return CommitStatus(reading.commit, "success", context, description)


def _own_problems(
    function_set: FunctionSet, reading: SetReading, applied: Applied
) -> Iterator[Problem]:
    if reading.problem:
        yield reading.problem
    if applied.plan.is_empty:
        spec, kept = function_set.spec, ", so nothing is pruned" if applied.plan.wanted else ""
        where = f"commit {reading.commit[:7]}" if reading.commit else "the checkout"
        yield Problem(
            Reason.SET_EMPTY,
            f"No folder of {where} that matches {', '.join(spec.paths)} holds a function.yaml"
            f"{kept}; add one, correct spec.paths, or set spec.allowEmpty",
        )
    for refusal in applied.plan.refusals:
        yield Problem(Reason.MANIFEST_REFUSED, refusal.message)
    yield from applied.failures.values()


def _members_problems(applied: Applied) -> Iterator[Problem]:
    for name in sorted(applied.plan.wanted.keys() - applied.failures.keys()):
        if (ready := readiness(applied, name)).status == "False":
            is_lasting = applied.found[name].is_stalled
            message = f"{name}: {ready.message}"
            yield Problem(Reason.FUNCTIONS_NOT_READY, message, transient=not is_lasting)


def _remarks(function_set: FunctionSet, applied: Applied) -> Iterator[str]:
    """What `Ready` adds to its message, whether it is true or not."""
    if waiting := applied.plan.waiting:
        yield f"Not pruned yet: {listed(waiting, 1)}"
    # Only the first, since guessing a name among thousands is slow.
    if warning := next(unmatched_overrides(function_set, applied.names), None):
        yield f"Warning: {warning}"


def _ready(
    function_set: FunctionSet, reading: SetReading, applied: Applied, commit: str | None
) -> Condition:
    def verdict(reason: Reason, message: str, *, is_ready: bool = False) -> Condition:
        truth = "True" if is_ready else "Unknown"
        return Condition.model_validate(
            {"type": READY, "status": truth, "reason": reason, "message": message}
        )

    wanted, is_suspended = applied.plan.wanted, function_set.spec.suspend
    if reading.folders is None and not is_suspended:
        return verdict(Reason.RESOLVING, "Waiting for the git host's answer")
    ready = sum(readiness(applied, name).status == "True" for name in wanted)
    if ready < len(wanted) or applied.is_cut_short:
        return verdict(Reason.PROGRESSING, f"{ready} of {len(wanted)} Functions are ready")
    summary = "1 Function is ready" if ready == 1 else f"{ready} Functions are ready"
    summary += f" at commit {commit[:7]}" if commit else ""
    # One that was rolled back because it failed is not ready.
    names = sorted(name for name in wanted if applied.found[name].is_rolled_back)
    held = f". Rolled back by hand: {listed(names)}" if names else ""
    if names := sorted(name for name in wanted if applied.found[name].is_suspended):
        held = f". Suspended, and taking no commits: {listed(names)}{held}"
    if is_suspended:
        message = f"{summary}, and no new commits are taken{held}"
        return verdict(Reason.SUSPENDED, message, is_ready=bool(commit or wanted))
    signer = reading.folders and reading.folders.signer
    summary += f", signed by {signer}" * bool(signer)
    return verdict(Reason.SERVING, summary + held, is_ready=True)


def _trouble(kind: str, problem: Problem, others: int = 0) -> Condition:
    more = f" (and {others} more in status.functions)" if others else ""
    message = problem.message[:_LONGEST_MESSAGE] + more
    truth = "True" if kind == STALLED else "False"
    return Condition.model_validate(
        {"type": kind, "status": truth, "reason": problem.reason, "message": message}
    )


def _dated(new: list[Condition], before: FunctionSetStatus, now: str) -> tuple[Condition, ...]:
    def since(condition: Condition) -> str | None:
        old = before.condition(condition.type)
        return old.last_transition_time if old and old.status == condition.status else now

    return tuple(each.edited(last_transition_time=since(each)) for each in new)


def _place(row: MemberStatus) -> tuple[str, str]:
    return row.name or "", row.path


def _shortened(rows: list[MemberStatus]) -> Iterator[MemberStatus]:
    left = _ALL_MESSAGES
    for row in rows:
        limit = _LONGEST_MESSAGE if left > 0 else _SHORT_MESSAGE
        left -= min(len(row.message or ""), limit)
        is_long = row.message and len(row.message) > limit
        yield row.edited(message=f"{(row.message or '')[:limit]}...") if is_long else row
