"""Lists a commit's marked folders, and tells which have changed without fetching their files.

A scanner remembers what it found, so the next commit costs only what differs in it.
"""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self, cast

from gitsync.content.answers import CommitAnswers
from gitsync.content.commit import TreeEntry
from gitsync.content.discovery import FolderPatterns, Search, Searched
from gitsync.content.folder import disk_root, reading_disk, submodule_test
from gitsync.content.footprint import (
    Footprint,
    FootprintCheck,
    TracedEntry,
    condensed,
    ends_of,
    submodules_in,
)
from gitsync.content.gathering import Answer, Question, gather
from gitsync.content.gitmodules import GITMODULES, Declared
from gitsync.content.passed_over import LinkTarget, PassedOver, passed_over
from gitsync.content.recipe import Recipe
from gitsync.content.snapshot import Snapshot
from gitsync.content.walk import MAX_TEXT_SIZE, E, EntryKind, NotFetched, Walk, WalkEntry
from gitsync.errors import ContentRefused, GitError
from gitsync.paths import Parts
from gitsync.settings import GitSettings


@dataclass(frozen=True, slots=True)
class MarkedFolder:
    path: str
    """From the repository's root, which is ""."""
    marker: str
    content: bytes | None = field(repr=False)
    """The marker's, unless it is over MAX_TEXT_SIZE or is a link that leads to no file."""
    files: str = ""
    """Changes when the files of its source do, wherever in the repository they are."""
    reads: tuple[str, ...] = ()
    """The files and folders on which that depends."""


@dataclass(frozen=True, slots=True)
class FolderList(Snapshot):
    """What a source with a scanner gives in place of files."""

    folders: tuple[MarkedFolder, ...] = ()
    closed: tuple[str, ...] = ()
    """The links and submodules that the search stopped at."""
    passed_over: tuple[PassedOver, ...] = ()
    snapshots: dict[str, Snapshot] = field(default_factory=dict, compare=False, repr=False)
    """By path, some of the folders that changed since the last list. Take them out to use them."""


@dataclass(frozen=True, slots=True)
class _Known:
    folder: MarkedFolder
    recipe: Recipe
    footprint: Footprint
    marker_sign: str | None
    answer_signs: Mapping[Question, str]

    def holds(self, check: FootprintCheck, answers: CommitAnswers) -> bool:
        """Raises NotFetched."""
        if not check.holds(self.footprint):
            return False
        for question, sign in self.answer_signs.items():
            if not (traced := answers.to(question)).answer.is_complete:
                raise NotFetched
            if traced.sign != sign:
                return False
        return True


class FolderScanner:
    def __init__(
        self, patterns: FolderPatterns, includes: Callable[[bytes], Iterable[str]], most: int
    ) -> None:
        """`includes` reads, from a marker's content, what further belongs to its folder."""
        self._patterns = patterns
        self._includes = includes
        self._most = most
        self._searched: Searched | None = None
        # Each entry holds for any commit that fits its footprint, so a fetch may end at any point.
        self._known: dict[Hashable, _Known] = {}
        self._settled: tuple[str, dict[Hashable, _Known]] = ("", {})
        """What holds in the tree with this id. A scan starts over whenever it has had to fetch."""
        self._links: Mapping[Parts, tuple[Footprint, LinkTarget | None]] = {}
        self._listed: Mapping[str, str] | None = None

    def fork(self) -> Self:
        """For another branch of the repository. It starts with what this one knows."""
        forked = copy(self)
        forked._known, forked._settled = dict(self._known), ("", {})
        return forked

    def scan(
        self,
        root: TreeEntry,
        shared: Recipe,
        answers: CommitAnswers,
        settings: GitSettings,
        check_time: Callable[[], object],
    ) -> tuple[FolderList, list[Recipe]]:
        """The list, and the recipes of the folders that differ from the last. Raises NotFetched."""
        search = Search(self._patterns, settings, _is_submodule, _id_of, check_time)
        self._searched = searched = search.run(TracedEntry(root, {}), self._searched)
        marked, closed = self._marked_and_closed(searched)
        check, is_complete = FootprintCheck(root), True
        if self._settled[0] != root.id:
            self._settled = root.id, {}
        settled = self._settled[1]
        places = {(path, marker, shared.include): (path, marker) for path, marker in marked}
        for key, (path, marker) in places.items():
            if key in settled:
                continue
            try:
                known = self._known.get(key)
                if known is None or not known.holds(check, answers):
                    recipe = replace(shared, folder=path)
                    known = self._examine(root, recipe, marker, search, answers, known)
                settled[key] = self._known[key] = known
            except NotFetched:
                is_complete = False
        if not is_complete:
            raise NotFetched
        passed = self._passed_over(searched, root, check, search)
        found: dict[Hashable, _Known] = {key: settled[key] for key in places}
        folders = tuple(known.folder for known in found.values())
        before, self._listed = self._listed, {each.path: each.files for each in folders}
        self._known = found
        changed = [
            replace(shared, folder=known.recipe.folder, include=known.recipe.include)
            for known in found.values()
            if before is not None and before.get(known.folder.path) != known.folder.files
        ]
        listed = FolderList("", "", "", (), folders=folders, closed=closed, passed_over=passed)
        return listed, changed

    def of_checkout(self, path: Path, settings: GitSettings) -> FolderList:
        """The same search of files on disk. It does not say which have changed. Raises GitError."""
        with reading_disk(path):
            root = disk_root(path)
            search = Search(self._patterns, settings, submodule_test(path))
            marked, closed = self._marked_and_closed(searched := search.run(root))
            passed = tuple(passed_over(searched, self._patterns, partial(_target, root, search)))
            folders = tuple(
                MarkedFolder(
                    "/".join(folder), marker, _read(_find(root, (*folder, marker), settings))
                )
                for folder, marker in marked
            )
        return FolderList("", "", "", (), folders=folders, closed=closed, passed_over=passed)

    def _passed_over(
        self, searched: Searched, root: TreeEntry, check: FootprintCheck, search: Search
    ) -> tuple[PassedOver, ...]:
        """Raises NotFetched, once it has asked for every link that it lacks."""
        links, lacking = {}, []

        def target_of(link: Parts) -> LinkTarget | None:
            try:
                known = self._links.get(link)
                if known is None or not check.holds(known[0]):
                    footprint: Footprint = {}
                    known = footprint, _target(TracedEntry(root, footprint), search, link)
            except NotFetched:
                lacking.append(link)
                return None
            links[link] = known
            return known[1]

        passed = tuple(passed_over(searched, self._patterns, target_of))
        if lacking:
            raise NotFetched
        self._links = links
        return passed

    def _marked_and_closed(
        self, searched: Searched
    ) -> tuple[list[tuple[Parts, str]], tuple[str, ...]]:
        folders = list(searched.folders())
        marked = [(path, each.marker) for path, each in folders if each.marker]
        if len(marked) > self._most:
            raise ContentRefused(
                "TooManyFunctions",
                f"{len(marked)} folders hold a {self._patterns.markers[0]}, and the limit is "
                f"{self._most}; split them among several sets with spec.paths",
            )
        closed = ("/".join((*path, name)) for path, each in folders for name in each.closed)
        return sorted(marked), tuple(closed)

    def _examine(
        self,
        root: TreeEntry,
        recipe: Recipe,
        marker: str,
        search: Search,
        answers: CommitAnswers,
        before: _Known | None,
    ) -> _Known:
        footprint: Footprint = {}
        top, settings = TracedEntry(root, footprint), search.settings
        entry = _find(top, (*recipe.folder, marker), settings)
        marker_sign = entry.sign if entry else None
        # That spares most commits a request, since they change code alone.
        is_same = before and before.marker_sign == marker_sign
        content = before.folder.content if before and is_same else _read(entry)
        own = Recipe.of("", self._includes(content) if content else ()).include
        recipe = replace(recipe, include=(*recipe.include, *own))
        walk = Walk(top, settings, search.check_time, is_unopened=_is_submodule)
        answer_signs: dict[Question, str] = {}
        reads: set[str] = set()

        def ask(question: Question) -> Answer:
            traced = answers.to(question)
            answer_signs[question] = traced.sign
            footprint.update(traced.submodules)
            reads.update(traced.reads)
            return traced.answer

        try:
            gathered = gather(walk, recipe, ask)
        except GitError as error:
            if error.transient:
                raise
            # Whoever fetches the files will say so. It may end with any of what led to it.
            facts: object = sorted(condensed(footprint).items())
        else:
            if not walk.is_complete:
                raise NotFetched
            facts = (
                gathered.folder,
                sorted((path, entry.sign) for path, entry in gathered.entries.items()),
                sorted(filter(None, submodules_in(footprint).values())),
                *_not_cloned(top),
            )
        footprint = condensed(footprint)
        folder = MarkedFolder(
            "/".join(recipe.folder),
            marker,
            content,
            hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32],
            tuple(sorted(reads.union(map("/".join, ends_of(footprint))))),
        )
        return _Known(folder, recipe, footprint, marker_sign, answer_signs)


def _not_cloned(top: TracedEntry) -> list[Parts]:
    """Those of the submodules that a walk met which a clone leaves empty. Raises NotFetched."""
    if not (met := submodules_in(top.footprint)):
        return []
    top.children().get(GITMODULES)  # it joins the footprint
    try:
        declared = top.entry.commit.gitmodules
    except ContentRefused:
        return []
    return [path for path in sorted(met) if not declared.get(path, Declared()).is_cloned]


def _find(root: E, path: Parts, settings: GitSettings) -> E | None:
    return Walk(root, settings, ignore_files=()).find(path)


def _target(root: WalkEntry, search: Search, link: Parts) -> LinkTarget | None:
    """None unless the link leads to a folder or a submodule."""
    if (entry := _find(root, link, search.settings)) is None:
        return None
    if search.is_submodule(entry):
        return LinkTarget(entry.path, may_be_marked=True)
    if entry.kind is not EntryKind.FOLDER:
        return None
    is_marked = any(name.lower() in search.patterns.markers for name in entry.children())
    return LinkTarget(entry.path, is_marked)


def _read(entry: WalkEntry | None) -> bytes | None:
    return entry.content(MAX_TEXT_SIZE) if entry and entry.kind is EntryKind.FILE else None


def _id_of(entry: object) -> str:
    return cast("TracedEntry", entry).entry.id


def _is_submodule(entry: object) -> bool:
    return cast("TracedEntry", entry).is_submodule
