"""CloudEvents in and out."""

import base64
import json
import subprocess
from datetime import datetime

import pytest

from tests.runtimes.harness import interpreter

JSON = "application/json"
STRUCTURED = "application/cloudevents+json"
ATTRIBUTES = {"specversion": "1.0", "type": "order.created.v1", "source": "shop", "id": "1"}
HEADERS = {f"ce-{name}": value for name, value in ATTRIBUTES.items()}

READ_WITH_THE_SDK = """
import json, sys
from cloudevents.v1.http import from_http
event = from_http(*json.load(sys.stdin))
json.dump({**event.get_attributes(), "data": event.data}, sys.stdout)
"""


def published(sink, mark):
    (request,) = (request for request in sink.at("/publish") if mark.encode() in request.body)
    assert request.headers["content-type"].startswith(STRUCTURED)
    return request


def test_time_defaults_to_now_and_only_known_extensions_show(server):
    headers = HEADERS | {"ce-eventtypeversion": "v1", "ce-other": "x"}

    fields = server.post("/fields", '{"n": 1}', JSON, headers).json

    assert datetime.fromisoformat(fields.pop("ce-time")).tzinfo
    if server.language == "nodejs":
        assert fields.pop("ce-datacontenttype") == JSON
    assert fields == HEADERS | {"ce-eventtypeversion": "v1", "data": {"n": 1}}


def test_binary_data_stays_binary_in_both_modes(server):
    structured = json.dumps(ATTRIBUTES | {"data_base64": "/wA="})

    replies = [
        server.post("/fields", b"\xff\x00", "application/octet-stream", HEADERS),
        server.post("/fields", structured, STRUCTURED),
    ]

    assert [reply.json["data"] for reply in replies] == [{"bytes": "ff00"}] * 2


@pytest.mark.parametrize("text", ["words", "YWJj", ""])
def test_a_string_in_a_structured_event_stays_a_string(server, text):
    event = json.dumps(ATTRIBUTES | {"datacontenttype": "text/plain", "data": text})

    assert server.post("/fields", event, STRUCTURED).json["data"] == text


def test_a_json_string_in_a_binary_event_is_parsed_once(server):
    assert server.post("/fields", '"[1]"', JSON, HEADERS).json["data"] == "[1]"


@pytest.mark.parametrize(
    ("content_type", "payload", "data"),
    [
        ("text/plain; charset=utf-8", b"1.10", {"bytes": b"1.10".hex()}),
        ("application/octet-stream", b"[1]", {"bytes": b"[1]".hex()}),
        ("Application/vnd.api+JSON; charset=utf-8", b"1.10", 1.1),
        (None, b"[1]", [1]),
        (None, b"[1", {"bytes": b"[1".hex()}),
    ],
)
def test_python_goes_by_the_type_of_the_data_in_both_modes(shared, content_type, payload, data):
    server = shared("python")
    headers = HEADERS | ({"Content-Type": content_type} if content_type else {})
    encoded = {"datacontenttype": content_type, "data_base64": base64.b64encode(payload).decode()}

    replies = [
        server.call("/fields", "POST", payload, headers),
        server.post("/fields", json.dumps(ATTRIBUTES | encoded), STRUCTURED),
    ]

    assert [reply.json["data"] for reply in replies] == [data] * 2


def test_data_that_claims_to_be_json_and_is_not_gets_400(server):
    assert server.post("/fields", "[1", JSON, HEADERS).status == 400


def test_an_event_without_data_keeps_its_attributes(server):
    fields = server.call("/fields", "POST", headers=HEADERS).json

    assert (fields["ce-type"], fields.get("data")) == ("order.created.v1", None)


def test_an_incomplete_event_is_refused_by_name(server):
    reply = server.post("/fields", "{}", JSON, {"ce-type": "a", "ce-source": "b"})

    assert reply.status == 400
    assert "the CloudEvent lacks id, specversion" in reply.text


@pytest.mark.parametrize("body", ["", "null", "[]", "{broken", "[" * 100_000], ids=range(5))
def test_a_malformed_structured_event_gets_400(server, body):
    assert server.post("/fields", body, STRUCTURED).status == 400


def test_an_emitted_event_is_one_that_the_sdk_reads(server, sink):
    mark = f"emitted-by-{server.language}"

    assert server.post(f"/emit?id={mark}", '{"n": 1}', JSON).status == 200

    request = published(sink, mark)
    message = json.dumps([request.headers, request.body.decode()])
    command = [interpreter("python"), "-c", READ_WITH_THE_SDK]
    event = json.loads(subprocess.check_output(command, input=message, text=True))
    expected = {"type": "order.paid.v1", "source": "shop", "subject": mark, "data": {"n": 1}}
    assert event.items() >= expected.items()


def test_a_response_event_takes_after_the_incoming_one(server, sink):
    mark = f"answered-by-{server.language}"

    server.post(f"/publish?id={mark}", "{}", JSON, HEADERS | {"ce-eventtypeversion": "v1"})

    assert json.loads(published(sink, mark).body) == {
        "type": "answer",
        "source": "shop",
        "eventtypeversion": "v1",
        "specversion": "1.0",
        "id": mark,
        "data": "yes",
        "datacontenttype": "text/plain",
    }


@pytest.mark.parametrize("method", ["emit", "publish"])
@pytest.mark.parametrize(("answer", "status"), [(202, 200), (307, 200), (302, 500), (503, 500)])
def test_an_event_that_the_publisher_did_not_take_fails_the_call(server, method, answer, status):
    assert server.post(f"/{method}?id=answer-{answer}", "{}", JSON, HEADERS).status == status


def test_emitting_without_a_publisher_names_the_variable(start, language):
    server = start(language)

    assert server.post("/emit?id=1", "{}", JSON).status == 500
    server.says("set PUBLISHER_PROXY_ADDRESS")
