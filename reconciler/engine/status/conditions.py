"""The conditions: Kyma's two, Ready and Stalled for kstatus, and Proven."""

from collections.abc import Iterable
from typing import Literal

from reconciler.api.function.revision import Revision
from reconciler.api.function.status import Condition, Failure, FunctionStatus
from reconciler.api.reasons import CONFIGURATION_READY, PROVEN, READY, RUNNING, STALLED, Reason
from reconciler.api.runtimes import BUILT_IN
from reconciler.engine.facts import Facts
from reconciler.engine.platform import Problem, Stage
from reconciler.engine.status.triggers import least_ready
from reconciler.engine.timestamps import stamp
from reconciler.projects.install_notes import warnings_of

_OURS = (CONFIGURATION_READY, RUNNING, READY, PROVEN, STALLED)
_MESSAGE_LENGTH = 4096

_Truth = Literal["True", "False", "Unknown"]
_Verdict = tuple[_Truth, str, str]


def conditions_of(facts: Facts) -> tuple[Condition, ...]:
    source_problem = facts.reading.problem if facts.reading.answered else _carried_over(facts)
    problems = [
        problem
        for problem in (
            source_problem,
            facts.obstacle,
            *_rollout_problems(facts),
            facts.routing.problem,
        )
        if problem
    ]
    running = _running(facts)
    verdicts = {
        CONFIGURATION_READY: _configuration(facts, source_problem),
        RUNNING: running,
        READY: _trouble("False", problems[0]) if problems else _ready(facts, running),
    }
    if verdicts[READY][0] == "True" and (trigger := least_ready(facts)):
        verdicts[READY] = (trigger.ready, trigger.reason, trigger.sentence)
    if facts.state.newest or facts.state.failed:
        verdicts[PROVEN] = _proven(facts)
    if lasting := [problem for problem in problems if not problem.transient]:
        verdicts[STALLED] = _trouble("True", lasting[0])
    return _merge(facts.before, verdicts, stamp(facts.now))


def refusal(before: FunctionStatus, problem: Problem, now: str) -> tuple[Condition, ...]:
    """For a spec that cannot be acted on. What runs is left alone, and so is what is said of it."""
    verdicts: dict[str, _Verdict] = {
        CONFIGURATION_READY: ("False", Reason.INVALID_FUNCTION_SPEC, problem.message)
    }
    for known in filter(None, map(before.condition, (RUNNING, PROVEN))):
        verdicts[known.type] = (known.status, known.reason, known.message)
    verdicts |= {READY: _trouble("False", problem), STALLED: _trouble("True", problem)}
    return _merge(before, verdicts, now)


def _carried_over(facts: Facts) -> Problem | None:
    """Until git answers, as after a restart, the last answer stands."""
    configuration, ready, stalled = map(
        facts.before.condition, (CONFIGURATION_READY, READY, STALLED)
    )
    if facts.resolving or not (configuration and ready):
        return None
    if configuration.reason != Reason.SOURCE_UPDATE_FAILED:
        return None
    lasting = stalled is not None and stalled.message == ready.message
    return Problem(ready.reason, configuration.message, transient=not lasting)


def _rollout_problems(facts: Facts) -> Iterable[Problem]:
    state, fault = facts.state, facts.workload.fault
    if state.failed:
        yield Problem(state.failed.reason, _taken_back(facts, state.failed))
    if state.candidate and (cause := facts.candidate_fault):
        message = f"{_sentence(state.candidate.title)} cannot be tested yet: {cause.message}"
        yield Problem(cause.reason, message, transient=True)
    if fault and state.target:
        message = _does_not_start(facts, state.target, fault)
        yield Problem(fault.reason, message, transient=fault.transient)
    if state.alarm and state.alarm.is_about_calls:
        yield Problem(state.alarm.reason, _sentence(state.alarm.message), transient=True)


def _taken_back(facts: Facts, failed: Failure) -> str:
    target = facts.state.target
    if target is None:
        instead = "nothing is serving"
        if facts.state.inherited:
            instead = "the Deployment as Kyma's controller left it is serving"
    elif failed.took_traffic:
        instead = f"was taken back to {target.title}"
    else:
        instead = f"{target.title} is serving"
    return f"{_sentence(failed.revision.title)} failed, and {instead}: {failed.message}"


def _proven(facts: Facts) -> _Verdict:
    """Speaks of the newest revision, so that a pipeline never takes an older one's proof."""
    state = facts.state
    if state.failed:
        return ("False", state.failed.reason, _taken_back(facts, state.failed))
    is_changing = state.candidate or facts.is_behind or facts.resolving
    if facts.proof and not (is_changing and facts.proof.status == "True"):
        return (facts.proof.status, facts.proof.reason, _sentence(facts.proof.message))
    if facts.function.spec.replicas == 0:
        return ("Unknown", Reason.SCALED_TO_ZERO, "It is judged once it has a replica")
    return ("Unknown", Reason.PROGRESSING, "Probation starts with the first ready replica")


def _does_not_start(facts: Facts, target: Revision, fault: Problem) -> str:
    older_serve = facts.workload.available > facts.workload.ready
    meanwhile = ", and what ran before keeps serving" if older_serve else ""
    return f"{_sentence(target.title)} does not start{meanwhile}: {fault.message}"


def _configuration(facts: Facts, source_problem: Problem | None) -> _Verdict:
    if source_problem:
        return ("False", Reason.SOURCE_UPDATE_FAILED, source_problem.message)
    message, latest = "Function configured", facts.state.latest
    if warnings := list(_warnings(facts)):
        message = f"Warning: {message}, but {'; and '.join(warnings)}"
    if latest and latest.signer:
        message += f". {_sentence(latest.title)} is signed by {latest.signer}"
    return ("True", Reason.FUNCTION_SPEC_VALIDATED, message)


def _warnings(facts: Facts) -> Iterable[str]:
    spec = facts.function.spec
    name = spec.runtime or ""
    if name in BUILT_IN and BUILT_IN[name].deprecated:
        yield f"the runtime {name} is deprecated"
    if spec.signature and spec.source.image:
        yield "spec.signature has no effect on spec.source.image; remove it"
    if why_not := facts.bedtime.why_not:
        yield f"it does not sleep: {why_not}"
    yield from warnings_of(facts.function, facts.state.newest, facts.language)


def _running(facts: Facts) -> _Verdict:
    workload, target = facts.workload, facts.state.target
    if obstacle := facts.workload_obstacle:
        reason = (
            Reason.SERVICE_FAILED
            if obstacle.reason == Reason.SERVICE_FAILED
            else Reason.DEPLOYMENT_FAILED
        )
        return ("False", reason, obstacle.message)
    if target is None:
        if workload.available:
            return ("True", Reason.DEPLOYMENT_READY, "Serving as it was before")
        return ("Unknown", Reason.DEPLOYMENT_WAITING, "There is no revision to run yet")
    if workload.fault:
        message = _does_not_start(facts, target, workload.fault)
        if workload.available:
            return ("Unknown", Reason.DEPLOYMENT_WAITING, message)
        return ("False", Reason.DEPLOYMENT_FAILED, message)
    if sleeping := _sleeping(facts, _sentence(target.title)):
        return sleeping
    if facts.edits_wait and workload.outdated and workload.available:
        return ("True", Reason.DEPLOYMENT_READY, "Serving as before: edits wait for their source")
    if facts.queued and workload.outdated:
        message = f"{_sentence(target.title)} waits for other Functions to finish rolling"
        return ("Unknown", Reason.DEPLOYMENT_WAITING, message)
    if workload.stage is Stage.SETTLED:
        return (
            "True",
            Reason.DEPLOYMENT_READY,
            f"Deployment {facts.function.metadata.name} is ready",
        )
    reason = {
        Stage.CREATING: Reason.DEPLOYMENT_CREATED,
        Stage.UPDATING: Reason.DEPLOYMENT_UPDATED,
        Stage.STARTING: Reason.DEPLOYMENT_WAITING
        if workload.available
        else Reason.MIN_REPLICAS_NOT_AVAILABLE,
    }[workload.stage]
    return ("Unknown", reason, f"Starting {target.title}")


def _sleeping(facts: Facts, title: str) -> _Verdict | None:
    if facts.bedtime.is_asleep:
        return ("True", Reason.ASLEEP, f"{title} is asleep, and starts with the next call")
    if facts.bedtime.is_waking and not facts.workload.outdated:
        return ("True", Reason.WAKING, f"{title} is starting, and calls wait for it")
    return None


def _ready(facts: Facts, running: _Verdict) -> _Verdict:
    target, spec = facts.state.target, facts.function.spec
    if facts.resolving:
        return ("Unknown", Reason.RESOLVING, "Waiting for the git host's answer")
    if target is None and spec.suspend:
        return ("Unknown", Reason.SUSPENDED, "spec.suspend is true, so no revision was fetched")
    if candidate := facts.state.candidate:
        return _testing(facts, _sentence(candidate.title))
    if target is None or running[0] != "True":
        return ("Unknown", Reason.PROGRESSING, running[2])
    if facts.is_behind:
        return ("Unknown", Reason.PROGRESSING, f"Serving {target.title}, and a newer one is next")
    if facts.routing.awaits:
        return ("Unknown", Reason.PROGRESSING, facts.routing.awaits)
    return _at_rest(facts, target, running)


def _at_rest(facts: Facts, target: Revision, running: _Verdict) -> _Verdict:
    spec, serving = facts.function.spec, f"Serving {target.title}"
    if facts.state.hold:
        return ("True", Reason.ROLLED_BACK, f"{serving} until its files change or it is resumed")
    if spec.suspend:
        held = ", nor the edits that came with a new source" if facts.edits_wait else ""
        return ("True", Reason.SUSPENDED, f"{serving}, and taking no new commits{held}")
    if spec.replicas == 0:
        return (
            "True",
            Reason.SCALED_TO_ZERO,
            f"{_sentence(target.title)} starts with the next replica",
        )
    if running[1] in (Reason.ASLEEP, Reason.WAKING):
        return running
    return ("True", Reason.SERVING, serving)


def _testing(facts: Facts, title: str) -> _Verdict:
    if facts.function.spec.replicas == 0:
        return ("True", Reason.SCALED_TO_ZERO, f"{title} is tested once a replica is wanted")
    if facts.queued:
        return ("Unknown", Reason.PROGRESSING, f"{title} waits for other Functions to roll")
    return ("Unknown", Reason.PROGRESSING, f"{title} is taking its smoke tests")


def _trouble(truth: _Truth, problem: Problem) -> _Verdict:
    return (truth, problem.reason, problem.message)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _merge(
    before: FunctionStatus, verdicts: dict[str, _Verdict], now: str
) -> tuple[Condition, ...]:
    """Keep the time of each condition whose status is unchanged, and others' conditions."""
    merged = []
    for kind, (truth, reason, message) in verdicts.items():
        old = before.condition(kind)
        merged.append(
            Condition(
                type=kind,
                status=truth,
                reason=reason,
                message=message[:_MESSAGE_LENGTH],
                last_transition_time=old.last_transition_time
                if old and old.status == truth
                else now,
            )
        )
    return (*merged, *(other for other in before.conditions if other.type not in _OURS))
