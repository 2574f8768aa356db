"""One module for each way of calling a handler. Each imports its framework, so none is here."""

from ..importing import libraries
from ..importing.frameworks import FLASK, import_framework
from ..importing.loading import Loader
from ..serving.gate import Served
from ..settings import Settings
from ..tracing import Tracing
from .application import serve_application, serve_named_application
from .shapes import is_plainly_an_application, require_shape


def serve(loader: Loader, settings: Settings, tracing: Tracing) -> Served:
    """Load the handler and make an application of it.

    The framework is imported first, so that no file of the source can stand in for its modules.
    """
    if settings.application and not loader.has_handler():
        return serve_named_application(settings.application, loader, settings)
    signature = settings.signature or ("sdk" if settings.has_new_contract else "event")
    if signature == "http":
        import_framework(loader, settings, "functions_framework", "cloudevents", *FLASK)
        from .functions_framework import serve_http

        return serve_http(loader, settings)
    if signature == "fission":
        libraries.BuiltInFirst(set(FLASK))  # as there, where examples pin a Flask that never loads
        from .fission import serve_fission

        return serve_fission(loader, settings)
    if signature == "lambda":
        from .aws_lambda.app import serve_lambda

        return serve_lambda(loader, settings)
    if signature == "sdk":
        import_framework(loader, settings, *FLASK)
    elif signature == "event":
        import_framework(loader, settings, "bottle")

    handler = loader.load()
    if signature == "app" or (not settings.signature and is_plainly_an_application(handler)):
        return serve_application(handler, loader, settings)
    require_shape(handler, signature, loader, settings)
    if signature == "sdk":
        from .flask_view import serve_sdk

        return serve_sdk(handler, settings)
    from .event.app import serve_event

    return serve_event(handler, settings, tracing)
