"""A FunctionSet's status."""

from typing import Literal

from pydantic import Field

from reconciler.api.function.phases import TimelineEntry
from reconciler.api.function.status import Condition, Report
from reconciler.api.model import Json, Model
from reconciler.api.reasons import Reason

PREVIEWS = "Previews"
"""The condition that says whether pull requests can be listed and commented on."""

PreviewState = Literal["Starting", "Ready", "Failed", "Skipped", "Removed"]


class PreviewFunction(Model):
    """The copy of one Function."""

    name: str
    state: PreviewState
    url: str | None = None
    message: str | None = None


class PreviewStatus(Model):
    """A pull request that asks for a preview."""

    number: int
    state: PreviewState
    commit: str | None = Field(None, description="The commit of the request that this is about.")
    message: str | None = None
    functions: tuple[PreviewFunction, ...] = ()


_OWN_REASONS = (
    Reason.INVALID_SET_SPEC,
    Reason.MANIFEST_REFUSED,
    Reason.SET_EMPTY,
    Reason.APPLY_FAILED,
    Reason.FUNCTIONS_NOT_READY,
)


class MemberStatus(Model):
    """A Function of the set, or a folder that could not become one."""

    name: str | None = None
    path: str = Field(description="The folder, from the root of the repository.")
    ready: bool
    refused: bool | None = Field(None, description="The folder's manifest was not applied.")
    passed_over: bool | None = Field(
        None, description="The set does not read this path, though spec.paths reaches it."
    )
    message: str | None = None
    commit: str | None = Field(None, description="The start of the commit that last changed it.")
    settings: str | None = Field(None, description="A hash of the settings that overrides give it.")
    change: int | None = Field(None, description="The last change in the timeline that reached it.")


class SetTimelineEntry(TimelineEntry):
    """A commit, an edit of the set, or a refusal."""

    change: int | None = Field(
        None, description="Counts those that changed Functions. What came together shares one."
    )


class FunctionSetStatus(Model):
    """The observed state of a FunctionSet."""

    observed_generation: int | None = None
    conditions: tuple[Condition, ...] = ()
    commit: str | None = Field(None, description="The last commit whose manifests were applied.")
    latest_commit: str | None = Field(None, description="The commit that the reference points to.")
    functions: tuple[MemberStatus, ...] = ()
    previews: tuple[PreviewStatus, ...] = ()
    last_handled_sync_at: str | None = Field(None, description="Acknowledges the sync annotation.")
    reported: Report | None = None
    timeline: tuple[SetTimelineEntry, ...] = Field(
        (), description="The last changes, oldest first."
    )
    field_hashes: dict[str, str] | None = Field(
        None, description="Of the spec's fields, to tell which ones an edit changes."
    )

    @property
    def last_change(self) -> int:
        """The number of the last commit or edit that changed a Function, or 0."""
        return max((entry.change or 0 for entry in self.timeline), default=0)

    def condition(self, kind: str) -> Condition | None:
        return next((found for found in self.conditions if found.type == kind), None)


def parse_set_status(function_set: Json) -> FunctionSetStatus:
    return FunctionSetStatus.model_validate(function_set.get("status") or {})


def blames_git(ready: Condition) -> bool:
    """Whether a set's `Ready` says that it cannot read its repository."""
    return ready.status == "False" and ready.reason not in _OWN_REASONS
