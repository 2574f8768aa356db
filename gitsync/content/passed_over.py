"""What a search for marked folders leaves aside, although a user may have meant it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from gitsync.content.discovery import FolderPatterns, Progress, Searched
from gitsync.paths import Parts, show_path

_OR_LEAVE_OUT = "or leave it out with a ! pattern in spec.paths"
_SUBMODULE = (
    "it is a submodule, which a set does not search; "
    f"give its repository a set of its own, {_OR_LEAVE_OUT}"
)


class PassedOver(NamedTuple):
    path: str
    """A folder from the repository's root, or a pattern."""
    cause: str


class LinkTarget(NamedTuple):
    """The folder that a link leads to."""

    path: Parts
    may_be_marked: bool


def passed_over(
    searched: Searched,
    patterns: FolderPatterns,
    target_of: Callable[[Parts], LinkTarget | None],
) -> Iterator[PassedOver]:
    """Inside a marked folder, only what a pattern asks for without `**` counts."""
    folders, used = dict(searched.folders()), set[int]()

    def is_meant(progress: Progress, path: Parts) -> bool:
        is_in_a_source = any(folders[path[:depth]].marker for depth in range(len(path)))
        return patterns.reaches(progress, path, by_name=is_in_a_source)

    for path, folder in folders.items():
        if folder.marker or folder.other_markers:
            used |= patterns.ended(folder.progress)
        if folder.other_markers and (folder.marker or is_meant(folder.progress, path)):
            yield PassedOver("/".join(path), _not_read(folder, patterns.markers))
        for name, is_link in folder.closed.items():
            ahead = patterns.step(folder.progress, below := (*path, name))
            if not is_meant(ahead, below):
                continue
            goes_on = patterns.goes_below(ahead, below)
            if cause := _link(target_of(below), folders, goes_on) if is_link else _SUBMODULE:
                used.update(number for number, _ in ahead)
                yield PassedOver("/".join(below), cause)
    if any(folder.marker for folder in folders.values()):  # or else the whole set is empty
        cause = f"no folder that this pattern matches holds a {patterns.markers[0]}; correct it"
        yield from (PassedOver(pattern, cause) for pattern in patterns.wanted_but(used))


def _link(target: LinkTarget | None, searched: Collection[Parts], goes_on: bool) -> str | None:
    if target is None or target.path in searched or not (goes_on or target.may_be_marked):
        return None
    return (
        "it is a link, which a set does not follow; "
        f"name {show_path(target.path)} in spec.paths, {_OR_LEAVE_OUT}"
    )


def _not_read(folder: Searched, markers: Sequence[str]) -> str:
    name = show_path(folder.other_markers[0])
    if folder.marker:
        return f"{name} is not read, since the folder also has {folder.marker}; delete one"
    return f"{name} is not read; name it {markers[0]}, {_OR_LEAVE_OUT}"
