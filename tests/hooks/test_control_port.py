"""Probes, metrics and look-ups, and how the port bears clients that are large or slow."""

import asyncio
import select
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from aiohttp import web
from structlog.testing import capture_logs

from reconciler.control import Hooks, intake
from reconciler.proxy import listening
from reconciler.proxy.listening import HttpServer
from tests.hooks import payloads as p
from tests.hooks.control import HOOK, Replica, WakeLog, status_on
from tests.waiting import eventually

LIMIT = 25 * 2**20


@pytest.fixture
def replica(serve):
    return Replica().on(serve)


def answered(connections):
    return select.select(connections, [], [], 0)[0]


@pytest.mark.parametrize(("path", "check"), [("/healthz", "live"), ("/readyz", "ready")])
def test_a_probe_follows_its_check(replica, path, check):
    assert replica.call("GET", path).status == 200
    setattr(replica, check, False)
    assert replica.call("GET", path).status == 503


def test_metrics_count_deliveries(replica):
    replica.deliver(p.github())
    answer = replica.call("GET", "/metrics")
    assert answer.headers["Content-Type"].startswith("text/plain")
    assert b'gitfn_webhook_deliveries_total{result="matched",sender="github"}' in answer.body


def test_a_port_in_use_is_an_error_and_is_free_after_stop(replica):
    second = HttpServer(web.Application(), "127.0.0.1", replica.port)
    with pytest.raises(OSError, match="in use"):
        second.start()
    replica.server.stop()
    second.start()
    second.stop()


def test_a_failure_at_start_up_reaches_the_caller(serve):
    async def fail(_app):
        raise LookupError("no folder")

    app = web.Application()
    app.on_startup.append(fail)
    with pytest.raises(LookupError, match="no folder"):
        serve(app)


def test_stopping_lets_a_request_finish(serve):
    entered, release = threading.Event(), threading.Event()

    async def slowly(_request):
        entered.set()
        await asyncio.to_thread(release.wait, 60)
        return web.json_response({"name": "orders"})

    replica = Replica()
    replica.app.router.add_get("/slow", slowly)
    replica.on(serve)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(replica.call, "GET", "/slow")
        assert entered.wait(60)
        pool.submit(replica.server.stop, 60)
        eventually(lambda: refuses_connections(replica))
        release.set()
        assert answer.result().json == {"name": "orders"}


def refuses_connections(replica):
    try:
        replica.begin().close()
    except ConnectionError:
        return True
    return False


def test_the_largest_body_is_taken(replica):
    request = p.github(p.encode(p.github_push()).ljust(LIMIT))
    assert replica.deliver(request).json == {"matched": 1}


def test_a_body_announced_as_too_large_is_refused_before_it_is_sent(replica):
    with replica.begin_delivery(LIMIT + 1) as connection:
        assert status_on(connection) == 413


def test_a_chunked_body_is_refused_when_it_passes_the_limit(replica):
    chunks = (bytes(2**20) for _ in range(26))
    assert replica.call("POST", HOOK, chunks).status == 413


def test_a_stalled_body_meets_the_deadline(replica, monkeypatch):
    monkeypatch.setattr(intake, "DEADLINE_SECONDS", 0.05)
    with replica.begin_delivery(10) as connection:
        assert status_on(connection) == 503


def test_a_client_that_hangs_up_logs_no_error(replica, caplog):
    replica.begin_delivery(10).close()
    assert replica.call("GET", "/healthz").status == 200
    replica.server.stop()
    assert not caplog.records


@pytest.mark.parametrize(
    ("limits", "name", "begin"),
    [
        (listening, "MAX_IDLE_CONNECTIONS", lambda replica: replica.begin()),
        (listening, "MAX_IDLE_CONNECTIONS", lambda replica: replica.begin("POST /hooks/a/b HT")),
        (intake, "MAX_REQUESTS", lambda replica: replica.begin_delivery(10)),
    ],
)
def test_stalled_clients_give_way_to_probes_and_deliveries(
    replica, monkeypatch, limits, name, begin
):
    monkeypatch.setattr(limits, name, 5)
    monkeypatch.setattr(intake, "DEADLINE_SECONDS", 600)
    with ExitStack() as stack:
        stalled = [stack.enter_context(begin(replica)) for _ in range(20)]
        eventually(lambda: len(answered(stalled)) == 15)
        assert replica.call("GET", "/healthz").status == 200
        assert replica.deliver(p.github()).json == {"matched": 1}


def test_stalled_bodies_give_up_their_memory(replica, monkeypatch):
    monkeypatch.setattr(intake, "MAX_HELD_BYTES", 10_000)
    monkeypatch.setattr(intake, "DEADLINE_SECONDS", 600)
    with ExitStack() as stack:
        stalled = [stack.enter_context(replica.begin_delivery(LIMIT)) for _ in range(5)]
        for connection in stalled:
            connection.sendall(bytes(4_900))
        eventually(lambda: len(answered(stalled)) == 3)
        assert replica.deliver(p.github()).json == {"matched": 1}


def test_refusals_for_one_cause_are_logged_once_a_second():
    now = 1000
    hooks = Hooks(WakeLog(), lambda *_: b"token", None, clock=lambda: now)
    with capture_logs() as logs:
        for seconds, lines in ((0, 1), (0.5, 1), (1, 2)):
            now = 1000 + seconds
            assert hooks.receive("shop", "hook", {}, b"{}").status == 401
            assert len(logs) == lines
