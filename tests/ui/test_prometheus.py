"""Charts from a real Prometheus."""

import contextlib
import re
import subprocess
import time

import pytest

from reconciler.client.errors import ClientError
from reconciler.client.traffic.prometheus import Prometheus
from tests.servers.programs import require
from tests.waiting import eventually

NOW = int(time.time()) // 3600 * 3600
HISTOGRAMS = {"orders": ("seconds", 0.1, 0.2), "refunds": ("miliseconds", 100, 200)}


def history():
    """Ten minutes of two calls a second, each of 0.1 to 0.2 s, of which a quarter fail."""

    def series(name, pod, rate, labels=""):
        head = f'{name}{{namespace="shop",pod="{pod}-7c9d8f6b5-x2x4z"{labels}}}'
        return [f"{head} {rate * second} {NOW - 600 + second}" for second in range(0, 601, 15)]

    lines = series("function_calls_total", "orders-pr-7", 100)
    for pod, (unit, low, high) in HISTOGRAMS.items():
        lines += series("function_calls_total", pod, 2) + series(
            "function_failures_total", pod, 0.5
        )
        for bound, rate in ((low, 0), (high, 2), ("+Inf", 2)):
            lines += series(f"function_duration_{unit}_bucket", pod, rate, f',le="{bound}"')
    return "\n".join([*lines, "# EOF\n"])


@contextlib.contextmanager
def prometheus_with_history(folder):
    (folder / "history").write_text(history())
    (folder / "prometheus.yml").write_text("")
    load = [require("promtool"), "tsdb", "create-blocks-from", "openmetrics", "history", "data"]
    subprocess.run(load, cwd=folder, check=True, capture_output=True)
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    command = [require("prometheus"), *flags, "--web.listen-address=127.0.0.1:0"]
    log = folder / "log"
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stderr=output) as server:
        try:
            eventually(lambda: "ready to receive" in log.read_text())
            yield (
                "http://" + eventually(lambda: re.search(r"127.0.0.1:[1-9]\d*", log.read_text()))[0]
            )
        finally:
            server.kill()


def test_a_function_s_traffic_is_read_in_either_language(tmp_path):
    with prometheus_with_history(tmp_path) as url:
        for name in HISTOGRAMS:
            first, *_, last = Prometheus(f"{url}/").points("shop", name, NOW, 3600)
            assert first[1:] == (None,) * 4
            assert last[1:] == pytest.approx((2, 0.5, 0.15, 0.195))
        with pytest.raises(ClientError, match=r"\*\*\*@127.* answered 404"):
            Prometheus(f"{url.replace('//', '//me:hunter2@')}/x").points("shop", "a", NOW, 3600)
