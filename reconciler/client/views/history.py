"""The commits, edits, verdicts and rollbacks of a Function or a set, oldest first."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from reconciler.api.function.phases import TimelineEntry
from reconciler.api.function.revision import Revision
from reconciler.api.function.status import FunctionStatus
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.api.sets.status import SetTimelineEntry

# In seconds from a set's entry. It writes its status after its Functions, so these may start on a
# change first; in a large set the last ones start minutes later.
_EARLIEST, _LATEST = -60, 900
_COUNTS = re.compile(r"\b\d+\b")

_Changes = dict[object, list[tuple[float, int]]]
"""By subject, the time and the index of a set's entries that changed Functions."""


@dataclass
class SetLine:
    """Something that happened to a set, and the Functions that it happened to."""

    entry: TimelineEntry
    messages: dict[str, str] = field(default_factory=dict)
    """By Function, what its own timeline says."""
    place: int = -1
    """In the first Function's timeline. It orders the lines of one second."""

    def add(self, name: str, entry: TimelineEntry, place: int) -> None:
        if entry.at < self.entry.at:
            self.entry = self.entry.edited(at=entry.at)
        self.place = self.place if self.messages else place
        self.messages[name] = entry.message

    @property
    def functions(self) -> list[str]:
        return sorted(self.messages)

    @property
    def message(self) -> str:
        """Where the Functions' counts differ, it says whose these are."""
        if isinstance(self.entry, SetTimelineEntry) or len({*self.messages.values()}) == 1:
            return self.entry.message
        return f"{next(iter(self.messages))}: {self.entry.message}"

    def to_json(self) -> Json:
        return self.entry.to_json() | {"message": self.message, "functions": self.functions}


def function_history(status: FunctionStatus) -> list[TimelineEntry]:
    """Its timeline, after the kept revisions that served before that begins."""
    timeline = status.timeline
    older = [
        _served(kept)
        for kept in reversed(status.history)
        if not timeline or (kept.served_at or "") < timeline[0].at
    ]
    return [*older, *timeline]


def set_history(
    timeline: Sequence[SetTimelineEntry], members: Iterable[tuple[str, FunctionStatus]]
) -> list[SetLine]:
    """Joins a set's timeline with its members'. What reached many of them makes one line."""
    own = [SetLine(entry) for entry in timeline]
    changes: _Changes = {}
    for index, change in enumerate(timeline):
        if change.change:
            changes.setdefault(_subject(change), []).append((_seconds(change), index))
    others = []
    for name, status in members:
        entries = function_history(status)
        causes = _causes(entries, changes)
        for place, entry in enumerate(entries):
            if place in causes:
                own[causes[place]].add(name, entry, place)
            else:
                others.append((name, entry, place))
    starts = sorted(own[index].entry.at for each in changes.values() for _, index in each)
    lines = [*own, *_grouped(others, starts)]
    return sorted(lines, key=lambda line: (line.entry.at, line.place))


def _causes(entries: Sequence[TimelineEntry], changes: _Changes) -> dict[int, int]:
    """Pairs a member's entries with the set's that tell of the same commit or edit, by index.

    The nearest in time are paired first, so that a retry keeps a line of its own.
    """
    pairs = []
    for place, entry in enumerate(entries):
        if entry.at and (candidates := changes.get(_subject(entry))):
            seconds = _seconds(entry)
            # Only the changes on either side of it: an earlier one has been replaced.
            after = bisect_right(candidates, seconds, key=lambda each: each[0])
            delays = ((seconds - at, it) for at, it in candidates[max(after - 1, 0) : after + 1])
            pairs += [(abs(it), place, index) for it, index in delays if _EARLIEST <= it <= _LATEST]
    causes: dict[int, int] = {}
    for _, place, index in sorted(pairs):
        if place not in causes and index not in causes.values():
            causes[place] = index
    return causes


def _grouped(entries: list[tuple[str, TimelineEntry, int]], starts: list[str]) -> list[SetLine]:
    """Joins entries that say the same, unless a change of the set lies between them."""
    lines, last = [], dict[object, SetLine]()
    for name, entry, place in sorted(entries, key=lambda each: each[1].at):
        wording = _COUNTS.sub("", entry.message)
        key = entry.reason, entry.revision, entry.by, wording, bisect_right(starts, entry.at)
        if key not in last or name in last[key].messages:
            last[key] = SetLine(entry)
            lines.append(last[key])
        last[key].add(name, entry, place)
    return lines


def _subject(entry: TimelineEntry) -> tuple[str, str | None]:
    """An edit reaches members that are on different commits."""
    return entry.kind, None if entry.kind == "Edit" else entry.revision


def _seconds(entry: TimelineEntry) -> float:
    return datetime.fromisoformat(entry.at).timestamp()


def _served(kept: Revision) -> TimelineEntry:
    is_edit = kept.change == "settings"
    subject = f": {kept.subject}" if kept.subject and not is_edit else ""
    return TimelineEntry(
        at=kept.served_at or "",
        kind="Edit" if is_edit else "Commit",
        reason=Reason.SERVING,
        message=f"Served {kept.change_title}{subject}",
        revision=kept.id,
        by=kept.edit.manager if is_edit and kept.edit else kept.author,
    )
