"""Programs that call listen(), whose server the runtime takes over."""

import asyncio
import http.client
import json
import signal
import socket

import aiohttp
import pytest

from tests.runtimes.frameworks import node_frameworks
from tests.runtimes.harness import PATIENCE, exchange
from tests.servers.ports import free_ports
from tests.waiting import eventually

FINE = "require('http').createServer((_, res) => res.end('fine'))"
SIDE = "require('http').createServer((_, res) => res.end('side'))"
LOOPBACK = "'127.0.0.1'"


@pytest.fixture
def program(start):
    """Starts `text` as a named handler's file, or as the package's main, perhaps by `start`."""

    def program(text, ending="js", *, as_main=False, by="main", **variables):
        variables = {"NODE_PATH": str(node_frameworks()), "FUNC_DRAIN_DELAY": "0", **variables}
        if not as_main:
            return start("nodejs", {f"handler.{ending}": text}, **variables)
        manifest = {"main": f"app.{ending}", "scripts": {"start": "node ."}}
        files = {f"app.{ending}": text, "package.json": json.dumps(manifest)}
        return start("nodejs", files, FUNC_APPLICATION=by, **variables)

    return program


@pytest.fixture
def taken():
    """A port that the revision before this one might have."""
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder


def port_of(holder):
    return holder.getsockname()[1]


def report(server):
    return server.call("/metrics?report=calls").json


def text_at(port):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        return exchange(connection, "/").text
    except ConnectionRefusedError:
        return None
    finally:
        connection.close()


# Each answers `fine` at /, and fails in its second line at /bad.
FRAMEWORKS = {
    "node:http": """require('http').createServer(async (req, res) =>
  res.end(req.url === '/bad' ? null.field : 'fine')).listen(FIXED)""",
    "Express": """require('express')().get('/', (_, res) => res.send('fine'))
  .get('/bad', () => null.field).listen(FIXED)""",
    "Koa": """new (require('koa'))().use((c) => {
  c.body = c.path === '/bad' ? null.field : 'fine' }).listen(FIXED)""",
    "Fastify": """require('fastify')().get('/', async () => 'fine')
  .get('/bad', async () => null.field).listen({ port: FIXED })""",
    "Hono": """const app = new (require('hono').Hono)().get('/', (c) => c.text('fine'))
  .get('/bad', () => null.field);
require('@hono/node-server').serve({ fetch: app.fetch, port: FIXED })""",
}


@pytest.mark.parametrize("text", FRAMEWORKS.values(), ids=FRAMEWORKS)
def test_a_framework_is_served_while_its_fixed_port_is_taken(program, taken, text):
    server = program(text.replace("FIXED", str(port_of(taken))))

    assert server.call("/").text == "fine"
    assert server.call("/bad").status == 500

    last = {"type": "TypeError", "file": "handler.js", "line": 2}
    eventually(lambda: report(server)["lastError"] == last)
    assert (report(server)["finished"], report(server)["failed"]) == (2, 1)
    assert server.call("/healthz").text == "OK"


SERVED = {
    "on PORT": ("js", f"{FINE}.listen(process.env.PORT.trim())"),
    "after a timer": ("js", f"setTimeout(() => {FINE}.listen(FIXED), 50)"),
    "as the main module": ("js", f"if (require.main === module) {FINE}.listen(FIXED)"),
    "beside another export": ("js", f"exports.other = 1; {FINE}.listen(FIXED, {LOOPBACK})"),
    "after a trial": (
        "js",
        f"const s = {SIDE}.listen(FIXED, () => s.close(() => {FINE}.listen(FIXED)))",
    ),
    "with a module that never ends": (
        "mjs",
        """import { once } from 'events'; import http from 'http';
await once(http.createServer((_, res) => res.end('fine')).listen(FIXED), 'listening');
await new Promise(() => {});""",
    ),
}


@pytest.mark.parametrize(("ending", "text"), SERVED.values(), ids=SERVED)
def test_a_named_file_that_lacks_the_export_is_served(program, taken, ending, text):
    server = program(text.replace("FIXED", str(port_of(taken))), ending)

    eventually(lambda: server.call("/").text == "fine")


def test_a_port_that_was_opened_before_the_lack_showed_is_given_up(program):
    (port,) = free_ports(1)
    server = program(f"exports.other = 1; {FINE}.listen({port}, {LOOPBACK})")

    assert server.call("/").text == "fine"
    assert text_at(port) is None


@pytest.mark.parametrize(
    "text",
    [
        "module.exports = app",
        "exports.app = app",
        "module.exports = app; if (process.env.LOCAL) app.listen(3000)",
    ],
)
def test_a_main_that_exports_its_application_is_served(program, text):
    app = "const app = require('express')().get('/', (_, res) => res.send('fine'));"

    assert program(app + text, as_main=True).call("/").text == "fine"


@pytest.mark.parametrize(
    "rest",
    ["setTimeout(() => route(app)['listen'](3000), 200)", "route(app)"],
    ids=["late", "never"],
)
def test_a_start_script_is_served_by_its_export_only_if_it_never_listens(program, rest):
    text = f"""const app = (module.exports = require('express')());
const route = () => (console.log('routed'), app.get('/', (_, res) => res.send('fine'))); {rest}"""
    server = program(text, as_main=True, by="start")

    assert server.call("/").text == "fine"
    assert server.output.index("routed") < server.output.index("Serving")


def test_the_program_sees_a_server_that_listens(program):
    server = program(
        f"""const server = {FINE}.on('listening', () => console.log('event', server.listening));
server.listen(3000, async () => {{
  const reply = await fetch(`http://127.0.0.1:${{server.address().port}}`);
  console.log('callback', await reply.text());
}});"""
    )

    server.says("event true")
    server.says("callback fine")


def test_a_program_is_healthy_once_its_listen_callback_is_done(program):
    server = program(
        f"""const server = {FINE}.listen(3000, async () => {{
  const reply = await fetch(`http://127.0.0.1:${{server.address().port}}/healthz`);
  console.log('meanwhile', reply.status);
}});"""
    )

    assert server.call("/healthz").status == 200
    assert "meanwhile 503" in server.output


def test_a_handler_keeps_its_side_port_and_gets_no_port_variable(program):
    (port,) = free_ports(1)
    server = program(
        f"""import {{ once }} from 'events'; import http from 'http';
await once(http.createServer((_, res) => res.end('side')).listen({port}, {LOOPBACK}), 'listening');
const heard = await (await fetch('http://127.0.0.1:{port}')).text();
export const main = () => [heard, process.env.PORT ?? null];""",
        "mjs",
    )

    assert server.call("/").json == ["side", None]
    assert text_at(port) == "side"


def test_a_handler_hears_that_its_side_port_is_taken(program, taken):
    server = program(
        f"""{SIDE}.listen({port_of(taken)}, {LOOPBACK}).on('error', (e) => console.log(e.code));
exports.main = () => 'fine';"""
    )

    assert server.call("/").text == "fine"
    server.says("EADDRINUSE")


def test_an_exported_application_is_served_though_its_own_port_is_taken(program, taken):
    server = program(
        f"""exports.main = require('express')().get('/', (_, res) => res.send('fine'));
require('http').createServer(exports.main).listen({port_of(taken)}, {LOOPBACK});"""
    )

    assert server.call("/").text == "fine"


def test_a_second_server_gets_its_port_once_that_is_free(program, taken):
    port = port_of(taken)
    server = program(
        f"""{SIDE}.listen({port}, {LOOPBACK}, () =>
  setTimeout(() => {FINE}.listen(process.env.PORT), 50));""",
        as_main=True,
    )

    assert server.call("/").text == "fine"
    server.says(f"Port {port} is taken")
    server.says(f"server on port {port} gets none of the Function's calls")
    taken.close()
    eventually(lambda: text_at(port) == "side")


def test_a_later_server_on_the_port_variable_takes_the_calls_from_the_first(program):
    (port,) = free_ports(1)
    server = program(
        f"""require('http').createServer((_, res) =>
  (res.end('side'), {FINE}.listen(process.env['PORT'])))
  .listen({port}, {LOOPBACK});"""
    )

    assert server.call("/").text == "side"

    eventually(lambda: text_at(port) == "side")
    assert server.call("/").text == "fine"


WS = f"new (require('ws').Server)({{ host: {LOOPBACK}, port: %s }});"
# OWN is the runtime's port, as 8080 is on a pod.
TWO_SERVERS = {
    "PORT is read in any way": f"""const {{ PORT }} = process.env; {SIDE}.listen(FREE, {LOOPBACK});
setTimeout(() => {FINE}.listen(PORT), 200)""",
    "ws comes first": f"{WS % 'FREE'} setTimeout(() => {FINE}.listen(3000), 200)",
    "ws names the runtime's port": f"{WS % 'OWN'} {FINE}.listen(process.env.PORT)",
    "another names it": f"{FINE}.listen(3000); {SIDE}.listen(OWN)",
}


@pytest.mark.parametrize("text", TWO_SERVERS.values(), ids=TWO_SERVERS)
def test_the_right_one_of_two_servers_gets_the_first_call(program, text):
    own, free = map(str, free_ports(2))
    server = program(text.replace("OWN", own).replace("FREE", free), FUNC_PORT=own)

    assert server.call("/").text == "fine"


def test_a_server_of_ws_gets_the_calls_if_it_is_the_only_one(program):
    (port,) = free_ports(1)

    assert program(WS % "process.env.PORT", FUNC_PORT=str(port)).call("/").status == 426


HOLDING = """
const server = require('http').createServer((req, res) =>
  req.on('data', () => {}).on('end', () => res.end(String(global.isOpen)))).listen(3000);
global.isOpen = true;
"""


def begin_call(server):
    """Its body is still to come."""
    connection = server.connect()
    connection.request("POST", "/", headers={"Content-Length": "1"})
    eventually(lambda: report(server)["inFlight"] == 1)
    return connection


@pytest.mark.parametrize(
    "ending", ["process.exit(143)", "process.kill(process.pid, 'SIGTERM')", "undefined"]
)
def test_the_programs_own_shutdown_comes_after_the_drain(program, ending):
    server = program(
        f"""{HOLDING}process.on('SIGTERM', () => {{
  global.isOpen = false;
  server.close(() => (console.log('closed'), {ending}));
}});"""
    )
    connection = begin_call(server)

    server.process.terminate()
    server.says("Draining")
    connection.send(b"x")

    assert connection.getresponse().read() == b"true"
    assert server.exit_code() == 0
    assert server.output.count("closed") == 1


def test_a_shutdown_has_the_rest_of_the_drain_limit_and_its_loss_is_told(program):
    text = f"""{FINE}.listen(3000);
process.on('SIGTERM', () => setTimeout(() => (console.log('flushed'), process.exit()), 5500));"""
    patient, hasty = program(text), program(text.replace("5500", "99000"), FUNC_TIMEOUT="1")

    for server in (patient, hasty):
        assert server.call("/").text == "fine"
        server.process.terminate()

    assert (patient.exit_code(), "flushed" in patient.output) == (0, True)
    code, line = hasty.last_words()
    assert code == 75
    assert "still running 5 s after it heard SIGTERM" in line


def test_a_library_that_ends_the_process_if_only_it_listens_does_so(program):
    server = program(
        f"""{FINE}.listen(3000); setInterval(() => {{}}, 1000);
process.on('SIGTERM', () => process.listeners('SIGTERM').length === 1 && process.exit());"""
    )
    assert server.call("/").text == "fine"

    server.process.terminate()

    assert server.exit_code() == 0


SIGNALLED = "new Promise((go) => process.on('SIGUSR2', go))"
LATE_FAULTS = {
    "a rejection": (f"{SIGNALLED}.then(() => null.field)", 1),
    "a listen callback": (f"server.on('listening', () => {SIGNALLED}.then(() => null.field))", 65),
}


@pytest.mark.parametrize(("text", "code"), LATE_FAULTS.values(), ids=LATE_FAULTS)
def test_an_error_of_no_call_ends_the_program_after_its_calls(program, text, code):
    server = program(HOLDING + text)
    assert server.port
    connection = begin_call(server)

    server.process.send_signal(signal.SIGUSR2)
    server.says("Draining")
    connection.send(b"x")

    assert connection.getresponse().read() == b"true"
    assert server.last_words() == (code, "handler.js:5: TypeError; its text is in the log")


SURVIVED = {
    "a route's rejection": "app.get('/bad', async (_, res) => (res.end(), null.field))",
    "a call's callback": """app.get('/bad', (req, res) =>
  req.resume().on('end', () => (res.end(), null.field)))""",
    "with its own listener": """process.on('uncaughtException', () => {});
app.get('/bad', (_, res) => (res.end(), setTimeout(() => null.field, 50)))""",
}


@pytest.mark.parametrize("text", SURVIVED.values(), ids=SURVIVED)
def test_any_other_uncaught_error_is_only_logged(program, text):
    server = program(f"const app = require('express4')(); {text}; app.listen(3000)")

    server.call("/bad")
    server.says("Uncaught: TypeError")

    assert server.call("/").status == 404
    assert "Draining" not in server.output


def test_a_program_that_closes_its_server_ends_after_its_calls(program):
    server = program(
        f"""{HOLDING}process.on('SIGUSR2', () => {{
  server.close(() => (global.isOpen = false));
  console.log('closing');
}});"""
    )
    connection = begin_call(server)

    server.process.send_signal(signal.SIGUSR2)
    server.says("closing")
    assert server.call("/").status == 503
    connection.send(b"x")

    assert connection.getresponse().read() == b"true"
    assert server.last_words() == (1, "handler.js: Error: the program closed its server")


def test_the_limits_hold(program):
    server = program(
        "require('http').createServer(() => {}).listen(3000)",
        FUNC_TIMEOUT="0.5",
        FUNC_BODY_MB_LIMIT="0.001",
    )

    assert server.post("/", "x" * 2000, "text/plain").status == 413
    assert server.call("/").status == 408


def test_socket_io_that_is_attached_after_listening_is_served_and_drained(program):
    server = program(
        """const server = require('express')().get('/', (_, res) => res.send('fine')).listen(3000,
  () => require('socket.io')(server).on('connection', (socket) => socket.emit('hello')));"""
    )

    async def talk():
        url = f"http://127.0.0.1:{server.port}/socket.io/?EIO=4&transport=websocket"
        async with (
            asyncio.timeout(PATIENCE),
            aiohttp.ClientSession() as session,
            session.ws_connect(url) as websocket,
        ):
            await websocket.receive_str()
            await websocket.send_str("40")  # joins the main namespace
            await websocket.receive_str()
            assert await websocket.receive_str() == '42["hello"]'
            eventually(lambda: report(server)["inFlight"] == 1)
            server.process.terminate()
            return (await websocket.receive()).data

    assert server.call("/").text == "fine"
    assert '"sid"' in server.call("/socket.io/?EIO=4&transport=polling").text
    assert asyncio.run(talk()) == aiohttp.WSCloseCode.SERVICE_RESTART


def test_the_offer_of_a_websocket_is_an_ordinary_request_to_a_server_without_them(program):
    offer = {"Connection": "Upgrade", "Upgrade": "websocket"}

    assert program(f"{FINE}.listen(3000)").call("/", headers=offer).text == "fine"


def test_what_a_caller_makes_a_program_print_is_not_taken_for_a_place(program):
    server = program(
        """require('express')().get('/', (req) => {
  throw new RangeError(`\\n    at ${__dirname}/${req.query.word}:1:1`) }).listen(3000)"""
    )

    assert server.call("/?word=private").status == 500

    last = {"type": "RangeError", "file": "handler.js", "line": 2}
    eventually(lambda: report(server)["lastError"] == last)


ELSEWHERE = (
    f"{FINE}.listen(process.env.PORT, {LOOPBACK}); process.stdin.on('end', process.exit).resume()"
)
FAULTS = {
    "no server": ("js", "const app = 1;", "package.json", "neither calls listen() nor exports an"),
    "in the callback": ("js", f"{FINE}.listen(3000, () =>\n  null.field)", "app.js:2", "TypeError"),
    "an exit in an async callback": (
        "js",
        f"{FINE}.listen(3000, async () => (await new Promise(setImmediate), process.exit()))",
        "package.json",
        "process.exit() was called while loading",
    ),
    "after listening": (
        "mjs",
        """import http from 'http'; await new Promise((go) => http.createServer().listen(3000, go));
await new Promise((go) => setTimeout(go, 20)); null.field;""",
        "app.mjs:2",
        "TypeError",
    ),
    "before the port is open": (
        "mjs",
        """import http from 'http'; http.createServer().listen(3000);
await new Promise(setImmediate); await new Promise(setImmediate); null.field;""",
        "app.mjs:2",
        "TypeError",
    ),
    "logged, then an exit": (
        "js",
        "try {\n  null.field } catch (error) { console.error(error); process.exit(1) }",
        "app.js:2",
        "TypeError",
    ),
    "logged, and then nothing": (
        "js",
        "Promise.resolve().then(() =>\n  null.field).catch(console.log)",
        "app.js:2",
        "TypeError; its text is in the log, and the program did not go on to listen()",
    ),
    "https": ("js", "require('https').createServer(() => {}).listen(process.env.PORT)", "", "TLS"),
    "http2": ("js", f"require('http2').createServer(() => {{}}).listen(0, {LOOPBACK})", "", "TLS"),
    "cluster": ("js", "\nrequire('cluster').fork()", "app.js:2", "set spec.replicas"),
    "a child": (
        "js",
        f"require('child_process').spawn(process.execPath, ['-e', {json.dumps(ELSEWHERE)}])",
        "",
        "listens in another process or thread, or without node:http; set spec.command",
    ),
}


@pytest.mark.parametrize(("ending", "text", "place", "cause"), FAULTS.values(), ids=FAULTS)
def test_what_cannot_be_served_is_a_load_error(program, ending, text, place, cause):
    (port,) = free_ports(1)

    code, line = program(text, ending, as_main=True, FUNC_PORT=str(port)).last_words()

    assert code == 65
    assert line.startswith(place)
    assert cause in line


def test_a_wait_for_listen_has_an_end(program):
    waiting = "setInterval(() => {}, 1000);"
    named = program(f"{waiting} exports.mian = (event) => event.path.startsWith('/')")
    found = program(waiting, as_main=True, FUNC_LOAD_TIMEOUT="3")

    assert "no exported function named 'main'" in named.last_words()[1]
    assert "has not called listen() after 3 s" in found.last_words()[1]
