import contextlib
import os
import signal

import pytest

from reconciler.api.runtimes import BUILT_IN
from reconciler.cluster.pod.runtime import built_in
from tests.store.harness import ControlPort, InitContainer, function_of

_TOOLS = {"python": ["python3", "pip"], "nodejs": ["node", "npm"]}


@pytest.fixture
def port(tmp_path):
    with ControlPort(tmp_path / "store") as started:
        yield started


@pytest.fixture
def new_pod(tmp_path, port, package_index):
    """`new_pod(files, runtime)` gives an init container that has not started."""
    pods = []

    def make(files, runtime="python312", *, tools=None, store_url=None, is_large=False, **spec):
        function = function_of(**spec)
        if isinstance(runtime, str):
            tools = tools or _TOOLS[BUILT_IN[runtime].language]
            runtime = built_in(function, runtime, {})
        pod = InitContainer(
            tmp_path / f"pod-{len(pods)}",
            port,
            files,
            runtime,
            function,
            tools=tools,
            store_url=port.url if store_url is None else store_url,
            is_large=is_large,
        )
        pod.mount("registry", package_index.settings)
        pods.append(pod)
        return pod

    yield make
    for pod in pods:
        with contextlib.suppress(AttributeError, ProcessLookupError):
            os.killpg(pod.process.pid, signal.SIGKILL)
            pod.process.wait()
