"""What a Function's `reference` means, and which commit that is."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from semantic_version import NpmSpec

from gitsync.errors import GitError
from gitsync.paths import show_path
from gitsync.version_tags import VersionTags, version_of

BRANCHES = "refs/heads/"
TAGS = "refs/tags/"
OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_FORBIDDEN = re.compile(r"[\x00-\x20\x7f~^:?*\[\\\ud800-\udfff]|\.\.|@\{|//|^[/.]|/\.|[/.]$")


class Tip(NamedTuple):
    """Where a ref points. The two ids differ for an annotated tag."""

    commit: str
    object_id: str
    ref: str = ""
    """The full name under which it was listed. For HEAD, the branch that HEAD names."""


@dataclass(frozen=True, slots=True)
class Reference:
    """A commit, a range of versions, or the full names of the refs that it could be."""

    text: str
    names: tuple[str, ...] = ()
    commit: str = ""
    versions: NpmSpec | None = None
    tags: str = TAGS
    """What comes before the version in the full refs that `versions` is about."""

    def follows(self, ref: str) -> bool:
        """Whether a push to this full ref may move the reference."""
        if self.versions is not None:
            return (version := version_of(ref, self.tags)) is not None and version in self.versions
        return ref in self.names or (self.names == ("HEAD",) and ref.startswith(BRANCHES))

    def resolve(self, refs: Mapping[str, Tip], read: dict[str, VersionTags] | None = None) -> Tip:
        """`read` keeps the versions in `refs` for the next reference."""
        if self.commit:
            return Tip(self.commit, self.commit)
        if self.versions is not None:
            read = {} if read is None else read
            if self.tags not in read:
                read[self.tags] = VersionTags(refs, self.tags)
            highest = read[self.tags].highest(self.versions)
            tips = [refs[highest]] if highest else []
        else:
            tips = [refs[name] for name in self.names if name in refs]
        if not tips:
            raise GitError(
                "ReferenceNotFound", f"reference {show_path(self.text)} {self._remedy()}"
            )
        if tips[0].commit != tips[-1].commit:
            raise GitError(
                "ReferenceAmbiguous",
                f"reference {show_path(self.text)} is both a branch and a tag; "
                f"write {' or '.join(map(show_path, self.names))}",
            )
        return tips[0]

    def _remedy(self) -> str:
        if self.versions is not None:
            example = f"{self.tags.removeprefix(TAGS).removesuffix('v')}v1.2.3"
            return f"matches no tag; push one such as {example} in that range, or widen the range"
        if self.names == ("HEAD",):
            return "has no commit: push to the repository's default branch, or name another branch"
        if re.fullmatch(r"[0-9a-fA-F]{7,39}", self.text):
            return "is not a branch or tag; if it is a commit, give all of its digits"
        return "is not a branch or tag of the repository; push it, or correct the name"


@dataclass(frozen=True, slots=True)
class Selection:
    """The refs that some references need, out of all that a repository has."""

    names: frozenset[str]
    starts: tuple[str, ...] = ()
    """Every ref that starts with one of these is selected too."""

    @classmethod
    def of(cls, references: Iterable[Reference]) -> "Selection":
        distinct = set(references)
        names = frozenset(name for reference in distinct for name in reference.names)
        starts = {reference.tags for reference in distinct if reference.versions is not None}
        return cls(names, tuple(sorted(starts)))

    @property
    def prefixes(self) -> list[str]:
        # To a server, no prefix at all means every ref.
        return sorted([*self.names, *self.starts]) or ["HEAD"]

    def __contains__(self, ref: str) -> bool:
        return ref in self.names or ref.startswith(self.starts)


def resolve_all(
    references: Iterable[Reference], refs: Mapping[str, Tip]
) -> dict[Reference, Tip | GitError]:
    resolved: dict[Reference, Tip | GitError] = {}
    read: dict[str, VersionTags] = {}
    for reference in references:
        try:
            resolved[reference] = reference.resolve(refs, read)
        except GitError as error:
            resolved[reference] = error.detached()
    return resolved


@functools.lru_cache(maxsize=1024)
def parse_reference(text: str, tag_prefix: str = "") -> Reference:
    """`tag_prefix` counts only for a range of versions."""
    text = text.strip() or "HEAD"
    if OBJECT_ID.fullmatch(text.lower()):
        return Reference(text, commit=text.lower())
    if len(text) <= 1024 and text.startswith("semver:"):
        if len(tag_prefix) > 1024 or _FORBIDDEN.search(f"{tag_prefix}1"):
            raise GitError(
                "InvalidReference",
                f"no tag can start with the tagPrefix {show_path(tag_prefix)}; "
                'give what comes before the version, such as "orders/"',
            )
        return Reference(text, versions=_parse_range(text), tags=TAGS + tag_prefix)
    if len(text) > 1024 or _FORBIDDEN.search(text):
        raise GitError(
            "InvalidReference",
            f"reference {show_path(text)} is not a name that git allows; give a branch, a tag, "
            'a full ref, a commit, HEAD or a range such as "semver:^1.2"',
        )
    if text == "HEAD" or text.startswith("refs/"):
        return Reference(text, names=(text,))
    return Reference(text, names=(BRANCHES + text, TAGS + text))


def _parse_range(text: str) -> NpmSpec:
    # Flux's users write ">= 1.2, < 2" for npm's ">=1.2 <2".
    expression = " ".join(text.removeprefix("semver:").replace(",", " ").split())
    try:
        return NpmSpec(re.sub(r"([<>=^~]) ?v?", r"\1", expression))
    except (ValueError, AttributeError):  # the library raises the latter for a bad "a - b"
        raise GitError(
            "InvalidReference",
            f"reference {show_path(text)} is not a range of versions; "
            'write one such as "semver:^1.2" or "semver:>=1.2.0 <2", and any prefix as tagPrefix',
        ) from None
