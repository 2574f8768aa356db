"""Only the older revision's fresh calls can excuse a failure, and a rollback says how far it is."""

import pytest

from reconciler.engine import metrics
from reconciler.engine.rollout.outage import EXCUSE_SECONDS, SHORT_EXCUSE_SECONDS
from tests.engine.world import World

PROBATION = 125


def proven(**spec):
    world = World(**spec)
    world.calls_a_second = 10
    assert world.run(PROBATION + 10).status.phase == "Proven"
    return world


def codes_since(world, start):
    return [each.code for each in world.served[start:]]


@pytest.mark.parametrize("replicas", [1, 3])
@pytest.mark.parametrize("trouble", ["has_outage", "is_deadly"])
def test_an_outage_that_is_over_excuses_nothing(trouble, replicas):
    world = proven(replicas=replicas)
    setattr(world, trouble, True)
    world.run(24).calls_a_second = 0
    setattr(world, trouble, False)

    world.push("failing")
    world.run(4).calls_a_second = 10

    assert world.run(PROBATION).serving.commit == world.first
    assert "SharedOutage" not in [entry.reason for entry in world.status.timeline]


@pytest.mark.parametrize("trouble", ["has_outage", "is_deadly"])
def test_the_newer_revision_returns_if_the_older_fails_as_badly(trouble):
    world = proven()
    commit = world.push("better")
    setattr(world, trouble, True)

    for _ in range(PROBATION + 50):
        if world.run(1).now % 7 == 0:
            world.new_leader()

    assert world.says("Proven") == ("Unknown", "SharedOutage")
    assert (world.status.revision("failed"), world.told(commit)[-1]) == (None, "pending")
    setattr(world, trouble, False)
    assert (world.run(2 * PROBATION).status.phase, world.told(commit)[-1]) == ("Proven", "success")
    assert codes_since(world, 1) == ["better", "good", "better"]


def test_an_edit_returns_in_the_same_way():
    world = proven()
    world.has_outage = True

    world.edit(env={"X": "1"})

    assert world.run(30).says("Ready") == ("False", "SharedOutage")
    assert [each.env for each in world.served] == [(), (("X", "1"),), (), (("X", "1"),)]


def test_an_outage_costs_no_unproven_revision_its_place():
    world = proven()
    world.calls_a_second = 0
    world.push("one")
    world.run(10).push("two")

    world.run(10).has_outage = True
    world.calls_a_second = 10

    assert (world.run(30).serving.code, world.history) == ("two", ["two", "one", "good"])


def test_a_sleeper_is_compared_across_its_wakes():
    world = proven(sleepAfter="30s")
    world.calls_a_second = 0
    world.push("better")
    world.run(PROBATION + 40).has_outage = True

    codes = [world.run(45).call() for _ in range(11)]

    assert codes == ["better"] * 5 + ["good"] * 5 + ["better"]
    assert world.says("Proven") == ("Unknown", "SharedOutage")


def test_a_broken_commit_that_came_in_an_outage_is_rolled_back_once_that_is_over():
    world = proven()
    world.has_outage = True
    world.push("failing")
    assert world.run(30).says("Ready") == ("False", "SharedOutage")

    world.has_outage = False

    assert world.run(int(SHORT_EXCUSE_SECONDS)).serving.code == "good"
    assert world.run(2 * PROBATION).says("Ready") == ("False", "CallsFailing")
    assert codes_since(world, 1) == ["failing", "good", "failing", "good"]


def test_a_long_outage_causes_no_flapping_and_blames_no_good_commit_in_the_end():
    world = proven()
    world.has_outage = True
    commit = world.push("better")

    assert codes_since(world.run(3 * int(EXCUSE_SECONDS)), 1) == ["better", "good"] * 2
    world.has_outage = False

    assert (world.run(2 * PROBATION).serving.commit, world.status.phase) == (commit, "Proven")
    assert world.told(commit)[-1] == "success"


def test_a_rollback_is_done_only_when_the_older_revision_serves():
    world = proven()
    world.push("failing")
    world.run(4).start_seconds = 20

    assert (world.run(10).serving.code, world.status.phase) == ("failing", "RollingBack")
    assert "failed, and is being rolled back to commit 0000001" in world.message("Ready")
    assert world.status.revision("serving").subject == "Change it"
    assert (world.run(20).serving.code, world.status.phase) == ("good", "RolledBack")
    warnings = [(each.reason, each.message[:46]) for each in world.platform.events if each.warning]
    assert warnings == [
        ("CallsFailing", "Commit 0000002 failed, and is being rolled back"[:46]),
        ("RolledBack", "Commit 0000002 was rolled back to commit 0000001"[:46]),
    ]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_rollback_that_cannot_start_is_a_failure_of_its_own(by_hand):
    world = proven()
    bad = world.push("better" if by_hand else "failing")
    world.no_longer_starts = {"good"}
    if by_hand:
        world.run(10).ask("rollback-to", "previous")

    assert world.run(30).says("Ready") == ("False", "RollbackFailed")
    assert world.message("Ready").startswith(
        "The rollback to commit 0000001 does not start, and commit 0000002 still serves: handler.py"
    )
    status = world.status
    assert (status.phase, status.commit, status.revision("serving").commit) == (
        "RollbackFailed",
        bad,
        bad,
    )
    assert "RollbackFailed" in metrics.problems_of(status)
    assert not any("was rolled back" in each.message for each in status.conditions)
    for told in (world.platform.events, status.timeline):
        assert [each.reason for each in told if "Roll" in each.reason][-1:] == ["RollbackFailed"]
        assert sum(each.reason == "RollbackFailed" for each in told) == 1

    world.no_longer_starts = set()
    assert (world.run(5).serving.code, world.status.phase) == ("good", "RolledBack")
    assert codes_since(world.run(60), 2) == ["good"]


def test_a_rollout_tells_each_thing_once():
    world = proven()
    world.platform.events.clear()

    world.push("better")

    assert [each.message for each in world.run(PROBATION + 5).platform.events] == [
        "Rolling out commit 0000002: Change it",
        "Starting commit 0000002",
        "Deployment orders is ready",
        "Commit 0000002 is proven",
    ]
    assert [(each.kind, each.by) for each in world.status.timeline[-2:]] == [
        ("Commit", "dev"),
        ("Verdict", None),
    ]


def test_a_rollback_that_crashes_as_it_starts_is_no_outage():
    world = proven()
    world.push("failing")
    world.run(4).start_seconds = 1000

    for _ in range(3):
        world.run(5).platform.pods[-1].die(world.now)

    assert (world.run(5).status.phase, world.history) == ("RollingBack", ["good"])
    world.start_seconds = 2
    assert codes_since(world.run(60), 2) == ["good"]


@pytest.mark.parametrize("seconds", [1, 4])
def test_a_failing_commit_does_not_stay_behind_one_that_does_not_start(seconds):
    world = proven()
    world.calls_a_second = 0
    world.push("failing")
    world.run(5).calls_a_second = 10 * (seconds > 1)

    world.run(seconds).push("stuck")
    world.run(2).calls_a_second = 10

    assert (world.run(40).serving.code, world.platform.template.code) == ("good", "stuck")


def test_a_slow_rollback_ends_before_a_newer_commit_starts():
    world = proven()
    world.start_seconds = 40
    world.push("failing")

    world.run(50).push("stuck")

    assert (world.run(60).serving.code, world.platform.template.code) == ("good", "stuck")


def test_a_failed_revision_that_still_serves_is_named_while_a_newer_one_starts():
    world = proven()
    world.push("failing")
    world.no_longer_starts = {"good"}

    world.run(30).push("stuck")

    assert world.run(30).message("Ready").endswith("and commit 0000002 is still to be replaced")
    assert "Failing" in metrics.problems_of(world.status)


def test_a_revision_that_has_run_is_not_blamed_for_no_longer_loading():
    world = proven()
    world.calls_a_second = 0
    commit = world.push("better")
    world.run(PROBATION + 10).no_longer_starts = {"good", "better"}

    world.ask("restart-requested-at")
    world.run(60).no_longer_starts = set()
    world.run(10).ready_pods[0].die(world.now)

    assert (world.run(60).serving.commit, world.says("Ready")) == (commit, ("True", "Serving"))


@pytest.mark.parametrize(("calls", "days"), [(3, 0), (0, 8)])
def test_an_outage_does_not_walk_a_quiet_function_back_through_its_history(calls, days):
    world = World()
    for number in range(4):
        world.run(PROBATION).call(calls)
        world.run(10).now += days * 24 * 3600
        world.push(f"good {number}")
    start = len(world.run(10).served)

    world.has_outage, world.calls_a_second = True, 10

    assert codes_since(world.run(30), start) == ["good 2", "good 3"]


def test_a_revision_that_returned_is_no_success_until_a_call_is():
    world = proven()
    world.calls_a_second = 0
    commit = world.push("better")
    world.run(5).has_outage = True
    for _ in range(2):
        world.run(5).call(5)

    assert world.run(2 * PROBATION).says("Proven") == ("Unknown", "SharedOutage")
    assert (world.serving.commit, world.told(commit)[-1]) == (commit, "pending")


def test_a_fix_does_not_wait_for_ever_for_what_it_fixes_to_recover():
    world = World("failing")
    world.calls_a_second, world.has_outage = 10, True
    world.run(10).push("fixed")

    world.run(int(EXCUSE_SECONDS) + 60).has_outage = False

    assert world.run(30).serving.code == "fixed"


def test_an_edit_that_an_outage_kept_out_comes_back_with_the_next_commit():
    world = proven()
    world.has_outage = True
    world.edit(env={"X": "1"})

    world.run(int(EXCUSE_SECONDS) + 60).push("better")
    world.has_outage = False

    assert (world.run(30).serving.env, world.says("Ready")) == ((("X", "1"),), ("True", "Serving"))
