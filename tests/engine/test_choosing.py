"""Which revision is chosen, in the orders of events that are easy to get wrong."""

from reconciler.engine import Key
from tests.engine.world import World

OTHER = Key("shop", "other")


def test_commits_that_leave_the_files_alone_evict_nothing():
    world = World("a")
    for _ in range(12):
        world.push("b")
        world.run(5)

    world.ask("rollback-to", world.first)

    assert world.run(5).serving.code == "a"
    assert len(world.history) <= 6


def test_a_rollback_outlasts_commits_that_leave_the_files_alone():
    world = World("a")
    world.push("b")
    world.run(5).ask("rollback-to", world.first)

    world.push("b")
    world.run(5).ask("sync-requested-at")

    assert world.run(5).serving.code == "a"


def test_an_edit_waits_for_the_source_that_came_with_it():
    world = World("old")

    world.edit(reference="next", env={"X": "1"})

    assert (world.run(10).serving.code, world.serving.env) == ("old", ())
    assert world.says("Ready") == ("False", "ReferenceNotFound")
    assert world.says("Running") == ("True", "DeploymentReady")
    assert world.gate.enter(OTHER)
    world.gate.leave(OTHER)
    world.push("new", "next")
    assert [(each.code, each.env) for each in world.run(5).served[1:]] == [("new", (("X", "1"),))]


def test_an_edit_rolls_while_the_unchanged_source_fails():
    world = World()
    world.is_git_down = True

    world.run(2).edit(env={"X": "1"})

    assert world.run(5).serving.env == (("X", "1"),)


def test_a_rollback_does_not_wait_for_a_changed_source():
    world = World("a")
    world.push("b")
    world.run(5).edit(reference="typo", env={"X": "1"})

    world.run(2).ask("rollback-to", world.first)

    assert world.run(5).serving.code == "a"


def test_a_rollback_takes_up_no_commit_of_a_source_that_was_left():
    world = World()
    world.push("crashing")
    world.run(1).push("waiting")

    world.run(1).edit(reference="typo", env={"X": "1"})

    assert (world.run(80).serving.commit, world.says("Proven")[0]) == (world.first, "False")
    assert "waiting" not in [each.code for each in world.served]
    world.push("new", "typo")
    assert world.run(5).serving.code == "new"


def test_resuming_takes_up_no_commit_of_a_source_that_was_left():
    world = World("a")
    world.push("b")
    world.run(5).edit(reference="typo", env={"X": "1"})
    world.run(2).ask("rollback-to", world.first)

    world.run(5).ask("resume-requested-at")

    assert world.run(5).serving.code == "a"
    world.push("new", "typo")
    assert world.run(5).serving.code == "new"


def test_under_suspension_edits_apply_to_what_serves():
    world = World("a")
    world.push("needy")
    world.run(5).edit(suspend=True)

    world.edit(env={"X": "1"})

    assert (world.run(10).serving.code, world.serving.env) == ("a", (("X", "1"),))
    world.edit(suspend=False)
    assert world.run(5).serving.code == "needy"


def test_a_sync_retries_only_what_is_still_the_tip():
    world = World()
    broken = world.push("broken")
    world.run(5).push("fixed")

    world.ask("sync-requested-at")

    assert world.run(3, polling=False).platform.template.code == "good"
    assert world.run(5).serving.code == "fixed"
    assert world.platform.kept_output == [broken]


def test_a_sync_retries_the_tip_once():
    world = World()
    broken = world.push("broken")

    world.run(5).ask("sync-requested-at")

    assert world.run(20).platform.kept_output == [broken, broken]


def test_steady_pushes_do_not_starve_a_slow_start():
    world = World()
    world.start_seconds = 5

    for number in range(20):
        last = world.push(f"good {number}")
        world.run(2)

    assert len(world.served) > 5
    assert world.run(15).serving.commit == last


def test_a_commit_that_waits_for_a_rollout_keeps_its_place_at_the_front_of_the_queue():
    world = World()
    world.start_seconds = 5
    world.push("one")
    assert not world.run(1).leader.is_favoured

    second = world.push("two")
    assert world.run(1).leader.is_favoured

    assert world.run(15).serving.commit == second
    assert not world.leader.is_favoured


def test_ready_does_not_turn_true_while_a_newer_commit_waits():
    world = World()
    world.push("one")
    world.run(1).push("two")
    seen = []
    write = world.platform.write_status
    world.platform.write_status = lambda *arguments: (
        (
            written := write(*arguments),
            seen.append((world.says("Ready")[0], world.code_of[world.status.commit])),
        )
        and written
    )

    world.run(10)

    assert {code for ready, code in seen if ready == "True"} == {"two"}
    assert ("Unknown", "one") in seen


def test_a_fix_overtakes_a_rollout_that_is_stuck():
    world = World()
    world.push("stuck")
    world.run(2).push("fixed")

    assert world.run(35).serving.code == "fixed"


def test_a_restart_rolls_once_even_if_its_annotation_is_pruned():
    world = World()

    world.ask("restart-requested-at")
    world.run(5).stored["metadata"]["annotations"].clear()
    world.reconcile()

    assert world.run(5).platform.pods_made == 2


def test_an_upgrade_does_not_retry_what_had_failed():
    world = World()
    broken = world.push("broken")
    world.run(5).downgrade_status()
    state = world.stored["status"]["rollout"]
    del state["inUse"], state["unproven"], state["probation"]
    state["failed"]["attempt"] = "as release 0.1 hashed it"

    world.new_leader()

    assert world.run(5).platform.kept_output == [broken]
    assert world.status.rollout.unproven is None
