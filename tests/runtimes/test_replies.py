"""How a handler's outcome becomes a reply."""

import http.client
import re

import pytest

from tests.runtimes.harness import exchange

FAILED = (500, "Internal server error")


@pytest.mark.parametrize(
    ("runtime", "path", "expected"),
    [
        ("python", "/zero", (200, "0")),
        ("python", "/no-rows", (200, "[]")),
        ("python", "/empty-dict", (200, "{}")),
        ("python", "/names", (200, '["a", "b"]')),
        ("python", "/generator", (200, "ab")),
        ("python", "/async", (200, "awaited")),
        ("python", "/redirect", (303, "")),
        ("python", "/reused", (202, '{"same": true}')),
        ("python", "/number", (200, "7")),
        ("python", "/dicts", (200, '[{"a": 1}]')),
        ("python", "/tuple", (201, "made")),
        ("python", "/not-json", FAILED),
        ("python", "/exit", FAILED),
        ("nodejs", "/zero", (200, "0")),
        ("nodejs", "/array", (200, '[{"statusCode":404}]')),
        ("nodejs", "/buffer", (200, '{"type":"Buffer","data":[97]}')),
        ("nodejs", "/status-only", (404, "Not Found")),
        ("nodejs", "/too-late", (200, "")),
        ("nodejs", "/ended", (202, "mine")),
        ("nodejs", "/number", (200, "7")),
        ("nodejs", "/not-json", FAILED),
    ],
)
def test_an_outcome_gives_the_same_reply_each_time(shared, runtime, path, expected):
    connection = shared(runtime).connect()

    replies = [exchange(connection, path) for _ in range(2)]

    assert [(reply.status, reply.text) for reply in replies] == [expected] * 2


def test_the_cause_of_a_failure_goes_to_the_log_only(server):
    assert server.call("/fail").text == "Internal server error"
    server.says({"python": "ZeroDivisionError", "nodejs": "of null"}[server.language])

    server.call({"python": "/set", "nodejs": "/no-reply"}[server.language])
    server.says("is not a reply; return a str")


def test_abort_gives_its_status(shared):
    reply = shared("python").call("/abort")

    assert reply.status == 403
    assert "not yours" in reply.text


def test_bottles_globals_work_and_leak_into_no_other_call(shared):
    connection = shared("python").connect()

    reply = exchange(connection, "/globals?id=7")
    following = exchange(connection, "/")

    assert (reply.status, reply.text) == (404, '{"found": false}')
    assert reply.headers["Set-Cookie"] == "seen=7"
    assert (following.status, following.headers["Set-Cookie"]) == (200, None)


def test_an_object_with_headers_lends_its_content_type(shared, sink):
    reply = shared("python").call(f"/call-out?url={sink.url}/csv")

    assert (reply.status, reply.headers["Content-Type"]) == (200, "text/csv")


def test_a_nodejs_string_has_a_content_type_only_if_given_one(shared):
    assert shared("nodejs").call("/").headers["Content-Type"] is None
    assert shared("nodejs").call("/typed").headers["Content-Type"] == "text/csv; charset=utf-8"


def test_a_reply_that_fails_halfway_does_not_look_complete(shared):
    with pytest.raises(http.client.IncompleteRead):
        shared("nodejs").call("/cut-short")


def test_nodejs_survives_stray_errors(shared):
    server = shared("nodejs")

    server.call("/stray")
    server.says("stray rejection")
    server.says("stray throw")

    assert server.call("/").text == "root"


def test_a_call_that_overruns_gets_408_and_its_late_result_goes_nowhere(start, language):
    server = start(language, FUNC_TIMEOUT="0.2")
    connection = server.connect()

    assert exchange(connection, "/hold", "POST", "body").status == 408
    (server.folder / "release").touch()
    server.says("let go")

    assert exchange(connection, "/healthz").text == "OK"
    assert re.search(r"^function_failures_total\S* 0", server.call("/metrics").text, re.MULTILINE)
