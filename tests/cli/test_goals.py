"""When `wait` ends, for each course that a Function's status can take."""

import pytest

from reconciler.cli.ancestry import descends
from reconciler.client.waiting import goals
from tests.cli.harness import git
from tests.cli.statuses import (
    EDIT,
    WELL,
    edit_in_test,
    edit_on_probation,
    edit_rolled_back,
    failed,
    failing,
    revision,
    rollback_failed,
    rolled_back,
    rolling_back,
    stored,
)

OLD, OURS, LATER = "0" * 40, "a" * 40, "b" * 40


def state(serving, tip=None, *others, phase="Proven", **conditions):
    own = revision(serving[0], "stable serving", phase)
    return stored(own, *others, tip=tip and tip[0], **conditions)


def end_of(goal, course):
    *_, outcome = map(goal, course)
    return outcome and (outcome.succeeded, outcome.message, outcome.after > 0)


@pytest.mark.parametrize(
    ("course", "known", "words", "is_delayed"),
    [
        ([state(OLD)], None, None, False),
        ([state(OLD, LATER, revision("a", "trial", "Testing"))], (LATER, OURS), None, False),
        ([state(LATER), state(OLD)], (OURS, OLD), None, False),
        ([state(OLD, None, revision("a"))], (OURS, OLD), None, False),
        ([state(OLD, OURS), state(OLD, LATER)], None, "orders will not serve it", False),
        ([state(LATER)], (LATER, OURS), "orders will not serve it", False),
        ([state(LATER, None, revision("a"))], (LATER, OURS), "after it had served", False),
        ([state(LATER, None, revision("a"))], None, "after it had served", True),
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
        (state(OURS, Proven="Unknown OnProbation"), None),
        (state(OURS, Proven="Unknown SharedOutage"), None),
        (state(OURS), True),
        (state(OURS, Proven="False CallsFailing"), False),
        (state(OURS, Proven="Unknown ScaledToZero"), False),
        (state(OURS, LATER, Proven="False SmokeTestFailed"), True),
        (state(OURS, LATER, Proven="False SmokeTestFailed", phase="Probation"), None),
        (state(OURS, LATER, phase="Failing"), False),
        (edit_in_test(), None),
        (edit_on_probation(), None),
        (edit_rolled_back(), False),
        # The edit failed on an earlier commit, and stays out of this one.
        (state(OURS, None, failed("0", **EDIT), **failing("CallsFailing")), True),
    ],
)
def test_the_proof_is_that_of_the_commit_that_was_named(function, succeeded):
    ended = end_of(goals.proven(goals.serving(OURS), OURS), [function])

    assert (ended and ended[0]) is succeeded


@pytest.mark.parametrize(
    ("goal", "function", "words"),
    [
        (goals.settled, rolling_back(), "CallsFailing"),
        (goals.settled, rollback_failed(), "RollbackFailed: a does not start"),
        (goals.settled, edit_rolled_back(), "CallsFailing"),
        (goals.serving(LATER), rolling_back(Running=WELL["Running"]), "CallsFailing"),
        (goals.serving(LATER), rollback_failed(), "RollbackFailed"),
        (goals.serving(OURS), rollback_failed(), "RollbackFailed"),
        (goals.serving(OURS), edit_rolled_back(), "CallsFailing"),
        (goals.restarted, rollback_failed(), "RollbackFailed"),
    ],
)
def test_a_wait_fails_for_what_has_failed(goal, function, words):
    outcome = goal(function)

    assert not outcome.succeeded
    assert words in outcome.message


@pytest.mark.parametrize("goal", [goals.serving(OURS), goals.restarted])
def test_a_wait_for_the_older_revision_lasts_until_the_rollback_is_done(goal):
    assert goal(rolling_back()) is None
    assert goal(rolled_back()) == (True, "orders is serving commit aaaaaaa", 0)


@pytest.mark.parametrize("goal", [goals.settled, goals.serving(OURS)])
def test_a_wait_lasts_until_an_edit_serves(goal):
    assert goal(edit_in_test()) is None
    assert goal(edit_on_probation()).message.endswith("aaaaaaa with the edit of env.PRICE")


def test_an_edit_that_stays_out_is_no_failure_of_the_next_commit():
    waiting, serving = revision("b", "latest", "Pending"), revision("a", "stable serving")
    function = stored(waiting, failed("a", **EDIT), serving, **failing("CallsFailing"))

    assert goals.serving(LATER)(function) is None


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
