"""Finds the folders that match some patterns and hold a marker file, in a commit or on disk."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fnmatch import fnmatchcase

from gitsync.content.walk import EntryKind, NotFetched, WalkEntry
from gitsync.errors import ContentRefused
from gitsync.paths import Parts, normalise, show_path
from gitsync.settings import GitSettings

Progress = frozenset[tuple[int, int]]
"""Each pattern that may still match, and how many of its names a path has used up."""

_YAML_LIKE = re.compile(r"([^.]*)(?:\.y[aml]{1,4})+(?:\.txt)?")
_LIKENESS = 0.85


class FolderPatterns:
    """Globs with `*`, `?` and `**`. One that starts with `!` leaves out, and the last match wins.

    No wildcard matches a hidden folder or node_modules.
    """

    def __init__(self, patterns: Sequence[str], markers: Sequence[str], base: Parts = ()) -> None:
        """`markers` are in lower case, the preferred one first."""
        self.markers = markers
        self.base = base
        if all(each.startswith("!") for each in patterns):
            patterns = ["**", *patterns]
        self._patterns = patterns
        self._is_wanted = [not each.startswith("!") for each in patterns]
        self._names = [self._split(each) for each in patterns]
        self.start = self._closed({(number, 0) for number in range(len(patterns))})

    def step(self, progress: Progress, path: Parts) -> Progress:
        """Into the folder at `path`. Empty if nothing in or below it can match."""
        name = path[-1]
        if len(path) <= len(self.base):
            return progress if name == self.base[len(path) - 1] else frozenset()
        is_shy = name.startswith(".") or name == "node_modules"
        reached = self._closed(
            {
                (number, used + (wanted != "**"))
                for number, used in progress
                for wanted in self._names[number][used : used + 1]
                if wanted == name or (not is_shy and fnmatchcase(name, wanted))
            }
        )
        return reached if any(self._is_wanted[number] for number, _ in reached) else frozenset()

    def matches(self, progress: Progress, path: Parts) -> bool:
        ended = self.ended(progress)
        return len(path) >= len(self.base) and bool(ended) and self._is_wanted[max(ended)]

    def ended(self, progress: Progress) -> set[int]:
        return {number for number, used in progress if used == len(self._names[number])}

    def goes_below(self, progress: Progress, path: Parts) -> bool:
        """Whether a folder below this one may match."""
        if len(path) < len(self.base):
            return bool(progress)
        # A ! pattern that has ended leaves out all that is below, but for what a later one wants.
        last_out = max((it for it in self.ended(progress) if not self._is_wanted[it]), default=-1)
        return any(
            self._is_wanted[number] and number > last_out and used < len(self._names[number])
            for number, used in progress
        )

    def reaches(self, progress: Progress, path: Parts, *, by_name: bool) -> bool:
        """Whether this folder, or one below it, may match. `by_name` does not count `**`."""
        if by_name and len(path) > len(self.base):
            progress = frozenset(
                (number, used)
                for number, used in progress
                if not self._is_wanted[number] or "**" not in self._names[number]
            )
        return self.matches(progress, path) or self.goes_below(progress, path)

    def wanted_but(self, numbers: Collection[int]) -> list[str]:
        wanted = (number for number, is_wanted in enumerate(self._is_wanted) if is_wanted)
        return [self._patterns[number] for number in wanted if number not in numbers]

    def is_near_marker(self, name: str) -> bool:
        """Whether a file seems meant as a marker: functions.yaml or function.yaml.txt, say."""
        name, stem = name.lower().strip(), self.markers[0].partition(".")[0]
        found = _YAML_LIKE.fullmatch(name)
        is_alike = found and SequenceMatcher(None, found[1], stem).ratio() >= _LIKENESS
        return bool(is_alike) or name == f"{stem}.json"

    def fans_out(self, progress: Progress, path: Parts) -> bool:
        """Whether folders below this one are wanted by a wildcard."""
        ahead = (name for number, used in progress for name in self._names[number][used : used + 1])
        return len(path) >= len(self.base) and any("*" in name for name in ahead)

    def _split(self, pattern: str) -> Parts:
        names = normalise(pattern.removeprefix("!").strip()) or ()
        if names and names[-1].lower() in self.markers:
            names = names[:-1]
        return (*names, "**") if pattern.startswith("!") else names

    def _closed(self, progress: set[tuple[int, int]]) -> Progress:
        """`**` may stand for no folder at all."""
        for number, used in list(progress):
            end = used
            while self._names[number][end : end + 1] == ("**",):
                end += 1
                progress.add((number, end))
        return frozenset(progress)


@dataclass(frozen=True, slots=True)
class Searched:
    """What was found in a folder. It holds for as long as the folder has this `id`."""

    id: str | None
    marker: str | None
    below: Mapping[str, "Searched"]
    closed: Mapping[str, bool]
    """Links and submodules, which are not entered, each with whether it is a link."""
    size: int
    progress: Progress
    other_markers: tuple[str, ...]
    """Files that are not read: a second marker, or for want of any, those with a like name."""

    def folders(self, path: Parts = ()) -> Iterator[tuple[Parts, "Searched"]]:
        yield path, self
        for name, searched in self.below.items():
            yield from searched.folders((*path, name))


@dataclass
class Search:
    """Links are not followed and ignore files do not count, so neither can hide a folder."""

    patterns: FolderPatterns
    settings: GitSettings
    is_submodule: Callable[[WalkEntry], bool]
    id_of: Callable[[WalkEntry], str | None] = lambda _: None
    check_time: Callable[[], object] = lambda: None
    _size: int = 0

    def run(self, root: WalkEntry, before: Searched | None = None) -> Searched:
        """Raises NotFetched once it has asked for all that it can know it lacks."""
        self._size = 0
        return self._search(root, self.patterns.start, before)

    def _search(self, folder: WalkEntry, progress: Progress, before: Searched | None) -> Searched:
        patterns, path, identity = self.patterns, folder.path, self.id_of(folder)
        if before and identity and before.id == identity:
            self._count(before.size, path)
            return before
        self.check_time()
        # Of a folder that was seen before, few of the subfolders have changed.
        is_whole = bool(before.marker) if before else patterns.fans_out(progress, path)
        children = folder.children(is_whole or (not before and patterns.matches(progress, path)))
        self._count(1, path)
        below, closed, markers, is_complete = {}, {}, [], True
        for name, entry in children.items():
            if entry.kind is not EntryKind.FOLDER and name.lower() in patterns.markers:
                markers.append(name)
            elif entry.kind is EntryKind.LINK or self.is_submodule(entry):
                closed[name] = entry.kind is EntryKind.LINK
            elif entry.kind is EntryKind.FOLDER and (ahead := patterns.step(progress, entry.path)):
                try:
                    below[name] = self._search(entry, ahead, before and before.below.get(name))
                except NotFetched:
                    is_complete = False
        if not is_complete:
            raise NotFetched
        markers.sort(key=lambda name: (patterns.markers.index(name.lower()), name != name.lower()))
        marker, others = None, []
        if patterns.matches(progress, path):
            marker = markers[0] if markers else None
            others = markers[1:] if markers else list(filter(patterns.is_near_marker, children))
        size = 1 + sum(each.size for each in below.values())
        return Searched(identity, marker, below, closed, size, progress, tuple(others))

    def _count(self, folders: int, path: Parts) -> None:
        self._size += folders
        if len(path) > self.settings.max_depth:
            raise ContentRefused(
                "SourceTooDeep",
                f"{show_path(path)} is more than {self.settings.max_depth} folders deep; "
                "narrow spec.paths, or ask the operator to raise max_depth",
            )
        if self._size > self.settings.max_objects:
            raise ContentRefused(
                "TooManyFiles",
                f"spec.paths reaches more than {self.settings.max_objects} folders; narrow it, "
                "or ask the operator to raise max_objects",
            )
