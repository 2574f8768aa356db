"""The pod in which a revision runs its smoke tests before it takes any traffic."""

import json
from importlib.resources import files

from reconciler.api.function.spec import Function
from reconciler.api.labels import RESOURCE, TESTER, Role, child_metadata
from reconciler.api.model import Json, fingerprint
from reconciler.api.runtimes import PORT
from reconciler.cluster.pod import deadlines
from reconciler.cluster.pod.helper import helper_container
from reconciler.cluster.pod.scripts import literal
from reconciler.cluster.pod.template import template_hash
from reconciler.cluster.settings import ControllerSettings

RUN = "gitfn.dev/smoke-run"
"""Tells a run of the tests from all others."""
_GRACE_SECONDS = 2
_SMOKE = files("reconciler.runtimes").joinpath("smoke.py").read_text()


def run_of(function: Function, template: Json, attempt: str) -> str:
    return fingerprint(template_hash(template), _tests(function), attempt)


def candidate_pod(
    function: Function, template: Json, run: str, settings: ControllerSettings
) -> Json:
    labels = {**template["metadata"]["labels"], RESOURCE: Role.CANDIDATE.value}
    metadata = child_metadata(function, "", labels)
    metadata["generateName"] = f"{function.metadata.name[:47]}-candidate-"
    metadata["annotations"] = {**template["metadata"]["annotations"], RUN: run}
    (server,) = template["spec"]["containers"]
    arguments = [str(PORT), str(deadlines.call_seconds(function)), _tests(function)]
    tester = helper_container(TESTER, settings, [*map(literal, [_SMOKE, *arguments])])
    spec = {
        **template["spec"],
        "containers": [{**server, "lifecycle": None}, tester],
        "restartPolicy": "Never",
        "terminationGracePeriodSeconds": _GRACE_SECONDS,
        "topologySpreadConstraints": None,
        # Never met, so not even a Service of the user's that selects its labels sends it a call.
        "readinessGates": [{"conditionType": "gitfn.dev/takes-traffic"}],
    }
    return {"metadata": metadata, "spec": spec}


def _tests(function: Function) -> str:
    policy = function.spec.rollout
    return json.dumps([test.to_json() for test in (policy.smoke_tests if policy else ())])
