"""Runs the real `gitfn run` as a process, and talks to it as its user would."""

import contextlib
import functools
import hashlib
import hmac
import http.client
import json
import os
import re
import signal
import threading
from pathlib import Path

import yaml

from reconciler.api.runtimes import BUILT_IN
from reconciler.engine import Problem
from reconciler.local.console import Console
from reconciler.local.install.folder_cache import FolderCache
from reconciler.local.install.prepare import runtime_folder
from reconciler.local.install.toolchains import find_toolchain
from tests import processes
from tests.runtimes.harness import exchange
from tests.servers.programs import CACHE
from tests.waiting import before_the_end, eventually

RUNTIMES = {"python": "python312", "nodejs": "nodejs22"}
PATIENCE = 180
FREE_PORTS = ["--port", "0", "--control-port", "0"]


def saying(text, language="python"):
    """The files of a handler that answers with `text`."""
    if language == "python":
        return {"handler.py": f"def main(event, context):\n    return {text!r}\n"}
    return {"handler.js": f"exports.main = () => {json.dumps(text)};\n"}


def function(name, source, language="python", *, annotations=None, **spec):
    return {
        "apiVersion": "serverless.kyma-project.io/v1alpha2",
        "kind": "Function",
        "metadata": {"name": name, "annotations": annotations or {}},
        "spec": {"runtime": RUNTIMES[language], "source": source, **spec},
    }


def git(repository, **fields):
    url = getattr(repository, "url", repository)
    return {"gitRepository": {"url": str(url), "reference": "main", "interval": "1s", **fields}}


def inline(files, /, **fields):
    (code,) = files.values()
    return {"inline": {"source": code, **fields}}


def secret(name, data, labels=None):
    metadata = {"name": name, "labels": labels or {}}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}


HOOK_TOKEN = "hook-token"
HOOK_SECRET = secret("hook", {"token": HOOK_TOKEN}, {"gitfn.dev/webhook": "true"})


class Run:
    """One `gitfn run` process."""

    def __init__(self, command, env, folder):
        self.lines = []
        self.process, output = processes.start_piped(command, env=env, cwd=folder)
        self._reader = threading.Thread(target=self._read, args=(output,), daemon=True)
        self._reader.start()

    def _read(self, output):
        with output:
            for line in output:
                self.lines.append(line)

    @property
    def output(self):
        return "".join(self.lines)

    def prints(self, pattern):
        """Wait for output that matches."""
        return self.until(lambda: re.search(pattern, self.output))

    def until(self, probe):
        return before_the_end(
            probe,
            has_ended=lambda: not self._reader.is_alive(),
            last_output=lambda: self.output,
            timeout=PATIENCE,
            every=0.02,
        )

    @functools.cached_property
    def ports(self):
        found = self.prints(r"Functions at http://\S+:(\d+)/NAME, status at http://\S+:(\d+)/")
        return int(found[1]), int(found[2])

    @functools.cached_property
    def token(self):
        return self.prints(r"Dashboard at \S+\?token=(\S+)\n")[1]

    def call(self, path, method="GET", body=None, headers=None):
        return _request(self.ports[0], path, method, body, headers)

    def control(self, path, method="GET", body=None, headers=None):
        """A Function or a set is asked for as its owner would, unless `headers` are given."""
        if headers is None and path.startswith("/function"):
            headers = {"Authorization": f"Bearer {self.token}"}
        return _request(self.ports[1], path, method, body, headers)

    def answers(self, name, text):
        def answered():
            assert self.call(f"/{name}").text == text
            return True

        self.until(answered)

    def serving(self, name):
        """Wait for the Function's first good answer, and return it."""
        return self.until(lambda: (reply := self.call(f"/{name}")).status == 200 and reply)

    def status(self, name):
        return self.control(f"/functions/{name}").json["status"]

    def condition(self, name, kind, status, reason=None):
        """Wait for a condition, and return its message."""

        def reached():
            conditions = {each["type"]: each for each in self.status(name).get("conditions", [])}
            found = conditions.get(kind, {})
            assert found.get("status") == status, conditions
            assert reason in (None, found["reason"]), conditions
            return found["message"]

        return self.until(reached)

    def deliver(self, url, token=HOOK_TOKEN):
        body = json.dumps({"url": url}).encode()
        digest = hmac.new(token.encode(), body, hashlib.sha256).hexdigest()
        return self.control(
            "/hooks/default/hook", "POST", body, {"X-Signature": f"sha256={digest}"}
        )

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole foreground group."""
        os.killpg(self.process.pid, signal.SIGINT)

    def exit_code(self):
        code = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return code

    def stop(self):
        self.interrupt()
        assert self.exit_code() == 0, self.output


def _request(port, path, method, body, headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    with contextlib.closing(connection):
        return exchange(connection, path, method, body, headers)


@functools.cache
def runtime_libraries():
    """The runtimes' cache folders. They are kept between runs, since they take long to fill."""
    folders = []
    with contextlib.closing(FolderCache(CACHE / "run")) as cache:
        for name in RUNTIMES.values():
            with contextlib.suppress(Problem):  # the tests that need it say what is missing
                toolchain = find_toolchain(BUILT_IN[name])
                folders.append(runtime_folder(toolchain, cache, Console(), threading.Event()))
    return folders


class Laptop:
    """A working folder with a manifest, and a user's cache and state folders of their own."""

    def __init__(self, folder, runtime_cache=None):
        self.folder = Path(folder)
        self.manifest = self.folder / "functions.yaml"
        self.state = self.folder / "state"
        self.cache = self.folder / "cache" / "gitfn" / "v1"
        self.gitfn = [processes.GITFN]
        self.env = os.environ | {
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "XDG_STATE_HOME": str(self.folder / "user-state"),
            "PYTHONPATH": str(Path(__file__).parents[2]),
        }
        self.runs = []
        self.cache.mkdir(parents=True)
        for libraries in runtime_cache or []:
            (self.cache / libraries.name).symlink_to(libraries)

    def write(self, *objects):
        self.manifest.write_text(yaml.safe_dump_all(objects))

    def start(self, *arguments):
        self.runs.append(Run([*self.gitfn, *map(str, arguments)], self.env, self.folder))
        return self.runs[-1]

    def run(self, *objects, options=()):
        """Serve these objects, or without any, the manifest as it is."""
        if objects:
            self.write(*objects)
        manifest = self.manifest.name
        return self.start("run", "-f", manifest, *FREE_PORTS, "--state-dir", self.state, *options)

    def close(self):
        for run in self.runs:
            processes.discard(run.process)
            run.exit_code()
            print(run.output)


@contextlib.contextmanager
def steady_load(run, name):
    """Call the Function from several threads, and yield their replies as (status, text)."""
    replies, stop = [], threading.Event()

    def call(method, body):
        connection = http.client.HTTPConnection("127.0.0.1", run.ports[0], timeout=PATIENCE)
        with contextlib.closing(connection):
            while not stop.wait(0.005):
                try:
                    reply = exchange(connection, f"/{name}", method, body)
                    replies.append((reply.status, reply.text))
                except (OSError, http.client.HTTPException) as error:
                    replies.append((None, repr(error)))
                    connection.close()

    callers = [threading.Thread(target=call, args=each) for each in [("GET", None), ("POST", "x")]]
    for caller in callers:
        caller.start()
    try:
        eventually(lambda: replies)
        yield replies
        so_far = len(replies)
        eventually(lambda: len(replies) > so_far + 10)
    finally:
        stop.set()
        for caller in callers:
            caller.join()


def is_running(pid):
    """A zombie has ended, though in a container nothing may ever collect it."""
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    with contextlib.suppress(FileNotFoundError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return True
