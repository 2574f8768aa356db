"""Writes and deletes the Functions of a set, or of one preview, as a commit asks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from gitsync.content.scanner import MarkedFolder
from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.model import Json
from reconciler.api.printable import printable
from reconciler.api.reasons import Reason
from reconciler.api.sets.listed import listed
from reconciler.api.sets.membership import CHECKOUT, MEMBERSHIP, Membership
from reconciler.api.sets.overrides import changed_fields
from reconciler.engine.platform import Event, Key, Problem, Stale
from reconciler.engine.queue import WorkQueue
from reconciler.engine.sets.declarations import Declaration, declaration_of
from reconciler.engine.sets.listings import SetReading
from reconciler.engine.sets.member_specs import member_function
from reconciler.engine.sets.members import Member
from reconciler.engine.sets.plan import CommitDeclarations, SetPlan, barred_revisions, plan_of
from reconciler.engine.sets.platform import SetPlatform
from reconciler.engine.sets.policy import SetPolicy
from reconciler.engine.source.file_cache import FileCache

WRITES_IN_A_PASS = 100
_FEW = 10


@dataclass
class Applied:
    plan: SetPlan
    found: Mapping[str, Member]
    """As they were before the writes."""
    events: list[Event] = field(default_factory=list)
    failures: dict[str, Problem] = field(default_factory=dict)
    """By name, the writes that the platform refused."""
    pending: set[str] = field(default_factory=set)
    """The Functions that were written just now, or are still to be. Another pass must follow."""
    is_cut_short: bool = False
    """Some are still to be."""
    names: frozenset[str] = frozenset()
    """All that the manifests of the last commit read name."""


class Applier:
    """It remembers what it worked out, so a pass costs little more than what has changed."""

    def __init__(
        self, policy: SetPolicy, platform: SetPlatform, file_cache: FileCache, queue: WorkQueue
    ) -> None:
        self.policy = policy
        self._platform = platform
        self._file_cache = file_cache
        self._queue = queue
        self._folders: tuple[MarkedFolder, ...] = ()
        self._declarations: dict[MarkedFolder, Declaration] = {}
        self._members: dict[str, tuple[object, Member]] = {}
        self._barred: dict[str, tuple[object, dict[str, str]]] = {}

    def apply(self, reading: SetReading, *, retry: str | None = None) -> Applied:
        """`retry` is a sync request, to pass on to the Functions whose revision has failed."""
        commit = self._declared_in(reading)
        found = self._find(commit)
        names = frozenset(each.name for each in self._declarations.values() if each.name)
        applied = Applied(plan_of(self.policy, commit, found), found, names=names)
        writes = []
        for name, planned in applied.plan.wanted.items():
            member = found.get(name)
            wanted = self._with_barred(planned, member)
            sync = retry if member and member.has_failed and member.sync != retry else None
            if member and member.is_leaving:
                continue
            is_same = member and (member.membership is wanted or member.membership == wanted)
            if sync or not (member and member.is_intact and is_same):
                writes.append((wanted, member, sync))
        for wanted, member, sync in writes:
            self._attempt(applied, wanted.name, partial(self._write, wanted, member, sync, reading))
            if len(writes) <= _FEW:
                self._queue.add(self._key(wanted.name), urgent=True)
        if not applied.is_cut_short:
            for name in applied.plan.deletions:
                if not found[name].is_leaving:
                    self._attempt(applied, name, partial(self._delete, name))
        if reading.folders and not applied.is_cut_short:
            reading.folders.snapshots.clear()
        return applied

    def hold(self) -> Applied:
        """For a suspended set, which lets edits stand. Only `allowed` is still enforced."""
        found = self._find(None)
        own = {name: each.membership for name, each in found.items() if each.membership}
        applied = Applied(SetPlan(wanted=own), found)
        for name, membership in own.items():
            if (wanted := self._with_barred(membership, found[name])) != membership:
                self._attempt(applied, name, partial(self._annotate, wanted))
        return applied

    def _declared_in(self, reading: SetReading) -> CommitDeclarations | None:
        if (listing := reading.folders) is None:
            return None
        if listing.folders is not self._folders:
            self._declarations = {
                folder: self._declarations.get(folder) or declaration_of(folder, self.policy)
                for folder in listing.folders
            }
            self._folders = listing.folders
        return CommitDeclarations(
            declarations=[
                each for each in self._declarations.values() if self._platform.takes(each.name)
            ],
            is_empty=not listing.folders,
            commit=listing.commit or CHECKOUT,
            ref=reading.ref,
            signer=listing.signer,
            closed=listing.closed,
        )

    def _find(self, commit: CommitDeclarations | None) -> dict[str, Member]:
        versions = self._platform.member_versions(self.policy.namespace, self.policy.set_name)
        claimed = (
            {declared.name for declared in commit.declarations if declared.name}
            if commit
            else set()
        )
        members = {}
        for name in sorted(versions.keys() | claimed):
            version, known = versions.get(name), self._members.get(name)
            if known and version is not None and known[0] == version:
                members[name] = known
            elif stored := self._platform.read_function(self._key(name)):
                members[name] = version, Member.of(stored, self.policy)
        self._members = members
        self._barred = {name: each for name, each in self._barred.items() if name in members}
        return {name: member for name, (_, member) in members.items()}

    def _with_barred(self, wanted: Membership, member: Member | None) -> Membership:
        if member is None:
            return wanted
        case = member.manifests, wanted.overrides
        if self._barred.get(member.name, (None,))[0] != case:
            self._barred[member.name] = case, barred_revisions(self.policy, wanted, member)
        barred = self._barred[member.name][1]
        return wanted if barred == wanted.barred else wanted.edited(barred=barred)

    def _attempt(self, applied: Applied, name: str, write: Callable[[], Event | None]) -> None:
        if len(applied.pending) >= WRITES_IN_A_PASS:
            applied.is_cut_short = True
        else:
            try:
                applied.events += filter(None, [write()])
            except Stale:
                applied.is_cut_short = True
            except Problem as problem:
                applied.failures[name] = problem
                return
        applied.pending.add(name)

    def _write(
        self, wanted: Membership, member: Member | None, sync: str | None, reading: SetReading
    ) -> Event | None:
        key, listing = self._key(wanted.name), reading.folders
        live = self._read_again(member) if member else None
        function = member_function(self.policy, wanted, live)
        if sync:
            function["metadata"]["annotations"][SYNC_REQUESTED_AT] = sync
        snapshot = listing.snapshots.get(wanted.path.removeprefix("/")) if listing else None
        if snapshot and snapshot.commit == wanted.commit:
            self._file_cache.make(key, wanted, snapshot, reading.seen_at)
        try:
            self._platform.write_function(function, is_new=live is None)
        except Problem:
            self._file_cache.withdraw(key)
            raise
        return _event_of(wanted, member)

    def _annotate(self, wanted: Membership) -> None:
        live = self._read_again(self._members[wanted.name][1])
        annotations = live["metadata"]["annotations"] | {MEMBERSHIP: wanted.to_text()}
        metadata = live["metadata"] | {"annotations": annotations}
        self._platform.write_function(live | {"metadata": metadata}, is_new=False)

    def _delete(self, name: str) -> Event:
        self._platform.delete_function(self._read_again(self._members[name][1]))
        return Event(Reason.FUNCTION_DELETED, f"Deleted {name}: no manifest names it any more")

    def _read_again(self, member: Member) -> Json:
        """A long pass must not act on a Function that has changed hands since it began."""
        live = self._platform.read_function(self._key(member.name))
        now = live and Member.of(live, self.policy)
        if not (live and now and (now.membership or now.is_adoptable)):
            raise Stale
        return live

    def _key(self, name: str) -> Key:
        return Key(self.policy.namespace, name)


def _event_of(wanted: Membership, member: Member | None) -> Event | None:
    origin = f"{wanted.name} from {wanted.path}"
    if wanted.commit != CHECKOUT:
        origin += f" at {wanted.commit[:7]}"
    if member is None:
        return Event(Reason.FUNCTION_CREATED, f"Created {origin}")
    if (old := member.membership) is None:
        return Event(Reason.FUNCTION_UPDATED, f"Adopted {origin}")
    if old.edited(barred=wanted.barred) != wanted:
        return Event(Reason.FUNCTION_UPDATED, _update_message(old, wanted, origin))
    if member.is_edited:
        message = f"Undid an edit of {wanted.name}; commit it in {wanted.path}, or suspend the set"
        return Event(Reason.EDIT_UNDONE, message, warning=True)
    return None


def _update_message(old: Membership, new: Membership, origin: str) -> str:
    """Names the commit only if that is what changed, so that it gets no blame for an edit."""
    has_new_files = (old.commit, old.files, old.manifest) != (new.commit, new.files, new.manifest)
    updated = f"Updated {origin if has_new_files else new.name}"
    if old.overrides == new.overrides:
        return updated if has_new_files else f"{updated} after an edit of the set"
    fields = listed(changed_fields(old.overrides, new.overrides)) or "the order of fields"
    editor = new.overridden_by or "an edit"
    return printable(f"{updated}: {editor} changed {fields} in the set's overrides", keep="")
