"""Serves STATIC_URL where Django expects a web server to, and keeps its links below a prefix."""

import asyncio
import sys
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.conf import settings
from django.urls import get_script_prefix, set_script_prefix

from ...serving.asgi import Application, Receive, Scope, Send
from ...serving.wsgi import Threaded
from ...workers import in_new_thread

if TYPE_CHECKING:
    from .static_files import StaticFiles

_THREADS = 8
_FILE_SERVERS = ("whitenoise", "servestatic")


def with_static_files(app: Application, handler: object, *, may_have_root: bool) -> Application:
    """`app` is what serves `handler`, the project's own WSGI or ASGI application."""
    if (url := _static_url()) is None:
        return app
    forced = (settings.FORCE_SCRIPT_NAME or "").rstrip("/")
    if may_have_root and not forced and apps.is_installed("django.contrib.staticfiles"):
        _let_links_follow_the_prefix()
    if _serves_them_itself(handler):
        return app
    return _StaticFirst(app, url.removeprefix(forced) if url.startswith(f"{forced}/") else url)


def _serves_them_itself(handler: object) -> bool:
    is_wrapped = type(handler).__module__.partition(".")[0] in _FILE_SERVERS
    return is_wrapped or any(f"{library}.middleware" in sys.modules for library in _FILE_SERVERS)


def _static_url() -> str | None:
    """STATIC_URL as a path on this server. None if it is unset, or on another host.

    Django completes a relative one when it is first read, and keeps the result. So it is read
    here, before the prefix of some request could become that of all.
    """
    set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
    url = str(settings.STATIC_URL or "")
    return url if url.startswith("/") and url.endswith("/") and "//" not in url else None


def _let_links_follow_the_prefix() -> None:
    """Gives `{% static %}` the prefix of each request, as `{% url %}` has it."""
    from django.contrib.staticfiles.storage import staticfiles_storage

    plain = staticfiles_storage.url

    def url(*args: Any, **options: Any) -> str:
        link: str = plain(*args, **options)
        prefix: str = get_script_prefix()
        needs_it = link.startswith("/") and not link.startswith(("//", prefix))
        return prefix + link[1:] if needs_it else link

    staticfiles_storage.url = url


class _StaticFirst:
    """The files are listed when the first is asked for, so that they delay no start."""

    def __init__(self, app: Application, url: str) -> None:
        self._app = app
        self._url = url
        self._listing: asyncio.Future[StaticFiles] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope.get("method") in ("GET", "HEAD") and scope["path"].startswith(self._url):
            self._listing = self._listing or asyncio.ensure_future(in_new_thread(self._list))
            if scope["path"] in await asyncio.shield(self._listing):
                app = self._serve_file
        await app(scope, receive, send)

    def _list(self) -> "StaticFiles":
        from .static_files import StaticFiles

        files = StaticFiles(self._url)
        self._serve_file = Threaded(files, _THREADS)
        return files
