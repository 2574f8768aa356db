"""What the commands read from a Function's pods."""

from reconciler.api.labels import CONTAINER
from reconciler.api.model import Json

_OURS = (CONTAINER, "install", "build")


def is_serving(pod: Json) -> bool:
    conditions = pod["status"].get("conditions", [])
    is_ready = any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)
    return is_ready and "deletionTimestamp" not in pod["metadata"]


def started_containers(pod: Json) -> list[Json]:
    """The statuses of those that have a log, in the order in which they start."""
    status = pod["status"]
    return [
        container
        for container in status.get("initContainerStatuses", [])
        + status.get("containerStatuses", [])
        if container.get("lastState") or container.get("state", {}).keys() - {"waiting"}
    ]


def active_container(pod: Json) -> Json | None:
    """The server or, until that has started, what prepares it. Sidecars do not count."""
    return next((each for each in reversed(started_containers(pod)) if each["name"] in _OURS), None)


def state_of(pod: Json) -> str:
    if "deletionTimestamp" in pod["metadata"]:
        return "Terminating"
    if is_serving(pod):
        return "Ready"
    status = pod["status"]
    containers = [active_container(pod), *status.get("containerStatuses", [])]
    container = next(filter(None, containers), None)
    if container is None:
        return str(status.get("phase", "Pending"))
    reasons = (state.get("reason") for state in container["state"].values())
    state = next(filter(None, reasons), "Starting")
    return state if container["name"] == CONTAINER else f"{container['name']}: {state}"
