"""Collects what the benchmarks measure, and prints it after the run."""

import os
import platform

import pytest

from tests import processes

# A fork would start sooner than gitfn does, and hold modules that it never loads.
processes.is_forking = False

LINES = pytest.StashKey[list]()


class Report:
    """A missed target fails its benchmark, but only once all of its figures are in."""

    def __init__(self):
        self.lines = []
        self.missed = []

    def figure(self, name, value, unit, *, at_most=None, at_least=None):
        self._record(name, f"{_number(value)} {unit}", value, at_most, at_least)

    def ratio(self, name, ours, theirs, *, at_most=None, at_least=None):
        shown = f"{ours / theirs:.2f} x ({_number(ours)} / {_number(theirs)})"
        self._record(name, shown, ours / theirs, at_most, at_least)

    def _record(self, name, shown, value, at_most, at_least):
        line = f"{name}: {shown}"
        if at_most is not None:
            line += f", target at most {at_most:g}"
        if at_least is not None:
            line += f", target at least {at_least:g}"
        if (at_most is not None and value > at_most) or (at_least is not None and value < at_least):
            self.missed.append(line)
            line += "  MISSED"
        self.lines.append(line)


def _number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


@pytest.fixture
def report(request):
    collected = Report()
    request.config.stash.setdefault(LINES, []).append((request.node.name, collected.lines))
    return collected


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    result = yield
    if (collected := item.funcargs.get("report")) and collected.missed:
        pytest.fail("missed: " + "; ".join(collected.missed), pytrace=False)
    return result


def pytest_terminal_summary(terminalreporter, config):
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    terminalreporter.section(f"figures ({machine})")
    for benchmark, lines in config.stash.get(LINES, []):
        terminalreporter.write_line(benchmark, bold=True)
        for line in lines:
            terminalreporter.write_line(f"  {line}")
