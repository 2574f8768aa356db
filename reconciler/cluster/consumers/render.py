"""The Deployment of the one pod that consumes a Function's triggers."""

from collections.abc import Mapping

from reconciler.api.function.spec import Function
from reconciler.api.function.triggers import Subscription
from reconciler.api.labels import CONSUMER_CONTAINER, RESOURCE, UUID, Role, child_metadata, identity
from reconciler.api.model import Json, fingerprint
from reconciler.cluster.pod import defaults as pod_defaults
from reconciler.cluster.pod.scripts import literal
from reconciler.cluster.settings import ControllerSettings
from reconciler.triggers.protocol import (
    PLAN_VARIABLE,
    REPORT_PATH,
    REPORT_PORT,
    SECRETS_FOLDER,
    ConsumerPlan,
)

PLAN = "gitfn.dev/consumer-plan"
"""An annotation, which tells a pod of the present triggers from one of earlier ones."""

_READABLE_LENGTH = 63 - len("-triggers-123456")
_GRACE_SECONDS = 45


def plan_hash(function: Function) -> str:
    """Of the triggers as the spec has them, so that a client can work it out too."""
    metadata, triggers = function.metadata, tuple(function.spec.triggers)
    plan = ConsumerPlan(
        namespace=metadata.namespace, function=metadata.name, url=_url(function), triggers=triggers
    )
    return fingerprint(metadata.uid, _text(plan))


def plan_of(function: Function, subscriptions: Mapping[str, Subscription]) -> ConsumerPlan:
    return ConsumerPlan.of(function, subscriptions, _url(function))


def consumer_deployment(
    function: Function,
    plan: ConsumerPlan,
    settings: ControllerSettings,
    live: Json | None,
    *,
    replicas: int,
    roll: bool,
) -> Json:
    labels = {**identity(function), RESOURCE: Role.CONSUMER.value}
    # With no UID in its selector, a restored Deployment can be kept.
    selector = {key: value for key, value in labels.items() if key != UUID}
    theirs = live["spec"]["template"]["metadata"] if live else {}  # as `kubectl rollout restart`
    annotations = {**pod_defaults.NATIVE_SIDECAR, PLAN: plan_hash(function)}
    pod_metadata = {
        "labels": {**theirs.get("labels", {}), **labels},
        "annotations": {**theirs.get("annotations", {}), **annotations},
    }
    template = {"metadata": pod_metadata, "spec": _pod(function, plan, settings)}
    return {
        "metadata": live["metadata"] if live else child_metadata(function, _name(function), labels),
        "spec": {
            **(live["spec"] if live else {"selector": {"matchLabels": selector}}),
            "replicas": replicas,
            # Two at once would only take the partitions from each other.
            "strategy": {"type": "Recreate"},
            "revisionHistoryLimit": 0,
            "template": live["spec"]["template"] if live and not roll else template,
        },
    }


def _name(function: Function) -> str:
    """The hash keeps it from the name of a Function NAME-triggers."""
    name = function.metadata.name
    return f"{name[:_READABLE_LENGTH].rstrip('-')}-triggers-{fingerprint(name)[:6]}"


def _url(function: Function) -> str:
    return f"http://{function.metadata.name}.{function.metadata.namespace}.svc/"


def _text(plan: ConsumerPlan) -> str:
    return plan.model_dump_json(by_alias=True, exclude_defaults=True)


def _pod(function: Function, plan: ConsumerPlan, settings: ControllerSettings) -> Json:
    defaults = settings.function_pods
    names = sorted({name for each in function.spec.triggers if (name := each.kafka.secret_name)})
    secrets = {f"secret-{number}": name for number, name in enumerate(names)}
    probe = {"httpGet": {"path": REPORT_PATH, "port": REPORT_PORT}, "timeoutSeconds": 10}
    container = {
        "name": CONSUMER_CONTAINER,
        **pod_defaults.image_fields(settings.consumers.image, defaults),
        "command": ["gitfn", "consumer"],
        "env": [{"name": PLAN_VARIABLE, "value": literal(_text(plan))}],
        "startupProbe": {**probe, "periodSeconds": 1, "failureThreshold": 120},
        "livenessProbe": {**probe, "periodSeconds": 20, "failureThreshold": 3},
        "resources": settings.consumers.resources,
        "securityContext": pod_defaults.CONTAINER_SECURITY,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "volumeMounts": [
            {"name": volume, "mountPath": f"{SECRETS_FOLDER}/{name}", "readOnly": True}
            for volume, name in secrets.items()
        ],
    }
    return {
        "containers": [container],
        # Optional, so that one missing Secret stops no other trigger.
        "volumes": [
            {"name": volume, "secret": {"secretName": name, "optional": True}}
            for volume, name in secrets.items()
        ],
        "automountServiceAccountToken": False,
        "terminationGracePeriodSeconds": _GRACE_SECONDS,
        "securityContext": pod_defaults.pod_security(function, defaults),
        **pod_defaults.placement(function, defaults),
    }
