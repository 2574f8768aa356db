"""Asks git for a set's folders, without ever waiting for it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from gitsync import GitError, Poller, Source
from gitsync.content.discovery import FolderPatterns
from gitsync.content.scanner import FolderList, FolderScanner
from gitsync.content.submodule_grant import SubmoduleGrant
from gitsync.paths import parse_base_dir
from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.reasons import Reason
from reconciler.api.sets.spec import MOST_FUNCTIONS, FunctionSet
from reconciler.engine.platform import Problem
from reconciler.engine.sets.member_manifests import FILE_NAMES, includes_of
from reconciler.engine.sets.platform import SetPlatform, set_key
from reconciler.engine.source.git import SecretOfField, source_of

ListingOverride = Callable[[FunctionSet], FolderList]
"""Supplies a set's folders in place of git. Raises GitError."""


@dataclass(frozen=True, kw_only=True)
class SetReading:
    """With neither folders nor a problem, git has not answered, or is not asked."""

    folders: FolderList | None = None
    problem: Problem | None = None
    commit: str | None = None
    """Where the reference points, even if its folders could not be listed."""
    ref: str = ""
    sync_token: str | None = None
    seen_at: float = 0.0


def scanner_of(function_set: FunctionSet) -> FolderScanner:
    """Raises GitError."""
    spec = function_set.spec
    patterns = FolderPatterns(spec.paths, FILE_NAMES, parse_base_dir(spec.git_repository.base_dir))
    return FolderScanner(patterns, includes_of, MOST_FUNCTIONS)


def listing_source(
    function_set: FunctionSet, secret: SecretOfField, scanner: FolderScanner
) -> Source:
    """Raises GitError, and whatever `secret` does."""
    git, namespace = function_set.spec.git_repository, function_set.metadata.namespace
    # A folder that needs a private submodule is left to its Function, which knows the grant.
    return replace(source_of(git, secret, namespace), scanner=scanner, submodules=SubmoduleGrant())


class Listings:
    """A `branch` follows another reference beside the set's own, and wakes the set as well."""

    def __init__(
        self, platform: SetPlatform, poller: Poller, override: ListingOverride | None = None
    ) -> None:
        self._platform = platform
        self._poller = poller
        self._override = override
        self._scanners: dict[tuple[Hashable, ...], tuple[object, FolderScanner]] = {}

    def read(self, function_set: FunctionSet, branch: str | None = None) -> SetReading:
        metadata = function_set.metadata
        key = _key(metadata.namespace, metadata.name, branch)
        token = metadata.annotations.get(SYNC_REQUESTED_AT)
        try:
            if self._override and branch is None:
                return SetReading(folders=self._override(function_set), sync_token=token)
            secret = partial(set_secret, self._platform, metadata.namespace)
            source = listing_source(function_set, secret, self._scanner(function_set, key))
        except GitError as error:
            self._poller.forget(key)
            return SetReading(problem=_problem(error), sync_token=token)
        if branch:
            source = replace(source, reference=branch, tag_prefix="")
        if (observed := self._poller.track(key, source, sync_token=token or "")) is None:
            return SetReading()
        return SetReading(
            folders=observed.snapshot if isinstance(observed.snapshot, FolderList) else None,
            problem=_problem(observed.error) if observed.error else None,
            commit=observed.commit,
            ref=observed.ref,
            sync_token=observed.sync_token or None,
            seen_at=observed.seen_at,
        )

    def expect(self, namespace: str, name: str, branch: str, commit: str) -> None:
        """Poll now, and again for a short while if git does not show that commit yet."""
        self._poller.wake([_key(namespace, name, branch)], {branch: commit})

    def forget(self, namespace: str, name: str, branch: str | None = None) -> None:
        """Without a branch, all of the set's."""
        wanted = _key(namespace, name, branch)
        for key in [each for each in list(self._scanners) if each[: len(wanted)] == wanted]:
            self._poller.forget(key)
            del self._scanners[key]

    def _scanner(self, function_set: FunctionSet, key: tuple[Hashable, ...]) -> FolderScanner:
        asked = function_set.spec.paths, function_set.spec.git_repository.base_dir
        if self._scanners.get(key, (None,))[0] != asked:
            same, own = self._scanners.get(key[:2], (None, None))
            self._scanners[key] = (
                asked,
                own.fork() if own and same == asked else scanner_of(function_set),
            )
        return self._scanners[key][1]


def set_secret(platform: SetPlatform, namespace: str, name: str, field: str) -> Mapping[str, bytes]:
    """Raises GitError."""
    if (data := platform.secret(namespace, name)) is None:
        raise GitError(
            Reason.SECRET_NOT_FOUND,
            f"spec.gitRepository.{field}.secretName: there is no Secret {name!r} in namespace "
            f"{namespace}; create it or correct the name",
        )
    return data


def _key(namespace: str, name: str, branch: str | None) -> tuple[Hashable, ...]:
    return (*set_key(namespace, name), *filter(None, [branch]))


def _problem(error: GitError) -> Problem:
    return Problem(error.reason, str(error), transient=error.transient)
