"""An ASGI request as WSGI's `environ`."""

import functools
import io
import sys
import tempfile
from typing import IO, Any
from urllib.parse import unquote

from .asgi import Receive, Scope

_IN_MEMORY = 256 * 1024  # for each of the calls that may be waiting for a thread


async def read_environ(scope: Scope, receive: Receive) -> dict[str, Any] | None:
    """With the whole body, so that a slow caller holds no thread. None if it never came."""
    path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
    server, client = scope["server"] or ("", 0), scope["client"] or ("", 0)
    environ: dict[str, Any] = {
        "REQUEST_METHOD": scope.get("method", "GET"),
        "SCRIPT_NAME": scope["root_path"],
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
        "REQUEST_URI": f"{path}?{query}" if query else path,
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": server[0],
        "SERVER_PORT": str(server[1]),
        "REMOTE_ADDR": client[0],
        "REMOTE_PORT": str(client[1]),
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.input_terminated": True,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        key, text = _key(name), value.decode("latin-1")
        if b"_" in name and any(other == name.replace(b"_", b"-") for other, _ in scope["headers"]):
            continue  # X_User must not pass for the X-User that a proxy has set
        if key in environ:
            text = environ[key] + ("; " if name == b"cookie" else ", ") + text
        environ[key] = text

    body: IO[bytes] | None = io.BytesIO()
    if environ.pop("HTTP_TRANSFER_ENCODING", None) or "CONTENT_LENGTH" in environ:
        if not (body := await _read_body(receive)):
            return None
        environ["CONTENT_LENGTH"] = str(body.tell())
        body.seek(0)
    environ["wsgi.input"] = body
    return environ


@functools.lru_cache(256)
def _key(header: bytes) -> str:
    key = header.decode("latin-1").upper().replace("-", "_")
    return key if header in (b"content-type", b"content-length") else f"HTTP_{key}"


async def _read_body(receive: Receive) -> IO[bytes] | None:
    body: IO[bytes] = io.BytesIO()
    while (message := await receive())["type"] == "http.request":
        body.write(message["body"])
        if not message["more_body"]:
            return body
        if isinstance(body, io.BytesIO) and body.tell() > _IN_MEMORY:
            held, body = body.getvalue(), tempfile.TemporaryFile()  # noqa: SIM115 - the request's
            body.write(held)
    return None
