"""A FunctionSet as a site holds it. Its spec stays raw, since it may be invalid."""

from dataclasses import dataclass
from functools import cached_property

from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.function.status import Condition
from reconciler.api.model import Json
from reconciler.api.reasons import READY, STALLED, Reason
from reconciler.api.sets.status import FunctionSetStatus, parse_set_status


@dataclass(frozen=True)
class StoredSet:
    body: Json

    @property
    def metadata(self) -> Json:
        return dict(self.body["metadata"])

    @property
    def name(self) -> str:
        return str(self.metadata["name"])

    @property
    def title(self) -> str:
        """As the commands take it."""
        return f"set/{self.name}"

    @property
    def spec(self) -> Json:
        return dict(self.body["spec"])

    @property
    def git(self) -> Json:
        return dict(self.spec["gitRepository"])

    @property
    def is_suspended(self) -> bool:
        return bool(self.spec.get("suspend"))

    @cached_property
    def status(self) -> FunctionSetStatus:
        return parse_set_status(self.body)

    @property
    def ready(self) -> Condition:
        """Pending unless status speaks of the current spec."""
        is_observed = self.status.observed_generation == self.metadata.get("generation")
        found = self.status.condition(READY) if is_observed else None
        return found or Condition(type=READY, status="Unknown", reason="Pending")

    @property
    def is_stalled(self) -> bool:
        return self.status.condition(STALLED) is not None

    @property
    def is_answered(self) -> bool:
        """Status also takes account of the last request to sync, if the set can act on one."""
        asked = self.metadata.get("annotations", {}).get(SYNC_REQUESTED_AT)
        takes_no_request = self.is_suspended or self.ready.reason == Reason.INVALID_SET_SPEC
        is_handled = takes_no_request or asked in (None, "", self.status.last_handled_sync_at)
        return is_handled and self.ready.reason != "Pending"
