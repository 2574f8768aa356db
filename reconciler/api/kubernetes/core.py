"""The core Kubernetes types that a Function passes on to its pods."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from reconciler.api.kubernetes.names import check_env_name, check_object_name
from reconciler.api.kubernetes.resources import Quantity
from reconciler.api.kubernetes.variable_size import check_variable_size
from reconciler.api.model import Bool, Closed, Int64, Model, StringMap, Text

ReferenceName = Annotated[Text, Field(max_length=253), AfterValidator(check_object_name)]


class Metadata(Model):
    """What gitfn reads of an object's metadata."""

    name: str
    uid: str = ""
    generation: int = 0
    labels: StringMap = Field(default_factory=dict)
    annotations: StringMap = Field(default_factory=dict)


class KeySelector(Closed):
    name: str = ""
    key: str
    optional: Bool | None = None


class FieldSelector(Closed):
    api_version: str | None = None
    field_path: str


class ResourceFieldSelector(Closed):
    container_name: str | None = None
    divisor: Quantity | None = None
    resource: str


class FileKeySelector(Closed):
    volume_name: str
    path: str
    key: str
    optional: Bool | None = None


class EnvVarSource(Closed):
    secret_key_ref: KeySelector | None = None
    config_map_key_ref: KeySelector | None = None
    field_ref: FieldSelector | None = None
    resource_field_ref: ResourceFieldSelector | None = None
    file_key_ref: FileKeySelector | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("must hold exactly one source, such as secretKeyRef")
        return self


class EnvVar(Closed):
    name: Annotated[str, AfterValidator(check_env_name)]
    value: str | None = Field(default=None, repr=False)
    value_from: EnvVarSource | None = None

    @field_validator("value")
    @classmethod
    def _fits(cls, value: str | None, info: ValidationInfo) -> str | None:
        check_variable_size(info.data.get("name", ""), value or "", "mount it as a file instead")
        return value

    @model_validator(mode="after")
    def _has_one_value(self) -> Self:
        if self.value and self.value_from:
            raise ValueError("has both value and valueFrom; remove one")
        return self


class ObjectReference(Closed):
    name: ReferenceName
    optional: Bool | None = None


class EnvFromSource(Closed):
    secret_ref: ObjectReference | None = None
    config_map_ref: ObjectReference | None = None
    prefix: Annotated[str, AfterValidator(check_env_name)] | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.secret_ref) == bool(self.config_map_ref):
            raise ValueError("must have exactly one of secretRef and configMapRef")
        return self


class SecurityProfile(Closed):
    type: str
    localhost_profile: str | None = None


class SeLinuxOptions(Closed):
    level: str | None = None
    role: str | None = None
    type: str | None = None
    user: str | None = None


class WindowsOptions(Closed):
    gmsa_credential_spec: str | None = None
    gmsa_credential_spec_name: str | None = None
    host_process: Bool | None = None
    run_as_user_name: str | None = None


class Sysctl(Closed):
    name: str
    value: str


class Capabilities(Closed):
    add: list[str] | None = None
    drop: list[str] | None = None


class _SharedSecurityContext(Closed):
    app_armor_profile: SecurityProfile | None = None
    run_as_group: Int64 | None = None
    run_as_non_root: Bool | None = None
    run_as_user: Int64 | None = None
    se_linux_options: SeLinuxOptions | None = None
    seccomp_profile: SecurityProfile | None = None
    windows_options: WindowsOptions | None = None


class PodSecurityContext(_SharedSecurityContext):
    fs_group: Int64 | None = None
    fs_group_change_policy: str | None = None
    se_linux_change_policy: str | None = None
    supplemental_groups: list[Int64] | None = None
    supplemental_groups_policy: str | None = None
    sysctls: list[Sysctl] | None = None


class SecurityContext(_SharedSecurityContext):
    allow_privilege_escalation: Bool | None = None
    capabilities: Capabilities | None = None
    privileged: Bool | None = None
    proc_mount: str | None = None
    read_only_root_filesystem: Bool | None = None
