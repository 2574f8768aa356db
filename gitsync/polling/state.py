"""What the poller knows. Nothing here waits or calls out; the poller's lock guards all of it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from gitsync.content.answers import AnswerCache
from gitsync.content.recipe import Recipe
from gitsync.content.snapshot import Snapshot
from gitsync.errors import ContentRefused, GitError
from gitsync.network import Deadline
from gitsync.polling import timing
from gitsync.references import Reference, Selection, Tip
from gitsync.remote.base import Remote
from gitsync.source import Observation, Source


@dataclass(slots=True, eq=False)
class Follower:
    """One tracked key. Asking for anything else under that key makes a new follower."""

    key: Hashable
    repository: "Repository"
    source: Source
    reference: Reference
    recipe: Recipe
    have: str | None = None
    sync_token: str = ""
    observation: Observation | None = None
    failures: int = 0
    retry_at: float | None = None
    """When to fetch again, after a failure that may pass."""
    ref: str = ""
    woken_at: float = 0.0
    """When a webhook or a sync asked for the answer that it still awaits."""

    judged: Tip | None = None
    """The last tip that was fetched. A tag may be signed anew and stay on its commit."""
    verified: Tip | None = None
    signer: str = ""

    def holds(self, tip: Tip) -> bool:
        """The caller has these files. That says nothing of their signature, or of today's keys."""
        return tip.commit == self.have and (not self.recipe.verification or self.verified == tip)

    def needs_fetch(self, tip: Tip, now: float) -> bool:
        seen = self.observation
        if self.holds(tip):
            return False
        if seen is None or seen.commit != tip.commit:
            return True
        if self.recipe.verification and self.judged != tip:
            return True
        if self.retry_at is not None:
            return now >= self.retry_at
        return not (seen.snapshot or seen.error)

    def note_have(self, have: str | None) -> bool:
        """Drop a snapshot that has been taken. True if one that was dropped is wanted again."""
        self.have = have
        seen = self.observation
        if seen is None or seen.error:
            return False
        if seen.commit == have:
            self.observation = replace(seen, snapshot=None) if seen.snapshot else seen
        elif seen.snapshot is None:
            self.observation = None
        return self.observation is None

    def unchanged(self, tip: Tip) -> Snapshot | GitError | None:
        """The outcome at a commit that needs no fetch."""
        seen = self.observation
        return None if self.holds(tip) or seen is None else seen.error or seen.snapshot

    def observe(
        self, commit: str | None, outcome: Snapshot | GitError | None, sync_token: str, now: float
    ) -> bool:
        """Whether this is news."""
        seen = self.observation
        error = outcome if isinstance(outcome, GitError) else None
        snapshot = outcome if isinstance(outcome, Snapshot) and commit != self.have else None
        signer = "" if error else self.signer
        if not (error and commit):
            self.failures, self.retry_at = 0, None
        if seen and seen.commit == commit:
            is_same = (seen.error, seen.sync_token, seen.signer) == (error, sync_token, signer)
            if is_same and seen.snapshot is snapshot:
                return False
            now = seen.seen_at
        self.observation = Observation(commit, snapshot, error, sync_token, now, self.ref, signer)
        return True

    def fetched(self, tip: Tip, outcome: Snapshot | GitError) -> None:
        self.judged = tip
        if isinstance(outcome, Snapshot):
            self.verified, self.signer = tip, outcome.signer

    def fetch_failed(self, commit: str, error: GitError, now: float, longest: float) -> None:
        if self.observation is None or self.observation.commit != commit:
            self.failures = 0
        self.failures += 1
        wait = timing.back_off(error, self.failures, self.source.interval, longest)
        self.retry_at = None if isinstance(error, ContentRefused) else now + wait


@dataclass(eq=False)
class Refusals:
    """How often in a row a host has refused some credentials, for any of its repositories."""

    count: int = 0


@dataclass(slots=True, eq=False)
class Repository:
    """One repository as one credential sees it, and all that follow it."""

    identity: Hashable
    number: int
    remote: Remote
    followers: dict[Hashable, Follower] = field(default_factory=dict)
    refusals: Refusals = field(default_factory=Refusals)
    deadline: Deadline | None = None
    """Of the operation under way."""
    error: GitError | None = None
    failures: int = 0
    held_until: float = 0.0
    """What the server asked for with Retry-After. Nothing overrides it."""
    debounced_until: float = 0.0
    is_woken: bool = False
    expected: dict[str, str] = field(default_factory=dict)
    """Refs whose announced commits git has yet to show."""
    announced_at: float = 0.0
    resolved: Mapping[Reference, Tip | GitError] = field(default_factory=dict)
    listed_at: float = 0.0
    listing: int = 0
    """A hash of the refs that `resolved` was made of."""
    answers: AnswerCache = field(default_factory=AnswerCache)
    """Only the round under way touches it, so it needs no lock."""

    @property
    def host(self) -> tuple[str, int]:
        return self.remote.url.host, self.remote.url.port

    def hold(self, error: GitError, now: float) -> None:
        if error.retry_after:
            self.error, self.held_until = error, now + error.retry_after

    def drop_arrived(self, refs: Mapping[str, Tip], selection: Selection) -> None:
        self.expected = {
            ref: object_id
            for ref, object_id in self.expected.items()
            if (object_id not in refs[ref] if ref in refs else ref in selection)
        }

    @property
    def interval(self) -> float:
        return min(follower.source.interval for follower in self.followers.values())

    def next_poll(self, now: float, longest_backoff: float) -> float:
        followers, interval = self.followers.values(), self.interval
        if self.error and self.failures:
            wait = timing.back_off(self.error, self.failures, interval, longest_backoff)
            if self.error.reason == "AuthenticationFailed":
                refusals = max(self.refusals.count, self.failures)
                wait = max(wait, timing.after_refusals(refusals, interval, longest_backoff))
                self.expected = {}
            times = [now + wait]
        else:
            times = [timing.next_slot(now, interval, self.number)]
            times += [follower.retry_at for follower in followers if follower.retry_at is not None]
        if now - self.announced_at > timing.LOOK_AGAIN_SECONDS:
            self.expected = {}
        if self.expected:
            times.append(now + timing.look_again(now - self.announced_at))
        if self.is_woken:
            times.append(self.debounced_until)
        return max(min(times), self.held_until)
