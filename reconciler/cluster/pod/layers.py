"""What a revision's pods use of the store, and where their versions are kept."""

import hashlib

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.model import Json
from reconciler.cluster.pod.runtime import PodRuntime
from reconciler.projects.layer_key import Base, Layer, built_layer, installed_layer, versions_key
from reconciler.store import Item

STORED = "gitfn.dev/stored"
"""On a pod: what it uses of the store, and so all that it may ask for."""


def layer_of(function: Function, revision: Revision, runtime: PodRuntime) -> Layer | None:
    base = Base(runtime.series or runtime.image, runtime.image)
    if revision.bundle and runtime.builder:
        return built_layer(revision, base, runtime.builder.to_json(), function.spec.handler)
    if revision.bundle and runtime.language:
        variables = [variable.to_json() for variable in function.spec.env]
        return installed_layer(
            revision, runtime.language, function.spec.handler_module, base, variables
        )
    return None


def stored_source(revision: Revision) -> str | None:
    """The SHA-256 of a bundle that is in the store, not in Secrets."""
    return revision.bundle.sha256 if revision.bundle and not revision.bundle.parts else None


def items_of(function: Function, revision: Revision, runtime: PodRuntime) -> list[Item]:
    layer, source = layer_of(function, revision, runtime), stored_source(revision)
    return [*([Item.layer(layer.key)] if layer else []), *([Item.source(source)] if source else [])]


def stored_annotation(items: list[Item]) -> dict[str, str]:
    return {STORED: ",".join(f"{item.kind}:{item.key}" for item in items)} if items else {}


def items_used_by(pod_or_template: Json) -> list[Item]:
    named = pod_or_template["metadata"].get("annotations", {}).get(STORED, "")
    kinds = {"layer": Item.layer, "source": Item.source}
    pairs = (each.partition(":") for each in named.split(","))
    return [kinds[kind](key) for kind, _, key in pairs if kind in kinds]


def versions_name(function: Function, layer_key: str) -> str:
    digest = hashlib.sha256((function.metadata.uid + versions_key(layer_key)).encode()).hexdigest()
    return f"{function.metadata.name}-versions-{digest[:16]}"
