"""Which Function a host and path go to, when two ask for them. Every function here is pure."""

from collections.abc import Iterable
from typing import NamedTuple

from reconciler.api.function.routes import is_under
from reconciler.api.reasons import Reason
from reconciler.engine.platform import Key, Problem

NOT_YET = "~"
"""Sorts after every time."""


class RouteClaim(NamedTuple):
    """Of two, the one that sorts first wins."""

    since: str
    owner: Key
    host: str
    prefix: str


def conflict_of(index: int, claim: RouteClaim, same_host: Iterable[RouteClaim]) -> Problem | None:
    """Why `spec.routes[index]` cannot be had, if an earlier claim stands in its way."""
    rivals = (other for other in same_host if other < claim and _collide(claim, other))
    if (rival := min(rivals, default=None)) is None:
        return None
    held = f"{rival.host}{rival.prefix or '/'}"
    if rival.owner.namespace == claim.owner.namespace:
        cause = f"the Function {rival.owner.name} has {held}; remove it there, or choose another"
    else:
        cause = (
            f"the namespace {rival.owner.namespace} has {held}; choose a path that is neither "
            "above nor below that"
        )
    # The other may let go, as when a route moves between two Functions.
    return Problem(Reason.ROUTE_CONFLICT, f"spec.routes[{index}]: {cause}", transient=True)


def _collide(claim: RouteClaim, other: RouteClaim) -> bool:
    if claim.owner == other.owner:
        return False
    # Some ingress controllers and most Node.js routers ignore case.
    ours, theirs = claim.prefix.lower(), other.prefix.lower()
    if claim.owner.namespace == other.owner.namespace:
        return ours == theirs
    # The longest prefix gets a request, so /api would take calls from another namespace's /.
    return is_under(ours, theirs) or is_under(theirs, ours)
