"""What a caller asks for, and what it is told."""

from dataclasses import dataclass, replace

from auth import ANONYMOUS, Credentials, redact_url
from gitsync.content.needs import Finder
from gitsync.content.recipe import Recipe
from gitsync.content.scanner import FolderScanner
from gitsync.content.snapshot import Snapshot
from gitsync.content.submodule_grant import SubmoduleGrant
from gitsync.content.verification import Verification
from gitsync.errors import GitError


@dataclass(frozen=True, slots=True, repr=False)
class Source:
    """A folder of a repository, to follow. `scope` says whose learned host keys apply.

    `include` and `finder` name what belongs to it outside that folder.
    """

    url: str
    reference: str = "HEAD"
    base_dir: str = ""
    interval: float = 60.0
    credentials: Credentials = ANONYMOUS
    scope: str = ""
    include: tuple[str, ...] = ()
    finder: Finder | None = None
    tag_prefix: str = ""
    lfs: bool = False
    submodules: SubmoduleGrant | None = None
    """With one, only the submodules that it covers are sent the credentials."""
    takes_every_submodule: bool = False
    """Also those with `update = none`, as a revision from release 0.2 or earlier did."""
    verification: Verification | None = None
    scanner: FolderScanner | None = None
    """Makes each snapshot a `FolderList`."""

    def recipe(self) -> Recipe:
        """Raises GitError."""
        recipe = Recipe.of(self.base_dir, self.include, self.finder)
        return replace(
            recipe,
            lfs=self.lfs,
            submodules=self.submodules,
            takes_every_submodule=self.takes_every_submodule,
            verification=self.verification,
            scanner=self.scanner,
        )

    def __repr__(self) -> str:
        return f"Source({redact_url(self.url)!r}, {self.reference!r}, {self.base_dir!r})"


@dataclass(frozen=True, slots=True)
class Observation:
    """The last answer for a source.

    `commit` is set whenever the reference was resolved, even if its content was then refused.
    Without an error, `snapshot` is None only if the caller said that it has this commit.
    """

    commit: str | None = None
    snapshot: Snapshot | None = None
    error: GitError | None = None
    sync_token: str = ""
    seen_at: float = 0.0
    ref: str = ""
    """The full name of the ref that led to `commit`, if one did."""
    signer: str = ""
