"""What a handler returns, in a form that Bottle sends rightly, or else an exception."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any

import bottle

from ..json_replies import has_json_form, to_json


def to_reply(result: Any, resolve: Callable[[Any], Any]) -> Any:
    """`resolve` makes an async body a plain one."""
    if type(result) is str:
        return result.encode(bottle.response.charset)
    if isinstance(result, bottle.HTTPError):
        return result
    if isinstance(result, bottle.HTTPResponse):
        # A copy, because a handler may return one object from every call.
        result.copy(cls=bottle.HTTPResponse).apply(bottle.response)
        result = resolve(result.body)
    elif _has_status(result):
        result, bottle.response.status, *headers = result
        result = resolve(result)
        for given in filter(None, headers):
            _set_headers(list(given.items() if hasattr(given, "items") else given))
    elif hasattr(getattr(result, "headers", None), "get") and not has_json_form(result):
        result = _pass_on(result)
    return _body(result)


def _pass_on(reply: Any) -> Any:
    """Take the status and content type of an HTTP client's reply, and return its body."""
    if content_type := reply.headers.get("content-type"):
        bottle.response.content_type = content_type
    if status := getattr(reply, "status_code", None) or getattr(reply, "status", None):
        bottle.response.status = status
    # urllib3 has read the body by now, and reading again would give nothing.
    return reply.data or b"" if hasattr(reply, "release_conn") else reply


def _has_status(result: Any) -> bool:
    return (
        type(result) is tuple
        and len(result) in (2, 3)
        and isinstance(result[1], int)
        and 200 <= result[1] <= 599
    )


def _set_headers(headers: list[tuple[str, Any]]) -> None:
    for name, _ in headers:
        bottle.response.headers.pop(name, None)
    for name, value in headers:
        bottle.response.add_header(name, value)


def _body(body: Any) -> Any:
    if body is None:
        return b""
    if isinstance(body, str | bytes | bytearray | memoryview):
        return _piece(body)
    is_of_strings = isinstance(body, list | tuple) and all(
        isinstance(each, str | bytes) for each in body
    )
    if is_of_strings and _are_chunks(body):
        return b"".join(map(_piece, body))
    if is_of_strings or has_json_form(body):
        if "json" not in bottle.response.content_type:
            bottle.response.content_type = "application/json"
        return to_json(body).encode()
    if hasattr(body, "read"):
        return _stream(iter(lambda: body.read(64 * 1024) or None, None), body)
    # A table would be sent as the names of its columns, and a set in no order.
    is_unordered_or_table = isinstance(body, Set) or hasattr(body, "columns")
    if isinstance(body, Iterable) and not isinstance(body, tuple) and not is_unordered_or_table:
        return _stream(iter(body), body)
    raise TypeError(
        f"the handler returned a {type(body).__name__} that is not a reply; return a str, bytes, "
        "a dict, a list, (body, status), a generator of str or bytes, or a bottle.HTTPResponse"
    )


def _are_chunks(strings: Iterable[str | bytes]) -> bool:
    """They are data, unless JSON cannot hold them or the handler has set another content type."""
    chosen = bottle.response.content_type
    return bool(chosen and "json" not in chosen) or any(type(each) is bytes for each in strings)


def _stream(pieces: Iterator[Any], owner: Any) -> Any:
    """The first piece is drawn now, while a failure can still become the status."""

    def stream() -> Iterator[bytes]:
        try:
            for piece in pieces:
                if isinstance(piece, bottle.HTTPResponse):
                    raise piece
                if piece is not None and (encoded := _piece(piece)):
                    yield encoded
        finally:
            if hasattr(owner, "close"):
                owner.close()

    def resumed(first: bytes) -> Iterator[bytes]:
        try:
            yield first
            yield from rest
        finally:
            rest.close()  # type: ignore[attr-defined]

    rest = stream()
    return resumed(first) if (first := next(rest, b"")) else b""


def _piece(piece: Any) -> bytes:
    if isinstance(piece, str):
        return piece.encode(bottle.response.charset)
    if isinstance(piece, bytes | bytearray | memoryview):
        return bytes(piece)
    raise TypeError(
        f"the handler yielded a {type(piece).__name__} that is not a reply; "
        "yield str or bytes, or return a list to get JSON"
    )
