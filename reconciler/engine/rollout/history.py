"""Which revisions are kept, and how far each is proven. Every function here is pure.

Proof belongs to files, not to commits. Files in history that the state does not list as unproven
or untried are proven, and so is all that was stored before there was probation.
"""

from collections.abc import Sequence
from enum import Enum, auto

from reconciler.api.function.revision import Revision
from reconciler.api.function.status import Rollout

History = Sequence[Revision]


class Standing(Enum):
    NEW = auto()  # no replica of it has been ready
    UNPROVEN = auto()
    UNTRIED = auto()  # proven, but still to be judged on its first calls
    PROVEN = auto()


def standing_of(revision: Revision, state: Rollout, history: History) -> Standing:
    if all(kept.digest != revision.digest for kept in history):
        return Standing.NEW
    if revision.digest in (state.unproven or ()):
        return Standing.UNPROVEN
    return Standing.UNTRIED if revision.digest in (state.untried or ()) else Standing.PROVEN


def with_standing(state: Rollout, revision: Revision, standing: Standing) -> Rollout:
    def listed(digests: tuple[str, ...] | None, kind: Standing) -> tuple[str, ...] | None:
        others = {*(digests or ())} - {revision.digest}
        return tuple(sorted(others | {revision.digest} if standing is kind else others)) or None

    return state.edited(
        unproven=listed(state.unproven, Standing.UNPROVEN),
        untried=listed(state.untried, Standing.UNTRIED),
    )


def last_proven(state: Rollout, history: History, besides: Revision) -> Revision | None:
    """Where a failed probation leads. With nothing proven, that is what served before."""
    others = [kept for kept in history if kept.digest != besides.digest]
    proven = [kept for kept in others if kept.digest not in (state.unproven or ())]
    return next(iter(proven or others), None)


def remember(
    state: Rollout, history: History, served: Revision, now: str, limit: int
) -> tuple[Rollout, tuple[Revision, ...]]:
    """Put a revision that has a ready replica at the head of the history."""
    if standing_of(served, state, history) is Standing.NEW:
        state = with_standing(state, served, Standing.UNPROVEN)
    if not (history and served.is_same(history[0])):
        others = [kept for kept in history if not served.is_same(kept)]
        history = [served.model_copy(update={"served_at": now}), *others]
    kept = _trimmed(state, history, limit)
    for evicted in history:
        if standing_of(evicted, state, kept) is Standing.NEW:
            state = with_standing(state, evicted, Standing.NEW)
    return state, kept


def _trimmed(state: Rollout, history: History, limit: int) -> tuple[Revision, ...]:
    """The last few commits, the last few different sources, and what there is to go back to."""
    sources: dict[str, Revision] = {}
    for revision in history:
        sources.setdefault(revision.digest, revision)
    spared = [*history[:limit], *list(sources.values())[:limit]]
    for enough in ({Standing.PROVEN}, {Standing.PROVEN, Standing.UNTRIED}):
        spared += [each for each in history if standing_of(each, state, history) in enough][:1]
    return tuple(revision for revision in history if revision in spared)
