"""A real `gitfn ui`, and a page's way to it without a browser."""

import contextlib
import json
import re
import time

import urllib3
import websocket

from tests.cli.harness import Gitfn


class Dashboard:
    def __init__(self, address):
        self.address = address
        self.origin, self.token = re.fullmatch(r"(.+)/ui/\?token=(.+)", address).groups()

    def request(self, method, path, body=None, **headers):
        url = self.origin + path
        return urllib3.request(method, url, json=body, headers=headers, retries=False, timeout=120)

    def ask(self, operation, **arguments):
        signed = {"Authorization": f"Bearer {self.token}"}
        return self.request("POST", f"/ui/api/{operation}", arguments, **signed).json()

    def connect(self, operation, *, token=None, origin=None):
        return websocket.create_connection(
            f"{self.origin.replace('http', 'ws')}/ui/api/{operation}",
            subprotocols=["gitfn", f"token.{token or self.token}"],
            origin=origin or self.origin,
            http_no_proxy=["*"],
            timeout=120,
        )

    def hear(self, operation, is_awaited, **arguments):
        """The first message that is awaited."""
        # The socket's own timeout would never come: each ping or message starts it again.
        deadline, message = time.monotonic() + 60, None
        with contextlib.closing(self.connect(operation)) as socket:
            socket.send(json.dumps(arguments))
            while time.monotonic() < deadline:
                kind, data = socket.recv_data(control_frame=True)
                assert kind != websocket.ABNF.OPCODE_CLOSE, f"closed after {message}"
                if kind == websocket.ABNF.OPCODE_TEXT:
                    if is_awaited(message := json.loads(data)):
                        return message
                    assert "error" not in message, message
        raise AssertionError(f"not heard within 60 s; the last message was {message}")


@contextlib.contextmanager
def dashboard(kubeconfig, flags=""):
    with Gitfn({"KUBECONFIG": kubeconfig}).started(f"ui --port 0 {flags}") as running:
        running.wait_for_line("token=")
        yield Dashboard(next(line for line in running.lines if "token=" in line))
