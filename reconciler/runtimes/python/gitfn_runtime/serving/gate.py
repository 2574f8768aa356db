"""Stands before every signature's application: the server's own routes, and the limits."""

import json
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from ..settings import Settings
from ..tracebacks import log_failure
from ..tracing import TRACE_HEADERS, Tracing
from ..workers import in_new_thread
from .access_log import log_access
from .asgi import Application, Receive, Scope, Send, reply
from .call import CURRENT, Call
from .forwarded import Proxies
from .ledger import Ledger
from .metrics import default_registry
from .overruns import MOST_OVERDUE, Overruns
from .sequences import SEQUENCE_HEADER, Sequences

_HEALTH, _METRICS = "/healthz", "/metrics"
_HTML = b"text/html; charset=UTF-8"
_PROMETHEUS = b"text/plain; version=0.0.4; charset=utf-8"
_HEADERS_OF_NOTE = {b"content-length", SEQUENCE_HEADER, *TRACE_HEADERS}
# Not X-Forwarded-Proto, which a mesh's sidecar adds to a scrape too.
_BY_A_PROXY = {b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip"}


class Served(NamedTuple):
    """What a signature makes of a handler."""

    app: Application
    is_asgi: bool = False  # the Function's own code runs on the loop, with lifespan and WebSockets
    has_websockets: bool = False
    limits_body: bool = True
    empty_routes: Mapping[str, int] = {}  # paths whose GET is no call, with its status
    is_blocked: Callable[[float], bool] = lambda _seconds: False
    finish: Callable[[float], None] = lambda _seconds: None  # tasks that belong to no call


class Gate:
    def __init__(self, served: Served, settings: Settings, tracing: Tracing) -> None:
        self.ledger = Ledger(settings.source)
        self.why_stuck: str | None = None
        self._overruns = Overruns(self.ledger, settings.timeout, self._log)
        self._sequences = Sequences()
        self._proxies = Proxies(settings)
        self._of_note = _HEADERS_OF_NOTE | self._proxies.headers
        self._served = served
        self._settings = settings
        self._tracing = tracing
        self._own_paths = {_HEALTH, _METRICS, *served.empty_routes}
        self._body_limit = settings.body_limit if served.limits_body else math.inf

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, ledger, overdue = scope["path"], self.ledger, self._overruns.overdue
        if path in self._own_paths and scope.get("method") in ("GET", "HEAD"):
            return await self._answer_own(scope, send)
        noted = {name: value for name, value in scope["headers"] if name in self._of_note}
        send = self._proxies.apply(scope, noted, send) if noted else send
        call = Call(scope, receive, send, self._body_limit)
        sequence = noted.pop(SEQUENCE_HEADER, None)
        if len(ledger.in_flight) + len(overdue) >= self._settings.most_calls:
            return await self._turn_away(call, "Too many calls at once")
        if sequence and self._sequences.is_held(sequence):
            return await self._turn_away(call, "The previous call is still running")

        ledger.begin(call)
        CURRENT.set(call)
        try:
            send = self._sequences.hold(sequence, call) if sequence else call.send
            if (not noted and path.isascii()) or await self._admit(call, noted):
                await self._served.app(scope, call.receive, send)
            if not (call.status or call.has_left):
                raise RuntimeError("the application returned without sending a reply")
        except BaseException as error:  # noqa: BLE001 - sys.exit() too must get an answer
            if not (call.is_cut_off or call.is_callers_fault):
                log_failure(error)
                call.error = error
                await call.answer(500, "Internal server error")
        finally:
            if sequence:
                self._sequences.release(sequence, call)
            if overdue.pop(call, None) is None:
                ledger.end(call)
                self._log(call)
            call.task = None  # whose context holds the call
        return None

    async def tick(self) -> None:
        await self._overruns.sweep()
        patience = self._overruns.patience
        if self._overruns.are_stuck():
            self.why_stuck = f"{MOST_OVERDUE} calls still run {patience:g} s after they timed out"
        elif self._settings.timeout and self._served.is_blocked(self._settings.timeout + patience):
            self.why_stuck = "an async handler has blocked the event loop past FUNC_TIMEOUT"

    async def _turn_away(self, call: Call, why: str) -> None:
        """It counts as no call, and `Retry-After` tells the caller that no handler saw it."""
        await call.answer(503, why, [(b"retry-after", b"1")])
        self._log(call)

    async def _admit(self, call: Call, noted: dict[bytes, bytes]) -> bool:
        try:
            unquote_to_bytes(call.scope["raw_path"]).decode()
        except UnicodeDecodeError:
            await call.answer(400, "The path is not UTF-8")
            return False
        if int(noted.pop(b"content-length", 0)) > self._body_limit:
            await call.refuse_body()
            return False
        if noted:
            await self._tracing.join(call.scope["headers"])
        return True

    async def _answer_own(self, scope: Scope, send: Send) -> None:
        path = scope["path"]
        if path == _HEALTH:
            await reply(send, 503 if self.why_stuck else 200, self.why_stuck or "OK", _HTML)
        elif path != _METRICS:
            await reply(send, self._served.empty_routes[path], "")
        elif not _BY_A_PROXY.isdisjoint(dict(scope["headers"])):
            await reply(send, 404, "Not found")
        elif b"report=calls" in scope["query_string"].split(b"&"):
            await reply(send, 200, json.dumps(self.ledger.report()), b"application/json")
        else:
            theirs = await in_new_thread(default_registry)
            await reply(send, 200, theirs + self.ledger.metrics.render(), _PROMETHEUS)

    def _log(self, call: Call) -> None:
        if self._settings.access_log:
            log_access(call)
