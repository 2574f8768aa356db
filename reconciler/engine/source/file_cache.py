"""A member is on one commit, so it asks git only for files that nobody has at hand."""

from dataclasses import replace

from gitsync import Observation, Snapshot
from reconciler.api.function.source import GitRepository
from reconciler.api.sets.membership import Membership
from reconciler.engine.platform import Key


class FileCache:
    """The files that a set fetched along with its list, until their Function has taken them."""

    def __init__(self) -> None:
        self._offers: dict[Key, tuple[str, Observation]] = {}

    def make(self, key: Key, membership: Membership, snapshot: Snapshot, seen_at: float) -> None:
        self._offers[key] = (
            membership.files,
            Observation(snapshot.commit, snapshot, seen_at=seen_at),
        )

    def withdraw(self, key: Key) -> None:
        self._offers.pop(key, None)

    def answer(
        self, key: Key, membership: Membership, git: GitRepository, have: str | None, sync: str
    ) -> Observation | None:
        """What the poller would say, if that is known."""
        if (git.reference, git.base_dir) != (membership.commit, membership.path):
            return None
        files, observed = self._offers.get(key, ("", Observation()))
        if have == membership.commit:
            if observed.commit == have:
                self.withdraw(key)
            observed = Observation(have, seen_at=observed.seen_at)
        elif (files, observed.commit) != (membership.files, membership.commit):
            return None
        return replace(observed, sync_token=sync, ref=membership.ref, signer=membership.signer)
