"""Keeps a CronJob for each schedule, and tells of the calls that fail or never start."""

from functools import partial

from reconciler.api.function.spec import Function
from reconciler.api.labels import FUNCTION_NAME, SCHEDULE, Role, label
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.cluster.children import Children
from reconciler.cluster.schedules.render import cron_job
from reconciler.cluster.serving.diagnosis import diagnose, refusal_of_pods
from reconciler.cluster.serving.observation import unix_time
from reconciler.cluster.serving.step import ServingStep
from reconciler.cluster.step import Context, Step
from reconciler.engine import Event, Key, metrics
from reconciler.engine.platform import Desired
from reconciler.kube.kinds import CRON_JOB, EVENT, POD

PATIENCE_SECONDS = 10.0


class ScheduleStep(Step):
    def __init__(self, context: Context, serving: ServingStep) -> None:
        self._kube = context.kube
        self._watches = context.watches
        self._settings = context.settings
        self._clock = context.clock
        self._record = context.record
        self._serving = serving
        self._ours = Children(context.kube, CRON_JOB, context.watches.cron_jobs)
        # The UIDs of the Jobs that are known not to start.
        self._reported: dict[Key, set[str]] = {}

    def start(self) -> None:
        self._watches.listen(POD, self._report_failed_call)

    def apply(self, desired: Desired) -> None:
        function = desired.function
        if not (desired.stable and self._serving.is_in_place(function)):
            return
        found = self._ours.of(function)
        live = {label(each, SCHEDULE): each for each in found}
        for schedule in function.spec.schedules:
            build = partial(cron_job, function, schedule, self._settings)
            self._ours.ensure(function, live.pop(schedule.name, None), build)
        for unwanted in live.values():
            self._ours.delete(unwanted)
        kept = [each for each in found if label(each, SCHEDULE) not in live]
        self._report_stuck_calls(function, kept)
        pods = self._watches.pods_of(function, Role.SCHEDULE) if kept else []
        is_failing = any(has_failed(each, pods) for each in kept)
        key = Key.of(function)
        metrics.observe_schedules(key, is_failing=is_failing or bool(self._reported.get(key)))

    def forget(self, key: Key) -> None:
        self._ours.forget(key)
        self._reported.pop(key, None)

    def _report_stuck_calls(self, function: Function, cron_jobs: list[Json]) -> None:
        key = Key.of(function)
        before, now = self._reported.get(key, set()), set()
        for cron in cron_jobs:
            for job in cron.get("status", {}).get("active", ()):
                if job["uid"] not in before:
                    if not (cause := self._why_stuck(function, cron, job)):
                        continue
                    self._record(key, _failure(cron, cause))
                now.add(job["uid"])
        if before or now:
            self._reported[key] = now

    def _why_stuck(self, function: Function, cron: Json, job: Json) -> str | None:
        pods = self._watches.pods_of(function, Role.SCHEDULE)
        if pods := [pod for pod in pods if label(pod, SCHEDULE) == label(cron, SCHEDULE)]:
            waiting = [pod for pod in pods if pod["status"].get("phase") == "Pending"]
            if fault := diagnose(waiting, None):
                return fault.message
            if any(job["name"].startswith(_job_prefix(pod)) for pod in pods):
                return None
        # A pod that is refused shows in no status, only in its Job's Events.
        began = unix_time(cron["status"].get("lastScheduleTime")) or 0
        if self._clock() - began > PATIENCE_SECONDS:
            query = {"fieldSelector": f"involvedObject.uid={job['uid']},reason=FailedCreate"}
            path = EVENT.path(function.metadata.namespace)
            if events := self._kube.request("GET", path, query=query)["items"]:
                return refusal_of_pods(events[-1]["message"])
        self._watches.enqueue(Key.of(function), after=PATIENCE_SECONDS)
        return None

    def _report_failed_call(self, old: Json | None, new: Json | None) -> None:
        if not (old and new and label(new, SCHEDULE)):
            return
        if new["status"].get("phase") != "Failed" or old["status"].get("phase") == "Failed":
            return
        ends = [each["state"].get("terminated", {}) for each in new["status"]["containers"]]
        cause = next((end["message"] for end in ends if end.get("message")), "its pod was stopped")
        key = Key(new["metadata"]["namespace"], label(new, FUNCTION_NAME) or "")
        self._record(key, _failure(new, cause))


def has_failed(cron: Json, pods: list[Json]) -> bool:
    """Whether the last call of this CronJob that has ended is a failure."""
    status = cron.get("status", {})
    scheduled, succeeded = status.get("lastScheduleTime", ""), status.get("lastSuccessfulTime", "")
    ended = [
        (pod["metadata"]["creationTimestamp"], phase)
        for pod in pods
        if label(pod, SCHEDULE) == label(cron, SCHEDULE)
        and (phase := pod["status"].get("phase")) in ("Failed", "Succeeded")
    ]
    began, phase = max(ended, default=("", None))
    if scheduled > began and not status.get("active"):  # its pod is gone, or never was
        return bool(scheduled > succeeded)
    return phase == "Failed" and began >= succeeded


def _job_prefix(pod: Json) -> str:
    """A pod's name is its Job's, cut to fit, and five random characters."""
    return str(pod["metadata"]["name"])[:-5].removesuffix("-")


def _failure(cron_job_or_pod: Json, cause: str) -> Event:
    message = f"Schedule {label(cron_job_or_pod, SCHEDULE)} failed: {cause}"
    return Event(Reason.SCHEDULE_FAILED, message, warning=True)
