"""A Django project's static files, as a WSGI application that WhiteNoise answers."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from wsgiref.util import FileWrapper

from django.apps import apps
from django.conf import settings
from django.urls import Resolver404, resolve
from django.views.static import serve
from whitenoise import WhiteNoise
from whitenoise.middleware import WhiteNoiseMiddleware

from ...output import warn
from ...tracebacks import log_failure

_IN_PIECES = functools.partial(FileWrapper, blksize=256 * 1024)
_NO_ONES = "/no-url-of-the-project/"


class StaticFiles:
    """Only the files that were listed are served, so no request's path reaches the disk."""

    def __init__(self, url: str) -> None:
        self._server = WhiteNoise(None)
        try:
            self._server.files = {
                path: file
                for path, file in _list_files(url).items()
                if "/." not in path.removeprefix(url[:-1]) and not _has_own_view(path, url)
            }
        except Exception as error:  # noqa: BLE001 - the project's own URLs must go on working
            log_failure(error)
            warn("Static files are not served, because of the error above")

    def __contains__(self, path: str) -> bool:
        return path in self._server.files

    def __call__(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        body: Iterable[bytes] = self._server(environ | {"wsgi.file_wrapper": _IN_PIECES}, start)
        return body


def _list_files(url: str) -> dict[str, Any]:
    """Those that were collected and those of the apps. As in Django, DEBUG prefers the apps'."""
    options = SimpleNamespace(
        DEBUG=settings.DEBUG,
        STATIC_ROOT=None,
        WHITENOISE_AUTOREFRESH=False,
        WHITENOISE_STATIC_PREFIX=url,
        WHITENOISE_USE_FINDERS=apps.is_installed("django.contrib.staticfiles"),
    )
    lister = WhiteNoiseMiddleware(settings=options)
    found, lister.files = lister.files, {}
    if settings.STATIC_ROOT and (root := Path(settings.STATIC_ROOT).resolve()).is_dir():
        if Path.cwd().is_relative_to(root):
            warn("STATIC_ROOT is not served, since it holds the code; give it a folder of its own")
        else:
            lister.add_files(root, prefix=url)
    return {**lister.files, **found} if settings.DEBUG else {**found, **lister.files}


def _has_own_view(path: str, url: str) -> bool:
    """Whether the project has a URL for it. One that takes every path, as for a CMS, is none."""
    if not (match := _match(path)):
        return False
    if match.func is serve:  # from `static()`, whose folder need not hold the apps' files
        folder = match.kwargs.get("document_root")
        return bool(folder) and Path(folder, match.kwargs.get("path", "")).is_file()
    elsewhere = _match(_NO_ONES + path.removeprefix(url))
    return not (elsewhere and elsewhere.route == match.route)


def _match(path: str) -> Any:
    try:
        return resolve(path)
    except Resolver404:
        return None
