"""Holds requests while their server starts. A body stays unread, and so mostly with its sender."""

import asyncio
from collections.abc import Hashable
from http import HTTPStatus
from typing import NamedTuple, TypeVar

from aiohttp import web
from prometheus_client import Counter, Gauge, Histogram
from pydantic import BaseModel, Field

from reconciler.proxy.fair_slots import FairSlots

Result = TypeVar("Result")

WAKES = Counter("gitfn_wakes_total", "Sleeping Functions that a call has started.")
WAKE_SECONDS = Histogram(
    "gitfn_wake_duration_seconds",
    "From the call that started a Function until that listened.",
    buckets=(0.25, 0.5, 1, 1.5, 2, 3, 5, 8, 13, 20, 30, 60),
)
_HELD = Gauge("gitfn_held_calls", "Calls that wait for their Function to start.")
_REFUSED = Counter("gitfn_refused_calls_total", "Calls that got 503 while waiting.", ["cause"])

_RETRY_SECONDS = "5"


class HoldLimits(BaseModel, extra="forbid"):
    seconds: float = Field(60, gt=0)
    # Under the runtimes' default limit, since all of them go to the first replica.
    calls_each: int = Field(500, ge=1)
    calls: int = Field(2000, ge=1)


class Unserved(NamedTuple):
    """Why a request was not passed on. Any caller may read the text."""

    cause: str
    text: str

    def response(self) -> web.Response:
        _REFUSED.labels(self.cause).inc()
        return web.Response(
            status=HTTPStatus.SERVICE_UNAVAILABLE,
            text=f"{self.text}\n",
            headers={"Retry-After": _RETRY_SECONDS},
        )


class WaitingRoom:
    """Only one event loop may use it."""

    def __init__(self, limits: HoldLimits) -> None:
        self._limits = limits
        self._waiting: FairSlots[asyncio.Future[None]] = FairSlots(limits.calls_each, limits.calls)

    def deadline(self) -> float:
        return asyncio.get_running_loop().time() + self._limits.seconds

    def is_awaited(self, server: Hashable) -> bool:
        return server in self._waiting

    async def wait(
        self, server: Hashable, start: asyncio.Future[Result], deadline: float
    ) -> Result | Unserved:
        """The result of `start`, which others may be waiting for too."""
        loop = asyncio.get_running_loop()
        displaced: asyncio.Future[None] = loop.create_future()
        if lost := self._waiting.add(server, displaced):
            lost.set_result(None)
        try:
            with _HELD.track_inprogress():
                await asyncio.wait(
                    (displaced, start),
                    timeout=deadline - loop.time(),
                    return_when=asyncio.FIRST_COMPLETED,
                )
        finally:
            self._waiting.discard(server, displaced)
        if start.done():
            return start.result()
        if displaced.done():
            return Unserved("full", "Too many calls are waiting for the Function to start")
        return self.overdue()

    def overdue(self) -> Unserved:
        return Unserved("timeout", f"The Function did not start within {self._limits.seconds:g} s")


def failed_start(reason: str) -> Unserved:
    return Unserved("failed", f"The Function cannot start ({reason}); its status says why")


def probe_response(method: str, path: str) -> web.Response | None:
    """A probe or a scrape is no call, and must start nothing."""
    if method not in ("GET", "HEAD") or path not in ("/healthz", "/metrics"):
        return None
    return web.Response(text="OK" if path == "/healthz" else "")
