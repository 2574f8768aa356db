"""Reading many folders of one commit in a few requests, so that each fails alone."""

import stat
import time
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from auth import Credentials
from gitsync.content import submodules
from gitsync.content.answers import AnswerCache, CommitAnswers
from gitsync.content.commit import Commit, Extent, TreeEntry, Want, as_submodule
from gitsync.content.files import File
from gitsync.content.gathering import Answer, Gathered, Question, answer_to, gather
from gitsync.content.large_files import with_large_files
from gitsync.content.limits import check_sizes
from gitsync.content.pointers import not_fetched, pointer_files
from gitsync.content.recipe import Recipe
from gitsync.content.scanner import FolderList, FolderScanner
from gitsync.content.snapshot import Snapshot
from gitsync.content.submodule_grant import SubmoduleGrant
from gitsync.content.trees import Trees
from gitsync.content.walk import NotFetched, Walk
from gitsync.errors import ContentRefused, GitError, protocol_error
from gitsync.network import Deadline
from gitsync.paths import Parts, show_path
from gitsync.references import Tip
from gitsync.remote.base import Remote
from gitsync.remote.connector import Connector
from gitsync.remote.object_store import ObjectContent, OverBudget, StoredObject
from gitsync.urls import GitUrl

Outcome = tuple[Recipe, Snapshot | GitError]
_S = TypeVar("_S", bound=Snapshot)
_MAX_SUBMODULES = 100


def read_recipes(
    connector: Connector,
    remote: Remote,
    tip: Tip,
    recipes: Collection[Recipe],
    deadline: Deadline,
    cache: AnswerCache,
) -> Iterator[Outcome]:
    """Yield each recipe once, as soon as it is settled."""
    unsettled = dict.fromkeys(sorted(recipes, key=lambda recipe: recipe.folder))
    try:
        outcomes = _Reading(connector, remote, tip, deadline, cache).run(list(unsettled))
        for recipe, outcome in outcomes:
            del unsettled[recipe]
            yield recipe, outcome
    except GitError as error:
        yield from ((recipe, error.detached()) for recipe in unsettled)


class _Postponed(Exception):
    """A folder has a submodule or large files, whose host must not hold up the other folders."""


@dataclass(frozen=True)
class _Missing:
    """The objects that a folder lacks, and how many bytes its files may add up to."""

    wants: Mapping[Commit, Collection[Want]]
    budget: int


class _Reading:
    def __init__(
        self, connector: Connector, remote: Remote, tip: Tip, deadline: Deadline, cache: AnswerCache
    ) -> None:
        self._connector = connector
        self._settings = connector.settings
        self._tip = tip
        self._deadline = deadline
        self._trees = Trees(self._settings.max_objects)
        opener = partial(self._open_submodule, remote.url, remote.credentials)
        self._commit = Commit(remote, tip, deadline, self._trees, opener)
        self._recipe = Recipe(())
        """The one being tried."""
        self._undeclared: set[Parts] = set()
        """The submodules that it met and that have no entry in .gitmodules."""
        # What one grant let in stays hidden from other recipes.
        self._submodules: dict[tuple[SubmoduleGrant | None, Parts, str], Commit | GitError] = {}
        self._answers = CommitAnswers(self._commit.root, cache, self._settings, deadline.check)
        self._answers_in_submodules: dict[Hashable, Answer] = {}
        self._signers: dict[object, str] = {}
        self._postponed: list[Recipe] = []
        self._calls_other_hosts = False

    def run(self, recipes: Sequence[Recipe]) -> Iterator[Outcome]:
        try:
            yield from self._settle(recipes)
            self._calls_other_hosts = True
            yield from self._settle(self._postponed)
        finally:
            for commit in self._commits:
                commit.release()

    def _settle(self, recipes: Sequence[Recipe]) -> Iterator[Outcome]:
        """Fetch what the folders lack, together, until none lacks anything."""
        while True:
            needs: dict[Recipe, _Missing] = {}
            self._forget_incomplete_answers()
            for recipe in recipes:
                if isinstance(result := self._try(recipe), _Missing):
                    needs[recipe] = result
                elif result:
                    yield recipe, result
            if not (recipes := list(needs)):
                return
            try:
                if self._download(needs.values()):
                    continue
                failure = _files_missing(self._commit.remote.url)
            except GitError as error:
                if not (self._calls_other_hosts or isinstance(error, ContentRefused)):
                    raise  # the repository itself failed, so all of its folders do
                failure = error.detached()
            if len(recipes) == 1:
                yield recipes[0], failure
            else:  # halve them to find the one at fault
                yield from self._settle(recipes[: len(recipes) // 2])
                yield from self._settle(recipes[len(recipes) // 2 :])
            return

    def _try(self, recipe: Recipe) -> Snapshot | GitError | _Missing | None:
        for commit in self._commits:
            commit.needed = set()
        self._recipe, self._undeclared = recipe, set()
        try:
            signer = self._signer(recipe)
            if not recipe.wants_files:
                return replace(Snapshot.of((), self._tip.commit), signer=signer)
            if isinstance(recipe.scanner, FolderScanner):
                return self._list(recipe.scanner, recipe, signer)
            walk = self._new_walk()
            gathered = gather(walk, recipe, self._answer)
            entries = gathered.entries
            arrived = {path: stored for path, file in entries.items() if (stored := file.stored)}
            sizes = {path: stored.size for path, stored in arrived.items()}
            check_sizes(sizes, self._settings)
            if walk.is_complete and len(arrived) == len(entries):
                with suppress(NotFetched):
                    return self._described(self._snapshot(recipe, gathered, arrived), signer)
        except (_Postponed, GitError) as error:
            if any(commit.needed for commit in self._commits):
                self._forget_incomplete_answers()  # or nobody would fetch what they lack
            if isinstance(error, GitError):
                return error.detached()
            self._postponed.append(recipe)
            return None
        # Each file of an unfinished walk is wanted too: ignore files are read before their folder.
        for path in entries.keys() - arrived:
            entries[path].commit.needed.add(Want(entries[path].id, Extent.FILE))
        wants = {commit: commit.needed for commit in self._commits if commit.needed}
        return _Missing(wants, self._settings.max_source_size - sum(sizes.values()))

    def _new_walk(self) -> Walk[TreeEntry]:
        return Walk(self._commit.root, self._settings, self._deadline.check)

    def _answer(self, question: Question) -> Answer:
        traced = self._answers.to(question)
        if not (traced.submodules and traced.answer.is_complete):
            return traced.answer
        if not self._calls_other_hosts:
            raise _Postponed
        recipe = self._recipe
        named = tuple(path for each in traced.submodules for path in recipe.named_in(each))
        key = question, recipe.submodules, recipe.takes_every_submodule, named
        if key not in self._answers_in_submodules:
            own = set(self._undeclared)  # who happens to ask first gets no further warnings
            self._answers_in_submodules[key] = answer_to(question, self._new_walk())
            self._undeclared = own
        return self._answers_in_submodules[key]

    def _forget_incomplete_answers(self) -> None:
        self._answers.forget_incomplete()
        given = self._answers_in_submodules.items()
        self._answers_in_submodules = {key: each for key, each in given if each.is_complete}

    def _list(self, scanner: FolderScanner, recipe: Recipe, signer: str) -> FolderList | _Missing:
        commit, shared = self._commit, replace(recipe, scanner=None)
        try:
            listed, changed = scanner.scan(
                commit.root, shared, self._answers, self._settings, self._deadline.check
            )
        except NotFetched:
            return _Missing({commit: commit.needed}, self._settings.max_source_size)
        # While the commit is at hand. What would wait or fails is left for a fetch of its own.
        postponed, self._postponed = self._postponed, []
        try:
            for each, outcome in self._settle(changed):
                if isinstance(outcome, Snapshot):
                    listed.snapshots["/".join(each.folder)] = outcome
        finally:
            self._postponed = postponed
        return self._described(listed, signer)

    def _described(self, snapshot: _S, signer: str) -> _S:
        """Add the commit's id, subject, author and signer."""
        subject, author = self._commit.subject, self._commit.author
        return replace(
            snapshot, commit=self._tip.commit, subject=subject, author=author, signer=signer
        )

    def _signer(self, recipe: Recipe) -> str:
        if recipe.verification is None:
            return ""
        if (key := (recipe.verification, recipe.ref)) not in self._signers:
            signed = self._tip.commit, self._commit.text, recipe.ref, self._commit.tag
            self._signers[key] = recipe.verification.signer(*signed, time.time())
        return self._signers[key]

    def _download(self, needs: Collection[_Missing]) -> bool:
        """Whether anything arrived."""
        wanted: defaultdict[Commit, set[Want]] = defaultdict(set)
        for need in needs:
            for commit, wants in need.wants.items():
                wanted[commit].update(wants)
        with suppress(OverBudget):  # the next walks see whose files were too much
            for commit, wants in wanted.items():
                commit.fetch(wants, max(need.budget for need in needs))
        return any(want.id in commit.objects.index for commit in wanted for want in wanted[commit])

    def _snapshot(
        self, recipe: Recipe, gathered: Gathered[TreeEntry], stored: Mapping[str, StoredObject]
    ) -> Snapshot:
        files = [
            File(
                path,
                ObjectContent(entry.commit.objects, stored[path]),
                bool(entry.mode & stat.S_IXUSR),
            )
            for path, entry in gathered.entries.items()
        ]
        if pointers := pointer_files(files):
            if not recipe.lfs:
                raise not_fetched(pointers[0], "set lfs: true, commit the file itself")
            if not self._calls_other_hosts:
                raise _Postponed
            owners = {file.path: gathered.entries[file.path].commit for file in pointers}
            files = with_large_files(
                files, owners, self._connector, self._deadline, recipe.submodules
            )
        warnings = tuple(map(_undeclared, sorted(self._undeclared)))
        return replace(Snapshot.of(files, folder=gathered.folder), warnings=warnings)

    @property
    def _commits(self) -> list[Commit]:
        opened = (found for found in self._submodules.values() if isinstance(found, Commit))
        return [self._commit, *opened]

    def _open_submodule(
        self, parent: GitUrl, credentials: Credentials, entry: TreeEntry
    ) -> Commit | None:
        """`parent` and `credentials` are those of the enclosing repository, before any grant."""
        if (declared := self._url_of(entry)) is None:
            return None
        if not self._calls_other_hosts:
            raise _Postponed
        if (key := (self._recipe.submodules, entry.path, declared)) not in self._submodules:
            try:
                with as_submodule(entry.path):
                    opened = self._fetch_submodule(declared, parent, credentials, entry)
                    self._submodules[key] = opened
            except GitError as error:
                self._submodules[key] = error.detached()
        if isinstance(found := self._submodules[key], GitError):
            raise found.detached()
        return found

    def _url_of(self, submodule: TreeEntry) -> str | None:
        """None for one that a clone leaves empty, unless the recipe asks for it by name."""
        with as_submodule(submodule.path):
            declared = submodule.commit.gitmodules.get(submodule.path)
        urls = declared.urls if declared and declared.urls else ("",)
        if declared and self._recipe.takes_every_submodule:
            return urls[0]
        if (declared and declared.is_cloned) or self._recipe.named_in(submodule.path):
            return urls[-1]
        if declared is None:
            self._undeclared.add(submodule.path)
        return None

    def _fetch_submodule(
        self, declared: str, parent: GitUrl, credentials: Credentials, entry: TreeEntry
    ) -> Commit:
        grant = self._recipe.submodules
        if sum(key[0] == grant for key in self._submodules) >= _MAX_SUBMODULES:
            message = f"there are more than {_MAX_SUBMODULES}; leave some out with .sourceignore"
            raise ContentRefused("TooManySubmodules", message)
        urls, credentials = submodules.locate(declared, parent, credentials)
        tip, scope, failures = Tip(entry.id, entry.id), entry.commit.remote.scope, []
        for url in urls:
            opener = partial(self._open_submodule, url, credentials)
            for attempt in submodules.attempts(url, parent, credentials, grant):
                try:
                    remote = self._connector.remote(attempt.url, attempt.credentials, scope)
                    return Commit(remote, tip, self._deadline, self._trees, opener, entry.path)
                except GitError as error:
                    if error.transient or isinstance(error, ContentRefused):
                        raise
                    failures.append(attempt.explained(error))
        raise next((each for each in failures if each.reason == "CommitNotFound"), failures[0])


def _undeclared(path: Parts) -> str:
    return (
        f"{show_path(path)} is empty, since it is a submodule with no entry in .gitmodules; "
        "add one, or commit its files in its place"
    )


def _files_missing(url: GitUrl) -> GitError:
    if url.scheme != "file":
        return protocol_error("files of the commit are missing")
    return GitError(
        "RepositoryUnreadable",
        f"the repository at {url} lacks files of the commit; "
        "if it is a partial clone, check them out once, so that git fetches them",
        transient=True,
    )
