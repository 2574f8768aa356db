"""The real `gitfn consumer`, as its pod runs it."""

import json
import sys
import time

import urllib3

from tests import processes
from tests.servers.ports import free_ports
from tests.waiting import eventually


class ConsumerProcess:
    def __init__(self, function_port, secrets=None, **kafka):
        self.port, self.publish_port = free_ports(2)
        self._secrets = ["--secrets-dir", secrets] if secrets else []
        self._plan = {
            "namespace": "shop",
            "function": "orders",
            "url": f"http://127.0.0.1:{function_port}/",
            "since": {"new": time.time()},
            "triggers": [{"name": "new", "kafka": kafka}],
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        processes.discard(self.process)

    def start(self):
        ports = ["--port", str(self.port), "--publish-port", str(self.publish_port)]
        environment = {"GITFN_CONSUMER": json.dumps(self._plan)}
        command = [processes.GITFN, "consumer", *ports, *self._secrets]
        self.process = processes.start(command, env=environment, output=sys.__stderr__.fileno())

    def kill(self):
        self.process.kill()
        self.process.wait()

    def report(self):
        if self.process.poll() is not None:
            raise RuntimeError("the consumer has ended")
        try:
            reply = urllib3.request("GET", f"http://127.0.0.1:{self.port}/report", retries=False)
        except urllib3.exceptions.HTTPError as error:
            raise AssertionError(error) from None
        return reply.json()["triggers"][0]

    def says(self, reason):
        def holds():
            status = self.report()["status"]
            assert status["reason"] == reason, status
            return status["message"]

        return eventually(holds, timeout=120, every=0.2)
