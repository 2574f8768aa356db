import os
from contextlib import ExitStack

import pytest
import trustme

from tests.git.reading import HANDLER, Caller
from tests.servers.git_http import GitHttpServer


@pytest.fixture(autouse=True)
def no_proxy_of_the_developer(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def repo(git_server):
    repo = git_server.create("functions")
    repo.first = repo.commit(HANDLER)
    return repo


@pytest.fixture
def caller():
    with Caller() as caller:
        yield caller


@pytest.fixture
def another_server(tmp_path_factory):
    """Starts further git servers."""
    with ExitStack() as servers:
        yield lambda **options: servers.enter_context(
            GitHttpServer(tmp_path_factory.mktemp("git"), **options)
        )


@pytest.fixture(scope="session")
def ca():
    return trustme.CA()
