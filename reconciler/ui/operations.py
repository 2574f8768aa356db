"""The list of all that a page may ask. There is no way through it to any other request."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import structlog
from pydantic import ValidationError, validate_call

from reconciler.api.validation import dotted
from reconciler.client.api_errors import in_plain_words
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.traffic.prometheus import Prometheus
from reconciler.ui import actions, queries, streams
from reconciler.ui.channel import Channel
from reconciler.ui.context import Context

_Operations = Mapping[str, Callable[..., Any]]

log = structlog.get_logger()


def _checked(*operations: Callable[..., Any]) -> _Operations:
    check = validate_call(config={"arbitrary_types_allowed": True})
    return {each.__name__.replace("_", "-"): check(each) for each in operations}


_ANSWERS = _checked(
    queries.session,
    queries.rights,
    queries.files,
    queries.excerpt,
    queries.failed_output,
    queries.changes,
    queries.inline_source,
    actions.call,
)
_STREAMS = _checked(
    streams.overview,
    streams.function,
    streams.function_set,
    streams.logs,
    streams.traffic,
    actions.steer,
    actions.roll_back,
    actions.scale,
    actions.delete,
    actions.create,
    actions.save,
    actions.steer_set,
)


class Operations:
    def __init__(
        self, site: Site, *, is_local: bool = False, prometheus: Prometheus | None = None
    ) -> None:
        self._context = Context(site, is_local, prometheus)

    def answer(self, operation: str, arguments: object) -> object:
        return self._run(_ANSWERS, operation, arguments)

    def stream(self, operation: str, arguments: object, channel: Channel) -> None:
        self._run(_STREAMS, operation, arguments, channel)

    def _run(self, known: _Operations, operation: str, arguments: object, *more: object) -> object:
        if operation not in known or not isinstance(arguments, dict):
            raise ClientError(f"The dashboard cannot {operation[:40]!r}. Reload the page.")
        with _as_client_errors(operation), in_plain_words():
            return known[operation](self._context, *more, **arguments)


@contextmanager
def _as_client_errors(operation: str) -> Iterator[None]:
    try:
        yield
    except ClientError:
        raise
    except ValidationError as error:
        problems = (
            f"{dotted(each['loc'])}: {each['msg'].removeprefix('Value error, ')}"
            for each in error.errors()
        )
        raise ClientError(". ".join(problems) + ".") from None
    except Exception as error:
        log.exception("the dashboard failed", operation=operation)
        raise ClientError(
            f"Unexpected {type(error).__name__}. This is a bug in gitfn; its terminal says where."
        ) from None
