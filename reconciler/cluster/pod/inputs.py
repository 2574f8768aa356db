"""The objects that a Function's pods read, or need in order to start."""

from collections.abc import Iterator
from typing import NamedTuple

from reconciler.api.function.spec import Function
from reconciler.api.model import Json
from reconciler.kube.kinds import CLAIM, CONFIG_MAP, SECRET, SERVICE_ACCOUNT, Kind

_REFERENCES = {
    "secret": SECRET,
    "secretRef": SECRET,
    "secretKeyRef": SECRET,
    "configMap": CONFIG_MAP,
    "configMapRef": CONFIG_MAP,
    "configMapKeyRef": CONFIG_MAP,
}


class PodInput(NamedTuple):
    kind: Kind
    name: str
    keys: tuple[str, ...] = ()
    """Those that the pod asks for by name."""
    is_optional: bool = False
    mounted_by: str | None = None
    """The field of the Function, for one that is a volume."""


def secrets_used(function: Function) -> list[str]:
    return sorted({each.name for each in inputs_of(function) if each.kind is SECRET})


def config_maps_used(function: Function) -> list[str]:
    return sorted({each.name for each in inputs_of(function) if each.kind is CONFIG_MAP})


def inputs_of(function: Function) -> Iterator[PodInput]:
    """The Secrets and ConfigMaps that the Function names for its pods."""
    spec = function.spec
    sources = [variable.value_from for variable in spec.env if variable.value_from]
    for source in (*sources, *(spec.env_from or ())):
        yield from _named_in(source.to_json())
    for mount in spec.secret_mounts:
        yield PodInput(SECRET, mount.secret_name, mounted_by="spec.secretMounts")
    for index, volume in enumerate(spec.volumes or ()):
        for each in _mounted_by(volume.to_json()):
            yield each._replace(mounted_by=f"spec.volumes[{index}]")


def needs_of(pod_spec: Json) -> list[PodInput]:
    """All the objects without which such a pod may not start."""
    needs = [
        PodInput(SECRET, each.get("name", "")) for each in pod_spec.get("imagePullSecrets", ())
    ]
    # Kubernetes makes the default account again by itself.
    if (account := pod_spec.get("serviceAccountName", "default")) != "default":
        needs.append(PodInput(SERVICE_ACCOUNT, account))
    for container in (*pod_spec.get("initContainers", ()), *pod_spec["containers"]):
        sources = [variable.get("valueFrom", {}) for variable in container.get("env", ())]
        for source in (*sources, *container.get("envFrom", ())):
            needs += _named_in(source)
    for volume in pod_spec.get("volumes", ()):
        needs += _mounted_by(volume)
        if claim := volume.get("persistentVolumeClaim"):
            needs.append(PodInput(CLAIM, claim["claimName"]))
        if login := volume.get("csi", {}).get("nodePublishSecretRef"):
            needs.append(PodInput(SECRET, login["name"]))
    return [each for each in needs if not each.is_optional]


def _mounted_by(volume: Json) -> Iterator[PodInput]:
    for source in (volume, *(volume.get("projected", {}).get("sources") or ())):
        yield from _named_in(source)


def _named_in(source: Json) -> Iterator[PodInput]:
    """The Secret or ConfigMap, if any, of a variable, a volume or a projection."""
    for field, kind in _REFERENCES.items():
        if (reference := source.get(field)) is not None:
            name = reference.get("secretName") or reference.get("name", "")
            items = [reference] if "key" in reference else reference.get("items", ())
            keys = tuple(item["key"] for item in items)
            yield PodInput(kind, name, keys, bool(reference.get("optional")))
