"""`pytest --fast` runs only the tests that start no server.

Nothing is marked. A test is left out at the moment when it, or a fixture of its, opens a port or
starts a program other than git.
"""

import os
import sys
import threading
from pathlib import Path

import pytest

LEFT_OUT = "left out, since it starts a server"


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="leave out the tests that start a server")


def pytest_configure(config):
    if config.getoption("fast"):
        config.pluginmanager.register(NoServers())


def starts_a_server(event, arguments):
    """Judges one of Python's audit events."""
    if event == "subprocess.Popen":
        return Path(os.fsdecode(arguments[0])).name != "git"
    return event in ("socket.bind", "tests.processes.Fork")


class NoServers:
    def __init__(self):
        self._is_testing = False
        sys.addaudithook(self._audit)

    def _audit(self, event, arguments):
        # An exception on another thread would leave the test waiting for that thread.
        if (
            self._is_testing
            and starts_a_server(event, arguments)
            and threading.current_thread() is threading.main_thread()
        ):
            pytest.skip(LEFT_OUT)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self):
        return (yield from self._watched())

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        return (yield from self._watched())

    def _watched(self):
        self._is_testing = True
        try:
            return (yield)
        finally:
            self._is_testing = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        """A library may fail to tidy up after the interruption, which is no failure of the test."""
        report = yield
        error = call.excinfo and call.excinfo.value
        while error and str(error) != LEFT_OUT:
            error = error.__context__
        if error:
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, LEFT_OUT)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report):
        if report.skipped and LEFT_OUT in str(report.longrepr):
            return "left out", "-", "LEFT OUT"
        return None
