"""The controller with 500 and with 5,000 Functions. BENCH_FUNCTIONS changes the larger number."""

import statistics
import time
from collections import Counter
from itertools import pairwise

from tests.bench.scale.fleet import (
    COMMIT,
    INTERVAL_SECONDS,
    MANY,
    PER_REPOSITORY,
    Fleet,
    PeakMemory,
    seconds_to_create,
    wait_long,
)
from tests.e2e.functions import answering
from tests.e2e.webhooks import Webhook
from tests.kube import DEPLOYMENT
from tests.waiting import eventually

DELIVERIES = 15


def test_scale(tmp_path, report):
    cpu_seconds = {}
    for count in (MANY // 10, MANY):
        with Fleet(tmp_path / str(count)) as fleet:
            fleet.add_functions(count)
            with PeakMemory(fleet.controller) as memory:
                seconds = fleet.deploy_all()
                fleet.wait_for_rest()
                cpu_seconds[count] = fleet.cpu_seconds()
                objects = fleet.objects()
                if count == MANY:
                    measure_rest(fleet, report, count // PER_REPOSITORY)
            report.figure(f"memory at {count}", memory.megabytes, "MB", at_most=250)
            if count == MANY:
                measure_relist(fleet, report)
                measure_restart(fleet, report, count // PER_REPOSITORY)
                measure_webhooks(fleet, report)
    floor = seconds_to_create(tmp_path / "bare", objects)
    report.ratio(f"deploying {MANY} / creating the objects, s", seconds, floor, at_most=2)
    report.ratio(f"CPU at {MANY} / at {MANY // 10}, s", *reversed(cpu_seconds.values()), at_most=15)


def measure_rest(fleet, report, repositories):
    writes, cpu, began = len(fleet.writes()), fleet.cpu_seconds(), time.monotonic()
    marks = [len(fleet.git.requests)]
    for tenth in range(1, 11):
        time.sleep(began + tenth * INTERVAL_SECONDS / 10 - time.monotonic())
        marks.append(len(fleet.git.requests))
    requests = Counter(each.path.split("/")[1] for each in fleet.git.requests[marks[0] : marks[-1]])
    busiest = max(after - before for before, after in pairwise(marks))

    report.figure("at rest, API writes", len(fleet.writes()) - writes, "", at_most=0)
    report.ratio(
        "at rest, git requests / repositories", requests.total(), repositories, at_most=1.01
    )
    report.ratio("at rest, busiest tenth / mean", busiest, requests.total() / 10, at_most=1.25)
    report.figure("at rest, CPU", (fleet.cpu_seconds() - cpu) / INTERVAL_SECONDS * 100, "%")


def measure_relist(fleet, report):
    """An API server that has restarted cannot resume a watch from before the last change."""
    plane, controller = fleet.plane, fleet.controller

    def lists():
        requests = plane.requests(controller.user)
        return Counter(each.resource for each in requests if each[::4] == ("list", 200))

    before = lists()
    with PeakMemory(controller) as memory:
        controller.pause()
        fleet.kube.new_namespace()
        plane.restart()
        controller.resume()
        kinds = ("functions", "secrets", "services", "deployments")
        wait_long(lambda: all((lists() - before)[kind] >= MANY // 250 for kind in kinds))
        fleet.wait_for_rest()
    report.figure("memory during a relist", memory.megabytes, "MB", at_most=320)


def measure_restart(fleet, report, repositories):
    writes, fetches = len(fleet.writes()), len(fleet.git.fetches)
    fleet.controller.stop()
    fleet.controller.start()
    wait_long(lambda: fleet.metric("gitfn_git_polls_total") >= repositories)
    fleet.wait_for_rest()
    report.figure("restart, API writes", len(fleet.writes()) - writes, "", at_most=0)
    report.figure("restart, fetches", len(fleet.git.fetches) - fetches, "", at_most=0)


def measure_webhooks(fleet, report):
    """The load is a new runtime image, which rolls every Function."""
    kube, namespace, controller = fleet.kube, fleet.namespace, fleet.controller
    hook = Webhook(kube, namespace)
    repository = fleet.add_repository("early", 1, interval="1h")

    def named_commit():
        deployment = kube.get(*DEPLOYMENT, "early-0", namespace)
        return deployment and deployment["metadata"]["annotations"][COMMIT]

    def seconds_to_update():
        time.sleep(0.2)
        commit = repository.commit({"early-0/handler.py": answering(time.time())["handler.py"]})
        began = time.perf_counter()
        assert hook.deliver(controller.url, repository.url) == (200, 1)
        eventually(lambda: named_commit() == commit, every=0.01)
        return time.perf_counter() - began

    wait_long(named_commit)
    at_rest = statistics.median(seconds_to_update() for _ in range(DELIVERIES))

    controller.stop()
    controller.settings["images"] = {"python312": "example.com/python:new"}
    controller.start()
    wait_long(lambda: hook.deliver(controller.url, repository.url) == (200, 1))
    busy = statistics.median(seconds_to_update() for _ in range(DELIVERIES))

    report.figure(
        "still queued after the last delivery", fleet.metric("gitfn_queue_depth"), "", at_least=1
    )
    report.ratio("delivery to Deployment, busy / at rest, s", busy, at_rest, at_most=3)


def test_a_push_to_a_monorepo(tmp_path, report):
    with Fleet(tmp_path) as fleet:
        count = MANY // 10
        repository = fleet.add_repository("all", count, interval="1h", rollOn="sourceChange")
        hook = Webhook(fleet.kube, fleet.namespace)
        fleet.deploy_all()
        fleet.wait_for_rest()
        rounds, requests = fleet.metric("gitfn_git_fetches_total"), len(fleet.git.requests)
        statuses = len(fleet.writes("update", "functions/status"))

        repository.commit({"all-7/handler.py": answering("changed")["handler.py"]})
        assert hook.deliver(fleet.controller.url, repository.url) == (200, count)
        wait_long(lambda: len(fleet.writes("update", "functions/status")) >= statuses + count)
        fleet.wait_for_rest()

        rolled = [write.name for write in fleet.writes("update", "deployments")]
        rounds = fleet.metric("gitfn_git_fetches_total") - rounds
        report.figure(f"rounds of fetching for {count} Functions", rounds, "", at_most=1)
        report.figure("git requests", len(fleet.git.requests) - requests, "")
        report.figure("Deployments updated", len(rolled), "", at_most=1)
        assert rolled == ["all-7"]
