"""A Django project, as its manage.py and its settings describe it."""

import posixpath
import re
from collections.abc import Iterator

from gitsync import RepositoryView
from reconciler.api.function.revision import Django
from reconciler.projects.applications.modules import FOLDER, MODULE, file_of
from reconciler.projects.project_files import join, read_text

_MANAGE = "manage.py"
_SETTINGS = re.compile(
    rf"""DJANGO_SETTINGS_MODULE["']\]?\s{{0,99}}[,=]\s{{0,99}}["']({MODULE})["']"""
)
_NAMED = r"""^{}_APPLICATION *= *["']({})\.([A-Za-z_][A-Za-z0-9_]{{0,63}})["']"""


def find_django(view: RepositoryView, folder: str) -> Django | None:
    if (manage := _manage_py(view, folder)) is None:
        return None
    home = join(folder, posixpath.dirname(manage))
    # Many a manage.py defaults to settings for development, and its wsgi.py to others.
    served = application_of(view, folder, manage)
    file = served and file_of(view, home, served.partition(":")[0])
    return Django(manage=manage, settings=_settings_in(view, file) if file else None)


def application_of(view: RepositoryView, folder: str, manage: str) -> str | None:
    """As `module:name`, from the folder of manage.py."""
    home = join(folder, posixpath.dirname(manage))
    settings = _settings_in(view, join(folder, manage))
    texts = [read_text(view, path) or "" for path in _settings_files(view, home, settings)]
    # Only a project that needs ASGI, as for Channels, names that application.
    for protocol in ("ASGI", "WSGI"):
        named = (re.search(_NAMED.format(protocol, MODULE), text, re.MULTILINE) for text in texts)
        if found := next(filter(None, named), None):
            return f"{found[1]}:{found[2]}"
    packages = [settings.partition(".")[0]] if settings else view.names(home)
    modules = (f"{package}.{name}" for package in packages for name in ("wsgi", "asgi"))
    present = (each for each in modules if re.fullmatch(MODULE, each) and file_of(view, home, each))
    return next((f"{module}:application" for module in present), None)


def _manage_py(view: RepositoryView, folder: str) -> str | None:
    """In the folder, or in just one folder below it, where `startproject` puts it by default."""
    below = (f"{name}/{_MANAGE}" for name in view.names(folder) if re.fullmatch(FOLDER, name))
    found = [
        path
        for path in ([_MANAGE] if view.is_file(join(folder, _MANAGE)) else below)
        if "django.core.management" in (read_text(view, join(folder, path)) or "")
    ]
    return found[0] if len(found) == 1 else None


def _settings_in(view: RepositoryView, path: str) -> str | None:
    found = _SETTINGS.search(read_text(view, path) or "")
    return found[1] if found else None


def _settings_files(view: RepositoryView, home: str, settings: str | None) -> Iterator[str]:
    """The module's own, and those of a settings package that it may import."""
    if settings and (file := file_of(view, home, settings)):
        yield file
        if (package := posixpath.dirname(file)).endswith("settings"):
            yield from (join(package, name) for name in view.names(package) if name.endswith(".py"))
