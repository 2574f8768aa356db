"""Reading call reports from servers on loopback, which may answer anything."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reconciler.engine import Instance, Key
from reconciler.engine.calls.poller import ReportPoller
from reconciler.engine.calls.watcher import CallWatcher, PollRequest
from tests.waiting import eventually

KEY = Key("shop", "orders")
NOW = 1000.0
REPORT = {"version": 1, "process": "a", "finished": 30, "failed": 10}


class Replies(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Replies) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def watch(server):
    watcher = CallWatcher(lambda key: None, clock=lambda: NOW)
    watcher.start()

    def follow(body, *, owes_report=True, is_all_recent=True):
        server.body = body
        instance = Instance(
            name="pod",
            digest="d",
            is_current=True,
            is_ready=True,
            started_at=1,
            address=server.server_address,
            owes_report=owes_report,
        )
        request = PollRequest(
            instances=[instance], every=0.01, is_all_recent=is_all_recent, is_news=bool
        )
        watcher.follow(KEY, request)
        return lambda: watcher.calls(KEY, [instance])

    yield follow
    watcher.stop()


def report(**changes):
    return json.dumps(REPORT | changes).encode()


def finished(calls):
    return [process.finished for process in calls().processes]


def test_counts_add_up_across_restarts_of_a_process(watch, server):
    calls = watch(report())
    eventually(lambda: finished(calls) == [30])

    server.body = report(process="b", finished=5, failed=5)

    eventually(lambda: finished(calls) == [5])
    assert (calls().recent.finished, calls().recent.failed) == (35, 15)


def test_a_report_is_stamped_by_the_clock_that_was_given(watch):
    calls = watch(report(oldestSeconds=4))

    eventually(lambda: calls().is_reported)
    assert (calls().read_at, calls().seen_until) == (NOW, NOW - 4)


def test_old_failures_of_a_long_lived_process_are_not_recent(watch, server):
    calls = watch(report(), is_all_recent=False)
    eventually(lambda: finished(calls) == [30])

    server.body = report(finished=32)

    eventually(lambda: finished(calls) == [32])
    assert (calls().recent.finished, calls().recent.failed) == (2, 0)


@pytest.mark.parametrize(
    "body",
    [b"# HELP s3cret", report(version=2), report(failed=-1), report(process="x" * 10_000)],
    ids=["metrics", "later-version", "negative", "long"],
)
def test_anything_else_is_no_report(watch, body):
    calls = watch(body)

    assert eventually(lambda: calls().unreadable) == "pod answers 200 with something else"
    assert calls().seen_until == 0


def test_an_image_that_need_not_have_a_report_is_let_off(watch):
    calls = watch(b"# HELP", owes_report=False)

    eventually(lambda: calls().seen_until == float("inf"))
    assert (calls().unreadable, calls().is_reported) == (None, False)


def test_what_a_report_names_is_short_and_printable(watch):
    calls = watch(report(lastError={"type": "\x1b]0;" + "E" * 500, "file": "a.py", "line": 2}))

    said = str(eventually(lambda: calls().raised))

    assert said.isprintable()
    assert said.endswith("E at a.py:2")
    assert len(said) < 120


def test_a_poll_asked_for_during_another_follows_it_even_if_that_one_fails():
    steps = []

    async def poll(key, target):
        steps.append("start")
        if len(steps) == 1:
            poller.poll_within(key, 0)
        await asyncio.sleep(0.01)
        steps.append("end")
        raise ValueError(target)

    poller = ReportPoller("test", poll, lambda _: 3600)
    poller.put(KEY, "pod")
    poller.start()

    eventually(lambda: len(steps) == 4)
    poller.stop()
    assert steps == ["start", "end", "start", "end"]
