"""When the engine lets a Function sleep, and what wakes it."""

import math
import random
from dataclasses import replace

import pytest

from reconciler.engine.platform import WAKING_SECONDS, SleepStatus
from tests.engine.world import World

ASLEEP = ("True", "Asleep")


def sleeper(code="good", *, probation="0s", **spec):
    return World(code, settings={"probation": probation}, sleepAfter="30s", **spec)


@pytest.fixture
def world():
    """Asleep."""
    world = sleeper().run(40)
    assert world.is_asleep
    return world


def test_it_sleeps_only_after_so_long_without_a_call_and_then_writes_nothing():
    world = sleeper()
    for _ in range(5):
        world.call()
        assert world.run(29).says("Ready") == ("True", "Serving")

    assert world.run(6).says("Ready") == ASLEEP
    assert world.says("Proven")[0] == "True"
    writes = world.platform.writes
    world.new_leader()
    assert world.run(600).is_asleep
    assert world.platform.writes == writes
    assert "replicas" not in world.spec


def test_a_call_that_comes_while_it_dozes_keeps_it_awake():
    world = sleeper()
    while world.platform.sleep.covered_from == math.inf:
        world.run(1)

    world.call()

    assert world.run(25).platform.sleep == SleepStatus()
    assert world.platform.pods_made == 1


def test_it_stays_ready_while_a_call_wakes_it(world):
    world.platform.wake()
    world.reconcile()

    assert world.says("Ready") == world.run(1).says("Ready") == ("True", "Waking")
    assert world.run(3).says("Ready") == ("True", "Serving")


def test_a_call_in_flight_keeps_it_awake():
    world = sleeper("hanging")
    world.call()

    assert world.run(600).says("Ready") == ("True", "Serving")


def test_probation_ends_first():
    world = sleeper(probation="2m")

    assert not world.run(100).is_asleep
    assert world.run(30).is_asleep
    assert world.says("Proven") == ("True", "TooFewCalls")


def test_sleep_hides_no_failure():
    world = sleeper("failing")
    world.calls_a_second = 10
    world.run(10).calls_a_second = 0

    assert not world.run(300).is_asleep
    assert world.says("Proven") == ("False", "CallsFailing")


@pytest.mark.parametrize(
    ("code", "change", "why"),
    [
        ("mute", {}, "its image or command has no call report"),
        ("good", {"are_reports_blocked": True}, "report cannot be read: pod-1 does not answer"),
        ("good", {"obstacle": "no activator is ready"}, "no activator is ready"),
    ],
)
def test_status_says_why_it_does_not_sleep(code, change, why):
    world = sleeper(code)
    vars(world).update(change)
    world.reconcile()

    assert world.run(300).says("Ready") == ("True", "Serving")
    assert "it does not sleep: " in world.message("ConfigurationReady")
    assert why in world.message("ConfigurationReady")


def test_an_obstacle_wakes_it_until_it_is_gone(world):
    world.obstacle = "no activator is ready"
    world.reconcile()
    assert world.run(100).ready_pods

    world.obstacle = None
    world.reconcile()
    assert world.run(5).is_asleep


def test_a_commit_with_the_same_files_wakes_nothing(world):
    commit = world.push("good")

    assert world.run(5).is_asleep
    assert (world.status.commit, world.platform.pods_made) == (commit, 1)


def test_new_files_are_started_and_judged(world):
    commit = world.push("better")

    assert world.run(2).says("Ready") == ("Unknown", "Progressing")
    assert world.status.commit == world.first
    assert world.run(50).is_asleep
    assert (world.status.commit, world.history) == (commit, ["better", "good"])


@pytest.mark.parametrize("code", ["broken", "stuck"])
@pytest.mark.parametrize("seconds", [0, 1, 2, 4, 6, 100])
def test_no_caller_meets_a_commit_that_does_not_start(world, code, seconds):
    world.push(code)

    assert world.run(seconds).call() == "good"
    assert world.run(10).says("Ready")[0] != "True"


def test_a_commit_mends_what_no_longer_starts(world):
    world.platform.template = replace(world.platform.template, code="stuck")
    world.push("better")

    assert world.run(int(WAKING_SECONDS) + 10).serving.code == "better"


def test_a_commit_that_fails_its_smoke_tests_wakes_nothing():
    world = sleeper(rollout={"smokeTests": [{}]}).run(50)

    world.push("failing")

    assert world.run(10).says("Stalled") == ("True", "SmokeTestFailed")
    assert world.is_asleep


@pytest.mark.parametrize(
    ("edit", "wakes"),
    [
        ({"env": {"X": "1"}}, True),
        ({"sleepAfter": None}, True),
        ({"sleepAfter": "1h"}, False),
        ({"replicas": 3}, False),
        ({"suspend": True}, False),
    ],
)
def test_which_edits_wake_it(world, edit, wakes):
    world.edit(**edit)

    assert bool(world.run(10).ready_pods) is wakes


def test_zero_replicas_still_means_off(world):
    world.edit(replicas=0)

    assert world.run(5).says("Ready") == ("True", "ScaledToZero")
    assert not world.platform.sleep.slept_with


@pytest.mark.parametrize("seed", range(12))
def test_in_any_order_of_events_calls_meet_code_that_works(seed):
    chance, world = random.Random(seed), sleeper()
    events = [
        world.new_leader,
        lambda: world.push(chance.choice(["good", "better", "broken"])),
        lambda: setattr(world, "is_git_down", not world.is_git_down),
        lambda: world.ask("restart-requested-at"),
    ]
    for _ in range(15):
        chance.choice(events)()
        if world.run(chance.choice([0, 1, 3, 33, 45])) and chance.random() < 0.5:
            assert world.call() in ("good", "better")

    assert world.run(60).is_asleep
