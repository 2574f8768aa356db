"""`spec.triggers` and `status.triggers`: messages that become calls."""

from typing import Annotated, Literal, Self

from pydantic import Field

from reconciler.api.kubernetes.names import DnsLabel, ObjectName
from reconciler.api.model import Closed, Int32, Model, Rule, matching
from reconciler.api.reasons import Reason

MOST_TRIGGERS = 16

_Broker = Annotated[
    str,
    Field(max_length=261),
    matching(
        r"([-A-Za-z0-9._]+|\[[0-9A-Fa-f:.]+\]):[1-9][0-9]{0,4}",
        "must be one HOST:PORT, such as kafka:9092, with no scheme",
    ),
]
_KafkaName = Annotated[
    str,
    Field(max_length=249),
    matching("[-A-Za-z0-9._]+", "must be letters, digits, '.', '_' and '-'"),
]
_NO_LOOP = Rule(
    "deadLetterTopic must differ from topic, or a failed message would come back for ever",
    "!has(self.deadLetterTopic) || self.deadLetterTopic != self.topic",
    lambda kafka: kafka.dead_letter_topic != kafka.topic,
)


class KafkaSource(Closed):
    brokers: Annotated[list[_Broker], Field(min_length=1, max_length=16)]
    """Where to ask for the cluster's brokers, each as HOST:PORT."""
    topic: _KafkaName
    """The topic whose messages become calls."""
    secret_name: ObjectName | None = None
    """A Secret with the TLS and SASL settings. Without one, the connection is plain."""
    group: _KafkaName | None = None
    """The consumer group. Defaults to gitfn.NAMESPACE.FUNCTION.TRIGGER.INSTALLATION."""
    start_at: Literal["latest", "earliest"] = "latest"
    """Begin with the messages since the trigger was added (latest, the default), or with all."""
    retries: Annotated[Int32, Field(ge=0, le=1000)] = 3
    """How often a failed call is repeated before its message is given up. Defaults to 3."""
    dead_letter_topic: _KafkaName | None = None
    """Takes the messages that are given up. Without one, their partition waits."""


class Trigger(Closed):
    name: DnsLabel
    """Unique within the Function."""
    kafka: Annotated[KafkaSource, _NO_LOOP]
    """A Kafka topic."""


class Subscription(Model):
    """What is remembered of a trigger, so that it finds its place in the topic again."""

    trigger: str
    topic: str
    group: str
    """Its consumer group, unless the spec names one."""
    since: str | None = None
    """From when its messages are wanted. Absent for a trigger that is older than this record."""
    former_group: str | None = None
    """A group that may have read the topic in its place. What that left unread is wanted too."""


class TriggerStatus(Model):
    """Whether a trigger's messages reach the Function."""

    name: str
    ready: Literal["True", "False", "Unknown"]
    reason: str
    message: str = ""

    @classmethod
    def starting(cls, name: str) -> Self:
        message = "its consumer is starting"
        return cls(name=name, ready="Unknown", reason=Reason.CONNECTING, message=message)

    @property
    def sentence(self) -> str:
        return f"Trigger {self.name}: {self.message}"
