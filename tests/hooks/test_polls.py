"""Deliveries, the real poller and a real git server."""

import threading

import pytest

from tests.hooks import payloads as p
from tests.hooks.control import Replica
from tests.waiting import eventually


@pytest.fixture
def repo(git_server):
    repo = git_server.create("shop/functions")
    repo.commit({"handler.py": "first"})
    return repo


def announce(replica, commit, ref=p.MAIN):
    request = p.github(p.github_push(ref, commit, host="127.0.0.1"))
    return replica.deliver(request).json["matched"]


def listings(git_server):
    return sum(b"ls-refs" in request.body for request in git_server.requests)


def test_a_delivery_to_a_standby_brings_the_commit(polling, serve, repo):
    polling.follow("orders", repo.url)
    commit = repo.commit({"handler.py": "second"})
    assert announce(Replica(leader=polling.url).on(serve), commit) == 1
    polling.sees("orders", commit)


def test_what_git_says_wins_over_the_payload(polling, repo):
    polling.follow("orders", repo.url)
    elsewhere = repo.commit({"handler.py": "unreviewed"}, branch="other")
    commit = repo.commit({"handler.py": "second"})
    announce(polling, elsewhere)
    polling.sees("orders", commit)


@pytest.mark.parametrize("reference", ["main", "HEAD"])
def test_a_commit_that_git_shows_late_is_still_found(polling, git_server, repo, reference):
    polling.follow("orders", repo.url, reference)
    commit = repo.commit({"handler.py": "second"}, branch="staged")
    before = listings(git_server)
    announce(polling, commit)
    eventually(lambda: listings(git_server) >= before + 2)
    repo.git("update-ref", p.MAIN, commit)
    polling.sees("orders", commit)


def test_an_annotated_tag_moves_a_range(polling, repo):
    repo.git("tag", "v1.2.0", "main")
    polling.follow("orders", repo.url, "semver:^1.2")
    commit = repo.commit({"handler.py": "second"})
    repo.git("tag", "-a", "-m", "Release", "v1.3.0", commit)
    assert announce(polling, repo.git("rev-parse", "v1.3.0"), "refs/tags/v1.3.0") == 1
    polling.sees("orders", commit)


def test_a_burst_during_a_fetch_is_not_lost_and_costs_few_polls(polling, git_server, repo):
    polling.follow("orders", repo.url)
    fetching, release = threading.Event(), threading.Event()

    def hold_fetches(handler):
        if handler.record.is_fetch:
            fetching.set()
            release.wait(60)

    git_server.intercept = hold_fetches
    announce(polling, repo.commit({"handler.py": "second"}))
    assert fetching.wait(60)
    before = listings(git_server)
    last = repo.commit({"handler.py": "third"})
    for _ in range(50):
        polling.deliver(p.generic({"url": repo.url}))
    release.set()
    polling.sees("orders", last)
    assert listings(git_server) - before <= 2
