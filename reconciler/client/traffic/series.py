"""Calls, errors and latency over time, from what replicas count. Every function here is pure."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Self

from prometheus_client.parser import text_string_to_metric_families

from reconciler.engine.calls.reports import CallReport, increase

POINTS = 60
HISTOGRAMS = {"function_duration_seconds_bucket": 1.0, "function_duration_miliseconds_bucket": 1e-3}
"""Python's and Node.js's, each with the seconds in its unit."""
QUANTILES = (0.5, 0.95)
_CALLS, _FAILURES = "function_calls_total", "function_failures_total"


@dataclass(frozen=True)
class Counts:
    calls: int = 0
    failed: int = 0
    buckets: Counter[float] = field(default_factory=Counter)
    """How many calls took at most so many seconds."""

    def __add__(self, other: Self) -> "Counts":
        buckets = Counter(self.buckets)
        buckets.update(other.buckets)
        return Counts(self.calls + other.calls, self.failed + other.failed, buckets)

    def since(self, earlier: Self, *, has_restarted: bool) -> "Counts":
        grown = partial(increase, has_restarted=has_restarted or self.calls < earlier.calls)
        buckets = {bound: grown(it, earlier.buckets[bound]) for bound, it in self.buckets.items()}
        return Counts(
            grown(self.calls, earlier.calls), grown(self.failed, earlier.failed), Counter(buckets)
        )


class Period(NamedTuple):
    end: float
    seconds: float
    counts: Counts


class Point(NamedTuple):
    """None is for what was not seen."""

    at: float
    calls: float | None = None
    """A second."""
    errors: float | None = None
    median: float | None = None
    """In seconds."""
    p95: float | None = None


def read_counts(metrics: str, report: CallReport | None) -> Counts:
    """The report also counts time-outs and a 5xx that no exception caused. Raises ValueError."""
    wanted = (_CALLS, _FAILURES, *HISTOGRAMS)
    ours = "".join(f"{line}\n" for line in metrics.split("\n") if line.startswith(wanted))
    totals, buckets = Counter[str](), Counter[float]()
    for family in text_string_to_metric_families(ours):
        for sample in family.samples:
            if not 0 <= sample.value < math.inf:
                raise ValueError("a count is negative or not finite")
            if sample.name in HISTOGRAMS:
                bound = float(sample.labels.get("le", "")) * HISTOGRAMS[sample.name]
                buckets[bound] += int(sample.value)
            else:
                totals[sample.name] += int(sample.value)
    if report:
        return Counts(report.finished, report.failed, buckets)
    if _CALLS not in metrics:
        raise ValueError("there is no count of calls")
    return Counts(totals[_CALLS], totals[_FAILURES], buckets)


def quantile(share: float, buckets: Mapping[float, int]) -> float | None:
    """As Prometheus estimates it: calls are spread evenly within their bucket."""
    rank = share * max(buckets.values(), default=0)
    lower, below = 0.0, 0
    for bound, count in sorted(buckets.items()):
        if rank and count >= rank:
            inside = (rank - below) / (count - below)
            return lower + (bound - lower) * inside if math.isfinite(bound) else lower
        lower, below = bound, count
    return None


def moments(now: float, span: float) -> list[float]:
    """The ends of a chart's steps. They are fixed on the clock, so that its past holds still."""
    step = span / POINTS
    last = math.ceil(now / step) * step
    return [last - step * index for index in reversed(range(POINTS))]


def points_of(periods: Iterable[Period], now: float, span: float) -> list[Point]:
    ends, step = moments(now, span), span / POINTS
    sums: dict[int, Period] = {}
    for period in periods:
        index = POINTS - 1 - math.floor((ends[-1] - period.end) / step)
        known = sums.get(index, Period(0, 0, Counts()))
        sums[index] = Period(0, known.seconds + period.seconds, known.counts + period.counts)
    return [_point(at, sums.get(index)) for index, at in enumerate(ends)]


def _point(at: float, period: Period | None) -> Point:
    if period is None:
        return Point(at)
    _, seconds, counts = period
    latencies = (quantile(share, counts.buckets) for share in QUANTILES)
    return Point(at, counts.calls / seconds, counts.failed / seconds, *latencies)
