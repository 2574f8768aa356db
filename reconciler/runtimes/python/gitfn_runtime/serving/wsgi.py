"""Runs a WSGI application on worker threads, and leaves the event loop free for probes.

The adapters that exist cannot give up on a call, nor replace the thread that it keeps.
"""

import asyncio
import contextlib
import contextvars
from collections.abc import Callable, Iterable
from typing import Any

from ..tracebacks import log_failure
from ..workers import Workers
from .asgi import Message, Receive, Scope, Send
from .environ import read_environ
from .overruns import MOST_OVERDUE

WsgiApplication = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]

# In `environ`: a list of functions to call, from another thread, if the reply is no longer wanted.
ON_ABANDON = "server.on_abandon"


class _Abandoned(Exception):
    """Nobody waits for the rest of the reply."""


class Threaded:
    def __init__(self, app: WsgiApplication, threads: int) -> None:
        self._app = app
        self._places = asyncio.Semaphore(threads)
        self._workers = Workers(threads + MOST_OVERDUE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (environ := await read_environ(scope, receive)) is None:
            return
        exchange = _Exchange(self._app, environ, receive, send)
        try:
            async with self._places:
                self._workers.submit(exchange)
                last = await exchange.outcome
        except asyncio.CancelledError:
            # A thread cannot be stopped. Another takes its place, and this call lasts as it does.
            await exchange.abandon()
            raise
        finally:
            exchange.stop_watching()
        for message in last:
            await send(message)
        if not exchange.is_closed:
            await exchange.closed()


class _Exchange:
    """A whole reply crosses from the thread to the loop once; a stream, piece by piece."""

    def __init__(
        self, app: WsgiApplication, environ: dict[str, Any], receive: Receive, send: Send
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.outcome: asyncio.Future[list[Message]] = self._loop.create_future()
        self._app = app
        self._receive = receive
        self._send = send
        self._context = contextvars.copy_context()
        self._on_abandon: list[Callable[[], object]] = environ.setdefault(ON_ABANDON, [])
        self._unclaimed = [environ]  # whoever pops it decides whether the call runs
        self._head: Message | None = None
        self._length: int | None = None
        self._is_streaming = self._is_abandoned = self._is_settled = False
        self._watcher: asyncio.Task[None] | None = None
        self.is_closed = False
        self._on_closed: asyncio.Event | None = None

    # ---- on the loop ----

    async def abandon(self) -> None:
        """Returns when the thread has let go."""
        self._tell_application()
        if self._claim() is None and not self._is_settled:
            self.outcome = self._loop.create_future()
            with contextlib.suppress(Exception):
                await self.outcome

    async def closed(self) -> None:
        """An application may go on working after its reply, as in Flask's `call_on_close`."""
        self._on_closed = asyncio.Event()
        if not self.is_closed:  # the thread sets this first, and then looks for the event
            await self._on_closed.wait()

    def stop_watching(self) -> None:
        if self._watcher:
            self._watcher.cancel()

    def _tell_application(self) -> None:
        self._is_abandoned = True
        for callback in self._on_abandon:
            callback()

    def _settle(self, result: list[Message] | BaseException) -> None:
        self._is_settled = True
        if self.outcome.done():
            return
        if isinstance(result, list):
            self.outcome.set_result(result)
        else:
            self.outcome.set_exception(result)

    async def _stream(self, messages: list[Message]) -> None:
        self._watcher = self._watcher or asyncio.create_task(self._watch_caller())
        for message in messages:
            await self._send(message)

    async def _watch_caller(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self._tell_application()

    # ---- on the thread ----

    def __call__(self) -> None:
        if environ := self._claim():
            self._context.run(self._run, environ)

    def _claim(self) -> dict[str, Any] | None:
        try:
            return self._unclaimed.pop()
        except IndexError:
            return None

    def _run(self, environ: dict[str, Any]) -> None:
        body: Any = None
        result: list[Message] | BaseException
        try:
            body = self._app(environ, self._start_response)
            result = self._messages(self._stream_all_but_last(body), more=False)
        except BaseException as error:  # noqa: BLE001 - raised again on the loop
            result = [] if self._is_abandoned else _fit_for_a_future(error)
        self._loop.call_soon_threadsafe(self._settle, result)
        try:
            if hasattr(body, "close"):
                body.close()
        except BaseException as error:  # noqa: BLE001 - the reply has gone
            log_failure(error)
        self.is_closed = True
        if self._on_closed:
            self._loop.call_soon_threadsafe(self._on_closed.set)

    def _start_response(
        self, status: str, headers: list[tuple[str, str]], failure: Any = None
    ) -> Callable[[bytes], None]:
        if failure and self._is_streaming:
            raise failure[1]
        if not 100 <= (code := int(status[:3])) <= 599:
            raise ValueError(f"{code} is not an HTTP status")
        encoded, self._length = [], None
        for name, value in headers:
            if (key := name.lower()) == "content-length":
                self._length = int(value)
            if key != "date":  # the server's own would make two
                encoded.append((key.encode("latin-1"), value.encode("latin-1")))
        self._head = {"type": "http.response.start", "status": code, "headers": encoded}
        return self._write

    def _stream_all_but_last(self, body: Iterable[bytes]) -> bytes:
        if isinstance(body, list | tuple):
            return b"".join(body)
        sent = 0
        for piece in body:
            if not isinstance(piece, bytes):
                raise TypeError(f"a WSGI application must yield bytes, not {type(piece).__name__}")
            sent += len(piece)
            if sent == self._length:
                return piece
            if piece:
                self._write(piece)
        return b""

    def _write(self, piece: bytes) -> None:
        if self._is_abandoned:
            raise _Abandoned
        sending = self._stream(self._messages(piece, more=True))
        asyncio.run_coroutine_threadsafe(sending, self._loop).result()

    def _messages(self, piece: bytes, *, more: bool) -> list[Message]:
        if not self._head:
            raise RuntimeError("the application did not call start_response")
        message = {"type": "http.response.body", "body": piece, "more_body": more}
        if self._is_streaming:
            return [message]
        self._is_streaming = more
        if not more and piece and self._length is None:
            self._head["headers"].append((b"content-length", b"%d" % len(piece)))
        return [self._head, message]


def _fit_for_a_future(error: BaseException) -> BaseException:
    """asyncio takes StopIteration, SystemExit and CancelledError to be meant for itself."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    stand_in = RuntimeError(f"the application raised {error!r}")
    return stand_in.with_traceback(error.__traceback__)
