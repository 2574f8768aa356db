"""What the fork server imports, and how a fork of it turns into a command."""

import contextlib
import gc
import importlib
import os
import signal
import sys
import time
from pathlib import Path

from reconciler.cli.program import run
from tests.processes import GITFN, SAVE_AND_DIE

ROOT = Path(__file__).parents[2]
# The programs that pods run are left out: gitfn only reads them as text.
NOT_IMPORTED = ("reconciler/runtimes/", "reconciler/cluster/pod/init/")


def import_gitfn():
    for package in ("auth", "gitsync", "reconciler"):
        for path in sorted((ROOT / package).rglob("[!_]*.py")):
            name = path.relative_to(ROOT).with_suffix("").as_posix()
            if not name.startswith(NOT_IMPORTED):
                importlib.import_module(name.replace("/", "."))


def become(command, env, output, cwd, is_measured):
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    with output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    # Buffered whatever the developer's PYTHONUNBUFFERED says, so that a missing flush shows.
    sys.stdout.reconfigure(line_buffering=False, write_through=False)
    with measuring() if is_measured else contextlib.nullcontext():
        if command[0] == str(GITFN):
            sys.argv = command
            run()
        else:
            _, flag, program, *arguments = command
            sys.argv = [flag, *arguments]
            exec(program, {"__name__": "__main__"})


@contextlib.contextmanager
def measuring():
    """Leaves a data file where pytest-cov combines them."""
    import coverage

    measured = coverage.Coverage(
        config_file=ROOT / "pyproject.toml", data_file=ROOT / ".coverage", data_suffix=True
    )

    def save_and_die(*_):
        measured.save()
        os.kill(os.getpid(), signal.SIGKILL)

    signal.signal(SAVE_AND_DIE, save_and_die)
    measured.start()
    try:
        yield
    finally:
        signal.signal(SAVE_AND_DIE, signal.SIG_IGN)
        measured.save()


import_gitfn()
gc.freeze()  # A collection in a fork would copy every page.
