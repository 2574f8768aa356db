"""Hashes of parts of a spec. Defaults are left out, so that a new field changes none of them."""

from reconciler.api.function.spec import Function
from reconciler.api.function.status import InUse
from reconciler.api.model import Json, fingerprint
from reconciler.api.sets.membership import membership_of

_NOT_WHICH_CODE = ("auth", "commitStatus", "interval", "rollOn", "verify")
_NOT_WHAT_RUNS = {"replicas", "sleep_after", "suspend"}


def attempt_of(function: Function) -> str:
    """Changes when a failed revision deserves another try. Scaling is no such change."""
    return fingerprint(_written(function))


def in_use_of(function: Function) -> InUse:
    rest = _written(function)
    source = rest.pop("source")
    for name in _NOT_WHICH_CODE:
        source.get("gitRepository", {}).pop(name, None)
    return InUse(source=fingerprint(source), rest=fingerprint(rest))


def _written(function: Function) -> Json:
    if membership := membership_of(function):  # the rest is part of each revision
        return {"source": {}, "overrides": membership.overrides}
    return function.spec.model_dump(
        mode="json", by_alias=True, exclude_defaults=True, exclude=_NOT_WHAT_RUNS
    )
