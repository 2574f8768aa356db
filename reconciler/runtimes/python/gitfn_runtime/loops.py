"""Chooses the event loop that the Function's own coroutines run on.

uvloop is faster than asyncio's own loop, but it cannot be patched, and what a handler makes at
import may be bound to the loop that was current then. Whether a handler is an ASGI application
shows only after its import. So asyncio's loop is current at first, and an application that has
left it alone moves to uvloop.
"""

import asyncio
import contextlib
import importlib.util
import sys

import uvloop

from .settings import Settings

# Libraries call these when they first need them, which may be in the middle of a request.
_PATCHERS = ("nest_asyncio", "nest_asyncio2")


class ImportLoop:
    """Sets the loop that is current while the handler is imported, and notes its state."""

    def __init__(self, settings: Settings) -> None:
        self._starts_fast = settings.signature == "app" and not settings.keeps_asyncio_loop
        self._must_stay = settings.keeps_asyncio_loop or settings.has_first_defaults
        self._loop = uvloop.new_event_loop() if self._starts_fast else asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        self._first_state = self._state()
        self._first_methods = self._methods()

    def for_application(self) -> asyncio.AbstractEventLoop:
        """The loop for an ASGI application that has been imported. It becomes the current one."""
        if self._starts_fast or not (self._must_stay or self._may_be_patched()):
            if not self._starts_fast and self._is_unused():
                self._loop.close()
            if not _current_loop():
                asyncio.set_event_loop(uvloop.new_event_loop())
        return handlers_loop()

    def _may_be_patched(self) -> bool:
        return self._methods() != self._first_methods or any(map(_is_installed, _PATCHERS))

    def _is_unused(self) -> bool:
        return _current_loop() is self._loop and self._state() == self._first_state

    def _state(self) -> tuple[int, dict[str, object]]:
        """Each task, timer or client that is bound to the loop adds a reference to it."""
        return sys.getrefcount(self._loop), dict(vars(self._loop))

    def _methods(self) -> list[dict[str, object]]:
        return [dict(vars(each)) for each in type(self._loop).__mro__]


def handlers_loop() -> asyncio.AbstractEventLoop:
    """The loop that was current when the handler had loaded. For the main thread to call."""
    if not (loop := _current_loop()):
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
    return loop


def _current_loop() -> asyncio.AbstractEventLoop | None:
    with contextlib.suppress(RuntimeError):  # asyncio.run() at import leaves none
        if not (loop := asyncio.get_event_loop()).is_closed():
            return loop
    return None


def _is_installed(module: str) -> bool:
    return module in sys.modules or importlib.util.find_spec(module) is not None
