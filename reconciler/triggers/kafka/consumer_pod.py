"""The consumer's pod: its Secrets are files, and its two ports serve the report and `publish`."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from http import HTTPStatus
from pathlib import Path

from aiohttp import web

from auth import CredentialError
from reconciler.engine import Problem
from reconciler.engine.platform import ConsumerHint
from reconciler.proxy.listening import HttpServer
from reconciler.triggers.kafka.function_consumer import FunctionConsumer
from reconciler.triggers.kafka.producing import publish
from reconciler.triggers.kafka_login import SecretReader, login_of
from reconciler.triggers.protocol import MESSAGE_BYTES, REPORT_PATH, ConsumerPlan, NewMessage
from reconciler.triggers.retrying import Timings

_LOOP_SECONDS = 10


@contextmanager
def consuming(
    plan: ConsumerPlan, secrets: Path, host: str, report_port: int, publish_port: int
) -> Iterator[None]:
    read, timings = partial(_read_secret, secrets), Timings()
    consumer = FunctionConsumer(plan, read, timings)
    with ExitStack() as stack:
        stack.callback(consumer.join, timings.last_call + timings.broker_answer)
        stack.callback(consumer.stop)
        for server in (
            HttpServer(_publishing_app(plan, read), "127.0.0.1", publish_port),
            HttpServer(_reporting_app(consumer), host, report_port),
        ):
            server.start()
            stack.callback(server.stop)
        yield


def _read_secret(folder: Path, name: str) -> Mapping[str, bytes]:
    """The kubelet keeps the folder current, and leaves it empty while there is no such Secret."""
    return {path.name: path.read_bytes() for path in (folder / name).glob("*") if path.is_file()}


def _reporting_app(consumer: FunctionConsumer) -> web.Application:
    async def report(request: web.Request) -> web.Response:
        try:
            body = await request.read()
            hint = ConsumerHint.model_validate_json(body) if body else None
        except ValueError:
            raise web.HTTPBadRequest from None
        answer = await asyncio.wait_for(consumer.report(hint), _LOOP_SECONDS)
        return web.json_response(answer.to_json())

    app = web.Application(client_max_size=1024)
    app.add_routes([web.get(REPORT_PATH, report), web.post(REPORT_PATH, report)])
    return app


def _publishing_app(plan: ConsumerPlan, secrets: SecretReader) -> web.Application:
    triggers = {trigger.name: trigger for trigger in plan.triggers}

    async def send(request: web.Request) -> web.Response:
        if (trigger := triggers.get(request.match_info["trigger"])) is None:
            raise web.HTTPNotFound(text="the consumer does not have this trigger yet")
        try:
            new = NewMessage.model_validate_json(await request.read())
        except ValueError:
            raise web.HTTPBadRequest(text="the consumer is of another release") from None
        try:
            return web.Response(text=await publish(trigger.kafka, login_of(trigger, secrets), new))
        except (Problem, CredentialError) as error:
            return web.Response(status=HTTPStatus.BAD_GATEWAY, text=f"{error.reason}: {error}")

    app = web.Application(client_max_size=2 * MESSAGE_BYTES)
    app.router.add_post("/{trigger}", send)
    return app
