"""Sets in `gitfn run`. They come from the manifests, and their Functions join the records."""

import copy
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from reconciler.api.function.settings import Settings
from reconciler.api.model import Json
from reconciler.api.reasons import READY, Reason
from reconciler.api.sets.status import parse_set_status
from reconciler.engine import Event, Key, Problem, WorkQueue
from reconciler.engine.sets.platform import SetPlatform, set_key, sets_named_by
from reconciler.engine.sets.reconcile import SETTLE_SECONDS
from reconciler.engine.timestamps import stamp
from reconciler.local.console import Console
from reconciler.local.files.overlay import Overlay
from reconciler.local.files.records import Record, Records, as_stored, edited, mask
from reconciler.local.files.state_folder import StateError


class LocalSets(SetPlatform):
    def __init__(
        self, functions: Records, queue: WorkQueue, console: Console, only: Collection[str] = ()
    ) -> None:
        # With only some Functions, the others would seem to be pruned.
        self._histories = None if only else functions.state
        self._functions = functions
        self._queue = queue
        self._console = console
        self._only = only
        self._lock = threading.RLock()
        self._overlay = Overlay()
        self._records: dict[Key, Record] = {}
        self._leaving: set[Key] = set()
        functions.on_change = self._function_changed

    def update(self) -> None:
        """Take the sets from the Functions' catalog. Raises StateError."""
        with self._lock:
            manifests = self._overlay.over(self._functions.catalog.sets())
            self._leaving |= self._records.keys() - manifests.keys()
            for key, manifest in manifests.items():
                if key in self._leaving:
                    continue  # it comes back once it has left
                if key not in self._records:
                    self._functions.recall_members(key, self.takes)
                    history = self._histories.read_set_history(key) if self._histories else {}
                    self._records[key] = Record(manifest, 1, history)
                self._records[key] = edited(self._records[key], manifest)
            for key in self._records:
                self._queue.add(set_key(*key))

    @contextmanager
    def editing(self) -> Iterator[Overlay]:
        with self._lock:
            yield self._overlay
            self.update()

    def listed(self, name: str | None = None) -> list[Json]:
        stored = (self.read_set(*key) for key in sorted(self._records) if name in (None, key.name))
        return [_masked(each) for each in stored if each]

    def takes(self, name: str | None) -> bool:
        return not self._only or name in (None, *self._only)

    def read_set(self, namespace: str, name: str) -> Json | None:
        key = Key(namespace, name)
        if (record := self._records.get(key)) is None:
            return None
        stored = as_stored(set_key(*key), record)
        if key in self._leaving:
            stored["metadata"]["deletionTimestamp"] = stamp(time.time())
        return stored

    def write_set_status(self, stored: Json, status: Json) -> None:
        key = _key_of(stored)
        with self._lock:
            self._records[key] = replace(self._records[key], status=status)
        before, after = parse_set_status(stored), parse_set_status({"status": status})
        if (history := _history_in(status)) != _history_in(stored.get("status") or {}):
            self._keep_history(key, history)
        old, new, label = before.condition(READY), after.condition(READY), set_key(*key).name
        if new and new.status == "True" and new.message != (old and old.message):
            self._console.success(label, new.message)
        for row in after.functions:
            if row.ready and "Warning: " in (row.message or ""):
                self._console.note(label, (row.message or "").partition("Warning: ")[2])

    def guard(self, stored: Json, *, on: bool) -> Json:
        key = _key_of(stored)
        with self._lock:
            if not on and key in self._leaving:
                del self._records[key]
                self._leaving.discard(key)
                self._keep_history(key, None)
                self.update()
        return stored

    def member_versions(self, namespace: str, name: str) -> Mapping[str, object]:
        return self._functions.members_of(Key(namespace, name))

    def read_function(self, key: Key) -> Json | None:
        return self._functions.function(key)

    def write_function(self, function: Json, *, is_new: bool) -> None:
        key = _key_of(function)
        if is_new and self._functions.listed(key.name):
            message = f"/{key.name} is the path of a Function in another namespace; rename one"
            raise Problem(Reason.APPLY_FAILED, message)
        kept = ("name", "namespace", "labels", "annotations", "ownerReferences")
        metadata = {name: value for name, value in function["metadata"].items() if name in kept}
        manifest = {name: function[name] for name in ("apiVersion", "kind", "spec")}
        self._put(key, manifest | {"metadata": metadata})

    def delete_function(self, stored: Json) -> None:
        self._put(_key_of(stored), None)

    def read_settings(self, key: Key, digest: str) -> Settings | None:
        return self._functions.state.function(key).read_settings(digest)

    def follow_secrets(self, key: Key, names: Iterable[str]) -> None:
        """Any edit of the manifests enqueues every set."""

    def secret(self, namespace: str, name: str) -> Mapping[str, bytes] | None:
        return self._functions.catalog.values(namespace, "Secret", name)

    def is_labelled(self, namespace: str, secret: str) -> bool:
        return self._functions.catalog.webhook_token(namespace, secret) is not None

    def record(self, stored: Json, event: Event) -> None:
        label = set_key(*_key_of(stored)).name
        self._console.journal.add_event(label, event)
        (self._console.error if event.warning else self._console.say)(label, event.message)

    def _keep_history(self, key: Key, history: Json | None) -> None:
        if self._histories:
            self._histories.write_set_history(key, history)

    def _put(self, key: Key, manifest: Json | None) -> None:
        try:
            with self._lock:
                is_leaving = self._functions.set_of(key) in self._leaving
            self._functions.put_member(key, manifest, is_provisional=is_leaving)
        except StateError as error:
            raise Problem(Reason.APPLY_FAILED, str(error), transient=True) from None

    def _function_changed(self, function: Json) -> None:
        for key in sets_named_by(function):
            self._queue.add_after(key, SETTLE_SECONDS)


def _history_in(status: Json) -> Json:
    """What a later run needs of a status, without all that is about this run's processes."""
    rows = [
        row if row.get("refused") else _without_message(row) | {"ready": False}
        for row in status.get("functions", ())
        if not row.get("passedOver")
    ]
    kept = status.keys() & {"commit", "timeline", "fieldHashes"}
    return {name: status[name] for name in sorted(kept)} | {"functions": rows}


def _without_message(row: Json) -> Json:
    return {name: value for name, value in row.items() if name != "message"}


def _key_of(stored: Json) -> Key:
    return Key(stored["metadata"]["namespace"], stored["metadata"]["name"])


def _masked(stored: Json) -> Json:
    shown = copy.deepcopy(stored)
    spec, previews = shown["spec"], shown["spec"].get("previews", {})
    overrides = [*spec.get("overrides", ()), *previews.get("overrides", ())]
    mask([spec["gitRepository"], previews], [each["spec"] for each in overrides])
    return shown
