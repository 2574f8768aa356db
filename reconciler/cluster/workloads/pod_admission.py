"""Asks the API server, in a dry run, whether it would take a new pod in place of a running one."""

import re
from http import HTTPStatus

from reconciler.api.function import Function
from reconciler.api.model import Json
from reconciler.api.resources import parse_quantity
from reconciler.cluster.labels import child_metadata
from reconciler.cluster.workloads.diagnosis import refusal_of_pods
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import POD

_QUOTA = re.compile(r"exceeded quota: .*, used: (\S+), limited: (\S+)")


def refusal_of_new_pod(kube: Kube, function: Function, template: Json) -> str | None:
    """What Pod Security, a quota, a webhook or the like has against one. Raises ApiError."""
    name = f"{function.metadata.name[:55]}-dry-run"
    metadata = template["metadata"] | child_metadata(function, name, template["metadata"]["labels"])
    pod = {"metadata": metadata, "spec": template["spec"]}
    try:
        kube.request("POST", POD.path(function.metadata.namespace), pod, query={"dryRun": "All"})
    except ApiError as error:
        is_verdict = error.may_relent or error.status == HTTPStatus.UNPROCESSABLE_ENTITY
        if error.is_namespace_terminating or not is_verdict:
            raise
        return None if _fits_once_stopped(str(error)) else refusal_of_pods(str(error))
    return None


def _fits_once_stopped(refusal: str) -> bool:
    """A quota that is only full counts the running pods, and has room again when they stop."""
    if not (match := _QUOTA.search(refusal)):
        return False
    used, limits = (dict(re.findall(r"([^,=]+)=([^,]+)", text)) for text in match.groups())
    return all(parse_quantity(used[name]) <= parse_quantity(limits[name]) for name in used)
