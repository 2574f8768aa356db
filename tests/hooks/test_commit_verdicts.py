"""A commit's status does not stay pending, nor failed once the commit serves."""

from reconciler.engine.status.commit_verdicts import status_on_deletion, statuses_due
from tests.engine.world import World


def test_a_rollback_by_hand_ends_the_pending_status():
    world = World().run(125)
    commit = world.push("better")

    world.run(5).ask("rollback-to", world.first)

    assert world.run(5).told(commit) == ["pending", "pending", "failure"]
    assert world.told(world.first) == ["pending", "pending", "success"]


def test_a_failed_commit_that_is_mended_is_pending_again_and_then_passes():
    world = World().run(125)
    world.calls_a_second = 10
    commit = world.push("failing")
    assert world.run(15).told(commit) == ["pending", "pending", "failure"]

    world.calls_a_second = 0
    world.edit(env={"MENDED": "1"})

    assert world.run(5).told(commit) == ["pending", "pending", "failure", "pending"]
    assert world.run(125).told(commit) == ["pending", "pending", "failure", "pending", "success"]


def test_a_deletion_ends_only_a_pending_status():
    world, last = World(), []
    report = world.leader.report

    def noting(stored, outcome):
        status = status_on_deletion(outcome, statuses_due(outcome))
        last[:] = [status and (status.commit, status.state)]
        return report(stored, outcome)

    world.leader.report = noting

    world.run(125)
    assert last == [None]
    commit = world.push("better")
    world.run(1)
    assert last == [(commit, "overtaken")]
    world.run(5)
    assert last == [(commit, "success")]


def test_a_commit_whose_few_calls_all_failed_never_turns_green():
    world = World().run(125)
    commit = world.push("failing")
    world.run(10).call(4)
    assert world.run(200).told(commit) == ["pending", "pending"]

    world.push("better")

    assert world.run(10).told(commit) == ["pending", "pending", "failure"]
    said = [each.description for each in world.commit_statuses if each.commit == commit]
    assert said[-1] == "4 of 4 calls had failed before 0000003 replaced it"


def test_a_commit_that_died_and_is_replaced_is_no_success():
    world = World().run(125)
    commit = world.push("crashing")
    world.run(30).push("better")
    assert world.run(10).told(commit) == ["pending", "pending", "failure"]
