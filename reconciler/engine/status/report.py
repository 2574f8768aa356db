"""The status that follows from a pass, and the Events that follow from a change of status."""

from auth import redact_url
from reconciler.api.function.revision import Revision
from reconciler.api.function.status import FunctionStatus, GitRepositoryStatus
from reconciler.api.reasons import CONFIGURATION_READY, PROVEN, READY, RUNNING, Reason
from reconciler.engine.facts import Facts
from reconciler.engine.platform import Event
from reconciler.engine.status.conditions import conditions_of
from reconciler.engine.status.triggers import trigger_events

_ROUTINE_PROOF = (
    Reason.PROGRESSING,
    Reason.ON_PROBATION,
    Reason.SCALED_TO_ZERO,
    Reason.PROBATION_OFF,
)


def status_of(facts: Facts) -> FunctionStatus:
    function, before = facts.function, facts.before
    git = _git_repository(facts)
    changes = {
        "observed_generation": function.metadata.generation,
        "conditions": conditions_of(facts),
        "url": facts.routing.url,
        "git_repository": git,
        "commit": git and git.commit,
        "base_dir": git and git.base_dir,
        "reference": git and git.reference,
        "history": facts.history,
        "last_handled_sync_at": facts.reading.sync_token or before.last_handled_sync_at,
        "replicas": facts.workload.replicas or None,
        "pod_selector": facts.workload.details.get("podSelector"),
        "rollout": facts.state,
        "triggers": facts.triggers or None,
    }
    if facts.target_serves and not facts.workload.outdated:
        details = FunctionStatus.model_validate(facts.workload.details)
        changes |= {name: getattr(details, name) for name in details.model_fields_set}
        changes["runtime"] = function.spec.runtime
        changes["function_annotations"] = function.spec.annotations or None
    return before.model_copy(update=changes)


def _git_repository(facts: Facts) -> GitRepositoryStatus | None:
    """The URL, folder and reference are those that the serving commit came from."""
    git, known = facts.function.spec.source.git_repository, facts.before.git_repository
    reading, state = facts.reading, facts.state
    serving = _serving(facts)
    if git is None:
        return None if facts.target_serves else known
    wanted = {"url": redact_url(git.url), "base_dir": git.base_dir, "reference": git.reference}
    known = known or GitRepositoryStatus(url=redact_url(git.url))
    changes = {"url": redact_url(known.url), "commit": serving.commit if serving else known.commit}
    is_elsewhere = known.model_copy(update=wanted) != known
    if reading.commit or (reading.problem and is_elsewhere):
        changes["latest_commit"] = reading.commit
    follows_source = reading.commit and not (reading.problem or state.failed or state.hold)
    if known.commit is None or (facts.target_serves and follows_source):
        changes |= wanted
    return known.model_copy(update=changes)


def _serving(facts: Facts) -> Revision | None:
    """What every request reaches, if that is known. It may have lost its turn as it got ready."""
    if facts.target_serves:
        return facts.state.target
    digests = {each.digest for each in facts.workload.instances if each.is_ready}
    before = facts.before
    named = [each for each in before.history if each.commit == before.commit]
    known = (*named, *facts.history, before.rollout and before.rollout.target)
    return next((each for each in known if each and {each.digest} == digests), None)


def events_between(before: FunctionStatus, after: FunctionStatus) -> list[Event]:
    """One Event for each change of Kyma's conditions, as there, and for each cause of trouble."""
    events: list[Event] = []
    for kind in (CONFIGURATION_READY, RUNNING, READY):
        old, new = before.condition(kind), after.condition(kind)
        if new is None or (old and (old.reason, old.message) == (new.reason, new.message)):
            continue
        if kind == READY:
            configuration = after.condition(CONFIGURATION_READY)
            if new.status != "False" or (configuration and configuration.message == new.message):
                continue
            events = [event for event in events if event.message != new.message]
        warning = new.status == "False" or new.message.startswith("Warning")
        events.append(Event(new.reason, new.message, warning))

    old, new = before.condition(PROVEN), after.condition(PROVEN)
    if old and new and old.reason != new.reason and new.reason not in _ROUTINE_PROOF:
        is_said = any(event.message == new.message for event in events)
        events += [] if is_said else [Event(new.reason, new.message, new.status != "True")]
    events += trigger_events(before, after)
    return _with_change_of_target(events, before, after)


def _with_change_of_target(
    events: list[Event], before: FunctionStatus, after: FunctionStatus
) -> list[Event]:
    old_target = before.rollout.target if before.rollout else None
    state = after.rollout
    if state and (target := state.target) and not target.is_same(old_target):
        if state.failed:
            events.append(Event(Reason.ROLLED_BACK, f"Back to {target.title}", warning=True))
        elif not state.hold:
            subject = f": {target.subject}" if target.subject else ""
            events.insert(0, Event(Reason.SOURCE_UPDATED, f"Rolling out {target.title}{subject}"))
    return events
