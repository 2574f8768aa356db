"""The Content-Type of a body that came without one."""

from pydantic_core import from_json


def media_type_of(body: bytes, *, has_json_scalars: bool = False) -> str:
    """JSON for an object or an array, else text or bytes.

    With `has_json_scalars`, a bare number, quoted string, boolean or null is JSON too. That suits
    what a person types. In a message, `1.10` is as likely to be a version.
    """
    if has_json_scalars or body.lstrip(b" \t\r\n")[:1] in (b"{", b"["):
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
