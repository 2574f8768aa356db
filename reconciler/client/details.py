"""A Function's pods, schedules and Events. Times are as Kubernetes writes them."""

from typing import NamedTuple


class PodDetail(NamedTuple):
    name: str
    state: str
    commit: str
    restarts: int
    created_at: str
    preparation: str | None = None
    """`install` or `build`, while that runs."""


class ScheduleDetail(NamedTuple):
    name: str
    cron: str
    time_zone: str
    last_call_at: str | None
    result: str


class EventDetail(NamedTuple):
    at: str
    type: str
    reason: str
    message: str
