"""Secrets whose names come from their content, so that they are written only once."""

from http import HTTPStatus

from reconciler.api.model import Json
from reconciler.engine import Problem
from reconciler.kube.cache import Cache
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import SECRET


def create_immutable(kube: Kube, secrets: Cache, secret: Json, reason: str, what: str) -> None:
    """Create it unless it exists. A refusal is a Problem whose message starts with `what`."""
    try:
        secrets.wrote(kube.create(SECRET, secret | {"immutable": True}))
    except ApiError as error:
        if error.may_relent and not error.is_namespace_terminating:
            raise Problem(reason, f"{what}: {error}", transient=True, recheck=True) from None
        if error.status != HTTPStatus.CONFLICT:
            raise
