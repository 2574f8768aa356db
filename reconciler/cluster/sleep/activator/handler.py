"""What happens to a call that reaches the activator."""

import asyncio
import random
from contextlib import suppress
from enum import Enum, auto
from http import HTTPStatus

import aiohttp
import structlog
from aiohttp import web
from yarl import URL

from reconciler.api.labels import FUNCTION_NAME, UUID, label
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import PORT
from reconciler.cluster.serving.diagnosis import diagnose, is_leaving, is_ready
from reconciler.cluster.sleep.render import WakeTarget
from reconciler.cluster.sleep.waking import wake_deployment
from reconciler.cluster.watching import trim
from reconciler.engine import Key
from reconciler.kube.cache import Cache
from reconciler.kube.client import ApiError, Kube
from reconciler.proxy.holding import (
    WAKE_SECONDS,
    WAKES,
    HoldLimits,
    Unserved,
    WaitingRoom,
    failed_start,
    probe_response,
)
from reconciler.proxy.multi_port import port_called
from reconciler.proxy.upstreams import NOT_SENT, Upstreams

_FAULT_SECONDS = 3.0
"""A fault is believed once it has lasted: the controller may be about to roll back its cause."""
_LOOK_SECONDS = 1.0
_DIAL_SECONDS = 0.5
_FIRST_PAUSE_SECONDS = 0.01
_UNWAKEABLE = Unserved("failed", "The Function cannot be woken; the activator's log says why")
_OFF = Unserved("failed", "The Function has no replicas")

log = structlog.get_logger()


class _Wake(Enum):
    STARTED = auto()
    NOTHING = auto()  # it already has replicas, or the API server did not answer
    NO_DEPLOYMENT = auto()  # the controller replaces it, as after a restore


class CallHandler:
    """Only the event loop that made it may use it, but any thread may feed `pods`."""

    def __init__(self, kube: Kube, limits: HoldLimits) -> None:
        self.targets: dict[int, WakeTarget] = {}
        """By port. One that has closed names no replicas, and starts nothing."""
        self.pods = Cache(trim.pod, self._pod_changed, FUNCTION_NAME)
        self.app = web.Application()
        self.app.router.add_route("*", r"/{path:[\s\S]*}", self._handle)
        self._upstreams = Upstreams(self.app)
        self._kube = kube
        self._loop = asyncio.get_running_loop()
        self._room = WaitingRoom(limits)
        self._searches: dict[WakeTarget, asyncio.Task[str | Unserved]] = {}
        self._pod_events: dict[Key, set[asyncio.Event]] = {}

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        if (answer := probe_response(request.method, request.path)) is not None:
            return answer
        port, deadline = port_called(request), self._room.deadline()
        target = self.targets.get(port)
        while target and self._loop.time() < deadline:
            host = await self._room.wait(_key(target), self._search(target), deadline)
            if isinstance(host, Unserved):
                return host.response()
            try:
                return await self._upstreams.forward(request, _address(host, request))
            except NOT_SENT:
                continue
            except aiohttp.ClientError:
                text = "The Function closed the connection without an answer\n"
                return web.Response(status=HTTPStatus.BAD_GATEWAY, text=text)
        return self._room.overdue().response()

    def _search(self, target: WakeTarget) -> asyncio.Task[str | Unserved]:
        """All calls that wait for one Function share one search for a pod."""
        if target not in self._searches:
            self._searches[target] = asyncio.create_task(self._find_pod(target))
        return self._searches[target]

    async def _find_pod(self, target: WakeTarget) -> str | Unserved:
        key, pod_event = _key(target), asyncio.Event()
        self._pod_events.setdefault(key, set()).add(pod_event)
        try:
            return await self._wait_for_pod(target, pod_event)
        finally:
            del self._searches[target]
            self._pod_events[key].discard(pod_event)
            if not self._pod_events[key]:
                del self._pod_events[key]

    async def _wait_for_pod(self, target: WakeTarget, pod_event: asyncio.Event) -> str | Unserved:
        began = faultless_at = wake_at = self._loop.time()
        has_woken = is_replaced = False
        while self._room.is_awaited(_key(target)):
            pod_event.clear()
            # The controller may have changed the slice, or closed it, since the call came.
            target = self._latest(target)
            pods = self._pods_of(target, or_successors=is_replaced or not target.replicas)
            now = self._loop.time()
            hosts = _hosts_of(pods)
            if host := await _first_listening(hosts):
                if has_woken:
                    WAKE_SECONDS.observe(self._loop.time() - began)
                return host
            fault = diagnose(pods, None)
            if fault is None or fault.reason == Reason.UNSCHEDULABLE:  # a node may be on its way
                faultless_at = now
            elif now - faultless_at >= _FAULT_SECONDS:
                return failed_start(fault.reason)
            # More than once: the controller may stop the pods just after they were found running.
            if not pods and now >= wake_at:
                wake_at = now + _LOOK_SECONDS
                outcome = await self._wake(target)
                if isinstance(outcome, Unserved):
                    return outcome
                has_woken |= outcome is _Wake.STARTED
                if outcome is _Wake.NO_DEPLOYMENT and not is_replaced:
                    is_replaced = True
                    continue
            # The kubelet would tell that a pod is ready up to a second after it listens.
            pause = max(_FIRST_PAUSE_SECONDS, (now - began) / 100) if hosts else _LOOK_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await pod_event.wait()
        return self._room.overdue()

    async def _wake(self, target: WakeTarget) -> _Wake | Unserved:
        """What came of trying to start the pods, or else why nothing will start them."""
        namespace, _, uid, _, deployment, replicas = target
        if not replicas:
            return _OFF
        try:
            has_woken = await asyncio.to_thread(
                wake_deployment, self._kube, namespace, deployment, uid, replicas
            )
        except ApiError as error:
            log.warning("cannot wake", **_key(target)._asdict(), error=str(error))
            if error.is_refusal:
                return _UNWAKEABLE
            return _Wake.NO_DEPLOYMENT if error.status == HTTPStatus.NOT_FOUND else _Wake.NOTHING
        if not has_woken:
            return _Wake.NOTHING
        WAKES.inc()
        log.info("woken", **_key(target)._asdict())
        return _Wake.STARTED

    def _latest(self, target: WakeTarget) -> WakeTarget:
        latest = self.targets.get(target.port)
        return latest if latest and _key(latest) == _key(target) else target._replace(replicas=0)

    def _pods_of(self, target: WakeTarget, *, or_successors: bool) -> list[Json]:
        """The Function's pods, or failing those the ones of a namesake that has taken it over."""
        pods = [
            pod
            for pod in self.pods.labelled(*_key(target))
            if pod["status"].get("phase") not in ("Failed", "Succeeded") and not is_leaving(pod)
        ]
        own = [pod for pod in pods if label(pod, UUID) == target.uid]
        return own or (pods if or_successors else [])

    def _pod_changed(self, old: Json | None, new: Json | None) -> None:
        pod = new or old or {}
        key = Key(pod["metadata"]["namespace"], label(pod, FUNCTION_NAME) or "")
        if key in self._pod_events:
            self._loop.call_soon_threadsafe(self._notify, key)

    def _notify(self, key: Key) -> None:
        for pod_event in self._pod_events.get(key, ()):
            pod_event.set()


def _key(target: WakeTarget) -> Key:
    return Key(target.namespace, target.function)


def _hosts_of(pods: list[Json]) -> list[str]:
    """One that is not ready may be of a newer revision, and gets no call while another is."""
    usable = list(filter(is_ready, pods)) or pods
    hosts = [host for pod in usable if (host := pod["status"].get("podIP"))]
    return random.sample(hosts, len(hosts))


async def _first_listening(hosts: list[str]) -> str | None:
    for host in hosts:
        with suppress(OSError):
            async with asyncio.timeout(_DIAL_SECONDS):
                _, connection = await asyncio.open_connection(host, PORT)
            connection.close()
            return host
    return None


def _address(host: str, request: web.Request) -> URL:
    return URL.build(
        scheme="http",
        authority=f"[{host}]:{PORT}" if ":" in host else f"{host}:{PORT}",
        path=request.rel_url.raw_path,
        query_string=request.rel_url.raw_query_string,
        encoded=True,
    )
