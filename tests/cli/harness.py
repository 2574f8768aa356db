"""Runs commands in this process, which spares each the second that its imports take."""

import contextlib
import json
import shlex
import subprocess
import threading
from pathlib import Path

import yaml
from click.testing import CliRunner

from reconciler.cli import main
from tests import processes
from tests.processes import GITFN
from tests.servers.git_http import GIT_ENVIRONMENT
from tests.waiting import eventually

BUNDLE_LIMIT = 50_000


class Gitfn:
    """`gitfn("get -o", "json")` expects success. The first argument is split as a shell would."""

    def __init__(self, environment):
        self.environment = {name: str(value) for name, value in environment.items()}

    def __call__(self, line, *more, stdin=None, code=0):
        arguments = [*shlex.split(line), *map(str, more)]
        environment = self.environment | {"GITFN_DEBUG": "1"}
        result = CliRunner().invoke(
            main, arguments, input=stdin, env=environment, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result

    def fails(self, line, *more, stdin=None, code=1):
        """Returns standard error."""
        return self(line, *more, stdin=stdin, code=code).stderr

    def json(self, line, *more, stdin=None):
        return json.loads(self(line, *more, "-o", "json", stdin=stdin).stdout)

    @contextlib.contextmanager
    def started(self, line, **environment):
        """The real program, for a command that does not end by itself."""
        command = [GITFN, *shlex.split(line)]
        process, output = processes.start_piped(command, env=self.environment | environment)
        try:
            yield Running(process, output)
        finally:
            processes.discard(process)


class Running:
    def __init__(self, process, output):
        self.process = process
        self.lines = []
        self._reader = threading.Thread(target=self._read, args=(output,), daemon=True)
        self._reader.start()

    def wait_for_line(self, *words):
        def is_there():
            assert any(all(word in line for word in words) for line in self.lines), self.lines
            return True

        eventually(is_there, timeout=120)

    def wait(self):
        code = self.process.wait(120)
        self._reader.join()
        return code

    def _read(self, output):
        with output:
            for line in output:
                self.lines.append(line.rstrip("\n"))


def in_namespace(kubeconfig, namespace, path):
    """Writes a copy of a kubeconfig whose contexts have that namespace."""
    config = yaml.safe_load(Path(kubeconfig).read_text())
    for each in config["contexts"]:
        each["context"]["namespace"] = namespace
    path.write_text(yaml.safe_dump(config))
    return path


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def git(*arguments):
    command = ["git", *map(str, arguments)]
    return subprocess.check_output(command, env=GIT_ENVIRONMENT, text=True).strip()


def manifest(name, source, runtime="python312", **spec):
    return {
        "apiVersion": "serverless.kyma-project.io/v1alpha2",
        "kind": "Function",
        "metadata": {"name": name},
        "spec": {"runtime": runtime, "source": source, **spec},
    }


def inline(text="one"):
    return {"inline": {"source": f"def main(event, context):\n    return {text!r}\n"}}


def documents(*objects):
    return yaml.safe_dump_all(objects)
