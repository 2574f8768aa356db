"""Who holds which host and path. The objects in the cluster are the only record of that."""

from functools import partial

from reconciler.api.model import Json
from reconciler.cluster.routes.render import claim_of
from reconciler.cluster.settings import RouteSettings
from reconciler.cluster.watching.uses import Uses
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, Problem
from reconciler.engine.route_claims import RouteClaim, conflict_of
from reconciler.kube.cache import Name, name_of
from reconciler.kube.kinds import Kind


class RouteHolders:
    def __init__(self, watches: Watches, settings: RouteSettings) -> None:
        self._watches = watches
        self._settings = settings
        self._by_host: dict[str, dict[tuple[Kind, Name], RouteClaim]] = {}
        self._waiting = Uses()
        for kind in watches.routes:
            watches.listen(kind, partial(self._changed, kind))

    def conflicts(self, key: Key, claims: list[RouteClaim]) -> dict[RouteClaim, Problem]:
        """The claims that others hold. The Function then gets a pass whenever that may change."""
        # Before looking, or a holder could let go unnoticed in between.
        self._waiting.replace(key, [("", claim.host) for claim in claims])
        found = {}
        for index, claim in enumerate(claims):
            holders = list(self._by_host.get(claim.host, {}).values())
            if problem := conflict_of(index, claim, holders):
                found[claim] = problem
        self._waiting.replace(key, [("", claim.host) for claim in found])
        return found

    def forget(self, key: Key) -> None:
        self._waiting.replace(key, [])

    def _changed(self, kind: Kind, old: Json | None, new: Json | None) -> None:
        before, after = self._granted(old), self._granted(new)
        if before == after:
            return
        holder = (kind, name_of(new or old or {}))
        if before:
            self._by_host[before.host].pop(holder, None)
        if after:
            self._by_host.setdefault(after.host, {})[holder] = after
        for claim in filter(None, (before, after)):
            for key in self._waiting.users(("", claim.host)):
                self._watches.enqueue(key)

    def _granted(self, obj: Json | None) -> RouteClaim | None:
        """Its claim, if its namespace may have the host. Anyone can put our labels on an object."""
        claim = claim_of(obj) if obj else None
        return claim if claim and self._settings.grants(claim.host, claim.owner.namespace) else None
