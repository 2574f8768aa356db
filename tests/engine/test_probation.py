"""Who is blamed, who is not, and what is said of it."""

import pytest

from tests.engine.world import World

SMOKE = {"smokeTests": [{"path": "/"}]}
PROBATION = 125


def proven(**rollout):
    world = World(rollout=rollout)
    world.calls_a_second = 10
    assert world.run(PROBATION).says("Proven") == ("True", "ProbationPassed")
    return world


def quiet(code, **spec):
    """A commit whose probation has passed with no call, on top of a proven one."""
    world = World(**spec)
    world.calls_a_second = 10
    world.run(PROBATION + 10).calls_a_second = 0
    world.push(code)
    assert world.run(PROBATION + 15).says("Proven") == ("True", "TooFewCalls")
    return world


def test_a_good_commit_is_ready_at_once_and_proven_later():
    world = proven()
    commit = world.push("better")

    assert world.run(5).says("Ready") == ("True", "Serving")
    assert (world.says("Proven"), world.told(commit)) == (
        ("Unknown", "OnProbation"),
        ["pending"] * 2,
    )
    assert [it.description for it in world.commit_statuses[-2:]] == [
        "Rolling out",
        "Serving, on probation",
    ]
    assert world.run(PROBATION).says("Proven") == ("True", "ProbationPassed")
    assert world.told(commit) == ["pending", "pending", "success"]


def test_a_commit_that_fails_its_calls_is_rolled_back_with_the_figures():
    world = proven()
    bad = world.push("failing")

    assert world.run(12).serving.commit == world.first
    assert world.says("Ready") == world.says("Proven") == ("False", "CallsFailing")
    told = (
        "10 of 10 calls failed, which is over 50%; the last exception was KeyError at handler.py:3"
    )
    assert told in world.message("Stalled")
    assert any(event.warning and told in event.message for event in world.platform.events)
    assert (world.told(bad), world.commit_statuses[-1].description) == (
        ["pending", "pending", "failure"],
        told,
    )
    assert (world.history, world.platform.kept_output) == (["good"], [bad])


def test_an_unrelated_commit_does_not_bring_failed_files_back():
    world = proven()
    world.push("failing")
    pods = world.run(12).platform.pods_made

    unrelated = world.push("failing")

    assert world.run(10).platform.pods_made == pods
    assert world.told(unrelated) == ["failure"]


def test_with_a_limit_of_100_percent_it_stays():
    world = proven(maxErrorPercent=100)
    bad = world.push("failing")

    assert world.run(PROBATION + 5).says("Ready") == ("True", "Serving")
    assert (world.serving.commit, world.told(bad)) == (bad, ["pending", "success"])
    assert world.status.phase == "StayedUp"


def test_a_lasting_failure_costs_no_writes():
    world = proven()
    world.has_outage = True
    writes = world.run(60).platform.writes

    world.run(PROBATION).new_leader()

    assert world.run(30).says("Ready") == ("False", "CallsFailing")
    assert world.platform.writes == writes


@pytest.mark.parametrize("seconds_before", [0, PROBATION + 5])
def test_a_commit_that_has_failed_its_few_calls_is_not_shown_as_proven(seconds_before):
    world = proven()
    world.calls_a_second = 0
    world.push("failing")
    world.run(5 + seconds_before).calls_a_second = 1

    world.run(4).calls_a_second = 0

    assert world.run(PROBATION).says("Proven") == ("Unknown", "TooFewCalls")
    assert "has failed over 50% of its few calls" in world.message("Proven")


@pytest.mark.parametrize("seconds_before", [5, PROBATION + 5])
def test_an_upgrade_rolls_nothing_back_and_the_next_commit_is_judged(seconds_before):
    world = proven()
    world.calls_a_second = 0
    stored = world.push("failing")
    world.run(seconds_before).upgrade_from_first_defaults()

    world.calls_a_second = 10

    assert world.run(PROBATION).says("Ready") == ("False", "CallsFailing")
    assert world.serving.commit == stored
    world.push("better")
    world.run(PROBATION).push("failing again")
    assert world.run(12).serving.code == "better"


def test_a_commit_that_failed_before_an_upgrade_is_judged_again_when_it_is_retried():
    world = proven()
    world.push("failing")
    world.run(12).upgrade_from_first_defaults()
    pods = world.platform.pods_made

    world.ask("sync-requested-at")

    assert world.run(20).serving.commit == world.first
    assert world.platform.pods_made == pods + 2


@pytest.mark.parametrize("policy", [{}, {"maxErrorPercent": 100}])
def test_a_commit_that_keeps_dying_is_rolled_back(policy):
    world = proven(**policy)
    world.push("crashing")

    assert world.run(50).serving.commit == world.first
    assert world.says("Stalled") == ("True", "CrashLooping")
    assert "died 2 times, last after 20 s" in world.message("Ready")


def test_one_death_starts_probation_again():
    world = proven()
    commit = world.push("better")
    world.run(100).ready_pods[0].die(world.now)
    world.reconcile()

    assert world.run(60).says("Proven") == ("Unknown", "OnProbation")
    assert (world.run(70).says("Proven")[0], world.serving.commit) == ("True", commit)


def test_evictions_are_no_deaths():
    world = proven()
    commit = world.push("better")
    for _ in range(3):
        world.run(10).platform.pods.clear()

    assert world.run(PROBATION + 5).serving.commit == commit
    assert world.says("Proven")[0] == "True"


def test_a_quiet_commit_is_judged_on_its_first_calls_whenever_they_come():
    world = proven()
    world.calls_a_second = 0
    bad = world.push("failing")
    assert world.run(PROBATION + 5).says("Proven") == ("True", "TooFewCalls")
    world.run(600).new_leader()

    world.calls_a_second = 1

    assert world.run(4).serving.commit == bad
    assert world.run(5).serving.commit == world.first
    assert "5 of 5 calls failed" in world.message("Ready")


def test_one_success_among_the_first_five_calls_leaves_the_verdict_to_twenty():
    world = quiet("better")
    world.call()
    world.has_outage, world.calls_a_second = True, 1

    assert world.run(18).platform.template.code == "better"
    assert world.run(2).platform.template.code == "good"


@pytest.mark.parametrize("loss", ["sleep", "eviction", "eviction and a new leader"])
@pytest.mark.parametrize(("code", "calls"), [("failing", 5), ("fatal", 2)])
def test_counts_and_crashes_outlast_replicas_and_leaders(loss, code, calls):
    world = quiet(code, sleepAfter="30s" if loss == "sleep" else None)

    for _ in range(calls):
        assert world.call() == code
        world.run(60)
        if loss == "sleep":
            assert world.is_asleep
        else:
            world.platform.pods.clear()
        if "leader" in loss:
            world.new_leader()

    assert world.run(5).call() == "good"
    assert world.status.phase == "RolledBack"


def test_a_new_leader_counts_no_call_twice():
    world = quiet("failing")
    world.call(3)

    for _ in range(3):
        world.run(10).new_leader()

    assert world.run(10).serving.code == "failing"
    assert world.status.rollout.evidence.total.failed == 3


def test_a_commit_that_each_call_kills_is_rolled_back_however_seldom_they_come():
    world = quiet("fatal")

    for _ in range(2):
        world.run(1000).call()

    assert world.run(5).serving.code == "good"
    assert world.says("Ready") == ("False", "CrashLooping")


def test_one_crash_in_each_of_several_replicas_is_one_bad_moment():
    world = quiet("better", replicas=3)
    for pod in world.ready_pods:
        pod.die(world.now)

    assert world.run(30).serving.code == "better"


def test_the_phase_tells_calls_from_time_and_judging_ends_after_a_week():
    world = quiet("better")
    assert world.status.phase == "AwaitingCalls"
    writes = world.platform.writes
    assert world.run(600).platform.writes == writes

    world.now += 7 * 24 * 3600

    assert (world.run(1).status.phase, world.says("Proven")[0]) == ("StayedUp", "True")
    assert world.status.revision("previous").phase == "Proven"
    world.has_outage, world.calls_a_second = True, 10
    assert (world.run(30).serving.code, world.status.phase) == ("better", "Failing")


def test_traffic_causes_no_writes_once_there_are_enough_calls():
    world = quiet("better")
    world.calls_a_second = 1
    assert world.run(21).status.phase == "Proven"
    writes = world.platform.writes

    assert world.run(300).platform.writes == writes


def test_probation_survives_a_change_of_leader():
    world = proven()
    world.push("better")

    world.run(70).new_leader()

    assert world.run(60).says("Proven")[0] == "True"


def test_quick_commits_never_evict_the_last_proven_one():
    world = proven()
    for number in range(8):
        world.push(f"better {number}")
        world.run(5)

    world.push("failing")

    assert world.run(12).serving.code == "better 7"
    assert "good" in world.history


def test_unproven_commits_are_undone_newest_first_until_one_works():
    world = quiet("failing")
    world.push("failing too")

    world.run(5).calls_a_second = 10

    assert [each.code for each in world.run(20).served[-3:]] == ["failing too", "failing", "good"]
    assert world.message("Ready").startswith(
        "Commit 0000003 failed, and was rolled back to commit 0000001"
    )


def test_a_revision_on_probation_is_rolled_back_while_a_later_one_stays_out():
    world = proven()
    world.push("crashing")
    broken = world.run(5).push("broken")

    assert world.run(60).serving.commit == world.first
    assert world.status.rollout.failed.revision.commit == broken
    assert any("died 2 times" in event.message for event in world.platform.events)


def test_calls_that_hang_prolong_probation():
    world = proven()
    world.push("hanging")

    assert world.run(3 * PROBATION).says("Proven") == ("Unknown", "OnProbation")
    assert world.message("Proven").endswith("until the calls that began in it end")


def test_a_report_that_cannot_be_read_proves_nothing():
    world = proven()
    world.are_reports_blocked = True
    world.push("better")

    assert world.run(2 * PROBATION).says("Proven") == ("Unknown", "CallReportUnreadable")
    assert "does not answer on port 8080" in world.message("Proven")
    world.are_reports_blocked = False
    assert world.run(2).says("Proven")[0] == "True"


def test_a_failure_after_probation_rolls_nothing_back_and_shows_until_it_ends():
    world = proven()
    commit = world.push("better")
    world.run(PROBATION + 5).has_outage = True

    assert world.run(60).says("Ready") == world.says("Proven") == ("False", "CallsFailing")
    assert (world.serving.commit, world.says("Stalled")) == (commit, None)
    world.has_outage = False
    assert world.run(60).says("Ready")[0] == world.says("Proven")[0] == "True"


def test_a_first_commit_has_nothing_to_roll_back_to():
    world = World("failing")
    world.calls_a_second = 10

    assert world.run(PROBATION).says("Ready") == ("False", "CallsFailing")
    assert (world.serving.code, world.told(world.first)[-1]) == ("failing", "failure")


def test_probation_can_be_turned_off():
    world = World(rollout={"probation": "0s"})
    world.calls_a_second = 10
    assert world.says("Proven") == ("True", "ProbationOff")

    world.push("failing")

    assert world.run(20).serving.code == "failing"


def test_at_zero_replicas_a_commit_is_no_success():
    world = proven()
    world.edit(replicas=0)
    commit = world.run(2).push("better")

    assert world.run(2 * PROBATION).told(commit) == ["pending"]
    assert world.says("Proven") == ("Unknown", "ScaledToZero")
    world.edit(replicas=1)
    assert world.run(PROBATION).told(commit) == ["pending", "pending", "success"]


def test_a_commit_that_fails_a_smoke_test_takes_no_traffic():
    world = proven(**SMOKE)
    bad = world.push("failing")

    assert world.run(10).says("Stalled") == ("True", "SmokeTestFailed")
    assert ([each.code for each in world.served], world.told(bad)[-1]) == (["good"], "failure")
    assert world.platform.candidate is None


def test_smoke_tests_run_once_for_the_same_files():
    world = proven(**SMOKE)
    pods = world.platform.pods_made

    world.push("good")
    world.run(5).ask("restart-requested-at")

    assert world.run(5).platform.pods_made == pods + 2


def test_a_week_does_not_excuse_the_few_calls_that_failed():
    world = quiet("failing")
    world.call(4)

    world.run(10).now += 8 * 24 * 3600

    assert world.run(10).says("Proven") == ("Unknown", "TooFewCalls")
    world.call()
    assert world.run(10).serving.code == "good"
