"""CPU and memory: quantities, Kyma's profiles and custom requirements."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, PlainValidator, WithJsonSchema

from reconciler.api.model import NO_NULLS, Closed, Json, Rule, exactly_one

_NUMBER = r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)"
_SUFFIX = r"[KMGTPE]i|[numkMGTPE]"
_QUANTITY = re.compile(
    rf"(?P<number>{_NUMBER})((?P<suffix>{_SUFFIX})|(?P<exponent>[eE][+-]?[0-9]{{1,3}}))?"
)
_FACTORS = {
    **{suffix: Decimal(1000) ** power for power, suffix in enumerate("num kMGTPE", start=-3)},
    **{f"{suffix}i": Decimal(1024) ** power for power, suffix in enumerate("KMGTPE", start=1)},
}
_NOT_A_QUANTITY = 'must be a quantity such as 2, "0.5", 500m or 128Mi'
_LEAST_MEMORY = "16Mi"


def parse_quantity(quantity: str | int) -> Decimal:
    """A Kubernetes quantity in cores or bytes. Raises ValueError."""
    match = _QUANTITY.fullmatch(str(quantity))
    if not match:
        raise ValueError(_NOT_A_QUANTITY)
    return Decimal(match["number"] + (match["exponent"] or "")) * _FACTORS.get(match["suffix"], 1)


def _check_quantity(value: Any) -> Any:
    if type(value) not in {int, str}:
        raise ValueError(_NOT_A_QUANTITY)
    parse_quantity(value)
    return value


Quantity = Annotated[
    Any,
    PlainValidator(_check_quantity),
    WithJsonSchema(
        {
            "x-kubernetes-int-or-string": True,
            # Kubernetes' own pattern, which lets a fractional exponent be stored.
            "pattern": f"^{_NUMBER}({_SUFFIX}|[eE]{_NUMBER})?$",
        }
    ),
]


def _profile(cpu: str, memory: str, cpu_limit: str, memory_limit: str) -> Json:
    return {
        "requests": {"cpu": cpu, "memory": memory},
        "limits": {"cpu": cpu_limit, "memory": memory_limit},
    }


# Spelled as the API server stores them (1Gi, not 1024Mi), so that they compare equal.
PROFILES: Mapping[str, Json] = {
    "XS": _profile("50m", "64Mi", "150m", "256Mi"),
    "S": _profile("100m", "128Mi", "200m", "256Mi"),
    "M": _profile("200m", "256Mi", "400m", "512Mi"),
    "L": _profile("400m", "512Mi", "800m", "1Gi"),
    "XL": _profile("800m", "1Gi", "1600m", "2Gi"),
}


class ResourceClaim(Closed):
    name: str
    request: str | None = None


class ResourceRequirements(Closed):
    requests: Annotated[dict[str, Quantity], NO_NULLS] | None = None
    limits: Annotated[dict[str, Quantity], NO_NULLS] | None = None
    claims: list[ResourceClaim] | None = None


def _check_runnable(resources: ResourceRequirements) -> ResourceRequirements:
    requests, limits = resources.requests or {}, resources.limits or {}
    for block, amounts in {"requests": requests, "limits": limits}.items():
        if amounts and parse_quantity(amounts.get("memory", 0)) < parse_quantity(_LEAST_MEMORY):
            raise ValueError(f"{block}.memory must be set to {_LEAST_MEMORY} or more")
    for name in sorted(requests.keys() & limits.keys()):
        if parse_quantity(requests[name]) > parse_quantity(limits[name]):
            raise ValueError(
                f"requests.{name} ({requests[name]}) exceeds limits.{name} ({limits[name]}); "
                "lower the request or raise the limit"
            )
    return resources


def _profile_in(*profiles: str) -> Rule:
    return Rule(
        f"Invalid profile, please use one of: {', '.join(profiles)}",
        f"self in {list(profiles)}",
        profiles.__contains__,
    )


class FunctionResources(Closed):
    profile: Annotated[str, _profile_in(*PROFILES)] | None = None
    """A preset of requests and limits: XS, S, M, L or XL."""
    resources: Annotated[ResourceRequirements, AfterValidator(_check_runnable)] | None = None
    """Requests and limits as on a container. Each block needs at least 16Mi of memory."""


class BuildResources(Closed):
    profile: Annotated[str, _profile_in("local-dev", "slow", "normal", "fast")] | None = None
    resources: ResourceRequirements | None = None


_PROFILE_OR_RESOURCES = exactly_one("profile", "resources", message="Use profile or resources")


class ResourceConfiguration(Closed):
    function: Annotated[FunctionResources, _PROFILE_OR_RESOURCES] | None = None
    """CPU and memory for each pod."""
    build: Annotated[BuildResources, _PROFILE_OR_RESOURCES] | None = None
    """CPU and memory for a build, under resources. Kyma's profiles for it are ignored."""
