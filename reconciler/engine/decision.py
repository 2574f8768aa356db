"""The first half of a pass: find out how things stand, and decide. Only bundles are written."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from reconciler.api.function import annotations
from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.function.status import FunctionStatus, Rollout
from reconciler.api.runtimes import Layout
from reconciler.api.sets.membership import membership_of
from reconciler.engine.calls.reports import Calls
from reconciler.engine.calls.watcher import CallWatcher, PollRequest
from reconciler.engine.facts import Facts, kept_revisions
from reconciler.engine.platform import Event, Key, Platform, Problem, Stage, Workload
from reconciler.engine.rollout import inheritance, probation
from reconciler.engine.rollout import targets as rollout
from reconciler.engine.rollout.history import Standing, last_proven, remember, standing_of
from reconciler.engine.rollout.spec_hashes import in_use_of
from reconciler.engine.scaling import sleep
from reconciler.engine.sets.member_specs import as_run
from reconciler.engine.settings import EngineSettings
from reconciler.engine.source.reader import Sources
from reconciler.engine.timestamps import exact_stamp, seconds_of, stamp

_REPORT_SECONDS = {
    Standing.NEW: 1.0,
    Standing.UNPROVEN: 1.0,
    Standing.UNTRIED: 5.0,
    Standing.PROVEN: 15.0,
}
_ALARMED_SECONDS = 5.0
_DROWSY_SECONDS = 1.0


@dataclass(frozen=True)
class Decider:
    platform: Platform
    sources: Sources
    watcher: CallWatcher
    settings: EngineSettings

    def decide(
        self, function: Function, layout: Layout, before: FunctionStatus, now: float
    ) -> Facts | None:
        """None means that there is nothing to do or to say until git has answered."""
        state = before.rollout or Rollout(inherited=self.platform.inherited(function))
        function = inheritance.with_inherited_profile(function, state)
        state = inheritance.upgraded(state, function, before)
        reading = self.sources.read(function, layout, state, kept_revisions(state, before.history))
        if not reading.answered and before.rollout is None:
            return None
        if reading.answered:
            state = state.edited(source=reading.source, latest=reading.latest or state.latest)
        state, events = rollout.handle_requests(state, function, before.history)
        function = rollout.with_last_restart(function, state)
        facts = Facts(
            function=function,
            declared=function,
            before=before,
            now=now,
            reading=reading,
            language=layout.language,
            terms=probation.Terms.of(function, self.settings),
            asked_for=in_use_of(function),
            state=state,
            history=before.history,
            workload=Workload(stage=Stage.CREATING),
            events=tuple(events),
        )
        for step in (self._follow_source, self._try_candidate, self._observe, self._judge):
            facts = step(facts)
        return self._restore_bundles(_conclude(facts), layout)

    def fitted(self, facts: Facts, revision: Revision | None) -> Function:
        """The Function as it runs this revision. The platform is left ready for just that."""
        if membership_of(facts.declared) is None:
            return facts.function
        function = inheritance.with_inherited_profile(as_run(facts.declared, revision), facts.state)
        self.platform.admit(function)
        return function

    def _follow_source(self, facts: Facts) -> Facts:
        function, state, reading = facts.function, facts.state, facts.reading
        git, has_same_source = function.spec.source.git_repository, facts.has_same_source
        # While git fails, what it last gave may be started, unless its signature must be checked.
        may_use_last_answer = has_same_source and not (git and git.verify)
        if function.spec.suspend or not (facts.is_source_clear or may_use_last_answer):
            return replace(facts, state=state.edited(candidate=None))
        asked = function.metadata.annotations.get(annotations.SYNC_REQUESTED_AT)
        chosen = rollout.choose_target(
            state,
            function,
            facts.history,
            (git and git.roll_on) or self.settings.roll_on,
            synced=asked if facts.is_source_clear and reading.sync_token == asked else None,
        )
        if chosen.newest is None or chosen.newest.is_same(state.newest):
            return replace(facts, state=chosen)
        if has_same_source and (until := self._left_to_finish(facts)):
            return replace(facts, is_behind=True).looking_again(until)
        return replace(facts, state=chosen.edited(rolling_since=exact_stamp(facts.now)))

    def _left_to_finish(self, facts: Facts) -> float | None:
        """Until when the rollout under way goes on. Otherwise steady pushes would starve all."""
        function, state = facts.function, facts.state
        if state.rolling_since is None or function.spec.replicas == 0:
            return None
        until = seconds_of(state.rolling_since) + self.settings.finish_seconds
        if facts.now >= until:
            return None
        if state.candidate:
            function = self.fitted(facts, state.candidate)
            result = self.platform.observe_candidate(function, state.candidate, facts.attempt)
            return None if result.fault else until
        workload = self.platform.observe(self.fitted(facts, state.target), state.target)
        return None if workload.fault or workload.outdated else until

    def _try_candidate(self, facts: Facts) -> Facts:
        candidate = facts.candidate_to_run
        if candidate is None:
            return facts
        function = self.fitted(facts, candidate)
        passed, fault = self.platform.observe_candidate(function, candidate, facts.attempt)
        if passed:
            since = exact_stamp(facts.now)
            state = facts.state.edited(target=candidate, candidate=None, rolling_since=since)
            return replace(facts, state=state)
        if fault and not fault.transient:
            return self._take_back(facts, candidate, fault, to=facts.state.target)
        return replace(facts, candidate_fault=fault)

    def _observe(self, facts: Facts) -> Facts:
        facts = self._with_workload(_with_spec_in_use(facts))
        state, history, workload = facts.state, facts.history, facts.workload
        # What someone rolled back to is the best known, even while it has no replica.
        if state.target and (workload.ready or state.hold):
            limit = self.settings.history_limit
            state, history = remember(state, history, state.target, stamp(facts.now), limit)
            return replace(facts, state=state, history=history)
        fault = workload.fault
        if state.target and fault and rollout.must_retreat(state, history, fault):
            to = next(iter(rollout.may_run_again(facts.function, history)), None)
            if to or not history:
                return self._with_workload(self._take_back(facts, state.target, fault, to=to))
        return facts

    def _judge(self, facts: Facts) -> Facts:
        key, state, history = Key.of(facts.function), facts.state, facts.history
        if (target := state.target) is None:
            self.watcher.forget(key)
            return facts
        standing = standing_of(target, state, history)
        # One that never turned ready has not displaced what was serving.
        usable = rollout.may_run_again(facts.function, history)
        fallback = next(iter(usable), None)
        if standing is not Standing.NEW:
            fallback = last_proven(state, usable, besides=target)
        if fallback and standing is not Standing.PROVEN:
            earlier = [each for each in facts.workload.instances if each.digest == fallback.digest]
            earlier_calls = self.watcher.calls(key, earlier)
            state = probation.with_predecessor(state, fallback, earlier, earlier_calls, facts.now)
        current = [each for each in facts.workload.instances if each.is_current]
        case = probation.ProbationInput(
            revision=target,
            standing=standing,
            terms=facts.terms,
            instances=current,
            ready=facts.workload.ready,
            calls=self.watcher.calls(key, current),
            # What served before an upgrade may fail because of the upgrade, not of its code.
            can_go_back=fallback is not None and not (state.hold or target.has_first_defaults),
            now=facts.now,
        )
        ruling = probation.judge(state, case)
        facts = replace(facts, state=ruling.state, proof=ruling.proof)
        if ruling.condemned:
            facts = self._take_back(facts, target, ruling.condemned, to=fallback)
            return self._with_workload(facts).looking_again(facts.now)
        facts = _with_bedtime(facts, case.calls)
        self.watcher.follow(key, _interest(facts, case))
        return facts.looking_again(ruling.look_again_at)

    def _take_back(
        self, facts: Facts, revision: Revision, fault: Problem, *, to: Revision | None
    ) -> Facts:
        self.platform.keep_output(facts.function, revision)
        events = facts.events
        if facts.state.failed:  # status goes on naming that one
            events += (Event(fault.reason, f"{revision.title} failed: {fault}", warning=True),)
        state, history = rollout.take_back(
            facts.state, facts.function, facts.history, revision, fault, to=to
        )
        return replace(facts, state=state, history=history, events=events)

    def _with_workload(self, facts: Facts) -> Facts:
        target = facts.state.target
        if (function := self.fitted(facts, target)) is not facts.function:
            terms = probation.Terms.of(function, self.settings)
            facts = replace(facts, function=function, terms=terms)
        workload = self.platform.observe(function, target)
        if target and workload.outdated and facts.edits_wait:
            workload = _under_any_spec(workload, target)
        return replace(facts, workload=workload)

    def _restore_bundles(self, facts: Facts, layout: Layout) -> Facts:
        """One at a time, and first the one that pods may need at any moment."""
        for role in ("target", "candidate"):
            if (revision := getattr(facts.state, role)) is None:
                continue
            try:
                restored = self.sources.restore(as_run(facts.declared, revision), layout, revision)
            except Problem as problem:
                return replace(facts, obstacle=problem)
            if restored is None:
                break
            if restored != revision:  # the same files can compress to other bytes
                state = facts.state.edited(**{role: restored})
                facts = self._with_workload(replace(facts, state=state))
        return facts


def _with_spec_in_use(facts: Facts) -> Facts:
    """The rest of the spec goes with its source, and waits while that has given no target."""
    state, latest = facts.state, facts.state.latest
    has_arrived = latest and (state.hold or (state.target and state.target.digest == latest.digest))
    if facts.has_same_source or (facts.is_source_clear and has_arrived):
        return replace(facts, state=state.edited(in_use=facts.asked_for))
    return facts


def _under_any_spec(workload: Workload, target: Revision) -> Workload:
    """Replicas that stay as they are must still be named in status, and judged."""
    instances = [replace(it, is_current=it.digest == target.digest) for it in workload.instances]
    ready = sum(each.is_current and each.is_ready for each in instances)
    return replace(workload, instances=tuple(instances), ready=min(ready, workload.available))


def _conclude(facts: Facts) -> Facts:
    state, problem = facts.state, facts.reading.problem
    is_unreadable = problem and not problem.transient
    if facts.target_serves or state.failed or facts.workload.fault or is_unreadable:
        state = inheritance.unpin(state)
    if facts.target_serves and state.candidate is None:
        state = state.edited(rolling_since=None)
    facts = replace(facts, state=state)
    is_next_due = facts.is_behind and state.rolling_since is None
    return facts.looking_again(facts.now) if is_next_due else facts


def _evening(facts: Facts) -> sleep.SleepInput:
    return sleep.SleepInput(
        function=facts.function,
        state=facts.state,
        history=facts.history,
        workload=facts.workload,
        now=facts.now,
    )


def _with_bedtime(facts: Facts, calls: Calls) -> Facts:
    facts = replace(facts, bedtime=sleep.decide_sleep(_evening(facts), calls))
    until = facts.workload.slumber.waking_until
    return facts.looking_again(until if until > facts.now else None)


def _interest(facts: Facts, case: probation.ProbationInput) -> PollRequest:
    state, terms = facts.state, facts.terms
    ends_at = probation.end_of(state, terms, case.instances)
    evening = _evening(facts) if facts.function.spec.sleep_after else None

    def outline(calls: Calls) -> Hashable:
        return probation.outline(calls, terms, ends_at), evening and sleep.decide_sleep(
            evening, calls
        )

    known = outline(case.calls)
    standing = standing_of(case.revision, state, facts.history)
    every = _ALARMED_SECONDS if state.alarm else _REPORT_SECONDS[standing]
    if evening and sleep.wants_fresh_reports(evening, facts.bedtime):
        every = _DROWSY_SECONDS
    return PollRequest(
        instances=facts.workload.instances,
        every=every,
        is_all_recent=standing is not Standing.PROVEN,
        is_news=lambda calls: outline(calls) != known,
    )
