"""All that a pass remembers for the next: what is kept, and how far each revision is proven.

Proof belongs to a revision's key, not to its commit. A key in history that the state lists nowhere
is proven, and so is all that was stored before there was probation.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Self

from reconciler.api.function.phases import EntryKind, TimelineEntry
from reconciler.api.function.revision import Revision, RevisionName
from reconciler.api.function.status import Rollout
from reconciler.engine.platform import Event
from reconciler.engine.timestamps import seconds_of, stamp

LONGEST_SECONDS = 7 * 24 * 3600.0
"""For how long a revision's first calls are awaited."""
TIMELINE_LENGTH = 30
_ENTRY_LENGTH = 300


class Standing(Enum):
    NEW = auto()  # no replica of it has been ready
    ON_PROBATION = auto()
    AWAITING_CALLS = auto()
    STAYED_UP = auto()
    PROVEN = auto()

    @property
    def is_judged(self) -> bool:
        """Whether a failure still rolls it back."""
        return self not in (Standing.STAYED_UP, Standing.PROVEN)


_LISTS = {
    Standing.ON_PROBATION: "unproven",
    Standing.AWAITING_CALLS: "untried",
    Standing.STAYED_UP: "stayed_up",
}


@dataclass(frozen=True)
class Memory:
    state: Rollout
    history: tuple[Revision, ...] = ()
    """The kept revisions, last served first."""
    timeline: tuple[TimelineEntry, ...] = ()
    events: tuple[Event, ...] = ()
    """Those of this pass that no change of the conditions implies."""

    @property
    def kept(self) -> list[Revision]:
        """Those whose bundles and settings must stay."""
        state = self.state
        compared = state.comparison.revisions if state.comparison else ()
        known = (state.target, state.candidate, state.latest, *self.history, *compared)
        return [each for each in known if each]

    def edited(self, **changes: Any) -> Self:
        """A copy with these fields of the state changed."""
        return replace(self, state=self.state.edited(**changes))

    def standing(self, revision: RevisionName) -> Standing:
        key = revision.key
        if all(kept.key != key for kept in self.history):
            return Standing.NEW
        listed = (it for it, name in _LISTS.items() if key in (getattr(self.state, name) or ()))
        return next(listed, Standing.PROVEN)

    def with_standing(self, revision: Revision, standing: Standing) -> Self:
        def listed(kind: Standing) -> tuple[str, ...] | None:
            others = {*(getattr(self.state, _LISTS[kind]) or ())} - {revision.key}
            return tuple(sorted(others | {revision.key} if kind is standing else others)) or None

        memory = self.edited(**{name: listed(kind) for kind, name in _LISTS.items()})
        if standing in (Standing.ON_PROBATION, Standing.AWAITING_CALLS):
            return memory
        others = (key for key in self.state.answered or () if key != revision.key)
        return memory.edited(answered=tuple(others) or None)

    def with_answered(self, revision: Revision) -> Self:
        """Note that most calls of a revision that is still judged have succeeded."""
        known = self.state.answered or ()
        is_awaited = self.standing(revision) in (Standing.ON_PROBATION, Standing.AWAITING_CALLS)
        is_news = is_awaited and revision.key not in known
        return self.edited(answered=(*known, revision.key)) if is_news else self

    def aged(self, now: float) -> Self:
        """Stop awaiting the calls of earlier revisions that began to serve long ago."""
        memory = self
        for kept in self.history[1:] if self.state.untried else ():
            is_old = kept.served_at and now >= seconds_of(kept.served_at) + LONGEST_SECONDS
            is_serving = kept.key == self.history[0].key
            if is_old and not is_serving and memory.standing(kept) is Standing.AWAITING_CALLS:
                memory = memory.with_standing(kept, Standing.STAYED_UP)
        return memory

    def with_served(self, revision: Revision, now: float) -> Self:
        """Put a revision at the head of the history. A new one starts its probation."""
        if self.history and revision.is_same(self.history[0]):
            return self
        is_new = self.standing(revision) is Standing.NEW
        memory = self.with_standing(revision, Standing.ON_PROBATION) if is_new else self
        others = (kept for kept in self.history if not revision.is_same(kept))
        return replace(memory, history=(revision.edited(served_at=stamp(now)), *others))

    def without(self, revision: Revision) -> Self:
        """Drop a revision from the history, so that it counts as never having run."""
        others = tuple(kept for kept in self.history if kept.key != revision.key)
        return replace(self.with_standing(revision, Standing.NEW), history=others)

    def trimmed(self, limit: int) -> Self:
        """Keep the last few commits, files and settings, and what there is to roll back to."""
        if len(self.history) <= limit:
            return self
        spared = list(self.history[:limit])
        for name in ("digest", "key"):
            distinct: dict[str, Revision] = {}
            for kept in self.history:
                distinct.setdefault(getattr(kept, name), kept)
            spared += list(distinct.values())[:limit]
        standings = [(kept, self.standing(kept)) for kept in self.history]
        spared += [kept for kept, it in standings if not it.is_judged][:1]
        spared += [kept for kept, it in standings if it is not Standing.ON_PROBATION][:1]
        memory = replace(self, history=tuple(kept for kept in self.history if kept in spared))
        for kept in self.history:
            if memory.standing(kept) is Standing.NEW:
                memory = memory.without(kept)
        return memory

    def with_entry(
        self,
        kind: EntryKind,
        event: Event,
        of: RevisionName | None,
        now: float,
        by: str | None = None,
    ) -> Self:
        """Add to the timeline."""
        entry = TimelineEntry(
            at=stamp(now),
            kind=kind,
            reason=event.reason,
            message=event.message.partition("\n")[0][:_ENTRY_LENGTH],
            revision=of.id if of else None,
            by=by,
        )
        return replace(self, timeline=(*self.timeline, entry)[-TIMELINE_LENGTH:])

    def with_event(
        self,
        kind: EntryKind,
        event: Event,
        of: RevisionName | None,
        now: float,
        by: str | None = None,
    ) -> Self:
        """Add to the timeline, and to the Events."""
        return replace(self.with_entry(kind, event, of, now, by), events=(*self.events, event))
