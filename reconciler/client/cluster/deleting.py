"""Deleting objects, and with the last Function that uses it, a Secret that `deploy` made."""

import json
from collections.abc import Iterator
from http import HTTPStatus

from reconciler.api.labels import label
from reconciler.api.model import Json
from reconciler.api.sets.membership import SET_LABEL
from reconciler.client.cluster.objects import ClusterObjects
from reconciler.client.listing import Listing
from reconciler.client.stored_function import StoredFunction
from reconciler.cluster.kinds import FUNCTION, FUNCTION_SET
from reconciler.cluster.storage.shared_secrets import MADE_FOR, SHARED, as_shared
from reconciler.kube.client import ApiError
from reconciler.kube.kinds import SECRET, Kind


def delete_object(cluster: ClusterObjects, kind: Kind, namespace: str | None, name: str) -> bool:
    """Whether it was there."""
    try:
        cluster.write("DELETE", kind.path(namespace, name), None, propagationPolicy="Background")
    except ApiError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        return False
    return True


def delete_function(cluster: ClusterObjects, name: str) -> Iterator[str]:
    """Yields what became of each object. If there is no such Function, that is nothing."""
    if (function := cluster.get(FUNCTION, name)) is None:
        return
    secrets = [
        each
        for each in _made_by_deploy(cluster)
        if label(each, MADE_FOR) == name or _names(function["spec"], each)
    ]
    others = (
        [each for each in _users(cluster) if each.uid != function["metadata"]["uid"]]
        if secrets
        else []
    )
    unused = []
    for secret in secrets:
        secret_name = secret["metadata"]["name"]
        if user := next((each for each in others if _names(each.spec, secret)), None):
            # The controller does this too, but may be down.
            if not label(secret, SHARED):
                changes = as_shared(secret)["metadata"]
                patch = {"metadata": {key: changes[key] for key in ("labels", "ownerReferences")}}
                cluster.patch(SECRET, secret_name, patch)
            yield f"secret/{secret_name} kept, since {user.name} uses it"
        elif label(secret, SHARED):
            unused.append(secret_name)
    if delete_object(cluster, FUNCTION, cluster.namespace, name):
        yield f"function/{name} deleted"
    for secret_name in unused:
        if delete_object(cluster, SECRET, cluster.namespace, secret_name):
            yield f"secret/{secret_name} deleted"


def secrets_to_delete_with(cluster: ClusterObjects, function_set: Json) -> list[str]:
    """Those that `deploy` made, and that only the set and its Functions use."""
    own, uid = function_set["metadata"]["name"], function_set["metadata"]["uid"]
    secrets = [each for each in _made_by_deploy(cluster) if _names(function_set["spec"], each)]
    users = _users(cluster) if secrets else []
    others = [each for each in users if each.uid != uid and label(each.body, SET_LABEL) != own]
    unused = (it for it in secrets if not any(_names(each.spec, it) for each in others))
    return [secret["metadata"]["name"] for secret in unused]


def _users(cluster: ClusterObjects) -> list[StoredFunction]:
    """Functions and sets alike. An older chart has no sets, and an older role may not list them."""
    try:
        sets = cluster.find(FUNCTION_SET)
    except ApiError as error:
        if not (error.is_refusal or error.status == HTTPStatus.NOT_FOUND):
            raise
        sets = []
    return [*Listing(cluster).now(), *map(StoredFunction, sets)]


def _made_by_deploy(cluster: ClusterObjects) -> list[Json]:
    try:
        return cluster.find(SECRET, {"labelSelector": MADE_FOR})
    except ApiError as error:
        if not error.is_refusal:
            raise
        return []


def _names(spec: Json, secret: Json) -> bool:
    """In any field. Such a Secret's name ends in a hash, so nothing else is called so."""
    return json.dumps(secret["metadata"]["name"]) in json.dumps(spec)
