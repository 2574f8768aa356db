"""Names the fields that overrides set, so that messages can leave their values out."""

from collections.abc import Iterable

from reconciler.api.model import Json


def override_fields(patch: Json) -> Json:
    """What one override sets, by names such as replicas, env.PRICE and rollout.probation."""
    fields: Json = {}
    for name, value in patch.items():
        if name == "env" and value and _has_names(value):
            fields |= {f"env.{variable['name']}": variable for variable in value}
        elif isinstance(value, dict) and value:
            fields |= {f"{name}.{key}": inner for key, inner in value.items()}
        else:
            fields[name] = value
    return fields


def changed_fields(before: Iterable[Json], after: Iterable[Json]) -> list[str]:
    """The names of the fields that two lists of overrides set differently."""
    old, new = _values(before), _values(after)
    return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))


def _has_names(variables: object) -> bool:
    """The API server does not check an override's fields, so a stored one may be malformed."""
    return isinstance(variables, list) and all(
        isinstance(each, dict) and "name" in each for each in variables
    )


def _values(patches: Iterable[Json]) -> dict[str, list[object]]:
    values: dict[str, list[object]] = {}
    for patch in patches:
        for name, value in override_fields(patch).items():
            values.setdefault(name, []).append(value)
    return values
