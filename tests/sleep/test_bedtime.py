"""When the engine lets a Function sleep, and what wakes it."""

import math
import random
from dataclasses import replace

import pytest

from reconciler.engine import Stage
from reconciler.engine.platform import WAKING_SECONDS, SleepPhase, SleepStatus
from tests.engine import world as in_memory

ASLEEP = ("True", "Asleep")
SPREADING_SECONDS = 2


class IdlePod(in_memory.Pod):
    last_end = None

    def answer(self, calls, world):
        super().answer(calls, world)
        self.last_end = world.now if calls else self.last_end

    def report(self, now):
        idleness = {
            "in_flight": int(self.hangs_since is not None),
            "idle_seconds": now - (self.last_end or self.started_at),
        }
        return super().report(now).edited(**({} if "mute" in self.template.code else idleness))


class Dormitory(in_memory.MemoryPlatform):
    slumber = SleepStatus()

    def observe(self, function, revision):
        workload = super().observe(function, revision)
        if self.slumber.slept_with and not workload.outdated:
            workload = replace(workload, stage=Stage.SETTLED)
        if any(pod.is_ready or pod.fault for pod in self.pods):
            self.slumber = self.slumber._replace(waking_until=0)
        return replace(workload, slumber=self.slumber._replace(obstacle=self.world.obstacle))

    def rest(self, function, depth, judged):
        before = self.slumber
        if depth is SleepPhase.FALLING_ASLEEP:
            assert self.world.now >= before.covered_from
            self.slumber, self.pods = before._replace(slept_with=judged), []
        elif depth is SleepPhase.DOZING:
            since = min(before.covered_from, self.world.now + SPREADING_SECONDS)
            self.slumber = before._replace(covered_from=since)
        elif depth is SleepPhase.AWAKE:
            self.wake()
            self.slumber = self.slumber._replace(covered_from=math.inf)
        self.writes += self.slumber != before

    def wake(self):
        if self.slumber.slept_with:
            self.slumber = SleepStatus(waking_until=self.world.now + WAKING_SECONDS)

    def new_pod(self, template):
        self.pods_made += 1
        return IdlePod(template, f"pod-{self.pods_made}", self.world.now)

    def run_pods(self):
        if not self.slumber.slept_with:
            super().run_pods()
        elif self.candidate:
            self.candidate[1].live(self.world)


class Night(in_memory.World):
    obstacle = None

    def __init__(self, code="good", *, probation="0s", **spec):
        super().__init__(code, settings={"probation": probation}, sleepAfter="30s", **spec)

    def new_leader(self):
        if not isinstance(self.platform, Dormitory):
            self.platform = Dormitory(self)
        super().new_leader()

    def call(self):
        """Returns the code that answers it."""
        self.platform.wake()
        self.reconcile()
        for _ in range(60):
            if self.ready_pods:
                self.ready_pods[0].answer(1, self)
                return self.ready_pods[0].template.code
            self.run(1)
        raise AssertionError("no pod has turned ready")

    @property
    def is_asleep(self):
        return self.says("Running") == ASLEEP and not self.platform.pods


@pytest.fixture
def night():
    night = Night().run(40)
    assert night.is_asleep
    return night


def test_it_sleeps_only_after_so_long_without_a_call_and_then_writes_nothing():
    night = Night()
    for _ in range(5):
        night.call()
        assert night.run(29).says("Ready") == ("True", "Serving")

    assert night.run(6).says("Ready") == ASLEEP
    assert night.says("Proven")[0] == "True"
    writes = night.platform.writes
    night.new_leader()
    assert night.run(600).is_asleep
    assert night.platform.writes == writes
    assert "replicas" not in night.spec


def test_a_call_that_comes_while_it_dozes_keeps_it_awake():
    night = Night()
    while night.platform.slumber.covered_from == math.inf:
        night.run(1)

    night.call()

    assert night.run(25).platform.slumber == SleepStatus()
    assert night.platform.pods_made == 1


def test_it_stays_ready_while_a_call_wakes_it(night):
    night.platform.wake()
    night.reconcile()

    assert night.says("Ready") == night.run(1).says("Ready") == ("True", "Waking")
    assert night.run(3).says("Ready") == ("True", "Serving")


def test_a_call_in_flight_keeps_it_awake():
    night = Night("hanging")
    night.call()

    assert night.run(600).says("Ready") == ("True", "Serving")


def test_probation_ends_first():
    night = Night(probation="2m")

    assert not night.run(100).is_asleep
    assert night.run(30).is_asleep
    assert night.says("Proven") == ("True", "TooFewCalls")


def test_sleep_hides_no_failure():
    night = Night("failing")
    night.calls_a_second = 10
    night.run(10).calls_a_second = 0

    assert not night.run(300).is_asleep
    assert night.says("Proven") == ("False", "CallsFailing")


@pytest.mark.parametrize(
    ("code", "change", "why"),
    [
        ("mute", {}, "its image has no call report"),
        ("good", {"are_reports_blocked": True}, "report cannot be read: pod-1 does not answer"),
        ("good", {"obstacle": "no activator is ready"}, "no activator is ready"),
    ],
)
def test_status_says_why_it_does_not_sleep(code, change, why):
    night = Night(code)
    vars(night).update(change)
    night.reconcile()

    assert night.run(300).says("Ready") == ("True", "Serving")
    assert "it does not sleep: " in night.message("ConfigurationReady")
    assert why in night.message("ConfigurationReady")


def test_an_obstacle_wakes_it_until_it_is_gone(night):
    night.obstacle = "no activator is ready"
    night.reconcile()
    assert night.run(100).ready_pods

    night.obstacle = None
    night.reconcile()
    assert night.run(5).is_asleep


def test_a_commit_with_the_same_files_wakes_nothing(night):
    commit = night.push("good")

    assert night.run(5).is_asleep
    assert (night.status.commit, night.platform.pods_made) == (commit, 1)


def test_new_files_are_started_and_judged(night):
    commit = night.push("better")

    assert night.run(2).says("Ready") == ("Unknown", "Progressing")
    assert night.status.commit == night.first
    assert night.run(50).is_asleep
    assert (night.status.commit, night.history) == (commit, ["better", "good"])


@pytest.mark.parametrize("code", ["broken", "stuck"])
@pytest.mark.parametrize("seconds", [0, 1, 2, 4, 6, 100])
def test_no_caller_meets_a_commit_that_does_not_start(night, code, seconds):
    night.push(code)

    assert night.run(seconds).call() == "good"
    assert night.run(10).says("Ready")[0] != "True"


def test_a_commit_mends_what_no_longer_starts(night):
    night.platform.template = replace(night.platform.template, code="stuck")
    night.push("better")

    assert night.run(int(WAKING_SECONDS) + 10).serving.code == "better"


def test_a_commit_that_fails_its_smoke_tests_wakes_nothing():
    night = Night(rollout={"smokeTests": [{}]}).run(50)

    night.push("failing")

    assert night.run(10).says("Stalled") == ("True", "SmokeTestFailed")
    assert night.is_asleep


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
def test_which_edits_wake_it(night, edit, wakes):
    night.edit(**edit)

    assert bool(night.run(10).ready_pods) is wakes


def test_zero_replicas_still_means_off(night):
    night.edit(replicas=0)

    assert night.run(5).says("Ready") == ("True", "ScaledToZero")
    assert not night.platform.slumber.slept_with


@pytest.mark.parametrize("seed", range(12))
def test_in_any_order_of_events_calls_meet_code_that_works(seed):
    chance, night = random.Random(seed), Night()
    events = [
        night.new_leader,
        lambda: night.push(chance.choice(["good", "better", "broken"])),
        lambda: setattr(night, "is_git_down", not night.is_git_down),
        lambda: night.ask("restart-requested-at"),
    ]
    for _ in range(15):
        chance.choice(events)()
        if night.run(chance.choice([0, 1, 3, 33, 45])) and chance.random() < 0.5:
            assert night.call() in ("good", "better")

    assert night.run(60).is_asleep
