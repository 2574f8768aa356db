"""Tells from a handler's parameters which signature it was written for."""

import inspect
import sys
from typing import Any, NoReturn

from ..importing.loading import Loader
from ..settings import Settings
from ..tracebacks import Lines

_ARGUMENTS = {"event": 2, "lambda": 2, "http": 1, "sdk": 0, "fission": 0}
_DEMANDS = {
    "event": "take (event, context)",
    "lambda": "take (event, context)",
    "http": "take (request)",
    "sdk": "take no arguments",
    "fission": "take no arguments",
    "app": "be a WSGI or ASGI application",
}


def takes(handler: Any, count: int) -> bool:
    """A decorator may change the parameters, so those of the outermost function count."""
    try:
        inspect.signature(handler, follow_wrapped=False).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # a built-in, which does not say
        pass
    return True


def parameters(handler: Any) -> list[str]:
    try:
        return list(inspect.signature(handler).parameters)
    except (TypeError, ValueError):
        return []


def is_async(handler: Any) -> bool:
    return any(map(inspect.iscoroutinefunction, (handler, type(handler).__call__)))


def is_plainly_an_application(handler: Any) -> bool:
    names = parameters(handler)
    return names[1:] == ["start_response"] or names[1:3] == ["receive", "send"]


def require_shape(handler: Any, signature: str, loader: Loader, settings: Settings) -> None:
    is_misplaced = is_plainly_an_application(handler) or (
        signature != "http" and _is_registered_with_google(handler)
    )
    # functions-framework's own decorator takes any arguments, and passes them on.
    called = (
        getattr(handler, "__wrapped__", handler) if _is_registered_with_google(handler) else handler
    )
    if is_misplaced or not takes(called, _ARGUMENTS[signature]):
        refuse(handler, signature, loader, settings)


def refuse(handler: Any, signature: str, loader: Loader, settings: Settings) -> NoReturn:
    function = inspect.unwrap(handler)
    if is_plainly_an_application(handler):
        remedy = "it is an application, so set spec.signature to app"
    elif _is_registered_with_google(handler) and signature != "http":
        remedy = "it is written for functions-framework, so set spec.signature to http"
    elif takes(function, 0):
        remedy = "for one without arguments, set spec.signature to fission, or use python314"
        remedy += "; if it makes an application, call it: app = create_app()"
    elif takes(function, 1):
        remedy = "for (request), set spec.signature to http"
    elif takes(function, 2):
        remedy = "for (event, context), set spec.signature to event, or to lambda for AWS Lambda's"
    else:
        remedy = "no spec.signature passes that many arguments"
    message = f"{settings.function} must {_DEMANDS[signature]}; {remedy}"
    raise loader.refusal(message, TypeError, definition_of(handler))


def definition_of(handler: Any) -> Lines:
    code = getattr(inspect.unwrap(handler), "__code__", None)
    return [(code.co_filename, code.co_firstlineno)] if code else []


def _is_registered_with_google(handler: Any) -> bool:
    registry = sys.modules.get("functions_framework._function_registry")
    return getattr(handler, "__name__", None) in getattr(registry, "REGISTRY_MAP", ())
