"""Bounds the time and memory that webhook requests hold before anyone knows who sent them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

MAX_BODY_BYTES = 25 * 2**20
MAX_HELD_BYTES = 2 * MAX_BODY_BYTES
MAX_REQUESTS = 128
DEADLINE_SECONDS = 30.0


class BodyTooLarge(Exception):
    pass


class BodyReader:
    """Reads bodies. Past a limit the oldest request gives way, never the newest.

    A git host's delivery is over in moments, so it gets through however many clients stall.
    """

    def __init__(self) -> None:
        self._held: dict[asyncio.Timeout, int] = {}

    @asynccontextmanager
    async def body_of(self, request: web.Request) -> AsyncIterator[bytes]:
        """Raises BodyTooLarge, or TimeoutError, which may also end the block itself."""
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise BodyTooLarge
        async with asyncio.timeout(DEADLINE_SECONDS) as deadline:
            self._held[deadline] = 0
            try:
                if len(self._held) > MAX_REQUESTS:
                    self._expire(next(iter(self._held)))
                yield await self._read(request, deadline)
            finally:
                self._held.pop(deadline, None)

    async def _read(self, request: web.Request, deadline: asyncio.Timeout) -> bytes:
        body = bytearray()
        async for chunk in request.content.iter_any():
            if len(body) + len(chunk) > MAX_BODY_BYTES:
                raise BodyTooLarge
            if deadline not in self._held:
                raise TimeoutError
            body += chunk
            self._held[deadline] = len(body)
            while sum(self._held.values()) > MAX_HELD_BYTES:
                self._expire(next(held for held, size in self._held.items() if size))
        return bytes(body)

    def _expire(self, deadline: asyncio.Timeout) -> None:
        del self._held[deadline]
        if not deadline.expired():
            deadline.reschedule(0)
