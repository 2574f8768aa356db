"""Waking a Function without the controller, as the activator and `gitfn call` do."""

from http import HTTPStatus

from reconciler.api.labels import ACTIVATOR_MANAGER, SLICE_MANAGED_BY, UUID
from reconciler.cluster.sleep.render import SERVICE_NAME
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import DEPLOYMENT, ENDPOINT_SLICE

_ATTEMPTS = 10


def wake_deployment(kube: Kube, namespace: str, name: str, uid: str, replicas: int) -> bool:
    """Give the Deployment of the Function `uid` replicas, if it has none. Raises ApiError."""
    path = DEPLOYMENT.path(namespace, name, "scale")
    for _ in range(_ATTEMPTS):
        scale = kube.request("GET", path)
        if f"{UUID}={uid}" not in scale["status"].get("selector", "").split(","):
            raise ApiError(HTTPStatus.NOT_FOUND, f"the Deployment {name} is not the Function's")
        if scale["spec"].get("replicas"):
            return False
        try:
            kube.request("PUT", path, {**scale, "spec": {"replicas": replicas}})
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
        else:
            return True
    raise ApiError(HTTPStatus.CONFLICT, f"the Deployment {name} keeps being changed")


def pods_in_service(kube: Kube, namespace: str, service: str) -> set[str]:
    """The names of those to which Kubernetes sends the Service's calls."""
    selector = f"{SERVICE_NAME}={service},{SLICE_MANAGED_BY}!={ACTIVATOR_MANAGER}"
    listed = kube.request("GET", ENDPOINT_SLICE.path(namespace), query={"labelSelector": selector})
    return {
        endpoint["targetRef"]["name"]
        for each in listed["items"]
        for endpoint in each.get("endpoints") or ()
        if endpoint["conditions"].get("ready") and "targetRef" in endpoint
    }
