"""`spec.triggers` without a consumer's pod."""

import re
import socket
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from reconciler.api.function.spec import Function
from reconciler.api.function.status import parse_status
from reconciler.api.function.triggers import TriggerStatus
from reconciler.engine import Key
from reconciler.engine.platform import ConsumerHint
from reconciler.local.files.records import Records
from reconciler.triggers.protocol import ConsumerPlan
from reconciler.triggers.report_reader import ReportReader
from reconciler.triggers.retrying import Timings

if TYPE_CHECKING:
    from reconciler.triggers.kafka.function_consumer import FunctionConsumer

TIMINGS = Timings(last_call=5.0)
REPORT_SECONDS = 0.5
STOP_SECONDS = 8.0


class _Running(NamedTuple):
    plan: ConsumerPlan
    consumer: "FunctionConsumer"


class LocalTriggers:
    def __init__(self, objects: Records, on_news: Callable[[Key], None], url: str) -> None:
        """Calls go through the gateway at `url`, as they go through the Service on a cluster."""
        self._objects = objects
        self._url = url
        self._reader = ReportReader(on_news, REPORT_SECONDS)
        self._running: dict[Key, _Running] = {}

    def ensure(self, function: Function, hint: ConsumerHint, *, roll: bool) -> None:
        key = Key.of(function)
        if not (function.spec.triggers and function.spec.replicas):
            self.forget(key)
            return
        plan, running = self._plan(function), self._running.get(key)
        if roll and plan and (running is None or running.plan != plan):
            from reconciler.triggers.kafka.function_consumer import FunctionConsumer

            self.forget(key)
            consumer = FunctionConsumer(plan, partial(self._secret, key.namespace), TIMINGS)
            running = self._running[key] = _Running(plan, consumer)
        if running:
            names = (trigger.name for trigger in running.plan.triggers)
            self._reader.follow(key, running.consumer, names, running.consumer.report, hint)

    def observe(self, function: Function) -> dict[str, TriggerStatus]:
        key = Key.of(function)
        running = self._running.get(key)
        heard = {}
        if running and running.plan == self._plan(function):
            heard = self._reader.statuses(key, running.consumer)
        # What status says may be of an earlier run, whose consumer ended with it.
        names = (trigger.name for trigger in function.spec.triggers)
        return {name: heard.get(name) or TriggerStatus.starting(name) for name in names}

    def forget(self, key: Key) -> None:
        self._reader.forget(key)
        if running := self._running.pop(key, None):
            running.consumer.stop()

    def close(self) -> None:
        """Call it while the gateway still answers, so that calls in flight can end."""
        consumers = [running.consumer for running in self._running.values()]
        for key in list(self._running):
            self.forget(key)
        for consumer in consumers:
            consumer.join(STOP_SECONDS)

    def _secret(self, namespace: str, name: str) -> Mapping[str, bytes] | None:
        return self._objects.catalog.values(namespace, "Secret", name)

    def _plan(self, function: Function) -> ConsumerPlan | None:
        """None until status has a subscription for each trigger."""
        subscriptions = parse_status(self._objects.function(Key.of(function)) or {}).subscriptions
        if any(each.name not in subscriptions for each in function.spec.triggers):
            return None
        plan = ConsumerPlan.of(function, subscriptions, f"{self._url}/{function.metadata.name}/")
        triggers = tuple(
            each.edited(kafka=each.kafka.edited(group=_own_group(each.kafka.group)))
            for each in plan.triggers
        )
        former = {name: _own_group(group) for name, group in plan.former_groups.items()}
        return plan.edited(triggers=triggers, former_groups=former, prints_dead_letters=True)


def _own_group(group: str | None) -> str:
    """In the cluster's group, a laptop would take messages away from production."""
    machine = re.sub("[^-A-Za-z0-9]", "-", socket.gethostname().partition(".")[0])
    return f"{group}.run-{machine}"
