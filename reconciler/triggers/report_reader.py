"""Exchanges advice for reports with consumers, in the background, and shows them as metrics."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

import aiohttp
from prometheus_client import REGISTRY
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from yarl import URL

from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.reasons import Reason
from reconciler.engine import Key
from reconciler.engine.platform import ConsumerHint
from reconciler.triggers.protocol import REPORT_PATH, REPORT_PORT, ConsumerReport, TriggerReport

Ask = Callable[[ConsumerHint], Awaitable[ConsumerReport]]
"""Raises OSError or ValueError when there is no report."""

_EAGER_SECONDS = 0.5
_ANSWER_SECONDS = 3.0
_MISSES = 3
_MOST_BYTES = 64 * 1024
_LABELS = ["function_namespace", "function", "trigger"]


@dataclass
class _Consumer:
    identity: Hashable
    names: tuple[str, ...]
    ask: Ask
    advice: ConsumerHint
    reports: dict[str, TriggerReport] = field(default_factory=dict)
    nudge: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def statuses(self) -> dict[str, TriggerStatus]:
        return {name: report.status for name, report in self.reports.items()}


class ReportReader:
    """Any thread may call it, and no call waits for the network. It has no thread until needed."""

    def __init__(self, on_news: Callable[[Key], None], every: float) -> None:
        self._on_news = on_news
        self._every = every
        self._consumers: dict[Key, _Consumer] = {}
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None

    def follow(
        self, key: Key, identity: Hashable, names: Iterable[str], ask: Ask, advice: ConsumerHint
    ) -> None:
        """A new `identity` is another consumer, of which nothing is known yet."""
        loop, known = self._running_loop(), self._consumers.get(key)
        if known is None or known.identity != identity:
            consumer = _Consumer(identity, tuple(names), ask, advice)
            self._consumers[key] = _METRICS.consumers[key] = consumer
            asyncio.run_coroutine_threadsafe(self._read(key, consumer), loop)
        elif known.advice != advice:
            known.advice = advice
            loop.call_soon_threadsafe(known.nudge.set)

    def statuses(self, key: Key, identity: Hashable) -> dict[str, TriggerStatus]:
        known = self._consumers.get(key)
        return known.statuses if known and known.identity == identity else {}

    def forget(self, key: Key) -> None:
        if self._consumers.pop(key, None):
            _METRICS.consumers.pop(key, None)

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(
                    target=self._loop.run_forever, name="triggers", daemon=True
                ).start()
            return self._loop

    async def _read(self, key: Key, consumer: _Consumer) -> None:
        misses = 0
        while self._consumers.get(key) is consumer:
            before = consumer.statuses
            consumer.nudge.clear()
            try:
                report = await asyncio.wait_for(consumer.ask(consumer.advice), _ANSWER_SECONDS)
                by_name = {each.status.name: each for each in report.triggers}
                consumer.reports, misses = {name: by_name[name] for name in consumer.names}, 0
            except (OSError, ValueError, KeyError):
                if (misses := misses + 1) >= _MISSES:
                    consumer.reports = {name: _unreadable(name) for name in consumer.names}
            if consumer.statuses != before:
                self._on_news(key)
            is_starting = any(each.ready == "Unknown" for each in consumer.statuses.values())
            pause = _EAGER_SECONDS if is_starting or 0 < misses < _MISSES else self._every
            with suppress(TimeoutError):
                await asyncio.wait_for(consumer.nudge.wait(), pause)


async def ask_pod(address: str, port: int, advice: ConsumerHint) -> ConsumerReport:
    url = URL.build(scheme="http", host=address, port=port, path=REPORT_PATH)
    try:
        async with (
            aiohttp.ClientSession(auto_decompress=False) as session,
            session.post(url, json=advice.to_json(), allow_redirects=False) as reply,
        ):
            await reply.content.readexactly(_MOST_BYTES)
    except asyncio.IncompleteReadError as whole:
        return ConsumerReport.model_validate_json(whole.partial)
    except aiohttp.ClientError:
        raise ConnectionError from None
    raise ValueError("the report is too long")


def _unreadable(name: str) -> TriggerReport:
    message = (
        "the consumer's report cannot be read; let the controller's pods reach "
        f"port {REPORT_PORT} of its pod"
    )
    return TriggerReport(
        status=TriggerStatus(
            name=name, ready="False", reason=Reason.CONSUMER_FAILED, message=message
        )
    )


class _Metrics(Collector):
    consumers: ClassVar[dict[Key, _Consumer]] = {}

    def collect(self) -> Iterable[Metric]:
        lag = GaugeMetricFamily("gitfn_trigger_lag", "Messages not yet handled.", labels=_LABELS)
        messages = CounterMetricFamily(
            "gitfn_trigger_messages", "By what became of them.", labels=[*_LABELS, "result"]
        )
        failed = CounterMetricFamily(
            "gitfn_trigger_failed_calls", "Calls that did not succeed.", labels=_LABELS
        )
        for key, consumer in self.consumers.copy().items():
            for name, report in consumer.reports.items():
                if report.lag is not None:
                    lag.add_metric([*key, name], report.lag)
                if counts := report.counts:
                    failed.add_metric([*key, name], counts.failed_calls)
                    for result in ("delivered", "dead_lettered", "expired"):
                        messages.add_metric([*key, name, result], getattr(counts, result))
        return [lag, messages, failed]


_METRICS = _Metrics()
REGISTRY.register(_METRICS)
