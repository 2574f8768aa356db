import contextlib

import pytest

from tests.sleep.harness import SleepCluster


@pytest.fixture
def new_cluster(control_plane, namespace, git_server, workload_controllers, tmp_path):
    """Takes the chart's values."""
    with contextlib.ExitStack() as stack:
        repository = git_server.create("functions")
        yield lambda **values: stack.enter_context(
            SleepCluster(control_plane, namespace, repository, tmp_path, **values)
        )


@pytest.fixture
def cluster(new_cluster):
    return new_cluster()
