"""What a revision's pods use of the store, and where their versions are kept."""

import hashlib

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.model import Json
from reconciler.cluster.pod.runtime import PodRuntime
from reconciler.projects.builds import Layers, layers_for
from reconciler.projects.layer_key import Base, built_layer, versions_key
from reconciler.store import Item

STORED = "gitfn.dev/stored"
"""On a pod: what it uses of the store, and so all that it may ask for."""


def layers_of(function: Function, revision: Revision, runtime: PodRuntime) -> Layers:
    base, spec = Base(runtime.series or runtime.image, runtime.image), function.spec
    if revision.bundle is None:
        return Layers()
    if runtime.builder:
        return Layers(built_layer(revision, base, runtime.builder.to_json(), spec.handler))
    return layers_for(spec, revision, runtime.language, base, [each.to_json() for each in spec.env])


def stored_source(revision: Revision) -> str | None:
    """The SHA-256 of a bundle that is in the store, not in Secrets."""
    return revision.bundle.sha256 if revision.bundle and not revision.bundle.parts else None


def items_of(function: Function, revision: Revision, runtime: PodRuntime) -> list[Item]:
    layers, source = layers_of(function, revision, runtime), stored_source(revision)
    return [*map(Item.layer, layers.keys), *([Item.source(source)] if source else [])]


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
