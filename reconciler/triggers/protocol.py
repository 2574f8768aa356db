"""What a consumer is told, and what it tells. A controller may be a release ahead of it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, Self

from pydantic import AwareDatetime, Field

from reconciler.api.function.spec import Function
from reconciler.api.function.triggers import MOST_TRIGGERS, Subscription, Trigger, TriggerStatus
from reconciler.api.model import Model

PLAN_VARIABLE = "GITFN_CONSUMER"
SECRETS_FOLDER = "/var/run/gitfn/triggers"
REPORT_PORT = 8080
REPORT_PATH = "/report"
PUBLISH_PORT = 8081
"""On loopback, so that it takes the right to forward the pod's ports."""
MESSAGE_BYTES = 8 * 2**20


class ConsumerPlan(Model):
    namespace: str
    function: str
    url: str
    triggers: tuple[Trigger, ...]
    """Each names its group."""
    since: dict[str, AwareDatetime] = Field(default_factory=dict)
    """By trigger: where `latest` begins. One that is not here begins at the earliest message."""
    former_groups: dict[str, str] = Field(default_factory=dict)
    """By trigger: a group whose unread messages are wanted, even if they are older than that."""
    uid: str = ""
    """The Function's. Other callers do not know it, and so cannot hold up a partition's calls."""
    prints_dead_letters: bool = False

    @classmethod
    def of(cls, function: Function, subscriptions: Mapping[str, Subscription], url: str) -> Self:
        """`subscriptions` has one for each trigger."""
        triggers, since, former_groups = [], {}, {}
        for trigger in function.spec.triggers:
            subscription = subscriptions[trigger.name]
            kafka = trigger.kafka.edited(group=trigger.kafka.group or subscription.group)
            triggers.append(trigger.edited(kafka=kafka))
            if subscription.since:
                since[trigger.name] = datetime.fromisoformat(subscription.since)
            if subscription.former_group:
                former_groups[trigger.name] = subscription.former_group
        return cls(
            namespace=function.metadata.namespace,
            function=function.metadata.name,
            url=url,
            triggers=tuple(triggers),
            since=since,
            former_groups=former_groups,
            uid=function.metadata.uid,
        )


class MessageCounts(Model):
    """Since the consumer started."""

    delivered: int = Field(0, ge=0, lt=2**53)
    dead_lettered: int = Field(0, ge=0, lt=2**53)
    expired: int = Field(0, ge=0, lt=2**63)
    failed_calls: int = Field(0, ge=0, lt=2**53)


class TriggerReport(Model):
    status: TriggerStatus
    lag: int | None = Field(None, ge=0, lt=2**63)
    counts: MessageCounts | None = None


class ConsumerReport(Model):
    version: Literal[1] = 1
    triggers: tuple[TriggerReport, ...] = Field(max_length=MOST_TRIGGERS)


class NewMessage(Model):
    """A message to publish."""

    model_config = Model.model_config | {"ser_json_bytes": "base64", "val_json_bytes": "base64"}

    value: bytes
    key: bytes | None = None
    headers: tuple[tuple[str, bytes], ...] = ()
    partition: int | None = None
