"""What a user can ask of a set."""

from collections.abc import Iterator

from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.model import Json
from reconciler.api.sets.membership import SET_LABEL
from reconciler.api.validation import nearest
from reconciler.client.cluster.deleting import delete_object, secrets_to_delete_with
from reconciler.client.cluster.objects import ClusterObjects
from reconciler.client.errors import ClientError
from reconciler.client.site import Site, request_token
from reconciler.client.steering import Request
from reconciler.client.stored_function import StoredFunction
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting.set_goals import all_ready
from reconciler.cluster.kinds import FUNCTION, FUNCTION_SET
from reconciler.kube.client import ApiError
from reconciler.kube.kinds import SECRET


def find_set(site: Site, name: str) -> StoredSet:
    if body := site.get(FUNCTION_SET, name):
        return StoredSet(body)
    guess = nearest(name, [each["metadata"]["name"] for each in site.find(FUNCTION_SET)])
    hint = f" Did you mean set/{guess}?" if guess else ""
    raise ClientError(f"There is no FunctionSet {name!r} in namespace {site.namespace}.{hint}")


def set_of(site: Site, function: StoredFunction) -> StoredSet | None:
    """None also for a user who may not read sets."""
    name = function.set_name
    try:
        body = site.get(FUNCTION_SET, name) if name else None
    except ApiError as error:
        if not error.is_refusal:
            raise
        return None
    return StoredSet(body) if body else None


def functions_of(site: Site, function_set: StoredSet) -> list[StoredFunction]:
    """Without its previews."""
    listed = {row.name for row in function_set.status.functions}
    found = site.find(FUNCTION, {"labelSelector": f"{SET_LABEL}={function_set.name}"})
    return [each for each in map(StoredFunction, found) if each.name in listed]


def why_edits_are_undone(site: Site, function: StoredFunction) -> str | None:
    if (owner := set_of(site, function)) is None or owner.is_suspended:
        return None
    folder = next((it.path for it in owner.status.functions if it.name == function.name), "")
    return (
        f"{function.name} belongs to {owner.title}, which undoes what is changed by hand. "
        f"Commit the change{f' in {folder}' if folder else ''}, or first: "
        f"{site.command('suspend', owner.title)}"
    )


def sync_set(site: Site, name: str) -> Request[StoredSet]:
    find_set(site, name)
    return Request(
        _ask(site, name, {SYNC_REQUESTED_AT: request_token()}), "asked to sync", all_ready
    )


def sync_owner(site: Site, function: StoredFunction) -> StoredSet | None:
    """Of a set's Function, only the set asks git. None for any other Function."""
    owner = set_of(site, function)
    return owner and sync_set(site, owner.name).subject


def suspend_set(site: Site, name: str) -> Request[StoredSet]:
    if (function_set := find_set(site, name)).is_suspended:
        return Request(function_set, "is already suspended", all_ready)
    return Request(_ask(site, name, {}, suspend=True), "suspended", all_ready)


def resume_set(site: Site, name: str) -> Request[StoredSet]:
    find_set(site, name)
    requests = {SYNC_REQUESTED_AT: request_token()}
    return Request(_ask(site, name, requests, suspend=None), "resumed", all_ready)


def delete_set(cluster: ClusterObjects, name: str) -> Iterator[str]:
    """Yields what became of each object. If there is no such set, that is nothing."""
    if (body := cluster.get(FUNCTION_SET, name)) is None:
        return
    prunes, count = body["spec"].get("prune", True), len(functions_of(cluster, StoredSet(body)))
    secrets = secrets_to_delete_with(cluster, body) if prunes else []
    if delete_object(cluster, FUNCTION_SET, cluster.namespace, name):
        fate = "deleted with it" if prunes else "kept, since prune is false"
        counted = "1 Function is" if count == 1 else f"{count} Functions are"
        yield f"functionset/{name} deleted; {counted} {fate}"
    for secret in secrets:
        if delete_object(cluster, SECRET, cluster.namespace, secret):
            yield f"secret/{secret} deleted"


def _ask(site: Site, name: str, requests: Json, **spec: object) -> StoredSet:
    patch = {"metadata": {"annotations": requests}, "spec": spec}
    return StoredSet(site.patch(FUNCTION_SET, name, patch))
