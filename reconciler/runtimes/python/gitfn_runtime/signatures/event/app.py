"""The Bottle application that calls the handler."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any
from urllib.parse import unquote

import bottle

from ...output import warn
from ...serving.call import CURRENT
from ...serving.gate import Served
from ...settings import Settings
from ...tracebacks import log_failure
from ...tracing import Tracing
from ..application import serve_wsgi
from ..handlers_loop import HandlersLoop
from .argument import Event
from .results import to_reply

_SUGGESTION = (
    "The handler returned statusCode and body, which are sent as JSON data. To send them "
    "as the reply, set spec.signature: lambda; to keep this, set spec.signature: event"
)


def serve_event(
    handler: Callable[[Event, dict[str, Any]], Any], settings: Settings, tracing: Tracing
) -> Served:
    bottle.BaseRequest.MEMFILE_MAX = settings.body_limit
    _make_globals_follow_tasks()
    loop = HandlersLoop()
    context = {
        "function-name": settings.name,
        "namespace": settings.namespace,
        "runtime": settings.runtime,
        "timeout": settings.timeout,
        "memory-limit": settings.memory_limit,
        "body-size-limit": settings.body_limit,
    }

    may_be_lambdas = not settings.signature

    def call() -> Any:
        nonlocal may_be_lambdas
        environ = bottle.request.environ
        event = Event(bottle.BaseRequest(environ), settings, tracing)

        def resolve(result: Any) -> Any:
            return loop.resolve(result, environ)

        try:
            try:
                result = resolve(handler(event, context))
                if may_be_lambdas and type(result) is dict and "statusCode" in result:
                    may_be_lambdas = "body" not in result
                    if not may_be_lambdas:
                        warn(_SUGGESTION)
                return to_reply(result, resolve)
            except bottle.HTTPResponse as raised:
                return to_reply(raised, resolve)
        except BaseException as error:  # noqa: BLE001 - sys.exit() too must get an answer
            if not (current := CURRENT.get()).is_cut_off or isinstance(error, Exception):
                log_failure(error)
                current.error = error
            return bottle.HTTPResponse("Internal server error", 500)

    app = bottle.Bottle()
    app.route(r"/<:re:[\s\S]*>", "ANY", call, skip=True)

    def wsgi(environ: dict[str, Any], start_response: Any) -> Any:
        if "%2" in (target := environ["REQUEST_URI"]):  # an encoded slash is no separator
            parts = re.split("%2[Ff]", target.partition("?")[0])
            environ["PATH_INFO"] = "%2F".join(unquote(part, "latin-1") for part in parts)
        return app.wsgi(environ, start_response)

    return loop.beside(serve_wsgi(wsgi, settings))._replace(
        limits_body=settings.limits_every_event_body, empty_routes={"/favicon.ico": 204}
    )


def _make_globals_follow_tasks() -> None:
    """`bottle.request` and `bottle.response` are local to a thread, which async calls share."""
    bottle.LocalRequest.environ = _local_property()
    for name in ("_status_line", "_status_code", "_cookies", "_headers", "body"):
        setattr(bottle.LocalResponse, name, _local_property())


def _local_property() -> property:
    # A list, so that what a task sets in its copy of the context reaches the waiting thread.
    cell: ContextVar[list[Any]] = ContextVar("bottle")

    def get(_self: object) -> Any:
        try:
            return cell.get()[0]
        except LookupError:
            raise RuntimeError("Request context not initialized.") from None

    def put(_self: object, value: Any) -> None:
        if held := cell.get(None):
            held[0] = value
        else:
            cell.set([value])

    return property(get, put)
