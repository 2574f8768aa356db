"""One behaviour per path, beyond those of the contract."""

import asyncio
import hashlib
import sys

import bottle
from behaviours import hold, stream

OPTIONAL = ("cloudevents", "opentelemetry", "prometheus_client", "requests")
REUSED = bottle.HTTPResponse({"same": True}, 202)


def fields(event):
    event.ceHeaders.pop("extensions")
    if isinstance(event.get("data"), bytes):
        event["data"] = {"bytes": event["data"].hex()}
    return event.ceHeaders


def emit(event):
    attributes = {"subject": event.req.query.id}
    event.emitCloudEvent("order.paid.v1", "shop", event["data"], attributes)


def publish(event):
    event.publishCloudEvent(event.buildResponseCloudEvent(event.req.query.id, "answer", "yes"))


def call_out(event):
    import requests

    return requests.post(event.req.query.url, timeout=60)


def span(event):
    with event.tracer.start_as_current_span("own-work") as current:
        return format(current.get_span_context().trace_id, "032x")


def use_globals(event):
    bottle.response.status = 404
    bottle.response.set_cookie("seen", bottle.request.query.id)
    return {"found": False}


def redirect(event):
    raise bottle.HTTPResponse(status=303, headers={"Location": "/elsewhere"})


async def later(event):
    await asyncio.sleep(0)
    return "awaited"


BEHAVIOURS = {
    "": lambda _: "root",
    "hold": lambda e: hold(e.req.query.id),
    "stream": lambda e: stream(e.req.query.id),
    "large": lambda _: b"x" * 20_000_000,
    "fields": fields,
    "digest": lambda e: hashlib.sha256(e.req.body.read()).hexdigest(),
    "upload": lambda e: e.req.files["file"].file.read(),
    "form": lambda e: dict(e.req.forms),
    "emit": emit,
    "publish": publish,
    "call-out": call_out,
    "span": span,
    "loaded": lambda _: {"loaded": [name for name in OPTIONAL if name in sys.modules]},
    "fail": lambda _: 1 / 0,
    "number": lambda _: 7,
    "set": lambda _: {"a", "b"},
    "zero": lambda _: 0,
    "names": lambda _: ["a", "b"],
    "generator": lambda _: (piece for piece in "ab"),
    "no-rows": lambda _: [],
    "empty-dict": lambda _: {},
    "dicts": lambda _: [{"a": 1}],
    "tuple": lambda _: ("made", 201),
    "not-json": lambda _: {"a": object()},
    "exit": lambda _: sys.exit(1),
    "abort": lambda _: bottle.abort(403, "not yours"),
    "redirect": redirect,
    "reused": lambda _: REUSED,
    "globals": use_globals,
    "async": later,
}


def main(event, context):
    name = event.req.path.split("/")[1]
    return context if name == "context" else BEHAVIOURS.get(name, lambda e: e.req.method)(event)
