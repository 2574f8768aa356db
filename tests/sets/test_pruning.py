"""A Function is pruned only once what may replace it runs."""

import pytest

from reconciler.engine.sets.members import Member
from tests.sets.planning import declaration, plan, set_policy, stored
from tests.sets.shop import manifest

ROUTES = [{"host": "api.example.com", "path": "/orders"}]
POLICY = set_policy(allowed={"hosts": ["*"]})
OLD, NEW = manifest("old", routes=ROUTES), manifest("new", routes=ROUTES)
OTHER = manifest("other")


def member(
    text, ready="True Serving", running="True", *, has_run=True, is_new=False, policy=POLICY
):
    """The Function of this manifest, as its own pass left it."""
    path = f"fn/{declaration('any', text, policy).name}"
    (membership,) = plan({path: text}, {}, policy, commit="first").wanted.values()
    revision = {"digest": "d", "origin": "o", "manifest": membership.manifest}
    phase = {"phase": "Starting" if not has_run else "Probation" if is_new else "Proven"}
    if ready == "False CallsFailing":
        phase = {"phase": "Failing", "failedIn": phase["phase"]}
    conditions = [("Ready", *ready.split()), ("Running", running, "Any")]
    status = {
        "observedGeneration": 1,
        "conditions": [
            {"type": kind, "status": truth, "reason": reason, "message": ""}
            for kind, truth, reason in conditions
        ],
        "history": [revision] * has_run,
        "revisions": [revision | {"roles": ["stable"], **phase}],
    }
    return {membership.name: Member.of(stored(membership, policy) | {"status": status}, policy)}


@pytest.mark.parametrize(
    ("replacement", "is_pruned"),
    [
        ({}, False),
        (member(NEW, "Unknown Progressing", "Unknown", has_run=False), False),
        (member(NEW, "False HandlerLoadFailed", "False", has_run=False), False),
        (member(NEW, "False CrashLooping", "False", is_new=True), False),
        (member(NEW, "False RouteRefused"), False),
        (member(NEW, "False RouteConflict", "Unknown", has_run=False), False),
        (member(NEW, "False RouteConflict", is_new=True), True),
        (member(NEW, is_new=True), True),
        (member(NEW, "True Asleep"), True),
    ],
)
def test_a_rename_waits_for_the_new_function_but_not_for_the_route(replacement, is_pruned):
    result = plan({"fn/new": NEW}, member(OLD) | replacement, POLICY)

    assert result.deletions == ["old"] * is_pruned
    if not is_pruned:
        assert "old" in result.wanted
        assert result.notes["old"].endswith("pruned once new, which takes over its route, runs")


@pytest.mark.parametrize("ready", ["True ScaledToZero", "False RouteConflict"])
def test_a_replacement_that_is_to_have_no_replica_holds_nothing_up(ready):
    text = manifest("new", routes=ROUTES, replicas=0)
    found = member(OLD) | member(text, ready, "Unknown", has_run=False)

    assert plan({"fn/new": text}, found, POLICY).deletions == ["old"]


def test_any_new_function_may_be_the_replacement_and_an_old_one_is_not():
    broken = {"ready": "False CallsFailing", "is_new": True}
    waits = plan({"fn/other": OTHER}, member(OLD) | member(OTHER, **broken), POLICY)
    goes = plan({"fn/other": OTHER}, member(OLD) | member(OTHER, "False CallsFailing"), POLICY)

    assert (waits.waiting, waits.deletions) == (["old"], [])
    assert (goes.waiting, goes.deletions) == ([], ["old"])


@pytest.mark.parametrize(
    "folders",
    [
        {"fn/other": manifest("other", routes=ROUTES)},
        {"fn/other": manifest("other", routes=ROUTES, typo=1)},
        {"fn/other": OTHER, "moved": manifest("new", typo=1)},
    ],
)
def test_a_route_that_moves_or_a_refused_newcomer_is_waited_for(folders):
    result = plan(folders, member(OLD) | member(OTHER), POLICY)

    assert (result.waiting, result.deletions) == (["old"], [])


def test_a_function_that_never_ran_goes_at_once():
    failed = member(NEW, "False HandlerLoadFailed", "False", has_run=False)

    result = plan({"fn/other": OTHER}, member(OLD) | failed, POLICY)

    assert (result.waiting, result.deletions) == (["old"], ["new"])


def test_a_full_set_can_rename_but_those_that_wait_do_not_pile_up():
    policy = set_policy(allowed={"maxFunctions": 1})
    a, b = (member(manifest(name), policy=policy) for name in "ab")

    renamed = plan({"fn/other": OTHER}, a, policy)
    piling = plan({"fn/other": OTHER}, a | b, policy)

    assert (renamed.wanted.keys(), renamed.refusals) == ({"a", "other"}, [])
    assert piling.wanted.keys() == {"a", "b"}
    assert "maxFunctions is 1" in piling.refusals[0].message
