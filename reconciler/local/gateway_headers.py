"""What the gateway tells a Function of the address that was called, and of who called it."""

from collections.abc import Mapping

from reconciler.control.owner_only import is_loopback

_FOR, _HOST, _PREFIX = "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Prefix"


def forwarding_headers(
    received: Mapping[str, str], peer: str | None, prefix: str | None
) -> dict[str, str]:
    """`prefix` is what the gateway took off the path. It is None for a call that a host led."""
    headers = {}
    # A server takes a lone entry for the gateway's own, so a caller's never stands alone.
    earlier = _values(received, _PREFIX)
    if prefix or earlier:
        headers[_PREFIX] = ", ".join([*earlier, prefix or "/"])
    if not prefix and _HOST not in received:
        headers[_HOST] = received.get("Host", "")
    # Every call reaches the server from loopback, which FORWARDED_ALLOW_IPS may name.
    if _FOR in received and peer and not is_loopback(peer):
        headers[_FOR] = ", ".join([*_values(received, _FOR), peer])
    return headers


def _values(headers: Mapping[str, str], name: str) -> list[str]:
    return [value for key, value in headers.items() if key.lower() == name.lower()]
