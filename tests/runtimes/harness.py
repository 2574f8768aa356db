"""Runs the real servers as processes, with their pinned libraries from a cache."""

import fcntl
import functools
import hashlib
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.servers.programs import CACHE, require
from tests.waiting import before_the_end, eventually

ROOT = Path(__file__).parents[2]
RUNTIMES = ROOT / "reconciler" / "runtimes"
LANGUAGES = ("python", "nodejs")
PATIENCE = 120
FASTAPI_PIN = "fastapi==0.168.4"
DJANGO_PIN = "django==5.2.20"


@functools.cache
def interpreter(language):
    """TEST_RUNTIME_PYTHON and TEST_RUNTIME_NODE try the servers on another version."""
    if language == "nodejs":
        return os.environ.get("TEST_RUNTIME_NODE") or require("node")
    python = os.environ.get("TEST_RUNTIME_PYTHON") or os.path.realpath(sys.executable)
    pins = RUNTIMES / "python" / "requirements.txt"

    def install(folder):
        _run(python, "-m", "venv", folder)
        _run(folder / "bin" / "python", "-m", "pip", "install", "--no-deps", "-r", pins)

    return str(cached("python", python.encode() + pins.read_bytes(), install) / "bin" / "python")


def python_libraries(*requirements):
    """A folder for PYTHONPATH, as a Function that declares these would have."""
    python = interpreter("python")

    def install(folder):
        _run(python, "-m", "pip", "install", "--target", folder, *requirements)

    return cached("layer", repr((python, requirements)).encode(), install)


@functools.cache
def node_modules():
    def install(folder):
        shutil.copytree(RUNTIMES / "nodejs", folder, dirs_exist_ok=True)
        _run(require("npm"), "ci", "--ignore-scripts", "--prefix", folder)

    lock = (RUNTIMES / "nodejs" / "package-lock.json").read_bytes()
    return cached("nodejs", lock, install) / "node_modules"


def cached(language, key, install):
    folder = CACHE / f"runtime-{language}-{hashlib.sha256(key).hexdigest()[:12]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            install(folder)
            (folder / ".complete").touch()
    return folder


def _run(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def lay_out(language, folder, files):
    """Arrange `folder` as in the image. Returns the server's command and its environment."""
    source = folder / "function"
    if isinstance(files, Path):
        shutil.copytree(files, source)
    else:
        source.mkdir(parents=True)
        for name, text in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text)
    environment = {"PATH": os.environ["PATH"], "FUNC_HOST": "127.0.0.1", "FUNC_PORT": "0"}
    environment["HOME"] = str(folder)
    if language == "python":
        environment |= {"FUNCTION_PATH": str(source), "PYTHONUNBUFFERED": "TRUE"}
        return [interpreter(language), RUNTIMES / "python" / "server.py"], environment
    shutil.copytree(RUNTIMES / "nodejs", folder, dirs_exist_ok=True)
    (folder / "node_modules").symlink_to(node_modules())
    environment["HANDLER_PATH"] = "./function/handler.js"
    return [interpreter(language), folder / "server.mjs"], environment


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.body)


def exchange(connection, path, method="GET", body=None, headers=None):
    connection.request(
        method, path, body.encode() if isinstance(body, str) else body, headers or {}
    )
    response = connection.getresponse()
    return Reply(response.status, response.headers, response.read())


class Server:
    """`files` is a folder, or a mapping from path to text."""

    lay_out = staticmethod(lay_out)

    def __init__(self, language, folder, files, **variables):
        command, environment = self.lay_out(language, folder, files)
        self.language = language
        self.folder = folder
        self._termination_log = folder / "termination-log"
        environment |= {"FUNC_TERMINATION_LOG": str(self._termination_log), **variables}
        with (folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                command, env=environment, cwd=folder, stdout=output, stderr=output
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return (self.folder / "output").read_text()

    @functools.cached_property
    def port(self):
        announced = before_the_end(
            lambda: re.search(r"Serving \S+ on port (\d+)\n", self.output),
            has_ended=lambda: self.process.poll() is not None,
            last_output=lambda: self.output,
            timeout=PATIENCE,
            every=0.01,
        )
        return int(announced[1])

    def says(self, text):
        eventually(lambda: text in self.output, every=0.01)

    def connect(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.connect()
        return connection

    def call(self, *request, **options):
        connection = self.connect()
        try:
            return exchange(connection, *request, **options)
        finally:
            connection.close()

    def post(self, path, body, content_type, headers=None):
        return self.call(path, "POST", body, {"Content-Type": content_type, **(headers or {})})

    def exit_code(self):
        return self.process.wait(PATIENCE)

    def last_words(self):
        """The exit code, and the one line of the termination log."""
        code = self.exit_code()
        (line,) = self._termination_log.read_text().splitlines()
        return code, line
