"""Named, repeating timers on one thread. What they call should only put work in a queue."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.debug import DebugExecutor
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.job import Job
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

_HEARTBEAT_SECONDS = 10
_STOPPED_SECONDS = 120
_ON_TIME = timedelta(milliseconds=2)

# APScheduler logs two lines for every job that it adds or runs.
logging.getLogger("apscheduler").setLevel(logging.WARNING)


class _InlineExecutor(DebugExecutor):  # type: ignore[misc]
    """Spares each poll a thread's waking. Its base would also keep a count for every job ever."""

    def submit_job(self, job: Job, run_times: list[datetime]) -> None:
        job.func()


class _Repeating(BaseTrigger):  # type: ignore[misc]
    """A timer that has run sets itself again. Moving it would cost its thread one more waking."""

    def __init__(self, due: datetime, period: timedelta) -> None:
        self.due, self.period = due, period

    def get_next_fire_time(self, previous: datetime, now: datetime) -> datetime:
        self.due = now + self.period - (now - previous) % self.period
        return self.due


class Timers:
    def __init__(self, on_heartbeat: Callable[[], None] = lambda: None) -> None:
        self._on_heartbeat = on_heartbeat
        self._last_heartbeat = time.monotonic()
        self._triggers: dict[str, _Repeating] = {}
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={"default": _InlineExecutor(), "beat": ThreadPoolExecutor(1)},
            # By default a job is dropped if it is late, or if its namesake has yet to return.
            job_defaults={"misfire_grace_time": None, "max_instances": 1000, "coalesce": True},
        )

    def start(self) -> None:
        self._last_heartbeat = time.monotonic()
        self._scheduler.add_job(
            self._heartbeat, "interval", seconds=_HEARTBEAT_SECONDS, executor="beat"
        )
        self._scheduler.start()

    def stop(self) -> None:
        """Work that is still ending may go on to set and cancel timers, which never fire."""
        self._triggers.clear()
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    def is_alive(self) -> bool:
        return time.monotonic() - self._last_heartbeat < _STOPPED_SECONDS

    def set(self, name: str, seconds: float, call: Callable[[], None], every: float) -> None:
        """Sets or moves a repeating timer. `call` must be quick, and the same for one name."""
        due, period = datetime.now(UTC) + timedelta(seconds=seconds), timedelta(seconds=every)
        if (trigger := self._triggers.get(name)) is None:
            self._triggers[name] = trigger = _Repeating(due, period)
            self._scheduler.add_job(call, trigger, id=name, name=name, next_run_time=due)
        elif abs(due - trigger.due) > _ON_TIME or period != trigger.period:
            self._triggers[name] = trigger = _Repeating(due, period)
            self._scheduler.modify_job(name, "default", trigger=trigger, next_run_time=due)

    def cancel(self, name: str) -> None:
        if self._triggers.pop(name, None):
            self._scheduler.remove_job(name)

    def _heartbeat(self) -> None:
        self._last_heartbeat = time.monotonic()
        self._on_heartbeat()
