"""The handlers that people have: applications, Google's, Fission's, Kyma's newer, TypeScript."""

import asyncio
import json

import aiohttp
import pytest

from tests.runtimes.harness import PATIENCE
from tests.waiting import eventually

JSON = "application/json"
EVENT = {"ce-type": "paid", "ce-source": "shop", "ce-id": "1", "ce-specversion": "1.0"}
ESM = {"package.json": '{"type": "module"}'}
APP, HTTP, FISSION = ({"FUNC_SIGNATURE": name} for name in ("app", "http", "fission"))
SDK = {"FUNC_RUNTIME": "nodejs26"}
DEFAULT = {"FUNC_HANDLER": "default"}
GOOGLE = "const functions = require('@google-cloud/functions-framework');\n"
EXPRESS = "require('express')().get('/', (_, res) => res.send('fine'))"
HONO = "import { Hono } from 'hono'; const app = new Hono().get('/', (c) => c.text('fine'));"


def js(text):
    return {"handler.js": text}


def mjs(text):
    return {"handler.mjs": text}


SERVED = {
    "express as the module": (js(f"module.exports = {EXPRESS}"), {}),
    "express, listening": (js(f"exports.main = {EXPRESS}.listen(0, '127.0.0.1')"), {}),
    "express under http": (js(f"exports.main = {EXPRESS}"), HTTP),
    "express with files": (
        js("const e = require('express'); exports.main = e().use(e.static('public'))")
        | {"public/index.html": "fine"},
        {},
    ),
    "hono": (mjs(f"{HONO} export default app"), SDK),
    "hono's fetch": (mjs(f"{HONO} export const main = app.fetch"), APP),
    "fetch with env": (js("exports.main = (request, env) => new Response('fine')"), APP),
    "default of a module": (mjs("export default () => 'fine'"), DEFAULT),
    "default of CommonJS": (js("module.exports = (req, res) => res.send('fine')"), DEFAULT | HTTP),
    "compiled default": (js("exports.__esModule = true; exports.default = () => 'fine'"), DEFAULT),
    "registered": (js(GOOGLE + "functions.http('main', (_, res) => res.send('fine'))"), HTTP),
    "fission's callback": (
        js("exports.main = (_, f) => setTimeout(f, 1, 200, 'fine')"),
        FISSION,
    ),
    "fission's module": (js("export default async () => ({ status: 200, body: 'fine' })"), FISSION),
    "TypeScript": (
        {
            "handler.ts": "import { Word } from './lib/word';\nimport type { X } from 'absent';\n"
            "export const main = (event: X): string => Word.Fine;",
            "lib/word.ts": "export enum Word { Fine = 'fine' }",
        },
        {},
    ),
    "TypeScript as a module, with paths": (
        {
            **ESM,
            "handler.ts": "import { word } from '@/word.js';\nconst known: string = await word;\n"
            "export default { fetch: () => new Response(known) };",
            "src/word.ts": "export const word = Promise.resolve<string>('fine');",
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}} // a comment',
        },
        {},
    ),
    "TypeScript whose base is not installed": (
        {
            "handler.ts": "export { main } from '~/main';",
            "src/main.ts": "export const main = (): string => 'fine';",
            "tsconfig.json": '{"extends": "@tsconfig/node22/tsconfig.json", '
            '"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}',
        },
        {},
    ),
    "TypeScript that awaits, in no module": (
        {
            "handler.ts": "import { word } from './word';\nconst known: string = await word;\n"
            "export const main = () => known;",
            "word.ts": "export const word: string = 'fine';",
        },
        {},
    ),
    "pins of the server's own libraries": (
        js("exports.main = () => require('express').word")
        | {
            f"node_modules/{name}/index.js": "exports.word = 'fine'"
            for name in ("express", "body-parser", "@opentelemetry/api")
        },
        {"TRACE_COLLECTOR_ENDPOINT": "http://127.0.0.1:9"},
    ),
}


@pytest.mark.parametrize(("files", "variables"), SERVED.values(), ids=SERVED)
def test_it_is_served_as_it_is(start, files, variables):
    reply = start("nodejs", files, **variables).call("/")

    assert (reply.status, reply.text) == (200, "fine")


REFUSED = {
    "app as event": (
        js(f"exports.main = {EXPRESS}"),
        {"FUNC_SIGNATURE": "event"},
        "handler.js: TypeError: main is an application; set spec.signature: app",
    ),
    "event on nodejs26": (
        js("exports.main = async (event, context) => 'x'"),
        SDK,
        (
            "handler.js: TypeError: main takes (event, context); set spec.signature: event, "
            "or lambda for AWS Lambda's"
        ),
    ),
    "http as fission": (
        js("exports.main = function (req, res) {}"),
        FISSION,
        "handler.js: TypeError: main takes (req, res); set spec.signature: http",
    ),
    "registered as event": (
        js(GOOGLE + "functions.http('main', () => {})"),
        {},
        (
            "handler.js: TypeError: main is registered with functions-framework; "
            "set spec.signature: http"
        ),
    ),
    "a development package": (
        js("\nrequire('@tools/faker/locale')")
        | {"package.json": '{"devDependencies": {"@tools/faker": "1"}}'},
        {},
        (
            "handler.js:2: Error: Cannot find module '@tools/faker/locale'; "
            "devDependencies are not installed, so move it to dependencies in package.json"
        ),
    ),
    "TypeScript's syntax": (
        {"handler.ts": "import './lib/a';", "lib/a.ts": "type A = 1;\n\nconst = 1;"},
        {},
        'lib/a.ts:3: SyntaxError: Expected identifier but found "="',
    ),
    "thrown in TypeScript": (
        {**ESM, "handler.ts": "interface A {\n  a: 1;\n}\nthrow new RangeError('no');"},
        {},
        "handler.ts:4: RangeError; its text is in the log",
    ),
}


@pytest.mark.parametrize(("files", "variables", "line"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_remedy(start, files, variables, line):
    assert start("nodejs", files, **variables).last_words() == (65, line)


def test_a_failing_call_of_another_shape_is_told_the_signature(start):
    server = start("nodejs", js("exports.main = (req, res) => res.send('x')"))

    assert server.call("/").status == 500
    server.says("set spec.signature: http")


def test_the_report_names_an_exception_that_hono_answers_by_itself(start):
    handler = f"{HONO}\napp.get('/bad', () => null.field);\nexport const main = app;"
    server = start("nodejs", mjs(handler))

    assert server.call("/bad").status == 500

    last = server.call("/metrics?report=calls").json["lastError"]
    assert last == {"type": "TypeError", "file": "handler.mjs", "line": 2}


def test_a_calls_error_names_the_line_in_typescript_whatever_its_text_says(start):
    handler = (
        "interface Event {\n  data: string;\n}\n"
        "export function main(event: Event): never {\n  throw new RangeError(event.data);\n}"
    )
    server = start("nodejs", {"handler.ts": handler})

    server.post("/", f"\n    at {server.folder}/function/private:1:1", "text/plain; charset=utf-8")

    server.says("handler.ts:5:")
    last = server.call("/metrics?report=calls").json["lastError"]
    assert last == {"type": "RangeError", "file": "handler.ts", "line": 5}


def test_an_express_app_keeps_its_own_ways(start):
    handler = """
const express = require('express');
const inner = express().get('/:id', (req, res) => res.json([req.params.id, req.app === inner]));
const app = express().use('/orders', inner).post('/', express.json(), (_, res) => res.end());
app.response.greet = function () { this.send('hello'); };
exports.main = app.get('/favicon.ico', (_, res) => res.greet());
"""
    server = start("nodejs", js(handler), NODE_ENV="production")

    assert server.call("/orders/7").json == ["7", True]
    assert server.call("/favicon.ico").text == "hello"
    assert server.post("/", "{broken", JSON).status == 400
    missing = server.call("/missing")
    assert (missing.status, missing.headers["Access-Control-Allow-Origin"]) == (404, None)


def test_googles_request_and_reply(start):
    handler = """exports.main = (req, res) => {
  if (req.path === '/fail') throw new Error('private');
  res.json([req.method, req.body, String(req.rawBody), req.ip]);
}"""
    server = start("nodejs", js(handler), NODE_ENV="production", **HTTP)

    reply = server.post("/", '{ "a": 1.0 }', JSON, {"X-Forwarded-For": "192.0.2.1"})
    failure = server.call("/fail")

    assert reply.json == ["POST", {"a": 1}, '{ "a": 1.0 }', "192.0.2.1"]
    assert not {"ETag", "Access-Control-Allow-Origin"} & set(reply.headers)
    assert server.call("/", "OPTIONS").json[0] == "OPTIONS"
    assert server.call("/robots.txt").status == 404
    assert (failure.status, failure.headers["X-Google-Status"]) == (500, "crash")
    assert "private" not in failure.text


def test_googles_function_of_a_cloud_event(start):
    handler = "functions.cloudEvent('main', (e) => (e.data.quiet ? undefined : [e.type, e.data]))"
    server = start("nodejs", js(GOOGLE + handler), **HTTP)
    whole = {name[3:]: value for name, value in EVENT.items()} | {"data": {"quiet": True}}

    assert server.post("/", '{"n": 1}', JSON, EVENT).json == ["paid", {"n": 1}]
    assert server.post("/", json.dumps(whole), "application/cloudevents+json").status == 204
    assert server.post("/", "{}", JSON).status == 400
    assert server.call("/").status == 405


def test_fissions_context_and_result(start):
    handler = """module.exports = async ({ request, response }) => ({
  '/': () => ({ status: 404, body: request.body, headers: { 'X-Id': '7' } }),
  '/own': () => (setTimeout(() => response.send('mine')), {}),
  '/nothing': () => {},
})[request.path]()"""
    server = start("nodejs", js(handler), BODY_PARSER_LIMIT="1kb", **FISSION)

    reply = server.post("/", "a[b]=1", "application/x-www-form-urlencoded")

    assert (reply.status, reply.text, reply.headers["X-Id"]) == (404, '{"a[b]":"1"}', "7")
    assert server.call("/own").text == "mine"
    assert server.call("/nothing").status == 500
    assert server.post("/", "x" * 1025, "text/plain").status == 413


def test_kymas_newer_contract_and_its_sdk(start, sink):
    handler = """
import { emitCloudEvent, getCloudEvent } from 'sdk';
import sdk from 'sdk';
export async function main(req, res) {
  const event = getCloudEvent(req);
  if (event) await emitCloudEvent('seen', event.source, event.data);
  const names = ['FunctionName', 'Namespace', 'Runtime', 'Timeout', 'BodySizeLimit'];
  const canTrace = 'startSpan' in sdk.getTracer();
  setTimeout(() => res.json([event?.type, canTrace, ...names.map((name) => sdk[`get${name}`]())]));
  return 'ignored';
}"""
    variables = {"FUNC_NAME": "orders", "SERVICE_NAMESPACE": "shop", "FUNC_BODY_MB_LIMIT": "2"}
    server = start(
        "nodejs", mjs(handler), PUBLISHER_PROXY_ADDRESS=f"{sink.url}/sdk", **variables, **SDK
    )

    reply = server.post("/", '{"n": 1}', JSON, EVENT)

    assert reply.json == ["paid", True, "orders", "shop", "nodejs26", 180, 2]
    assert reply.headers["Access-Control-Allow-Origin"] == "*"
    (emitted,) = [json.loads(request.body) for request in sink.at("/sdk")]
    assert [emitted[key] for key in ("type", "source", "data")] == ["seen", "shop", {"n": 1}]
    assert server.post("/", "{}", "application/cloudevents+json").json[0] is None


WEBSOCKETS = {
    "ws on a server": (
        js("""
exports.main = require('http').createServer((_, res) => res.end('plain'));
new (require('ws').WebSocketServer)({ server: exports.main })
  .on('connection', (ws) => ws.on('message', (text) => ws.send(`${text}!`)));"""),
        {},
    ),
    "hono": (
        mjs("""
import { Hono } from 'hono';
import { createAdaptorServer, upgradeWebSocket } from '@hono/node-server';
import { WebSocketServer } from 'ws';
const echo = upgradeWebSocket(() => ({ onMessage: ({ data }, ws) => ws.send(`${data}!`) }));
const { fetch } = new Hono().get('/', echo).post('/', (c) => c.text('plain'));
const server = new WebSocketServer({ noServer: true });
export default createAdaptorServer({ fetch, websocket: { server } });"""),
        {},
    ),
    "fission": (
        js("""
module.exports = (ws, other) =>
  ws.request ? other(200, 'plain') : ws.on('message', (text) => ws.send(`${text}!`));"""),
        FISSION,
    ),
}


@pytest.mark.parametrize(("files", "variables"), WEBSOCKETS.values(), ids=WEBSOCKETS)
def test_a_websocket_is_in_flight_until_the_server_drains(start, files, variables):
    server = start("nodejs", files, FUNC_DRAIN_DELAY="0", **variables)
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert server.post("/", "{}", JSON, offer).text == "plain"

    async def talk():
        async with (
            asyncio.timeout(PATIENCE),
            aiohttp.ClientSession() as session,
            session.ws_connect(f"http://127.0.0.1:{server.port}/") as socket,
        ):
            await socket.send_str("hello")
            assert await socket.receive_str() == "hello!"
            eventually(lambda: server.call("/metrics?report=calls").json["inFlight"] == 1)
            server.process.terminate()
            return (await socket.receive()).data

    assert asyncio.run(talk()) == aiohttp.WSCloseCode.SERVICE_RESTART
    assert server.exit_code() == 0
