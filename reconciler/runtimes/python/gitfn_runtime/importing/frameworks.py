"""A signature's framework is shared with the handler, so the Function's own version is used."""

import importlib

from ..output import warn
from ..settings import Settings
from ..tracebacks import log_failure
from . import libraries
from .loading import Loader

FLASK = ("flask", "werkzeug", "jinja2", "markupsafe", "itsdangerous", "blinker", "click")


def import_framework(loader: Loader, settings: Settings, name: str, *companions: str) -> None:
    """Import it, or refuse a Function that pins a version which cannot be imported."""
    try:
        importlib.import_module(name)
    except Exception as error:
        if not (pinned := ", ".join(sorted(libraries.declared(name, *companions)))):
            raise
        log_failure(error)
        message = (
            f"{name} cannot be imported with the Function's own {pinned}; "
            f"pin versions that work together on {settings.runtime}"
        )
        if not settings.has_first_defaults:
            raise loader.refusal(message, type(error)) from error
        warn(f"{message}. The built-in {name} serves instead, but not for the next revision")
        libraries.BuiltInFirst({name, *companions})
        importlib.import_module(name)
