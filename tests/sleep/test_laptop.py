"""Sleep in `gitfn run`."""

import contextlib
import time

import pytest

from tests.e2e.load import call
from tests.local.harness import Laptop, function, git, inline, runtime_libraries, saying
from tests.sleep.callers import LARGE, calling, echo_handler, echoed, web_socket

SLEEPY = {"sleepAfter": "1s", "rollout": {"probation": "0s"}}


@pytest.fixture
def laptop(tmp_path):
    with contextlib.closing(Laptop(tmp_path / "laptop", runtime_libraries())) as laptop:
        yield laptop


def asleep(run, laptop, name="orders"):
    run.condition(name, "Running", "True", "Asleep")
    run.until(lambda: not list((laptop.state / "replicas").iterdir()))


def test_an_idle_process_is_stopped_and_calls_start_the_next(laptop):
    run = laptop.run(function("orders", inline(echo_handler()), **SLEEPY))
    port = run.ports[0]
    asleep(run, laptop)

    assert [run.call(f"/orders/{path}").text for path in ("healthz", "metrics")] == ["OK", ""]
    assert "gitfn_wakes_total 0.0" in run.control("/metrics").text
    reply = call("127.0.0.1", port, "/orders/a%2Fb", method="POST", body=LARGE, timeout=120)
    assert reply == echoed(1, "/orders/a%2Fb", LARGE)

    asleep(run, laptop)
    with calling("127.0.0.1", port, 10, "/orders/") as replies:
        expected = {echoed(count, "/orders/") for count in range(1, 11)}
        assert {each.result() for each in replies} == expected
    metrics = run.control("/metrics").text
    assert "gitfn_wakes_total 2.0" in metrics
    assert "gitfn_wake_duration_seconds_count 2.0" in metrics

    assert run.call("/orders/die").status == 502
    run.prints("starting it again")
    run.serving("orders")
    assert run.output.count("called /orders/die") == 1


def test_an_open_websocket_keeps_it_awake_and_probes_do_not(laptop):
    source = inline(echo_handler())
    run = laptop.run(function("orders", source, **SLEEPY), function("probed", source, **SLEEPY))
    run.serving("orders")

    def has_slept(times):
        return run.call("/probed/healthz") and run.output.count("starts with the next") >= times

    with web_socket(f"ws://127.0.0.1:{run.ports[0]}/orders") as exchange:
        before = run.output.count("starts with the next")
        for times in (1, 2):
            run.serving("probed")
            run.until(lambda: has_slept(before + times) or time.sleep(0.1))  # noqa: B023
        assert exchange("still here") == "still here"
        assert run.condition("orders", "Ready", "True", "Serving")

    asleep(run, laptop)


def test_commits_are_judged_during_sleep_and_a_failed_wake_is_a_503(laptop, git_server, tmp_path):
    repository, fuse = git_server.create("functions"), tmp_path / "fuse"
    guard = f"import os\nassert not os.path.exists({str(fuse)!r})\n"
    repository.commit({"handler.py": guard + saying("one")["handler.py"]})
    run = laptop.run(function("orders", git(repository), **SLEEPY))
    asleep(run, laptop)

    repository.commit({"handler.py": "def ("})
    run.condition("orders", "Stalled", "True", "HandlerFailed")
    assert run.call("/orders").text == "one"

    asleep(run, laptop)
    fuse.touch()
    reply = run.call("/orders")
    assert (reply.status, reply.headers["Retry-After"]) == (503, "5")
    assert "cannot start (HandlerFailed)" in reply.text

    repository.commit(saying("two"))
    run.answers("orders", "two")
