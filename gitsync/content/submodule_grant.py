"""Limits which other repositories a commit may have read with its source's credentials."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote

from gitsync.urls import GitUrl

# A server may resolve these to a repository that the pattern was not meant for.
_DETOUR = re.compile(r"\.\.|[\\%;]")


@dataclass(frozen=True, slots=True)
class SubmoduleGrant:
    patterns: tuple[str, ...] = ()
    """Paths on the source's own host, such as shop/lib or shop/*."""
    field: str = ""
    """Where the patterns are written, for messages."""

    def covers(self, path: str) -> bool:
        """Whether credentials may go to the repository at this `repository_path`."""
        patterns = map(_bare, self.patterns)
        return not _DETOUR.search(path) and any(fnmatchcase(path, each) for each in patterns)

    def remedy(self, path: str) -> str:
        return f"{path[:253]!r} is not in {self.field}; have it added there"


def repository_path(url: GitUrl) -> str:
    """The path of the repository on its host, the same for its git URL and its Git LFS URL."""
    path = unquote(url.path) if url.is_http else url.path
    return _bare(path.rstrip("/").removesuffix("/info/lfs"))


def _bare(path: str) -> str:
    return path.strip("/").removesuffix(".git")
