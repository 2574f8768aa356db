"""Places in the waiting room, the activators' ports, and how an activator slice is stored."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reconciler.cluster.sleep.ports import QUARANTINE_SECONDS, PortAllocator
from reconciler.cluster.sleep.render import WakeTarget
from reconciler.engine import Key
from reconciler.proxy.fair_slots import FairSlots

A, B, C = (Key("shop", name) for name in "abc")


@given(st.lists(st.sampled_from("abcd"), max_size=60), st.booleans())
def test_a_place_is_lost_only_by_a_group_that_has_the_most(arrivals, oldest_goes):
    shares, held = FairSlots(each=5, total=9), []

    for item in enumerate(arrivals):
        held.append(item)
        counts = Counter(group for _, group in held)
        loser = shares.add(item[1], item, oldest_goes=oldest_goes)

        assert (loser is not None) == (len(held) > 9 or counts[item[1]] > 5)
        if loser:
            assert counts[loser[1]] == max(counts.values())
            assert loser == [it for it in held if it[1] == loser[1]][0 if oldest_goes else -1]
            held.remove(loser)
        assert len(shares) == len(held)


def test_a_port_is_kept_and_is_not_soon_given_to_another():
    now = [0.0]
    ports = PortAllocator(range(1, 3), lambda: now[0])
    ports.note(A, 2)

    assert (ports.port_of(A), ports.port_of(B), ports.port_of(C)) == (2, 1, None)
    ports.release(A)
    assert ports.port_of(C) is None
    now[0] += QUARANTINE_SECONDS
    assert (ports.port_of(B), ports.port_of(C)) == (1, 2)


def test_a_restored_copy_gets_a_port_of_its_own():
    ports = PortAllocator(range(1, 3), lambda: 0.0)
    ports.note(A, 1)
    ports.note(B, 1)

    assert (ports.port_of(A), ports.port_of(B)) == (1, 2)


def stored(*, wakes="orders-x7=3", version="1", port=17001):
    labels = {
        "gitfn.dev/detour": version,
        "serverless.kyma-project.io/function-name": "orders",
        "serverless.kyma-project.io/uuid": "u",
    }
    metadata = {"namespace": "shop", "labels": labels, "annotations": {"gitfn.dev/wakes": wakes}}
    return {"metadata": metadata, "ports": port and [{"name": "http", "port": port}]}


def test_a_slice_of_format_1_opens():
    assert WakeTarget.of(stored()) == ("shop", "orders", "u", 17001, "orders-x7", 3)


@pytest.mark.parametrize(
    "change",
    [
        {"version": "2"},
        {"port": 8081},
        {"port": None},
        *({"wakes": text} for text in ("", "orders", "=1", "..=1", "orders=-1", "orders=²")),
    ],
)
def test_any_other_is_left_alone(change):
    assert WakeTarget.of(stored(**change)) is None
