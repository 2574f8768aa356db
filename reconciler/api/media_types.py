"""The Content-Type of a body that came without one."""

from pydantic_core import from_json


def media_type_of(body: bytes) -> str:
    """JSON for an object or an array, else text or bytes.

    Servers' JSON parsers take no bare number or string, so those go as text.
    """
    if body.lstrip(b" \t\r\n")[:1] in (b"{", b"["):
        try:
            from_json(body, allow_inf_nan=False, cache_strings=False)
        except ValueError:
            pass
        else:
            return "application/json"
    try:
        body.decode()
    except UnicodeDecodeError:
        return "application/octet-stream"
    return "text/plain; charset=utf-8"
