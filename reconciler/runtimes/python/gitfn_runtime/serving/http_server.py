"""uvicorn's connections on our socket, and how they drain."""

import asyncio
import logging
import socket
import sys
import time
from collections.abc import Callable
from email.utils import formatdate
from typing import Any

import uvicorn
from uvicorn.server import ServerState

from ..importing.libraries import import_servers_own
from ..output import release_unfinished_lines
from ..settings import Settings
from .asgi import Receive, Scope, Send
from .connection import Connection
from .gate import Gate

_IDLE_SECONDS = 75  # longer than proxies commonly keep an idle connection, so they close first
_TICK_SECONDS = 0.1
_BACKLOG = 1024


class HttpServer:
    def __init__(self, settings: Settings) -> None:
        """Imports what it will use, before the Function's dependencies can stand in."""
        self._settings = settings
        self._state = ServerState()
        self._config = uvicorn.Config(
            self._enter,
            http=Connection,
            ws="none",
            interface="asgi3",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=_IDLE_SECONDS,
            reset_contextvars=True,
            workers=1,  # or it would read WEB_CONCURRENCY
        )
        self._config.load()
        _show_uvicorns_log()

    async def _enter(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._gate(scope, receive, send)

    async def listen(self, gate: Gate, state: dict[str, Any], *, websockets: bool) -> int:
        """Returns the port."""
        self._gate = self._config.loaded_app = gate
        if websockets:
            protocols = import_servers_own("uvicorn.protocols.websockets.wsproto_impl")
            self._config.ws_protocol_class = protocols.WSProtocol
        listener = _bind(self._settings.host, self._settings.port)
        # Connections inherit it. Otherwise a reply's body waits 40 ms for its head's
        # acknowledgement, since asyncio's own loop sets it only on sockets that it has made.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if sys.platform == "linux":  # a caller that stops reading must not keep a thread for ever
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _IDLE_SECONDS * 1000)
        self._listener = await asyncio.get_running_loop().create_server(
            lambda: Connection(self._config, self._state, state), sock=listener, backlog=_BACKLOG
        )
        return int(listener.getsockname()[1])

    async def serve_until(self, condition: Callable[[], object], seconds: float | None) -> None:
        deadline = None if seconds is None else time.monotonic() + seconds
        while not condition() and (deadline is None or time.monotonic() < deadline):
            self._state.default_headers = [(b"date", formatdate(usegmt=True).encode())]
            await self._gate.tick()
            release_unfinished_lines()
            await asyncio.sleep(_TICK_SECONDS)

    def end_keep_alive(self) -> None:
        """From now on every reply says `Connection: close`."""
        self._state.lame_duck = True
        for connection in list(self._state.connections):
            if isinstance(connection, Connection):
                connection.retire(0)

    async def drain(self) -> None:
        """Stop, once the calls in flight have ended or the limit has passed.

        Closing a kept connection would race with the client's next request on it. So clients
        have the drain delay to send that request and be told in its reply to go elsewhere.
        """
        connections, timeout = self._state.connections, self._settings.timeout
        await self.serve_until(lambda: not connections, self._settings.drain_delay)
        self._listener.close()
        for connection in list(connections):
            connection.shutdown()
        await self.serve_until(
            lambda: not connections and not self._gate.ledger.in_flight,
            timeout + 1 if timeout else None,
        )


def _show_uvicorns_log() -> None:
    """Applications often write to it, as the one logger that is known to be set up."""
    log = logging.getLogger("uvicorn")
    log.addHandler(logging.StreamHandler())
    log.propagate = False
    for each in (log, log.getChild("error")):
        each.setLevel(logging.INFO)


def _bind(host: str | None, port: int) -> socket.socket:
    if not host and socket.has_dualstack_ipv6():
        return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
    family = socket.AF_INET6 if host and ":" in host else socket.AF_INET
    return socket.create_server((host or "", port), family=family)
