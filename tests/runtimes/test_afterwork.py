"""Work that goes on after its reply is drained like the call, and its loss is told."""

import pytest

from tests.runtimes.frameworks import APPLICATIONS, ONE_OF
from tests.runtimes.test_draining import refuses
from tests.waiting import eventually


def in_flight(server):
    return server.call("/metrics?report=calls").json["inFlight"]


@pytest.mark.parametrize("name", [name for name, it in APPLICATIONS.items() if it.can_go_on])
def test_it_holds_off_sleep_and_the_end(start, name):
    server = APPLICATIONS[name].start(start, FUNC_DRAIN_DELAY="0")
    assert server.call("/a").status == 200
    assert server.call("/work").status == 202
    eventually(lambda: in_flight(server) == 1)

    server.process.terminate()
    eventually(lambda: refuses(server))
    (server.folder / "release").touch()

    assert server.exit_code() == 0
    assert "work done" in server.output


def test_the_drain_limit_leaves_a_line_with_the_counts(start, language):
    server = ONE_OF[language].start(start, FUNC_DRAIN_DELAY="0", FUNC_TIMEOUT="0.5")
    idle = server.connect()
    assert [server.call("/work").status for _ in range(2)] == [202, 202]

    server.process.terminate()
    server.says("work was cut off")
    (server.folder / "release").touch()  # or Python's clean-up would wait for the threads

    code, line = server.last_words()
    assert code == 75
    assert line == (
        "work was cut off 0.5 s into the drain (calls with no answer yet: 0, calls that went on "
        "after answering: 2); shorten the work, or raise FUNC_TIMEOUT"
    )
    assert idle.sock.recv(1) == b""


def test_a_call_whose_caller_has_left_is_drained(start, language):
    server = start(language, FUNC_DRAIN_DELAY="0")
    leaving = server.connect()
    leaving.request("GET", "/hold?id=alone")
    server.says("holding alone")
    leaving.close()

    server.process.terminate()
    eventually(lambda: refuses(server))
    (server.folder / "release").touch()

    assert server.exit_code() == 0
    assert "let go" in server.output


def test_a_websocket_that_ignores_its_end_is_no_loss(start):
    handler = """
import asyncio

async def main(scope, receive, send):
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        await asyncio.sleep(3600)
"""
    server = start("python", {"handler.py": handler}, FUNC_DRAIN_DELAY="0", FUNC_TIMEOUT="0.5")
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    assert server.call("/", headers=upgrade | {"Sec-WebSocket-Key": "A" * 22 + "=="}).status == 101

    server.process.terminate()

    assert server.exit_code() == 0


def test_a_promise_that_nothing_can_settle_is_no_work(start):
    handler = "exports.main = (req, res) => new Promise(() => res.send('sent'));"
    server = start("nodejs", {"handler.js": handler}, FUNC_SIGNATURE="http", FUNC_MAX_CALLS="2")

    assert [server.call("/").text for _ in range(5)] == ["sent"] * 5

    eventually(lambda: in_flight(server) == 0)


def test_a_stream_that_nobody_reads_any_more_is_no_work(start):
    handler = """
exports.main = async (req, res) => {
  for (;;) await require('timers/promises').setTimeout(10, res.write('tick'));
};
"""
    server = start("nodejs", {"handler.js": handler}, FUNC_SIGNATURE="http")
    reader = server.connect()
    reader.request("GET", "/")
    with reader.getresponse() as stream:
        assert (stream.read(4), in_flight(server)) == (b"tick", 1)

    reader.close()

    eventually(lambda: in_flight(server) == 0)
