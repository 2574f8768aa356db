"""The routes of the control port."""

import asyncio
from collections.abc import Callable
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import REGISTRY
from prometheus_client.exposition import choose_encoder

from reconciler.control.forwarding import Forwarder, unavailable
from reconciler.control.hooks import Hooks, refuse
from reconciler.control.intake import MAX_BODY_BYTES, BodyReader, BodyTooLarge

HOOK_ROUTE = "hook"

_Leader = Callable[[], str | None]


def control_app(
    *,
    live: Callable[[], bool],
    ready: Callable[[], bool],
    hooks: Hooks,
    leader: _Leader | None = None,
) -> web.Application:
    """Build the application; more routes may be added to it.

    `live`, `ready` and `leader` run on the server's loop and must answer from memory. `leader`
    returns None on the leader, the leader's base URL on a standby, and "" when none is known.
    """
    forwarder = Forwarder()
    leader = leader or (lambda: None)
    app = health_app(live=live, ready=ready)
    app.middlewares.append(_store_on_leader(leader, forwarder))
    app.cleanup_ctx.append(forwarder.lifetime)
    hook = _hook(hooks, ready, leader, forwarder)
    app.router.add_post("/hooks/{namespace}/{secret}", hook, name=HOOK_ROUTE)
    return app


def health_app(*, live: Callable[[], bool], ready: Callable[[], bool]) -> web.Application:
    app = web.Application()
    app.router.add_get("/healthz", _probe(live))
    app.router.add_get("/readyz", _probe(ready))
    app.router.add_get("/metrics", _metrics)
    return app


def _probe(check: Callable[[], bool]) -> Handler:
    async def handle(_request: web.Request) -> web.Response:
        return web.Response(text="ok\n") if check() else web.Response(text="not ok\n", status=503)

    return handle


async def _metrics(request: web.Request) -> web.Response:
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    body = await asyncio.to_thread(encode, REGISTRY)
    return web.Response(body=body, headers={"Content-Type": content_type})


def _hook(
    hooks: Hooks, ready: Callable[[], bool], leader: _Leader, forwarder: Forwarder
) -> Handler:
    intake = BodyReader()

    async def deliver(request: web.Request, body: bytes) -> web.StreamResponse:
        if (elsewhere := leader()) is not None:
            return await forwarder.forward(request, elsewhere, body)
        # Until the tokens are loaded a good delivery would get 401, for which hosts disable a hook.
        if not ready():
            return unavailable("still starting; try again shortly")
        namespace, secret = request.match_info["namespace"], request.match_info["secret"]
        response = hooks.receive(namespace, secret, request.headers, body)
        # Whoever leads after this check begins with a poll of everything, so a 2xx is never lost.
        return response if leader() is None else unavailable("the leader has changed; try again")

    async def handle(request: web.Request) -> web.StreamResponse:
        try:
            async with intake.body_of(request) as body:
                return await deliver(request, body)
        except BodyTooLarge:
            return refuse(413, "too_large", f"the body is over {MAX_BODY_BYTES >> 20} MiB")
        except (web.RequestPayloadError, ConnectionError):
            return refuse(400, "malformed", "the body broke off before its end")
        except TimeoutError:
            # Not 408: GitLab disables a hook for good after a few 4xx answers.
            return refuse(503, "timed_out", "the request took too long; try again")

    return handle


def _store_on_leader(leader: _Leader, forwarder: Forwarder) -> Any:
    @web.middleware
    async def route(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith("/store/") and (elsewhere := leader()) is not None:
            return await forwarder.forward(request, elsewhere)
        return await handler(request)

    return route
