"""Which consumer group each trigger has, and since when. Every function here is pure.

Brokers keep offsets under a group's name, so a name is chosen once and then remembered. It outlives
its trigger, which may come back with a rollback or under another name.
"""

import itertools
from collections.abc import Callable, Collection

from reconciler.api.function.spec import Function
from reconciler.api.function.status import FunctionStatus
from reconciler.api.function.triggers import MOST_TRIGGERS, Subscription, Trigger
from reconciler.api.reasons import RUNNING
from reconciler.api.sets.membership import membership_of

_MOST_KEPT = 2 * MOST_TRIGGERS


def subscriptions_of(
    function: Function, before: FunctionStatus, installation: str | None, now: str
) -> tuple[Subscription, ...] | None:
    """One for each trigger, and then those of former triggers."""
    triggers = function.spec.triggers
    known = tuple(before.subscriptions.values()) or _unrecorded(function, before, installation)
    spare = {each.trigger: each for each in known}
    found = {}
    for is_match in _MATCHES:
        for trigger in (each for each in triggers if each.name not in found):
            if match := next((it for it in spare.values() if is_match(trigger, it)), None):
                found[trigger.name] = spare.pop(match.trigger)

    groups, current = {each.group for each in known}, []
    for trigger in triggers:
        topic, old = trigger.kafka.topic, found.get(trigger.name)
        # A copy that was restored into another namespace must not share the original's messages.
        if old and old.group.startswith(f"{_group(function)}."):
            group = old.group
        else:
            group = _new_group(function, trigger, installation, groups)
        groups.add(group)
        if old and old.topic == topic:
            current.append(old.edited(trigger=trigger.name, group=group))
        else:
            new = Subscription(trigger=trigger.name, topic=topic, group=group, since=now)
            current.append(new.edited(former_group=_former_group(function, trigger, installation)))
    former = [each for each in spare.values() if each.trigger not in found]
    return (*current, *former)[:_MOST_KEPT] or None


def _is_same(trigger: Trigger, known: Subscription) -> bool:
    return (trigger.name, trigger.kafka.topic) == (known.trigger, known.topic)


def _is_renamed(trigger: Trigger, known: Subscription) -> bool:
    """A new trigger with `earliest` asks for the whole topic, and so misses nothing."""
    return trigger.kafka.topic == known.topic and trigger.kafka.start_at == "latest"


def _has_new_topic(trigger: Trigger, known: Subscription) -> bool:
    return trigger.name == known.trigger


_MATCHES: tuple[Callable[[Trigger, Subscription], bool], ...] = (
    _is_same,
    _is_renamed,
    _has_new_topic,
)


def _new_group(
    function: Function, trigger: Trigger, installation: str | None, taken: Collection[str]
) -> str:
    """A renamed trigger may still hold the group of this name."""
    first = _group(function, trigger.name, installation)
    others = (_group(function, f"{trigger.name}_{n}", installation) for n in itertools.count(2))
    return next(name for name in itertools.chain([first], others) if name not in taken)


def _former_group(function: Function, trigger: Trigger, installation: str | None) -> str | None:
    """That of the Function which this one replaces in its set, or of a namesake under 0.2."""
    membership = membership_of(function)
    if membership and (group := membership.former_groups.get(trigger.kafka.topic)):
        return group
    return _group(function, trigger.name) if installation else None


def _group(function: Function, *rest: str | None) -> str:
    parts = ["gitfn", function.metadata.namespace, function.metadata.name, *rest]
    return ".".join(filter(None, parts))


def _unrecorded(
    function: Function, before: FunctionStatus, installation: str | None
) -> tuple[Subscription, ...]:
    """The triggers that release 0.2 ran. The default groups that they used name no installation."""
    if not (before.rollout and before.rollout.target):
        return ()
    # A backup holds neither conditions nor the list of triggers.
    is_restored = before.condition(RUNNING) is None
    ran = {each.name for each in before.triggers or ()}
    return tuple(
        Subscription(
            trigger=it.name,
            topic=it.kafka.topic,
            group=_group(function, it.name, installation if it.kafka.group else None),
        )
        for it in function.spec.triggers
        if is_restored or it.name in ran
    )
