"""A Function as a site holds it. Its spec stays raw, since it may be invalid."""

from dataclasses import dataclass
from functools import cached_property

from reconciler.api.function import annotations
from reconciler.api.function.revision import Revision
from reconciler.api.function.status import Condition, FunctionStatus, Rollout, parse_status
from reconciler.api.model import Json
from reconciler.api.reasons import CONFIGURATION_READY, READY, RUNNING, Reason
from reconciler.api.sets.membership import SET_LABEL


@dataclass(frozen=True)
class StoredFunction:
    body: Json

    @property
    def metadata(self) -> Json:
        metadata: Json = self.body["metadata"]
        return metadata

    @property
    def name(self) -> str:
        return str(self.metadata["name"])

    @property
    def namespace(self) -> str:
        return str(self.metadata["namespace"])

    @property
    def uid(self) -> str:
        return str(self.metadata["uid"])

    @property
    def spec(self) -> Json:
        spec: Json = self.body.get("spec", {})
        return spec

    @property
    def git(self) -> Json:
        """Empty for any other source."""
        git: Json = self.spec.get("source", {}).get("gitRepository", {})
        return git

    @property
    def inline(self) -> Json:
        """Empty for any other source."""
        inline: Json = self.spec.get("source", {}).get("inline", {})
        return inline

    @property
    def set_name(self) -> str | None:
        name: str | None = self.metadata.get("labels", {}).get(SET_LABEL)
        return name

    @property
    def follows(self) -> str:
        """A set pins its Functions to commits, so their own references say little."""
        return f"set/{self.set_name}" if self.set_name else str(self.git.get("reference", "HEAD"))

    @cached_property
    def status(self) -> FunctionStatus:
        return parse_status(self.body)

    @property
    def rollout(self) -> Rollout:
        return self.status.rollout or Rollout()

    def condition(self, kind: str) -> Condition:
        unknown = Condition(type=kind, status="Unknown", reason="Pending")
        return self.status.condition(kind) or unknown

    @property
    def ready(self) -> Condition:
        return self.condition(READY)

    @property
    def is_observed(self) -> bool:
        """Status speaks of the current spec."""
        return bool(self.status.observed_generation == self.metadata.get("generation"))

    @property
    def is_refused(self) -> bool:
        return self.condition(CONFIGURATION_READY).reason == Reason.INVALID_FUNCTION_SPEC

    @property
    def is_answered(self) -> bool:
        """Status also takes account of every request that was made through an annotation."""
        asked = self.metadata.get("annotations", {})
        handled = {
            annotations.SYNC_REQUESTED_AT: self.status.last_handled_sync_at,
            annotations.RESUME_REQUESTED_AT: self.rollout.handled_resume,
            annotations.ROLLBACK_TO: self.rollout.handled_rollback,
        }
        is_handled = all(asked.get(key) in (None, "", value) for key, value in handled.items())
        return self.is_observed and ((is_handled and not self.is_restarting) or self.is_refused)

    @property
    def is_restarting(self) -> bool:
        """A restart has been asked for, and the controller has yet to take it up."""
        asked = self.metadata.get("annotations", {}).get(annotations.RESTART_REQUESTED_AT)
        return asked not in (None, "", self.rollout.handled_restart)

    @property
    def commit(self) -> str | None:
        return self.status.git_repository.commit if self.status.git_repository else None

    @property
    def latest_commit(self) -> str | None:
        return self.status.git_repository.latest_commit if self.status.git_repository else None

    @property
    def serving(self) -> Revision | None:
        target = self.rollout.target
        if target and self.condition(RUNNING).status == "True":
            return target
        history = self.status.history
        return next((kept for kept in history if self.commit in (None, kept.commit)), None)

    @property
    def serving_in_full(self) -> Revision | None:
        """The serving revision with all that is needed to start it, if history has it."""
        return self.serving


def titled(revision: Revision) -> str:
    return f"{revision.title} ({revision.subject})" if revision.subject else revision.title
