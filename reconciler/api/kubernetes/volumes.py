"""The volumes that a Function may give its pods, as Kubernetes defines them."""

from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from reconciler.api.kubernetes.core import FieldSelector, ReferenceName, ResourceFieldSelector
from reconciler.api.kubernetes.names import DnsLabel
from reconciler.api.kubernetes.resources import Quantity
from reconciler.api.model import Bool, Closed, Int64, StringMap, Text, exactly_one

MOUNTS = "/gitfn"
"""Where gitfn mounts what it needs itself."""

FileMode = Annotated[int, Field(strict=True, ge=0, le=0o777)]


class KeyToPath(Closed):
    key: Text
    path: Text
    mode: FileMode | None = None


class KeysProjection(Closed):
    name: ReferenceName
    items: list[KeyToPath] | None = None
    optional: Bool | None = None


class ConfigMapVolume(KeysProjection):
    default_mode: FileMode | None = None


class SecretVolume(Closed):
    secret_name: ReferenceName
    items: list[KeyToPath] | None = None
    optional: Bool | None = None
    default_mode: FileMode | None = None


class TokenProjection(Closed):
    path: Text
    audience: str | None = None
    expiration_seconds: Annotated[Int64, Field(ge=600)] | None = None


class DownwardFile(Closed):
    path: Text
    field_ref: FieldSelector | None = None
    resource_field_ref: ResourceFieldSelector | None = None
    mode: FileMode | None = None


class DownwardProjection(Closed):
    items: list[DownwardFile]


class Projection(Closed):
    config_map: KeysProjection | None = None
    secret: KeysProjection | None = None
    service_account_token: TokenProjection | None = None
    downward_api: DownwardProjection | None = Field(default=None, alias="downwardAPI")


class ProjectedVolume(Closed):
    sources: list[Projection]
    default_mode: FileMode | None = None


class EmptyDirVolume(Closed):
    medium: str | None = None
    size_limit: Quantity | None = None


class ClaimVolume(Closed):
    claim_name: ReferenceName
    read_only: Bool | None = None


class SecretName(Closed):
    name: ReferenceName


class CsiVolume(Closed):
    driver: Text
    read_only: Bool | None = None
    fs_type: str | None = None
    volume_attributes: StringMap | None = None
    node_publish_secret_ref: SecretName | None = None


class PodVolume(Closed):
    name: DnsLabel
    config_map: ConfigMapVolume | None = None
    secret: SecretVolume | None = None
    projected: ProjectedVolume | None = None
    empty_dir: EmptyDirVolume | None = None
    persistent_volume_claim: ClaimVolume | None = None
    csi: CsiVolume | None = None


ONE_VOLUME_SOURCE = exactly_one(
    "config_map",
    "secret",
    "projected",
    "empty_dir",
    "persistent_volume_claim",
    "csi",
    message="must have exactly one of configMap, secret, projected, emptyDir, "
    "persistentVolumeClaim and csi",
)


def _check_mount_path(text: str) -> str:
    path = PurePosixPath(text)
    if not path.is_absolute():
        raise ValueError("must start with '/'")
    if path.is_relative_to(MOUNTS):
        raise ValueError(f"{MOUNTS} is reserved; choose another folder")
    return text


class VolumeMount(Closed):
    name: Text
    mount_path: Annotated[Text, AfterValidator(_check_mount_path)]
    read_only: Bool | None = None
    sub_path: str | None = None
    sub_path_expr: str | None = None
    mount_propagation: Literal["None", "HostToContainer"] | None = None
    recursive_read_only: Literal["Disabled", "IfPossible", "Enabled"] | None = None
