"""What consumers are told of a rollout, and what status says of them."""

from collections.abc import Iterator, Mapping

from reconciler.api.function.status import FunctionStatus
from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.model import fingerprint
from reconciler.api.printable import printable
from reconciler.api.reasons import READY, Reason
from reconciler.engine.facts import Facts
from reconciler.engine.platform import ConsumerHint, Event
from reconciler.engine.rollout.history import last_proven

_REASON_LENGTH = 64
_MESSAGE_LENGTH = 1024


def hint_of(facts: Facts) -> ConsumerHint:
    state, workload = facts.state, facts.workload
    is_rolling = any(not instance.is_current for instance in workload.instances)
    may_go_back = (
        facts.proof is not None
        and facts.proof.reason == Reason.ON_PROBATION
        and state.target is not None
        and last_proven(state, facts.history, besides=state.target) is not None
    )
    ready = sorted(each.name for each in workload.instances if each.is_current and each.is_ready)
    return ConsumerHint(is_in_doubt=is_rolling or may_go_back, replicas=fingerprint(*ready))


def may_change_triggers(facts: Facts) -> bool:
    """A new topic's messages must not reach the code from before it."""
    instances = facts.workload.instances
    return not (facts.edits_wait or any(it.is_ready and not it.is_current for it in instances))


def trigger_statuses(facts: Facts, seen: Mapping[str, TriggerStatus]) -> tuple[TriggerStatus, ...]:
    """Until a consumer is heard, as after a change of leader, what was last said of it stands."""
    spec, before = facts.function.spec, facts.before
    is_same_spec = before.observed_generation == facts.function.metadata.generation
    known = {each.name: each for each in before.triggers or () if is_same_spec} | dict(seen)

    def status_of(name: str) -> TriggerStatus:
        starting = TriggerStatus.starting(name)
        if spec.replicas == 0:
            return starting.edited(reason=Reason.SCALED_TO_ZERO, message="it waits for a replica")
        if facts.state.target is None:
            return starting.edited(message="there is no revision to call yet")
        found = known.get(name, starting)
        if found == starting and not may_change_triggers(facts):
            return starting.edited(message="it waits for the rollout to end")
        return found.edited(
            reason=printable(found.reason, keep="")[:_REASON_LENGTH],
            message=printable(found.message, keep="")[:_MESSAGE_LENGTH],
        )

    return tuple(status_of(trigger.name) for trigger in spec.triggers)


def least_ready(facts: Facts) -> TriggerStatus | None:
    """The trigger that keeps a Function from being Ready."""
    unready = [each for each in facts.triggers if each.ready != "True"]
    if facts.function.spec.replicas == 0:
        return None
    return min(unready, key=lambda each: each.ready != "False", default=None)


def trigger_events(before: FunctionStatus, after: FunctionStatus) -> Iterator[Event]:
    """One for each change that the Ready condition does not tell of."""
    ready = after.condition(READY)
    for trigger in after.triggers or ():
        is_news = trigger not in (before.triggers or ()) and trigger.ready != "Unknown"
        if is_news and not (ready and ready.message == trigger.sentence):
            yield Event(trigger.reason, trigger.sentence, trigger.reason != Reason.CONSUMING)
