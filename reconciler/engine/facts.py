"""All that one pass found out and decided; status is a pure function of it."""

from dataclasses import dataclass, field, replace
from typing import Self

from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.function.status import FunctionStatus, InUse, Rollout
from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.model import fingerprint
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import Language
from reconciler.engine.platform import Event, Problem, Routing, Stage, Workload
from reconciler.engine.rollout.history import History
from reconciler.engine.rollout.probation import Terms, Verdict
from reconciler.engine.rollout.spec_hashes import attempt_of
from reconciler.engine.scaling.sleep import SleepDecision
from reconciler.engine.source.reader import Reading

_BESIDE_THE_WORKLOAD = (
    Reason.BUNDLE_MISSING,
    Reason.BUNDLE_REFUSED,
    Reason.CONSUMER_FAILED,
    Reason.CRON_JOB_FAILED,
    Reason.ENDPOINT_SLICE_FAILED,
    Reason.POD_DISRUPTION_BUDGET_FAILED,
)


@dataclass(frozen=True, kw_only=True)
class Facts:
    function: Function
    """As it runs the target. In a set, that may be under an earlier manifest than `declared`."""
    declared: Function
    before: FunctionStatus
    now: float
    reading: Reading
    language: Language | None
    terms: Terms
    asked_for: InUse
    state: Rollout
    history: tuple[Revision, ...]
    workload: Workload
    routing: Routing = Routing()  # noqa: RUF009 - a tuple
    queued: bool = False
    """The rollout waits for others to finish."""
    obstacle: Problem | None = None
    """Why the platform could not be made to run the target."""
    is_behind: bool = False
    """A newer revision waits for the rollout under way."""
    candidate_fault: Problem | None = None
    proof: Verdict | None = None
    triggers: tuple[TriggerStatus, ...] = ()
    bedtime: SleepDecision = field(default_factory=SleepDecision)
    events: tuple[Event, ...] = ()
    """Those that no change of status implies."""
    look_again_at: float | None = None

    def looking_again(self, at: float | None) -> Self:
        times = [time for time in (at, self.look_again_at) if time is not None]
        return replace(self, look_again_at=min(times, default=None))

    @property
    def attempt(self) -> str:
        """Tells one run of a candidate's smoke tests from another."""
        sync = self.function.metadata.annotations.get(SYNC_REQUESTED_AT)
        return fingerprint(attempt_of(self.function), sync)

    @property
    def candidate_to_run(self) -> Revision | None:
        return self.state.candidate if self.function.spec.replicas else None

    @property
    def is_source_clear(self) -> bool:
        """The latest revision is known to be what the spec's source names now."""
        return self.reading.answered and not (self.reading.problem or self.function.spec.suspend)

    @property
    def has_same_source(self) -> bool:
        return self.state.in_use is not None and self.state.in_use.source == self.asked_for.source

    @property
    def edits_wait(self) -> bool:
        """The spec was edited along with its source, and may not suit the old code."""
        in_use = self.state.in_use
        return in_use is None or in_use.rest != self.asked_for.rest

    @property
    def resolving(self) -> bool:
        """The spec names a source that git has not answered for yet."""
        return not self.reading.answered and self.reading.source != self.state.source

    @property
    def workload_obstacle(self) -> Problem | None:
        """The obstacle, unless the replicas run as well with it as without."""
        is_aside = self.obstacle and self.obstacle.reason in _BESIDE_THE_WORKLOAD
        return None if is_aside else self.obstacle

    @property
    def target_serves(self) -> bool:
        """Every request reaches the target."""
        workload = self.workload
        return (
            self.state.target is not None
            and self.workload_obstacle is None
            and (workload.stage is Stage.SETTLED or 0 < workload.ready == workload.available)
        )


def kept_revisions(state: Rollout, history: History) -> list[Revision]:
    """Those whose bundles must stay."""
    return [each for each in (state.target, state.candidate, state.latest, *history) if each]
