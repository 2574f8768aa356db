"""A handler of every kind, declared as users declare it: with no signature where none is needed.

Each answers `/large` with 256 kB, `/stream` with five pieces if it can stream, and else `hello`.
"""

import subprocess
from typing import NamedTuple

from tests.environments.toolchains import Build, BuiltServer
from tests.runtimes.harness import DJANGO_PIN, FASTAPI_PIN, cached, lay_out, python_libraries
from tests.servers.programs import require

FASTIFY_PIN = "fastify@5.12.10"

PYTHON = """
LARGE = "hello, a" * 32_000
def pieces():
    for _ in range(5):
        yield "hello"
async def async_pieces():
    for _ in range(5):
        yield "hello"
def answer(path, stream=pieces):
    return stream() if path == "/stream" else LARGE if path == "/large" else "hello"
"""
FLASK = """
import flask
main = flask.Flask(__name__)
main.get("/<path:path>")(main.get("/", defaults={"path": ""})(lambda path: answer(f"/{path}")))
"""
FASTAPI = """
from fastapi import FastAPI, responses
main = FastAPI()

@main.get("/stream")
async def stream():
    return responses.StreamingResponse(async_pieces())

@main.get("/{path:path}")
async def text(path: str):
    return responses.PlainTextResponse(answer(f"/{path}"))
"""
DJANGO = """
from django import conf, http, urls
from django.core.{kind} import get_{kind}_application

urlpatterns = [
    urls.path("stream", lambda request: http.StreamingHttpResponse({stream}())),
    urls.re_path("", lambda request: http.HttpResponse(answer(request.path))),
]
conf.settings.configure(
    ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"],
    INSTALLED_APPS=["django.contrib.staticfiles"], STATIC_URL="static/",
)
main = get_{kind}_application()
"""
READS_FLASK = "import flask\ndef main(): return answer(flask.request.path)"
NODEJS = """
const { Readable } = require('stream');
const LARGE = 'hello, a'.repeat(32_000);
const pieces = () => Readable.from(Array(5).fill(Buffer.from('hello')));
const answer = (path) => (path === '/stream' ? pieces() : path === '/large' ? LARGE : 'hello');
const send = ({ path }, res) => (path === '/stream' ? pieces().pipe(res) : res.send(answer(path)));
"""
FASTIFY = "exports.main = require('fastify')().get('/*', async (request) => answer(request.url));"
HONO = """
exports.main = new (require('hono').Hono)().get('*', (c) =>
  c.req.path === '/stream' ? c.body(Readable.toWeb(pieces())) : c.text(answer(c.req.path)));
"""
GO = """
package main

import ("io"; "net/http"; "strings")

var large = strings.Repeat("hello, a", 32000)

func Handler(response http.ResponseWriter, request *http.Request) {
    switch request.URL.Path {
    case "/large":
        io.WriteString(response, large)
    case "/stream":
        for i := 0; i < 5; i++ {
            io.WriteString(response, "hello")
            response.(http.Flusher).Flush()
        }
    default:
        io.WriteString(response, "hello")
    }
}
"""
RUBY = """
LARGE = "hello, a" * 32_000
def main(event, context) = event[:extensions][:request].path == "/large" ? LARGE : "hello"
"""
DOTNET = """
using Kubeless.Functions;
using Microsoft.AspNetCore.Http;

public class Handler
{
    static readonly string Large = string.Concat(Enumerable.Repeat("hello, a", 32000));

    public string Main(Event call, Context context) =>
        ((HttpRequest)call.Extensions.HttpRequest).Path.Value == "/large" ? Large : "hello";
}
"""


class Kind(NamedTuple):
    language: str
    code: str
    variables: dict = {}  # noqa: RUF012 - never changed
    library: str | None = None
    is_app: bool = False
    streams: bool = True


HTTP, FISSION = {"FUNC_SIGNATURE": "http"}, {"FUNC_SIGNATURE": "fission"}
KINDS = {
    "Python event": Kind("python", "def main(event, context): return answer(event.req.path)"),
    "Python async event": Kind(
        "python", "async def main(event, context): return answer(event.req.path, async_pieces)"
    ),
    "python314": Kind("python", READS_FLASK, {"FUNC_RUNTIME": "python314"}),
    "Flask": Kind("python", FLASK, is_app=True),
    "Django": Kind(
        "python", DJANGO.format(kind="wsgi", stream="pieces"), library=DJANGO_PIN, is_app=True
    ),
    "Django on ASGI": Kind(
        "python", DJANGO.format(kind="asgi", stream="async_pieces"), library=DJANGO_PIN, is_app=True
    ),
    "FastAPI": Kind("python", FASTAPI, library=FASTAPI_PIN, is_app=True),
    "Python http": Kind("python", "def main(request): return answer(request.path)", HTTP),
    "Python fission": Kind("python", READS_FLASK, FISSION),
    "Python fission on Starlette": Kind(
        "python", "async def main(request): return answer(request.url.path)", FISSION, streams=False
    ),
    "Node.js event": Kind("nodejs", "exports.main = (e) => answer(e.extensions.request.path);"),
    "nodejs26": Kind("nodejs", "exports.main = send;", {"FUNC_RUNTIME": "nodejs26"}),
    "Express": Kind("nodejs", "exports.main = require('express')().use(send);", is_app=True),
    "Fastify": Kind("nodejs", FASTIFY, library=FASTIFY_PIN, is_app=True),
    "Hono": Kind("nodejs", HONO, is_app=True),
    "Node.js http": Kind("nodejs", "exports.main = send;", HTTP),
    "Node.js fission": Kind(
        "nodejs",
        "module.exports = async ({ request }) => ({ status: 200, body: answer(request.path) });",
        FISSION,
    ),
    "Go": Kind("go", GO),
    "Ruby": Kind("ruby", RUBY, streams=False),
    ".NET": Kind("dotnet", DOTNET, streams=False),
}
_BUILT_FILES = {"go": "handler.go", "ruby": "handler.rb", "dotnet": "Handler.cs"}


def prepare(kind, folder):
    """Returns the server's command and its environment."""
    if file := _BUILT_FILES.get(kind.language):
        output = Build(kind.language, folder, {file: kind.code}).succeeded()
        return BuiltServer.lay_out(kind.language, folder / "server", output)
    if kind.language == "python":
        command, environment = lay_out("python", folder, {"handler.py": PYTHON + kind.code})
        if kind.library:
            environment["PYTHONPATH"] = str(python_libraries(kind.library))
    else:
        command, environment = lay_out("nodejs", folder, {"handler.js": NODEJS + kind.code})
        environment["NODE_ENV"] = "production"
        if kind.library:
            (folder / "function" / "node_modules").symlink_to(_node_library(kind.library))
    return command, environment | kind.variables


def _node_library(pin):
    def install(folder):
        command = [require("npm"), "install", "--ignore-scripts", "--prefix", folder, pin]
        subprocess.run(command, check=True, capture_output=True)

    return cached("layer", pin.encode(), install) / "node_modules"
