"""One pass over one set: list the folders, write and prune the Functions, report."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gitsync.hosts.pull_watcher import PullWatcher
from reconciler.api.model import Json
from reconciler.api.reasons import READY, Reason
from reconciler.api.sets.membership import read_membership
from reconciler.api.sets.spec import FunctionSet, parse_function_set
from reconciler.api.sets.status import PREVIEWS, FunctionSetStatus, parse_set_status
from reconciler.api.validation import InvalidSpec
from reconciler.engine import metrics
from reconciler.engine.platform import Event, Key, Problem
from reconciler.engine.queue import WorkQueue
from reconciler.engine.sets.applier import WRITES_IN_A_PASS, Applied, Applier
from reconciler.engine.sets.commits import SetCommits
from reconciler.engine.sets.listings import Listings, SetReading
from reconciler.engine.sets.member_specs import released_function
from reconciler.engine.sets.platform import SetPlatform, set_key
from reconciler.engine.sets.policy import OverrideManagers, SetPolicy, secrets_of
from reconciler.engine.sets.previews.previewer import Previewer, PreviewOutcome, PreviewTools
from reconciler.engine.sets.reports import (
    commit_status_of,
    passed_over_events,
    refused_status,
    set_status_of,
)
from reconciler.engine.sets.timeline import SetPass, with_timeline
from reconciler.engine.source.file_cache import FileCache
from reconciler.engine.timestamps import stamp
from reconciler.projects.layer_key import REGISTRY_SECRET

SETTLE_SECONDS = 0.3
"""How long news of Functions is gathered: a large set's status is costly to write."""


class SetReconciler:
    def __init__(
        self,
        platform: SetPlatform,
        listings: Listings,
        file_cache: FileCache,
        commits: SetCommits,
        queue: WorkQueue,
        *,
        pulls: PullWatcher,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._platform = platform
        self._listings = listings
        self._commits = commits
        self._queue = queue
        self._clock = clock
        self._appliers: dict[Key, Applier] = {}
        self._new_applier = partial(Applier, platform=platform, file_cache=file_cache, queue=queue)
        self._preview_tools = PreviewTools(platform, listings, pulls, self._new_applier)
        self._previewers: dict[Key, Previewer] = {}
        self._unreported: set[Key] = set()

    def reconcile(self, namespace: str, name: str) -> bool:
        """Returns whether the set needs further passes, with back-off."""
        stored = self._platform.read_set(namespace, name)
        if stored is None or "deletionTimestamp" in stored["metadata"]:
            self._forget(namespace, name)
            return stored is not None and self._finalize(stored)
        stored = self._platform.guard(stored, on=True)
        before = parse_set_status(stored)
        try:
            function_set = parse_function_set(stored)
        except InvalidSpec as error:
            self._forget(namespace, name)
            generation = stored["metadata"]["generation"]
            self._write(stored, before, refused_status(before, generation, str(error), self._now()))
            return False
        key = set_key(namespace, name)
        registry = [REGISTRY_SECRET] if function_set.spec.previews else []
        self._platform.follow_secrets(key, secrets_of(function_set) + registry)
        reading, applied, previews = self._apply(key, stored, function_set, before)
        everything = [applied, *previews.applied]
        for event in (event for each in everything for event in each.events):
            self._platform.record(stored, event)
        if pending := max(len(each.pending) for each in everything):
            has_more = pending > WRITES_IN_A_PASS
            self._queue.add_after(key, 0 if has_more else SETTLE_SECONDS)
        # The Functions that were just written go first.
        if applied.pending and key not in self._unreported:
            self._unreported.add(key)
        else:
            self._unreported.discard(key)
            status = self._report(stored, function_set, before, reading, applied)
            old = before.condition(PREVIEWS) if function_set.spec.previews else None
            self._write(stored, before, previews.added_to(status, old, self._now()))
        return any(each.failures for each in everything)

    def _apply(
        self, key: Key, stored: Json, function_set: FunctionSet, before: FunctionSetStatus
    ) -> tuple[SetReading, Applied, PreviewOutcome]:
        is_labelled = partial(self._platform.is_labelled, key.namespace)
        policy = SetPolicy.of(function_set, is_labelled, OverrideManagers.of(stored))
        applier = self._appliers.get(key)
        if applier is None or applier.policy != policy:
            applier = self._appliers[key] = self._new_applier(policy)
        if function_set.spec.suspend:
            self._listings.forget(key.namespace, policy.set_name)
            self._end_previewer(key)
            return SetReading(), applier.hold(), PreviewOutcome(before.previews)
        reading = self._listings.read(function_set)
        is_new = reading.folders and reading.sync_token != before.last_handled_sync_at
        retry = reading.sync_token if is_new else None
        applied = applier.apply(reading, retry=retry)
        if key not in self._previewers:
            self._previewers[key] = Previewer(self._preview_tools, policy, before.previews)
        previewer = self._previewers[key]
        previews = previewer.run(function_set, policy, reading, applied.plan.wanted, retry)
        return reading, applied, previews

    def _report(
        self,
        stored: Json,
        function_set: FunctionSet,
        before: FunctionSetStatus,
        reading: SetReading,
        applied: Applied,
    ) -> FunctionSetStatus:
        is_silent = not (reading.folders or reading.problem or function_set.spec.suspend)
        if is_silent and before.observed_generation == function_set.metadata.generation:
            return before  # as after a restart: the last answer stands
        due = commit_status_of(function_set, reading, applied)
        due = due and replace(due, ref=reading.ref)
        reported = self._commits.report(stored, function_set, due, before.reported)
        status = set_status_of(function_set, before, reading, applied, now := self._now())
        done = SetPass(stored, function_set, before, reading, applied, now)
        return with_timeline(status, done).edited(reported=reported)

    def _write(self, stored: Json, before: FunctionSetStatus, status: FunctionSetStatus) -> None:
        metadata = stored["metadata"]
        old, new = before.condition(READY), status.condition(READY)
        metrics.observe_set(set_key(metadata["namespace"], metadata["name"]), new)
        if status == before:
            return
        self._platform.write_set_status(stored, status.to_json())
        for event in passed_over_events(before, status):
            self._platform.record(stored, event)
        # A Function's own trouble is in its own Events.
        is_own = new and new.status == "False" and new.reason != Reason.FUNCTIONS_NOT_READY
        if new and is_own and new.message != (old and old.message):
            self._platform.record(stored, Event(new.reason, new.message, warning=True))

    def _finalize(self, stored: Json) -> bool:
        """Delete the Functions of a set that is going, or make ordinary ones of them."""
        metadata = stored["metadata"]
        namespace, name = metadata["namespace"], metadata["name"]
        prunes = stored["spec"].get("prune", True) and "orphan" not in metadata.get(
            "finalizers", ()
        )
        names = list(self._platform.member_versions(namespace, name))
        done = 0
        for member in names:
            live = self._platform.read_function(Key(namespace, member))
            found = live and read_membership(member, live["metadata"].get("annotations", {}))
            if not (live and found and found.set_name == name):
                continue
            if "deletionTimestamp" in live["metadata"]:
                continue
            if (done := done + 1) > WRITES_IN_A_PASS:
                self._queue.add(set_key(namespace, name))
                return False
            # `kubectl delete --cascade=orphan` takes the owner away before it tells us.
            owners = [owner["uid"] for owner in live["metadata"].get("ownerReferences", ())]
            try:
                if found.preview is not None or (prunes and metadata["uid"] in owners):
                    self._platform.delete_function(live)
                else:
                    settings = partial(self._platform.read_settings, Key(namespace, member))
                    released = released_function(found, live, settings)
                    self._platform.write_function(released, is_new=False)
            except Problem as problem:
                self._platform.record(stored, Event(problem.reason, problem.message, warning=True))
                return True
        self._platform.guard(stored, on=False)
        return False

    def _forget(self, namespace: str, name: str) -> None:
        key = set_key(namespace, name)
        self._listings.forget(namespace, name)
        self._commits.forget(key)
        self._platform.follow_secrets(key, ())
        self._appliers.pop(key, None)
        self._end_previewer(key)
        self._unreported.discard(key)
        metrics.forget(key)

    def _end_previewer(self, key: Key) -> None:
        if previewer := self._previewers.pop(key, None):
            previewer.close()

    def _now(self) -> str:
        return stamp(self._clock())
