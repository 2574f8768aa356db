"""Whether the cluster's CRDs suit this release. An older one would silently prune status.

They are read from the OpenAPI document, which every account may read: a controller that is
confined to namespaces needs no right to CRDs.
"""

from http import HTTPStatus

from reconciler.api.crd import outdated
from reconciler.api.model import Json
from reconciler.cluster.kinds import ENVIRONMENT, FUNCTION, FUNCTION_SET
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import HTTP_ROUTE, Kind

REMEDY = (
    "Run `helm upgrade --install` with this release's chart, or "
    "`kubectl apply --server-side --force-conflicts -f chart/templates/crds`"
)


def crd_problem(kube: Kube, *, with_gateway: bool = False) -> str | None:
    """What is wrong and what to do about it, or None."""
    for kind in (FUNCTION, ENVIRONMENT, FUNCTION_SET):
        installed = _published(kube, kind)
        if installed is None:
            return f"The cluster has no CRD for {kind.name} in {kind.api_version}. {REMEDY}"
        if kind is FUNCTION and (missing := outdated(installed)):
            return f"The Function CRD is outdated: it lacks {missing}. {REMEDY}"
    if with_gateway and _published(kube, HTTP_ROUTE) is None:
        return (
            "The cluster has no CRD for HTTPRoute. Install the Gateway API, or unset routes.gateway"
        )
    return None


def _published(kube: Kube, kind: Kind) -> Json | None:
    """The part of a CRD that can be told from what the API server publishes."""
    try:
        document = kube.request("GET", f"/openapi/v3/apis/{kind.api_version}")
    except ApiError as error:
        if error.status == HTTPStatus.NOT_FOUND:
            return None
        raise
    group, version = kind.api_version.split("/")
    identity = {"group": group, "version": version, "kind": kind.name}
    for schema in document["components"]["schemas"].values():
        if identity in schema.get("x-kubernetes-group-version-kind", ()):
            marker = f"/{kind.plural}/{{name}}/"
            served = {
                "name": version,
                "served": True,
                "subresources": [path.partition(marker)[2] for path in document["paths"]],
                "schema": {"openAPIV3Schema": schema},
            }
            return {"spec": {"versions": [served]}}
    return None
