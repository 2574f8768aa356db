"""Stands in for the API server: each Function with a UID, a generation and a status."""

import copy
import json
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from auth import redact_url
from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.function.phases import Phase
from reconciler.api.function.status import parse_status
from reconciler.api.model import Json, fingerprint
from reconciler.api.reasons import READY, RUNNING
from reconciler.api.sets.membership import ADOPT_BY, MEMBERSHIP, SET_LABEL, compact, read_membership
from reconciler.engine import Key, WorkQueue
from reconciler.engine.sets.member_specs import as_declared
from reconciler.engine.timestamps import stamp
from reconciler.local.files.catalog import Catalog, Identity
from reconciler.local.files.overlay import Overlay
from reconciler.local.files.provenance import Provenance
from reconciler.local.files.retention import IsGone, Retention
from reconciler.local.files.state_folder import StateError, StateFolder

_REMOVAL_SECONDS = 15.0


@dataclass(frozen=True)
class Record:
    manifest: Json
    generation: int
    status: Json
    retry: str | None = None
    """Stands for a sync request, so that code that failed under other values runs again."""
    created_at: str = field(default_factory=lambda: stamp(time.time()))


class Records:
    def __init__(
        self,
        state: StateFolder,
        queue: WorkQueue,
        is_gone: IsGone,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.catalog = Catalog()
        self.overrides: Mapping[str, str] = {}
        self.state = state
        self._queue = queue
        self._lock = threading.Condition(threading.RLock())
        self._overlay = Overlay()
        self._records: dict[Key, Record] = {}
        self._members: dict[Key, Json] = {}
        self._retention = Retention(state, queue, is_gone, clock)
        self._values: tuple[str, ...] = ()
        self.on_change: Callable[[Json], None] = lambda _: None

    def update(self, catalog: Catalog, overrides: Mapping[str, str]) -> None:
        """Take a new reading of the manifests and the env files. Raises StateError."""
        values = [*catalog.all_values(), *filter(None, [overrides])]
        with self._lock:
            self._values = tuple(sorted(map(fingerprint, values)))
            defined = self._manifests(catalog)
            taken = (self._take(*each, catalog) for each in self._overlay.over(defined).items())
            records = dict(filter(None, taken))
            for key in self._records.keys() - records.keys():
                # What the files still define was deleted by a command.
                (self._retention.delete if key in defined else self._retention.set_aside)(key)
            affected = [*records.items(), *self._records.items()]
            self.catalog, self.overrides, self._records = catalog, overrides, records
            for key in self._retention.stored() - records.keys():
                self._retention.review(key)
        for key, record in affected:
            self._queue.add(key)
            self.on_change(as_stored(key, record))

    def function(self, key: Key) -> Json | None:
        record = self._records.get(key)
        return as_stored(key, record) if record else None

    def members_of(self, function_set: Key) -> dict[str, Record]:
        return {
            key.name: record
            for key, record in self._records.items()
            if Key(key.namespace, _set_of(record.manifest) or "") == function_set
        }

    def set_of(self, key: Key) -> Key | None:
        name = _set_of(self._members[key]) if key in self._members else None
        return Key(key.namespace, name) if name else None

    def recall_members(self, function_set: Key, takes: Callable[[str], bool]) -> None:
        """Those that the set had before, which start without git. Raises StateError."""
        with self._lock:
            for manifest in self.state.members(function_set.namespace):
                key = Key(function_set.namespace, manifest["metadata"]["name"])
                if _set_of(manifest) == function_set.name and takes(key.name):
                    provenance = self._provenance(key, manifest, self.catalog)
                    if not self._retention.belongs_to_another(key, provenance):
                        self._members[key] = as_declared(manifest)
            self.update(self.catalog, self.overrides)

    def put_member(self, key: Key, manifest: Json | None, *, is_provisional: bool) -> None:
        """Write or delete a Function for a set. Raises StateError.

        What a set does as it leaves is provisional, since its file may only be half saved.
        """
        with self._lock:
            stored = self.state.function(key)
            # Earlier releases left the state of pruned Functions behind.
            is_left_over = key not in self._records and stored.is_unclaimed()
            if is_provisional:
                self._retention.set_aside(key)
            else:
                if manifest is None or is_left_over:
                    self._retention.delete(key)
                stored.write_member(manifest)
            records = {each: record for each, record in self._records.items() if each != key}
            self._members.pop(key, None)
            if manifest:
                self._members[key] = manifest
                records.update(filter(None, [self._take(key, manifest, self.catalog)]))
            self._overlay.settle(key)
            self._overlay.over(self._manifests(self.catalog))
            self._records = records
            if is_provisional and manifest is None:
                self._retention.review(key)
        self._queue.add(key)

    def is_deleted(self, key: Key) -> bool:
        """Whether the time has come to `remove` a Function."""
        with self._lock:
            return self._retention.is_due(key)

    def remove(self, key: Key) -> None:
        """Remove a Function's state, and let in a namesake that waits for that."""
        with self._lock:
            self._retention.remove(key)
            member = self._members.get(key)
            is_written = Identity("Function", *key) in self.catalog.entries
            if member or is_written or key in self._overlay.created():
                self.state.function(key).write_member(member)
                self.update(self.catalog, self.overrides)
                self._lock.notify_all()

    def listed(self, name: str | None = None) -> list[Json]:
        stored = (self.function(key) for key in sorted(self._records) if name in (None, key.name))
        return [_without_secrets(each) for each in stored if each]

    @contextmanager
    def editing(self) -> Iterator[Overlay]:
        with self._lock:
            yield self._overlay
            self.update(self.catalog, self.overrides)
            if not self._lock.wait_for(
                lambda: self._overlay.created() <= self._records.keys(), _REMOVAL_SECONDS
            ):
                raise StateError("a deleted Function of that name is still being removed")

    def set_status(self, key: Key, status: Json) -> None:
        self.state.function(key).write_status(status)
        with self._lock:
            if record := self._records.get(key):
                self._records[key] = replace(record, status=status)
                self.on_change(as_stored(key, record))

    def summaries(self) -> dict[str, str]:
        """How each Function is doing, in a line, including those that could not be read."""
        problems = (each for each in self.catalog.problems if each.kind == "Function")
        summaries = {problem.name: problem.message for problem in problems if problem.name}
        for key, record in self._records.items():
            status = parse_status({"status": record.status})
            # What stays out is not why the revision that replaces it does not answer yet.
            is_starting = status.revision("failed") and status.phase is not Phase.ROLLBACK_FAILED
            said = status.condition(RUNNING if is_starting and status.revision("stable") else READY)
            summaries[key.name] = said.message if said else "it is starting"
        return summaries

    def _manifests(self, catalog: Catalog) -> dict[Key, Json]:
        """A Function that the files define is no set's, unless it asks to be adopted."""
        written = catalog.functions()
        return written | {
            key: member
            for key, member in self._members.items()
            if key not in written or ADOPT_BY in written[key]["metadata"].get("annotations", {})
        }

    def _take(self, key: Key, manifest: Json, catalog: Catalog) -> tuple[Key, Record] | None:
        """None while a namesake's state is still to be removed."""
        known = self._retention.provenance(key)
        provenance = self._provenance(key, manifest, catalog)
        if key not in self._records and self._retention.belongs_to_another(key, provenance):
            self._retention.delete(key)
            return None
        record = edited(self._records.get(key) or self._load(key, manifest), manifest)
        values = self._values
        if known and record.status.get("rollout", {}).keys() & {"failed", "failedEdit"}:
            # A value that is new may be the one that the revision lacked.
            if set(values) <= set(known.values):
                values = known.values
            else:
                record = replace(record, retry=f"{time.time():.3f}")
        if provenance := provenance or known:
            self._retention.keep(key, provenance.edited(values=values))
        return key, record

    def _provenance(self, key: Key, manifest: Json, catalog: Catalog) -> Provenance | None:
        """None for a Function between two owners, which keeps the one that it has."""
        own_set = Identity("FunctionSet", key.namespace, _set_of(manifest) or "")
        if entry := catalog.entries.get(own_set):
            return Provenance.of(entry)
        known, asked = self._retention.provenance(key), manifest["metadata"].get("annotations", {})
        if ADOPT_BY in asked and known and not known.is_removed:
            return None
        if entry := catalog.entries.get(Identity("Function", *key)):
            return Provenance.of(entry)
        return None if key in self._members else Provenance.without_file(manifest)

    def _load(self, key: Key, manifest: Json) -> Record:
        # The conditions were about processes that are gone, and must be announced anew.
        status: Json = self.state.function(key).read_status() | {"conditions": []}
        return Record(manifest, status.get("observedGeneration", 0) + 1, status)


def edited(record: Record, manifest: Json) -> Record:
    if manifest == record.manifest:
        return record
    generation = record.generation + (manifest["spec"] != record.manifest["spec"])
    return Record(manifest, generation, record.status, created_at=record.created_at)


def as_stored(key: Key, record: Record) -> Json:
    metadata = record.manifest["metadata"] | {
        "namespace": key.namespace,
        "uid": str(uuid.uuid5(uuid.NAMESPACE_URL, "/".join(key))),
        "generation": record.generation,
        "creationTimestamp": record.created_at,
    }
    if record.retry:
        request = {SYNC_REQUESTED_AT: record.retry}
        metadata["annotations"] = metadata.get("annotations", {}) | request
    return record.manifest | {"metadata": metadata, "status": record.status}


def _set_of(manifest: Json) -> str | None:
    name: str | None = manifest["metadata"].get("labels", {}).get(SET_LABEL)
    return name


def _without_secrets(stored: Json) -> Json:
    function = copy.deepcopy(stored)
    mask([function["spec"]["source"].get("gitRepository", {})], [function["spec"]])
    # A member's manifests hold its variables too.
    annotations = function["metadata"].get("annotations", {})
    membership = read_membership(function["metadata"]["name"], annotations)
    annotations.pop(MEMBERSHIP, None)
    if membership:
        repository, overrides = copy.deepcopy((membership.repository, membership.overrides))
        mask([repository], overrides)
        manifest = _masked_manifest(membership.manifest)
        shown = membership.edited(manifest=manifest, repository=repository, overrides=overrides)
        annotations[MEMBERSHIP] = shown.to_text()
    state = function["status"].get("rollout", {})
    roles = [state.get(role) for role in ("latest", "target", "candidate")]
    roles += [state.get(role, {}).get("revision") for role in ("failed", "failedEdit")]
    roles += state.get("comparison", {}).get("revisions", [])
    for revision in filter(None, [*roles, *function["status"].get("history", ())]):
        if "manifest" in revision:
            revision["manifest"] = _masked_manifest(revision["manifest"])
    return function


def _masked_manifest(text: str) -> str:
    spec = json.loads(text)
    mask([], [spec])
    return compact(spec)


def mask(hosts: Iterable[Json], specs: Iterable[Json]) -> None:
    """In place: the credentials in addresses, and the values of variables."""
    for host in hosts:
        for part in (host, host.get("commitStatus", {})):
            part |= {name: redact_url(part[name]) for name in ("url", "address") if name in part}
    for spec in specs:
        for variable in spec.get("env") or ():
            if variable.get("value"):
                variable["value"] = "***"
