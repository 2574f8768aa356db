"""What an operator can set."""

from pydantic import (
    BaseModel,
    ByteSize,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from auth import decode_text

MIB = 1 << 20


class GitSettings(BaseModel):
    """Times are in seconds. Sizes are in bytes, or text such as "64Mi"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    timeout: PositiveFloat = Field(60, description="Total time for one listing of references.")
    fetch_timeout: PositiveFloat = Field(300, description="Total time for one fetch.")
    max_backoff: PositiveFloat = Field(300, description="Longest wait that failures add.")
    workers: PositiveInt = Field(32, description="Repositories that are worked on at once.")
    workers_per_host: PositiveInt = Field(8, description="The same, for one host and port.")

    allowed_hosts: tuple[str, ...] = Field((), description="If not empty, the only hosts to call.")
    plain_http_hosts: tuple[str, ...] = Field(
        (), description="Hosts that may be sent a credential without TLS."
    )
    allow_local: bool = Field(False, description="Whether paths and file:// URLs are sources.")
    known_hosts: str = Field("", description="SSH host keys for every namespace.")
    strict_host_keys: bool = Field(True, description="Refuse SSH hosts that have no known key.")

    max_download_size: ByteSize = Field(ByteSize(512 * MIB), gt=0, description="Of one response.")
    max_unpacked_size: ByteSize = Field(ByteSize(1024 * MIB), gt=0, description="Of one pack.")
    max_source_size: ByteSize = Field(ByteSize(512 * MIB), gt=0, description="Of all files.")
    max_file_size: ByteSize = Field(ByteSize(256 * MIB), gt=0, description="Of one file.")
    max_object_size: ByteSize = Field(
        ByteSize(32 * MIB), gt=0, description="Of what is inflated in memory: trees and deltas."
    )
    max_files: PositiveInt = Field(20_000, description="Files in one source.")
    max_depth: int = Field(64, gt=0, le=200, description="Nested folders in one source.")
    max_objects: PositiveInt = Field(
        250_000, description="Objects in a pack, or tags in a listing."
    )

    @field_validator("known_hosts")
    @classmethod
    def _read_as_saved(cls, text: str) -> str:
        """`helm --set-file` passes a file on as it is."""
        return decode_text(text.encode())

    @field_validator(
        "max_download_size",
        "max_unpacked_size",
        "max_source_size",
        "max_file_size",
        "max_object_size",
        mode="before",
    )
    @classmethod
    def _accept_kubernetes_units(cls, size: object) -> object:
        return f"{size}B" if isinstance(size, str) and size.endswith("i") else size


def show_size(size: int) -> str:
    for unit, factor in (("GiB", 1 << 30), ("MiB", MIB), ("KiB", 1 << 10)):
        if size >= factor:
            return f"{round(size / factor, 1):g} {unit}"
    return f"{size} B"
