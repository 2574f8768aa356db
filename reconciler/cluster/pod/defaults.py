"""The security, resources and placement that all of a Function's pods have in common."""

from reconciler.api.function.spec import Function
from reconciler.api.kubernetes.resources import PROFILES, parse_quantity
from reconciler.api.labels import selector
from reconciler.api.model import Json
from reconciler.cluster.settings import FunctionPods

NATIVE_SIDECAR = {"sidecar.istio.io/nativeSidecar": "true"}

FIXED_IDS: Json = {
    "runAsUser": 1000,
    "runAsGroup": 1000,
    "fsGroup": 1000,
    "supplementalGroups": [1000],
}
POD_SECURITY: Json = {"seccompProfile": {"type": "RuntimeDefault"}}
CONTAINER_SECURITY: Json = {
    "privileged": False,
    "capabilities": {"drop": ["ALL"]},
    "readOnlyRootFilesystem": True,
    "allowPrivilegeEscalation": False,
    "runAsNonRoot": True,
}
# On a single pod too, or scaling would change the template. Outgoing pods are not counted.
_SOFT_SPREAD = {
    "maxSkew": 1,
    "topologyKey": "kubernetes.io/hostname",
    "whenUnsatisfiable": "ScheduleAnyway",
    "matchLabelKeys": ["pod-template-hash"],
}


def pod_security(function: Function, defaults: FunctionPods) -> Json:
    own = function.spec.pod_security_context
    ids = FIXED_IDS if defaults.fixed_ids else {}
    return {**ids, **POD_SECURITY, **(own.to_json() if own else {})}


def container_security(function: Function) -> Json:
    own = function.spec.container_security_context
    return {**CONTAINER_SECURITY, **(own.to_json() if own else {})}


def resources_of(function: Function, defaults: FunctionPods) -> tuple[str, Json]:
    """The name of the profile, as status gives it, and the requirements."""
    configuration = function.spec.resource_configuration
    own = configuration.function if configuration else None
    if own and own.resources:
        return "custom", own.resources.to_json()
    if profile := (own and own.profile) or defaults.profile:
        return profile, PROFILES[profile]
    return "default", defaults.resources


def build_resources_of(function: Function, defaults: FunctionPods) -> Json:
    """A build may need far more memory than its server. Resources that were chosen stay."""
    configuration = function.spec.resource_configuration
    if configuration and configuration.build and configuration.build.resources:
        return configuration.build.resources.to_json()
    name, resources = resources_of(function, defaults)
    limits, least = resources.get("limits", {}), defaults.build_memory_limit
    if name != "default" or not least or "memory" not in limits:
        return resources
    memory = max(limits["memory"], least, key=parse_quantity)
    return resources | {"limits": limits | {"memory": memory}}


def image_fields(image: str, defaults: FunctionPods) -> Json:
    policy = defaults.image_pull_policy
    return {"image": image, "imagePullPolicy": policy} if policy else {"image": image}


def placement(function: Function, defaults: FunctionPods) -> Json:
    spec = function.spec
    fields = {
        "tolerations": defaults.tolerations + [each.to_json() for each in spec.tolerations or ()],
        "nodeSelector": defaults.node_selector | (spec.node_selector or {}),
        "imagePullSecrets": defaults.image_pull_secrets,
    }
    # Service links would put a variable for every Service of the namespace in each container.
    return {"enableServiceLinks": False, **{name: set_ for name, set_ in fields.items() if set_}}


def spread(function: Function, defaults: FunctionPods) -> list[Json]:
    own = [constraint.to_json() for constraint in function.spec.topology_spread_constraints or ()]
    return [
        {"labelSelector": {"matchLabels": selector(function)}, **constraint}
        for constraint in own or defaults.topology_spread_constraints or [_SOFT_SPREAD]
    ]
