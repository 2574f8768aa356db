import contextlib
import http.server
import itertools
import re
import threading
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.runtimes.harness import LANGUAGES, Server

PROBES = Path(__file__).parent / "probes"


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Sink(http.server.ThreadingHTTPServer):
    """Stands in for an event publisher, a trace collector or any service that a handler calls.

    An event that holds `answer-503` gets that status, and a redirect leads to a 200.
    """

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            if "Content-Length" in self.headers:
                body = self.rfile.read(int(self.headers["Content-Length"]))
            else:
                body = b""
                while size := int(self.rfile.readline(), 16):
                    body += self.rfile.read(size + 2)[:-2]
                self.rfile.readline()
            headers = {name.lower(): value for name, value in self.headers.items()}
            self.server.received.append(Received(self.path, headers, body))
            asked = self.path == "/publish" and re.search(rb"answer-(\d+)", body)
            self._answer(int(asked[1]) if asked else 200)

        def do_GET(self):
            self._answer(200)

        def _answer(self, status):
            self.send_response(status)
            self.send_header("Location", "/moved")
            self.send_header("Content-Type", "text/csv")
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.received = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def at(self, path):
        return [request for request in self.received if request.path == path]


@pytest.fixture(scope="session")
def sink():
    with Sink() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session", params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture
def start(tmp_path):
    """Starts a server of the test's own; without files, for the language's probe handler."""
    numbers = itertools.count()
    with contextlib.ExitStack() as servers:

        def start(language, files=None, **variables):
            folder = tmp_path / f"sërver {next(numbers)}"  # a name that file URLs must escape
            files = PROBES / language if files is None else files
            return servers.enter_context(Server(language, folder, files, **variables))

        yield start


@pytest.fixture(scope="session")
def shared(tmp_path_factory, sink):
    """One server for each language's probe handler, started when first asked for."""
    started = {}
    with contextlib.ExitStack() as servers:

        def shared(language):
            if language not in started:
                started[language] = servers.enter_context(
                    Server(
                        language,
                        tmp_path_factory.mktemp(language),
                        PROBES / language,
                        PUBLISHER_PROXY_ADDRESS=f"{sink.url}/publish",
                        KYMA_INTERNAL_LOGGER_ENABLED="false",
                        FUNC_MEMFILE_MAX=str(1024 * 1024),
                    )
                )
            return started[language]

        yield shared


@pytest.fixture
def server(shared, language):
    return shared(language)
