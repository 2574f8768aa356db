"""How soon `gitfn run` rolls back a failing commit, and what probation costs a good one."""

import contextlib
import statistics
import time

import pytest

from tests.local.harness import HOOK_SECRET, Laptop, function, git, runtime_libraries, saying
from tests.waiting import eventually

ROUNDS = 5
CALLS_A_SECOND = 50
FAILING = {"handler.py": "def main(event, context):\n    raise KeyError\n"}


@pytest.fixture
def laptop(tmp_path):
    with contextlib.closing(Laptop(tmp_path / "laptop", runtime_libraries())) as laptop:
        yield laptop


def serve(laptop, repositories, **policies):
    functions = []
    for name, policy in policies.items():
        repositories[name].commit(saying("first"))
        functions.append(function(name, git(repositories[name], interval="1h"), rollout=policy))
    run = laptop.run(*functions, HOOK_SECRET)
    for name in policies:
        run.answers(name, "first")
    return run


def failures_until_rolled_back(run, repository, round_):
    """The times of the calls that failed."""
    bad = repository.commit(FAILING | {"round": str(round_)})
    run.deliver(repository.url)
    failures, due = [], time.monotonic()
    while True:
        is_rolled_back = f"Commit {bad[:7]} failed" in run.output
        if run.call("/hello").status != 200:
            failures.append(time.monotonic())
        elif is_rolled_back:
            return failures
        due += 1 / CALLS_A_SECOND
        time.sleep(max(due - time.monotonic(), 0))


def test_a_commit_that_fails_every_call(laptop, git_server, report):
    repository = git_server.create("hello")
    run = serve(laptop, {"hello": repository}, hello={})

    rounds = [failures_until_rolled_back(run, repository, number) for number in range(ROUNDS)]

    longest = max(failures[-1] - failures[0] for failures in rounds)
    report.figure("from its first call to its last, at the worst", longest, "s", at_most=5)


def test_the_same_with_a_smoke_test(laptop, git_server, report):
    repository = git_server.create("hello")
    run = serve(laptop, {"hello": repository}, hello={"smokeTests": [{"path": "/"}]})

    rounds = [failures_until_rolled_back(run, repository, number) for number in range(ROUNDS)]

    report.figure("calls that met it", sum(map(len, rounds)), "calls", at_most=0)


def test_a_good_commit_with_and_without_probation(laptop, git_server, report):
    repositories = {name: git_server.create(name) for name in ("on", "off")}
    run = serve(laptop, repositories, on={}, off={"probation": "0s"})
    times = {name: [] for name in repositories}

    for number in range(2 * ROUNDS + 1):
        for name, repository in repositories.items():
            served = f"Serving commit {repository.commit(saying(f'{name} {number}'))[:7]}"
            began = time.perf_counter()
            run.deliver(repository.url)
            eventually(lambda served=served: served in "".join(run.lines[-3:]), every=0.001)
            times[name].append(1000 * (time.perf_counter() - began))
            eventually(lambda: len(list((laptop.state / "replicas").iterdir())) == 2)

    medians = map(statistics.median, times.values())
    report.ratio("delivery to serving, with / without, ms", *medians, at_most=1.1)
