"""Puts Functions to sleep and wakes them, so that their Service leads somewhere at every moment.

The detour opens some seconds before the pods stop, and closes only once the Service lists a pod.
"""

import math
import time
from dataclasses import dataclass
from functools import partial

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.labels import FUNCTION_NAME, label
from reconciler.api.model import Json
from reconciler.cluster.children import Children
from reconciler.cluster.pod.layers import stored_source
from reconciler.cluster.pod.template import CALL_REPORT
from reconciler.cluster.serving.diagnosis import diagnose, is_leaving, is_ready
from reconciler.cluster.serving.render import SLEPT_WITH, slept_with
from reconciler.cluster.serving.workload import ServingWorkload
from reconciler.cluster.settings import SleepSettings
from reconciler.cluster.sleep.activator_policy import ActivatorPolicy
from reconciler.cluster.sleep.pod_needs import PodNeeds, refusal_of_new_pod
from reconciler.cluster.sleep.ports import PortRegister
from reconciler.cluster.sleep.render import PORTS, Detour, addresses_in, detour, port_of
from reconciler.cluster.sleep.waking import pods_in_service
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key
from reconciler.engine.platform import WAKING_SECONDS, SleepPhase, SleepStatus
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import ENDPOINT_SLICE

SPREADING_SECONDS = 2.0
"""For every node and ingress controller to hear of a new endpoint."""
_LOOK_AGAIN_SECONDS = 0.25
# A new activator has every detour to write, so it gets longer for that than to turn ready.
_ENLISTING_PATIENCES = 4
_TRY_AGAIN_SECONDS = 600.0


@dataclass(slots=True)
class _Sleeper:
    """A new leader starts these times afresh, which costs only seconds."""

    covered_from: float = math.inf
    uncovered_since: float | None = None
    waking_until: float = 0.0
    failure: str | None = None
    retry_at: float = 0.0
    obstacle: str | None = None


class Sleepers:
    def __init__(
        self, kube: Kube, watches: Watches, serving: ServingWorkload, settings: SleepSettings
    ) -> None:
        self._kube = kube
        self._watches = watches
        self._activators = watches.activators
        self._serving = serving
        self._settings = settings
        self._detours = Children(kube, ENDPOINT_SLICE, watches.detours)
        self._ports = PortRegister(PORTS)
        self._known: dict[Key, _Sleeper] = {}
        self._needs = PodNeeds(kube, watches)
        self._policy = ActivatorPolicy(kube, watches, self._ports, self._look_again)
        watches.listen(ENDPOINT_SLICE, self._detour_changed)
        watches.activators.on_change = self._look_again

    def observe(
        self, function: Function, revision: Revision | None, live: Json | None, pods: list[Json]
    ) -> SleepStatus:
        key, now = Key.of(function), time.time()
        has_slept = live is not None and SLEPT_WITH in live["metadata"].get("annotations", {})
        if not (function.spec.sleep_after or has_slept or key in self._known):
            return SleepStatus()
        sleeper = self._known.setdefault(key, _Sleeper())
        no_activator = self._want_of_activator(key, now)
        lack = None if no_activator or live is None else self._lack(key, live)
        staying = [pod for pod in pods if not is_leaving(pod)]
        # A pod that lacks something is not on its way, though it may show no fault.
        if lack or any(map(is_ready, staying)) or diagnose(staying, None):
            sleeper.waking_until = 0.0
        elif has_slept and slept_with(live) is None:
            sleeper.waking_until = now + WAKING_SECONDS
        self._follow_detour(function, sleeper, now)
        sleeper.obstacle = (
            no_activator
            or _unfitness(revision, live)
            or lack
            or (self._policy.obstacle(live) if live else None)
            or sleeper.failure
        )
        return SleepStatus(
            sleeper.obstacle, sleeper.covered_from, slept_with(live), sleeper.waking_until
        )

    def rest(self, function: Function, depth: SleepPhase, judged: str) -> None:
        key = Key.of(function)
        if key not in self._known and not self._detours.of(function):
            return
        sleeper = self._known.setdefault(key, _Sleeper())
        live, service = self._serving.deployment(function), self._serving.service(function)
        if live is None or service is None:
            return
        if depth is SleepPhase.AWAKE or (depth is SleepPhase.DOZING and not self._activators.ready):
            if slept_with(live):
                self._serving.set_sleep(function, live, None)
                sleeper.waking_until = time.time() + WAKING_SECONDS
            self._close(function, service, sleeper)
            if self._open_detour(function):
                self._admit_callers(key, live, sleeper)
            return
        if not (self._open_detour(function) or slept_with(live)):  # once for each sleep
            self._try_new_pod(function, live, sleeper)
        self._admit_callers(key, live, sleeper)
        if sleeper.failure:
            return
        self._write(function, service, sleeper, wakes=live["metadata"]["name"])
        if depth is SleepPhase.FALLING_ASLEEP:
            self._serving.set_sleep(function, live, judged)

    def forget(self, key: Key) -> None:
        self._known.pop(key, None)
        self._needs.forget(key)
        self._detours.forget(key)
        # A detour that outlives its Function, as after an orphaning delete, still has its port.
        if not self._watches.detours.labelled(*key):
            self._ports.release(key)

    def _lack(self, key: Key, live: Json) -> str | None:
        missing = self._needs.missing(key, live["spec"]["template"]["spec"])
        return missing and f"{missing}, which a new pod needs"

    def _try_new_pod(self, function: Function, live: Json, sleeper: _Sleeper) -> None:
        if refusal := refusal_of_new_pod(self._kube, function, live["spec"]["template"]):
            self._give_up(Key.of(function), sleeper, refusal)

    def _admit_callers(self, key: Key, live: Json, sleeper: _Sleeper) -> None:
        if sleeper.failure or not (port := self._ports.port_of(key)):
            return
        try:
            self._policy.admit(live, port)
        except ApiError as error:
            if not error.may_relent:
                raise
            self._give_up(key, sleeper, f"the activator's NetworkPolicy is not updated: {error}")

    def _open_detour(self, function: Function) -> Detour | None:
        live = self._detour(function)
        return Detour.of(live) if live else None

    def _detour(self, function: Function) -> Json | None:
        return next(iter(self._detours.of(function)), None)

    def _write(
        self, function: Function, service: Json, sleeper: _Sleeper, *, wakes: str | None
    ) -> None:
        key = Key.of(function)
        if port := self._ports.port_of(key):
            build = partial(detour, function, service["spec"]["ipFamilies"][0], port, wakes)
            self._detours.ensure(function, self._detour(function), build)
        else:
            self._give_up(key, sleeper, f"all {len(PORTS):,} of the activator's ports are taken")

    def _close(self, function: Function, service: Json, sleeper: _Sleeper) -> None:
        key, spec, live = Key.of(function), function.spec, self._detour(function)
        if live is None:
            if not spec.sleep_after:
                self.forget(key)
            return
        if spec.replicas and Detour.of(live):
            pods = self._serving.pods(function)
            ready = {it["metadata"]["name"] for it in pods if is_ready(it) and not is_leaving(it)}
            if not ready:
                return
            if ready.isdisjoint(pods_in_service(self._kube, *key)):
                self._watches.enqueue(key, after=_LOOK_AGAIN_SECONDS)
                return
        if spec.sleep_after and spec.replicas and not sleeper.obstacle:
            self._write(function, service, sleeper, wakes=None)
        else:
            self._detours.delete(live)

    def _follow_detour(self, function: Function, sleeper: _Sleeper, now: float) -> None:
        key, live = Key.of(function), self._detour(function)
        is_open = live is not None and Detour.of(live) is not None
        if live and is_open and addresses_in(live) & self._activators.addresses:
            sleeper.covered_from = min(sleeper.covered_from, now + SPREADING_SECONDS)
            sleeper.uncovered_since = None
        elif is_open and self._activators.ready:
            sleeper.covered_from = math.inf
            sleeper.uncovered_since = sleeper.uncovered_since or now
            patience = _ENLISTING_PATIENCES * self._settings.patience_seconds
            if (left := sleeper.uncovered_since + patience - now) > 0:
                self._watches.enqueue(key, after=left)
            elif sleeper.failure is None:
                self._give_up(key, sleeper, "no activator takes its calls; see their log")
        else:
            sleeper.covered_from, sleeper.uncovered_since = math.inf, None
        if sleeper.failure and now < sleeper.retry_at:
            self._watches.enqueue(key, after=sleeper.retry_at - now)
        else:
            sleeper.failure = None

    def _give_up(self, key: Key, sleeper: _Sleeper, failure: str) -> None:
        sleeper.failure, sleeper.retry_at = failure, time.time() + _TRY_AGAIN_SECONDS
        self._watches.enqueue(key)

    def _want_of_activator(self, key: Key, now: float) -> str | None:
        settings, absent_since = self._settings, self._activators.absent_since
        if not settings.has_activator:
            return "there is no activator; see the chart's activator.replicas"
        if settings.namespaces and key.namespace not in settings.namespaces:
            return f"the chart's activator.namespaces does not list {key.namespace}"
        if self._activators.is_closing:
            return "gitfn is being uninstalled"
        if absent_since is None:
            return None
        if (left := absent_since + settings.patience_seconds - now) <= 0:
            return "no activator is ready"
        self._watches.enqueue(key, after=left)
        return None

    def _detour_changed(self, old: Json | None, new: Json | None) -> None:
        either = new or old or {}
        key = Key(either["metadata"]["namespace"], label(either, FUNCTION_NAME) or "")
        if new is None:
            self._ports.release(key)
        elif port := port_of(new):
            self._ports.note(key, port)

    def _look_again(self, namespace: str | None = None) -> None:
        for key in list(self._known):
            if namespace in (None, key.namespace):
                self._watches.enqueue(key)


def _unfitness(revision: Revision | None, live: Json | None) -> str | None:
    """What would keep the pods from starting again, or from telling that they are idle."""
    if revision and stored_source(revision):
        return "its source is too large for Secrets, so it could not start without the controller"
    if live and CALL_REPORT not in live["spec"]["template"]["metadata"].get("annotations", {}):
        return "its image has no call report"
    return None
