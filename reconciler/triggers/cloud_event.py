"""A Kafka record as a CloudEvent in HTTP's binary mode, and as a dead letter."""

import re
import string
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Protocol
from urllib.parse import quote_from_bytes

from reconciler.api.media_types import media_type_of

EVENT_TYPE = "dev.gitfn.kafka.message"

Headers = Sequence[tuple[str, bytes | None]]

_EPOCH = datetime.fromtimestamp(0, UTC)
_YEAR_10000_MS = 253_402_300_800_000
# As CloudEvents' binding to HTTP has it. A comma is escaped too, since it parts repeated headers.
_AS_THEY_ARE = "".join(each for each in string.punctuation if each not in '"%,')
_NOT_IN_A_NAME = re.compile("[^a-z0-9]")
_ONE_LINE = re.compile(rb"[!-~]([ -~]{0,510}[!-~])?")
_PASSED_ON = ("content-type", "traceparent", "tracestate")
_DEAD_LETTER = "gitfn-"


class Message(Protocol):
    topic: str
    partition: int
    offset: int
    timestamp: int | None
    key: bytes | None
    value: bytes | None
    headers: Headers


def headers_for(message: Message, source: str) -> dict[str, str]:
    """A message's ID is the same in each delivery, so that a handler can tell a repeat."""
    fields = {
        "ce-specversion": "1.0",
        "ce-type": EVENT_TYPE,
        "ce-source": f"{source}#{message.topic}",
        "ce-id": f"partition:{message.partition}/offset:{message.offset}",
    }
    if message.timestamp is not None and 0 <= message.timestamp < _YEAR_10000_MS:
        moment = _EPOCH + timedelta(milliseconds=message.timestamp)
        fields["ce-time"] = f"{moment.isoformat(timespec='milliseconds')[:-6]}Z"
    if message.headers:
        fields |= _from_record_headers(message.headers)
    fields["ce-topic"] = message.topic
    fields["ce-partition"] = str(message.partition)
    fields["ce-offset"] = str(message.offset)
    if message.key is not None:
        fields["ce-key"] = _escaped(message.key)
    if message.value is None:
        fields["ce-tombstone"] = "true"
    if "content-type" not in fields:
        fields["content-type"] = media_type_of(message.value or b"")
    return fields


def dead_letter_headers(message: Message, cause: str, reply: bytes, calls: int) -> Headers:
    """The message's own, less those of an earlier time among the dead letters, and then ours."""
    ours = {
        "topic": message.topic.encode(),
        "partition": b"%d" % message.partition,
        "offset": b"%d" % message.offset,
        "cause": cause.encode(),
        "reply": reply,
        "calls": b"%d" % calls,
    }
    added = {_DEAD_LETTER + name: value for name, value in ours.items()}
    return [*(each for each in message.headers if each[0] not in added), *added.items()]


def _from_record_headers(headers: Headers) -> dict[str, str]:
    """A record that is a CloudEvent already keeps its attributes."""
    is_event = any(name == "ce_specversion" for name, _ in headers)
    fields: dict[str, str] = {}
    for written, value in headers:
        name, text = written.lower(), _escaped(value or b"")
        if is_event and name.startswith("ce_") and text:
            fields["ce-" + _NOT_IN_A_NAME.sub("", name[3:])] = text
            continue
        if name in _PASSED_ON and value and _ONE_LINE.fullmatch(value):
            fields[name] = value.decode()
        field = "ce-kafkaheader" + _NOT_IN_A_NAME.sub("", name)
        fields[field] = f"{fields[field]},{text}" if field in fields else text
    return fields


def _escaped(value: bytes) -> str:
    return quote_from_bytes(value, _AS_THEY_ARE)
