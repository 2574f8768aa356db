"""What a folder needs from the rest of its repository. The caller knows, and gitsync fetches it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol, TypeVar

T = TypeVar("T")


class Need(NamedTuple):
    """A file or a whole folder that belongs to the source. `path` is from the repository's root.

    One that is missing or leaves the repository is refused, unless it is `optional`.
    """

    path: str
    named_by: str
    optional: bool = False


class RepositoryView(Protocol):
    """A commit or a checkout, by paths from its root. What is ignored is not there."""

    def read(self, path: str) -> bytes | None:
        """None if there is no such file. Reading one does not make it part of the source."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def names(self, path: str) -> list[str]:
        """A folder's entries, in order."""

    def shared(self, compute: Callable[["RepositoryView", str], T], path: str) -> T:
        """`compute(self, path)`, worked out once for all the folders that ask for it.

        It is for what every member of a workspace needs to know of all the others. `compute` is a
        pure function at the top of a module. It returns plain data, which nobody may change.
        """


Finder = Callable[[RepositoryView, str], Iterable[Need]]
"""A pure function that names all that the given folder needs.

What has not been fetched looks absent to it. Such an answer is dropped, and it is asked again.
"""
