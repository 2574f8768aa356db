"""Admits only the person who started gitfn: on this machine, with the token, from our own pages.

Loopback alone is not enough: other users reach it, and so does any page in the owner's browser.
"""

import hmac
import ipaddress
import re
import secrets
from collections.abc import Mapping

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

# Any port, since a tunnel such as `ssh -L` may change it.
_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_TOKEN_AS_PROTOCOL = re.compile(r"\btoken\.([\w-]+)")


def new_token() -> str:
    return secrets.token_urlsafe(24)


def is_loopback(address: str | None) -> bool:
    try:
        parsed = ipaddress.ip_address(address or "")
    except ValueError:
        return False
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


def why_refused(peer: str | None, headers: Mapping[str, str]) -> str | None:
    """Why a request is refused, whatever token it has."""
    host = headers.get("Host", "")
    if not is_loopback(peer):
        return "This answers only on the machine that runs gitfn. From another, use ssh -L."
    if not _LOOPBACK_HOST.fullmatch(host):
        return "This answers only as 127.0.0.1 or localhost. Open the address that gitfn printed."
    if headers.get("Origin", f"http://{host}") != f"http://{host}":
        return "Another site's page may not use this."
    return None


def has_token(headers: Mapping[str, str], token: str) -> bool:
    """A browser's WebSocket can set no header but its list of protocols."""
    in_protocols = _TOKEN_AS_PROTOCOL.search(headers.get("Sec-WebSocket-Protocol", ""))
    given = in_protocols[1] if in_protocols else headers.get("Authorization", "")
    return hmac.compare_digest(
        given.removeprefix("Bearer ").encode(errors="replace"), token.encode()
    )


def owner_only(token: str | None) -> Middleware:
    """With no token, it guards what holds no data, such as the dashboard's own files."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if objection := why_refused(request.remote, request.headers):
            raise web.HTTPForbidden(text=objection)
        if token is not None and not has_token(request.headers, token):
            raise web.HTTPUnauthorized(
                text="The token is missing or wrong. Open the address that gitfn printed.",
                headers={"WWW-Authenticate": "Bearer"},
            )
        return await handler(request)

    return guard
