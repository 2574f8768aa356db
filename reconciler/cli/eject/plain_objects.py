"""Plain Kubernetes objects that run an ejected Function as its own did. All is pure."""

from collections.abc import Iterable

from reconciler.api.function.spec import Function
from reconciler.api.function.variables import handler_variables
from reconciler.api.labels import CONTAINER, SCHEDULE, selector
from reconciler.api.model import Json
from reconciler.api.runtimes import BUILT_IN, PORT
from reconciler.cli.eject.building import unbranded
from reconciler.cli.eject.serving import Serving
from reconciler.cluster.pod.inputs import config_maps_used, secrets_used

_NAME = "app.kubernetes.io/name"
_PYTHON_IMAGE = f"python:{BUILT_IN['python312'].version}-slim"
_POD_FIELDS = (
    "serviceAccountName",
    "automountServiceAccountToken",
    "enableServiceLinks",
    "securityContext",
    "terminationGracePeriodSeconds",
    "imagePullSecrets",
    "nodeSelector",
    "tolerations",
    "affinity",
)
_CONTAINER_FIELDS = ("envFrom", "ports", "resources", "securityContext", "lifecycle")
_PROBES = ("startupProbe", "readinessProbe", "livenessProbe")
_OF_THE_SOURCE = ("sources", "bundle")


def objects_of(serving: Serving, image: str) -> list[Json]:
    """They name no namespace, so that they can be tried beside the Function."""
    function = serving.function
    name = function.metadata.name
    ports = [{"name": "http", "port": 80, "targetPort": PORT}]
    service = {"selector": {_NAME: name}, "ports": ports}
    return [
        _object(function, "apps/v1", "Deployment", name, _deployment(serving, image)),
        _object(function, "v1", "Service", name, service),
        *(
            _object(function, "batch/v1", "CronJob", job["metadata"]["name"], _cron_job(name, job))
            for job in serving.cron_jobs
        ),
    ]


def needs_of(function: Function) -> list[str]:
    """The objects that the pods refer to."""
    spec = function.spec
    claims = (volume.persistent_volume_claim for volume in spec.volumes or ())
    needs = {
        *(f"Secret {name}" for name in secrets_used(function)),
        *(f"ConfigMap {name}" for name in config_maps_used(function)),
        *(f"PersistentVolumeClaim {claim.claim_name}" for claim in claims if claim),
        *([f"ServiceAccount {spec.service_account_name}"] if spec.service_account_name else []),
    }
    return sorted(needs)


def _object(function: Function, api_version: str, kind: str, name: str, spec: Json) -> Json:
    metadata = {"name": name, "labels": function.metadata.labels | {_NAME: function.metadata.name}}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def _deployment(serving: Serving, image: str) -> Json:
    function, live = serving.function, serving.deployment["spec"]
    own_labels, pod = {_NAME: function.metadata.name}, live["template"]["spec"]
    old = next(each for each in pod["containers"] if each["name"] == CONTAINER)
    mounts = [each for each in old["volumeMounts"] if each["name"] not in _OF_THE_SOURCE]
    mounted = {mount["name"] for mount in mounts}
    container = {
        "name": CONTAINER,
        "image": image,
        "env": _variables(serving, old["env"]),
        "volumeMounts": mounts,
        **_only(old, _CONTAINER_FIELDS + _PROBES),
    }
    if command := function.spec.command:  # here, where Kubernetes expands its variables
        container["args" if serving.code else "command"] = command
    spec = {
        "containers": [container],
        "volumes": [volume for volume in pod["volumes"] if volume["name"] in mounted],
        **_only(pod, _POD_FIELDS),
    }
    if constraints := pod.get("topologySpreadConstraints"):
        ours = {"labelSelector": {"matchLabels": own_labels}}
        spec["topologySpreadConstraints"] = [
            each | ours
            if each.get("labelSelector") == {"matchLabels": selector(function)}
            else each
            for each in constraints
        ]
    metadata = {"labels": function.spec.labels | own_labels}
    if function.spec.annotations:
        metadata["annotations"] = function.spec.annotations
    return {
        "replicas": function.spec.replicas,
        "selector": {"matchLabels": own_labels},
        "strategy": live["strategy"],
        "template": {"metadata": metadata, "spec": spec},
    }


def _variables(serving: Serving, variables: Iterable[Json]) -> list[Json]:
    own = {variable.name for variable in serving.function.spec.env}
    dropped: set[str] = set()
    if code := serving.code:  # the image sets these
        spec, language = serving.function.spec, code.runtime.language
        defaults, fixed = handler_variables(spec, code.revision, language, "")
        own -= fixed.keys()
        dropped = {*defaults, *fixed} - {"PORT"}
    namespace = {"valueFrom": {"fieldRef": {"fieldPath": "metadata.namespace"}}}
    return [
        {"name": name, **namespace} if name in {"SERVICE_NAMESPACE"} - own else variable
        for variable in variables
        if (name := variable["name"]) in own or (variable.get("value") and name not in dropped)
    ]


def _cron_job(name: str, live: Json) -> Json:
    job = live["spec"]["jobTemplate"]["spec"]
    pod = job["template"]["spec"]
    old = pod["containers"][0]
    container = {
        "name": old["name"],
        "image": _PYTHON_IMAGE,
        "command": [*map(unbranded, old["command"][:-1]), f"http://{name}/"],
        **_only(old, ("env", *_CONTAINER_FIELDS)),
    }
    template = {
        "metadata": {"labels": {"schedule": live["metadata"]["labels"][SCHEDULE]}},
        "spec": {"containers": [container], **_only(pod, ("restartPolicy", *_POD_FIELDS))},
    }
    return {**live["spec"], "jobTemplate": {"spec": job | {"template": template}}}


def _only(obj: Json, fields: Iterable[str]) -> Json:
    return {field: obj[field] for field in fields if field in obj}
