"""The real `gitfn controller`, as a process beside the test control plane."""

import itertools
import json
import os
import signal
from pathlib import Path

import pytest
import urllib3

from tests import processes
from tests.processes import GITFN
from tests.waiting import before_the_end

_numbers = itertools.count()


class Controller:
    """Keyword arguments are settings: `history_limit=2` sets GITFN_HISTORY_LIMIT.

    `control_plane.writes(controller.user)` lists what it wrote.
    """

    command = ("controller",)

    def __init__(self, control_plane, folder, *, kubeconfig=None, environment=None, **settings):
        self.user = f"gitfn-{next(_numbers)}"
        self.settings = settings
        self.process = None
        self.url = None
        self._log = Path(folder) / f"{self.user}.log"
        self._environment = {
            "KUBECONFIG": str(kubeconfig or control_plane.kubeconfig_for_user(self.user)),
            "GITFN_STORE__DIRECTORY": str(Path(folder) / f"{self.user}-store"),
            **(environment or {}),
        }

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        if self.process:
            processes.discard(self.process)
        print(self.output[-20_000:])

    def spawn(self):
        """Start the process, and wait for nothing."""
        settings = {
            f"GITFN_{name.upper()}": value if isinstance(value, str) else json.dumps(value)
            for name, value in self.settings.items()
        }
        self.url = None
        self._earlier_lines = len(self.lines())
        with self._log.open("ab") as log:
            self.process = processes.start(
                [GITFN, *self.command, "--control-port", "0"],
                env={"PATH": os.defpath, **self._environment, **settings},
                output=log.fileno(),
            )
        return self

    def start(self):
        return self.spawn().wait_until_ready()

    def wait_until_ready(self):
        self.url = f"http://127.0.0.1:{self.wait_for_log('listening')['port']}"
        self._until(lambda: self.get("/readyz").status == 200)
        return self

    def stop(self):
        """Shut down in good order, and return the exit code."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def get(self, path):
        return urllib3.request("GET", self.url + path, retries=False, timeout=60)

    def post(self, path, body, headers):
        url = self.url + path
        return urllib3.request("POST", url, body=body, headers=headers, retries=False, timeout=60)

    @property
    def output(self):
        return self._log.read_text() if self._log.exists() else ""

    def lines(self):
        return self.output.split("\n")[:-1]

    def logged(self, event):
        """The first such entry since the last start, or None."""
        lines = self.lines()[self._earlier_lines :]
        entries = (json.loads(line) for line in lines if line.startswith("{"))
        return next((entry for entry in entries if entry["event"] == event), None)

    def wait_for_log(self, event):
        return self._until(lambda: self.logged(event))

    def _until(self, probe):
        return before_the_end(
            probe,
            has_ended=lambda: self.process.poll() is not None,
            last_output=lambda: self.output,
            timeout=120,
        )


@pytest.fixture
def new_controller(control_plane, namespace, tmp_path):
    """Makes controllers, not yet started, that watch only the test's namespace."""
    made = []

    def make(**settings):
        settings = {"namespace": namespace, "watch_namespaces": [namespace], **settings}
        made.append(Controller(control_plane, tmp_path, **settings))
        return made[-1]

    yield make
    for controller in made:
        controller.__exit__()
