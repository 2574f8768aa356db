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


def test_a_good_commit_is_ready_at_once_and_proven_later():
    world = proven()
    commit = world.push("better")

    assert world.run(5).says("Ready") == ("True", "Serving")
    assert (world.says("Proven"), world.told(commit)) == (("Unknown", "OnProbation"), ["pending"])
    assert world.run(PROBATION).says("Proven") == ("True", "ProbationPassed")
    assert world.told(commit) == ["pending", "success"]


def test_a_commit_that_fails_its_calls_goes_back_with_the_figures():
    world = proven()
    bad = world.push("failing")

    assert world.run(12).serving.commit == world.first
    assert world.says("Ready") == world.says("Proven") == ("False", "CallsFailing")
    told = (
        "20 of 20 calls failed, which is over 50%; the last exception was KeyError at handler.py:3"
    )
    assert told in world.message("Stalled")
    assert any(event.warning and told in event.message for event in world.platform.events)
    assert (world.told(bad), world.commit_statuses[-1].description) == (
        ["pending", "failure"],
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

    world.run(12).calls_a_second = 0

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
def test_a_commit_that_keeps_dying_goes_back(policy):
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


@pytest.mark.parametrize("trouble", ["has_outage", "is_deadly"])
def test_an_outage_that_the_predecessor_suffered_is_not_blamed(trouble):
    world = proven()
    setattr(world, trouble, True)
    world.run(26)
    commit = world.push("better")

    world.run(5).new_leader()

    assert world.run(PROBATION).says("Proven") == ("Unknown", "SharedOutage")
    assert "failure" not in world.told(commit)
    setattr(world, trouble, False)
    assert (world.run(2 * PROBATION).says("Proven")[0], world.serving.commit) == ("True", commit)


@pytest.mark.parametrize(
    ("failed", "outcome"), [(1, "CallsFailing"), (19, "CallsFailing"), (20, "SharedOutage")]
)
def test_a_handful_of_the_predecessors_calls_is_no_outage(failed, outcome):
    world = World().run(PROBATION)
    world.calls_a_second, world.has_outage = failed, True
    world.run(1)
    world.calls_a_second, world.has_outage = 0, False
    bad = world.push("failing")

    world.run(5).calls_a_second = 10

    assert world.run(12).says("Proven")[1] == outcome
    assert world.serving.commit == (bad if outcome == "SharedOutage" else world.first)


def test_an_outage_that_ended_before_a_commit_served_does_not_excuse_it():
    world = proven()
    world.has_outage, world.start_seconds = True, 20
    world.run(10).push("failing")

    world.run(5).has_outage = False

    assert world.run(50).serving.commit == world.first
    assert world.says("Proven") == ("False", "CallsFailing")


def test_a_quiet_commit_is_judged_on_its_first_calls_whenever_they_come():
    world = proven()
    world.calls_a_second = 0
    bad = world.push("failing")
    assert world.run(PROBATION + 5).says("Proven") == ("True", "TooFewCalls")
    world.run(600).new_leader()

    world.calls_a_second = 1

    assert world.run(19).serving.commit == bad
    assert world.run(6).serving.commit == world.first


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

    assert world.run(12).serving.commit == world.first


def test_a_revision_on_probation_can_go_back_while_a_later_one_stays_out():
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


def test_a_failure_after_probation_takes_nothing_back_and_shows_until_it_ends():
    world = proven()
    commit = world.push("better")
    world.run(PROBATION + 5).has_outage = True

    assert world.run(60).says("Ready") == world.says("Proven") == ("False", "CallsFailing")
    assert (world.serving.commit, world.says("Stalled")) == (commit, None)
    world.has_outage = False
    assert world.run(60).says("Ready")[0] == world.says("Proven")[0] == "True"


def test_a_first_commit_has_nothing_to_go_back_to():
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
    assert world.run(PROBATION).told(commit) == ["pending", "success"]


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
    world.run(5).edit(env={"X": "1"})

    assert world.run(5).platform.pods_made == pods + 2
