"""Volumes that more than one container of a Function's pod may mount."""

from pathlib import PurePosixPath
from typing import NamedTuple

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.kubernetes.volumes import MOUNTS
from reconciler.api.model import Json, fingerprint
from reconciler.cluster.pod.runtime import PodRuntime

PART_KEY = "part"


class Volume(NamedTuple):
    name: str
    path: str
    source: Json

    @property
    def mount(self) -> Json:
        return {
            "name": self.name,
            "mountPath": self.path,
            "readOnly": "emptyDir" not in self.source,
        }


def source_volume(runtime: PodRuntime) -> Volume:
    return Volume("sources", runtime.source_dir, {"emptyDir": {}})


def bundle_volumes(revision: Revision) -> list[Volume]:
    parts = [
        {"secret": {"name": part, "items": [{"key": PART_KEY, "path": f"{number:04}"}]}}
        for number, part in enumerate(revision.bundle.parts if revision.bundle else ())
    ]
    return (
        [Volume("bundle", f"{MOUNTS}/bundle", {"projected": {"sources": parts}})] if parts else []
    )


def secret_volumes(function: Function) -> list[Volume]:
    # A Secret's name may be too long for a volume's, or hold a dot.
    return [
        Volume(f"secret-{number}", mount.mount_path, {"secret": {"secretName": mount.secret_name}})
        for number, mount in enumerate(function.spec.secret_mounts)
    ]


def with_own_volumes(
    function: Function, volumes: list[Json], mounts: list[Json]
) -> tuple[list[Json], list[Json]]:
    """A mount of the Function's at /tmp takes the place of gitfn's."""
    taken = {volume["name"] for volume in volumes}

    def renamed(own: Json) -> Json:
        name = own["name"]
        return {**own, "name": f"{name}-{fingerprint(name)[:6]}"} if name in taken else own

    own_volumes = [renamed(volume.to_json()) for volume in function.spec.volumes or ()]
    own_mounts = [renamed(mount.to_json()) for mount in function.spec.volume_mounts or ()]
    if any(PurePosixPath(mount["mountPath"]).parts == ("/", "tmp") for mount in own_mounts):
        mounts = [mount for mount in mounts if mount["name"] != "tmp"]
    return volumes + own_volumes, mounts + own_mounts
