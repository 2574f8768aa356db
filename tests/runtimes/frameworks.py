"""The same small application under each framework and signature.

`/go?to=ADDRESS` redirects there. `/work` answers 202, and works on until the file `release` is
there. Any other path says what the application takes its address and its caller to be.
"""

import functools
import subprocess
from typing import NamedTuple

from tests.runtimes.harness import cached
from tests.servers.programs import require

NODE_PINS = (
    "express4@npm:express@4.22.3",
    "fastify@5.12.10",
    "hono@4.13.28",
    "koa@3.3.1",
    "socket.io@4.8.4",
)


class Application(NamedTuple):
    language: str
    code: str
    signature: str
    can_go_on: bool = True

    @property
    def files(self):
        if self.language == "python":
            return {"handler.py": _PYTHON + self.code}
        return {"handler.js": _NODEJS + self.code}

    def start(self, start, **variables):
        if self.language == "nodejs":
            variables["NODE_PATH"] = str(node_frameworks())
        return start(self.language, self.files, FUNC_SIGNATURE=self.signature, **variables)


@functools.cache
def node_frameworks():
    def install(folder):
        command = [require("npm"), "install", "--ignore-scripts", "--prefix", folder, *NODE_PINS]
        subprocess.run(command, check=True, capture_output=True)

    return cached("frameworks", repr(NODE_PINS).encode(), install) / "node_modules"


_PYTHON = """
import os, time

def work():
    while not os.path.exists(os.environ.get("RELEASE") or os.path.expanduser("~/release")):
        time.sleep(0.01)
    print("work done")
"""
_FLASK = """
import flask

def view(request=flask.request, path=""):
    if request.path == "/go":
        return flask.redirect(request.args["to"])
    if request.path == "/work":
        reply = flask.Response(status=202)
        reply.call_on_close(work)
        return reply
    return {"url": request.base_url, "client": request.remote_addr}
"""
_WSGI = """
main = flask.Flask(__name__)
main.add_url_rule("/", view_func=view)
main.add_url_rule("/items/", view_func=view)
main.add_url_rule("/<path:path>", view_func=view)
"""
_ASGI = """
from starlette import applications, background, responses, routing

def see(request):
    return responses.JSONResponse({"url": str(request.url), "client": request.client.host})

main = applications.Starlette(routes=[
    routing.Route("/go", lambda request: responses.RedirectResponse(request.query_params["to"])),
    routing.Route("/work", lambda _: responses.Response("", 202, background=background.BackgroundTask(work))),
    routing.Route("/{path:path}", see),
])
"""  # noqa: E501
_BOTTLE = """
import bottle

def main(event, context):
    request = event["extensions"]["request"]
    if request.path == "/go":
        return bottle.HTTPResponse("", 302, Location=request.query.to)
    return {"url": request.url, "client": request.environ["REMOTE_ADDR"]}
"""

_PYTHON_LAMBDA = """
def main(event, context):
    headers, path = event["headers"], event["rawPath"]
    if path == "/go":
        return {"statusCode": 302, "headers": {"Location": event["queryStringParameters"]["to"]}}
    url = f"{headers['x-forwarded-proto']}://{headers['host']}{path}"
    return {"url": url, "client": event["requestContext"]["http"]["sourceIp"]}
"""

_NODEJS = """
async function work() {
  const release = process.env.RELEASE ?? `${process.env.HOME}/release`;
  while (!require('fs').existsSync(release)) await require('timers/promises').setTimeout(10);
  console.log('work done');
}
const seen = (scheme, host, path, socket) =>
  ({ url: `${scheme}://${host}${path}`, client: socket.remoteAddress });
async function route(req, res) {
  if (req.path === '/go') return res.status(302).set('Location', req.query.to).end();
  if (req.path !== '/work') return res.json(seen(req.protocol, req.get('Host'), req.path, req.socket));
  res.sendStatus(202);
  await work();
}
"""  # noqa: E501
_EXPRESS = """
const express = require('%s');
const app = express().use(express().use(express.Router().get(/.*/, route)));
"""
_KOA = """
exports.main = new (require('koa'))().use((c) => {
  if (c.path !== '/go') return void (c.body = seen(c.protocol, c.host, c.path, c.req.socket));
  c.status = 302;
  c.set('Location', c.query.to);
});
"""
_FASTIFY = """
exports.main = require('fastify')()
  .get('/go', (request, reply) => reply.redirect(request.query.to))
  .get('/work', async (_, reply) => { reply.code(202).send(); await work(); })
  .get('/*', async ({ protocol, host, url, socket }) => seen(protocol, host, url, socket));
"""
_HONO = """
exports.main = new (require('hono').Hono)()
  .get('/go', (c) => c.redirect(c.req.query('to')))
  .get('/work', (c) => { c.executionCtx.waitUntil(work()); return c.body(null, 202); })
  .get('*', (c) => c.json({ url: c.req.url, client: c.env.incoming.socket.remoteAddress }));
"""
_PLAIN = """
const server = require('http').createServer(async ({ url, headers, socket }, res) => {
  const { pathname, searchParams } = new URL(url, 'http://any');
  if (pathname === '/go') return res.writeHead(302, { Location: searchParams.get('to') }).end();
  const scheme = socket.encrypted ? 'https' : 'http';
  if (pathname !== '/work') return res.end(JSON.stringify(seen(scheme, headers.host, url, socket)));
  res.writeHead(202).end();
  await work();
});
"""
_NODEJS_LAMBDA = """
exports.main = async ({ rawPath, headers, queryStringParameters: query, requestContext: it }) => {
  if (rawPath === '/go') return { statusCode: 302, headers: { Location: query.to } };
  const socket = { remoteAddress: it.http.sourceIp };
  return seen(headers['x-forwarded-proto'], headers.host, rawPath, socket);
};
"""
_KYMA = "exports.main = async ({ extensions: it }) => void (await route(it.request, it.response));"
_FISSION = "exports.main = async (it) => void (await route(it.request, it.response));"

APPLICATIONS = {
    "WSGI": Application("python", _FLASK + _WSGI, "app"),
    "ASGI": Application("python", _ASGI, "app"),
    "Python event": Application("python", _BOTTLE, "event", can_go_on=False),
    "Python http": Application("python", _FLASK + "def main(request): return view()", "http"),
    "Python fission": Application("python", _FLASK + "def main(): return view()", "fission"),
    "Python lambda": Application("python", _PYTHON_LAMBDA, "lambda", can_go_on=False),
    "Express 5": Application("nodejs", _EXPRESS % "express" + "exports.main = app;", "app"),
    "Express 4, in a server": Application(
        "nodejs",
        _EXPRESS % "express4" + "exports.main = require('http').createServer(app);",
        "app",
    ),
    "Express that listens": Application("nodejs", _EXPRESS % "express" + "app.listen(3000);", ""),
    "Express 4, behind Socket.IO": Application(
        "nodejs", _EXPRESS % "express4" + "require('socket.io')(app.listen(3000));", ""
    ),
    "Express, behind a function": Application(
        "nodejs",
        _EXPRESS % "express"
        + "exports.main = require('http').createServer((req, res) => void app(req, res));",
        "app",
    ),
    "node:http that listens": Application("nodejs", _PLAIN + "server.listen(3000);", ""),
    "node:http": Application("nodejs", _PLAIN + "exports.main = server;", "app"),
    "Koa": Application("nodejs", _KOA, "app", can_go_on=False),
    "Fastify": Application("nodejs", _FASTIFY, "app"),
    "Hono": Application("nodejs", _HONO, "app"),
    "Node.js event": Application("nodejs", _KYMA, "event"),
    "Node.js http": Application("nodejs", "exports.main = route;", "http"),
    "Node.js lambda": Application("nodejs", _NODEJS_LAMBDA, "lambda", can_go_on=False),
    "Node.js fission": Application("nodejs", _FISSION, "fission"),
}
ONE_OF = {"python": APPLICATIONS["ASGI"], "nodejs": APPLICATIONS["Express 5"]}
