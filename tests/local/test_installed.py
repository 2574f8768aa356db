"""A new user's first minutes: install, `gitfn init`, `gitfn run`, commit."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.local.harness import FREE_PORTS, RUNTIMES, Laptop, runtime_libraries, steady_load
from tests.servers.git_http import GIT_ENVIRONMENT
from tests.servers.programs import require

ROOT = Path(__file__).parents[2]
PROJECT = ["pyproject.toml", "README.md", ".gitignore", "auth", "gitsync", "reconciler"]


def execute(*command, env=None):
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def git(folder, *arguments):
    execute("git", "-C", folder, *arguments, env=GIT_ENVIRONMENT)


def install(venv, requirement):
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python", "install"]
    execute(*pip, "--constraint", ROOT / "constraints.txt", "--no-compile", requirement)


def test_from_a_wheel_and_from_a_git_url_with_no_git_or_ssh_on_the_path(tmp_path, git_server):
    source, venv, programs = tmp_path / "source", tmp_path / "venv", tmp_path / "bin"
    source.mkdir()
    for name in PROJECT:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, source / name)
    programs.mkdir()
    for name in ("node", "npm"):
        (programs / name).symlink_to(require(name))
    execute(sys.executable, "-m", "venv", "--without-pip", venv)

    def first_minutes(name, language, runtime_cache):
        with contextlib.closing(Laptop(tmp_path / name, runtime_cache)) as laptop:
            laptop.gitfn = [venv / "bin" / "gitfn"]
            laptop.env["PATH"] = str(programs)
            del laptop.env["PYTHONPATH"]
            return serve_a_sample(laptop, language, git_server.create(name))

    execute(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source)
    install(venv, *tmp_path.glob("*.whl"))
    output = first_minutes("wheel", "python", runtime_cache=None)
    assert "Setting up the Python runtime" in output
    assert re.search(r"pip install, \d+ s: ", output)
    first_minutes("wheel-nodejs", "nodejs", runtime_libraries())

    execute(venv / "bin" / "python", "-m", "pip", "uninstall", "--yes", "gitfn")
    git(source, "init")
    git(source, "add", ".")
    git(source, "commit", "-m", "A release")
    install(venv, f"git+{source.as_uri()}")
    shutil.rmtree(source)
    first_minutes("git-url", "python", runtime_libraries())


def serve_a_sample(laptop, language, remote):
    """First from the folder that `init` made, then from a git server. Returns the output."""
    assert laptop.start("init", "hello", "--runtime", RUNTIMES[language]).exit_code() == 0
    sample = laptop.folder / "hello"
    (handler,) = sample.glob("handler.*")
    manifest = sample / "function.yaml"

    def commit(old, new):
        handler.write_text(handler.read_text().replace(old, new))
        git(sample, "commit", "-m", f"Say {new}", handler)

    run = laptop.start("run", "-f", os.path.relpath(manifest, laptop.folder), *FREE_PORTS)
    run.answers("hello", "Hello from gitfn\n")
    with steady_load(run, "hello") as replies:
        commit("Hello", "Howdy")
        run.answers("hello", "Howdy from gitfn\n")
        git(sample, "push", remote.path, "main")
        manifest.write_text(manifest.read_text().replace("url: .", f"url: {remote.url}"))
        run.until(lambda: run.status("hello")["gitRepository"]["url"] == remote.url)
        commit("Howdy", "Ahoy")
        git(sample, "push", remote.path, "main")
        run.answers("hello", "Ahoy from gitfn\n")
    assert {status for status, _ in replies} == {200}
    run.stop()
    return run.output
