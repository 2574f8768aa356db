"""`http`: Google's functions-framework loads the handler and makes the application, as there."""

import os
import sys

import functions_framework

from ..importing.loading import Loader
from ..serving.asgi import Application, Receive, Scope, Send
from ..serving.call import blame
from ..serving.gate import Served
from ..settings import Settings
from .application import serve_wsgi
from .shapes import is_async, refuse, require_shape

_NOT_FOUND = {"/favicon.ico": 404, "/robots.txt": 404}


def serve_http(loader: Loader, settings: Settings) -> Served:
    file = loader.find()
    try:
        app = functions_framework.create_app(settings.function, str(file))
    except functions_framework.exceptions.MissingTargetException:
        raise loader.lack_of_function() from None
    except functions_framework.exceptions.InvalidTargetTypeException:
        if callable(target := getattr(sys.modules[file.stem], settings.function)):
            refuse(target, "http", loader, settings)
        raise loader.lack_of_function() from None
    handler = getattr(sys.modules[file.stem], settings.function)
    if os.environ.get("FUNCTION_SIGNATURE_TYPE") != "event":  # Google's older (data, context)
        require_shape(handler, "http", loader, settings)
    if is_async(app):
        from starlette.middleware import Middleware

        app.user_middleware.append(Middleware(_Blaming))
        return Served(app, is_asgi=True, empty_routes=_NOT_FOUND)
    if is_async(getattr(handler, "__wrapped__", handler)):
        message = f"{settings.function} is async; put @functions_framework.aio.http above it"
        raise loader.refusal(message, TypeError)
    return serve_wsgi(app, settings)._replace(empty_routes=_NOT_FOUND)


class _Blaming:
    """Sees an exception before the framework's own middleware turns it into a reply."""

    def __init__(self, app: Application) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            blame(error)
            raise
