"""Records a set's commits and edits in its status. Every function here is pure.

Each entry follows from how the new status differs from the stored one, so none is lost or repeated
if gitfn stops between writing the Functions and writing the status.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reconciler.api.function.phases import EntryKind
from reconciler.api.kubernetes.managers import last_manager
from reconciler.api.model import Json, fingerprint
from reconciler.api.printable import printable
from reconciler.api.reasons import READY, Reason
from reconciler.api.sets.listed import listed
from reconciler.api.sets.membership import CHECKOUT, Membership
from reconciler.api.sets.overrides import override_fields, settings_parts
from reconciler.api.sets.spec import FunctionSet, FunctionSetSpec
from reconciler.api.sets.status import FunctionSetStatus, MemberStatus, SetTimelineEntry
from reconciler.engine.sets.applier import Applied
from reconciler.engine.sets.listings import SetReading

TIMELINE_LENGTH = 50
_LONGEST_MESSAGE = 400
_MOST_FIELDS, _LONGEST_FIELD = 200, 100
_HASH_LENGTH = 8


class SetPass(NamedTuple):
    """What one pass over a set found and did."""

    stored: Json
    function_set: FunctionSet
    before: FunctionSetStatus
    reading: SetReading
    applied: Applied
    now: str

    @property
    def commit(self) -> str | None:
        """None unless its folders were read."""
        listing = self.reading.folders
        return (listing.commit or CHECKOUT) if listing else None

    def entry(self, kind: EntryKind, reason: str, message: str) -> SetTimelineEntry:
        message = printable(message, keep="")[:_LONGEST_MESSAGE]
        return SetTimelineEntry(at=self.now, kind=kind, reason=reason, message=message)


@dataclass
class _Change:
    """The Functions that one commit changed, and those of an edit that came with it."""

    number: int
    commit: str | None
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    overridden: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)


def with_timeline(status: FunctionSetStatus, done: SetPass) -> FunctionSetStatus:
    """Adds what the pass changed, and notes in each Function's row which change it has."""
    before, wanted = done.before, done.applied.plan.wanted
    old = _members_before(done)
    members = {row.name: wanted[row.name] for row in status.functions if row.name in wanted}
    changes = _changes(members.values(), old, done)
    numbers = {name: it.number for it in changes for name in it.added + it.changed + it.overridden}

    def marked(row: MemberStatus) -> MemberStatus:
        if (member := members.get(row.name or "")) is None:
            return row
        last = old.get(member.name, row)
        if member.name in done.applied.failures:
            return row.edited(commit=last.commit, settings=last.settings, change=last.change)
        number = numbers.get(member.name, last.change)
        return row.edited(commit=member.commit[:7], settings=_hash_of(member), change=number)

    is_same_spec = before.observed_generation == done.function_set.metadata.generation
    hashes = (is_same_spec and before.field_hashes) or _field_hashes(done.function_set.spec)
    *missed, newest = changes
    entries = [entry for each in missed for entry in _commits(done, each)]
    entries += [*_edits(done, hashes, newest), *_commits(done, newest), *_refusals(done, status)]
    return status.edited(
        functions=tuple(map(marked, status.functions)),
        timeline=_trimmed([*before.timeline, *entries]),
        field_hashes=hashes,
    )


def _changes(
    members: Iterable[Membership], old: dict[str, MemberStatus], done: SetPass
) -> list[_Change]:
    """The last is this pass's. Any before it are of commits that no status was written for."""
    newest, missed = _Change(0, done.commit), dict[str, _Change]()
    newest.pruned = [name for name in old if name not in done.applied.plan.wanted]
    for member in members:
        name, last = member.name, old.get(member.name)
        if name in done.applied.failures:
            continue
        if last and last.commit == member.commit[:7]:
            newest.overridden += [name] * (last.settings != _hash_of(member))
        elif member.commit == done.commit or done.before.field_hashes is not None:
            change = newest
            if member.commit != done.commit:
                change = missed.setdefault(member.commit, _Change(0, member.commit))
            (change.changed if last else change.added).append(name)
    numbered = enumerate([*missed.values(), newest], done.before.last_change + 1)
    return [replace(change, number=number) for number, change in numbered]


def _members_before(done: SetPass) -> dict[str, MemberStatus]:
    before = done.before
    if before.field_hashes is not None:
        return {row.name: row for row in before.functions if row.name and row.commit}
    # Release 0.2 noted no commits, so only a commit that is new now is known to be a change.
    rows = {}
    for row in before.functions:
        if wanted := done.applied.plan.wanted.get(row.name or ""):
            commit = before.commit if wanted.commit == done.commit else wanted.commit
            rows[wanted.name] = row.edited(commit=commit and commit[:7], settings=_hash_of(wanted))
    return rows


def _hash_of(membership: Membership) -> str | None:
    """Of the part of its overrides that makes a new revision. Scaling is no such part."""
    parts = settings_parts(membership.overrides)
    return fingerprint(parts)[:_HASH_LENGTH] if parts else None


def _field_hashes(spec: FunctionSetSpec) -> dict[str, str]:
    """By names such as allowed.secrets and overrides.env.PRICE, a hash of what the spec says."""
    written = spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    values: dict[str, list[object]] = {}
    for name, value in override_fields(written).items():
        if name.rpartition(".")[2] != "overrides":
            values[name] = [value]
            continue
        for override in value:
            for inner, given in override_fields(override["spec"]).items():
                key = f"{name}.{inner}"[:_LONGEST_FIELD]
                key = key if key in values or len(values) < _MOST_FIELDS else name
                values.setdefault(key, []).append([override["name"], given])
    return {name: fingerprint(value)[:_HASH_LENGTH] for name, value in values.items()}


def _edits(done: SetPass, new: dict[str, str], change: _Change) -> Iterator[SetTimelineEntry]:
    old = done.before.field_hashes or new
    fields = sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
    if not (fields or change.overridden):
        return
    fields = fields or ["overrides"]
    message = f"Edited {listed(fields)}"
    if change.overridden:
        message += f", which gave new settings to {listed(change.overridden)}"
    # A list has one owner, whichever of its items changed.
    steps = (name.split(".")[: 1 if name.startswith("overrides") else 2] for name in fields)
    number = change.number if change.overridden else None
    by = last_manager(done.stored, [("spec", *each) for each in steps])
    yield done.entry("Edit", Reason.SETTINGS_UPDATED, message).edited(by=by, change=number)


def _commits(done: SetPass, change: _Change) -> Iterator[SetTimelineEntry]:
    commit = None if change.commit == CHECKOUT else change.commit
    if not (change.added or change.changed or commit not in (None, done.before.commit)):
        if change.pruned:  # they had waited for what replaces them
            yield done.entry("Commit", Reason.FUNCTION_DELETED, f"Pruned {listed(change.pruned)}")
        return
    title, author = f"Commit {commit[:7]}" if commit else "The checkout", None
    if (listing := done.reading.folders) and listing.commit == commit:
        title, author = f"{title} ({listing.subject})", listing.author or None
    effects = {"added": change.added, "changed": change.changed, "pruned": change.pruned}
    if said := "; ".join(f"{verb} {listed(names)}" for verb, names in effects.items() if names):
        entry = done.entry("Commit", Reason.SOURCE_UPDATED, f"{title} {said}")
        yield entry.edited(revision=commit, by=author, change=change.number)


def _refusals(done: SetPass, status: FunctionSetStatus) -> Iterator[SetTimelineEntry]:
    """Only new ones: a manifest stays refused through all the commits that leave it alone."""
    before, commit, problem = done.before, done.reading.commit, done.reading.problem
    old, new = before.condition(READY), status.condition(READY)
    refusals = []
    is_refused = done.applied.plan.is_empty or (commit and problem and not problem.transient)
    if is_refused and new and (new.reason, commit) != (old and old.reason, before.latest_commit):
        refusals.append((new.reason, new.message))
    known = {(row.path, row.message) for row in before.functions if row.refused}
    if rows := [it for it in status.functions if it.refused and (it.path, it.message) not in known]:
        more = f" (and {len(rows) - 1} more)" if rows[1:] else ""
        refusals.append((Reason.MANIFEST_REFUSED, f"Refused {rows[0].message}{more}"))
    # While git is down nothing is refused, and afterwards the same is again.
    told = {(each.revision, each.message) for each in before.timeline}
    for reason, message in refusals:
        entry = done.entry("Verdict", reason, message).edited(revision=commit)
        if (entry.revision, entry.message) not in told:
            yield entry


def _trimmed(timeline: list[SetTimelineEntry]) -> tuple[SetTimelineEntry, ...]:
    """A rollback needs the last change, however many refusals and edits have followed it."""
    if len(timeline) <= TIMELINE_LENGTH:
        return tuple(timeline)
    last = max(each.change or 0 for each in timeline)
    spared = (each for each in timeline[:-TIMELINE_LENGTH] if each.change == last)
    return (*spared, *timeline[-TIMELINE_LENGTH:])
