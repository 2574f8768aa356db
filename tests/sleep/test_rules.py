"""The timers of sleep, on a fake clock."""

import math
from dataclasses import replace

import pytest

from reconciler.cluster.sleep import rules
from reconciler.cluster.sleep.rules import Listing, Observation, Timers
from reconciler.cluster.watching.activators import Activators
from reconciler.engine.platform import WAKING_SECONDS

PATIENCE = 30
START = 1000.0


class Function:
    """Applies the rules as a pass does, to objects that a test changes."""

    def __init__(self):
        self.now, self.timers, self.seen = START, Timers(), Observation(patience_seconds=PATIENCE)

    def after(self, seconds, **changes):
        self.now, self.seen = self.now + seconds, replace(self.seen, **changes)
        before, self.timers = self.timers, rules.advance(self.timers, self.seen, self.now)
        self.next_pass_in = (
            rules.next_deadline(self.timers, self.seen, before.advanced_at) - self.now
        )
        return rules.status_of(self.timers, self.seen)


@pytest.fixture
def function():
    return Function()


def test_calls_are_covered_some_seconds_after_an_activator_has_listed_itself(function):
    assert function.after(0, listing=Listing.AWAITED).covered_from == math.inf
    covered_from = function.after(1, listing=Listing.DONE).covered_from

    assert covered_from == START + 1 + rules.PROPAGATION_SECONDS
    assert function.after(60).covered_from == covered_from
    assert function.after(1, listing=Listing.AWAITED).covered_from == math.inf
    assert function.after(1, listing=Listing.DONE).covered_from > function.now


def test_it_gives_up_on_activators_that_do_not_list_themselves_and_tries_again(function):
    limit = rules.LISTING_FACTOR * PATIENCE
    function.after(0, listing=Listing.AWAITED)
    assert function.next_pass_in == limit

    assert function.after(limit - 1).obstacle is None
    assert "no activator takes its calls" in function.after(1).obstacle
    assert function.after(1, listing=Listing.NONE).obstacle
    assert function.next_pass_in == rules.RETRY_SECONDS - 1
    assert function.after(rules.RETRY_SECONDS - 2).obstacle
    assert function.after(1).obstacle is None
    assert function.after(1, listing=Listing.AWAITED).obstacle is None


def test_it_sleeps_through_a_short_absence_of_activators_but_not_a_long_one(function):
    assert function.after(0, activators_absent_since=START).obstacle is None
    assert function.next_pass_in == PATIENCE

    assert function.after(PATIENCE - 1).obstacle is None
    assert function.after(1).obstacle == "no activator is ready"
    assert function.after(1, activators_absent_since=None).obstacle is None
    assert function.next_pass_in == math.inf


def test_a_deadline_that_passes_during_a_pass_asks_for_one_more_and_no_further(function):
    function.after(0, activators_absent_since=START)

    function.after(PATIENCE + 0.001)
    assert function.next_pass_in < 0
    function.after(0.001)
    assert function.next_pass_in == math.inf


@pytest.mark.parametrize("woken", [{"is_just_woken": True}, {}], ids=["by a call", "by a pass"])
def test_a_wake_holds_newer_revisions_back_until_its_start_is_over(function, woken):
    assert function.after(0, slept_with="mark").waking_until == 0
    until = function.after(60, slept_with=None, **woken).waking_until

    assert until == function.now + WAKING_SECONDS
    assert function.after(5, is_just_woken=False).waking_until == until
    assert function.after(5, is_start_over=True).waking_until == 0
    assert function.after(5, is_start_over=False).waking_until == 0


def test_a_new_leader_knows_of_a_wake_by_the_mark_alone(function):
    assert function.after(0, is_just_woken=True).waking_until == START + WAKING_SECONDS


def test_activators_are_absent_from_when_the_last_one_went():
    now = START
    activators = Activators(lambda: now)
    cache = activators.informer(None, "gitfn")._cache

    def saw(name, *, is_ready):
        nonlocal now
        now += 1
        labels = {"gitfn.dev/activator": "serving"}
        metadata = {"name": name, "namespace": "gitfn", "resourceVersion": f"{now:.0f}"}
        status = {"conditions": [{"type": "Ready", "status": str(is_ready)}]}
        cache.saw(
            "gitfn", "MODIFIED", {"metadata": metadata | {"labels": labels}, "status": status}
        )
        return activators.absent_since

    assert saw("a", is_ready=False) == START
    assert saw("a", is_ready=True) is saw("b", is_ready=True) is saw("a", is_ready=False) is None
    assert saw("b", is_ready=False) == saw("c", is_ready=False) == START + 5
