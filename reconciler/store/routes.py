"""The store's routes on the control port. Every call carries the pod's token as a bearer token.

    GET sources/SHA256                    200, or 404 while it is being fetched again
    GET layers/KEY/PLATFORM               200, 404 to make it, or 409 while another pod does
    PUT layers/KEY/PLATFORM?sha256=...    201, or 200 if there is one already
    PUT versions/KEY?sha256=...           200, or 409 with the versions that came first

A GET also gives 409 while the file is on its way from a bucket.
Pods of the previous release call these routes too, so their meaning is fixed.
"""

import asyncio
import hashlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import Counter

from gitsync.settings import show_size
from reconciler.store.disk import DigestMismatch, Store, StoreFull
from reconciler.store.items import KEY, PLATFORM, SHA256, Item, Slot
from reconciler.store.leases import BuildLeases
from reconciler.store.tenants import Caller, Tenants, Unavailable

log = structlog.get_logger(__name__)

MAX_VERSIONS_BYTES = 1_000_000
"""They must fit a Secret."""
MOST_UNIDENTIFIED = 128
SILENCE_SECONDS = 20
UPLOAD_SECONDS = 600
ARRIVAL_SECONDS = 1
"""A pod that hears nothing for two seconds makes the layer itself."""

_REQUESTS = Counter("gitfn_store_requests_total", "Calls to the store.", ["call", "status"])

_T = TypeVar("_T")
_Call = Callable[[web.Request, Caller, Item], Awaitable[web.StreamResponse]]


def store_path(function_uid: str) -> str:
    return f"/store/v1/{function_uid}"


def add_store_routes(
    app: web.Application, store: Store, tenants: Tenants, max_layer_size: int
) -> None:
    calls = _Calls(store, tenants, max_layer_size)
    app.cleanup_ctx.append(calls.lifetime)
    root, key = store_path("{uid}"), f"{{key:{KEY}}}"
    layer = f"{root}/layers/{key}/{{platform:{PLATFORM}}}"
    for method, path, item_of, call in (
        ("GET", f"{root}/sources/{key}", Item.source, calls.get_source),
        ("GET", layer, Item.layer, calls.get_layer),
        ("PUT", layer, Item.layer, calls.put_layer),
        ("PUT", f"{root}/versions/{key}", Item.layer, calls.put_versions),
    ):
        app.router.add_route(method, path, calls.guarded(call, item_of))


class _Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class _Calls:
    def __init__(self, store: Store, tenants: Tenants, max_layer_size: int) -> None:
        self._store = store
        self._tenants = tenants
        self._max_layer_size = max_layer_size
        self._leases = BuildLeases(tenants.is_preparing)
        self._unidentified = 0
        # Apart, so that slow uploads hold up neither downloads nor the rest of the control port.
        self._lookups = ThreadPoolExecutor(8, "store")
        self._uploads = ThreadPoolExecutor(16, "store-upload")

    async def lifetime(self, _app: web.Application) -> AsyncIterator[None]:
        yield
        for pool in (self._lookups, self._uploads):
            pool.shutdown(wait=False, cancel_futures=True)

    def guarded(self, call: _Call, item_of: Callable[[str], Item]) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            item = item_of(request.match_info["key"])
            try:
                caller = await self._identify(request)
                if caller.owner.uid != request.match_info["uid"] or item not in caller.items:
                    raise _Refusal(403, f"that {item.kind} is not this pod's")
                response = await call(request, caller, item)
            except _Refusal as refusal:
                response = web.Response(status=refusal.status, text=f"{refusal}\n")
            except Unavailable as error:
                log.warning("the store cannot serve a call", error=str(error))
                response = web.Response(status=503, text=f"{error}\n")
            _REQUESTS.labels(call.__name__, response.status).inc()
            return response

        return handle

    async def get_source(self, _: web.Request, caller: Caller, item: Item) -> web.StreamResponse:
        if path := await self._find(Slot(caller.owner, item)):
            return web.FileResponse(path)
        await self._look_up(self._tenants.restore_source, caller.owner)
        raise self._not_found("the store lacks it, and has yet to fetch it from git again")

    async def get_layer(
        self, request: web.Request, caller: Caller, item: Item
    ) -> web.StreamResponse:
        slot = Slot(caller.owner, item, request.match_info["platform"])
        if path := await self._find(slot):
            return web.FileResponse(path)
        if await self._look_up(self._leases.must_wait, slot, caller):
            raise _Refusal(409, "another pod is making the layer")
        raise self._not_found("there is no such layer yet")

    async def put_layer(
        self, request: web.Request, caller: Caller, item: Item
    ) -> web.StreamResponse:
        slot = Slot(caller.owner, item, request.match_info["platform"])
        size, sha256 = _announced(request, self._max_layer_size)
        loop = asyncio.get_running_loop()
        put = partial(self._store.put, slot, _chunks(request, loop), size=size, sha256=sha256)
        try:
            created = await loop.run_in_executor(self._uploads, put)
        except DigestMismatch as error:
            raise _Refusal(400, str(error)) from None
        except (StoreFull, OSError) as error:
            log.warning("cannot keep a layer", **caller.owner._asdict(), error=str(error))
            cause = error.strerror if isinstance(error, OSError) else error
            raise _Refusal(507, str(cause)) from None
        self._leases.end(slot)
        return web.Response(status=201 if created else 200)

    async def put_versions(
        self, request: web.Request, caller: Caller, item: Item
    ) -> web.StreamResponse:
        _, sha256 = _announced(request, MAX_VERSIONS_BYTES)
        deadline, versions = asyncio.get_running_loop().time() + SILENCE_SECONDS, bytearray()
        while chunk := await _read(request, deadline):
            versions += chunk
        if hashlib.sha256(versions).hexdigest() != sha256:
            raise _Refusal(400, "the content does not have the SHA-256 that was announced")
        record = self._tenants.record_versions
        kept = await self._look_up(record, caller.owner, item.key, bytes(versions))
        return web.Response() if kept == versions else web.Response(status=409, body=kept)

    async def _find(self, slot: Slot) -> Path | None:
        while pending_download := await self._look_up(self._store.pending_download, slot):
            done, _ = await asyncio.wait(
                [asyncio.wrap_future(pending_download)], timeout=ARRIVAL_SECONDS
            )
            if not done:
                raise _Refusal(409, "it is on its way from the bucket")
        return await self._look_up(self._store.find, slot)

    def _not_found(self, reason: str) -> _Refusal:
        last_error = self._store.last_error
        return _Refusal(404, f"{reason} ({last_error})" if last_error else reason)

    async def _identify(self, request: web.Request) -> Caller:
        match = re.fullmatch(r"Bearer ([\w.-]+)", request.headers.get("Authorization", ""))
        # Each token costs a call to the API server, whoever sent it.
        if self._unidentified >= MOST_UNIDENTIFIED:
            raise _Refusal(503, "too many calls are waiting; try again")
        self._unidentified += 1
        try:
            caller = await self._look_up(self._tenants.identify, match[1]) if match else None
        finally:
            self._unidentified -= 1
        if caller is None:
            raise _Refusal(401, "this takes the store token of a Function's pod")
        return caller

    async def _look_up(self, function: Callable[..., _T], *arguments: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._lookups, function, *arguments)


def _announced(request: web.Request, limit: int) -> tuple[int, str]:
    size, sha256 = request.content_length, request.query.get("sha256", "")
    if size is None:
        raise _Refusal(411, "an upload needs a Content-Length")
    if size > limit:
        raise _Refusal(413, f"it is {show_size(size)}, and the limit is {show_size(limit)}")
    if not re.fullmatch(SHA256, sha256):
        raise _Refusal(400, "an upload needs the parameter sha256")
    return size, sha256


def _chunks(request: web.Request, loop: asyncio.AbstractEventLoop) -> Iterator[bytes]:
    """The body, for another thread to read."""
    deadline = loop.time() + UPLOAD_SECONDS
    # The time limit on the result is for a loop that has stopped meanwhile.
    while chunk := asyncio.run_coroutine_threadsafe(_read(request, deadline), loop).result(
        2 * SILENCE_SECONDS
    ):
        yield chunk


async def _read(request: web.Request, deadline: float) -> bytes:
    now = asyncio.get_running_loop().time()
    try:
        async with asyncio.timeout_at(min(deadline, now + SILENCE_SECONDS)):
            return await request.content.readany()
    except (web.RequestPayloadError, ConnectionError, TimeoutError):
        raise _Refusal(400, "the body broke off before its end") from None
