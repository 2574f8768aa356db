"""Writes the errors to the log that Django, with DEBUG off, would only mail to its ADMINS."""

import logging
import sys
from typing import Any

from django.core.signals import got_request_exception
from django.utils.log import AdminEmailHandler

from ...output import warn
from ...tracebacks import log_failure

_ELSEWHERE = (AdminEmailHandler, logging.FileHandler, logging.NullHandler)


def log_errors() -> None:
    got_request_exception.connect(_log_exception)
    refusals = logging.getLogger("django.security.DisallowedHost")
    if not (
        refusals.handlers or _reaches_the_log(refusals)
    ):  # Django's way to mute it is a handler
        refusals.addHandler(_MessageOnly())


class _MessageOnly(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def _log_exception(**_details: Any) -> None:
    if (error := sys.exception()) and not _reaches_the_log(logging.getLogger("django.request")):
        log_failure(error)


def _reaches_the_log(logger: logging.Logger) -> bool:
    """Whether the project's own settings print the logger's errors."""
    record = logger.makeRecord(logger.name, logging.ERROR, "", 0, "", (), None)
    handlers: list[logging.Handler] = []
    each: logging.Logger | None = logger
    while each:
        handlers += each.handlers
        each = each.parent if each.propagate else None
    printing = (each for each in handlers if not isinstance(each, _ELSEWHERE))
    return logger.isEnabledFor(logging.ERROR) and (
        not handlers  # then `logging.lastResort` prints
        or any(each.level <= logging.ERROR and each.filter(record) for each in printing)
    )
