"""Forwards callers' requests, streams and WebSockets to the servers behind an application."""

from collections.abc import AsyncIterator, Callable, Mapping
from http import HTTPStatus

import aiohttp
from aiohttp import web
from yarl import URL

from reconciler.proxy.relay import end_to_end, relay, relay_session
from reconciler.proxy.tunnel import UPGRADE, asks_for_websocket, tunnel

# Shorter than any runtime's own limit, so that no request is sent into a closing connection.
IDLE_CONNECTION_SECONDS = 2
_CONNECT_SECONDS = 5

NOT_SENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
"""After one of these the request is untouched, and may go to another server."""


class Upstreams:
    """Lives as long as `app`, which an `HttpServer(relaying=True)` should serve."""

    _session: aiohttp.ClientSession

    def __init__(self, app: web.Application) -> None:
        self._upgraded: set[aiohttp.ClientResponse] = set()
        app.cleanup_ctx.append(self._lifetime)
        app.on_shutdown.append(self._close_websockets)

    async def forward(
        self,
        request: web.Request,
        url: URL,
        added: Mapping[str, str] | None = None,
        on_upgrade: Callable[[], None] = lambda: None,
    ) -> web.StreamResponse:
        """Returns when the exchange is over. Raises ClientError if no answer began.

        The headers in `added` replace any of the caller's that have their names.
        """
        is_websocket = asks_for_websocket(request)
        answer = await self._session.request(
            request.method,
            url,
            headers=[
                *end_to_end(request.headers, *(added or ())),
                *(added or {}).items(),
                *(UPGRADE if is_websocket else ()),
            ],
            data=request.content if request.body_exists else None,
            allow_redirects=False,
        )
        if not is_websocket or answer.status != HTTPStatus.SWITCHING_PROTOCOLS:
            return await relay(answer, request)
        on_upgrade()
        self._upgraded.add(answer)
        try:
            return await tunnel(answer, request)
        finally:
            self._upgraded.discard(answer)

    async def _lifetime(self, _app: web.Application) -> AsyncIterator[None]:
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_CONNECTION_SECONDS)
        # The runtime enforces the Function's limit.
        timeout = aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS)
        async with relay_session(connector, timeout) as self._session:
            # aiohttp would send a GET, PUT or DELETE again if the server died of it.
            self._session._retry_connection = False
            yield

    async def _close_websockets(self, _app: web.Application) -> None:
        for answer in self._upgraded:
            answer.close()
