"""The second part of a pass: from what was observed to what is desired. All here is pure."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple, Self

from reconciler.api.function import annotations
from reconciler.api.function.revision import Revision
from reconciler.api.function.status import FORMAT_VERSION, FunctionStatus, Rollout
from reconciler.api.model import fingerprint
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import Language
from reconciler.engine.calls.reports import Calls
from reconciler.engine.calls.watcher import PollRequest
from reconciler.engine.platform import (
    Consumer,
    ConsumerHint,
    Desired,
    Event,
    Observed,
    Problem,
    SleepDecision,
    Stage,
    Workload,
)
from reconciler.engine.rollout import outage, probation, rollback
from reconciler.engine.rollout.memory import Memory, Standing
from reconciler.engine.rollout.probation import ProbationInput, ProbationPolicy, Verdict
from reconciler.engine.rollout.specs import Specs
from reconciler.engine.rollout.targets import Choice, choose
from reconciler.engine.scaling.sleep import SleepInput, decide_sleep, wants_fresh_reports
from reconciler.engine.settings import EngineSettings
from reconciler.engine.source.reader import Reading
from reconciler.engine.subscriptions import subscriptions_of
from reconciler.engine.timestamps import exact_stamp, seconds_of
from reconciler.engine.tracks import kept_of, last_served_of, stable_of, trial_of
from reconciler.engine.wording import sentence

_QUICK_SECONDS = 1.0
_WATCHFUL_SECONDS = 5.0
_RESTING_SECONDS = 15.0


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """All that a pass has found out, besides the memory."""

    specs: Specs
    before: FunctionStatus
    source: Reading
    language: Language | None
    lost_bundle: Problem | None
    """Why the files of one of the observed tracks cannot be stored again."""
    observed: Observed
    calls: Calls
    """Those of the observed stable track."""
    editor: str | None
    requester: str | None
    now: float

    @property
    def is_source_clear(self) -> bool:
        """Whether the latest revision is known to be what the spec's source names now."""
        return self.source.answered and not (
            self.source.problem or self.specs.function.spec.suspend
        )


class Turn(Enum):
    """What a Function needs of the gate that limits how many roll at once."""

    NONE = auto()
    ASK = auto()
    KEEP = auto()  # its rollout is under way, or is a rollback, which never waits


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What to remember and what to apply, with the reasons that status gives."""

    memory: Memory
    desired: Desired
    workload: Workload
    """The observed replicas, as they stand towards the desired stable track."""
    policy: ProbationPolicy
    proof: Verdict | None
    trial_fault: Problem | None
    obstacle: Problem | None
    """What is lost that the desired tracks need."""
    is_behind: bool
    """Newer files wait for the rollout under way."""
    failed: Revision | None
    """The revision that failed in this pass."""
    turn: Turn
    is_queued: bool = False
    poll: PollRequest | None
    look_again_at: float | None

    def queued(self) -> Self:
        """The same, for a Function that must wait for others to finish rolling."""
        return replace(
            self, is_queued=True, desired=replace(self.desired, may_roll=False, trial=None)
        )


class _Judged(NamedTuple):
    memory: Memory
    proof: Verdict | None = None
    failed: Revision | None = None
    look_again_at: float | None = None


def decide(remembered: Memory, inputs: Inputs, settings: EngineSettings) -> Decision:
    """Draw the consequences of what was observed, and then move on to what is next."""
    specs, now, source = inputs.specs, inputs.now, inputs.source
    view = _View(inputs, remembered.state, settings)
    memory = remembered
    if source.answered:
        memory = memory.edited(source=source.source, latest=source.latest or memory.state.latest)
    memory = rollback.handle_requests(memory, specs, inputs.requester, now)
    memory = outage.without_outdated(memory, specs)
    memory, failed_trial = _conclude_trial(memory, view)
    judged = _judge(memory, view)
    busy_until = _busy_until(judged.memory, view)
    memory, is_behind = choose(judged.memory, _choice(inputs, settings, is_busy=bool(busy_until)))
    failed = judged.failed or failed_trial
    if judged.failed or not _is_same(memory.state.target, judged.memory.state.target):
        judged = _judge(memory, view)
        memory = judged.memory
    memory = _conclude(memory, view)

    workload = view.workload(memory.state)
    sleep, sleep_input = SleepDecision(), None
    if stable := stable_of(memory, specs):
        sleep_input = SleepInput(stable=stable, memory=memory, workload=workload, now=now)
        sleep = decide_sleep(sleep_input, view.calls(memory.state))
    function = stable.function if stable else specs.function
    installation = inputs.observed.installation
    memory = memory.edited(
        subscriptions=subscriptions_of(function, inputs.before, installation, exact_stamp(now))
    )
    obstacle = _what_is_lost(memory, view)
    trial, trial_fault = trial_of(memory, specs), view.trial_fault(memory.state)
    desired = Desired(
        function=function,
        stable=stable,
        trial=trial,
        may_roll=_may_roll(memory, specs) and not sleep.is_waking,
        is_inherited=memory.state.inherited is not None,
        last_served=last_served_of(memory, specs),
        sleep=sleep,
        consumer=_consumer(memory, specs, workload, judged.proof),
        keep=kept_of(memory, specs, function),
    )
    waking_until = workload.sleep.waking_until
    times = (
        judged.look_again_at,
        busy_until if is_behind else None,
        waking_until if waking_until > now else None,
        None if view.is_of(memory.state) else now,  # to observe the new target
    )
    return Decision(
        memory=memory,
        desired=desired,
        workload=workload,
        policy=ProbationPolicy.of(function, settings),
        proof=judged.proof,
        trial_fault=trial_fault,
        obstacle=obstacle,
        is_behind=is_behind,
        failed=failed,
        turn=_turn(memory, specs, workload, is_testing=bool(trial and not trial_fault)),
        poll=_poll(sleep_input, sleep, view) if sleep_input else None,
        look_again_at=min((each for each in times if each is not None), default=None),
    )


@dataclass(frozen=True)
class _View:
    """What was observed, as it applies to a state whose tracks may have changed since."""

    inputs: Inputs
    observed_for: Rollout
    settings: EngineSettings

    def is_of(self, state: Rollout) -> bool:
        return _is_same(state.target, self.observed_for.target)

    def is_of_trial(self, state: Rollout) -> bool:
        return state.candidate is not None and state.candidate.is_same(self.observed_for.candidate)

    def workload(self, state: Rollout) -> Workload:
        workload = self.inputs.observed.workload
        return workload if self.is_of(state) else workload.superseded()

    def calls(self, state: Rollout) -> Calls:
        return self.inputs.calls if self.is_of(state) else Calls()

    def trial_fault(self, state: Rollout) -> Problem | None:
        return self.inputs.observed.trial.fault if self.is_of_trial(state) else None

    def on_probation(self, memory: Memory, target: Revision) -> ProbationInput:
        specs, state = self.inputs.specs, memory.state
        workload, previous = self.workload(state), rollback.previous_of(target, memory, specs)
        # What served before an upgrade may fail because of the upgrade, not of its code.
        are_files_fixed = state.hold or target.has_first_defaults
        is_edit = rollback.newest_change(target, previous) == "settings"
        return ProbationInput(
            revision=target,
            policy=ProbationPolicy.of(specs.of(target), self.settings),
            instances=workload.current,
            ready=workload.ready,
            calls=self.calls(state),
            can_roll_back=previous is not None and (is_edit or not are_files_fixed),
            now=self.inputs.now,
        )


def _is_same(one: Revision | None, other: Revision | None) -> bool:
    return one.is_same(other) if one else other is None


def _conclude_trial(memory: Memory, view: _View) -> tuple[Memory, Revision | None]:
    """Promote a candidate that has passed, or give up one that has failed, and name that one."""
    state, inputs = memory.state, view.inputs
    if (candidate := state.candidate) is None or not view.is_of_trial(state):
        return memory, None
    passed, fault = inputs.observed.trial
    if passed:
        since = exact_stamp(inputs.now)
        return memory.edited(target=candidate, candidate=None, rolling_since=since), None
    if fault and not fault.transient:
        to, now = state.target, inputs.now
        return rollback.roll_back(memory, inputs.specs, candidate, fault, to=to, now=now), candidate
    return memory, None


def _judge(memory: Memory, view: _View) -> _Judged:
    """Keep a target that is ready, and roll back one that does not start or does not work."""
    specs, now, workload = view.inputs.specs, view.inputs.now, view.workload(memory.state)
    if (target := memory.state.target) is None:
        return _Judged(memory)
    if workload.ready:
        memory = memory.with_served(target, now)
    memory = memory.trimmed(view.settings.history_limit)
    previous, fault = rollback.previous_of(target, memory, specs), workload.fault
    has_way_back = previous is not None or not memory.history
    if not (fault and has_way_back and rollback.is_to_blame(memory, target, fault)):
        result = probation.judge(memory, view.on_probation(memory, target))
        memory, fault = result.memory, result.failure
        if fault is None:
            if not target.is_same(memory.state.target):
                return _judge(memory, view)
            return _Judged(memory, result.proof, look_again_at=result.look_again_at)
        if memory.standing(target) is not Standing.NEW:
            comparison = outage.opened(memory.state, specs, target, result.percent, now)
            memory = rollback.roll_back(
                memory, specs, target, fault, to=previous, instances=workload.instances, now=now
            )
            return _Judged(memory.edited(comparison=comparison), failed=target)
    memory = rollback.roll_back(memory, specs, target, fault, to=previous, now=now)
    return _Judged(memory, failed=target)


def _busy_until(memory: Memory, view: _View) -> float | None:
    """Until when the rollout under way goes on. Otherwise steady pushes would starve all."""
    state, inputs = memory.state, view.inputs
    if state.rolling_since is None or inputs.specs.is_off:
        return None
    until = seconds_of(state.rolling_since) + view.settings.finish_seconds
    workload = view.workload(state)
    if state.candidate:
        is_over = view.trial_fault(state) is not None
    else:
        is_stuck = view.is_of(state) and workload.outdated
        is_over = bool(workload.fault or is_stuck or workload.takes_every_call)
    return None if is_over or inputs.now >= until else until


def _choice(inputs: Inputs, settings: EngineSettings, *, is_busy: bool) -> Choice:
    specs, is_clear = inputs.specs, inputs.is_source_clear
    git, sync = (
        specs.function.spec.source.git_repository,
        specs.request(annotations.SYNC_REQUESTED_AT),
    )
    return Choice(
        specs=specs,
        roll_on=(git and git.roll_on) or settings.roll_on,
        is_source_clear=is_clear,
        synced=sync if is_clear and inputs.source.sync_token == sync else None,
        is_busy=is_busy,
        editor=inputs.editor,
        now=inputs.now,
    )


def _conclude(memory: Memory, view: _View) -> Memory:
    """Clear what is over: a rollout, a rollback, or the hold on Kyma's commit."""
    state, problem = memory.state, view.inputs.source.problem
    workload, target = view.workload(state), state.target
    serves = target is not None and workload.takes_every_call
    is_unreadable = problem and not problem.transient
    if state.inherited and (serves or state.failed or workload.fault or is_unreadable):
        memory = memory.edited(inherited=state.inherited.edited(commit=None))
    if serves and state.candidate is None:
        memory = memory.edited(rolling_since=None)
    if serves and target and (left := state.rolling_back):
        memory = memory.edited(rolling_back=None)
        if state.failed or state.failed_edit or state.hold:
            where = "" if left.change == "settings" else f" to {target.title}"
            message = f"{sentence(left.change_title)} was rolled back{where}"
            event = Event(Reason.ROLLED_BACK, message, warning=not state.is_held_by_hand)
            memory = memory.telling("Rollback", event, target, view.inputs.now)
    return memory.edited(
        undone=state.undone if state.is_held_by_hand else None,
        format_version=FORMAT_VERSION if state.failed_edit else 1,
    )


def _what_is_lost(memory: Memory, view: _View) -> Problem | None:
    target = memory.state.target
    if target and view.inputs.specs.is_lost(target):
        message = (
            f"The stored settings of {target.title} were deleted, so its replicas stay as they "
            "are. To go on with the spec's settings, edit it or run gitfn resume"
        )
        return Problem(Reason.SETTINGS_MISSING, message)
    return view.inputs.lost_bundle if view.is_of(memory.state) else None


def _may_roll(memory: Memory, specs: Specs) -> bool:
    """Whether the target's own settings are known. The spec's may be for other files."""
    target = memory.state.target
    if target is None or specs.is_lost(target):
        return False
    return target.settings is not None or not specs.edits_wait(memory.state)


def _consumer(memory: Memory, specs: Specs, workload: Workload, proof: Verdict | None) -> Consumer:
    state = memory.state
    others = [each for each in workload.instances if not each.is_current]
    may_be_rolled_back = (
        proof is not None
        and proof.reason == Reason.ON_PROBATION
        and state.target is not None
        and rollback.previous_of(state.target, memory, specs) is not None
    )
    ready = sorted(each.name for each in workload.current if each.is_ready)
    return Consumer(
        subscriptions={each.trigger: each for each in state.subscriptions or ()},
        hint=ConsumerHint(
            is_in_doubt=bool(others) or may_be_rolled_back, replicas=fingerprint(*ready)
        ),
        # A new topic's messages must not reach the code from before it.
        may_change=not (specs.edits_wait(state) or any(each.is_ready for each in others)),
    )


def _turn(memory: Memory, specs: Specs, workload: Workload, *, is_testing: bool) -> Turn:
    """Only a Function that adds replicas to those that serve needs a place."""
    state = memory.state
    replaces = (
        workload.stage is not Stage.SETTLED
        and workload.available > workload.ready
        and not workload.fault
        and _may_roll(memory, specs)
    )
    is_edit_undone = state.failed_edit and state.rolling_since is None
    is_rollback = state.failed or state.hold or state.rolling_back or is_edit_undone
    if replaces and (is_rollback or not workload.outdated):
        return Turn.KEEP
    return Turn.ASK if replaces or (is_testing and workload.available) else Turn.NONE


def _poll(seen: SleepInput, sleep: SleepDecision, view: _View) -> PollRequest:
    """How to read the replicas' call reports, and which of them are worth a pass."""
    memory, target = seen.memory, seen.stable.revision
    state, standing = memory.state, memory.standing(target)
    judged, may_sleep = view.on_probation(memory, target), seen.sleep_after is not None

    def outline(calls: Calls) -> object:
        return probation.outline(state, judged, calls), may_sleep and decide_sleep(seen, calls)

    every = _RESTING_SECONDS
    if standing is Standing.AWAITING_CALLS or state.alarm:
        every = _WATCHFUL_SECONDS
    elif standing.is_judged:
        every = _QUICK_SECONDS
    is_counting = state.evidence and not state.evidence.has_enough_calls
    if (is_counting and outage.is_comparing(state)) or wants_fresh_reports(seen, sleep):
        every = _QUICK_SECONDS
    ignored = (state.evidence and state.evidence.ignored) or ()
    known = outline(judged.calls)
    return PollRequest(
        instances=seen.workload.instances,
        every=every,
        is_all_recent=bool(state.evidence)
        and all(it.name not in ignored for it in judged.instances),
        is_news=lambda calls: outline(calls) != known,
    )
