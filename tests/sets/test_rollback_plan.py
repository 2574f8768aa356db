"""Which members `gitfn rollback set/NAME` rolls back, and to what."""

import pytest

from reconciler.api.sets.membership import MEMBERSHIP, Membership
from reconciler.cli.sets.rollback_plan import Obstacle, Rollback, plan_last_change, plan_return_to
from reconciler.client.errors import ClientError
from reconciler.client.stored_set import StoredSet
from tests.cli import statuses
from tests.cli.statuses import revision, stored

A, B = revision("a", "previous"), revision("b", "latest stable serving")


def commit(letter, change):
    entry = {"at": "", "kind": "Commit", "reason": "", "message": f"Commit {letter} pruned tax"}
    return entry | {"revision": letter * 40, "change": change}


def shop(*timeline, on="b", change=2, **status):
    row = {"name": "orders", "path": "orders", "ready": True, "commit": on * 7, "change": change}
    status |= {"functions": [row], "timeline": timeline}
    return StoredSet({"metadata": {"name": "shop"}, "status": status})


def told(plan):
    (step,) = plan.steps
    if isinstance(step, Rollback):
        return f"{step.wanted[:8]} -> {step.target.digest}"
    return step.cause if isinstance(step, Obstacle) else step.what


def barring(digest):
    repository, barred = {"baseDir": "orders", "reference": "b"}, {digest: "spec.envFrom"}
    fields = {"set_name": "shop", "name": "orders", "manifest": "{}", "files": ""}
    return {MEMBERSHIP: Membership(**fields, repository=repository, barred=barred).to_text()}


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        (stored(B, A), "previous -> a"),
        (statuses.rolling_back(), "is already being rolled back"),
        (statuses.rolled_back(), "is already rolled back"),
        (statuses.rollback_failed(), "has a rollback that failed"),
        (stored(revision("b", "latest", "Pending"), revision("a", "stable")), "aaaaaaaa -> a"),
        (stored(revision("a", "latest stable"), revision("0", "previous")), "it has not taken"),
        (stored(B, revision("a", digest="b"), revision("0", "previous")), "has the files that"),
        (stored(B, status={"timeline": [commit("b", None)]}), "it is new in commit bbbbbbb"),
        (stored(B, revision("c", "undone"), A), "previous -> a"),
        (stored(B, revision("a"), revision("0", "previous")), "aaaaaaaa -> a"),
        (stored(B), "it keeps no earlier files"),
        (
            stored(B, revision("a"), revision("0", "previous"), annotations=barring("a")),
            "the manifest of commit aaaaaaa is no longer allowed: spec.envFrom",
        ),
    ],
)
def test_a_member_loses_the_last_commit_and_never_more(member, expected):
    plan = plan_last_change(shop(commit("a", 1), commit("b", 2)), [member])

    assert told(plan).startswith(expected)


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        (statuses.edit_on_probation(), "previous -> a"),
        (statuses.edit_in_test(), "previous -> a"),
        (statuses.edit_rolled_back(), "is already rolled back"),
        (stored(B, A), "it keeps no earlier settings"),
    ],
)
def test_after_an_edit_of_overrides_the_files_stay(member, expected):
    edit = commit("a", 2) | {"kind": "Edit", "revision": None}

    assert told(plan_last_change(shop(commit("a", 1), edit, on="a"), [member])).startswith(expected)


def test_a_commit_that_only_pruned_does_not_expose_the_one_before():
    with pytest.raises(ClientError, match="Commit c pruned tax"):
        plan_last_change(shop(commit("b", 2), commit("c", 3)), [stored(B, A)])


def test_a_set_of_release_0_2_knows_its_last_commit_only_if_that_changed_a_member():
    assert told(plan_last_change(shop(change=None, commit="b" * 40), [stored(B, A)]))
    with pytest.raises(ClientError, match="remembers no change"):
        plan_last_change(shop(change=None, commit="c" * 40), [stored(B, A)])


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("d", "cccccccc -> c"),
        ("c", "cccccccc -> c"),
        ("B", "aaaaaaaa -> a"),
        ("1", "00000000 -> 0"),
    ],
)
def test_a_named_commit_gives_each_member_the_files_that_it_had_then(to, expected):
    timeline = [commit(letter, number) for number, letter in enumerate("1abcde", 1)]
    # It was once rolled back to a, so the order in which they served is not that of the commits.
    member = stored(revision("e", "latest stable"), revision("a"), revision("c"), revision("0"))

    assert told(plan_return_to(shop(*timeline, on="e"), [member], to)) == expected


@pytest.mark.parametrize(
    ("to", "says"), [("f", "The last ones are"), ("b", "is the last"), ("", "exactly")]
)
def test_a_commit_that_cannot_be_returned_to_is_refused(to, says):
    with pytest.raises(ClientError, match=says):
        plan_return_to(shop(commit("a", 1), commit("b", 2)), [stored(B, A)], to)
