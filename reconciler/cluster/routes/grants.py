"""From what `spec.routes` asks for to what the chart allows."""

from typing import NamedTuple

from reconciler.api.function.routes import DEFAULT_PROFILE, Route
from reconciler.api.function.spec import Function
from reconciler.api.reasons import Reason
from reconciler.cluster.settings import RouteSettings
from reconciler.engine import Problem


class GrantedRoute(NamedTuple):
    host: str
    prefix: str
    profile: str | None


def granted_routes(function: Function, settings: RouteSettings) -> list[GrantedRoute]:
    """One for each of `spec.routes`. Raises a Problem for the first that is not allowed."""
    granted: list[GrantedRoute] = []
    for index, route in enumerate(function.spec.routes):
        field = f"spec.routes[{index}]"
        host = _host(field, route, function, settings)
        if any((host, route.prefix.lower()) == (it.host, it.prefix.lower()) for it in granted):
            raise _refused(field, f"{host}{route.path} is listed twice; keep one")
        granted.append(GrantedRoute(host, route.prefix, _profile(field, route, settings)))
    return granted


def has_default_profile(settings: RouteSettings) -> bool:
    """Whether something, such as a login, is put before a route that names no profile."""
    return bool((settings.filters if settings.gateway else settings.profiles).get(DEFAULT_PROFILE))


def _host(field: str, route: Route, function: Function, settings: RouteSettings) -> str:
    name, namespace = function.metadata.name, function.metadata.namespace
    if not (route.host or settings.domain):
        cause = "names no host, and the chart has no routes.domain; set one of the two"
        raise _refused(field, cause)
    host = route.host or f"{name}.{namespace}.{settings.domain}"
    if not settings.grants(host, namespace):
        own = f", or use a name such as {name}.{namespace}.{settings.domain}"
        cause = (
            f"{host} is not granted to the namespace {namespace}; have it added to the chart's "
            f"routes.hosts{own if route.host and settings.domain else ''}"
        )
        raise _refused(f"{field}.host", cause)
    return host


def _profile(field: str, route: Route, settings: RouteSettings) -> str | None:
    known = settings.profiles.keys() | settings.filters.keys()
    name = route.profile or (DEFAULT_PROFILE if DEFAULT_PROFILE in known else None)
    if name is None:
        return None
    if name not in known:
        cause = f"the chart's routes.profiles has no {name}, only: {', '.join(sorted(known))}"
        raise _refused(f"{field}.profile", cause if known else "the chart has no routes.profiles")
    # Gateways take a login from filters, and ingress controllers from annotations. Each ignores
    # the other's, which would leave the route open.
    value, entries = (
        ("filters", settings.filters) if settings.gateway else ("profiles", settings.profiles)
    )
    if name not in entries:
        cause = f"{name} would have no effect here; have it added to the chart's routes.{value}"
        raise _refused(f"{field}.profile", cause)
    return name


def _refused(field: str, cause: str) -> Problem:
    return Problem(Reason.ROUTE_REFUSED, f"{field}: {cause}")
