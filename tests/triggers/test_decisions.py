"""The pure parts: a message's headers, its retries, and a Secret as a login."""

import json
import re
from types import SimpleNamespace
from urllib.parse import unquote_to_bytes

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auth import CredentialError
from reconciler.api.function.triggers import Trigger
from reconciler.api.media_types import media_type_of
from reconciler.engine.platform import ConsumerHint
from reconciler.triggers.caller import FunctionCaller
from reconciler.triggers.cloud_event import headers_for
from reconciler.triggers.kafka_login import login_of
from reconciler.triggers.retrying import Attempts, Outcome, Timings, result_of

NAMES = st.text(max_size=8) | st.sampled_from(["Content-Type", "ce_specversion", "ce_offset"])


def headers(**fields):
    message = {"topic": "orders", "partition": 1, "offset": 2, "timestamp": -1}
    message |= {"key": None, "value": b"", "headers": ()}
    return headers_for(SimpleNamespace(**message | fields), "/source")


@given(st.binary(), st.lists(st.tuples(NAMES, st.none() | st.binary())), st.integers())
def test_any_record_gives_valid_headers_that_keep_its_key_and_place(key, record_headers, timestamp):
    fields = headers(key=key, headers=record_headers, timestamp=timestamp)

    for name, value in fields.items():
        assert re.fullmatch("ce-[a-z0-9]*|content-type", name)
        assert re.fullmatch("[ -~]*", value)
    assert (unquote_to_bytes(fields["ce-key"]), fields["ce-offset"]) == (key, "2")


def test_a_record_that_is_a_cloud_event_keeps_its_attributes_its_type_and_its_trace():
    own = {"ce_specversion": b"1.0", "ce_id": b"7", "ce_type": b"order.made", "ce_topic": b"no"}
    own |= {"Content-Type": b"application/avro", "traceparent": b"00-ab-cd-01", "host": b"no"}

    fields = headers(headers=list(own.items()))

    assert [fields[f"ce-{name}"] for name in ("id", "type", "topic")] == [
        "7",
        "order.made",
        "orders",
    ]
    assert (fields["content-type"], fields["traceparent"]) == ("application/avro", "00-ab-cd-01")
    assert "host" not in fields
    assert headers(headers=[("ce_id", b"7")])["ce-id"] == "partition:1/offset:2"


@pytest.mark.parametrize(
    ("value", "media_type"),
    [
        (b' \n{"a": [1]}', "application/json"),
        (b"[NaN]", "text/plain"),
        (b"7", "text/plain"),
        (b"{half", "text/plain"),
        (b"[" * 100_000, "text/plain"),
        (json.dumps({"a": 1}).encode("utf-16"), "application/octet-stream"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_value_is_called_json_only_if_a_server_can_parse_it(value, media_type):
    assert media_type_of(value).partition(";")[0] == media_type


@pytest.mark.parametrize(
    ("status", "retry_after", "outcome"),
    [
        (204, None, Outcome.HANDLED),
        (302, None, Outcome.FAILED),
        (404, None, Outcome.FAILED),
        (500, "1", Outcome.FAILED),
        (503, None, Outcome.FAILED),
        (503, "1", Outcome.NOT_TAKEN),
        (429, "Fri, 31 Dec 2027 23:59:59 GMT", Outcome.NOT_TAKEN),
        (502, None, Outcome.DROPPED),
    ],
)
def test_what_a_status_means(status, retry_after, outcome):
    assert result_of(status, retry_after, b"").outcome is outcome


def test_pauses_double_up_to_a_limit_and_only_counted_failures_give_up():
    attempts, failure = Attempts(1, Timings()), result_of(500, None, b"")

    excused = [attempts.after(failure, is_excused=True) for _ in range(7)]
    counted = [attempts.after(failure, is_excused=False) for _ in range(2)]

    assert [step.pause for step in excused] == [1, 2, 4, 8, 16, 30, 30]
    assert [step.is_stuck for step in excused[:3]] == [False, True, True]
    assert [step.gives_up for step in excused + counted] == [False] * 8 + [True]


def test_retry_after_is_honoured_up_to_a_limit_and_a_long_absence_is_told_of():
    attempts = Attempts(0, Timings())

    steps = [
        attempts.after(result_of(503, it, b""), is_excused=False) for it in ("5", "9" * 400, "0")
    ]

    assert steps == [(5, False, False), (30, False, False), (1, False, True)]


def login(**data):
    trigger = Trigger(name="new", kafka={"brokers": ["k:1"], "topic": "t", "secretName": "login"})
    return login_of(trigger, {"login": data}.get)


def test_a_login_is_encrypted_by_default_and_read_as_editors_save_it():
    found = login(username="ö\r\n".encode("utf-16"), password=b" pass \n", **{"ca.password": b"x"})

    assert (found["security_protocol"], found["sasl_mechanism"]) == ("SASL_SSL", "PLAIN")
    assert (found["sasl_plain_username"], found["sasl_plain_password"]) == ("ö", " pass ")
    assert found["ssl_context"].check_hostname


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"password": b"CANARY"}, "add it under the key user"),
        ({"user": b"a", "password": b"CANARY\xff"}, 'password in Secret "login" is not text'),
        ({"token": b"CANARY"}, "has a value under none of the keys protocol, user"),
        ({"SASL_MECHANISM": b"PLAIN"}, "is not read; call it sasl.mechanism"),
        ({"security.protocol": b"SSL"}, "is not read; call it protocol"),
        ({"protocol": b"CANARY"}, "must be one of SASL_SSL, SSL"),
        ({"user": b"a", "password": b"b", "sasl.mechanism": b"GSSAPI"}, "must be one of PLAIN"),
        ({"protocol": b"SSL", "password": b"CANARY"}, "has no effect with the protocol SSL"),
        ({"protocol": b"PLAINTEXT", "ca.crt": b"x"}, "ca.crt in .* has no effect"),
        ({"ca.crt": b"CANARY"}, "holds no readable certificate"),
        ({"user.crt": b"CANARY"}, "add it under the key user.key$"),
        ({"user.crt": b"a", "user.key": b"CANARY"}, "user.crt in .* not a matching pair"),
    ],
)
def test_a_secret_that_cannot_be_used_is_explained_and_not_quoted(data, message):
    with pytest.raises(CredentialError, match=message) as raised:
        login(**data)

    assert "CANARY" not in str(raised.value)


@pytest.mark.parametrize("value", [b"1.10", b'"tea"', b"null"])
def test_a_bare_json_value_is_json_when_it_is_typed_and_text_in_a_message(value):
    assert media_type_of(value, has_json_scalars=True) == "application/json"
    assert media_type_of(value).startswith("text/plain")


def test_a_hint_lapses_a_minute_after_the_controller_last_gave_it():
    now = 0
    caller = FunctionCaller("http://127.0.0.1/", lambda: now)
    caller.set_hint(ConsumerHint(is_in_doubt=True))
    now = 50
    caller.set_hint(ConsumerHint(is_in_doubt=True))

    now = 109
    assert caller.is_in_doubt
    now = 110
    assert not caller.is_in_doubt
