"""`spec.routes`: the addresses at which callers outside the cluster reach a Function.

A host or a path has one spelling here, so that no second one can slip past a grant or a conflict.
"""

from typing import Annotated

from pydantic import AfterValidator, Field

from reconciler.api.kubernetes.names import DnsLabel
from reconciler.api.model import Closed, Rule, matching

__all__ = ["DEFAULT_PROFILE", "MOST_ROUTES", "Route", "RouteList", "is_under"]

MOST_ROUTES = 16
DEFAULT_PROFILE = "default"
"""The profile of a route that names none, if the chart has it."""

_LABEL = r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
_HOST = matching(
    rf"({_LABEL}\.)+[a-z]([-a-z0-9]{{0,61}}[a-z0-9])?",
    "must be a lower-case DNS name such as api.example.com, with no scheme, port, wildcard or "
    "final dot; write other letters as xn--",
)
_PATH = matching(
    r"/([-A-Za-z0-9._~]+/)*[-A-Za-z0-9._~]*",
    "must be a prefix such as /orders/v1: letters, digits, '-', '.', '_' and '~' between single "
    "slashes, with no wildcard or query",
)
_NO_DOT_STEPS = Rule(
    "must have no step that is '.' or '..'",
    "!(self + '/').contains('/./') && !(self + '/').contains('/../')",
    lambda path: {".", ".."}.isdisjoint(path.split("/")),
)


class Route(Closed):
    host: Annotated[str, Field(max_length=253), _HOST] | None = None
    """Defaults to NAME.NAMESPACE under the chart's domain. Any other needs a grant in the chart."""
    path: Annotated[str, Field(max_length=256), _PATH, _NO_DOT_STEPS] = "/"
    """This path and all below it. The handler sees it whole. Defaults to /."""
    profile: DnsLabel | None = None
    """One of the chart's routes.profiles, such as a login."""

    @property
    def prefix(self) -> str:
        """The path without a final slash, which leaves nothing of the root."""
        return self.path.removesuffix("/")


def is_under(path: str, prefix: str) -> bool:
    """By whole steps: /api holds /api/v1, and not /apix."""
    return f"{path}/".startswith(f"{prefix}/")


def _check_distinct(routes: list[Route]) -> list[Route]:
    seen: dict[tuple[str | None, str], int] = {}
    for index, route in enumerate(routes):
        first = seen.setdefault((route.host, route.prefix.lower()), index)
        if first != index:
            raise ValueError(f"items {first} and {index} have the same host and path; keep one")
    return routes


RouteList = Annotated[list[Route], Field(max_length=MOST_ROUTES), AfterValidator(_check_distinct)]
