"""Writes Events in the background, so that they never hold up a pass."""

import queue
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

import structlog

from reconciler.api.labels import MANAGER
from reconciler.api.model import Json
from reconciler.cluster.kinds import FUNCTION
from reconciler.engine import Event
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import EVENT, Kind

BACKLOG = 20_000
FLUSH_SECONDS = 1.0
TRICKLE_SECONDS = 0.5

log = structlog.get_logger()


class _Pending(NamedTuple):
    """Sorts warnings first, and then by time."""

    is_routine: bool
    at: datetime
    namespace: str
    name: str
    uid: str
    event: Event
    api_version: str
    kind: str


class EventRecorder:
    """Events are a courtesy: one that cannot be written is still in the log and in status."""

    def __init__(self, kube: Kube, is_busy: Callable[[], bool]) -> None:
        """While `is_busy`, routine Events only trickle: they would double the API server's load."""
        self._kube = kube
        self._is_busy = is_busy
        self._pending: queue.PriorityQueue[_Pending] = queue.PriorityQueue(BACKLOG)

    def start(self) -> None:
        threading.Thread(target=self._send, name="events", daemon=True).start()

    def record(self, subject: Json, event: Event, kind: Kind = FUNCTION) -> None:
        namespace, name, uid = (subject["metadata"][key] for key in ("namespace", "name", "uid"))
        write = log.warning if event.warning else log.info
        write(event.message, namespace=namespace, name=name, reason=event.reason)
        pending = _Pending(
            not event.warning,
            datetime.now(UTC),
            namespace,
            name,
            uid,
            event,
            kind.api_version,
            kind.name,
        )
        try:
            self._pending.put_nowait(pending)
        except queue.Full:
            log.debug("too many Events wait; dropped one", namespace=namespace, name=name)

    def flush(self) -> None:
        """Give the Events that wait a moment, but not so long as to delay a hand-over."""
        waiter = threading.Thread(target=self._pending.join, daemon=True)
        waiter.start()
        waiter.join(FLUSH_SECONDS)

    def _send(self) -> None:
        while True:
            pending = self._pending.get()
            if pending.is_routine and self._is_busy():
                time.sleep(TRICKLE_SECONDS)
            try:
                self._kube.create(EVENT, _event(pending))
            except OSError as error:
                is_expected = isinstance(error, ApiError) and error.is_namespace_terminating
                write = log.debug if is_expected else log.warning
                write("cannot write an Event", namespace=pending.namespace, error=str(error))
            self._pending.task_done()


def _event(pending: _Pending) -> Json:
    _, at, namespace, name, uid, event, api_version, kind = pending
    timestamp = at.strftime("%Y-%m-%dT%H:%M:%SZ")
    return {
        # Timestamps have whole seconds; names that sort by time keep the order within one.
        "metadata": {"name": f"{name}.{int(at.timestamp() * 1e6):x}", "namespace": namespace},
        "involvedObject": {
            "apiVersion": api_version,
            "kind": kind,
            "namespace": namespace,
            "name": name,
            "uid": uid,
        },
        "type": "Warning" if event.warning else "Normal",
        "reason": event.reason,
        "message": event.message,
        "source": {"component": MANAGER},
        "reportingComponent": MANAGER,
        "count": 1,
        "firstTimestamp": timestamp,
        "lastTimestamp": timestamp,
    }
