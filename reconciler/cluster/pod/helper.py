"""A container that runs a small Python program of gitfn's: a schedule's call, or smoke tests."""

from reconciler.api.model import Json
from reconciler.cluster.pod import defaults as pod_defaults
from reconciler.cluster.pod.runtime import built_in_image
from reconciler.cluster.settings import ControllerSettings

# A quota refuses a pod that leaves out any request or limit that it counts.
_RESOURCES = {
    "requests": {"cpu": "10m", "memory": "32Mi"},
    "limits": {"cpu": "250m", "memory": "64Mi"},
}


def helper_container(name: str, settings: ControllerSettings, program: list[str]) -> Json:
    """`program` is its text, and then its arguments."""
    image = built_in_image("python312", settings.images)
    return {
        "name": name,
        **pod_defaults.image_fields(image, settings.function_pods),
        "command": ["python", "-c", *program],
        "resources": _RESOURCES,
        "securityContext": pod_defaults.CONTAINER_SECURITY,
    }
