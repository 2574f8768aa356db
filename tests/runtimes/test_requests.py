"""What reaches the handler, and in which form."""

import hashlib
import socket

import pytest

from tests.runtimes.harness import exchange

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=cut"
UPLOAD = (
    '--cut\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    "the content\r\n--cut--\r\n"
)


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/any/depth?x=1"),
        ("GET", "/line%0Abreak"),
        ("DELETE", "/a"),
        ("POST", "/healthz"),
        ("POST", "/metrics"),
    ],
)
def test_every_other_request_reaches_the_handler(server, method, path):
    assert server.call(path, method).text == method


def test_the_root_head_and_the_favicon(server):
    head = server.call("/", "HEAD")

    assert server.call("/").text == "root"
    assert (head.status, head.body) == (200, b"")
    assert server.call("/favicon.ico").status == 204


@pytest.mark.parametrize(
    ("runtime", "content_type", "body", "fields"),
    [
        ("python", JSON, "", {"data": None}),
        ("python", "Application/JSON ; charset=utf-8", "0", {"data": 0}),
        ("python", "text/plain", "words", {}),
        ("python", FORM, "a=1", {}),
        ("nodejs", JSON, "", {"data": {}}),
        ("nodejs", JSON, "0", {"data": 0}),
        ("nodejs", "text/csv", "a,b", {"data": "a,b"}),
        ("nodejs", "image/png", b"\xff\x00", {"data": {"bytes": "ff00"}}),
        ("nodejs", MULTIPART, UPLOAD, {}),
    ],
)
def test_data_follows_the_content_type(shared, runtime, content_type, body, fields):
    assert shared(runtime).post("/fields", body, content_type).json == fields


def test_forms_and_uploads_are_on_the_request(shared):
    digest = hashlib.sha256(UPLOAD.encode()).hexdigest()

    assert shared("python").post("/form", "a=x+y", FORM).json == {"a": "x y"}
    assert shared("python").post("/upload", UPLOAD, MULTIPART).text == "the content"
    assert shared("nodejs").post("/digest", UPLOAD, MULTIPART).text == digest


def test_a_chunked_body_arrives_whole_and_the_connection_lives_on(server):
    connection = server.connect()
    chunks = iter([b'{"n":', b" 1}"])

    reply = exchange(connection, "/fields", "POST", chunks, {"Content-Type": JSON})

    assert reply.json == {"data": {"n": 1}}
    assert exchange(connection, "/").text == "root"


def test_a_body_too_large_to_parse_gets_413(server):
    assert server.post("/fields", f'"{"x" * 1024 * 1024}"', JSON).status == 413
    assert server.post("/fields", f'"{"x" * 1_000_000}"', JSON).status == 200


def test_python_spools_a_large_raw_body(shared):
    body = bytes(range(256)) * 10_000

    reply = shared("python").post("/digest", body, "application/octet-stream")

    assert reply.text == hashlib.sha256(body).hexdigest()


def test_a_refusal_shows_no_stack_trace(server):
    reply = server.post("/fields", "{broken", JSON)

    assert reply.status == 400
    assert "node_modules" not in reply.text
    assert "Traceback" not in reply.text


def test_half_a_body_is_not_handed_to_the_handler(server):
    connection = server.connect().sock
    connection.sendall(b"POST /digest HTTP/1.1\r\nHost: a\r\nContent-Length: 10\r\n\r\nhalf")
    connection.shutdown(socket.SHUT_WR)

    assert connection.recv(12) == b"HTTP/1.1 400"


def test_silent_connections_hold_no_worker(start):
    server = start("python", CHERRYPY_NUMTHREADS="1")
    silent = [server.connect() for _ in range(3)]

    assert server.call("/").text == "root"
    assert exchange(silent[0], "/").text == "root"


def test_the_context_gives_the_limits(start, language):
    server = start(language, FUNC_NAME="orders", SERVICE_NAMESPACE="shop", FUNC_RUNTIME="custom")
    limits = {
        "python": {"body-size-limit": 104857600, "memory-limit": None},
        "nodejs": {"body-size-limit": 1},
    }

    assert server.call("/context").json == {
        "function-name": "orders",
        "namespace": "shop",
        "runtime": "custom",
        "timeout": 180,
        **limits[language],
    }
