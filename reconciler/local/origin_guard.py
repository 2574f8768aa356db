"""Keeps web pages from elsewhere away from the ports that `gitfn run` opens on loopback.

Any page in the user's browser can send requests there, and handlers hold the user's secrets.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from reconciler.control.app import HOOK_ROUTE
from reconciler.control.owner_only import is_loopback

_REMEDY = "Use localhost, add that host to spec.routes, or open the ports with --host."


def is_local(host: str | None) -> bool:
    """Browsers never ask DNS for these, so no other site can have such a name."""
    return f".{host}".endswith(".localhost") or is_loopback(host)


def why_refused(
    method: str, headers: Mapping[str, str], is_routed: Callable[[str], bool]
) -> str | None:
    """Why a request is taken to come from another site's page."""

    def is_ours(url: str) -> bool:
        with suppress(ValueError):
            host = (URL(url).raw_host or "").removesuffix(".")
            return is_local(host) or is_routed(host)
        return False

    # A site that points its own name at 127.0.0.1 is of the same origin, and only Host tells.
    if not is_ours(f"http://{headers.get('Host', 'localhost')}"):
        return f"gitfn run does not answer under the name in the Host header. {_REMEDY}"
    if "Origin" in headers:  # a WebSocket, a script's request, or a form's POST
        is_allowed = is_ours(headers["Origin"])
    elif headers.get("Sec-Fetch-Site") == "cross-site":  # an image, a frame, or a no-cors GET
        is_allowed = is_ours(headers.get("Referer", "")) or _opens_a_tab(method, headers)
    else:
        is_allowed = True
    return None if is_allowed else f"gitfn run answers no page of another site. {_REMEDY}"


def _opens_a_tab(method: str, headers: Mapping[str, str]) -> bool:
    """As a link does, or the redirect that ends a login. The other site cannot read the reply."""
    is_page = method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return is_page and "Sec-Purpose" not in headers  # a prefetch, which nobody sees


def origin_guard(address: str, is_routed: Callable[[str], bool]) -> list[Middleware]:
    """None for any other address than loopback: that is open to all, under any name."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        # A webhook is signed, and comes through a tunnel under that tunnel's name.
        is_hook = request.match_info.route.name == HOOK_ROUTE
        if not is_hook and (objection := why_refused(request.method, request.headers, is_routed)):
            raise web.HTTPForbidden(text=f"{objection}\n")
        return await handler(request)

    return [guard] if is_local(address) else []
