"""Starts, reads and removes the pod that runs a revision's smoke tests."""

import math
import time

from reconciler.api.function.spec import Function
from reconciler.api.labels import TESTER, Role, role_of
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.cluster.serving.diagnosis import (
    SOURCE_AT_FAULT,
    diagnose,
    is_leaving,
    last_end,
    refusal_of_pods,
)
from reconciler.cluster.serving.observation import deaths_in, memory_limit_of, unix_time
from reconciler.cluster.settings import ControllerSettings
from reconciler.cluster.trial.render import RUN, candidate_pod, run_of
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, Problem
from reconciler.engine.platform import SmokeResult
from reconciler.kube.cache import name_of
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import POD

RETRY_SECONDS = 30.0
START_SECONDS = 600.0
"""As long as Kubernetes gives a Deployment."""


class Candidates:
    def __init__(self, kube: Kube, watches: Watches, settings: ControllerSettings) -> None:
        self._kube = kube
        self._watches = watches
        self._settings = settings
        self._retry_at: dict[Key, float] = {}

    def run(self, function: Function, template: Json, attempt: str) -> None:
        run = run_of(function, template, attempt)
        pod = self._find(function, run)
        if pod and self._is_due_again(Key.of(function), pod, template):
            pod = None
        self.end(function, but=pod)
        if pod:
            if 0 < (left := _left_to_start(pod)) < math.inf:
                self._watches.enqueue(Key.of(function), after=left)
            return
        try:
            wanted = candidate_pod(function, template, run, self._settings)
            self._watches.pods.wrote(self._kube.create(POD, wanted))
        except ApiError as error:
            if error.is_namespace_terminating or not error.status:
                raise
            message = refusal_of_pods(str(error))
            raise Problem(Reason.PODS_REFUSED, message, transient=True, recheck=True) from None

    def observe(
        self, function: Function, template: Json, attempt: str, mount_fault: Problem | None
    ) -> SmokeResult:
        pod = self._find(function, run_of(function, template, attempt))
        result = result_of(pod, template) if pod else SmokeResult()
        return result if result.passed or result.fault else SmokeResult(fault=mount_fault)

    def end(self, function: Function, but: Json | None = None) -> None:
        if but is None:
            self.forget(Key.of(function))
        # Of any UID, since a restore may have brought one back.
        for pod in self._watches.pods.labelled(*Key.of(function)):
            is_spared = role_of(pod) != Role.CANDIDATE or (but and name_of(but) == name_of(pod))
            if not (is_spared or "deletionTimestamp" in pod["metadata"]):
                self._kube.delete(POD, pod)
                self._watches.pods.deleted(pod)

    def forget(self, key: Key) -> None:
        self._retry_at.pop(key, None)

    def _find(self, function: Function, run: str) -> Json | None:
        for pod in self._watches.pods_of(function, Role.CANDIDATE):
            if pod["metadata"]["annotations"].get(RUN) == run and not is_leaving(pod):
                return pod
        return None

    def _is_due_again(self, key: Key, pod: Json, template: Json) -> bool:
        """The kubelet restarts nothing in this pod, not even an install that may yet succeed."""
        fault = result_of(pod, template).fault
        is_over = pod["status"].get("phase") == "Failed" or _end_of_tests(pod)
        if not (fault and fault.transient and is_over):
            return False
        now = time.monotonic()
        wait = self._retry_at.setdefault(key, now + RETRY_SECONDS) - now
        if wait > 0:
            self._watches.enqueue(key, after=wait)
        return wait <= 0


def result_of(pod: Json, template: Json) -> SmokeResult:
    memory_limit, ended = memory_limit_of(template), _end_of_tests(pod)
    if death := deaths_in(pod, memory_limit)[1]:
        return SmokeResult(fault=Problem(death.problem.reason, death.problem.message))
    if ended and ended["exitCode"] == 0:
        return SmokeResult(passed=True)
    if ended and ended["exitCode"] == SOURCE_AT_FAULT:
        return SmokeResult(fault=Problem(Reason.SMOKE_TEST_FAILED, ended.get("message", "")))
    fault = diagnose([pod], memory_limit)
    if fault is None and pod["status"].get("phase") == "Failed":
        message = "the node turned away or lost the pod of its smoke tests"
        fault = Problem(Reason.CONTAINER_FAILED, message, transient=True)
    if fault is None and _left_to_start(pod) <= 0:
        message = f"the pod {pod['metadata']['name']} does not start; see its Events"
        fault = Problem(Reason.ROLLOUT_TIMED_OUT, message, transient=True)
    return SmokeResult(fault=fault)


def _left_to_start(pod: Json) -> float:
    created = unix_time(pod["metadata"].get("creationTimestamp"))
    is_pending = pod["status"].get("phase") == "Pending"
    return created + START_SECONDS - time.time() if created and is_pending else math.inf


def _end_of_tests(pod: Json) -> Json | None:
    testers = (each for each in pod["status"]["containers"] if each["name"] == TESTER)
    return last_end(next(testers, {}))
