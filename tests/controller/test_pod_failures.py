"""What the cluster tells the engine of smoke tests, deaths and calls, and what it keeps of them."""

import pytest

from reconciler.cluster.serving.observation import instance_of
from reconciler.cluster.storage.last_output import read_last_output
from reconciler.cluster.trial.step import result_of
from reconciler.cluster.watching import trim
from reconciler.kube.client import Kube
from tests.kube import NAMESPACE, POD
from tests.servers.node import by_compiling, smoke_tests_ended
from tests.waiting import eventually

SMOKE = {"smokeTests": [{"path": "/price", "contains": "$(HOME)"}]}
DIED = {
    "exitCode": 1,
    "reason": "Error",
    "startedAt": "2026-01-01T00:00:00Z",
    "finishedAt": "2026-01-01T00:00:20Z",
}
RUNNING = {"running": {"startedAt": "2026-01-01T00:00:21Z"}}


def smoke_tests_end(code):
    """An outcome for the node. With no code, the tests never end."""

    def outcome(pod, files):
        if pod["spec"]["restartPolicy"] != "Never":
            return by_compiling(pod, files)
        return code is not None and smoke_tests_ended(code)

    return outcome


def test_smoke_tests_run_once_in_a_restricted_pod_that_the_service_passes_over(
    new_app, controller, control_plane, node, kube, namespace
):
    restricted = {"pod-security.kubernetes.io/enforce": "restricted"}
    kube.patch(*NAMESPACE, namespace, None, {"metadata": {"labels": restricted}})
    node.outcome = smoke_tests_end(0)
    app = new_app().deploy("one", rollout=SMOKE)
    candidates = app.candidate_names

    eventually(lambda: not candidates())
    node.outcome = smoke_tests_end(None)
    commit = app.push("two")
    (first,) = eventually(candidates)
    labels = kube.get(*POD, first, namespace)["metadata"]["labels"]
    assert not app.service()["spec"]["selector"].items() <= labels.items()

    kube.delete(*POD, first, namespace)
    eventually(lambda: candidates() - {first})
    node.outcome = smoke_tests_end(0)
    app.wait_for_commit(commit)
    eventually(lambda: not candidates())
    app.scale(2)
    eventually(lambda: len(app.pods()) == 2)
    writes = [each[:2] for each in control_plane.writes(controller.user)]
    assert writes.count(("create", "pods")) == 3


def test_the_last_words_of_a_failed_pod_outlive_it(app, control_plane):
    pods = app.pod_names()

    broken = app.push({"handler.py": "def main(:\n"})

    app.wait_for_condition("Stalled")
    eventually(lambda: app.pod_names() == pods)
    output = read_last_output(Kube.connect(str(control_plane.kubeconfig)), app.namespace, app.name)
    assert (output.revision, output.container) == (broken, "function")
    assert "SyntaxError" in output.text
    assert output.pod not in pods


@pytest.mark.parametrize(
    ("state", "last", "restarts", "is_evicted", "deaths"),
    [
        (RUNNING, None, 0, False, 0),
        ({"terminated": DIED}, None, 0, False, 1),
        (RUNNING, DIED, 1, False, 1),
        ({"waiting": {"reason": "CrashLoopBackOff"}}, DIED, 1, False, 2),
        ({"terminated": DIED}, None, 0, True, 0),
        (RUNNING, DIED | {"reason": "Unknown", "exitCode": 255}, 1, False, 0),
    ],
)
def test_neither_an_eviction_nor_a_nodes_restart_is_a_death(
    state, last, restarts, is_evicted, deaths
):
    server = {"name": "function", "state": state, "restartCount": restarts}
    status = {
        "conditions": [{"type": "DisruptionTarget", "status": str(is_evicted)}],
        "containerStatuses": [server | {"lastState": {"terminated": last} if last else {}}],
    }
    pod = trim.pod({"metadata": {"name": "a"}, "spec": {}, "status": status})

    instance = instance_of(pod, None, None)

    assert instance.deaths == deaths
    assert (instance.last_death and instance.last_death.lasted) == (20 if deaths else None)


def ended(name, code, reason="Error"):
    return {"name": name, "state": {"terminated": {"exitCode": code, "reason": reason}}}


@pytest.mark.parametrize(
    ("phase", "containers", "reason", "is_to_blame"),
    [
        ("Running", [ended("function", 65)], "HandlerFailed", True),
        ("Running", [ended("function", 137, "OOMKilled")], "OutOfMemory", True),
        ("Failed", [ended("function", 1), ended("smoke-tests", 65)], "CrashLooping", True),
        ("Running", [ended("smoke-tests", 137, "OOMKilled")], "OutOfMemory", False),
        ("Failed", [ended("install", 1)], "InstallFailed", False),
        ("Failed", [ended("install", 65)], "DependenciesRefused", True),
        ("Failed", [], "ContainerFailed", False),
        ("Pending", [], "RolloutTimedOut", False),
    ],
)
def test_who_is_to_blame_for_a_candidate_that_fails(phase, containers, reason, is_to_blame):
    metadata = {"name": "a", "creationTimestamp": "2020-01-01T00:00:00Z"}
    status = {"phase": phase, "containerStatuses": containers}
    pod = trim.pod({"metadata": metadata, "spec": {}, "status": status})

    passed, fault = result_of(pod, {"spec": {"containers": [{}]}}, now=2e9)

    assert (passed, fault.reason, fault.transient) == (False, reason, not is_to_blame)
