"""Taking over a Deployment from Kyma's controller, and giving it back."""

import json
import re

from reconciler.api.function.status import Inherited
from reconciler.api.kubernetes.resources import PROFILES
from reconciler.api.labels import COMMIT
from reconciler.api.model import Json
from reconciler.cluster.pod.template import template_hash
from reconciler.kube.drift import matches

ORIGINAL = "gitfn.dev/kyma-spec"
"""The Deployment's spec as Kyma's controller left it, kept until a pod of ours has served."""


def is_kymas(deployment: Json) -> bool:
    return template_hash(deployment["spec"]["template"]) is None


def inheritance(function_status: Json, deployment: Json) -> Inherited:
    """What Kyma ran. It writes status only for a ready Function, so the Deployment counts too."""
    pod = deployment["spec"]["template"]["spec"]
    commits = [
        function_status.get("gitRepository", {}).get("commit"),
        *(
            variable.get("value")
            for container in pod.get("initContainers", [])
            for variable in container.get("env", [])
            if variable["name"] == "APP_REPOSITORY_COMMIT"
        ),
    ]
    resources = pod["containers"][0].get("resources")
    profiles = [
        function_status.get("functionResourceProfile"),
        *(name for name, profile in PROFILES.items() if matches(resources, profile)),
    ]
    return Inherited(
        commit=next(
            (c.lower() for c in commits if c and re.fullmatch(r"(?i)[0-9a-f]{40}", c)), None
        ),
        profile=next((name for name in profiles if name in PROFILES), None),
    )


def with_original(wanted: Json, live: Json | None, *, has_served: bool) -> Json:
    """Record Kyma's spec when it is replaced, and drop the record once ours has served."""
    annotations = dict(wanted["metadata"]["annotations"])
    if live and is_kymas(live):
        annotations[ORIGINAL] = json.dumps(live["spec"], separators=(",", ":"), ensure_ascii=False)
    elif has_served:
        annotations.pop(ORIGINAL, None)
    return {**wanted, "metadata": {**wanted["metadata"], "annotations": annotations}}


def as_kyma_left_it(live: Json, replicas: int) -> Json:
    """The Deployment with Kyma's template again, so it returns to the pods that still run."""
    annotations = dict(live["metadata"].get("annotations", {}))
    spec = live["spec"]
    if original := annotations.pop(ORIGINAL, None):
        spec = json.loads(original)
        annotations.pop(COMMIT, None)
    return {
        "metadata": {**live["metadata"], "annotations": annotations},
        "spec": {**spec, "replicas": replicas},
    }
