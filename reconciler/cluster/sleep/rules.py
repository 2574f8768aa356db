"""Whether a Function can sleep, and how far it is. Every function here is pure."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from reconciler.engine.platform import WAKING_SECONDS, SleepStatus

PROPAGATION_SECONDS = 2.0
"""For every node and ingress controller to hear of a new endpoint."""
RETRY_SECONDS = 600.0
"""For how long a Function stays awake after an attempt to sleep has failed."""
LISTING_FACTOR = 4
"""A new activator has every slice to write, so it gets longer for that than to turn ready."""


class Listing(Enum):
    """Whether the Function's activator slice leads calls to an activator."""

    NONE = auto()  # it is closed, or no activator is ready
    AWAITED = auto()  # it is open, and none of the ready activators has listed itself yet
    DONE = auto()


@dataclass(frozen=True, kw_only=True)
class Observation:
    """What the cluster's objects say of one Function's sleep."""

    patience_seconds: float
    """For how long there may be no ready activator."""
    activators_absent_since: float | None = None
    not_served: str | None = None
    """Why the activators do not serve this Function at all."""
    obstacle: str | None = None
    """What else keeps it from being woken, or from being called while it sleeps."""
    listing: Listing = Listing.NONE
    slept_with: str | None = None
    is_just_woken: bool = False
    """Its Deployment has replicas, and still the mark with which it slept."""
    is_start_over: bool = False
    """A pod is ready, shows a fault, or lacks something that it needs."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Timers:
    """What the objects do not record. A new leader starts afresh, which costs only seconds."""

    advanced_at: float = -math.inf
    was_asleep: bool = False
    covered_from: float = math.inf
    awaited_since: float | None = None
    waking_until: float = 0.0
    failure: str | None = None
    retry_at: float | None = None

    def failed(self, failure: str, now: float) -> Self:
        return replace(self, failure=failure, retry_at=now + RETRY_SECONDS)


def advance(timers: Timers, seen: Observation, now: float) -> Timers:
    """Start, stop and expire the timers."""
    is_asleep, waking_until = seen.slept_with is not None, timers.waking_until
    if seen.is_start_over:
        waking_until = 0.0
    elif seen.is_just_woken or (timers.was_asleep and not is_asleep):
        waking_until = now + WAKING_SECONDS
    covered_from, awaited_since = math.inf, None
    if seen.listing is Listing.DONE:
        covered_from = min(timers.covered_from, now + PROPAGATION_SECONDS)
    elif seen.listing is Listing.AWAITED:
        awaited_since = now if timers.awaited_since is None else timers.awaited_since
    timers = Timers(
        advanced_at=now,
        was_asleep=is_asleep,
        covered_from=covered_from,
        awaited_since=awaited_since,
        waking_until=waking_until,
        failure=timers.failure if timers.retry_at and now < timers.retry_at else None,
        retry_at=timers.retry_at,
    )
    if timers.failure is None and now >= _listing_deadline(timers, seen):
        return timers.failed("no activator takes its calls; see their log", now)
    return timers


def status_of(timers: Timers, seen: Observation) -> SleepStatus:
    """How things stand at the time to which `timers` were advanced."""
    is_absent = timers.advanced_at >= _absence_deadline(seen)
    obstacle = (
        seen.not_served
        or ("no activator is ready" if is_absent else None)
        or seen.obstacle
        or timers.failure
    )
    return SleepStatus(obstacle, timers.covered_from, seen.slept_with, timers.waking_until)


def next_deadline(timers: Timers, seen: Observation, after: float) -> float:
    """When time alone next changes the obstacle. Infinite if it never does."""
    deadlines = (_absence_deadline(seen), _listing_deadline(timers, seen), timers.retry_at)
    return min((each for each in deadlines if each and each > after), default=math.inf)


def _absence_deadline(seen: Observation) -> float:
    since = seen.activators_absent_since
    return math.inf if since is None or seen.not_served else since + seen.patience_seconds


def _listing_deadline(timers: Timers, seen: Observation) -> float:
    since = timers.awaited_since
    return math.inf if since is None else since + LISTING_FACTOR * seen.patience_seconds
