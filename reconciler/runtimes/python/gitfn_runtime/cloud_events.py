"""CloudEvents 1.0 over HTTP.

This does without the `cloudevents` library, because a Function's own version of it shadows the
runtime's, and its major versions share no module.
"""

import base64
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from .settings import Settings

STRUCTURED = "application/cloudevents+json"
_REQUIRED = ("type", "source", "id", "specversion")


class InvalidEvent(Exception):
    """A request claims to be a CloudEvent and is not one."""


def is_event(media_type: str, headers: Mapping[str, str]) -> bool:
    return media_type == STRUCTURED or ("ce-type" in headers and "ce-source" in headers)


def decode(media_type: str, headers: Mapping[str, str], body: bytes) -> dict[str, Any]:
    """The keys that a CloudEvent adds to the handler's `event`."""
    if media_type == STRUCTURED:
        attributes, data = _unwrap(body)
    else:
        names = (*_REQUIRED, "time", "eventtypeversion")
        attributes = {name: headers.get(f"ce-{name}") for name in names}
        data = _data_of(media_type, body)
    if missing := [name for name in _REQUIRED if not attributes.get(name)]:
        raise InvalidEvent(f"the CloudEvent lacks {', '.join(missing)}")

    fields = {f"ce-{name}": attributes[name] for name in _REQUIRED}
    fields["ce-time"] = attributes.get("time") or _now()
    if attributes.get("eventtypeversion") is not None:
        fields["ce-eventtypeversion"] = attributes["eventtypeversion"]
    return fields | {"data": data}


def envelope(attributes: Mapping[str, Any], data: Any) -> dict[str, Any]:
    """A new event in structured mode."""
    import uuid

    event = {"specversion": "1.0", "id": str(uuid.uuid4()), "time": _now(), **attributes}
    if isinstance(data, bytes | bytearray | memoryview):
        event["data_base64"] = base64.b64encode(data).decode()
    elif data is not None:
        event["data"] = data
    return event


def publish(event: Any, settings: Settings) -> Any:
    """Returns the publisher's reply. Raises `requests.HTTPError` unless it took the event."""
    import requests

    if not settings.publisher:
        raise RuntimeError("set PUBLISHER_PROXY_ADDRESS to the URL that takes CloudEvents")
    reply = requests.post(
        settings.publisher,
        data=json.dumps(event),
        headers={"Content-Type": STRUCTURED},
        timeout=settings.timeout or None,
    )
    if reply.request.method != "POST":  # most redirects turn it into a GET, with no body
        reply = reply.history[0]
    if reply.status_code // 100 != 2:
        message = f"the publisher answered {reply.status_code}, so the event was not sent"
        raise requests.HTTPError(message, response=reply)
    return reply


def _unwrap(body: bytes) -> tuple[dict[str, Any], Any]:
    event = _data_of(STRUCTURED, body)
    if not isinstance(event, dict):
        raise InvalidEvent("a structured CloudEvent must be a JSON object")
    if "data_base64" not in event:
        return event, event.get("data")
    try:
        payload = base64.b64decode(event["data_base64"])
    except (TypeError, ValueError) as error:
        raise InvalidEvent("the CloudEvent's data_base64 is not base64") from error
    content_type = str(event.get("datacontenttype") or "")
    return event, _data_of(content_type.partition(";")[0].strip().lower(), payload)


def _data_of(media_type: str, payload: bytes) -> Any:
    """Parsed if its type is JSON's, or if it has no type and is JSON; else the bytes."""
    if not payload:
        return None
    if media_type and not media_type.endswith(("/json", "+json")):
        return payload
    try:
        return json.loads(payload)
    except (ValueError, RecursionError) as error:
        if media_type:
            raise InvalidEvent("the CloudEvent holds invalid JSON") from error
        return payload


def _now() -> str:
    return datetime.now(UTC).isoformat()
