"""Serves the pages, and carries their questions to a thread. Until one comes, nothing is loaded."""

import asyncio
import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aiohttp import WSMsgType, web

from reconciler.client.errors import ClientError
from reconciler.control.json_bodies import LARGEST_JSON_BYTES, read_json
from reconciler.control.owner_only import owner_only
from reconciler.ui.channel import Channel

if TYPE_CHECKING:
    from reconciler.ui.operations import Operations

ASSETS = Path(__file__).with_name("assets")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# The machine's own table of types is not always right about these.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_HEARTBEAT_SECONDS = 20


def dashboard_app(token: str, make_operations: Callable[[], "Operations"]) -> web.Application:
    """To be mounted at /ui. `make_operations` is called once, at the first request of a page."""
    handlers = _Api(make_operations)
    api = web.Application(middlewares=[owner_only(token)])
    api.router.add_post("/{operation}", handlers.answer)
    api.router.add_get("/{operation}", handlers.stream)
    api.on_shutdown.append(handlers.hang_up)

    app = web.Application(middlewares=[owner_only(None)])
    app.on_response_prepare.append(_add_headers)
    app.add_subapp("/api", api)
    app.router.add_get(r"/assets/{file:(?:\w+/)?[-\w]+\.(?:js|css|svg)}", _file)
    app.router.add_get("", _file)
    app.router.add_get("/{page:(?!assets/).*}", _file)
    return app


class _Api:
    def __init__(self, make_operations: Callable[[], "Operations"]) -> None:
        self._make_operations = cache(make_operations)
        self._opening = threading.Lock()
        self._sockets: set[web.WebSocketResponse] = set()

    async def answer(self, request: web.Request) -> web.Response:
        operation, arguments = request.match_info["operation"], await read_json(request)
        try:
            result = await _in_background(lambda: self._operations().answer(operation, arguments))
        except ClientError as error:
            return web.json_response(_refusal(error), status=422)
        return web.json_response(result)

    async def stream(self, request: web.Request) -> web.StreamResponse:
        """The page sends its arguments, and then only listens."""
        socket = web.WebSocketResponse(
            protocols=["gitfn"],
            compress=False,
            heartbeat=_HEARTBEAT_SECONDS,
            max_msg_size=LARGEST_JSON_BYTES,
        )
        await socket.prepare(request)
        channel = Channel(socket.send_str, asyncio.get_running_loop())
        self._sockets.add(socket)
        try:
            if (first := await socket.receive()).type is WSMsgType.TEXT:
                operation = request.match_info["operation"]
                work = _in_background(lambda: self._feed(operation, first.data, channel))
                leaving = asyncio.ensure_future(socket.receive())
                await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
                await socket.close()
                await leaving
        finally:
            channel.close()
            self._sockets.discard(socket)
        return socket

    async def hang_up(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in list(self._sockets)))

    def _operations(self) -> "Operations":
        with self._opening:
            return self._make_operations()

    def _feed(self, operation: str, arguments: str, channel: Channel) -> None:
        try:
            self._operations().stream(operation, json.loads(arguments), channel)
        except (ClientError, json.JSONDecodeError) as error:
            channel.send(_refusal(error))


def _refusal(error: Exception) -> dict[str, Any]:
    return {"error": {"message": str(error), "status": getattr(error, "status", None)}}


def _in_background(work: Callable[[], Any]) -> asyncio.Future[Any]:
    """Unlike with the loop's own pool, a site that hangs holds up neither others nor Ctrl-C."""
    result: Future[Any] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:  # noqa: BLE001 - it is raised where it is awaited
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)


async def _file(request: web.Request) -> web.StreamResponse:
    path = ASSETS / request.match_info.get("file", "index.html")
    headers = {"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8", "Cache-Control": "no-cache"}
    return web.FileResponse(path, headers=headers)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
