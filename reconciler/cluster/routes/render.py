"""An Ingress or an HTTPRoute for each route, since annotations hold for a whole object."""

from reconciler.api.function.spec import Function
from reconciler.api.labels import FUNCTION_NAME, child_metadata, label
from reconciler.api.model import Json, fingerprint
from reconciler.cluster.routes.grants import GrantedRoute
from reconciler.cluster.settings import ParentGateway, RouteSettings
from reconciler.engine import Key
from reconciler.engine.route_claims import RouteClaim
from reconciler.kube.kinds import HTTP_ROUTE

ADDRESS = "gitfn.dev/route"
"""The host and the prefix that the object holds."""
CHART_KEYS = "gitfn.dev/chart-keys"
"""The annotations that came from the chart, which go when it drops them."""

_SERVICE_PORT = 80
_PREFIX = "X-Forwarded-Prefix"
_CHANGES = "requestHeaderModifier"


def object_name(function: Function, route: GrantedRoute) -> str:
    return f"{function.metadata.name}-{fingerprint(route.host, route.prefix)[:10]}"


def route_object(
    function: Function, route: GrantedRoute, settings: RouteSettings, live: Json | None
) -> Json:
    annotations = settings.profiles.get(route.profile or "", {})
    if settings.gateway:
        filters = _telling_of_prefix(settings.filters.get(route.profile or "", []), route.prefix)
        spec = _http_route(function, route, settings.gateway, filters)
    else:
        issuers = {"cluster-issuer": settings.tls.cluster_issuer, "issuer": settings.tls.issuer}
        annotations = {f"cert-manager.io/{k}": v for k, v in issuers.items() if v} | annotations
        spec = _ingress(function, route, settings)
    metadata = (
        live["metadata"] if live else child_metadata(function, object_name(function, route), {})
    )
    before = metadata.get("annotations", {})
    dropped = before.get(CHART_KEYS, "").split(",")
    others = {key: value for key, value in before.items() if key not in dropped}
    records = {ADDRESS: route.host + route.prefix, CHART_KEYS: ",".join(sorted(annotations))}
    return {"metadata": {**metadata, "annotations": others | annotations | records}, "spec": spec}


def claim_of(obj: Json) -> RouteClaim:
    metadata = obj["metadata"]
    host, slash, path = metadata.get("annotations", {}).get(ADDRESS, "").partition("/")
    owner = Key(metadata["namespace"], label(obj, FUNCTION_NAME) or "")
    return RouteClaim(metadata["creationTimestamp"], owner, host, slash + path)


def gateway_verdicts(http_route: Json, gateway: ParentGateway) -> dict[str, Json]:
    """The Gateway's conditions for the route as it is now, by type."""
    metadata = http_route["metadata"]
    return {
        condition["type"]: condition
        for parent in http_route.get("status", {}).get("parents") or ()
        if parent["parentRef"]["name"] == gateway.name
        and parent["parentRef"].get("namespace", metadata["namespace"]) == gateway.namespace
        for condition in parent.get("conditions", ())
        if condition.get("observedGeneration") in (None, metadata["generation"])
    }


def _ingress(function: Function, route: GrantedRoute, settings: RouteSettings) -> Json:
    backend = {"service": {"name": function.metadata.name, "port": {"number": _SERVICE_PORT}}}
    # By default, Traefik would take the prefix /api to hold /apix.
    matches = [("Exact", route.prefix)] if route.prefix else []
    paths = [
        {"pathType": kind, "path": path, "backend": backend}
        for kind, path in (*matches, ("Prefix", f"{route.prefix}/"))
    ]
    spec: Json = {"rules": [{"host": route.host, "http": {"paths": paths}}]}
    if settings.ingress_class_name:
        spec["ingressClassName"] = settings.ingress_class_name
    if settings.tls.is_on:
        # A host's routes share a certificate: authorities limit how often they issue the same one.
        secret = settings.tls.secret_name or f"gitfn-tls-{fingerprint(route.host)[:16]}"
        spec["tls"] = [{"hosts": [route.host], "secretName": secret}]
    return spec


def _telling_of_prefix(filters: list[Json], prefix: str) -> list[Json]:
    """A Gateway that takes the prefix off a path does not say so, and redirects would lose it."""
    paths = (each.get("urlRewrite", {}).get("path", {}) for each in filters)
    if not (prefix and any(path.get("replacePrefixMatch") in ("", "/") for path in paths)):
        return filters
    # A rule may have one such filter, and that one action for each header.
    changes: Json = next((each[_CHANGES] for each in filters if _CHANGES in each), {})
    named = [header["name"] for action in ("set", "add") for header in changes.get(action, ())]
    if _PREFIX.lower() in map(str.lower, [*named, *changes.get("remove", ())]):
        return filters
    changes = changes | {"set": [*changes.get("set", ()), {"name": _PREFIX, "value": prefix}]}
    ours = {"type": "RequestHeaderModifier", _CHANGES: changes}
    merged = [ours if _CHANGES in each else each for each in filters]
    return merged if ours in merged else [*filters, ours]


def _http_route(
    function: Function, route: GrantedRoute, gateway: ParentGateway, filters: list[Json]
) -> Json:
    """With the CRD's defaults spelled out, which would otherwise look like drift."""
    parent = {
        "group": HTTP_ROUTE.api_version.partition("/")[0],
        "kind": "Gateway",
        "name": gateway.name,
        "namespace": gateway.namespace,
        **({"sectionName": gateway.section_name} if gateway.section_name else {}),
    }
    service = {"group": "", "kind": "Service", "name": function.metadata.name}
    rule = {
        "matches": [{"path": {"type": "PathPrefix", "value": route.prefix or "/"}}],
        "backendRefs": [{**service, "port": _SERVICE_PORT, "weight": 1}],
        **({"filters": filters} if filters else {}),
    }
    return {"parentRefs": [parent], "hostnames": [route.host], "rules": [rule]}
