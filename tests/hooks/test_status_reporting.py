"""The reporter against an API that fails on demand. test_gitea.py has a real one."""

import asyncio
import time
from dataclasses import replace

import pytest
from aiohttp import web
from structlog.testing import capture_logs

from gitsync import GitError, GitSettings
from gitsync.hosts import CommitStatus, StatusReporter, StatusTarget, outbox
from gitsync.network import rate_limit_wait
from tests.hooks.control import counted
from tests.waiting import eventually

A, B = "a" * 40, "b" * 40


def status(state, commit=A):
    return CommitStatus(commit, state, "gitfn/shop/orders", state)


class Api:
    """Answers with each of `script` in turn, then with 201. While `held`, it does not answer."""

    def __init__(self, serve):
        self.script, self.calls, self.held = [], [], False
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self.handle)
        self.url = f"http://127.0.0.1:{serve(app).port}"

    async def handle(self, request):
        self.calls.append((request.path[-40:], (await request.json())["state"]))
        while self.held:
            await asyncio.sleep(0.01)
        code, headers, text = self.script.pop(0) if self.script else (201, {}, "{}")
        return web.Response(status=code, headers=headers, text=text)

    def will_answer(self, code, headers=None, text="CANARY", times=1):
        self.script += [(code, headers, text)] * times

    def target(self, provider="gitea", token=b"CANARY"):
        return StatusTarget.read(provider, f"{self.url}/o/r", None, "status", {"token": token})


@pytest.fixture
def api(serve):
    return Api(serve)


@pytest.fixture
def start_reporter(monkeypatch):
    monkeypatch.setattr(outbox, "FIRST_RETRY_SECONDS", 0.01)
    reporters = []

    def start(on_done=lambda key: None, clock=time.monotonic, **settings):
        reporters.append(StatusReporter(GitSettings(**settings), on_done, clock))
        reporters[-1].start()
        return reporters[-1]

    yield start
    for each in reporters:
        each.stop()


@pytest.fixture
def reporter(start_reporter):
    return start_reporter()


def outcome(reporter, target, what, key="orders"):
    return eventually(lambda: reporter.report(key, target, what), every=0.005)


def deliver(reporter, target, what, key="orders"):
    eventually(lambda: reporter.report(key, target, what) is True, every=0.005)


def test_a_status_is_sent_once_however_often_it_is_reported(api, start_reporter):
    done = []
    reporter = start_reporter(done.append)
    before = counted("gitfn_commit_status_calls_total", provider="gitea", result="Delivered")
    assert reporter.report("orders", api.target(), status("success")) is False
    eventually(lambda: done == ["orders"])
    deliver(reporter, api.target(), status("failure", B))
    assert reporter.report("orders", api.target(), status("success")) is True
    assert reporter.report("orders", api.target(token=b"rotated"), status("success")) is True
    assert api.calls == [(A, "success"), (B, "failure")]
    after = counted("gitfn_commit_status_calls_total", provider="gitea", result="Delivered")
    assert after == before + 2


def test_statuses_wait_their_turn_while_the_caller_does_not(api, reporter):
    api.held = True
    wanted = [status("pending"), status("success"), status("pending", B), status("failure", B)]
    assert [reporter.report("orders", api.target(), each) for each in wanted] == [False] * 4
    api.held = False
    deliver(reporter, api.target(), wanted[-1])
    assert api.calls == [(each.commit, each.state) for each in wanted]


@pytest.mark.parametrize("code", [409, 500, 503])
def test_a_passing_failure_is_retried(api, reporter, code):
    api.will_answer(code, times=2)
    deliver(reporter, api.target(), status("success"))
    assert len(api.calls) == 3


def test_a_failed_status_never_lands_on_top_of_a_newer_one(api, reporter):
    api.held = True
    api.will_answer(500)
    reporter.report("orders", api.target(), status("pending"))
    reporter.report("orders", api.target(), status("success"))
    api.held = False
    deliver(reporter, api.target(), status("success"))
    assert api.calls == [(A, "pending"), (A, "success")]


def test_a_failing_commit_does_not_hold_up_the_next(api, reporter, monkeypatch):
    monkeypatch.setattr(outbox, "FIRST_RETRY_SECONDS", 600)
    api.will_answer(500)
    assert outcome(reporter, api.target(), status("success")).transient
    deliver(reporter, api.target(), status("pending", B))
    assert api.calls == [(A, "success"), (B, "pending")]


@pytest.mark.parametrize(
    ("code", "reason"),
    [(401, "AuthenticationFailed"), (403, "AccessDenied"), (404, "CommitStatusRefused")],
)
def test_a_refusal_stands_until_the_token_changes(api, reporter, code, reason):
    api.will_answer(code)
    with capture_logs() as logs:
        error = outcome(reporter, api.target(), status("success"))
    assert (error.reason, error.transient) == (reason, False)
    assert 'Secret "status"' in str(error)
    assert "CANARY" not in f"{error} {logs}"
    deliver(reporter, api.target(token=b"rotated"), status("success"))
    assert len(api.calls) == 2


@pytest.mark.parametrize(
    ("code", "headers"),
    [
        (429, {"Retry-After": "600"}),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "99999999999"}),
    ],
)
def test_a_rate_limit_pauses_that_token_and_no_other(api, reporter, code, headers):
    api.will_answer(code, headers)
    assert outcome(reporter, api.target(), status("pending")).reason == "RateLimited"
    reporter.report("same token", api.target(), status("failure"))
    deliver(reporter, api.target(token=b"other"), status("success", B), "other token")
    reporter.stop()
    assert api.calls == [(A, "pending"), (B, "success")]


def test_a_rate_limit_ends_when_the_host_said_that_it_would(api, start_reporter):
    now = 0
    reporter = start_reporter(clock=lambda: now)
    api.will_answer(429, {"Retry-After": "600"})
    assert outcome(reporter, api.target(), status("pending")).reason == "RateLimited"
    now = 600
    deliver(reporter, api.target(), status("success"))


def test_gitlab_refusing_a_repeated_state_counts_as_delivered(api, reporter):
    api.will_answer(400, text='{"message":"Cannot transition status via :enqueue from :pending"}')
    api.will_answer(400)
    assert outcome(reporter, api.target("gitlab"), status("pending")) is True
    assert isinstance(outcome(reporter, api.target("gitlab"), status("pending", B)), GitError)


def test_the_token_never_follows_a_redirect(api, serve, reporter):
    elsewhere = Api(serve)
    api.will_answer(307, {"Location": elsewhere.url})
    assert outcome(reporter, api.target(), status("success")).reason == "RedirectRefused"
    assert elsewhere.calls == []


def test_the_allow_list_covers_the_api(api, start_reporter):
    reporter = start_reporter(allowed_hosts=("127.0.0.2",))
    assert isinstance(outcome(reporter, api.target(), status("success")), GitError)
    assert api.calls == []


def test_a_silent_api_meets_the_deadline(api, start_reporter):
    api.held = True
    assert outcome(start_reporter(timeout=0.1), api.target(), status("success")).transient


def test_a_silent_host_does_not_delay_another(api, serve, start_reporter):
    reporter, healthy = start_reporter(timeout=600), Api(serve)
    api.held = True
    for key in range(50):
        reporter.report(key, api.target(), status("pending"))
    deliver(reporter, healthy.target(), status("success"))
    api.held = False
    for key in range(50):
        deliver(reporter, api.target(), status("pending"), key)
    assert len(api.calls) == 50


def test_stopping_cuts_off_a_call_that_hangs(api, start_reporter):
    done = []
    reporter = start_reporter(done.append, timeout=600)
    api.held = True
    reporter.report("orders", api.target(), status("pending"))
    eventually(lambda: api.calls)
    reporter.stop()
    eventually(lambda: done)


def test_a_forgotten_function_sends_no_more(api, start_reporter):
    done = []
    reporter = start_reporter(done.append)
    api.held = True
    reporter.report("gone", api.target(), status("pending"))
    reporter.report("gone", api.target(), status("success"))
    eventually(lambda: api.calls)
    reporter.forget("gone")
    api.held = False
    eventually(lambda: done)
    deliver(reporter, api.target(), status("pending", B))
    reporter.stop()
    assert api.calls == [(A, "pending"), (B, "pending")]


def test_the_backlog_of_one_function_is_bounded(api):
    box = outbox.Outbox(api.target())
    for number in range(100):
        box.add(replace(status("success"), commit=f"{number:040x}"))
    left = []
    while queued := box.next_due():
        left.append(int(queued.status.commit, 16))
        box.record(queued, None, now=0)
    assert left == list(range(92, 100))


def test_a_secondary_rate_limit_is_waited_out_for_longer_each_time(api, reporter):
    text = '{"message": "You have exceeded a secondary rate limit."}'
    api.will_answer(403, {"X-RateLimit-Remaining": "4000"}, text)
    error = outcome(reporter, api.target("github"), status("success"))
    assert (error.reason, error.transient, error.retry_after) == ("RateLimited", True, 60)
    assert [rate_limit_wait(403, {}, text.encode(), each) for each in (1, 2, 99)] == [
        120,
        240,
        3600,
    ]


def test_a_closed_keys_last_status_is_retried_but_not_for_ever(api, start_reporter, monkeypatch):
    monkeypatch.setattr(outbox, "LONGEST_RETRY_SECONDS", 0)
    tries = []
    reporter = start_reporter(tries.append)
    api.will_answer(503, times=1000)

    reporter.report("deleted", api.target(), status("overtaken"))
    reporter.close("deleted")
    reporter.report("kept", api.target(), status("success", B))

    eventually(lambda: tries.count("kept") > 60)
    assert tries.count("deleted") == 12
