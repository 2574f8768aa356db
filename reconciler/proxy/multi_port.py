"""One application on thousands of ports, which come and go. A connection carries one request."""

import asyncio
import socket
from http import HTTPStatus

from aiohttp import StreamReader, web

from reconciler.proxy.fair_slots import FairSlots
from reconciler.proxy.listening import AS_SENT, RELAY_BACKLOG, listen
from reconciler.proxy.relay import HEADER_LIMITS

MOST_HEAD_BYTES = 64 * 1024
# With these a request whose body is not read yet takes about 100 kB, however large that is.
_SOCKET_BYTES = 32 * 1024
_BUFFER_BYTES = 8 * 1024
_SILENT_EACH, _SILENT = 1000, 2000
_TOO_LARGE = b"HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Length: 0\r\n\r\n"


class MultiPortServer:
    """Only the event loop that starts it may use it."""

    _server: "_Fair"

    def __init__(self, app: web.Application, host: str) -> None:
        app.on_response_prepare.append(_end_keep_alive)
        self._runner = web.AppRunner(app)
        self._host = host
        self._listeners: dict[int, asyncio.Server] = {}

    async def start(self) -> None:
        await self._runner.setup()
        assert self._runner.server is not None  # noqa: S101
        self._server = _Fair(self._runner.server)

    async def open(self, port: int) -> None:
        """Raises OSError."""
        if port not in self._listeners:
            listener = listen(self._host, port)
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SOCKET_BYTES)
            self._listeners[port] = await asyncio.get_running_loop().create_server(
                self._server, sock=listener, backlog=RELAY_BACKLOG
            )

    def close(self, port: int) -> None:
        """Requests that have arrived go on. A connection with none must not outlive its port."""
        if listener := self._listeners.pop(port, None):
            listener.close()
            self._server.drop_silent(port)

    async def stop(self, grace: float) -> None:
        for port in list(self._listeners):
            self.close(port)
        self._server.pre_shutdown()
        await self._runner.shutdown()
        await self._server.shutdown(grace)
        await self._runner.cleanup()


def port_called(request: web.BaseRequest) -> int:
    return request.protocol.port if isinstance(request.protocol, _Connection) else 0


async def _end_keep_alive(_request: web.Request, response: web.StreamResponse) -> None:
    if response.status != HTTPStatus.SWITCHING_PROTOCOLS:
        response.force_close()
        response.headers["Connection"] = "close"


class _Connection(web.RequestHandler):
    """aiohttp limits each header, but not their sum, nor trailers and pipelined requests."""

    port = 0
    _body: StreamReader | None = None
    _body_bytes = _other_bytes = 0

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._body is None and self._messages:
            self._body = self._messages[0][1]
        body_bytes = self._body.total_bytes if self._body is not None else 0
        is_wanted = self._upgraded or self._payload_parser or body_bytes > self._body_bytes
        self._body_bytes = body_bytes
        self._other_bytes = 0 if is_wanted else self._other_bytes + len(data)
        if self._other_bytes > MOST_HEAD_BYTES and self.transport:
            if self._request_count == len(self._messages):  # no answer has begun
                self.transport.write(_TOO_LARGE)
            self.force_close()


class _Fair(web.Server):
    """When too many connections have no request yet, the port with the most loses its oldest."""

    def __init__(self, application: web.Server) -> None:
        super().__init__(
            self._handle, request_factory=application.request_factory, handler_cancellation=True
        )
        self._application = application
        self._silent: FairSlots[web.RequestHandler] = FairSlots(_SILENT_EACH, _SILENT)

    def __call__(self) -> web.RequestHandler:
        loop = asyncio.get_running_loop()
        return _Connection(self, loop=loop, read_bufsize=_BUFFER_BYTES, **HEADER_LIMITS, **AS_SENT)

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        assert isinstance(handler, _Connection)  # noqa: S101
        handler.port = transport.get_extra_info("sockname")[1]
        if oldest := self._silent.add(handler.port, handler, oldest_goes=True):
            oldest.force_close()

    def connection_lost(
        self, handler: web.RequestHandler, exc: BaseException | None = None
    ) -> None:
        super().connection_lost(handler, exc)
        self._silent.discard(getattr(handler, "port", 0), handler)

    def drop_silent(self, port: int) -> None:
        for handler in self._silent.of(port):
            handler.force_close()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self._silent.discard(port_called(request), request.protocol)
        return await self._application.request_handler(request)
