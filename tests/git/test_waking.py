"""A webhook is a hint to look now: few polls for many, and none lost."""

import threading
from types import SimpleNamespace

import pytest

from gitsync import Source
from gitsync.polling import timing
from gitsync.polling.state import Repository
from gitsync.references import Selection, Tip
from tests.waiting import eventually

MAIN = "refs/heads/main"


@pytest.fixture
def caller(caller, git_server, repo):
    caller.follow("f", repo.url)
    caller.sees("f", repo.first)
    git_server.requests.clear()
    return caller


def listings(server):
    return len(server.requests) - len(server.fetches)


def test_a_wake_up_brings_the_push_as_urgent_news(git_server, repo, caller):
    pushed = repo.commit({"handler.py": "two"})
    caller.poller.wake(["f", "unknown"], {MAIN: pushed})
    caller.sees("f", pushed)
    assert caller.urgent["f"]
    assert listings(git_server) == 1


@pytest.mark.parametrize("moment", ["listing", "fetch"])
def test_a_burst_during_a_poll_becomes_one_more_poll(git_server, repo, caller, moment):
    answered, released = threading.Event(), threading.Event()

    def answer_late(http):
        if answered.is_set() or http.record.is_fetch != (moment == "fetch"):
            return False
        body = git_server.answer(http)
        answered.set()
        released.wait()
        return http.reply(200, {"Content-Type": "application/x-git-upload-pack-result"}, body)

    git_server.intercept = answer_late
    repo.commit({"handler.py": "two"})
    caller.poller.wake(["f"])
    answered.wait()
    last = repo.commit({"handler.py": "three"})
    for _ in range(1000):
        caller.poller.wake(["f"])
    released.set()
    caller.sees("f", last)
    assert listings(git_server) == 2


def test_deliveries_that_bring_nothing_are_gathered(git_server, repo, caller, monkeypatch):
    monkeypatch.setattr(timing, "DEBOUNCE_SECONDS", 3600)
    caller.follow("other", str(repo.path))
    caller.poller.wake(["f"])
    eventually(lambda: listings(git_server))
    caller.sync("f")
    for _ in range(20):
        caller.poller.wake(["f"])
        caller.sync("other")  # time enough for a poll to start
    assert listings(git_server) == 2


def test_a_delivery_that_is_gathered_is_not_lost(git_server, repo, caller):
    caller.poller.wake(["f"])
    eventually(lambda: git_server.requests and git_server.requests[0].sent)
    pushed = repo.commit({"handler.py": "two"})
    caller.poller.wake(["f"])
    caller.sees("f", pushed)


def test_git_is_asked_again_until_it_shows_the_announced_commit(
    git_server, repo, caller, monkeypatch
):
    monkeypatch.setattr(timing, "DEBOUNCE_SECONDS", 0.05)
    repo.git("branch", "on-its-way")
    announced = repo.commit({"handler.py": "two"}, branch="on-its-way")
    caller.poller.wake(["f"], {MAIN: announced})
    eventually(lambda: listings(git_server) >= 3)
    assert caller.seen["f"].commit == repo.first

    repo.git("update-ref", MAIN, announced)
    caller.sees("f", announced)
    assert caller.urgent["f"]


def test_an_announced_tag_is_awaited_too(git_server, repo, caller, monkeypatch):
    monkeypatch.setattr(timing, "DEBOUNCE_SECONDS", 0.05)
    caller.edit("f", reference="semver:^1")
    caller.fails("f", "ReferenceNotFound")
    caller.poller.wake(["f"], {"refs/tags/v1.0.0": repo.first})
    eventually(lambda: listings(git_server) >= 3)
    repo.git("tag", "-a", "-m", "Release", "v1.0.0")
    caller.sees("f", repo.first)


def test_looking_again_ends_when_git_agrees_or_after_a_short_while():
    def polls(shown):
        repository = Repository(None, 1, None, expected={MAIN: "b"}, announced_at=100)
        repository.followers["f"] = SimpleNamespace(source=Source("", interval=1e9), retry_at=None)
        times = [100]
        while times[-1] < 1000:
            repository.drop_arrived({MAIN: Tip(shown, shown)}, Selection(frozenset([MAIN])))
            times.append(repository.next_poll(times[-1], 300))
        return times[:-1]

    assert polls("b") == [100]
    assert 5 < len(polls("a")) < 15
    assert 130 <= polls("a")[-1] < 145


def test_a_wake_up_ends_a_back_off(git_server, repo, caller, monkeypatch):
    monkeypatch.setattr(timing, "back_off", lambda *_: 3600)
    for fails in (lambda request: True, lambda request: request.is_fetch):
        pushed = repo.commit({"handler.py": str(fails)})
        git_server.intercept = lambda http, fails=fails: fails(http.record) and http.reply(500)
        assert caller.sync("f").error.reason == "ServerError"
        git_server.intercept = None
        caller.poller.wake(["f"])
        caller.sees("f", pushed)


def test_a_woken_reference_goes_next_however_many_others_are_due(git_server, repo, caller):
    branches = [f"branch-{number}" for number in range(8)]
    for branch in branches:
        repo.git("branch", branch)
        caller.follow(branch, repo.url, reference=branch, have=repo.first)
    caller.sync(branches[-1])
    tips = [repo.commit({"handler.py": branch}, branch=branch) for branch in branches]
    pushed = []

    def push_during_the_first_fetch(http):
        if http.record.is_fetch and not pushed:
            pushed.append(repo.commit({"handler.py": "urgent"}))
            caller.poller.wake(["f"])

    git_server.requests.clear()
    git_server.intercept = push_during_the_first_fetch
    caller.edit("branch-0", interval=1e8)  # a routine poll
    for branch, tip in zip(branches, tips, strict=True):
        caller.sees(branch, tip)
    commits = [request.body for request in git_server.fetches if b"deepen" in request.body]
    assert [pushed[0].encode() in body for body in commits] == [False, True] + [False] * 7
