"""Runs smoke tests on a server on this host. In a pod, it is the argument of `python -c`.

Arguments: the server's port, the seconds that each call may take, and the tests as JSON. If a test
fails, it exits with 65 and leaves the reason in the termination log. No message quotes a reply.
"""

import http.client
import json
import re
import socket
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

HOST = "127.0.0.1"
READ_BYTES = 1 << 20
STREAM_SECONDS = 1.0
JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')


def first_failure(port: int, seconds: float, tests: Sequence[Mapping[str, Any]]) -> str | None:
    for number, test in enumerate(tests):
        method = test.get("method", "POST" if "data" in test else "GET").upper()
        if failure := _failure(port, seconds, method, test):
            path = test["path"].partition("?")[0]
            return f"spec.rollout.smokeTests[{number}]: {method} {path} {failure}"
    return None


def _failure(port: int, seconds: float, method: str, test: Mapping[str, Any]) -> str | None:
    with closing(http.client.HTTPConnection(HOST, port, timeout=seconds)) as connection:
        try:
            _send(connection, method, test)
            sock, reply = connection.sock, connection.getresponse()
            wanted = test.get("status")
            if reply.status != wanted if wanted else reply.status // 100 != 2:
                return f"answered {reply.status}, not {wanted or '2xx'}"
            if "contains" in test and not _holds(reply, test["contains"], seconds):
                return f"answered without the text {test['contains']!r}"
            if _breaks_off(reply, sock):
                return "broke off in the middle of its answer"
        except TimeoutError:
            return f"was not answered within {seconds:g} s"
        except (OSError, http.client.HTTPException):
            return "lost its connection before the answer"
        except ValueError as error:
            return f"cannot be sent as it is written ({type(error).__name__})"
    return None


def _send(connection: http.client.HTTPConnection, method: str, test: Mapping[str, Any]) -> None:
    body, headers = _body_of(test.get("data"))
    headers |= {name.title(): value.encode() for name, value in test.get("headers", {}).items()}
    connection.request(method, quote(test["path"], safe="/?=&%+:@,;"), body, headers)


def _body_of(data: object) -> tuple[bytes | None, dict[str, bytes]]:
    if data is None:
        return None, {}
    if isinstance(data, str):
        return data.encode(), {"Content-Type": b"text/plain; charset=utf-8"}
    return json.dumps(data).encode(), {"Content-Type": b"application/json"}


def _holds(reply: http.client.HTTPResponse, text: str, seconds: float) -> bool:
    """Reads no further than it must, since the reply may be a stream with no end."""
    charset = reply.headers.get_content_charset("utf-8")
    seen, deadline = b"", time.monotonic() + seconds
    while len(seen) < READ_BYTES and time.monotonic() < deadline:
        if not (chunk := reply.read1(READ_BYTES)):
            break
        seen += chunk
        if text.encode() in seen or text in _as_read(seen, charset):
            return True
    return False


def _breaks_off(reply: http.client.HTTPResponse, sock: socket.socket) -> bool:
    """Whether a handler fails after its status is sent. A stream gets only a moment to end."""
    deadline = time.monotonic() + STREAM_SECONDS
    try:
        while not reply.isclosed() and (seconds := deadline - time.monotonic()) > 0:
            sock.settimeout(seconds)
            if not reply.read1(READ_BYTES):
                return bool(reply.length)
    except (OSError, http.client.HTTPException) as error:
        return not isinstance(error, TimeoutError)
    return False


def _as_read(body: bytes, charset: str) -> str:
    """The text as a caller gets it, with JSON's escapes resolved."""
    text = ""
    with suppress(LookupError):
        text = body.decode(charset, "replace")
    return JSON_ESCAPES.sub(lambda found: str(json.loads(f'"{found[0]}"')), text)


def _wait_until_listening(port: int) -> None:
    """A server that never does is reported by its own container."""
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return
        time.sleep(0.05)


if __name__ == "__main__":
    _wait_until_listening(int(sys.argv[1]))
    if message := first_failure(int(sys.argv[1]), float(sys.argv[2]), json.loads(sys.argv[3])):
        Path("/dev/termination-log").write_text(message, encoding="utf-8")
        sys.exit(65)
