"""A consumer in this process, between a broker and a Function that the test plays."""

import asyncio
import itertools
import time
from typing import NamedTuple

import pytest
from aiohttp import web

from reconciler.api.function.triggers import Trigger
from reconciler.proxy.listening import HttpServer
from reconciler.triggers.kafka.function_consumer import FunctionConsumer
from reconciler.triggers.protocol import ConsumerPlan
from reconciler.triggers.retrying import Timings
from tests.waiting import eventually

QUICK = Timings(
    first_pause=0.02, longest_pause=0.1, longest_absence=0.2, tick=0.05, broker_answer=3
)

_numbers = itertools.count()


class Call(NamedTuple):
    headers: dict
    body: bytes
    port: int
    """The caller's, which tells its connections apart."""


class Handler:
    """Set `answer` to a function from a call to a status, a response, or None to hold the call."""

    def __init__(self):
        self.calls = []
        self.answer = lambda call: 200
        self.listen(0)

    def listen(self, port):
        app = web.Application(client_max_size=2**24)
        app.router.add_post("/", self._handle)
        self.server = HttpServer(app, "127.0.0.1", port)
        self.server.start()

    @property
    def bodies(self):
        return [call.body for call in self.calls]

    def gets(self, body, times=1):
        eventually(lambda: self.bodies.count(body) >= times)

    async def _handle(self, request):
        headers = {name.lower(): value for name, value in request.headers.items()}
        _, port = request.transport.get_extra_info("peername")
        self.calls.append(call := Call(headers, await request.read(), port))
        while (answer := self.answer(call)) is None:
            await asyncio.sleep(0.02)
        if answer == "drop":
            request.transport.abort()
            answer = 200
        return web.Response(status=answer) if isinstance(answer, int) else answer


class Running:
    def __init__(self, plan, secrets, timings):
        self.group = plan.triggers[0].kafka.group
        self._consumer = FunctionConsumer(plan, secrets.get, timings)

    def report(self, hint=None):
        return asyncio.run(self._consumer.report(hint)).triggers[0]

    def says(self, reason, text=""):
        def holds():
            status = self.report().status
            assert status.reason == reason, status
            assert text in status.message, status
            return status

        return eventually(holds)

    def stop(self, *, wait=True):
        self._consumer.stop()
        if wait:
            self._consumer.join(120)
            assert not self._consumer.is_alive()


@pytest.fixture
def handler():
    handler = Handler()
    yield handler
    handler.server.stop(0)


@pytest.fixture
def consume(handler):
    """`consume(broker, topic, secret=..., **fields)` starts a consumer, and does not wait."""
    started = []

    def start(broker, topic, *, secret=None, timings=QUICK, plan=None, **fields):
        kafka = {"brokers": [broker.address], "topic": topic, "group": f"group-{next(_numbers)}"}
        kafka |= fields | ({} if secret is None else {"secretName": "login"})
        added_now = {"since": {"new": time.time() + 0.002}}  # timestamps are in milliseconds
        whole = ConsumerPlan(
            namespace="shop",
            function="orders",
            url=f"http://127.0.0.1:{handler.server.port}/",
            triggers=[Trigger(name="new", kafka=kafka)],
            **added_now | (plan or {}),
        )
        started.append(Running(whole, {"login": secret}, timings))
        return started[-1]

    yield start
    handler.answer = lambda call: 200
    for each in started:
        each.stop()
