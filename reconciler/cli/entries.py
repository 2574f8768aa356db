"""From manifests to objects with an address, for `apply` and `delete`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from http import HTTPStatus
from urllib.parse import quote

from reconciler.api.manifests.reader import Entry, read_manifests
from reconciler.cli.output import warn
from reconciler.client.cluster.site import Cluster
from reconciler.client.errors import ClientError
from reconciler.cluster.kinds import FUNCTION
from reconciler.kube.client import ApiError
from reconciler.kube.kinds import DOT_SEGMENTS, Kind


class UnknownKind(ClientError):
    """The cluster does not serve a manifest's kind."""


def read_entries(files: Sequence[str], cluster: Cluster, *, recursive: bool = False) -> list[Entry]:
    """All of them or none, and each after those that it may depend on."""
    manifests = read_manifests(files, recursive=recursive)
    for warning in manifests.warnings:
        warn(str(warning))
    entries = [
        *(entry for entry in manifests.others if entry.kind == "Namespace"),
        *manifests.environments,
        *manifests.secrets,
        *manifests.config_maps,
        *(entry for entry in manifests.others if entry.kind != "Namespace"),
        *manifests.functions,
        *manifests.sets,
    ]
    problems = [str(problem) for problem in manifests.problems]
    for entry in entries:
        if not entry.name:
            problems.append(f"{entry.file}: a {entry.kind} lacks metadata.name")
        elif entry.name in DOT_SEGMENTS or entry.namespace in DOT_SEGMENTS:
            problems.append(
                f"{entry.file}: {entry.kind} {entry.name}: metadata.name and metadata.namespace "
                'may not be "." or ".."; correct it'
            )
        elif cluster.given_namespace and entry.namespace not in (None, cluster.given_namespace):
            problems.append(
                f"{entry.file}: {entry.kind} {entry.name} is of namespace {entry.namespace}, "
                f"not {cluster.given_namespace}; leave out -n, or metadata.namespace"
            )
    if problems:
        raise ClientError("\n".join([*problems, "Nothing was changed."]))
    if not entries:
        raise ClientError("The manifests hold no objects.")
    return entries


def cluster_for(entry: Entry, cluster: Cluster) -> Cluster:
    return _in_namespace(cluster, entry.namespace) if entry.namespace else cluster


def locate(entry: Entry, cluster: Cluster) -> tuple[Kind, str | None]:
    """The kind, and the namespace if the kind has them."""
    api_version = entry.body["apiVersion"]
    if (api_version, entry.kind) == (FUNCTION.api_version, FUNCTION.name):
        return FUNCTION, cluster.namespace
    root = f"/apis/{quote(api_version)}" if "/" in api_version else f"/api/{quote(api_version)}"
    try:
        resources = cluster.kube.request("GET", root)["resources"]
    except ApiError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        resources = []
    for resource in resources:
        if resource["kind"] == entry.kind and "/" not in resource["name"]:
            kind = Kind(api_version, entry.kind, resource["name"])
            return kind, cluster.namespace if resource["namespaced"] else None
    raise UnknownKind(f"the cluster has no kind {entry.kind} in {api_version}; install its CRD")


@cache
def _in_namespace(cluster: Cluster, namespace: str) -> Cluster:
    return replace(cluster, given_namespace=namespace)
