"""A Secret that `gitfn deploy` made goes with its Function, unless another has come to use it.

Making every user an owner would cost a write for each, and each write a pass over all the others.
"""

from http import HTTPStatus

import structlog

from reconciler.api.function.spec import Function
from reconciler.api.labels import label
from reconciler.api.model import Json
from reconciler.cluster.watching.secrets import secrets_named_by
from reconciler.engine.platform import Stale
from reconciler.kube.cache import Cache
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import SECRET

MADE_FOR = "gitfn.dev/auth-of"
"""A label that holds the Function's name."""
SHARED = "gitfn.dev/shared"
"""A label, on one that has no owner any more."""

log = structlog.get_logger()


def as_shared(secret: Json) -> Json:
    metadata = secret["metadata"]
    owners = [each for each in metadata.get("ownerReferences", []) if each["kind"] != "Function"]
    changes = {"labels": metadata["labels"] | {SHARED: "true"}, "ownerReferences": owners}
    return secret | {"metadata": metadata | changes}


def share_secrets(kube: Kube, secrets: Cache, function: Function) -> None:
    """Free the Secrets that this Function borrows from the Functions that they were made for."""
    namespace = function.metadata.namespace
    for name in secrets_named_by(function):
        known = secrets.get(namespace, name)
        if known is None or label(known, SHARED):
            continue
        if label(known, MADE_FOR) in (None, function.metadata.name):
            continue
        try:
            if secret := kube.get(SECRET, namespace, name):
                secrets.wrote(kube.replace(SECRET, as_shared(secret)))
        except ApiError as error:
            if error.status == HTTPStatus.CONFLICT:
                raise Stale from None
            # It is no reason to hold up a rollout, and the next pass tries again.
            log.warning("cannot share a Secret", namespace=namespace, name=name, error=str(error))
