"""One version of a Function's code, as status records it."""

from pydantic import Field

from reconciler.api.model import Model

DEFAULTS_VERSION = 2
"""Raised when a default changes how pods start. A stored revision keeps the defaults it had."""


class Bundle(Model):
    """Where the tar.gz of a revision's files is kept."""

    sha256: str
    size: int
    parts: tuple[str, ...] = Field((), description="The Secrets that hold it, in order.")


class Install(Model):
    """How one language's dependencies are installed. Paths are those of the bundle."""

    file: str | None = Field(None, description="What is installed from.")
    installer: str | None = Field(None, description="The tool, and its version if that matters.")
    is_stale: bool | None = Field(None, description="Only in 0.2: the lock lags its project.")
    members: tuple[str, ...] | None = Field(None, description="The projects that take part.")
    unused: tuple[str, ...] | None = Field(None, description="Siblings that are left out.")
    linked: tuple[str, ...] | None = Field(None, description="Projects that install apart.")
    has_build: bool | None = Field(None, description="There is a build script.")
    runs_scripts: bool | None = Field(None, description="The project's own code runs in it.")
    committed: str | None = Field(None, description="A handler's module that needs no build.")
    wants: dict[str, str] | None = Field(None, description="The language versions asked for.")
    is_fallback: bool | None = Field(None, description="Only in 0.2: it followed a failed one.")
    warnings: tuple[str, ...] | None = None


class Revision(Model):
    """A commit and its bundle. Inline source has no commit, and a ready image has no bundle."""

    digest: str = Field(description="Of the files: equal digests mean equal code.")
    origin: str = Field(description="A hash of the repository and folder that it came from.")
    commit: str | None = None
    subject: str | None = None
    bundle: Bundle | None = None
    image: str | None = None
    folder: str | None = Field(
        None, description="The Function's own, if the bundle holds more of the repository."
    )
    signer: str | None = Field(None, description="Whose signature was verified.")
    dependencies: dict[str, str] | None = Field(
        None, description="By language, a digest of all that shapes an install."
    )
    installs: dict[str, Install] | None = Field(None, description="By language; not in 0.1.")
    manifest: str | None = Field(
        None, repr=False, description="In a set, the spec that its commit gave it, as JSON."
    )
    defaults_version: int | None = Field(
        None, description="Of the defaults that its pods start with. Absent means 1."
    )
    served_at: str | None = None

    @property
    def id(self) -> str:
        return self.commit or self.digest

    @property
    def title(self) -> str:
        if self.image:
            return f"image {self.image}"
        return f"commit {self.commit[:7]}" if self.commit else f"revision {self.digest[:7]}"

    @property
    def has_first_defaults(self) -> bool:
        """Whether it was stored by release 0.2 or earlier, and must start as it did then."""
        return self.defaults_version is None

    def is_same(self, other: "Revision | None") -> bool:
        return other is not None and (self.commit, self.digest) == (other.commit, other.digest)
