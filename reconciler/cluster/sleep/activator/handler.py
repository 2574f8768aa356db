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

from reconciler.api.labels import FUNCTION_NAME, PORT, UUID, label
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.cluster.serving.diagnosis import diagnose, is_leaving, is_ready
from reconciler.cluster.sleep.render import Detour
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
    answer_for_sleeper,
    failed_start,
)
from reconciler.proxy.port_bank import port_called
from reconciler.proxy.upstreams import NOT_SENT, Upstreams

_FAULT_SECONDS = 3.0
"""A fault is believed once it has lasted: the controller may be about to take its cause back."""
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


class Reception:
    """Only the event loop that made it may use it, but any thread may feed `pods`."""

    def __init__(self, kube: Kube, limits: HoldLimits) -> None:
        self.detours: dict[int, Detour] = {}
        """By port. One that has closed names no replicas, and starts nothing."""
        self.pods = Cache(trim.pod, self._pod_changed, FUNCTION_NAME)
        self.app = web.Application()
        self.app.router.add_route("*", r"/{path:[\s\S]*}", self._handle)
        self._upstreams = Upstreams(self.app)
        self._kube = kube
        self._loop = asyncio.get_running_loop()
        self._room = WaitingRoom(limits)
        self._searches: dict[Detour, asyncio.Task[str | Unserved]] = {}
        self._news: dict[Key, set[asyncio.Event]] = {}

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        if (answer := answer_for_sleeper(request.method, request.path)) is not None:
            return answer
        port, deadline = port_called(request), self._room.deadline()
        detour = self.detours.get(port)
        while detour and self._loop.time() < deadline:
            host = await self._room.wait(_key(detour), self._search(detour), deadline)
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

    def _search(self, detour: Detour) -> asyncio.Task[str | Unserved]:
        """All calls that wait for one Function share one search for a pod."""
        if detour not in self._searches:
            self._searches[detour] = asyncio.create_task(self._find_pod(detour))
        return self._searches[detour]

    async def _find_pod(self, detour: Detour) -> str | Unserved:
        key, news = _key(detour), asyncio.Event()
        self._news.setdefault(key, set()).add(news)
        try:
            return await self._wait_for_pod(detour, news)
        finally:
            del self._searches[detour]
            self._news[key].discard(news)
            if not self._news[key]:
                del self._news[key]

    async def _wait_for_pod(self, detour: Detour, news: asyncio.Event) -> str | Unserved:
        began = sound_at = wake_at = self._loop.time()
        has_woken = is_replaced = False
        while self._room.is_awaited(_key(detour)):
            news.clear()
            # The controller may have changed the detour, or closed it, since the call came.
            detour = self._latest(detour)
            pods = self._pods_of(detour, or_successors=is_replaced or not detour.replicas)
            now = self._loop.time()
            hosts = _hosts_of(pods)
            if host := await _first_listening(hosts):
                if has_woken:
                    WAKE_SECONDS.observe(self._loop.time() - began)
                return host
            fault = diagnose(pods, None)
            if fault is None or fault.reason == Reason.UNSCHEDULABLE:  # a node may be on its way
                sound_at = now
            elif now - sound_at >= _FAULT_SECONDS:
                return failed_start(fault.reason)
            # More than once: the controller may stop the pods just after they were found running.
            if not pods and now >= wake_at:
                wake_at = now + _LOOK_SECONDS
                outcome = await self._wake(detour)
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
                    await news.wait()
        return self._room.overdue()

    async def _wake(self, detour: Detour) -> _Wake | Unserved:
        """What came of trying to start the pods, or else why nothing will start them."""
        namespace, _, uid, _, deployment, replicas = detour
        if not replicas:
            return _OFF
        try:
            has_woken = await asyncio.to_thread(
                wake_deployment, self._kube, namespace, deployment, uid, replicas
            )
        except ApiError as error:
            log.warning("cannot wake", **_key(detour)._asdict(), error=str(error))
            if error.is_refusal:
                return _UNWAKEABLE
            return _Wake.NO_DEPLOYMENT if error.status == HTTPStatus.NOT_FOUND else _Wake.NOTHING
        if not has_woken:
            return _Wake.NOTHING
        WAKES.inc()
        log.info("woken", **_key(detour)._asdict())
        return _Wake.STARTED

    def _latest(self, detour: Detour) -> Detour:
        latest = self.detours.get(detour.port)
        return latest if latest and _key(latest) == _key(detour) else detour._replace(replicas=0)

    def _pods_of(self, detour: Detour, *, or_successors: bool) -> list[Json]:
        """The Function's pods, or failing those the ones of a namesake that has taken it over."""
        pods = [
            pod
            for pod in self.pods.labelled(*_key(detour))
            if pod["status"].get("phase") not in ("Failed", "Succeeded") and not is_leaving(pod)
        ]
        own = [pod for pod in pods if label(pod, UUID) == detour.uid]
        return own or (pods if or_successors else [])

    def _pod_changed(self, old: Json | None, new: Json | None) -> None:
        pod = new or old or {}
        key = Key(pod["metadata"]["namespace"], label(pod, FUNCTION_NAME) or "")
        if key in self._news:
            self._loop.call_soon_threadsafe(self._tell, key)

    def _tell(self, key: Key) -> None:
        for news in self._news.get(key, ()):
            news.set()


def _key(detour: Detour) -> Key:
    return Key(detour.namespace, detour.function)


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
