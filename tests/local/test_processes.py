"""Handlers' processes come back when they die, and never outlive gitfn."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from reconciler.local.replicas.replica import restart_delay
from tests.local.harness import function, inline, is_running, saying
from tests.waiting import eventually

PARENT = {
    "handler.py": """
import json, os, subprocess, sys, time

helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])

def main(event, context):
    request = event["extensions"]["request"]
    if request.path == "/crash":
        os._exit(3)
    if gate := request.query.getunicode("gate"):
        print("waiting")
        while not os.path.exists(os.path.join(os.environ["FOLDER"], gate)):
            time.sleep(0.01)
    return json.dumps([os.getpid(), helper.pid])
"""
}


@pytest.fixture
def run(laptop):
    env = [{"name": "FOLDER", "value": str(laptop.folder)}]
    return laptop.run(function("parent", inline(PARENT), env=env))


def all_ended(pids):
    return not any(map(is_running, pids))


def test_a_crashed_process_is_started_again(run):
    before = run.serving("parent").json

    assert run.call("/parent/crash").status == 502

    run.prints("parent +error: the process exited with code 3; starting it again")
    assert run.serving("parent").json != before
    run.condition("parent", "Ready", "True")
    eventually(lambda: all_ended(before))


def test_callers_of_a_process_that_keeps_crashing_are_told_why(run):
    run.serving("parent")

    reply = run.until(lambda: "code 3" in (reply := run.call("/parent/crash")).text and reply)

    assert reply.status == 503
    assert reply.text.endswith("the process exited with code 3\n")


def test_ctrl_c_finishes_requests_and_leaves_no_child(laptop, run):
    pids = run.serving("parent").json

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(run.call, "/parent?gate=gate")
        run.prints(r"\| waiting")
        run.interrupt()
        run.prints("Stopping")
        (laptop.folder / "gate").touch()
        assert slow.result().json == pids

    assert run.exit_code() == 0
    assert not is_running(pids[0])
    eventually(lambda: all_ended(pids))
    assert "Traceback" not in run.output
    assert not (laptop.state / "replicas").exists()


def test_a_second_ctrl_c_does_not_wait(run):
    pids = run.serving("parent").json

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(run.call, "/parent?gate=never")
        run.prints(r"\| waiting")
        run.interrupt()
        run.prints("Stopping")
        run.interrupt()
        assert run.exit_code() == -signal.SIGINT
        assert isinstance(slow.exception(), ConnectionError)

    eventually(lambda: all_ended(pids))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_a_killed_gitfn(run, number):
    pids = run.serving("parent").json

    os.kill(run.process.pid, number)

    assert run.exit_code() == (0 if number == signal.SIGTERM else -number)
    eventually(lambda: all_ended(pids))


def test_a_function_stops_at_zero_replicas_and_when_it_leaves_the_manifests(laptop):
    other = function("other", inline(saying("other")))
    run = laptop.run(function("parent", inline(PARENT)), other)
    pids = run.serving("parent").json

    laptop.write(function("parent", inline(PARENT), replicas=0), other)
    run.condition("parent", "Ready", "True", "ScaledToZero")
    assert run.call("/parent").status == 503
    eventually(lambda: all_ended(pids))

    laptop.write(function("parent", inline(PARENT)), other)
    pids = run.serving("parent").json
    laptop.write(other)
    eventually(lambda: all_ended(pids))
    reply = run.call("/parent")
    assert (reply.status, reply.text) == (404, "No Function has this path. Functions: /other\n")
    run.answers("other", "other")


@pytest.mark.parametrize(
    ("last", "uptime", "delay"), [(0, 0, 0.25), (0.25, 9, 0.5), (16, 0, 30), (30, 11, 0.25)]
)
def test_the_wait_for_a_restart_doubles_until_a_process_stays_up(last, uptime, delay):
    assert restart_delay(last, uptime) == delay
