"""Starts gitfn as a process of its own.

Its imports take over a second, and the tests start it hundreds of times. So they are done once
for each worker, in multiprocessing's fork server, and each gitfn is a fork of that.
"""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
from multiprocessing.connection import Connection
from pathlib import Path

GITFN = Path(sys.executable).with_name("gitfn")
# Makes a fork that measures coverage save its figures and die.
SAVE_AND_DIE = signal.SIGUSR2

is_forking = True  # The fixture `no_forks` turns it off.
is_measuring = False  # `pytest --cov` turns it on.
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([f"{__name__}.preloaded"])


def start(command, *, env, output, cwd=None):
    """Starts a command in a new session. `output` is a file descriptor, for stdout and stderr.

    It is forked if it begins with `GITFN` or with `python -c`.
    """
    command = list(map(str, command))
    if is_forking and (command[0] == str(GITFN) or command[:2] == [sys.executable, "-c"]):
        return Fork(command, env, output, cwd)
    return subprocess.Popen(
        command,
        env=env,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )


def start_piped(command, *, env, cwd=None):
    """Returns the process, and a text file from which to read its output."""
    ours, theirs = os.pipe()
    try:
        return start(command, env=env, output=theirs, cwd=cwd), os.fdopen(ours)
    finally:
        os.close(theirs)


def discard(process):
    """Kills a process that its test has finished with, and keeps what it has covered."""
    if is_measuring and isinstance(process, Fork):
        process.send_signal(SAVE_AND_DIE)
        process.send_signal(signal.SIGCONT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(30)
    process.kill()
    process.wait()


class Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, command, env, output, cwd):
        sys.audit("tests.processes.Fork", command[0])
        self._command = command
        env = {name: str(value) for name, value in env.items()}
        with Connection(os.dup(output)) as handed_over:
            arguments = (command, env, handed_over, cwd or Path.cwd(), is_measuring)
            self._process = _context.Process(target=_in_the_fork, args=arguments, daemon=True)
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if (code := self.poll()) is None:
            raise subprocess.TimeoutExpired(self._command, timeout)
        return code

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _in_the_fork(*arguments):
    from tests.processes.preloaded import become

    become(*arguments)
