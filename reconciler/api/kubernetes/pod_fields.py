"""The fields of a Function that are passed on to its pods."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from reconciler.api.kubernetes.core import EnvFromSource, PodSecurityContext, SecurityContext
from reconciler.api.kubernetes.names import ObjectName, check_labels
from reconciler.api.kubernetes.placement import Affinity, SpreadConstraint, Toleration
from reconciler.api.kubernetes.volumes import ONE_VOLUME_SOURCE, PodVolume, VolumeMount
from reconciler.api.model import Closed, StringMap


class PodFields(Closed):
    service_account_name: ObjectName | None = None
    """The pods' ServiceAccount. Defaults to that of the namespace."""
    pod_security_context: PodSecurityContext | None = None
    """Each field that is set replaces the default."""
    container_security_context: SecurityContext | None = None
    """Each field that is set replaces the default."""
    # None, not empty: a spec without them keeps the hash that status knows it by.
    env_from: list[EnvFromSource] | None = None
    """Secrets and ConfigMaps whose keys all become variables, as on a container."""
    volumes: (
        Annotated[list[Annotated[PodVolume, ONE_VOLUME_SOURCE]], Field(max_length=64)] | None
    ) = None
    """As on a pod: configMap, secret, projected, emptyDir, persistentVolumeClaim or csi."""
    volume_mounts: list[VolumeMount] | None = None
    """Where the handler sees the volumes, as on a container."""
    node_selector: Annotated[StringMap, AfterValidator(check_labels)] | None = None
    """As on a pod. It adds to the chart's."""
    tolerations: list[Toleration] | None = None
    """As on a pod. They add to the chart's."""
    affinity: Affinity | None = None
    """As on a pod."""
    topology_spread_constraints: list[SpreadConstraint] | None = None
    """As on a pod. They replace the chart's, and the default of a soft spread over nodes."""

    @model_validator(mode="after")
    def _mounts_fit_the_volumes(self) -> Self:
        names = [volume.name for volume in self.volumes or ()]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise ValueError(f"volumes[{index}].name: {name!r} is taken; choose another")
        paths = set()
        for index, mount in enumerate(self.volume_mounts or ()):
            if mount.name not in names:
                raise ValueError(
                    f"volumeMounts[{index}].name: there is no volume {mount.name[:63]!r}; "
                    "add it to volumes"
                )
            if mount.mount_path in paths:
                raise ValueError(f"volumeMounts[{index}].mountPath is taken; choose another")
            paths.add(mount.mount_path)
        return self
