"""Listing and commenting on GitHub and GitLab, and how failures are borne. Gitea's are real."""

import json
from functools import partial

import pytest

from gitsync import GitError, GitSettings
from gitsync.app_tokens import AppTokens
from gitsync.hosts import Delivery, read_pull_event
from gitsync.hosts.pull_api import PullApi
from gitsync.hosts.pull_requests import PullRequest, PullTarget
from gitsync.hosts.pull_round import PullRounds, WantedPulls
from gitsync.hosts.pull_watcher import PullWatcher
from gitsync.network import Deadline, GuardedHttp
from tests.hooks import payloads
from tests.previews.hosted import STRANGER, TOKEN, HostedPulls
from tests.servers.github import APP_ID, GitHub
from tests.waiting import eventually

MARKER = "<!-- ours -->"


@pytest.fixture(params=["github", "gitlab"])
def host(request, git_server):
    return HostedPulls(git_server, request.param)


def target_of(host, secret=None):
    data = {key: value.encode() for key, value in (secret or {"token": TOKEN}).items()}
    return PullTarget.read(host.provider, host.url, None, "api", data)


def start(host, secret=None):
    """As after a restart: it remembers nothing."""
    http = GuardedHttp(GitSettings())
    api = PullApi(target_of(host, secret), http, AppTokens(http))
    rounds = PullRounds(api, MARKER, partial(Deadline, 60))

    def visit(**wanted):
        rounds.run(WantedPulls(**wanted), must_list=True)
        return rounds.news

    return visit


def test_every_page_is_listed_and_an_unchanged_one_is_not_sent_again(host):
    for number in range(2, 202):
        host.open(number, fork=number == 9)
    visit = start(host)

    requests = visit().requests
    assert len(requests) == 200
    labels = frozenset({"preview"})
    assert requests[8] == PullRequest(8, True, f"{8:040x}", "refs/heads/main", labels, False)
    assert requests[9].is_fork

    host.calls.clear()
    host.open(1)  # reopened, and so behind two pages that are full and the same
    assert visit().requests.keys() == {1, *requests}
    assert [code for *_, code in host.calls] == [304, 304, 200]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((502,), "ServerError"),
        ((200, {}, b'[{"number": 1, "iid'), "ProtocolError"),
        ((200, {}, b'{"message": "CANARY"}'), "ProtocolError"),
        ((200, {}, b'[{"CANARY": null}]'), "ProtocolError"),
        ((404, {}, b"CANARY"), "PullRequestsRefused"),
        ((301, {"Location": "http://never.invalid/"}), "RedirectRefused"),
    ],
)
def test_a_list_that_fails_on_a_later_page_changes_nothing(host, answer, reason):
    for number in range(1, 103):
        host.open(number)
    visit = start(host)
    before = visit().requests

    host.open(102, state="closed")
    host.fault = lambda _path, page: page == 2 and answer
    news = visit(known={1, 102})

    assert (news.requests, news.error.reason) == (before, reason)
    assert "CANARY" not in str(news.error)


def test_a_request_that_the_list_lacks_is_asked_for_by_number(host):
    host.open(1)
    host.open(2, state="closed")
    host.unlisted = {1}

    requests = start(host)(known={1, 2, 3}).requests

    assert {number: each.is_open for number, each in requests.items()} == {
        1: True,
        2: False,
        3: False,
    }


def test_changed_files_are_read_until_the_host_has_worked_them_out(host):
    host.open(1)
    host.open(2, files=[f"f{number}" for number in range(1000)])
    visit = partial(start(host), followed=frozenset({1, 2}))
    assert visit().changes == {2: (f"{2:040x}", None)}

    host.requests[1]["files"] = ["b/new<-a/old", *(f"c/{number}" for number in range(120))]
    visit()
    paths = visit().changes[1].paths
    assert (len(paths), {"b/new", "a/old", "c/119"} <= paths) == (122, True)

    host.calls.clear()
    visit()
    assert len(host.calls) == 1


def test_one_comment_is_kept_and_a_strangers_copy_is_left_alone(host):
    host.open(1)
    theirs = {"user": {"id": STRANGER}, "author": {"id": STRANGER}}
    for _ in range(101):
        host.comment(f"{MARKER}\nclick here", theirs)

    def ours():
        return [each["body"] for each in host.comments if "click" not in each["body"]]

    def writes():
        return [method for method, *_ in host.calls if method != "GET"]

    start(host)(comments={1: "one"})
    visit = start(host)
    visit(comments={1: "one"})
    assert writes() == ["POST"]
    visit(comments={1: "two"})
    assert (ours(), len(host.comments)) == ([f"{MARKER}\ntwo"], 102)

    host.comments.pop()
    assert visit(comments={1: "three"}).comments == {1: "three"}
    assert ours() == [f"{MARKER}\nthree"]


def test_a_refused_comment_names_the_remedy_and_stops_no_other(host):
    host.open(1)
    host.open(2)
    host.fault = lambda path, _page: "/1/" in path and (403,)

    news = start(host)(comments={1: "one", 2: "two"})

    assert (news.error, news.comments) == (None, {2: "two"})
    assert "write access to pull requests" in str(news.faults[1])


def test_a_github_app_gets_a_token_for_pull_requests_alone(git_server):
    app = GitHub(git_server)
    app.granted["pull_requests"] = "write"
    host = HostedPulls(git_server, "github")
    host.admits = app.tokens.__contains__
    host.author = {"performed_via_github_app": {"id": int(APP_ID)}}
    host.open(1)
    host.comment(MARKER, {"performed_via_github_app": None})

    start(host, app.secret())(comments={1: "one"})
    visit = start(host, app.secret())
    visit()
    app.tokens.clear()
    visit(comments={1: "two"})

    assert [each["body"] for each in host.comments] == [MARKER, f"{MARKER}\ntwo"]
    assert [each["permissions"] for each in app.minted] == [{"pull_requests": "write"}] * 3


def test_a_spent_quota_holds_back_every_set_with_that_token(git_server):
    host = HostedPulls(git_server, "github")
    host.fault = lambda *_: (403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 2**40})
    watcher, other = PullWatcher(GitSettings(), lambda _: None), {"token": "another"}
    try:
        error = eventually(lambda: watcher.follow("a", target_of(host), MARKER, 1).error)
        host.fault, host.admits = lambda *_: None, bool
        watcher.follow("b", target_of(host), MARKER, 1)
        assert watcher.wake(["a", "b", "unknown"]) == 2

        # Its second look comes well after theirs were due.
        watcher.follow("c", target_of(host, other), MARKER, 1)
        eventually(lambda: watcher.follow("c", target_of(host, other), MARKER, 1).requests == {})
        watcher.wake(["c"])
        eventually(lambda: len(host.calls) >= 3)
    finally:
        watcher.stop()

    tokens = [each.headers["Authorization"] for each in git_server.requests]
    assert (error.reason, tokens.count(f"Bearer {TOKEN}")) == ("RateLimited", 1)


@pytest.mark.parametrize(
    ("url", "secret", "says"),
    [
        ("https://git.example.test/shop/functions", {}, "token that spec.previews needs"),
        ("https://git.example.test/functions", {"token": b"t"}, "spec.previews needs a url"),
    ],
)
def test_a_bad_setting_is_named(url, secret, says):
    with pytest.raises(GitError, match=says):
        PullTarget.read("gitea", url, None, "api", secret)


@pytest.mark.parametrize(
    "request_",
    [
        payloads.github(event="pull_request"),
        payloads.gitea(event="pull_request"),
        payloads.gitlab(event="Merge Request Hook"),
    ],
)
def test_each_hosts_webhook_names_its_repository(request_):
    urls = read_pull_event(Delivery(request_.headers, request_.body)).urls

    assert len(urls) == 2
    assert all(json.dumps(url) in request_.body.decode() for url in urls)
