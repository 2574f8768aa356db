"""Which routes a preview gets. Every function here is pure.

They come from production, not from the request, so a preview opens no path that production keeps
closed, and drops no login.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from reconciler.api.function.routes import DEFAULT_PROFILE, MOST_ROUTES, Route
from reconciler.api.model import Json


@dataclass(frozen=True)
class Production:
    routes: Mapping[str, Sequence[Route]]
    """By the Function's name, with the set's overrides."""
    has_default_profile: bool = False

    @property
    def profiles(self) -> tuple[str, ...]:
        return tuple(
            sorted({it.profile for each in self.routes.values() for it in each if it.profile})
        )


def preview_routes(
    name: str, asked: Sequence[Route], production: Production, profiles: Sequence[str]
) -> tuple[list[Json], list[str]]:
    """The routes, all on the preview's own host, and the paths in `asked` that are left out.

    `profiles` are the patterns of `previews.allowed.profiles`.
    """
    by_path: dict[str, Route] = {}
    for route in production.routes.get(name, ()):
        # One path on several hosts becomes one route, and a profile may be its login.
        known = by_path.get(route.prefix.lower())
        by_path[route.prefix.lower()] = known if known and known.profile else route
    left_out = []
    for route in asked:
        if route.prefix.lower() in by_path:
            continue
        if any(fnmatchcase(route.profile or DEFAULT_PROFILE, each) for each in profiles):
            by_path[route.prefix.lower()] = route
        elif production.has_default_profile:
            by_path[route.prefix.lower()] = route.edited(profile=DEFAULT_PROFILE)
        else:
            left_out.append(route.path)
    if not by_path and production.has_default_profile:
        # By its name, so that the route is refused, not opened, should the chart lose the profile.
        by_path[""] = Route(profile=DEFAULT_PROFILE)
    routes = list(by_path.values())
    left_out += [route.path for route in routes[MOST_ROUTES:]]
    written = (
        it.model_dump(exclude={"host"}, exclude_defaults=True) for it in routes[:MOST_ROUTES]
    )
    return list(written), left_out
