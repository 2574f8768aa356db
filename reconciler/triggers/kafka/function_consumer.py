"""All the triggers of one Function, on a thread of their own: in its pod, or in `gitfn run`."""

import asyncio
import threading
from concurrent.futures import Future
from functools import partial

import structlog

from reconciler.api.function.triggers import Trigger
from reconciler.engine.platform import ConsumerHint
from reconciler.triggers.caller import FunctionCaller
from reconciler.triggers.kafka.partition import TriggerContext
from reconciler.triggers.kafka.trigger_consumer import TriggerConsumer
from reconciler.triggers.kafka_login import SecretReader, login_of
from reconciler.triggers.protocol import ConsumerPlan, ConsumerReport
from reconciler.triggers.retrying import Timings

log = structlog.get_logger()


class FunctionConsumer:
    """Any thread may call it."""

    def __init__(self, plan: ConsumerPlan, secrets: SecretReader, timings: Timings) -> None:
        self._plan = plan
        self._secrets = secrets
        self._timings = timings
        self._started: Future[asyncio.AbstractEventLoop] = Future()
        self._stopped: Future[None] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run()), name=f"consumer-{plan.function}", daemon=True
        )
        self._thread.start()
        self._loop = self._started.result()

    def stop(self) -> None:
        """Calls in flight end, and their offsets are committed, in the background."""
        if not self._stopped.done():
            self._stopped.set_result(None)

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    async def report(self, hint: ConsumerHint | None = None) -> ConsumerReport:
        async def on_own_thread() -> ConsumerReport:
            if hint:
                self._caller.set_hint(hint)
            return ConsumerReport(triggers=tuple(each.report() for each in self._consumers))

        future = asyncio.run_coroutine_threadsafe(on_own_thread(), self._loop)
        return await asyncio.wrap_future(future)

    async def _run(self) -> None:
        self._caller = FunctionCaller(self._plan.url)
        self._consumers = [self._consumer_of(trigger) for trigger in self._plan.triggers]
        self._started.set_result(asyncio.get_running_loop())
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(consumer.run()) for consumer in self._consumers]
            await asyncio.wrap_future(self._stopped)
            for task in tasks:
                task.cancel()

    def _consumer_of(self, trigger: Trigger) -> TriggerConsumer:
        plan, source = self._plan, trigger.kafka
        namespace, function = plan.namespace, plan.function
        prints_dead_letters = plan.prints_dead_letters and source.dead_letter_topic is not None
        context = TriggerContext(
            source=source.edited(dead_letter_topic=None) if prints_dead_letters else source,
            group=source.group or "",
            former_group=plan.former_groups.get(trigger.name),
            sequence=f"{plan.uid}/{trigger.name}",
            event_source=f"/namespaces/{namespace}/functions/{function}/triggers/{trigger.name}",
            prints_dead_letters=prints_dead_letters,
            caller=self._caller,
            timings=self._timings,
            log=log.bind(function=function, trigger=trigger.name),
        )
        since = plan.since.get(trigger.name) if source.start_at == "latest" else None
        login = partial(login_of, trigger, self._secrets)
        return TriggerConsumer(trigger.name, context, login, since)
