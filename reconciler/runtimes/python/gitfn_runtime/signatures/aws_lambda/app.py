"""The WSGI application that calls the handler."""

import asyncio
import inspect
import logging
import sys
from collections.abc import Callable
from typing import Any

from ...importing.loading import Loader
from ...loops import handlers_loop
from ...serving.call import CURRENT
from ...serving.gate import Served
from ...serving.wsgi import ON_ABANDON, Threaded
from ...settings import Settings
from ..shapes import require_shape
from .context import Context, set_variables
from .event import build_event
from .reply import to_reply
from .turns import Turns


def serve_lambda(loader: Loader, settings: Settings) -> Served:
    set_variables(settings)
    # Lambda's root logger has a handler, so code written for it only sets a level.
    logging.basicConfig(format="[%(levelname)s] %(message)s", stream=sys.stdout)
    handler = loader.load()
    require_shape(handler, "lambda", loader, settings)
    turns, loops = Turns(settings.lambda_concurrency), _Loops()

    def wsgi(environ: dict[str, Any], start_response: Callable[..., Any]) -> list[bytes]:
        call = CURRENT.get()
        # A call that hangs must not stop the others for good.
        environ[ON_ABANDON].append(lambda: turns.end(call))
        turns.wait(call)
        try:
            if call.is_cut_off:
                return []
            context = Context(call.clock_started, settings.timeout)
            event = build_event(call.scope, environ["wsgi.input"].read(), context.aws_request_id)
            result = loops.run(handler, event, context)
            status, headers, body = to_reply(result, environ["REQUEST_METHOD"])
        finally:
            turns.end(call)
        start_response(str(status), headers)
        return [body]

    return Served(Threaded(wsgi, max(settings.threads, settings.lambda_concurrency)))


class _Loops:
    """Lends each call an event loop, which adapters such as Mangum expect to find and run.

    A call that runs alone gets the loop of the import, to which the handler's clients may be bound.
    """

    def __init__(self) -> None:
        self._idle = [handlers_loop()]

    def run(self, handler: Callable[..., Any], *arguments: Any) -> Any:
        try:
            loop = self._idle.pop()
        except IndexError:
            loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
        try:
            result = handler(*arguments)
            return loop.run_until_complete(result) if inspect.iscoroutine(result) else result
        finally:
            if not loop.is_closed():
                self._idle.append(loop)
