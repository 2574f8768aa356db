"""Python's `event` signature: results, async handlers, and calls that overrun."""

import gzip
import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.runtimes.harness import Server, exchange
from tests.waiting import eventually

HANDLER = """
import asyncio, dataclasses, datetime, decimal, enum, io, threading, time, types, uuid
import urllib.error, urllib.request
import bottle

@dataclasses.dataclass
class Order:
    day: datetime.date

LOOP = asyncio.get_event_loop()
POOL = asyncio.Queue()  # binds itself to the loop that first waits on it
TASKS = []

async def words(*pieces):
    async with asyncio.timeout(600):
        for piece in pieces:
            await asyncio.sleep(0)
            yield piece

async def pooled():
    asyncio.get_running_loop().call_soon(POOL.put_nowait, "pooled")
    return await POOL.get() if asyncio.get_running_loop() is LOOP else "another loop"

async def later():
    async def work():
        await asyncio.sleep(0.01)
        print("task finished")
    TASKS.append(asyncio.create_task(work()))

MEETING = asyncio.Barrier(2)
async def own_request():
    await MEETING.wait()
    bottle.response.status = int(bottle.request.query.status)
    await MEETING.wait()
    return bottle.request.query.status

async def forever():
    try:
        await asyncio.Event().wait()
    finally:
        print("cancelled")

async def block():
    threading.Event().wait()

def endless():
    try:
        while True:
            yield "x" * 1000
    finally:
        print("stream closed")

def broken():
    yield "begun"
    raise KeyError

def by_urllib(url):
    try:
        return urllib.request.urlopen(url)
    except urllib.error.HTTPError as refusal:
        return refusal

class Slow:
    def __str__(self):
        time.sleep(0.001)
        return "taken"

def main(event, context):
    return eval(event.req.query.code or "event.get('data') or event.req.path")
"""
JSON, HTML = "application/json", "text/html; charset=UTF-8"
FAILED = (500, HTML, "Internal server error")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server("python", tmp_path_factory.mktemp("event"), {"handler.py": HANDLER}) as server:
        yield server


def returning(code):
    return "/?code=" + "".join(f"%{byte:02x}" for byte in code.encode())


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("[1, 2]", (200, JSON, "[1, 2]")),
        ("['a', {'b': 1}]", (200, JSON, '["a", {"b": 1}]')),
        ("True", (200, JSON, "true")),
        ("False", (200, JSON, "false")),
        ("0.0", (200, JSON, "0.0")),
        ("decimal.Decimal(0)", (200, JSON, '"0"')),
        ("[], 404", (404, JSON, "[]")),
        ("()", (200, JSON, "[]")),
        ("None", (200, HTML, "")),
        ("datetime.timedelta(0)", FAILED),
        ("[b'a', b'b']", (200, HTML, "ab")),
        ("['a,', 'b'], 200, {'Content-Type': 'text/csv'}", (200, "text/csv", "a,b")),
        ("{}, 400, {'Content-Type': 'application/a+json'}", (400, "application/a+json", "{}")),
        ("{'e': 'no'}, 404", (404, JSON, '{"e": "no"}')),
        ("'a,b', 201, {'Content-Type': 'text/csv'}", (201, "text/csv", "a,b")),
        ("'a', 'b'", (200, JSON, '["a", "b"]')),
        ("1, 2", FAILED),
        ("{'t': datetime.datetime(2026, 1, 2, 3, 4)}", (200, JSON, '{"t": "2026-01-02T03:04:00"}')),
        ("[decimal.Decimal('1.10')]", (200, JSON, '["1.10"]')),
        ("uuid.UUID(int=0)", (200, JSON, '"00000000-0000-0000-0000-000000000000"')),
        ("Order(datetime.date(2026, 1, 2))", (200, JSON, '{"day": "2026-01-02"}')),
        ("types.MappingProxyType({'a': 1})", (200, JSON, '{"a": 1}')),
        (
            "{'t': float('nan'), 'u': [1e999, 'NaN']}",
            (200, JSON, '{"t": null, "u": [null, "NaN"]}'),
        ),
        ("bytearray(b'ab')", (200, HTML, "ab")),
        ("io.StringIO('é')", (200, HTML, "é")),
        ("({'a': n} for n in (1, 2))", FAILED),
        ("words('a', b'b')", (200, HTML, "ab")),
        ("words('a'), 202", (202, HTML, "a")),
        ("words({})", FAILED),
        ("next(iter(()))", FAILED),
        ("pooled()", (200, HTML, "pooled")),
    ],
)
def test_a_result_is_sent_rightly_or_not_at_all(server, code, expected):
    connection = server.connect()

    replies = [exchange(connection, returning(code)) for _ in range(2)]

    assert [(r.status, r.headers["Content-Type"], r.text) for r in replies] == [expected] * 2


@pytest.mark.parametrize("status", [201, 403])
@pytest.mark.parametrize(
    "get",
    ["by_urllib({})", "__import__('requests').get({})", "__import__('urllib3').request('GET', {})"],
)
def test_a_clients_reply_is_passed_on_with_its_status(server, get, status):
    url = f"http://127.0.0.1:{server.port}" + returning(f"[1], {status}")

    reply = server.call(returning(get.format(repr(url))))

    assert (reply.status, reply.headers["Content-Type"], reply.text) == (status, JSON, "[1]")


def test_a_stream_that_fails_does_not_look_complete(server):
    with pytest.raises(http.client.IncompleteRead):
        server.call(returning("broken()"))


def test_a_head_that_cannot_be_sent_is_a_failed_call(server):
    failed = server.call("/metrics?report=calls").json["failed"]

    with pytest.raises(http.client.RemoteDisconnected):
        server.call(returning("'', 200, {'a name': 'with a space'}"))

    assert server.call("/metrics?report=calls").json["failed"] == failed + 1


def test_a_stream_ends_when_its_caller_leaves(server):
    connection = server.connect()
    connection.request("GET", returning("endless()"))
    connection.getresponse().close()
    connection.close()

    server.says("stream closed")


def test_a_task_outlives_the_call_that_started_it(server):
    assert server.call(returning("later()")).status == 200
    server.says("task finished")


def test_async_calls_each_see_their_own_request_and_response(server):
    paths = [f"{returning('own_request()')}&status={status}" for status in (201, 202)]

    with ThreadPoolExecutor(2) as pool:
        replies = [(reply.status, reply.text) for reply in pool.map(server.call, paths)]

    assert replies == [(201, "201"), (202, "202")]


def test_lines_printed_at_the_same_time_arrive_whole(server):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(server.call, [returning("print('order', Slow())")] * 64))
    server.call(returning("print('no line end', end='')"))

    assert [line for line in server.output.split("\n") if "taken" in line] == ["order taken"] * 64
    server.says("no line end")


@pytest.mark.parametrize(
    ("path", "expected"),
    [("/ord%FFers", 400), ("/k%C3%B6ln", "/köln"), ("/a%2fb%20c", "/a%2Fb c")],
)
def test_the_handler_sees_no_other_path_than_a_proxy_saw(server, path, expected):
    reply = server.call(path)

    assert (reply.text if reply.status == 200 else reply.status) == expected


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Type": "application/vnd.api+json"},
        {"Content-Encoding": "gzip"},
        {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEAAEAA"},
        {"Connection": "Upgrade", "Upgrade": "websocket"},
        {"Content_Type": "text/plain"},
    ],
    ids="-".join,
)
def test_json_is_read_however_it_is_sent(server, headers):
    body = json.dumps({"a": 1}).encode()
    body = gzip.compress(body) if "Content-Encoding" in headers else body

    assert server.post("/", body, JSON, headers).json == {"a": 1}


def test_a_caller_that_stops_sending_still_gets_its_reply(server):
    with socket.create_connection(("127.0.0.1", server.port)) as caller:
        caller.sendall(f"GET {returning('time.sleep(0.1)')} HTTP/1.0\r\n\r\n".encode())
        caller.shutdown(socket.SHUT_WR)

        assert caller.recv(12) == b"HTTP/1.1 200"


def test_endless_headers_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port)) as caller:
        caller.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"x" * 66_000)

        assert caller.recv(12) == b"HTTP/1.1 400"


def test_calls_that_overrun_are_cancelled_or_bounded_and_a_stuck_process_ends(start):
    files = {"handler.py": HANDLER}
    server = start("python", files, FUNC_TIMEOUT="0.5", CHERRYPY_NUMTHREADS="10")
    blocked = start("python", files, FUNC_TIMEOUT="0.5")

    assert blocked.call(returning("block()")).status == 408
    assert blocked.call("/healthz").text == "OK"
    assert server.call(returning("forever()")).status == 408
    server.says("cancelled")
    streaming = server.connect()
    streaming.request("GET", returning("endless()"))
    stream = streaming.getresponse()

    def threads():
        return len(list(Path(f"/proc/{server.process.pid}/task").iterdir()))

    def hang_until_stuck():
        replies = pool.map(server.call, [returning("threading.Event().wait()")] * 30)
        assert {reply.status for reply in replies} == {408}
        return server.call("/healthz").status == 503

    with ThreadPoolExecutor(30) as pool:
        eventually(hang_until_stuck)
    assert threads() <= 10 + 50 + 3
    assert len(stream.read(5_000_000)) == 5_000_000  # the call in flight is not lost
    stream.close()
    streaming.close()

    for process, cause in ((server, "50 calls still run"), (blocked, "blocked the event loop")):
        code, line = process.last_words()
        assert code == 70
        assert cause in line
