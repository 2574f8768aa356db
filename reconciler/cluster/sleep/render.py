"""An activator slice: a second EndpointSlice on a Function's Service, which leads to activators.

The controller opens and closes it. Each activator lists itself in an open one once it listens on
its port. A closed one lists nobody, and keeps the port for the next sleep.
"""

from typing import NamedTuple, Self

from reconciler.api.function.spec import Function
from reconciler.api.labels import (
    ACTIVATOR_MANAGER,
    FUNCTION_NAME,
    SLICE_MANAGED_BY,
    UUID,
    child_metadata,
    label,
)
from reconciler.api.model import Json

SERVICE_NAME = "kubernetes.io/service-name"

FORMAT, FORMAT_VERSION = "gitfn.dev/detour", "1"
WAKES = "gitfn.dev/wakes"
"""An annotation of an open slice: `DEPLOYMENT=REPLICAS`."""

PORTS = range(16_000, 32_000)
"""Above a mesh's own, and below those that Linux gives to outgoing connections."""


class WakeTarget(NamedTuple):
    """The Function that an open slice stands for, and what a call to its port starts."""

    namespace: str
    function: str
    uid: str
    port: int
    deployment: str
    replicas: int

    @classmethod
    def of(cls, endpoint_slice: Json) -> Self | None:
        """Read a slice. None for one that is closed, damaged or of a later format."""
        metadata, port = endpoint_slice["metadata"], port_of(endpoint_slice)
        deployment, _, replicas = metadata.get("annotations", {}).get(WAKES, "").partition("=")
        function, uid = label(endpoint_slice, FUNCTION_NAME), label(endpoint_slice, UUID)
        is_count = replicas.isascii() and replicas.isdecimal() and len(replicas) <= 10
        is_known = label(endpoint_slice, FORMAT) == FORMAT_VERSION
        if is_known and function and uid and port and deployment.strip(".") and is_count:
            return cls(metadata["namespace"], function, uid, port, deployment, int(replicas))
        return None


def port_of(endpoint_slice: Json) -> int | None:
    port = (endpoint_slice.get("ports") or [{}])[0].get("port")
    return port if port in PORTS else None


def addresses_in(endpoint_slice: Json) -> set[str]:
    return {each["addresses"][0] for each in endpoint_slice.get("endpoints") or ()}


def activator_slice(
    function: Function, family: str, port: int, wakes: tuple[str, int] | None, live: Json | None
) -> Json:
    """The slice, which is open if `wakes` gives the Function's Deployment and its count."""
    name = function.metadata.name
    labels = {SERVICE_NAME: name, SLICE_MANAGED_BY: ACTIVATOR_MANAGER, FORMAT: FORMAT_VERSION}
    metadata = live["metadata"] if live else child_metadata(function, f"{name}-activator", {})
    annotations = {k: v for k, v in metadata.get("annotations", {}).items() if k != WAKES}
    if wakes:
        annotations[WAKES] = "=".join(map(str, wakes))
    is_same = live and wakes and port_of(live) == port
    return {
        "metadata": {
            **metadata,
            "labels": {**metadata["labels"], **labels},
            "annotations": annotations,
        },
        "addressType": live["addressType"] if live else family,
        "ports": [{"name": "http", "port": port, "protocol": "TCP"}],
        "endpoints": live.get("endpoints") if live and is_same else [],
    }
