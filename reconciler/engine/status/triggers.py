"""What status says of a Function's triggers."""

from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.printable import printable
from reconciler.api.reasons import Reason
from reconciler.engine.status.outcome import Outcome

_REASON_LENGTH = 64
_MESSAGE_LENGTH = 1024


def trigger_statuses(outcome: Outcome) -> tuple[TriggerStatus, ...]:
    """Until a consumer is heard, as after a change of leader, what was last said of it stands."""
    desired, before = outcome.decision.desired, outcome.inputs.before
    is_same_spec = before.observed_generation == desired.function.metadata.generation
    known = {each.name: each for each in before.triggers or () if is_same_spec}
    known |= outcome.inputs.observed.triggers

    def status_of(name: str) -> TriggerStatus:
        starting = TriggerStatus.starting(name)
        if outcome.is_off:
            return starting.edited(reason=Reason.SCALED_TO_ZERO, message="it waits for a replica")
        if desired.stable is None:
            return starting.edited(message="there is no revision to call yet")
        found = known.get(name, starting)
        if found == starting and not desired.consumer.may_change:
            return starting.edited(message="it waits for the rollout to end")
        return found.edited(
            reason=printable(found.reason, keep="")[:_REASON_LENGTH],
            message=printable(found.message, keep="")[:_MESSAGE_LENGTH],
        )

    return tuple(status_of(trigger.name) for trigger in desired.function.spec.triggers)
