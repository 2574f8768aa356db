"""Keeps an Ingress or an HTTPRoute for each of a Function's routes.

A list with a route that cannot be had changes nothing, so callers keep the addresses that worked.
Only what the Function has lost its right to goes regardless.
"""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from reconciler.api.function.spec import Function
from reconciler.api.labels import Role
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.cluster.children import Children
from reconciler.cluster.pod.template import template_hash
from reconciler.cluster.routes.grants import GrantedRoute, granted_routes
from reconciler.cluster.routes.holders import RouteHolders
from reconciler.cluster.routes.render import claim_of, gateway_verdicts, object_name, route_object
from reconciler.cluster.serving import adoption
from reconciler.cluster.serving.diagnosis import is_ready
from reconciler.cluster.settings import RouteSettings
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, Problem
from reconciler.engine.platform import Routing
from reconciler.engine.route_claims import NOT_YET, RouteClaim
from reconciler.kube.client import Kube
from reconciler.kube.kinds import HTTP_ROUTE, INGRESS


class RouteKeeper:
    def __init__(
        self,
        kube: Kube,
        watches: Watches,
        settings: RouteSettings,
        deployment_of: Callable[[Function], Json | None],
    ) -> None:
        self._settings = settings
        self._watches = watches
        self._deployment_of = deployment_of
        self._children = {kind: Children(kube, kind, it) for kind, it in watches.routes.items()}
        self._ours = self._children[HTTP_ROUTE if settings.gateway else INGRESS]
        self._holders = RouteHolders(watches, settings)
        # Between finding a path free and taking it, no other worker may do either.
        self._claiming = threading.Lock()

    def ensure(self, function: Function) -> Routing:
        namespace = function.metadata.namespace
        self._close(function, lambda it: not self._settings.grants(claim_of(it).host, namespace))
        try:
            routes = granted_routes(function, self._settings)
            wanted = {object_name(function, route): route for route in routes}
            is_open = self._open(function, wanted)
        except Problem as problem:
            return Routing(url=self._earlier_url(function), problem=problem)
        if not is_open:
            return Routing(awaits="Its routes open once its pods keep /metrics from strangers")
        self._close(function, lambda it: it["metadata"]["name"] not in wanted)
        return self._outcome(function, wanted) if routes else Routing()

    def forget(self, key: Key) -> None:
        self._holders.forget(key)
        self._ours.forget(key)

    def _open(self, function: Function, wanted: dict[str, GrantedRoute]) -> bool:
        key = Key.of(function)
        held = {each["metadata"]["name"]: claim_of(each) for each in self._all(function)}
        claims = [
            RouteClaim(held[name].since if name in held else NOT_YET, key, it.host, it.prefix)
            for name, it in wanted.items()
        ]
        with self._claiming if wanted.keys() - held.keys() else nullcontext():
            if conflicts := self._holders.conflicts(key, claims):
                # A restore can bring back a route that another has taken since.
                self._close(function, lambda it: claim_of(it) in conflicts)
                raise next(iter(conflicts.values()))
            if wanted and not held and not self._has_only_our_pods(function):
                return False
            for name, route in wanted.items():
                build = partial(route_object, function, route, self._settings)
                self._ours.ensure(function, self._ours.named(function, name), build)
        return True

    def _has_only_our_pods(self, function: Function) -> bool:
        """Kyma's, which serve until they are replaced, would show /metrics to anyone."""
        deployment = self._deployment_of(function)
        if deployment is None or adoption.is_kymas(deployment):
            return False
        pods = self._watches.pods_of(function, Role.SERVING)
        return all(template_hash(pod) for pod in pods if is_ready(pod))

    def _outcome(self, function: Function, wanted: dict[str, GrantedRoute]) -> Routing:
        first = next(iter(wanted.values()))
        url = self._settings.url(first.host, first.prefix)
        if (gateway := self._settings.gateway) is None:
            return Routing(url)  # an Ingress has no way to say whether it is served
        title = f"the Gateway {gateway.namespace}/{gateway.name}"
        for index, name in enumerate(wanted):
            live = self._ours.named(function, name)
            verdicts = gateway_verdicts(live, gateway) if live else {}
            for verdict in filter(None, map(verdicts.get, ("Accepted", "ResolvedRefs"))):
                # Traefik says that of a Service with no ready pod, which is no fault of the route.
                if verdict["status"] == "False" and verdict["reason"] != "BackendNotFound":
                    cause = ": ".join(filter(None, (verdict["reason"], verdict.get("message"))))
                    message = f"spec.routes[{index}]: {title} refuses it ({cause})"
                    problem = Problem(Reason.ROUTE_NOT_ACCEPTED, message, transient=True)
                    return Routing(url if index else None, problem)
            if verdicts.get("Accepted", {}).get("status") != "True":
                return Routing(url, awaits=f"Waiting for {title} to accept the HTTPRoute {name}")
        for replaced in self._children[INGRESS].of(function):
            self._children[INGRESS].delete(replaced)
        return Routing(url)

    def _earlier_url(self, function: Function) -> str | None:
        claim = min(map(claim_of, self._all(function)), default=None)
        return self._settings.url(claim.host, claim.prefix) if claim else None

    def _all(self, function: Function) -> list[Json]:
        return [each for children in self._children.values() for each in children.of(function)]

    def _close(self, function: Function, is_unwanted: Callable[[Json], bool]) -> None:
        for children in self._children.values():
            for each in filter(is_unwanted, children.of(function)):
                children.delete(each)
