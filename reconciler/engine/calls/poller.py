"""Polls pods for their reports in the background, with one thread for any number of Functions."""

import asyncio
import math
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import aiohttp
import structlog
from yarl import URL

from reconciler.api.model import Model
from reconciler.engine.platform import Key

ANSWER_SECONDS = 3.0
_TICK_SECONDS = 0.25

T = TypeVar("T")
M = TypeVar("M", bound=Model)

log = structlog.get_logger()


@dataclass(slots=True)
class _Entry(Generic[T]):
    target: T
    due: float
    is_running: bool = False


class ReportPoller(Generic[T]):
    """Calls `poll` for each Function's target, again and again, but never twice at once.

    `interval` gives the seconds from the start of one poll to that of the next. Any thread may
    call the poller, and no call waits for the network.
    """

    session: aiohttp.ClientSession
    """For `poll` to use."""

    def __init__(
        self, name: str, poll: Callable[[Key, T], Awaitable[None]], interval: Callable[[T], float]
    ) -> None:
        self._poll, self._interval = poll, interval
        self._lock = threading.Lock()
        self._entries: dict[Key, _Entry[T]] = {}
        self._wake: Callable[[], object] = lambda: None
        self._is_stopped = False
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run()), name=name, daemon=True
        )

    def start(self) -> None:
        """Start the thread, unless it has been started."""
        with self._lock:
            if self._thread.ident is None:
                self._thread.start()

    def stop(self) -> None:
        self._is_stopped = True

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def get(self, key: Key) -> T | None:
        return entry.target if (entry := self._entries.get(key)) else None

    def put(self, key: Key, target: T, delay: float = 0) -> None:
        """Begin to poll `target`, in place of the key's last one."""
        with self._lock:
            self._entries[key] = _Entry(target, math.inf)
        self.poll_within(key, delay)

    def pop(self, key: Key) -> T | None:
        with self._lock:
            return entry.target if (entry := self._entries.pop(key, None)) else None

    def poll_within(self, key: Key, seconds: float) -> None:
        """Bring the next poll forward. One that is under way does not count."""
        with self._lock:
            if entry := self._entries.get(key):
                entry.due = min(entry.due, time.monotonic() + seconds)
        if not seconds:
            with suppress(RuntimeError):  # the loop has ended
                self._wake()

    async def _run(self) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake = lambda: loop.call_soon_threadsafe(woken.set)
        async with report_session() as self.session, asyncio.TaskGroup() as polls:
            while not self._is_stopped:
                woken.clear()
                for key, entry in self._take_due():
                    polls.create_task(self._poll_once(key, entry))
                # Ticks, and no timer for each poll, so that many share one waking of the thread.
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), _TICK_SECONDS)

    def _take_due(self) -> list[tuple[Key, _Entry[T]]]:
        now = time.monotonic()
        with self._lock:
            due = [
                (key, entry)
                for key, entry in self._entries.items()
                if entry.due <= now and not entry.is_running
            ]
            for _, entry in due:
                entry.due, entry.is_running = math.inf, True
        return due

    async def _poll_once(self, key: Key, entry: _Entry[T]) -> None:
        started = time.monotonic()
        try:
            await self._poll(key, entry.target)
        except Exception:
            log.exception("polling for reports failed", **key._asdict())
        due = started + self._interval(entry.target)
        with self._lock:
            entry.due, entry.is_running = min(entry.due, due), False


def report_session() -> aiohttp.ClientSession:
    """A client that keeps no connection, since that would hold one of a server's workers."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, force_close=True),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
    )


class NoReport(Exception):
    """Says what the pod did instead. Its answer may be a tenant's text, and is never quoted."""


async def fetch_report(
    session: aiohttp.ClientSession,
    url: URL,
    model: type[M],
    max_bytes: int,
    body: Model | None = None,
) -> M:
    """GET a report, or POST `body` for it. Raises NoReport."""
    method, json = ("GET", None) if body is None else ("POST", body.to_json())
    try:
        async with (
            asyncio.timeout(ANSWER_SECONDS),
            session.request(method, url, json=json, allow_redirects=False) as reply,
        ):
            try:
                await reply.content.readexactly(max_bytes)
            except asyncio.IncompleteReadError as whole:
                with suppress(ValueError):
                    return model.model_validate_json(whole.partial)
    except TimeoutError:
        raise NoReport(f"does not answer on port {url.port}") from None
    except (aiohttp.ClientError, OSError):
        raise NoReport(f"refuses or drops the connection to port {url.port}") from None
    raise NoReport(f"answers {reply.status} with something else")
