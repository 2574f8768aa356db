import contextlib

import pytest

from tests.sleep.stage import Stage


@pytest.fixture
def new_stage(control_plane, namespace, git_server, workload_controllers, tmp_path):
    """Takes the chart's values."""
    with contextlib.ExitStack() as stack:
        repository = git_server.create("functions")
        yield lambda **values: stack.enter_context(
            Stage(control_plane, namespace, repository, tmp_path, **values)
        )


@pytest.fixture
def stage(new_stage):
    return new_stage()
