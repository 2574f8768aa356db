"""The hosts that the gateway answers for: NAME.localhost, and those of `spec.routes`."""

import threading
from collections.abc import Callable
from itertools import count

from yarl import URL

from reconciler.api.function.routes import is_under
from reconciler.api.function.spec import Function
from reconciler.engine import Key
from reconciler.engine.platform import Routing
from reconciler.engine.route_claims import NOT_YET, RouteClaim, conflict_of

_OWN = ".localhost"


class GatewayHosts:
    def __init__(self, wake: Callable[[Key], None]) -> None:
        self._wake = wake
        self._lock = threading.Lock()
        self._turns = count()
        self._claims: dict[Key, list[RouteClaim]] = {}
        self._waiting: set[Key] = set()
        # Replaced, not changed, since the gateway reads it without the lock.
        self._by_host: dict[str, list[RouteClaim]] = {}

    def claim(self, function: Function, gateway_url: str) -> Routing:
        """As in a cluster, a list with a conflict changes nothing."""
        key = Key.of(function)
        with self._lock:
            held = {(it.host, it.prefix): it.since for it in self._claims.get(key, ())}
            asked = [(it.host or key.name + _OWN, it.prefix) for it in function.spec.routes]
            claims = [RouteClaim(held.get(place, NOT_YET), key, *place) for place in asked]
            conflicts = (
                conflict_of(index, claim, self._by_host.get(claim.host, ()))
                for index, claim in enumerate(claims)
            )
            if problem := next(filter(None, conflicts), None):
                self._waiting.add(key)
                self._claims.setdefault(key, [])
            else:
                now = f"{next(self._turns):020}"
                self._hold(key, [it._replace(since=min(it.since, now)) for it in claims])
            first = next(iter(self._claims.get(key, ())), None)
        # Unlike a route's own host, this one needs no entry in /etc/hosts.
        url = first and f"{URL(gateway_url).with_host(key.name + _OWN)}".rstrip("/") + first.prefix
        return Routing(url, problem)

    def forget(self, key: Key) -> None:
        with self._lock:
            self._hold(key, [])
            self._claims.pop(key)

    def is_routed(self, host: str) -> bool:
        return host in self._by_host

    def function_at(self, host_header: str, path: str) -> str | None:
        """None for a host that is not one of these, and "" if none of its routes holds the path."""
        host = host_header.partition(":")[0].lower().removesuffix(".")
        claims = self._by_host.get(host, ())
        if matching := [claim for claim in claims if is_under(path, claim.prefix)]:
            return max(matching, key=lambda claim: len(claim.prefix)).owner.name
        name = host.removesuffix(_OWN)
        if name != host and any(key.name == name for key in list(self._claims)):
            return name
        return "" if claims else None

    def _hold(self, key: Key, claims: list[RouteClaim]) -> None:
        self._waiting.discard(key)
        if self._claims.get(key) == claims:
            return
        self._claims[key] = claims
        by_host: dict[str, list[RouteClaim]] = {}
        for claim in (claim for each in self._claims.values() for claim in each):
            by_host.setdefault(claim.host, []).append(claim)
        self._by_host = by_host
        for waiting in self._waiting:
            self._wake(waiting)
