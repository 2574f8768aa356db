"""`app`: a WSGI or ASGI application."""

import sys
from typing import Any

from ..importing.loading import NAME_ANOTHER, Loader
from ..serving.asgi import Application, Receive, Scope, Send
from ..serving.call import blame
from ..serving.gate import Served
from ..serving.wsgi import Threaded, WsgiApplication
from ..settings import NamedApplication, Settings
from .shapes import definition_of, is_async, parameters, refuse, takes


def serve_application(handler: Any, loader: Loader, settings: Settings) -> Served:
    if not (_is_asgi(handler) or _is_wsgi(handler)):
        refuse(handler, "app", loader, settings)
    return _serve(handler, settings)


def serve_named_application(named: NamedApplication, loader: Loader, settings: Settings) -> Served:
    app = loader.load_application(named)
    if not (_is_asgi(app) or _is_wsgi(app)):
        if named.is_factory:
            message = f"{named.name}() must return a WSGI or ASGI application"
        elif takes(app, 0):
            message = f"{named.name} is no application; if it makes one, name it as {named.name}()"
        else:
            message = f"{named.name} must be a WSGI or ASGI application; {NAME_ANOTHER}"
        raise loader.refusal(message, TypeError, definition_of(app))
    return _serve(app, settings)


def _is_asgi(app: Any) -> bool:
    return takes(app, 3) and (is_async(app) or "send" in parameters(app))


def _is_wsgi(app: Any) -> bool:
    return takes(app, 2) and not is_async(app) and parameters(app) != ["event", "context"]


def _serve(app: Any, settings: Settings) -> Served:
    if _is_asgi(app):
        _hear_of_exceptions()
        served = Served(app, is_asgi=True)
    else:
        served = serve_wsgi(app, settings)
    may_have_root = settings.is_behind_gateway or bool(settings.trusted_headers)
    if may_have_root and served.is_asgi:
        served = served._replace(app=_under_root(served.app))
    if _is_django():
        from .django_project.logs import log_errors
        from .django_project.static_urls import with_static_files

        log_errors()
        if not settings.has_first_defaults:
            whole = with_static_files(served.app, app, may_have_root=may_have_root)
            served = served._replace(app=whole)
    return served


def _is_django() -> bool:
    """Whether Django has been set up to serve. Other middleware may be wrapped around it."""
    is_imported = "django.core.wsgi" in sys.modules or "django.core.asgi" in sys.modules
    return is_imported and bool(sys.modules["django.apps"].apps.ready)


def _under_root(app: Application) -> Application:
    """In ASGI, unlike WSGI, the path holds the prefix that a proxy took off."""

    async def mounted(scope: Scope, receive: Receive, send: Send) -> None:
        if root := scope.get("root_path"):
            paths = {"path": root + scope["path"], "raw_path": root.encode() + scope["raw_path"]}
            scope = scope | paths
        await app(scope, receive, send)

    return mounted


def serve_wsgi(app: WsgiApplication, settings: Settings) -> Served:
    _hear_of_exceptions()
    return Served(Threaded(app, settings.threads))


def _hear_of_exceptions() -> None:
    """Flask and Django turn an exception into a reply, and tell only those who ask."""
    for module in ("flask", "django.core.signals"):
        signal = getattr(sys.modules.get(module), "got_request_exception", None)
        if signal and getattr(signal, "receivers", None) is not None:  # old Flask's is a dummy
            signal.connect(_blame)


def _blame(*_sender: Any, **details: Any) -> None:
    if error := details.get("exception") or sys.exception():
        blame(error)
