"""`try_handler`, on which `gitfn check` rests."""

import pytest
import yaml

from gitsync import File, Snapshot
from reconciler.api.function.spec import parse_function
from reconciler.api.manifests.reader import parse_manifests
from reconciler.local import try_handler
from tests.local.harness import function, git, is_running, saying, secret


@pytest.fixture
def trial(laptop, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", laptop.env["XDG_CACHE_HOME"])

    def trial(files, *others, language="python", **spec):
        manifests = parse_manifests(yaml.safe_dump_all(others).encode(), "others.yaml")
        snapshot = Snapshot.of(File(path, text.encode()) for path, text in files.items())
        tried = parse_function(function("hello", git("."), language, **spec))
        return try_handler(tried, snapshot, manifests, trial.lines.append).fault

    trial.lines = []
    return trial


def test_a_handler_that_loads_passes_and_one_that_does_not_is_located(trial, language):
    ((file, code),) = saying("hello", language).items()
    assert trial({f"src/{file}": code}, language=language, handler="src.handler.main") is None
    assert trial({file: f"{code}nothing()\n"}, language=language).startswith(f"{file}:")


def test_secrets_reach_the_handler_and_its_process_is_ended(trial):
    code = "import os\nprint(os.environ['PIN'], os.getpid())\nmain = lambda event, context: 1\n"
    env = [{"name": "PIN", "valueFrom": {"secretKeyRef": {"name": "pins", "key": "pin"}}}]

    assert "no Secret 'pins'" in trial({"handler.py": code}, env=env)
    assert trial({"handler.py": code}, secret("pins", {"pin": "1234"}), env=env) is None

    _, pin, pid = trial.lines[-1].split()
    assert pin == "1234"
    assert not is_running(int(pid))


def test_a_missing_node_is_named(trial, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    problem = trial(saying("hello", "nodejs"), language="nodejs")
    assert problem == "node is not on PATH; install Node.js 22"
