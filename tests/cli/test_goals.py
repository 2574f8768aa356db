"""When `wait` ends, for each course that a Function's status can take."""

import pytest

from reconciler.cli.ancestry import descends
from reconciler.client.stored_function import StoredFunction
from reconciler.client.waiting import goals
from tests.cli.harness import git

OLD, OURS, LATER = "0" * 40, "a" * 40, "b" * 40
ON_PROBATION = ("Unknown", "OnProbation")
PASSED = ("True", "ProbationPassed")


def revision(commit):
    return {"digest": commit[:1], "origin": "o", "commit": commit}


def state(serving, latest=None, *, proven=PASSED, kept=(), **rollout):
    verdicts = {"Ready": ("True", "Serving"), "Running": ("True", "Ready"), "Proven": proven}
    conditions = [
        {"type": kind, "status": verdict[0], "reason": verdict[1], "message": kind}
        for kind, verdict in verdicts.items()
        if verdict
    ]
    status = {
        "observedGeneration": 1,
        "conditions": conditions,
        "gitRepository": {"url": "u", "commit": serving, "latestCommit": latest or serving},
        "history": [revision(each) for each in (serving, *kept)],
        "rollout": {"target": revision(serving), **rollout},
    }
    spec = {"source": {"gitRepository": {"reference": "main"}}}
    return StoredFunction(
        {"metadata": {"name": "a", "generation": 1}, "spec": spec, "status": status}
    )


def end_of(goal, course):
    *_, outcome = map(goal, course)
    return outcome and (outcome.succeeded, outcome.message, outcome.after > 0)


@pytest.mark.parametrize(
    ("course", "known", "words", "is_delayed"),
    [
        ([state(OLD)], None, None, False),
        ([state(OLD, LATER, candidate=revision(OURS))], (LATER, OURS), None, False),
        ([state(LATER), state(OLD)], (OURS, OLD), None, False),
        ([state(OLD, kept=[OURS])], (OURS, OLD), None, False),
        ([state(OLD, OURS), state(OLD, LATER)], None, "a will not serve it", False),
        ([state(LATER)], (LATER, OURS), "a will not serve it", False),
        ([state(LATER, kept=[OURS])], (LATER, OURS), "after it had served", False),
        ([state(LATER, kept=[OURS])], None, "after it had served", True),
        ([state(OLD), state(LATER)], None, "or was never pushed to main", True),
    ],
)
def test_a_commit_is_overtaken_only_by_one_that_is_likely_later(course, known, words, is_delayed):
    ended = end_of(goals.serving(OURS, lambda *pair: pair == known), course)

    if words is None:
        assert ended is None
    else:
        assert (ended[0], ended[2]) == (False, is_delayed)
        assert ended[1].startswith("Commit aaaaaaa was overtaken by commit bbbbbbb")
        assert words in ended[1]


@pytest.mark.parametrize(
    ("function", "succeeded"),
    [
        (state(OLD), None),
        (state(OURS, proven=ON_PROBATION), None),
        (state(OURS, proven=("Unknown", "SharedOutage")), None),
        (state(OURS), True),
        (state(OURS, proven=("False", "CallsFailing")), False),
        (state(OURS, proven=("Unknown", "ScaledToZero")), False),
        (state(OURS, proven=None), False),
        (state(OURS, LATER, proven=("False", "SmokeTestFailed")), True),
        (state(OURS, LATER, proven=("False", "SmokeTestFailed"), unproven=["a"]), None),
    ],
)
def test_the_proof_is_that_of_the_commit_that_was_named(function, succeeded):
    ended = end_of(goals.proven(goals.serving(OURS), OURS), [function])

    assert (ended and ended[0]) is succeeded


def test_a_checkout_tells_the_order_of_the_commits_that_it_has(git_server, home):
    repository = git_server.create("functions")
    one, two, three = (repository.commit({"a": text}) for text in "123")
    git("clone", "-q", repository.url, "whole")
    git("clone", "-q", "--depth", "1", repository.url, "shallow")

    def known(folder):
        pairs = [(three, one[:7]), (three[:7], two), (one, three), (OURS, one), (three, "ffff")]
        return [descends(*pair, home / folder) for pair in pairs]

    assert known("whole") == [True, True, False, False, False]
    assert known("shallow") == [False, True, False, False, False]
    assert not any(known("."))
