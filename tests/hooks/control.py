"""A control port to test, and clients for it."""

import http.client
import json
import socket
from contextlib import closing
from dataclasses import dataclass

from prometheus_client import REGISTRY

from gitsync import Source
from reconciler.control import Hooks, control_app
from tests.hooks import payloads

HOOK = "/hooks/shop/hook"
URL = "git@github.com:shop/functions.git"


def source(url=URL, reference="main", scope="shop"):
    return Source(url, reference, "", 3600, scope=scope)


class WakeLog:
    """Stands in for the poller where sources name hosted git, which tests must not reach."""

    def __init__(self):
        self.tracked = {("shop", "orders"): source()}
        self.woken = []

    def sources(self):
        return dict(self.tracked)

    def wake(self, keys, *, expect):
        self.woken.append((set(keys), dict(expect)))


class Replica:
    """A control port whose surroundings are plain attributes."""

    def __init__(self, poller=None, leader=None):
        self.poller = poller or WakeLog()
        self.tokens = {("shop", "hook"): payloads.TOKEN}
        self.live = self.ready = True
        self.leader = leader
        self.app = control_app(
            live=lambda: self.live,
            ready=lambda: self.ready,
            hooks=Hooks(self.poller, lambda *name: self.tokens.get(name), "gitfn-system"),
            leader=lambda: self.leader,
        )

    def on(self, serve):
        self.server = serve(self.app)
        self.port = self.server.port
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def call(self, method, path, body=None, headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, dict(response.headers), response.read())

    def deliver(self, request, path=HOOK):
        return self.call("POST", path, request.body, request.headers)

    def begin(self, text=""):
        """Open a connection, send `text` and leave it at that."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        connection.sendall(text.encode())
        return connection

    def begin_delivery(self, length):
        return self.begin(f"POST {HOOK} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n\r\n")


@dataclass
class Answer:
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def status_on(connection):
    with connection.makefile("rb") as reader:
        return int(reader.readline().split()[1])


def counted(metric, **labels):
    return REGISTRY.get_sample_value(metric, labels) or 0
