"""The controller at rest, with a simulated pod for each of 5,000 Functions serving call reports."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from ipaddress import IPv4Address

from tests.bench.scale.call_reports import CallReports
from tests.bench.scale.fleet import INTERVAL_SECONDS, MANY, WORKERS, Fleet, PeakMemory, wait_long
from tests.kube import DEPLOYMENT, FUNCTION, POD, condition
from tests.servers.node import running

FIRST_ADDRESS = IPv4Address("127.1.0.1")
COUNTS = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")


def test_at_rest_with_call_reports(tmp_path, report):
    def every_other_is_busy(address):
        return 100 * (int(IPv4Address(address)) % 2)

    with Fleet(tmp_path) as fleet, CallReports(every_other_is_busy) as pods:
        fleet.controller.settings["probation"] = "1s"
        fleet.add_functions(MANY)
        fleet.deploy_all()
        start_pods(fleet.kube, fleet.namespace)
        wait_long(lambda: len(pods.asked) == MANY)
        wait_long(lambda: all_are_proven(fleet), every=10)
        fleet.wait_for_rest()

        writes, cpu, asked = len(fleet.writes()), fleet.cpu_seconds(), pods.asked.total()
        with PeakMemory(fleet.controller) as memory:
            time.sleep(INTERVAL_SECONDS)

        share = (fleet.cpu_seconds() - cpu) / INTERVAL_SECONDS * 100
        report.figure(f"at rest with {MANY} pods, CPU", share, "% of a core", at_most=20)
        report.figure("memory", memory.megabytes, "MB", at_most=300)
        report.figure("API writes", len(fleet.writes()) - writes, "", at_most=0)
        readings = (pods.asked.total() - asked) / MANY
        report.figure("reports read from each pod in a minute", readings, "", at_least=0.9)


def start_pods(kube, namespace):
    """As Kubernetes and a node would, which at this size would take them an hour."""

    def start(number, deployment):
        name, template = deployment["metadata"]["name"], deployment["spec"]["template"]
        pod = {"apiVersion": "v1", "kind": "Pod", "spec": template["spec"]}
        kube.create({**pod, "metadata": {**template["metadata"], "name": name}}, namespace)
        status = running() | {"podIP": str(FIRST_ADDRESS + number)}
        since = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        status["containerStatuses"][0]["state"] = {"running": {"startedAt": since}}
        kube.patch(*POD, name, namespace, {"status": status}, subresource="status")
        settled = {"observedGeneration": 1, **dict.fromkeys(COUNTS, 1)}
        kube.patch(*DEPLOYMENT, name, namespace, {"status": settled}, subresource="status")

    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(start, range(MANY), kube.list(*DEPLOYMENT, namespace)))


def all_are_proven(fleet):
    functions = fleet.kube.list(*FUNCTION, fleet.namespace)
    return all(condition(each, "Proven").get("status") == "True" for each in functions)
