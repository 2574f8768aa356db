"""The Node.js server beside the bare framework: CPU to start and for each request, and memory."""

import pytest

from tests.bench.serving import (
    GET,
    compare,
    cpu_to_first_answer,
    requests_per_cpu_second,
    send,
    serving,
)
from tests.runtimes.frameworks import node_frameworks
from tests.runtimes.harness import lay_out

EXPRESS = "const app = require('express')().get('/', (_, res) => res.send('hello'));"
HONO = "const app = new (require('hono').Hono)().get('/', (c) => c.text('hello'));"
LISTENER = "const app = (_, res) => res.end('hello');"
ON_HTTP = "require('http').createServer(app).listen(process.env.PORT, '127.0.0.1');"
ON_HONO = (
    "require('@hono/node-server')"
    ".serve({ fetch: app.fetch, port: process.env.PORT, hostname: '127.0.0.1' });"
)
EXPORT = "exports.main = app;"

# The signature, the handler, the bare server, and the least share of its speed.
CASES = {
    "event": ("event", "exports.main = () => 'hello';", EXPRESS + ON_HTTP, 0.9),
    "http": ("http", "exports.main = (_, res) => res.send('hello');", EXPRESS + ON_HTTP, 0.9),
    "app, Express": ("app", EXPRESS + EXPORT, EXPRESS + ON_HTTP, 0.85),
    "app, Hono": ("app", HONO + EXPORT, HONO + ON_HONO, 0.85),
    "app, a listener": ("app", LISTENER + EXPORT, LISTENER + ON_HTTP, 0.85),
}
PROGRAMS = {
    "node:http": LISTENER + ON_HTTP,
    "Express": EXPRESS + "app.listen(process.env.PORT, '127.0.0.1');",
    "Fastify": "require('fastify')().get('/', async () => 'hello')"
    ".listen({ port: process.env.PORT, host: '127.0.0.1' });",
    "Hono": HONO + ON_HONO,
}
CALLS = 1_000_000
TIMING_OUT = """
exports.main = ({ extensions: { request } }) =>
  request.path === '/slow' ? new Promise((resolve) => setTimeout(resolve, 1000)) : 'hello';
"""


def side_by_side(case, folder):
    signature, handler, bare, _ = CASES[case]
    ours, environment = lay_out("nodejs", folder, {"handler.js": handler})
    (folder / "bare.cjs").write_text(bare)
    environment |= {"FUNC_SIGNATURE": signature, "NODE_ENV": "production"}
    return [ours, [ours[0], folder / "bare.cjs"]], environment, folder


@pytest.mark.parametrize("case", CASES)
def test_requests(case, tmp_path, report):
    rates = compare(requests_per_cpu_second, *side_by_side(case, tmp_path), rounds=5)

    report.ratio(f"{case}: requests a CPU-second over bare", *rates, at_least=CASES[case][3])


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_that_listens(program, tmp_path, report):
    files = {"server.js": PROGRAMS[program], "package.json": "{}"}
    ours, environment = lay_out("nodejs", tmp_path, files)
    (tmp_path / "function" / "node_modules").symlink_to(node_frameworks())
    environment |= {"FUNC_APPLICATION": "start", "NODE_ENV": "production"}
    commands = [ours, [ours[0], tmp_path / "function" / "server.js"]]

    rates = compare(requests_per_cpu_second, commands, environment, tmp_path, rounds=5)

    name = f"{program} that listens: requests a CPU-second over plain node"
    report.ratio(name, *rates, at_least=0.9)


@pytest.mark.parametrize("case", ["event", "http", "app, Express", "app, Hono"])
def test_start_up(case, tmp_path, report):
    times = compare(cpu_to_first_answer, *side_by_side(case, tmp_path), rounds=21)

    report.ratio(f"{case}: CPU to first answer over bare, ms", *times, at_most=1.5)


def test_memory(tmp_path, report):
    command, environment = lay_out("nodejs", tmp_path, {"handler.js": TIMING_OUT})

    def request(number):
        return GET if number % 2000 else GET.replace(b"/", b"/slow", 1)

    with serving(command, environment | {"FUNC_TIMEOUT": "0.2"}, tmp_path) as (process, port):
        sizes = []
        for _ in range(10):
            send(port, CALLS // 10, request, statuses=(b"200", b"408"))
            sizes.append(process.memory_info().rss / 2**20)

    name = "MiB in the second half of a million calls, 500 timing out, over the first"
    report.ratio(name, max(sizes[5:]), max(sizes[:5]), at_most=1.1)
