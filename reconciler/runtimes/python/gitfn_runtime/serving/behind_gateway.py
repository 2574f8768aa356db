"""On a laptop, keeps web pages from going around the gateway, which turns strangers away."""

from .asgi import Receive, Scope, Send, reply
from .gate import Gate

_KEY = b"gitfn-gateway"
_OWN_NAMES = (b"127.0.0.1", b"localhost")  # no other site can have these


class GateBehindGateway(Gate):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        has_key = headers.get(_KEY) == self._settings.gateway_key.encode()
        is_a_browsers = b"origin" in headers or b"sec-fetch-site" in headers
        is_renamed = headers.get(b"host", b"").partition(b":")[0] not in _OWN_NAMES
        if has_key or not (is_a_browsers or is_renamed):
            scope["headers"] = [each for each in scope["headers"] if each[0] != _KEY]
            await super().__call__(scope, receive, send)
        elif scope["type"] == "http":
            await reply(send, 403, "Call the Function through the gateway")
        else:
            await send({"type": "websocket.close"})
