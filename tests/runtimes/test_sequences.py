"""Calls that carry the same `Gitfn-Sequence` never overlap, and never block it for good."""

import pytest

from tests.runtimes.harness import exchange
from tests.runtimes.test_call_report import counts
from tests.runtimes.test_signatures import NIGHTLY
from tests.waiting import eventually


def test_only_that_sequence_waits_even_if_the_caller_has_left(start, language):
    server = start(language)
    held = server.connect()
    held.request("GET", "/hold", headers=NIGHTLY)
    server.says("holding")

    assert server.call("/", headers=NIGHTLY).status == 503
    held.close()
    assert server.call("/", headers={"Gitfn-Sequence": "hourly"}).text == "root"
    assert server.call("/").text == "root"
    assert server.call("/", headers=NIGHTLY).status == 503

    (server.folder / "release").touch()
    eventually(lambda: server.call("/", headers=NIGHTLY).text == "root")
    eventually(lambda: counts(server) == (4, 0, 0))


def test_the_next_call_may_follow_any_reply_at_once(server):
    connection = server.connect()
    calls = [("/", None, 200), ("/fail", None, 500), ("/", "{broken", 400)] * 10
    headers = NIGHTLY | {"Content-Type": "application/json"}

    for path, body, status in calls:
        assert exchange(connection, path, "POST", body, headers).status == status


WORKS_ON_AFTER_ITS_REPLY = {
    "handler.py": "import asyncio\n"
    "async def main(scope, receive, send):\n"
    "    if scope['type'] == 'http':\n"
    "        await send({'type': 'http.response.start', 'status': 202})\n"
    "        await send({'type': 'http.response.body'})\n"
    "        await asyncio.sleep(3600)\n",
    "handler.js": "exports.main = async (request, response) => {\n"
    "  response.writeHead(202).end();\n"
    "  await require('node:timers/promises').setTimeout(3_600_000);\n"
    "};",
}


def test_work_that_a_handler_does_after_its_own_reply_holds_nothing(start, language):
    server = start(language, WORKS_ON_AFTER_ITS_REPLY, FUNC_SIGNATURE="app")

    assert [server.call("/", headers=NIGHTLY).status for _ in range(3)] == [202] * 3


@pytest.mark.parametrize("result", ["undefined", "new Promise(() => {})"])
def test_a_nodejs_handler_that_can_never_answer_lets_its_sequence_go_on(start, result):
    code = f"exports.main = (req, res) => (req.url === '/lost' ? {result} : res.end('ok'));"
    server = start("nodejs", {"handler.js": code}, FUNC_SIGNATURE="http", FUNC_TIMEOUT="0.2")

    assert server.call("/lost", headers=NIGHTLY).status == 408

    eventually(lambda: server.call("/", headers=NIGHTLY).text == "ok")
