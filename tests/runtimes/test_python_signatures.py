"""What is particular to Python under `app`, `http`, `fission` and python314's contract."""

import asyncio
import itertools
import json

import aiohttp
import pytest

from tests.runtimes.harness import FASTAPI_PIN, python_libraries
from tests.waiting import eventually

JSON = "application/json"
EVENT = {"ce-type": "order", "ce-source": "shop", "ce-id": "1", "ce-specversion": "1.0"}


def last_error(server):
    return tuple((server.call("/metrics?report=calls").json["lastError"] or {}).values())


def converse(server, *texts):
    """Each text goes over a WebSocket of its own, all open at once. Returns the first replies."""

    async def talk():
        async with aiohttp.ClientSession() as session:
            url = f"http://127.0.0.1:{server.port}/chat"
            sockets, replies = [await session.ws_connect(url) for _ in texts], []
            for each, text in zip(sockets, texts, strict=True):
                await each.send_str(text)
                replies.append(await each.receive_str(timeout=60))
            in_flight = server.call("/metrics?report=calls").json["inFlight"]
            return replies, in_flight

    return asyncio.run(talk())


FASTAPI = """
import asyncio, contextlib, time
from fastapi import FastAPI, Request, WebSocket
from fastapi.responses import StreamingResponse
from fastapi.staticfiles import StaticFiles

@contextlib.asynccontextmanager
async def lifespan(app):
    yield {"word": "started"}
    print("shut down")

main = FastAPI(lifespan=lifespan)
main.mount("/static", StaticFiles(directory="static"))

@main.get("/")
def root(request: Request): return request.state.word

@main.get("/fail")
async def fail(): raise KeyError("private")

@main.get("/wait")
async def wait():
    try:
        await asyncio.Event().wait()
    finally:
        print("cancelled")

@main.get("/events")
async def events():
    async def ticks():
        for n in range(3):
            yield f"data: {n}\\n\\n"
            await asyncio.sleep(0.8)
    return StreamingResponse(ticks(), media_type="text/event-stream")

@main.websocket("/chat")
async def chat(socket: WebSocket):
    await socket.accept()
    async for text in socket.iter_text():
        await socket.send_text(text.upper())
"""


def test_a_fastapi_application_needs_no_signature(start, tmp_path):
    files = {"handler.py": FASTAPI, "static/page.txt": "page"}
    for name in ("uvicorn", "wsproto", "h11"):  # pins that the server must not load
        (tmp_path / f"{name}.py").write_text("raise ImportError")
    layer = f"{python_libraries(FASTAPI_PIN)}:{tmp_path}"
    server = start("python", files, PYTHONPATH=layer, FUNC_TIMEOUT="2", FUNC_DRAIN_DELAY="0")
    events = server.connect()
    events.request("GET", "/events")

    assert server.call("/").json == "started"
    assert server.call("/static/page.txt").text == "page"
    assert server.call("/fail").status == 500
    eventually(lambda: last_error(server) == ("KeyError", "handler.py", 19))
    assert server.call("/wait").status == 408
    server.says("cancelled")
    assert events.getresponse().read().count(b"data:") == 3  # past the time limit
    assert converse(server, "a", "b") == (["A", "B"], 2)

    server.process.terminate()
    assert server.exit_code() == 0
    assert "shut down" in server.output


def test_an_event_handler_may_return_a_pydantic_model(start):
    handler = (
        "import datetime, pydantic\n"
        "class Order(pydantic.BaseModel): day: datetime.date\n"
        "def main(event, context): return Order(day='2026-01-02')"
    )
    server = start("python", {"handler.py": handler}, PYTHONPATH=str(python_libraries(FASTAPI_PIN)))

    assert server.call("/").json == {"day": "2026-01-02"}


def test_a_bare_wsgi_function_is_an_application_and_may_work_after_its_reply(start):
    handler = """
import time, wsgiref.validate

class Body(list):
    def close(self):
        time.sleep(0.3)
        print("closed")

def application(environ, start_response):
    start_response("201 Created", [("Content-Type", "text/plain")])
    return Body([environ["wsgi.input"].read(99)])

def main(environ, start_response):
    return wsgiref.validate.validator(application)(environ, start_response)
"""
    server = start("python", {"handler.py": handler}, FUNC_DRAIN_DELAY="0")

    reply = server.post("/", "body", "text/plain")
    server.process.terminate()

    assert (reply.status, reply.text) == (201, "body")
    assert server.exit_code() == 0
    assert "closed" in server.output


STARTING = """\
import asyncio, contextlib, starlette.applications
@contextlib.asynccontextmanager
async def lifespan(app):
    {}
    yield
main = starlette.applications.Starlette(lifespan=lifespan)
"""
GOOGLES = "import functions_framework\n@functions_framework.http\ndef main(request): pass"
FLASK = "import flask\nmain = flask.Flask(__name__)"


@pytest.mark.parametrize(
    ("variables", "handler", "beginning", "remedy"),
    [
        ({}, "def main(request): pass", "handler.py:1: TypeError", "signature to http"),
        ({}, "def main(): pass", "handler.py:1: TypeError", "fission, or use python314"),
        ({}, GOOGLES, "handler.py:2: TypeError", "signature to http"),
        ({"FUNC_SIGNATURE": "event"}, FLASK, "handler.py: TypeError", "signature to app"),
        ({"FUNC_SIGNATURE": "http"}, FLASK, "handler.py: TypeError", "signature to app"),
        *(
            (setting, "def main(event, context): pass", "handler.py:1:", "signature to event")
            for setting in (
                {"FUNC_SIGNATURE": "app"},
                {"FUNC_SIGNATURE": "http"},
                {"FUNC_SIGNATURE": "fission"},
                {"FUNC_RUNTIME": "python314"},
            )
        ),
        ({"FUNC_SIGNATURE": "http"}, "\nimport django", "handler.py:2: ModuleNotFound", "django"),
        ({}, STARTING.format("{}['url']"), "handler.py:4: KeyError", "its text is in the log"),
        (
            {"FUNC_LOAD_TIMEOUT": "5"},
            STARTING.format("await asyncio.sleep(999)"),
            "handler.py:4: TimeoutError",
            "FUNC_LOAD_TIMEOUT",
        ),
    ],
    ids=itertools.count(),
)
def test_what_cannot_serve_fails_at_load(start, variables, handler, beginning, remedy):
    code, line = start("python", {"handler.py": handler}, **variables).last_words()

    assert (code, line[: len(beginning)]) == (65, beginning)
    assert remedy in line


def test_http_has_templates_error_handlers_and_relative_imports(start):
    handler = """
import flask, functions_framework
from .words import WORD

@functions_framework.errorhandler(KeyError)
def missing(error):
    return "missing", 404

def main(request):
    if request.path == "/fail":
        raise ValueError("private")
    return flask.render_template("page.html", word={"/": WORD}[request.path])
"""
    files = {"main.py": handler, "words.py": "WORD = '<'", "templates/page.html": "{{ word }}"}
    server = start("python", files, FUNC_SIGNATURE="http", MOD_NAME="main")

    failed = server.call("/fail")

    assert (failed.status, failed.headers["X-Google-Status"]) == (500, "crash")
    assert "private" not in failed.text
    assert last_error(server) == ("ValueError", "main.py", 11)
    assert server.call("/", "OPTIONS").text == "&lt;"
    assert server.call("/other").text == "missing"
    assert server.call("/robots.txt").status == 404


@pytest.mark.parametrize(
    ("decorator", "definition"),
    [("cloud_event", "def"), ("aio.cloud_event", "async def")],
)
def test_http_serves_a_cloud_event_function(start, decorator, definition):
    handler = (
        f"import functions_framework.aio\n@functions_framework.{decorator}\n"
        f"{definition} main(event): print(event['type'], event.data['n'])"
    )
    server = start("python", {"handler.py": handler}, FUNC_SIGNATURE="http")

    assert server.post("/", '{"n": 7}', JSON, EVENT).text == "OK"
    server.says("order 7")
    assert server.post("/", "{}", JSON).status == 400
    assert server.post("/", '{"m": 7}', JSON, EVENT).status == 500
    assert last_error(server) == ("KeyError", "handler.py", 3)


def test_fission_has_its_libraries_and_an_application_context_at_import(start, tmp_path):
    handler = """
import dateutil, httplib2, redis
from flask import current_app, g, request

current_app.logger.debug("loading")

def main():
    g.name = request.headers["X-Name"]
    return [g.name], 201, {"X-Id": "7"}
"""
    (tmp_path / "flask.py").write_text("raise ImportError('a pinned Flask')")
    files = {"handler.py": handler}
    server = start("python", files, FUNC_SIGNATURE="fission", PYTHONPATH=str(tmp_path))

    reply = server.call("/a/b", headers={"X-Name": "ann"})

    assert (reply.status, reply.headers["X-Id"], json.loads(reply.body)) == (201, "7", ["ann"])
    server.says("loading")


def test_fission_serves_websockets_and_starlettes_request(start):
    talker = """
def main(ws, clients):
    while (text := ws.receive()) is not None:
        ws.send(f"{text} {ws in clients}")
"""
    fast = "async def main(request): return {'got': await request.json()}"
    talking = start("python", {"handler.py": talker}, FUNC_SIGNATURE="fission")
    replying = start("python", {"handler.py": fast}, FUNC_SIGNATURE="fission")

    assert converse(talking, "a", "b") == (["a True", "b True"], 2)
    eventually(lambda: talking.call("/metrics?report=calls").json["finished"] == 2)
    assert talking.call("/").status == 426
    assert replying.post("/", "[1]", JSON).json == {"got": [1]}


def test_python314_follows_kymas_newer_contract(start, sink):
    handler = """
import flask, sdk

def run():
    if flask.request.path == "/nothing":
        return None
    if event := sdk.get_cloud_event():
        sdk.emit_cloud_event("paid", "till", event.get_data(), {"subject": event.get_type()})
    with sdk.get_tracer().start_as_current_span("work"):
        return [sdk.get_function_name(), sdk.get_namespace(), sdk.get_runtime(),
                sdk.get_timeout(), sdk.get_body_size_limit()]
"""
    server = start(
        "python",
        {"orders.py": handler},
        FUNC_RUNTIME="python314",
        FUNC_NAME="orders",
        SERVICE_NAMESPACE="shop",
        HANDLER_MOD_NAME="orders",
        HANDLER_FUNC_NAME="run",
        FUNC_BODY_MB_LIMIT="2",
        SERVER_PORT="tcp://10.96.0.9:80",
        PUBLISHER_PROXY_ADDRESS=f"{sink.url}/python314",
    )
    structured = {name[3:]: value for name, value in EVENT.items()} | {"data": {"n": 2}}

    assert server.call("/").json == ["orders", "shop", "python314", 180, 2]
    assert server.post("/", '{"n": 1}', JSON, EVENT).status == 200
    assert server.post("/", json.dumps(structured), "application/cloudevents+json").status == 200

    emitted = [json.loads(request.body) for request in sink.at("/python314")]
    assert [(each["subject"], each["data"]["n"]) for each in emitted] == [
        ("order", 1),
        ("order", 2),
    ]
    assert server.call("/nothing").text == "Internal Server Error"
    assert server.call("/favicon.ico").status == 204


@pytest.mark.parametrize("kind", ["wsgi", "asgi"])
def test_the_report_names_an_exception_that_django_catches(start, kind):
    handler = f"""
from django.conf import settings
from django.core.{kind} import get_{kind}_application
from django.urls import path

urlpatterns = [path("", lambda request: 1 / 0)]
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"])
main = get_{kind}_application()
"""
    layer = str(python_libraries("django==5.2.*"))
    server = start("python", {"handler.py": handler}, PYTHONPATH=layer)

    assert server.call("/").status == 500
    eventually(lambda: last_error(server) == ("ZeroDivisionError", "handler.py", 6))
