"""Many sources, few requests."""

import gc
import os
import threading
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from prometheus_client import REGISTRY

from gitsync import GitError, GitSettings, Poller, Source
from gitsync.polling import timing
from gitsync.polling.host_queue import HostQueue, Priority
from tests.git.reading import HANDLER, Caller, HostKeys, contents
from tests.waiting import eventually


def test_pushes_are_found_unasked_and_idle_polls_fetch_nothing(git_server, repo, caller):
    caller.follow("f", repo.url, interval=0.05)
    caller.sees("f", repo.first)
    caller.sees("f", repo.commit({"handler.py": "two"}))
    assert not caller.urgent["f"]

    git_server.requests.clear()
    caller.urgent.clear()
    eventually(lambda: len(git_server.requests) > 5)
    assert not git_server.fetches
    assert not caller.urgent, "nobody is told when nothing has changed"


def test_a_shorter_interval_holds_at_once(repo, caller):
    caller.follow("f", repo.url)
    caller.answer("f")
    caller.edit("f", interval=0.05)
    for text in ("two", "three"):
        caller.sees("f", repo.commit({"handler.py": text}))


def test_one_push_to_500_folders_is_one_round_of_fetching(git_server, repo, caller):
    names = [f"fn{number}" for number in range(500)]
    first = repo.commit({f"{name}/handler.py": name for name in names})
    for name in names:
        caller.follow(name, repo.url, name, "main", have=first)
    caller.sync(names[-1])
    git_server.requests.clear()

    pushed = repo.commit({"fn7/handler.py": "changed"})
    caller.poller.wake(names)
    for name in names:
        caller.sees(name, pushed)
    assert len(git_server.fetches) == 2, "one for the trees and one for the files"
    assert [name for name in names if caller.files(name) != {"handler.py": name}] == ["fn7"]


def test_all_references_of_a_repository_share_one_listing(git_server, repo, caller):
    repo.git("tag", "v1.0.0")
    references = ["HEAD", "main", "v1.0.0", "semver:1", repo.first, "missing"]
    for reference in references:
        caller.follow(reference, repo.url, "", reference)
        caller.answer(reference)
    git_server.requests.clear()
    caller.sync("main")
    assert len(git_server.requests) == 1
    assert [each for each in references if caller.seen[each].error] == ["missing"]


def test_a_restart_fetches_no_pack_and_lists_each_repository_once(git_server, repo):
    with Caller(clock=lambda: 1000) as caller:
        for number in range(10):
            caller.follow(number, repo.url, have=repo.first)
            caller.sees(number, repo.first)
    assert [request.method for request in git_server.requests] == ["GET", "POST"]
    assert not caller.snapshots


def test_a_snapshot_is_kept_only_until_it_is_taken(repo):
    poller, source = Poller(GitSettings(workers=1), HostKeys(), lambda *_: None), Source(repo.url)
    poller.start()
    try:
        assert contents(eventually(lambda: poller.track("f", source)).snapshot) == HANDLER
        assert poller.track("f", source, have=repo.first).snapshot is None
        assert contents(eventually(lambda: poller.track("f", source)).snapshot) == HANDLER
    finally:
        poller.stop()


def test_an_edit_is_never_answered_from_an_older_listing(repo, caller):
    caller.follow("f", repo.url, reference="main")
    caller.sees("f", repo.first)
    tagged = repo.commit({"handler.py": "two"}, branch="refs/tags/brand-new")
    caller.edit("f", reference="brand-new")
    assert caller.answer("f").commit == tagged


def test_a_source_that_is_replaced_mid_fetch_gets_only_its_own_files(git_server, repo, caller):
    repo.commit({"old/file": "old", "new/file": "new"})
    replaced = threading.Event()
    git_server.intercept = lambda http: http.record.is_fetch and not replaced.wait()
    caller.follow("f", repo.url, "old")
    eventually(lambda: git_server.fetches)
    caller.forget("f")
    caller.follow("f", repo.url, "new")
    replaced.set()
    assert caller.answer("f").error is None
    assert caller.files("f") == {"file": "new"}


@pytest.mark.parametrize("failing", ["listing", "fetch"])
def test_an_outage_ends_unaided_however_long_the_interval(git_server, repo, failing):
    git_server.intercept = lambda http: (
        (failing == "listing" or http.record.is_fetch) and http.reply(500)
    )
    with Caller(max_backoff=0.1) as caller:
        caller.follow("f", repo.url)
        assert caller.fails("f", "ServerError").transient
        git_server.intercept = None
        caller.sees("f", repo.first)


@pytest.mark.parametrize("limited", ["listing", "fetch"])
def test_retry_after_holds_for_all_sources_and_for_webhooks(git_server, repo, limited):
    now, times = 1000, []

    def limit_once(http):
        if times or limited == "listing" or http.record.is_fetch:
            times.append(now)
        return len(times) == 1 and http.reply(429, {"Retry-After": 600})

    git_server.intercept = limit_once
    with Caller(clock=lambda: now) as caller:
        caller.follow(0, repo.url, interval=0.01)
        caller.fails(0, "RateLimited")
        now += 599
        for number in range(1, 100):
            caller.follow(number, repo.url)
            caller.poller.wake([number])
            caller.request_sync(number)
        caller.follow("other", str(repo.path))
        caller.sees("other", repo.first)  # time enough for a poll to start
        assert times == [1000]
        now += 100
        caller.poller.wake([0])
        for number in range(100):
            caller.sees(number, repo.first)


def test_a_missing_repository_is_asked_for_less_and_less(git_server, caller):
    times = []
    git_server.intercept = lambda http: times.append(time.monotonic())
    caller.follow("f", f"{git_server.url}/missing.git", interval=0.01)
    eventually(lambda: len(times) == 3)
    assert times[1] - times[0] >= 0.75
    assert times[2] - times[1] >= 1.5


def test_back_off_doubles_with_jitter_up_to_its_limit():
    def waits(error, failures, interval=60):
        return [timing.back_off(error, failures, interval, 300) for _ in range(20)]

    outage = GitError("ServerError", "", transient=True)
    for failures, full in ((1, 1), (2, 2), (5, 16), (10_000, 300)):
        assert all(0.75 * full <= wait <= full for wait in waits(outage, failures, interval=3600))
    assert len(set(waits(outage, 1))) > 1
    assert min(waits(GitError("RepositoryNotFound", ""), 99, interval=3600)) >= 2700
    assert min(waits(GitError("RateLimited", "", transient=True), 1)) >= 45


@pytest.mark.parametrize("repositories", [20, 500])
def test_polls_are_spread_evenly_and_come_once_in_an_interval(repositories):
    slots = [timing.next_slot(1000, 60, number) for number in range(repositories)]
    assert max(later - slot for slot, later in pairwise(sorted(slots))) < 2 * 60 / repositories
    for number, slot in enumerate(slots):
        for finished in (slot - 0.01, slot + 20):
            assert timing.next_slot(finished, 60, number) == pytest.approx(slot + 60)


def drain(queue):
    taken = []
    while queue._next():
        taken.append(queue.take())
    return taken


def test_hosts_take_turns_and_a_wake_up_goes_first():
    queue = HostQueue(workers=8, workers_per_host=3)
    for item in ("a1", "a2", "a3", "a4", "b1", "b2"):
        queue.add(item, item[0], Priority.ROUTINE)
    queue.add("a4", "a", Priority.WOKEN)
    assert drain(queue) == ["a4", "b1", "a1", "b2", "a2"]


def test_failing_repositories_get_only_half_of_the_workers():
    queue = HostQueue(workers=4, workers_per_host=2)
    for item in ("a1", "a2", "b1", "c1"):
        queue.add(item, item[0], Priority.RETRY)
    queue.add("a3", "a", Priority.ROUTINE)
    assert drain(queue) == ["a1", "b1", "a3"]


def test_a_bug_fails_one_poll_and_not_the_worker(repo, monkeypatch):
    with Caller(workers=1) as caller:
        with monkeypatch.context() as patch:
            patch.setattr("gitsync.remote.smart.SmartRemote.list_refs", lambda *_: 1 / 0)
            caller.follow("f", repo.url)
            assert "ZeroDivisionError" in str(caller.fails("f", "InternalError"))
        assert caller.sync("f").commit == repo.first


def test_metrics_count_polls_fetches_and_failures(git_server, repo, caller):
    def read():
        families = (each for each in REGISTRY.collect() if each.name.startswith("gitfn_git_"))
        samples = (sample for family in families for sample in family.samples)
        return Counter({(each.name[10:], *each.labels.values()): each.value for each in samples})

    before = read()
    caller.follow("f", repo.url)
    caller.answer("f")
    git_server.intercept = lambda http: http.reply(429, {"Retry-After": 3600})
    caller.sync("f")
    added = read() - before
    assert added["polls_total", "success"] == added["polls_total", "failure"] == 1
    assert added["fetches_total", "success"] == added["failures_total", "RateLimited"] == 1
    assert added["poll_duration_seconds_count",] == 2
    assert added["received_bytes_total",] == sum(each.sent for each in git_server.requests)
    assert read()["repositories",] == 1
    caller.forget("f")
    assert read()["repositories",] == 0


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="counts descriptors as Linux does")
def test_descriptors_and_threads_level_off_with_no_help_from_the_collector(repo, caller):
    def use_after(rounds):
        for _ in range(rounds):
            repo.commit({"data": os.urandom(200_000)})
            assert caller.sync("f").error is None
            caller.snapshots.clear()
        return len(list(Path("/proc/self/fd").iterdir())) + threading.active_count()

    caller.follow("f", repo.url)
    gc.disable()
    try:
        assert use_after(2) + 8 > use_after(12)
    finally:
        gc.enable()
