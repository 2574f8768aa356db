"""A revision includes its settings: an edit is tested, judged and rolled back like a commit."""

import json

import pytest

from tests.engine.world import World

PROBATION = 125
GOOD, BAD = {"PRICE": "3.50"}, {"PRICE": "failing"}


@pytest.fixture(params=["alone", "in a set"])
def world(request):
    """Proven by calls that go on."""
    world = World("a", in_set=request.param == "in a set")
    world.edit(env=GOOD)
    world.calls_a_second = 10
    assert world.run(PROBATION + 5).status.phase == "Proven"
    return world


def alone(**spec):
    world = World("a", env=[{"name": "PRICE", "value": "3.50"}], **spec)
    world.calls_a_second = 10
    return world.run(PROBATION + 5)


def runs(world):
    return world.serving.code, dict(world.serving.env)


@pytest.mark.parametrize(
    ("calls", "seconds", "phase"),
    [(10, 15, "Probation"), (0, PROBATION + 5, "AwaitingCalls"), (10, PROBATION + 5, "Proven")],
)
def test_a_bad_edit_is_named_and_undone_and_the_commit_stays(world, calls, seconds, phase):
    world.calls_a_second = calls
    commit = world.push("b")
    assert world.run(seconds).status.phase == phase

    world.calls_a_second = 10
    world.edit(env=BAD)

    assert runs(world.run(15)) == ("b", GOOD)
    assert ("a", tuple(BAD.items())) not in [(each.code, each.env) for each in world.served]
    where = " in the set's overrides" if world.manifest else ""
    assert world.message("Ready").startswith(
        f"The edit of env.PRICE{where} failed, and was rolled back"
    )
    assert (world.status.phase, world.says("Stalled")) == ("RolledBack", ("True", "CallsFailing"))
    assert world.run(PROBATION).told(commit)[-1] == "success"
    assert "failure" not in world.told(commit)


@pytest.mark.parametrize("value", ["broken", "crashing", "fatal"])
def test_an_edit_that_does_not_start_or_crashes_is_undone(world, value):
    world.edit(env={"PRICE": value})

    assert runs(world.run(60)) == ("a", GOOD)
    assert world.status.revision("failed").change == "settings"


def test_an_edit_takes_the_smoke_tests_and_no_calls_before_them():
    world = alone(rollout={"smokeTests": [{}]})

    world.edit(env=BAD)

    assert world.status.phase == "Testing"
    assert (world.run(10).says("Ready"), len(world.served)) == (("False", "SmokeTestFailed"), 1)
    assert (world.status.phase, world.status.revision("failed").failed_in) == ("Failed", "Testing")


def test_history_names_the_fields_and_who_edited_them_and_no_value(world):
    world.edit(env={"PRICE": "hunter2", "NEW": "hunter3"}, handler="shop.main")

    entry = world.run(5).status.timeline[-1]
    assert (entry.kind, entry.by) == ("Edit", "argocd" if world.manifest else "kubectl-edit")
    assert world.status.history[0].edit.fields == ("env.NEW", "env.PRICE", "handler")
    assert any(event.reason == "SettingsUpdated" for event in world.platform.events)
    assert "hunter" not in json.dumps([world.stored["status"], world.platform.events])


def test_what_is_no_part_of_a_revision_rolls_nothing(world):
    history, pods = world.status.history, world.platform.pods_made

    world.edit(
        sleepAfter="1h",
        rollout={"probation": "1m"},
        schedules=[{"name": "nightly", "cron": "@daily"}],
    )

    assert (world.run(5).status.history, world.platform.pods_made) == (history, pods)
    assert world.platform.desired.function.spec.schedules


def test_an_edit_that_was_rolled_back_stays_out_of_later_commits_and_restarts(world):
    world.edit(env=BAD)
    world.run(15).new_leader()
    world.edit(schedules=[{"name": "nightly", "cron": "@daily"}], replicas=2)

    commit = world.push("b")

    assert runs(world.run(PROBATION + 15)) == ("b", GOOD)
    assert "The edit of env.PRICE" in world.message("Ready")
    assert (world.told(commit)[-1], world.says("Proven")[0]) == ("success", "True")
    assert world.platform.desired.function.spec.schedules
    assert world.status.rollout.format_version == 2


def test_it_is_tried_again_after_a_sync_and_ends_with_another_edit(world):
    world.edit(env=BAD)
    world.run(15).ask("sync-requested-at")

    assert [dict(each.env) for each in world.run(15).served[-4:]] == [BAD, GOOD, BAD, GOOD]
    world.edit(env=GOOD)
    assert (world.says("Ready"), world.status.phase) == (("True", "Serving"), "Proven")
    assert world.status.rollout.format_version == 1


def test_after_a_bad_commit_an_earlier_edit_stays(world):
    world.edit(env={"PRICE": "4"})
    world.run(10).push("failing")

    assert runs(world.run(15)) == ("a", {"PRICE": "4"})


def test_an_edit_retries_a_failed_commit_and_then_applies_to_the_files_that_serve(world):
    bad = world.push("failing")

    world.run(15).edit(env={"PRICE": "4"})

    assert runs(world.run(20)) == ("a", {"PRICE": "4"})
    assert world.platform.kept_output == [bad, bad]
    assert [each.change for each in world.status.revisions if "failed" in each.roles] == ["files"]


@pytest.mark.parametrize("first", ["commit", "edit"])
@pytest.mark.parametrize("at_fault", ["commit", "edit"])
@pytest.mark.parametrize(("fault", "gap"), [("failing", 10), ("broken", 1)])
def test_of_two_unproven_changes_only_the_one_at_fault_stays_out(
    world, first, at_fault, fault, gap
):
    code, env = (fault, {"PRICE": "4"}) if at_fault == "commit" else ("b", {"PRICE": fault})
    changes = [lambda: world.push(code), lambda: world.edit(env=env)]
    world.calls_a_second, world.start_seconds = 0, 4
    for change in changes if first == "commit" else changes[::-1]:
        change()
        world.run(gap)

    world.calls_a_second = 10

    assert runs(world.run(60)) == (("a", env) if at_fault == "commit" else ("b", GOOD))


def test_a_source_and_the_settings_that_came_with_it_are_rolled_back_and_retried_together():
    world = alone()
    world.push("failing", "next")

    world.edit(reference="next", env={"FOR": "next"})

    assert runs(world.run(15)) == ("a", GOOD)
    assert world.message("Ready").startswith(
        "Commit 0000002 with the edit of env.FOR, env.PRICE failed"
    )
    world.push("b", "next")
    assert runs(world.run(10)) == ("b", {"FOR": "next"})


def test_rollback_undoes_the_last_change_of_either_kind_and_resume_brings_both_back(world):
    world.push("b")
    world.run(10).edit(env={"PRICE": "4"})

    world.run(10).ask("rollback-to", "previous")
    assert (runs(world.run(5)), world.says("Ready")) == (("b", GOOD), ("True", "RolledBack"))
    world.ask("sync-requested-at")
    world.run(5).ask("rollback-to", "previous")
    assert runs(world.run(5)) == ("a", GOOD)

    world.ask("resume-requested-at")
    assert runs(world.run(5)) == ("b", {"PRICE": "4"})


def test_naming_a_commit_keeps_the_settings(world):
    world.push("b")
    world.run(10).edit(env={"PRICE": "4"})

    world.run(10).ask("rollback-to", world.first)

    assert runs(world.run(5)) == ("a", {"PRICE": "4"})


@pytest.mark.parametrize("hold", ["rollback", "suspension"])
def test_an_edit_during_a_hold_applies_to_the_files_that_serve_and_is_judged(world, hold):
    if hold == "suspension":
        world.edit(suspend=True)
    world.push("b")
    if hold == "rollback":
        world.run(10).ask("rollback-to", "previous")

    world.run(10).edit(env={"PRICE": "4"})
    assert runs(world.run(10)) == ("a", {"PRICE": "4"})
    world.edit(env=BAD)
    assert runs(world.run(15)) == ("a", {"PRICE": "4"})


def test_edits_evict_no_commit_and_leave_no_settings_behind(world):
    world.push("b")
    for number in range(12):
        world.run(5).edit(env={"PRICE": str(number)})

    assert "a" in world.run(5).history
    assert world.platform.settings.keys() == {kept.settings for kept in world.status.history}


def test_lost_settings_leave_the_replicas_alone_and_are_named(world):
    world.edit(env=BAD)
    world.run(15).platform.settings.clear()

    world.new_leader()

    assert (runs(world.run(15)), world.says("Ready")) == (("a", GOOD), ("False", "SettingsMissing"))
    world.edit(env={"PRICE": "4"})
    assert (runs(world.run(10)), world.says("Ready")) == (
        ("a", {"PRICE": "4"}),
        ("True", "Serving"),
    )


@pytest.mark.parametrize(("seconds", "phase"), [(10, "Probation"), (PROBATION + 5, "Proven")])
def test_an_upgrade_records_the_settings_that_serve_and_rolls_nothing(world, seconds, phase):
    world.push("b")
    pods = world.run(seconds).platform.pods_made

    world.upgrade_from_first_defaults()

    assert (world.run(5).platform.pods_made, world.status.phase) == (pods, phase)
    world.edit(env=BAD)
    assert runs(world.run(15)) == ("b", GOOD)
    world.edit(env={"PRICE": "4"})
    world.run(10).ask("rollback-to", world.first)
    assert runs(world.run(5)) == ("a", {"PRICE": "4"})


def test_an_upgrade_does_not_give_old_files_the_edits_that_wait_for_their_source():
    world = alone()
    world.edit(reference="next", env={"FOR": "next"})

    world.run(5).upgrade_from_first_defaults()

    assert runs(world.run(10)) == ("a", GOOD)
    world.push("b", "next")
    assert runs(world.run(10)) == ("b", {"FOR": "next"})


def test_overrides_that_suit_only_the_newer_manifest_block_no_rollback():
    world = World("a", in_set=True)
    world.calls_a_second = 10
    world.run(PROBATION).manifest["volumes"] = [{"name": "data", "emptyDir": {}}]
    world.push("b")
    world.run(10).edit(volumeMounts=[{"name": "data", "mountPath": "/data"}])

    world.run(10).ask("rollback-to", world.first)

    assert (world.run(10).serving.code, world.says("Ready")) == ("a", ("True", "RolledBack"))
    assert "overrides do not suit the manifest of commit 0000001" in world.message(
        "ConfigurationReady"
    )
    world.ask("resume-requested-at")
    assert world.run(10).platform.desired.function.spec.volume_mounts


def test_settings_that_failed_only_on_older_files_come_back_with_the_newer():
    world = World("allergic")
    world.calls_a_second = 10
    world.run(PROBATION).push("needy")
    world.run(20).edit(env={"X": "1"})
    world.run(PROBATION).ask("rollback-to", world.first)
    assert runs(world.run(20)) == ("allergic", {})

    world.ask("resume-requested-at")

    assert (runs(world.run(20)), world.status.phase) == (("needy", {"X": "1"}), "Proven")


def test_scaling_retries_no_failed_commit(world):
    bad = world.push("failing")

    world.run(15).edit(sleepAfter="1h")

    assert world.run(15).platform.kept_output == [bad]


def test_an_edit_during_an_upgrade_is_not_taken_for_proven():
    world = alone()
    world.downgrade_status()
    world.edit(env=BAD, is_seen=False)

    world.new_leader()

    assert world.run(3).status.phase == "Probation"


def test_a_resume_ends_the_hold_and_retries_no_edit_that_failed(world):
    world.edit(env=BAD)
    world.run(15).push("b")
    world.run(PROBATION + 10).ask("rollback-to", "previous")
    assert "is being rolled back" not in world.message("Ready")
    assert world.run(10).message("Ready").endswith("It is also held at commit 0000001 by hand")
    start = len(world.served)

    world.stored["metadata"]["annotations"]["gitfn.dev/sync-requested-at"] = "with the resume"
    world.ask("resume-requested-at")

    assert [(it.code, dict(it.env)) for it in world.run(20).served[start:]] == [("b", GOOD)]


def test_a_rollback_by_hand_does_not_announce_an_old_verdict(world):
    world.push("b")
    world.run(10).platform.events.clear()

    world.ask("rollback-to", "previous")

    assert world.run(10).says("Proven")[0] == "True"
    assert "ProbationPassed" not in [each.reason for each in world.platform.events]


@pytest.mark.parametrize(("code", "fields"), [("needy", ("env.X",)), ("stuck", ())])
def test_a_first_revision_can_be_edited_before_it_has_served(code, fields):
    world = World(code)

    world.edit(env={"X": "1"})

    assert world.run(5).platform.template.env == (("X", "1"),)
    assert world.status.revision("stable").edit.fields == fields


def test_a_first_revision_that_is_starting_gets_no_edit_that_waits_for_its_source():
    world = World("stuck")

    world.edit(reference="next", env={"X": "1"})

    assert (world.run(5).platform.template.env, world.says("Ready")[1]) == ((), "ReferenceNotFound")
    world.push("b", "next")
    assert runs(world.run(5)) == ("b", {"X": "1"})


def test_a_rollback_by_hand_lets_no_edit_past_its_smoke_tests():
    world = alone(rollout={"smokeTests": [{}]})
    world.edit(replicas=0, env=BAD)
    world.push("b")

    world.run(5).ask("rollback-to", "previous")
    world.edit(replicas=1)

    assert [dict(each.env) for each in world.run(15).served] == [GOOD]
