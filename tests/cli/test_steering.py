"""What `rollback` asks for and says, in each state of a Function."""

import itertools

import pytest

from reconciler.api.function.annotations import ROLLBACK_TO
from reconciler.client import steering
from reconciler.client.cluster.site import Cluster
from reconciler.client.errors import ClientError
from reconciler.client.waiting import goals
from reconciler.client.waiting.loop import wait_for
from tests.cli import statuses
from tests.cli.statuses import EDIT, revision, stored


def site_with(function):
    """A site whose one Function never changes, and the annotations that it is sent."""
    sent = {}

    class Site(Cluster):
        def get(self, kind, name):
            return function.body

        def versions(self, kind, body):
            return itertools.repeat(function.body)

        def patch(self, kind, name, patch):
            sent.update(patch["metadata"]["annotations"])
            return function.body

    return Site(given_namespace="shop"), sent


def two_commits(**newer):
    return stored(revision("b", "latest stable serving", **newer), revision("a", "previous"))


@pytest.mark.parametrize(
    ("function", "what"),
    [
        (two_commits(subject="Two"), "commit bbbbbbb (Two), to commit aaaaaaa"),
        (statuses.edit_on_probation(), "the edit of env.PRICE; commit aaaaaaa stays"),
        (statuses.edit_in_test(), "the edit of env.PRICE; commit aaaaaaa stays"),
        (
            two_commits(**EDIT | {"change": "both"}),
            "commit bbbbbbb and the edit of env.PRICE, to commit aaaaaaa",
        ),
    ],
)
def test_a_rollback_says_what_it_undoes(function, what):
    site, sent = site_with(function)

    assert steering.roll_back(site, "orders").what == f"rolling back {what}"
    assert sent[ROLLBACK_TO].startswith("previous@")


def test_a_commit_that_is_kept_twice_is_one_choice():
    site, sent = site_with(statuses.edit_on_probation())

    steering.roll_back(site, "orders", "AAAA")

    assert sent[ROLLBACK_TO].startswith(f"{'a' * 40}@")
    with pytest.raises(ClientError, match=r"It keeps:\n  aaaaaaa  $"):
        steering.roll_back(site, "orders", "f")


def test_an_automatic_rollback_is_joined_and_not_doubled():
    site, sent = site_with(statuses.rolling_back())

    request = steering.roll_back(site, "orders")

    assert (request.what, sent) == ("is already being rolled back to commit aaaaaaa", {})
    assert request.goal(statuses.rolling_back()) is None
    assert request.goal(statuses.rolled_back()).succeeded
    assert not request.goal(statuses.rollback_failed()).succeeded
    assert not request.goal(two_commits()).succeeded  # the newer one has returned


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (stored(revision("a", "stable serving")), "has no earlier revision"),
        (statuses.rolled_back(), "has already rolled back commit bbbbbbb"),
        (statuses.edit_rolled_back(), "has already rolled back the edit of env.PRICE"),
        (statuses.rollback_failed(), "a does not start\norders keeps nothing else"),
    ],
)
def test_with_nothing_to_roll_back_to_it_says_why(function, words):
    with pytest.raises(ClientError, match=words):
        steering.roll_back(site_with(function)[0], "orders")


def test_a_rollback_that_is_refused_is_no_success():
    site, sent = site_with(statuses.edit_on_probation())
    goal = steering.roll_back(site, "orders").goal
    refusal = {"at": "", "kind": "Request", "reason": "RollbackRefused", "message": "Not allowed"}
    answer = {"lastHandledRollback": sent[ROLLBACK_TO], "timeline": [refusal]}

    assert goal(statuses.edit_on_probation()) is None
    assert goal(statuses.edit_on_probation(status=answer))[:2] == (
        False,
        "RollbackRefused: Not allowed",
    )


def test_an_older_controller_is_named_and_not_waited_for():
    function = two_commits()
    for field in ("phase", "revisions"):
        del function.body["status"][field]
    site, sent = site_with(function)

    for command in (
        lambda: steering.roll_back(site, "orders"),
        lambda: steering.restart(site, "orders"),
        lambda: wait_for(site, function, goals.settled, 0, print),
    ):
        with pytest.raises(ClientError, match="Upgrade the chart"):
            command()
    assert sent == {}
