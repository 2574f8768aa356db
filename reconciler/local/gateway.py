"""The one port that callers use: `/NAME/rest` reaches Function NAME as `/rest`."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus

import aiohttp
from aiohttp import web
from yarl import URL

from reconciler.local.gateway_headers import forwarding_headers
from reconciler.local.gateway_hosts import GatewayHosts
from reconciler.local.gateway_key import THROUGH_THE_GATEWAY
from reconciler.local.pending_wake import PendingWake
from reconciler.proxy.holding import HoldLimits, WaitingRoom, probe_response
from reconciler.proxy.upstreams import Upstreams

_HOLD = HoldLimits()


class Routes:
    """Which port serves each Function, and how many requests each port has in flight."""

    def __init__(self) -> None:
        self._ports: dict[str, int] = {}
        self._in_flight: dict[int, int] = {}
        self._changed = threading.Condition()
        self.pending_wakes: dict[str, PendingWake] = {}
        """Each Function's last. It is here before the port goes, and stays when that is back."""

    def switch(self, name: str, port: int) -> None:
        with self._changed:
            self._ports[name] = port

    def withdraw(self, name: str, port: int) -> None:
        """Send no more requests to `port`. A route that has moved on is left alone."""
        with self._changed:
            if self._ports.get(name) == port:
                del self._ports[name]

    def wait_until_idle(self, port: int, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: port not in self._in_flight, timeout)

    @contextlib.contextmanager
    def borrow(self, name: str) -> Iterator[int | None]:
        """The Function's port, which counts as busy until the block ends."""
        with self._changed:
            port = self._ports.get(name)
            if port is not None:
                self._in_flight[port] = self._in_flight.get(port, 0) + 1
        try:
            yield port
        finally:
            if port is not None:
                self._release(port)

    @contextlib.contextmanager
    def borrow_awake(self, name: str) -> Iterator[int | None]:
        """As `borrow`, after waiting for a Function that sleeps to start."""
        with self.borrow(name) as port:
            if port is not None or name not in self.pending_wakes:
                yield port
                return
        with contextlib.suppress(TimeoutError):
            self.pending_wakes[name].trigger().result(_HOLD.seconds)
        with self.borrow(name) as port:
            yield port

    def _release(self, port: int) -> None:
        with self._changed:
            self._in_flight[port] -= 1
            if not self._in_flight[port]:
                del self._in_flight[port]
                self._changed.notify_all()


def gateway_app(
    routes: Routes, functions: Callable[[], Mapping[str, str]], hosts: GatewayHosts
) -> web.Application:
    """`functions` gives each Function's name, with what to tell callers while it has no route."""

    async def handle(request: web.Request) -> web.StreamResponse:
        name, rest, added = _destination(request, hosts)
        if rest == "/" and _opens_without_a_slash(request) and name in functions():
            raise web.HTTPTemporaryRedirect(request.rel_url.with_path(f"/{name}/", keep_query=True))
        with contextlib.ExitStack() as borrowed:
            port = borrowed.enter_context(routes.borrow(name))
            if port is None and (wake := routes.pending_wakes.get(name)):
                if (
                    not wake.is_over
                    and (answer := await hold(request, name, rest, wake)) is not None
                ):
                    return answer
                port = borrowed.enter_context(routes.borrow(name))
            if port is not None:
                try:
                    return await upstreams.forward(
                        request,
                        _address(port, rest, request.rel_url.raw_query_string),
                        added | THROUGH_THE_GATEWAY,
                        # A WebSocket has no end to wait for: the runtime closes it when it drains.
                        on_upgrade=borrowed.close,
                    )
                except aiohttp.ClientError:
                    text = f"{name} closed the connection without an answer"
                    return _refusal(HTTPStatus.BAD_GATEWAY, text)
        known = functions()
        if name in known:
            return _refusal(HTTPStatus.SERVICE_UNAVAILABLE, f"{name} is not serving: {known[name]}")
        paths = ", ".join(f"/{name}" for name in sorted(known)) or "none"
        return _refusal(HTTPStatus.NOT_FOUND, f"No Function has this path. Functions: {paths}")

    async def hold(
        request: web.Request, name: str, path: str, wake: PendingWake
    ) -> web.Response | None:
        """None once the Function is awake."""
        if (answer := probe_response(request.method, path)) is not None:
            return answer
        failure = await room.wait(name, asyncio.wrap_future(wake.trigger()), room.deadline())
        return failure.response() if failure else None

    room = WaitingRoom(_HOLD)
    app = web.Application()
    upstreams = Upstreams(app)
    app.router.add_route("*", r"/{path:[\s\S]*}", handle)
    return app


def _destination(request: web.Request, hosts: GatewayHosts) -> tuple[str, str, dict[str, str]]:
    """The Function's name, the path that it sees, and the headers to add."""
    path = request.rel_url.raw_path
    if (name := hosts.function_at(request.headers.get("Host", ""), path)) is not None:
        return name, path, forwarding_headers(request.headers, request.remote, None)
    name, _, rest = path.removeprefix("/").partition("/")
    return name, f"/{rest}", forwarding_headers(request.headers, request.remote, f"/{name}")


def _opens_without_a_slash(request: web.Request) -> bool:
    """A browser at `/NAME` would look for the page's relative links outside the Function."""
    is_page = request.method == "GET" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    return is_page and not request.path.endswith("/")


def _address(port: int, path: str, query: str) -> URL:
    return URL.build(
        scheme="http", host="127.0.0.1", port=port, path=path, query_string=query, encoded=True
    )


def _refusal(status: HTTPStatus, text: str) -> web.Response:
    headers = {"Retry-After": "1"} if status is HTTPStatus.SERVICE_UNAVAILABLE else None
    return web.Response(status=status, text=f"{text}\n", headers=headers)
