"""Keeps this activator listening for every open slice, and listed in it.

It lists itself only once it listens, and removes those that are not ready in the same write.
One that is leaving never removes itself, so a slice is not left empty.
"""

import asyncio
import random
import time
from collections.abc import Collection
from http import HTTPStatus

import structlog

from reconciler.api.model import Json
from reconciler.cluster.sleep.render import WakeTarget, addresses_in
from reconciler.cluster.watching import trim
from reconciler.cluster.watching.activators import Activators
from reconciler.engine import Key, WorkQueue
from reconciler.kube.cache import Cache, name_of
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import ENDPOINT_SLICE
from reconciler.proxy.multi_port import MultiPortServer

log = structlog.get_logger()


class Listeners:
    """Its keys are the names of EndpointSlices. Threads run `work`, beside the loop of `bank`."""

    def __init__(
        self,
        kube: Kube,
        bank: MultiPortServer,
        served: dict[int, WakeTarget],
        pod_name: str,
        linger_seconds: float,
    ) -> None:
        self.slices = Cache(trim.whole, lambda old, new: self._changed(new or old or {}))
        self.activators = Activators(time.time)
        self.activators.on_change = self._activators_changed
        self.queue = WorkQueue()
        self._kube = kube
        self._bank = bank
        self._served = served
        self._pod_name = pod_name
        self._linger_seconds = linger_seconds
        self._loop = asyncio.get_running_loop()
        self._own: set[str] = set()
        self._ports: dict[Key, int] = {}
        self._closing: dict[int, asyncio.TimerHandle] = {}
        self._listed: set[Key] = set()

    @property
    def is_listed(self) -> bool:
        """Calls are led to this activator."""
        return bool(self._listed)

    def work(self) -> None:
        while (key := self.queue.take()) is not None:
            try:
                self._sync(key)
                self.queue.succeeded(key)
            except OSError as error:
                if not (isinstance(error, ApiError) and error.status == HTTPStatus.CONFLICT):
                    log.warning("cannot serve a slice", **key._asdict(), error=str(error))
                self.queue.retry(key)
            except Exception:
                log.exception("cannot serve a slice", **key._asdict())
                self.queue.retry(key)
            self.queue.done(key)

    def _sync(self, key: Key) -> None:
        self._own = self.activators.addresses_of(self._pod_name) or self._own
        live = self.slices.get(*key)
        target = WakeTarget.of(live) if live else None
        listed = addresses_in(live) if live and target else set()
        (self._listed.add if listed & self._own else self._listed.discard)(key)
        try:
            asyncio.run_coroutine_threadsafe(self._listen(key, target), self._loop).result()
        except OSError:
            # After a restore it can list this activator for a port that is another Function's.
            if live and listed & self._own:
                self._write(live, listed - self._own)
            raise
        ready = self.activators.ready
        if live and target and self._pod_name in ready:
            is_v6 = live["addressType"] == "IPv6"
            own = {each for each in ready[self._pod_name] if (":" in each) == is_v6}
            if own and (wanted := (listed & self.activators.addresses) | own) != listed:
                self._write(live, wanted)

    def _write(self, live: Json, addresses: Collection[str]) -> None:
        endpoints = [
            {"addresses": [address], "conditions": {"ready": True}} for address in sorted(addresses)
        ]
        self.slices.wrote(self._kube.replace(ENDPOINT_SLICE, {**live, "endpoints": endpoints}))

    async def _listen(self, key: Key, target: WakeTarget | None) -> None:
        """A port is open only while its Function sleeps: it is a way past NetworkPolicies."""
        if (port := self._ports.get(key)) and not (target and target.port == port):
            del self._ports[key]
            self._served[port] = self._served[port]._replace(replicas=0)
            self._closing[port] = self._loop.call_later(self._linger_seconds, self._close, port)
        if target is None:
            return
        port, holder = target.port, self._served.get(target.port)
        is_back = port in self._closing and holder and holder[:2] == target[:2]
        if holder and not (is_back or self._ports.get(key) == port):
            raise OSError(f"port {port} is that of {holder.namespace}/{holder.function}")
        if timer := self._closing.pop(port, None):
            timer.cancel()
        self._served[port], self._ports[key] = target, port
        try:
            await self._bank.open(port)
        except OSError:
            del self._served[port], self._ports[key]
            raise

    def _close(self, port: int) -> None:
        self._bank.close(port)
        del self._served[port], self._closing[port]

    def _changed(self, endpoint_slice: Json) -> None:
        # Before the bulk that a change of activators causes: a Function is waiting to sleep.
        self.queue.add(Key(*name_of(endpoint_slice)), urgent=not endpoint_slice.get("endpoints"))

    def _activators_changed(self) -> None:
        names = self.slices.names()
        # Each activator in an order of its own, or they would collide at every write.
        for name in random.sample(names, len(names)):
            self.queue.add(Key(*name))
