"""What is wanted of a commit. Sources with equal recipes share one snapshot."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gitsync.content.needs import Finder, Need
from gitsync.content.submodule_grant import SubmoduleGrant
from gitsync.content.verification import Verification
from gitsync.paths import Parts, normalise, parse_base_dir
from gitsync.references import Tip


@dataclass(frozen=True, slots=True)
class Recipe:
    folder: Parts
    include: tuple[Need, ...] = ()
    finder: Finder | None = None
    lfs: bool = False
    submodules: SubmoduleGrant | None = None
    takes_every_submodule: bool = False
    verification: Verification | None = None
    ref: str = ""
    """For the verification: the ref that led to the commit."""
    wants_files: bool = True
    scanner: object = None
    """A `FolderScanner`, whose list is wanted in place of files. The rest holds for each folder."""

    @classmethod
    def of(
        cls, base_dir: str, include: Iterable[str] = (), finder: Finder | None = None
    ) -> "Recipe":
        needs = tuple(Need(path.strip().lstrip("/"), "include") for path in sorted(include))
        return cls(parse_base_dir(base_dir), needs, finder)

    def named_in(self, submodule: Parts) -> tuple[Parts, ...]:
        """Those of its folder and its `include` that are this submodule, or lie in it."""
        named = (self.folder, *(normalise(need.path) or () for need in self.include))
        return tuple(path for path in named if path[: len(submodule)] == submodule)

    def at(self, tip: Tip, wants_files: bool = True) -> "Recipe":
        if self.verification is None:
            return self
        return replace(self, ref=tip.ref, wants_files=wants_files)
