"""What every signature gives its handler, in both languages."""

import hashlib
import re
from pathlib import Path

import pytest

from tests.runtimes.harness import Server
from tests.runtimes.test_call_report import report
from tests.waiting import eventually

PROBES = Path(__file__).parent / "probes"
TRACE = "0af7651916cd43dd8448eb211c80319c"
LIMIT = 64 * 1024
NIGHTLY = {"Gitfn-Sequence": "nightly"}


def python(probe, **variables):
    return "python", PROBES / f"python-{probe}", variables


def nodejs(export, **variables):
    return "nodejs", PROBES / "nodejs-signatures", {"FUNC_HANDLER": export, **variables}


SHAPES = {
    "python http": python("http", FUNC_SIGNATURE="http"),
    "python fission": python("fission", FUNC_SIGNATURE="fission"),
    "python wsgi": python("app", FUNC_SIGNATURE="app"),
    "python asgi": python("asgi", FUNC_SIGNATURE="app"),
    "python sdk": python("sdk", FUNC_RUNTIME="python314"),
    "nodejs event": nodejs("event", FUNC_SIGNATURE="event", FUNC_RUNTIME="nodejs26"),
    "nodejs http": nodejs("listener", FUNC_SIGNATURE="http"),
    "nodejs fission": nodejs("fission", FUNC_SIGNATURE="fission"),
    "nodejs listener": nodejs("listener", FUNC_SIGNATURE="app"),
    "nodejs express": nodejs("express"),
    "nodejs fetch": nodejs("fetch"),
    "nodejs sdk": nodejs("listener", FUNC_RUNTIME="nodejs26"),
}


@pytest.fixture(scope="module", params=SHAPES)
def shape(request):
    return SHAPES[request.param]


@pytest.fixture(scope="module")
def served(shape, tmp_path_factory):
    language, files, variables = shape
    folder = tmp_path_factory.mktemp(language)
    limit = {"FUNC_BODY_MB_LIMIT": str(LIMIT / 1024 / 1024)}
    with Server(language, folder, files, **variables, **limit) as server:
        yield server


def test_a_failure_is_counted_and_placed_and_its_text_stays_in_the_log(served):
    eventually(lambda: report(served)["inFlight"] == 0)
    before = report(served)

    assert served.call("/healthz").text == "OK"
    assert served.call("/").text == "root"
    failure = served.call("/fail")

    assert failure.status == 500
    assert "behaviours" not in failure.text
    eventually(lambda: report(served)["finished"] == before["finished"] + 2)
    after = report(served)
    assert after["failed"] == before["failed"] + 1
    kind, file, line = (after["lastError"][key] for key in ("type", "file", "line"))
    assert kind == {"python": "ZeroDivisionError", "nodejs": "TypeError"}[served.language]
    assert "/fail" in (served.folder / "function" / file).read_text().splitlines()[line - 1]
    served.says(kind)
    assert re.search(r"(?m)^function_failures_total\S* [1-9]", served.call("/metrics").text)


@pytest.mark.parametrize("chunked", [False, True], ids=["of a stated length", "chunked"])
def test_a_body_arrives_whole_up_to_the_limit_and_no_further(served, chunked):
    def post(body):
        head = f"Content-Length: {len(body)}"
        if chunked:
            head, body = "Transfer-Encoding: chunked", b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        connection = served.connect()
        start = "POST /digest HTTP/1.1\r\nHost: a\r\nContent-Type: application/octet-stream"
        connection.send(f"{start}\r\n{head}\r\n\r\n".encode() + body)
        with connection.sock, connection.response_class(connection.sock) as reply:
            reply.begin()
            return reply.status, reply.read().decode()

    body = bytes(range(256)) * (LIMIT // 256)

    assert post(body) == (200, hashlib.sha256(body).hexdigest())
    assert post(body + b"!")[0] == 413
    eventually(lambda: report(served)["inFlight"] == 0)


def test_the_callers_trace_is_current(served):
    headers = {"traceparent": f"00-{TRACE}-b7ad6b7169203331-01"}

    assert served.call("/trace", headers=headers).text == TRACE


def test_a_call_meets_the_time_limit_and_holds_its_sequence_until_it_ends(start, shape):
    language, files, variables = shape
    server = start(language, files, FUNC_TIMEOUT="0.2", **variables)

    assert server.call("/hold", headers=NIGHTLY).status == 408
    server.says("holding")
    refused = server.call("/", headers=NIGHTLY)
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    (server.folder / "release").touch()
    server.says("let go")

    assert server.call("/healthz").text == "OK"
    eventually(lambda: report(server)["finished"] == report(server)["failed"] == 1)
    eventually(lambda: server.call("/", headers=NIGHTLY).text == "root")


def test_a_stream_flows_and_outlasts_sigterm(start, shape):
    language, files, variables = shape
    server = start(language, files, FUNC_DRAIN_DELAY="0", **variables)
    connection = server.connect()
    connection.request("GET", "/stream")
    reply = connection.getresponse()
    assert reply.read(6) == b"first "
    assert [report(server)[key] for key in ("inFlight", "oldestSeconds")] == [1, 0]

    server.process.terminate()
    server.says("Draining")
    (server.folder / "release").touch()

    assert reply.read() == b"released"
    assert server.exit_code() == 0
