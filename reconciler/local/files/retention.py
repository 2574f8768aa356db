"""Removes the stored state of deleted Functions.

A Function that is missing from its manifest may be in the half of the file that is not saved yet,
so its state is kept for a moment. Only the Function's own pass removes it, when nothing else
writes there.
"""

from collections.abc import Callable

from reconciler.engine import Key, WorkQueue
from reconciler.local.files.provenance import Provenance
from reconciler.local.files.state_folder import StateFolder

GRACE_SECONDS = 10.0

IsGone = Callable[[Key, Provenance], bool]
"""Whether the manifests are known to lack a Function that is not being served."""


class Retention:
    """Its owner keeps calls from overlapping."""

    def __init__(
        self, state: StateFolder, queue: WorkQueue, is_gone: IsGone, clock: Callable[[], float]
    ) -> None:
        self._clock = clock
        self._state, self._queue, self._is_gone = state, queue, is_gone
        self._known = state.provenances()
        self._due: dict[Key, float] = {}
        self._deleted: set[Key] = set()

    def stored(self) -> set[Key]:
        return set(self._known)

    def provenance(self, key: Key) -> Provenance | None:
        return self._known.get(key)

    def belongs_to_another(self, key: Key, provenance: Provenance | None) -> bool:
        """Whether what is stored under this name is not that of a Function from there."""
        known = self._known.get(key)
        return key in self._deleted or bool(
            known and provenance and provenance.is_namesake_of(known)
        )

    def keep(self, key: Key, provenance: Provenance) -> None:
        self._due.pop(key, None)
        self._note(key, provenance)

    def set_aside(self, key: Key) -> None:
        """From now on only the same Function gets its state back."""
        if known := self._known.get(key):
            self._note(key, known.edited(is_removed=True))

    def delete(self, key: Key) -> None:
        """Nobody gets its state back, even if gitfn is killed before that is removed."""
        self._note(key, Provenance(is_removed=True))
        self._deleted.add(key)
        self._queue.add(key)

    def review(self, key: Key) -> None:
        """Start or end the wait of a Function that is not being served."""
        known = self._known.get(key)
        if known and known.file is None:
            self.delete(key)
        elif known and self._is_gone(key, known):
            self.set_aside(key)
            self._due.setdefault(key, self._clock() + GRACE_SECONDS)
            self._queue.add(key)
        else:
            self._due.pop(key, None)

    def is_due(self, key: Key) -> bool:
        """Whether its state is to be removed now. If that is for later, a pass is asked for."""
        if key not in self._deleted and key in self._due:
            if (left := self._due[key] - self._clock()) > 0:
                self._queue.add_after(key, left)
            elif self._is_gone(key, self._known[key]):
                self.delete(key)
        return key in self._deleted

    def remove(self, key: Key) -> None:
        """Raises OSError."""
        self._state.remove(key)
        self._known.pop(key, None)
        self._due.pop(key, None)
        self._deleted.discard(key)

    def _note(self, key: Key, provenance: Provenance) -> None:
        if self._known.get(key) != provenance:
            self._known[key] = provenance
            self._state.function(key).write_provenance(provenance)
