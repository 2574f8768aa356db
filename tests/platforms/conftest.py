import contextlib

import pytest

from tests.controller.app import App
from tests.local.harness import Laptop, runtime_libraries
from tests.platforms.subjects import OnCluster, OnLaptop, by_loading


@pytest.fixture(params=["cluster", "laptop"])
def orders(request, git_server, tmp_path):
    """It serves "one", from the commit `orders.first`."""
    repository, need = git_server.create("functions"), request.getfixturevalue
    with contextlib.ExitStack() as stack:
        if request.param == "cluster":
            need("node").outcome = by_loading
            app = App(need("kube"), need("namespace"), "orders", repository)
            subject = OnCluster(repository, app, need("new_controller")())
        else:
            laptop = Laptop(tmp_path / "laptop", runtime_libraries())
            subject = OnLaptop(repository, stack.enter_context(contextlib.closing(laptop)))
        subject.first = subject.push("one")
        subject.create()
        subject.serves(subject.first, "one")
        yield subject
