"""One table of behaviours for the servers of the included Environments."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from prometheus_client.parser import text_string_to_metric_families

from reconciler.engine.calls.reports import CallReport
from tests.environments.toolchains import among
from tests.runtimes.harness import exchange
from tests.waiting import eventually

EVERY = pytest.mark.parametrize("language", among("ruby", "dotnet", "go"))
KUBELESS = pytest.mark.parametrize("language", among("ruby", "dotnet"))
REPORT = "/metrics?report=calls"
NIGHTLY = {"Gitfn-Sequence": "nightly"}

RAISED = {
    "ruby": "RuntimeError at handler.rb:4",
    "dotnet": "InvalidOperationException at Handler.cs:12",
    "go": "panic at handler.go:12",
}


def report(server):
    return server.call(REPORT).json


@EVERY
def test_the_report_counts_calls_and_names_the_line_that_raised(serve, language):
    server = serve()
    assert server.call("/any/path", "PUT").text == "héllo"
    assert server.call("/unavailable").status == 503
    with suppress(ConnectionError):  # Go drops the connection, as its servers do
        assert server.call("/fail").text == "Internal server error"
    assert server.call("/healthz").status == 200

    eventually(lambda: report(server)["inFlight"] == 0)
    said = report(server)
    read = CallReport.model_validate(said)
    assert (read.finished, read.failed, str(read.last_error)) == (3, 2, RAISED[language])
    assert "CANARY" not in json.dumps(said)
    server.says("CANARY")
    eventually(lambda: report(server)["idleSeconds"] > said["idleSeconds"])


@EVERY
def test_a_call_in_flight_is_reported_and_outlasts_the_signal(serve, tmp_path):
    server, gate = serve(FUNC_DRAIN_DELAY="0"), tmp_path / "gate"

    def is_closed():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", server.port)) != 0

    with ThreadPoolExecutor() as pool, closing(server.connect()):
        try:
            waiting = pool.submit(server.call, f"/wait?for={gate}")
            eventually(lambda: report(server)["oldestSeconds"] > 0)
            assert report(server)["inFlight"] == 1
            server.process.terminate()
            eventually(is_closed)
        finally:
            gate.touch()
        assert (waiting.result().text, waiting.result().headers["Connection"]) == (
            "waited",
            "close",
        )
        assert server.exit_code() == 0


@EVERY
def test_a_forwarded_request_gets_no_report(serve):
    server = serve()

    for name in ("Forwarded", "X-Forwarded-For", "x-forwarded-host", "X-Real-IP"):
        assert server.call(REPORT, headers={name: ""}).status == 404
    assert server.call("/healthz", headers={"Forwarded": "for=a"}).status == 200
    assert server.call(REPORT, headers={"X-Forwarded-Proto": "http"}).json["finished"] == 0


@EVERY
def test_calls_of_one_sequence_do_not_overlap(serve, tmp_path):
    server, gate = serve(), tmp_path / "gate"
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(server.call, f"/wait?for={gate}", headers=NIGHTLY)
            eventually(lambda: report(server)["inFlight"])
            refused = server.call("/", headers=NIGHTLY)
            assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
            assert server.call("/", headers={"Gitfn-Sequence": "hourly"}).status == 200
        finally:
            gate.touch()

    eventually(lambda: server.call("/", headers=NIGHTLY).status == 200)
    eventually(lambda: (report(server)["finished"], report(server)["failed"]) == (3, 0))


@KUBELESS
def test_an_idle_connection_may_be_used_once_more_after_the_signal(serve):
    server = serve(FUNC_DRAIN_DELAY="60")
    with closing(server.connect()) as connection:
        assert exchange(connection, "/").headers["Connection"] is None
        server.process.terminate()

        eventually(lambda: exchange(connection, "/").headers["Connection"] == "close")


@KUBELESS
def test_the_event_is_that_of_kubeless_and_a_cloud_event_fills_it_too(serve):
    server = serve(FUNC_RUNTIME="ours", FUNC_TIMEOUT="90")
    rest = {"runtime": "ours", "timeout": "90"}
    expected = {
        "data": {"tea": "grün"},
        "id": "1",
        "type": "t",
        "time": "now",
        "from": "shop",
    } | rest
    body = json.dumps(expected["data"], ensure_ascii=False)
    kubeless = {"event-id": "1", "event-type": "t", "event-time": "now", "event-namespace": "shop"}
    attributes = {"id": "1", "type": "t", "time": "now", "source": "shop"}
    binary = {f"ce-{name}": value for name, value in attributes.items()}
    structured = json.dumps({"data": expected["data"], **attributes})

    assert server.post("/event", body, "application/json", kubeless).json == expected
    assert server.post("/event", body, "Application/JSON; charset=utf-8", binary).json == expected
    assert server.post("/event", structured, "application/cloudevents+json").json == expected
    assert server.post("/event", body, "text/plain").json["data"] == body
    assert server.post("/event", iter([b"in ", b"chunks"]), "").json["data"] == "in chunks"
    bare = {"data": "", "id": None, "type": None, "time": None, "from": None}
    assert server.call("/event").json == bare | rest
    assert server.post("/event", "{", "application/json").status == 400
    assert server.post("/event", "[]", "application/cloudevents+json").status == 400
    assert report(server)["failed"] == 0


@KUBELESS
def test_results_become_replies_on_one_connection(serve):
    server = serve()
    with closing(server.connect()) as connection:
        text, head, created, nothing, split, data = (
            exchange(connection, *request)
            for request in (
                ["/"],
                ["/", "HEAD"],
                ["/created"],
                ["/nothing"],
                ["/split"],
                ["/event"],
            )
        )

    assert (text.text, text.headers["Content-Type"]) == ("héllo", "text/plain; charset=utf-8")
    assert (head.status, head.body, nothing.status, nothing.body) == (200, b"", 200, b"")
    assert (created.status, created.headers["X-Order"], created.text) == (201, "7", "made")
    assert (split.status, split.headers["X-Other"]) == (500, None)
    assert data.headers["Content-Type"] == "application/json"

    def counts():
        families = text_string_to_metric_families(server.call("/metrics").text)
        values = {sample.name: sample.value for family in families for sample in family.samples}
        return values["function_calls_total"], values["function_failures_total"]

    eventually(lambda: counts() == (6, 1))


@pytest.mark.parametrize("language", among("ruby"))
def test_an_array_beside_a_status_is_json(serve):
    server = serve()

    assert server.call("/names").json == []
    assert server.call("/names?ann=1&bob=2").json == ["ann", "bob"]


@KUBELESS
def test_a_call_that_overruns_gets_408_and_counts_as_failed(serve, tmp_path):
    server, gate = serve(FUNC_TIMEOUT="0.2"), tmp_path / "gate"

    assert server.call(f"/wait?for={gate}", headers=NIGHTLY).status == 408

    assert server.call("/", headers=NIGHTLY).status == 503  # its handler has not ended
    eventually(lambda: (report(server)["failed"], report(server)["inFlight"]) == (1, 0))
    gate.touch()
    eventually(lambda: server.call("/", headers=NIGHTLY).status == 200)


@KUBELESS
def test_too_many_calls_and_too_large_a_body_are_refused_and_are_no_failures(serve, tmp_path):
    server, gate = serve(FUNC_MAX_CALLS="1", FUNC_BODY_MB_LIMIT="0.001"), tmp_path / "gate"
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(server.call, f"/wait?for={gate}")
            eventually(lambda: report(server)["inFlight"])
            refused = server.call("/")
            assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
            assert server.call("/healthz").status == 200
        finally:
            gate.touch()

    for body in (bytes(2000), iter([bytes(1000)] * 2)):
        eventually(lambda: report(server)["inFlight"] == 0)
        assert server.post("/", body, "text/plain").status == 413
    eventually(lambda: (report(server)["finished"], report(server)["failed"]) == (3, 0))


@KUBELESS
def test_a_request_that_is_not_well_formed_is_refused(serve):
    server = serve()
    post = b"POST / HTTP/1.1\r\nHost: a\r\n"
    requests = [
        b"GET\r\n\r\n",
        post + b"Content-Length : 1\r\n\r\na",
        post + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
        post + b"Content-Length: -1\r\n\r\n",
        post + b"Transfer-Encoding: gzip\r\n\r\n",
        post + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n\r\n",
        post + b"Long: " + b"a" * 70_000 + b"\r\n\r\n",
    ]

    def status_of(request):
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
            client.sendall(request)
            return int(client.recv(12).split()[1])

    assert [status_of(request) for request in requests] == [400] * 6 + [431]
    assert server.call("/").status == 200


@KUBELESS
@pytest.mark.parametrize(
    ("variables", "code", "said"),
    [
        (
            {"MOD_NAME": "unfit.raising"},
            65,
            r"(unfit/checks.rb:2|Unfit.cs:9): Arg\w+; its text is in the log$",
        ),
        ({"MOD_NAME": "unfit/lonely"}, 65, "main must take two arguments"),
        ({"MOD_NAME": "unfit.hanging", "FUNC_LOAD_TIMEOUT": "0.5"}, 65, "still loading"),
        ({"MOD_NAME": "absent"}, 65, r"there is no .*absent.*spec\.handler"),
        ({"FUNC_HANDLER": "test"}, 65, r"no .*method test; check spec\.handler"),
        ({"FUNC_TIMEOUT": "soon"}, 78, "FUNC_TIMEOUT must be a number"),
        ({"FUNC_SIGNATURE": "app"}, 78, r"spec\.signature"),
    ],
)
def test_a_server_that_cannot_start_says_why(serve, variables, code, said):
    ended, line = serve(PASSWORD="CANARY-password", **variables).last_words()

    assert (ended, bool(re.search(said, line)), "CANARY" in line) == (code, True, False), line
