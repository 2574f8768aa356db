"""Polls consumers for their reports, sends them hints, and exports what they count as metrics."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from prometheus_client import REGISTRY
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from yarl import URL

from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.reasons import Reason
from reconciler.engine import Key
from reconciler.engine.calls.poller import (
    ANSWER_SECONDS,
    NoReport,
    ReportPoller,
    fetch_report,
    report_session,
)
from reconciler.engine.platform import ConsumerHint
from reconciler.triggers.protocol import REPORT_PATH, REPORT_PORT, ConsumerReport, TriggerReport

Ask = Callable[[ConsumerHint], Awaitable[ConsumerReport]]
"""Raises NoReport, OSError or ValueError when there is no report."""

_SHORT_INTERVAL = 0.5
_MAX_MISSES = 3
_MAX_BYTES = 64 * 1024
_LABELS = ["function_namespace", "function", "trigger"]


@dataclass
class _Consumer:
    identity: Hashable
    names: tuple[str, ...]
    ask: Ask
    hint: ConsumerHint
    reports: dict[str, TriggerReport] = field(default_factory=dict)
    misses: int = 0

    @property
    def statuses(self) -> dict[str, TriggerStatus]:
        return {name: report.status for name, report in self.reports.items()}


class ReportReader:
    """Keeps the latest report of each Function's consumer. It has no thread until there is one.

    Any thread may call it, and no call waits for the network.
    """

    def __init__(self, on_news: Callable[[Key], None], every: float) -> None:
        self._on_news = on_news
        self._every = every
        self._poller = ReportPoller("triggers", self._poll, self._interval)

    def follow(
        self, key: Key, identity: Hashable, names: Iterable[str], ask: Ask, hint: ConsumerHint
    ) -> None:
        """Poll a consumer, at once if `hint` has changed. A new `identity` starts afresh."""
        known = self._poller.get(key)
        if known is None or known.identity != identity:
            consumer = _METRICS.consumers[key] = _Consumer(identity, tuple(names), ask, hint)
            self._poller.put(key, consumer)
            self._poller.start()
        elif known.hint != hint:
            known.hint = hint
            self._poller.poll_within(key, 0)

    def statuses(self, key: Key, identity: Hashable) -> dict[str, TriggerStatus]:
        known = self._poller.get(key)
        return known.statuses if known and known.identity == identity else {}

    def forget(self, key: Key) -> None:
        if self._poller.pop(key):
            _METRICS.consumers.pop(key, None)

    async def _poll(self, key: Key, consumer: _Consumer) -> None:
        before = consumer.statuses
        try:
            report = await asyncio.wait_for(consumer.ask(consumer.hint), ANSWER_SECONDS)
            by_name = {each.status.name: each for each in report.triggers}
            consumer.reports = {name: by_name[name] for name in consumer.names}
            consumer.misses = 0
        except (NoReport, OSError, ValueError, KeyError):
            consumer.misses += 1
            if consumer.misses >= _MAX_MISSES:
                consumer.reports = {name: _unreadable(name) for name in consumer.names}
        if consumer.statuses != before:
            self._on_news(key)

    def _interval(self, consumer: _Consumer) -> float:
        is_starting = any(each.ready == "Unknown" for each in consumer.statuses.values())
        return _SHORT_INTERVAL if is_starting or 0 < consumer.misses < _MAX_MISSES else self._every


async def ask_pod(address: str, port: int, hint: ConsumerHint) -> ConsumerReport:
    url = URL.build(scheme="http", host=address, port=port, path=REPORT_PATH)
    async with report_session() as session:
        return await fetch_report(session, url, ConsumerReport, _MAX_BYTES, hint)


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
