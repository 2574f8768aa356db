"""What a proxy says of the address that was called, and how much of it is believed.

Any caller can send these headers, so by default they shape only that caller's own reply.
"""

import ipaddress
import re
from urllib.parse import urlsplit

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from ..output import warn
from ..settings import Settings
from .asgi import Message, Scope, Send

_PROTO, _FOR = b"x-forwarded-proto", b"x-forwarded-for"
_HOST, _PREFIX = b"x-forwarded-host", b"x-forwarded-prefix"
_SECURE = {"http": "https", "websocket": "wss"}
_PLAIN_HOST = re.compile(rb"([\w.-]+|\[[\da-fA-F:.]+\])(:\d+)?")
_PLAIN_PATH = re.compile(r"(/(?!\.\.?(/|$))[\w.~-]+)+", re.ASCII)


class Proxies:
    def __init__(self, settings: Settings) -> None:
        listed = settings.forwarded_allow_ips
        self._trusted = settings.trusted_headers
        self._is_behind_gateway = settings.is_behind_gateway
        self._moves_redirects = not settings.has_first_defaults
        self._listed = (
            None
            if listed is None
            else ProxyHeadersMiddleware(None, _networks(listed)).trusted_hosts
        )
        self.headers = {_PROTO, _PREFIX, *self._trusted, *(() if listed is None else [_FOR])}
        """Those that `apply` reads."""

    def apply(self, scope: Scope, noted: dict[bytes, bytes], send: Send) -> Send:
        """Corrects `scope`, and takes its headers out of `noted`. Returns what to send with."""
        proto, host = noted.pop(_PROTO, None), noted.pop(_HOST, None)
        chain, prefix = noted.pop(_FOR, None), noted.pop(_PREFIX, None)
        listed = self._listed
        is_proxy = listed is None or (scope["client"] or ("",))[0] in listed
        if is_proxy:
            if proto and _first(proto).lower() in (b"https", b"wss"):
                scope["scheme"] = _SECURE[scope["type"]]
            if host and _PLAIN_HOST.fullmatch(host := _first(host)):
                others = (header for header in scope["headers"] if header[0] != b"host")
                scope["headers"] = [(b"host", host), *others]
            if chain and listed:
                client = listed.get_trusted_client_address(_joined(scope, _FOR))
                scope["client"] = client if client[0] else scope["client"]
        if prefix is None or not (is_proxy or self._is_behind_gateway):
            return send
        steps = _joined(scope, _PREFIX).split(",")  # one for each proxy that took something off
        root = "".join(step.strip().rstrip("/") for step in steps)
        if not _PLAIN_PATH.fullmatch(root):
            return send
        # An application that guards paths by their start must not be given a caller's prefix.
        if (self._is_behind_gateway and len(steps) == 1) or (is_proxy and _PREFIX in self._trusted):
            scope["root_path"] = root
        return _redirecting_under(root, scope, send) if self._moves_redirects else send


def _under_prefix(location: str, prefix: str, host: str) -> str:
    """An address on `host` gets the prefix, unless it has it."""
    try:
        parts = urlsplit(location)
    except ValueError:
        return location
    is_here = parts.netloc.lower() == host.lower() if parts.netloc else location.startswith("/")
    if not is_here or f"{parts.path}/".startswith(f"{prefix}/"):
        return location
    start = location.index(parts.netloc) + len(parts.netloc)
    return location[:start] + prefix + location[start:]


def _redirecting_under(prefix: str, scope: Scope, send: Send) -> Send:
    async def redirecting(message: Message) -> None:
        if 200 < message.get("status", 0) < 400:
            host = dict(scope["headers"]).get(b"host", b"").decode("latin-1")
            headers = []
            for name, value in message.get("headers", ()):
                moved = value
                if name.lower() == b"location":
                    moved = _under_prefix(value.decode("latin-1"), prefix, host).encode("latin-1")
                headers.append((name, moved))
                if moved != value:
                    headers.append((b"vary", b"X-Forwarded-Prefix"))
            message = message | {"headers": headers}
        await send(message)

    return redirecting


def _networks(listed: str) -> list[str]:
    if listed.strip() == "*":
        return ["*"]
    networks = []
    for place, entry in enumerate(listed.split(","), 1):
        try:
            networks.append(str(ipaddress.ip_network(entry.strip(), strict=False)))
        except ValueError:
            if entry.strip():
                warn(f"FORWARDED_ALLOW_IPS: entry {place} is no IP address or network; correct it")
    return networks


def _first(value: bytes) -> bytes:
    return value.partition(b",")[0].strip()


def _joined(scope: Scope, name: bytes) -> str:
    return b",".join(value for key, value in scope["headers"] if key == name).decode("latin-1")
