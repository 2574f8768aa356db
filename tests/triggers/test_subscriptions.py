"""A trigger keeps its place in its topic, whatever becomes of its name or its installation."""

import random

import pytest

from reconciler.api.function.spec import parse_function
from reconciler.api.function.status import FunctionStatus, Rollout, parse_status
from reconciler.engine.sets.members import Member
from reconciler.engine.subscriptions import subscriptions_of
from reconciler.triggers.protocol import ConsumerPlan
from tests.engine.world import World
from tests.sets.planning import SHOP, plan, stored
from tests.sets.shop import manifest


def trigger(name, topic="orders", **kafka):
    return {"name": name, "kafka": {"brokers": ["kafka:9092"], "topic": topic, **kafka}}


class Consumed(World):
    """`groups` and `since` are what the consumer was last given, from the stored status."""

    def __init__(self, *triggers, installation="ours"):
        super().__init__()
        self.installation, self._apply = installation, self.platform.apply
        self.platform.apply = self._noting
        self.have(*triggers)

    def have(self, *triggers):
        self.edit(triggers=list(triggers))
        return self.run(5)

    def _noting(self, desired):
        assert desired.consumer.subscriptions == self.status.subscriptions
        plan = ConsumerPlan.of(desired.function, desired.consumer.subscriptions, "")
        self.groups = {each.name: each.kafka.group for each in plan.triggers}
        self.since = {name: moment.timestamp() for name, moment in plan.since.items()}
        self.former_groups = plan.former_groups
        self.prefix = f"gitfn.{plan.namespace}.{plan.function}"
        return self._apply(desired)


def test_two_installations_have_a_group_each():
    ours, theirs = (Consumed(trigger("new"), installation=each) for each in ("ours", "theirs"))

    assert ours.groups == {"new": f"{ours.prefix}.new.ours"}
    assert theirs.groups == {"new": f"{ours.prefix}.new.theirs"}


def test_a_trigger_that_is_renamed_or_comes_back_keeps_its_group_and_its_time():
    world = Consumed(trigger("new"))
    group, since = world.groups["new"], world.since["new"]

    world.have(trigger("renamed"))
    assert (world.groups, world.since) == ({"renamed": group}, {"renamed": since})
    world.have().have(trigger("renamed"))
    assert (world.groups, world.since) == ({"renamed": group}, {"renamed": since})
    world.have(trigger("renamed", group="own"))
    assert (world.groups, world.since) == ({"renamed": "own"}, {"renamed": since})


def test_a_further_trigger_or_topic_begins_when_it_is_added():
    world = Consumed(trigger("new"), trigger("moved", "returns"))
    before, added_at = world.groups, world.now

    world.have(trigger("new"), trigger("moved", "refunds"), trigger("second"))

    assert world.groups == before | {"second": f"{world.prefix}.second.ours"}
    assert world.since["new"] < added_at == world.since["moved"] == world.since["second"]


def test_a_new_name_with_earliest_reads_the_topic_again():
    world = Consumed(trigger("new")).have(trigger("again", startAt="earliest"))

    assert world.groups == {"again": f"{world.prefix}.again.ours"}


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_trigger_from_before_the_record_keeps_its_group(is_restored):
    world = Consumed(trigger("old"))
    status = world.stored["status"]
    del status["rollout"]["subscriptions"]
    if is_restored:
        world.stored["status"] = {name: status[name] for name in ("rollout", "history")}

    world.new_leader()
    world.run(5).have(trigger("old"), trigger("new"))

    assert world.groups == {"old": f"{world.prefix}.old", "new": f"{world.prefix}.new.ours"}
    assert list(world.since) == ["new"]


def test_a_function_that_is_created_again_takes_over_from_the_group_without_an_id():
    world = Consumed(trigger("new"))

    assert world.former_groups == {"new": f"{world.prefix}.new"}


def test_a_function_that_is_renamed_in_a_set_takes_over_from_the_pruned_one():
    def function(name, *topics):
        return manifest(name, triggers=[trigger(topic, topic) for topic in topics])

    def member(membership):
        made = stored(membership)
        recorded = subscriptions_of(parse_function(made), FunctionStatus(), "ours", "")
        status = FunctionStatus(rollout=Rollout(subscriptions=recorded))
        return made | {"status": status.to_json()}

    old = member(plan({"fn/old": function("old", "orders", "returns")}, {}).wanted["old"])
    renamed = {"fn/new": function("new", "orders", "refunds")}

    new = member(plan(renamed, {"old": Member.of(old, SHOP)}).wanted["new"])

    assert {it.topic: it.former_group for it in parse_status(new).subscriptions.values()} == {
        "orders": "gitfn.default.old.orders.ours",
        "refunds": "gitfn.default.new.refunds",
    }
    after_the_prune = Member.of(new, SHOP)
    assert plan(renamed, {"new": after_the_prune}).wanted["new"] == after_the_prune.membership


def test_a_copy_in_another_namespace_has_a_group_of_its_own():
    world = Consumed(trigger("new"))
    groups, since = world.groups, world.since
    world.stored["status"]["rollout"]["subscriptions"][0]["group"] = "gitfn.live.orders.new.ours"

    world.reconcile()

    assert (world.groups, world.since) == (groups, since)


def test_no_edit_makes_triggers_share_a_group_or_an_unchanged_one_lose_its_own():
    chance, world, topics = random.Random(0), Consumed(), {}
    for _ in range(60):
        names = chance.sample("abcd", chance.randint(0, 4))
        groups, earlier, topics = world.groups, topics, {it: chance.choice("xy") for it in names}

        world.edit(triggers=[trigger(*each) for each in topics.items()])

        assert len(set(world.groups.values())) == len(names)
        for name, _ in topics.items() & earlier.items():
            assert world.groups[name] == groups[name]
