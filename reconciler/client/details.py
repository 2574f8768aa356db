"""A Function's revisions, pods, schedules and Events. Times are as Kubernetes writes them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reconciler.api.function.revision import Revision
from reconciler.client.stored_function import StoredFunction


class RevisionDetail(NamedTuple):
    revision: Revision
    state: Literal["failed", "testing", "wanted", "serving", "kept"]
    is_unproven: bool = False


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


def revisions_of(function: StoredFunction) -> Iterator[RevisionDetail]:
    """The newest first."""
    state, history = function.rollout, function.status.history
    if state.failed:
        yield RevisionDetail(state.failed.revision, "failed")
    if state.candidate:
        yield RevisionDetail(state.candidate, "testing")
    if state.target and not any(map(state.target.is_same, history)):
        yield RevisionDetail(state.target, "wanted")
    for kept in history:
        is_unproven = kept.digest in (state.unproven or ())
        yield RevisionDetail(
            kept, "serving" if kept.is_same(function.serving) else "kept", is_unproven
        )
