"""The one event loop of async handlers. It has its own thread, so blocking it stops no probe."""

import asyncio
import contextlib
import queue
import threading
import time
from collections.abc import AsyncIterable, Awaitable, Iterator
from typing import Any

from ..loops import handlers_loop
from ..serving.gate import Served
from ..serving.wsgi import ON_ABANDON
from ..workers import wait_until


class HandlersLoop:
    """It runs from the first coroutine on: until then, a plain handler may run it by itself."""

    def __init__(self) -> None:
        self._loop = handlers_loop()
        self._starting = threading.Lock()  # taken once, and never given back
        self._asked_at: float | None = None

    def beside(self, served: Served) -> Served:
        def finish(seconds: float) -> None:
            if self._starting.locked():
                wait_until(lambda: not asyncio.all_tasks(self._loop), seconds)

        return served._replace(is_blocked=self._is_blocked, finish=finish)

    def resolve(self, result: Any, environ: dict[str, Any]) -> Any:
        """What a handler returned, with nothing left in it to await."""
        if isinstance(result, str | dict):
            return result
        if isinstance(result, Awaitable):
            result = self._wait(result, environ)
        return self.iterate(result, environ) if isinstance(result, AsyncIterable) else result

    def iterate(self, pieces: AsyncIterable[Any], environ: dict[str, Any]) -> Iterator[Any]:
        """One task draws all the pieces, since a timeout or a span in a generator belongs to it."""
        drawn: queue.SimpleQueue[tuple[bool, Any]] = queue.SimpleQueue()
        wanted = asyncio.Event()

        async def draw() -> None:
            try:
                async for piece in pieces:
                    drawn.put((False, piece))
                    await wanted.wait()
                    wanted.clear()
            finally:
                if hasattr(pieces, "aclose"):
                    await pieces.aclose()

        task = _Task(self._running(), draw(), drawn, environ)
        try:
            while not (item := drawn.get())[0]:
                yield item[1]
                self._loop.call_soon_threadsafe(wanted.set)
            task.result()
        finally:
            task.cancel()

    def _wait(self, work: Awaitable[Any], environ: dict[str, Any]) -> Any:
        ended: queue.SimpleQueue[tuple[bool, Any]] = queue.SimpleQueue()
        task = _Task(self._running(), work, ended, environ)
        ended.get()
        return task.result()

    def _running(self) -> asyncio.AbstractEventLoop:
        if self._starting.acquire(blocking=False) and not self._loop.is_running():
            threading.Thread(target=self._run, name="async handlers", daemon=True).start()
        return self._loop

    def _run(self) -> None:
        asyncio.set_event_loop(self._loop)
        while True:
            with contextlib.suppress(
                SystemExit
            ):  # in a task of the handler's, which stops the loop
                self._loop.run_forever()

    def _is_blocked(self, seconds: float) -> bool:
        if (asked_at := self._asked_at) is None and self._starting.locked():
            self._asked_at = time.monotonic()
            self._loop.call_soon_threadsafe(setattr, self, "_asked_at", None)
        return asked_at is not None and time.monotonic() - asked_at > seconds


class _Task:
    """Runs in the calling thread's context, and says so in `news` only when it has really ended."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        work: Awaitable[Any],
        news: queue.SimpleQueue[tuple[bool, Any]],
        environ: dict[str, Any],
    ) -> None:
        self._loop = loop
        self._news = news
        self._task: asyncio.Task[None] | None = None
        self._value: Any = None
        self._error: BaseException | None = None
        environ[ON_ABANDON].append(self.cancel)
        loop.call_soon_threadsafe(self._start, work)

    def result(self) -> Any:
        if self._error:
            raise self._error
        return self._value

    def cancel(self) -> None:
        self._loop.call_soon_threadsafe(self._cancel)

    def _start(self, work: Awaitable[Any]) -> None:
        self._task = self._loop.create_task(self._run(work))

    def _cancel(self) -> None:
        if self._task:  # after its first step, or it would end without a word
            self._loop.call_soon(self._task.cancel)

    async def _run(self, work: Awaitable[Any]) -> None:
        try:
            self._value = await work
        except BaseException as error:  # noqa: BLE001 - raised again in the waiting thread
            self._error = error
        self._task = None
        self._news.put((True, None))
