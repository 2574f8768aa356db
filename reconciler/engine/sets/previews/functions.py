"""The Functions of a set's previews. Each request has a policy, and so an Applier, of its own."""

import re
from collections.abc import Callable

from gitsync.content.scanner import FolderList
from reconciler.api.function.status import FunctionStatus, parse_status
from reconciler.api.sets.membership import PREVIEW_LABEL
from reconciler.api.sets.preview_limits import PACKAGE_REGISTRY
from reconciler.api.sets.status import PreviewStatus
from reconciler.engine.platform import Key
from reconciler.engine.sets.applier import Applied, Applier
from reconciler.engine.sets.listings import SetReading
from reconciler.engine.sets.platform import SetPlatform
from reconciler.engine.sets.policy import SetPolicy
from reconciler.engine.sets.previews.policy import PreviewContext, preview_policy
from reconciler.engine.sets.previews.reports import changes_nothing, preview_status
from reconciler.projects.layer_key import REGISTRY_SECRET

_NOTHING = SetReading(folders=FolderList("", "", "", ()))
_SUFFIX = re.compile(r"-pr-(\d+)$")


class PreviewFunctions:
    def __init__(
        self,
        platform: SetPlatform,
        new_applier: Callable[[SetPolicy], Applier],
        context: PreviewContext,
    ) -> None:
        self.context = context
        self._platform = platform
        self._new_applier = new_applier
        self._appliers: dict[int, Applier] = {}
        self._running: set[int] = set()
        self._retry: str | None = None
        self._applied: dict[int, Applied] = {}

    def begin_pass(self, retry: str | None) -> set[int]:
        """Returns the requests that have any. `retry` is a new sync request."""
        self._retry, self._applied = retry, {}
        of_set, numbers = self.context.of_set, set[int]()
        for name in self._platform.member_versions(of_set.namespace, of_set.set_name):
            if (found := _SUFFIX.search(name)) and int(found[1]) not in numbers:
                stored = self._platform.read_function(Key(of_set.namespace, name))
                if stored and stored["metadata"].get("labels", {}).get(PREVIEW_LABEL) == found[1]:
                    numbers.add(int(found[1]))
        self._running = numbers
        return numbers

    def deploy(self, number: int, reading: SetReading) -> PreviewStatus:
        if not (number in self._running or (reading.folders and reading.folders.folders)):
            return changes_nothing(number, reading.commit)
        applied = self._apply(number, reading)
        policy = self._appliers[number].policy
        lacks_registry = (
            PACKAGE_REGISTRY not in policy.trusted_with
            and self._platform.secret(policy.namespace, REGISTRY_SECRET) is not None
        )
        return preview_status(number, reading.commit, applied, self._status_of, lacks_registry)

    def hold(self, number: int) -> None:
        """They keep their manifests, and edits by hand are still undone."""
        if number in self._running:
            self._apply(number, SetReading())

    def remove(self, number: int) -> str | None:
        """Returns why that was refused, if it was."""
        failures = self._apply(number, _NOTHING).failures if number in self._running else {}
        return next((failure.message for failure in failures.values()), None)

    def end_pass(self) -> list[Applied]:
        self._appliers = {number: self._appliers[number] for number in self._applied}
        return list(self._applied.values())

    def _apply(self, number: int, reading: SetReading) -> Applied:
        if number not in self._appliers:
            self._appliers[number] = self._new_applier(preview_policy(self.context, number))
        self._applied[number] = self._appliers[number].apply(reading, retry=self._retry)
        return self._applied[number]

    def _status_of(self, name: str) -> FunctionStatus:
        stored = self._platform.read_function(Key(self.context.of_set.namespace, name))
        return parse_status(stored or {})
