"""Turns a Function's source into its latest revision, without ever waiting for git."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gitsync import GitError, Poller, Snapshot, Source
from reconciler.api.function import annotations
from reconciler.api.function.revision import Revision
from reconciler.api.function.source import GitRepository
from reconciler.api.function.spec import Function, InvalidSpec
from reconciler.api.function.status import Rollout
from reconciler.api.model import fingerprint
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import Layout
from reconciler.api.sets.membership import membership_of
from reconciler.engine.platform import Key, Platform, Problem
from reconciler.engine.source.file_cache import FileCache
from reconciler.engine.source.git import as_granted, folder_alone, source_of
from reconciler.engine.source.revisions import (
    digest_with,
    image_revision,
    inline_snapshot,
    new_revision,
    snapshot_with,
)
from reconciler.projects.dependencies import Installs, first_needs, read_installs

SnapshotOverride = Callable[[Function], Snapshot | None]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the source says now. Where it is silent, what was known before still holds."""

    answered: bool = True
    source: str | None = None
    """A hash of what was asked."""
    latest: Revision | None = None
    commit: str | None = None
    """Where the reference points, even if no revision could be made of it."""
    ref: str = ""
    """The full name of the branch or tag that led there."""
    problem: Problem | None = None
    sync_token: str | None = None
    """The sync request that this reading satisfies."""
    seen_at: float | None = None


class Sources:
    def __init__(
        self, platform: Platform, poller: Poller, override: SnapshotOverride | None = None
    ) -> None:
        self._platform = platform
        self._poller = poller
        self._override = override
        self.offers = FileCache()
        # Remembered so that the poller can drop a snapshot that will never be of use.
        self._rejected: dict[Key, tuple[str, str, Problem]] = {}

    def read(
        self, function: Function, layout: Layout, state: Rollout, kept: Sequence[Revision]
    ) -> Reading:
        source = function.spec.source
        sync_token = function.metadata.annotations.get(annotations.SYNC_REQUESTED_AT)
        reading = Reading(source=state.source, sync_token=sync_token)
        try:
            supplied = self._supplied(function, layout)
            if source.git_repository and not supplied and not function.spec.suspend:
                return self._poll(function, layout, source.git_repository, state, kept, sync_token)
            self._poller.forget(Key.of(function))
            if function.spec.suspend:
                return reading
            if supplied:
                latest = self._keep(function, layout, supplied, "inline", kept)
            else:
                latest = image_revision(source.image or "", _manifest_of(function), kept)
            return Reading(latest=latest, sync_token=sync_token)
        except Problem as problem:
            return replace(reading, problem=problem)

    def restore(self, function: Function, layout: Layout, revision: Revision) -> Revision | None:
        """The revision with its bundle in place again, or None while that is being fetched."""
        key, other_key = _restore_keys(Key.of(function))
        if revision.bundle is None or self._platform.has_bundle(function, revision.bundle):
            self._stop_restoring(Key.of(function))
            return revision
        git = function.spec.source.git_repository
        snapshot = self._supplied(function, layout)
        if git and revision.commit:
            git = git.model_copy(update={"verify": None})  # the digest vouches for these files
            # Release 0.2 may have fetched it over plain HTTP, and it must be able to start again.
            as_before = revision.has_first_defaults and revision.origin == origin_of(git)
            source = self._source(function, git, revision.commit, may_go_in_clear=as_before)
            if revision.has_first_defaults:
                source = replace(source, finder=first_needs)
            source = source if revision.folder else folder_alone(source)
            observed = self._poller.track(key, source)
            if observed and revision.has_first_defaults and not _is_of(observed.snapshot, revision):
                # Release 0.2 also took the submodules that a clone leaves empty.
                observed = self._poller.track(
                    other_key, replace(source, takes_every_submodule=True)
                )
            if observed is None:
                return None
            if observed.error:
                raise _lost(revision, str(observed.error), transient=observed.error.transient)
            snapshot = observed.snapshot
        if snapshot is None or not _is_of(snapshot, revision):
            raise _lost(revision, "the source no longer has its files", transient=False)
        bundle = self._platform.save_bundle(function, snapshot)
        return revision.model_copy(update={"bundle": bundle})

    def forget(self, key: Key) -> None:
        self.unfollow(key)
        self._stop_restoring(key)

    def _stop_restoring(self, key: Key) -> None:
        for each in _restore_keys(key):
            self._poller.forget(each)

    def unfollow(self, key: Key) -> None:
        """Stop looking for new revisions. A bundle that is being restored still is."""
        self._poller.forget(key)
        self._rejected.pop(key, None)
        self.offers.withdraw(key)

    def _supplied(self, function: Function, layout: Layout) -> Snapshot | None:
        if self._override and (snapshot := self._override(function)):
            return snapshot
        try:
            return inline_snapshot(function, layout) if function.spec.source.inline else None
        except InvalidSpec as error:
            raise Problem(Reason.INVALID_FUNCTION_SPEC, str(error)) from None

    def _poll(
        self,
        function: Function,
        layout: Layout,
        git: GitRepository,
        state: Rollout,
        kept: Sequence[Revision],
        sync_token: str | None,
    ) -> Reading:
        key, origin = Key.of(function), origin_of(git)
        reference = (state.inherited and state.inherited.commit) or git.reference
        asked = fingerprint(origin, reference, *filter(None, [git.tag_prefix]))
        # Kyma checks no host key, so a Function that is being adopted has none to show.
        is_adopting = bool(state.inherited and not kept and git.auth and git.auth.type == "key")
        try:
            source = self._source(function, git, reference, trusts_first_key=is_adopting)
            source = as_granted(source, function)
        except Problem as problem:
            self._poller.forget(key)
            return Reading(source=asked, problem=problem, sync_token=sync_token)

        membership, latest = membership_of(function), state.latest
        is_current = latest and (not membership or latest.manifest == membership.manifest)
        have = latest.commit if latest and is_current and latest.origin == origin else None
        # Another runtime may suit files that were refused.
        terms = fingerprint(
            origin, layout, function.spec.runtime, function.spec.runtime_image_override
        )
        rejection = None
        if (rejected := self._rejected.get(key)) and rejected[0] == terms:
            _, have, rejection = rejected
        observed = membership and self.offers.answer(key, membership, git, have, sync_token or "")
        if observed:
            self._poller.forget(key)
        else:
            observed = self._poller.track(key, source, have=have, sync_token=sync_token or "")
        if observed is None:
            return Reading(answered=False, source=asked)

        reading = Reading(
            source=asked,
            commit=observed.commit,
            ref=observed.ref or (membership.ref if membership else ""),
            sync_token=observed.sync_token or None,
            seen_at=observed.seen_at,
        )
        if observed.error:
            return replace(reading, problem=_problem(observed.error))
        if observed.snapshot is None:
            signer = observed.signer or None
            if latest and latest.commit == observed.commit and latest.signer != signer:
                reading = replace(reading, latest=latest.model_copy(update={"signer": signer}))
            return replace(reading, problem=rejection)
        self._rejected.pop(key, None)
        try:
            latest = self._keep(function, layout, observed.snapshot, origin, kept)
            return replace(reading, latest=latest)
        except Problem as problem:
            if not problem.recheck:
                self._rejected[key] = (terms, observed.snapshot.commit, problem)
            return replace(reading, problem=problem)

    def _source(
        self,
        function: Function,
        git: GitRepository,
        reference: str,
        *,
        trusts_first_key: bool = False,
        may_go_in_clear: bool = False,
    ) -> Source:
        secret = partial(required_secret, self._platform, function)
        try:
            source = source_of(git, secret, function.metadata.namespace)
        except GitError as error:
            raise _problem(error) from None
        credentials = replace(
            source.credentials, trusts_first_key=trusts_first_key, may_go_in_clear=may_go_in_clear
        )
        return replace(source, reference=reference, credentials=credentials)

    def _keep(
        self,
        function: Function,
        layout: Layout,
        snapshot: Snapshot,
        origin: str,
        kept: Sequence[Revision],
    ) -> Revision:
        manifest = _manifest_of(function)
        snapshot = snapshot_with(snapshot, manifest)
        revision = accepted_revision(snapshot, origin, function, layout, kept)
        bundles = (known.bundle for known in kept if known.digest == snapshot.digest)
        stored = (
            found for found in bundles if found and self._platform.has_bundle(function, found)
        )
        bundle = next(stored, None) or self._platform.save_bundle(function, snapshot)
        return revision.edited(bundle=bundle, signer=snapshot.signer or None, manifest=manifest)


def accepted_revision(
    snapshot: Snapshot,
    origin: str,
    function: Function,
    layout: Layout,
    kept: Sequence[Revision] = (),
) -> Revision:
    """A revision with no bundle yet. Raises a Problem if its install would be a wrong one.

    Files that a kept revision has are never refused, and install and start as they did for it.
    """
    if same := next((known for known in kept if known.digest == snapshot.digest), None):
        return new_revision(snapshot, origin, Installs({}, {}, {})).edited(
            dependencies=same.dependencies,
            installs=same.installs,
            applications=same.applications,
            django=same.django,
            defaults_version=same.defaults_version,
        )
    found = read_installs(snapshot, function.spec.handler_module)
    language = None if layout.has_builder else layout.language
    if language and (cause := found.refusal(language, function.spec)):
        what = f"Commit {snapshot.commit[:7]}" if snapshot.commit else "The source"
        raise Problem(Reason.DEPENDENCIES_REFUSED, f"{what} is refused: {cause}")
    return new_revision(snapshot, origin, found)


def _manifest_of(function: Function) -> str | None:
    membership = membership_of(function)
    return membership.manifest if membership else None


def origin_of(git: GitRepository) -> str:
    """A hash of all that decides which files a commit gives."""
    return fingerprint(git.url, git.base_dir, *sorted(git.include or ()))


def required_secret(
    platform: Platform, function: Function, name: str, field: str
) -> Mapping[str, bytes]:
    data = platform.secret(function, name)
    if data is None:
        raise Problem(
            Reason.SECRET_NOT_FOUND,
            f"spec.source.gitRepository.{field}.secretName: there is no Secret {name!r} in "
            f"namespace {function.metadata.namespace}; create it or correct the name",
        )
    return data


def _restore_keys(key: Key) -> list[tuple[str, str, str]]:
    return [(*key, "restore"), (*key, "restore with every submodule")]


def _is_of(snapshot: Snapshot | None, revision: Revision) -> bool:
    return bool(snapshot and digest_with(snapshot.digest, revision.manifest) == revision.digest)


def _problem(error: GitError) -> Problem:
    return Problem(error.reason, str(error), transient=error.transient)


def _lost(revision: Revision, cause: str, *, transient: bool) -> Problem:
    return Problem(
        Reason.BUNDLE_MISSING,
        f"The bundle of {revision.title} was deleted and cannot be made again, so no new pod of "
        f"it can start: {cause}",
        transient=transient,
    )
