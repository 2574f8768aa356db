"""Shares the fixtures of the test servers, orders the tests, and keeps every run reproducible."""

import importlib
import os
import pkgutil
import signal

import pytest
from hypothesis import settings

from tests import processes, servers

# Workers take whole files, in this order, so that none ends alone on a long one.
LONGEST_FIRST = """
    installs faults promises previews triggers sleep sets store local platforms controller ui cli
    runtimes engine git
"""

pytest_plugins = [
    "tests.fast",
    *(f"tests.servers.{module.name}" for module in pkgutil.iter_modules(servers.__path__)),
]
pytest.register_assert_rewrite(
    *pytest_plugins,
    "tests.controller.app",
    "tests.e2e.functions",
    "tests.git.reading",
    "tests.platforms.subjects",
    "tests.sets.shop",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test may reach the developer's own cluster by accident.
os.environ["KUBECONFIG"] = os.devnull

# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Two for each core, since a test of servers waits for half of its time."""
    cores = os.cpu_count() or 1
    return min(cores, 4) if config.getoption("fast") else min(2 * cores, 8)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    folders = [config.rootpath / "tests" / name for name in LONGEST_FIRST.split()]
    places = {folder: place for place, folder in enumerate(folders)}
    items.sort(key=lambda item: places.get(item.path.parent, len(places)))


@pytest.fixture(scope="session", autouse=True)
def coverage_of_forks(request):
    if request.config.getoption("cov_source", None):
        processes.is_measuring = True
        importlib.import_module("tests.processes.preloaded")  # A fork has done its imports.


@pytest.fixture
def no_forks(monkeypatch):
    """Each gitfn is a new interpreter, with its own imports and its own seed for hashes."""
    monkeypatch.setattr(processes, "is_forking", False)
