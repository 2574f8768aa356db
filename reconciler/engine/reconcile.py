"""One pass over one Function: read the source, decide, deploy, report.

The order of writes is bundle, status, workload. Whatever a crash interrupts, the workload then
never refers to anything that status does not know of, and collection cannot take it away.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function, InvalidSpec, parse_function
from reconciler.api.function.status import FunctionStatus, Rollout, parse_status
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import Layout
from reconciler.engine import metrics
from reconciler.engine.decision import Decider
from reconciler.engine.facts import Facts, kept_revisions
from reconciler.engine.gate import RolloutGate
from reconciler.engine.platform import Event, Key, Platform, Problem, Stage, Stale
from reconciler.engine.queue import WorkQueue
from reconciler.engine.rollout.targets import may_run_again
from reconciler.engine.sets.member_specs import as_run
from reconciler.engine.status.commit_statuses import CommitStatuses
from reconciler.engine.status.conditions import refusal
from reconciler.engine.status.report import events_between, status_of
from reconciler.engine.status.triggers import hint_of, may_change_triggers, trigger_statuses
from reconciler.engine.subscriptions import subscriptions_of
from reconciler.engine.timestamps import exact_stamp, stamp


@dataclass(frozen=True)
class Reconciler:
    platform: Platform
    decider: Decider
    gate: RolloutGate
    commit_statuses: CommitStatuses
    queue: WorkQueue
    clock: Callable[[], float] = time.time

    def reconcile(self, key: Key) -> bool:
        """Returns whether the Function needs further passes, with back-off."""
        try:
            return self._reconcile(key)
        except Stale:
            raise
        except Exception:
            self.gate.leave(key)  # passes that keep failing must not hold up other rollouts
            raise

    def _reconcile(self, key: Key) -> bool:
        stored = self.platform.read(key)
        if stored is None or stored["metadata"].get("deletionTimestamp"):
            self._let_go(key)
            self.decider.sources.forget(key)
            self.commit_statuses.close(key)
            metrics.forget(key)
            self.platform.forget(key)
            return False
        status = _StatusWriter(self.platform, key, stored)
        try:
            function = parse_function(stored)
            layout = self.platform.admit(function)
            facts = self.decider.decide(function, layout, status.current, self.clock())
        except InvalidSpec as error:
            return self._refuse(key, status, Problem(Reason.INVALID_FUNCTION_SPEC, str(error)))
        except Problem as problem:
            return self._refuse(key, status, problem)

        if facts is None:
            return False
        facts = self._take_turn(replace(facts, routing=self.platform.route(_as_serving(facts))))
        facts = self._observe_triggers(facts)
        status.events = list(facts.events)
        if _acted_on(facts.state) != _acted_on(facts.before.rollout or Rollout()):
            status.write(status_of(facts), facts.reading.seen_at)
        facts = self._run_triggers(self._rest(self._deploy(facts)))
        reported = self.commit_statuses.report(status.stored, facts)
        facts = replace(facts, state=facts.state.edited(reported=reported))
        status.write(status_of(facts), facts.reading.seen_at)
        wanted, available = function.spec.replicas, facts.workload.available
        is_asleep = facts.bedtime.is_asleep
        metrics.observe_replicas(key, wanted=wanted, available=available, is_asleep=is_asleep)
        self.platform.collect(facts.function, kept_revisions(facts.state, facts.history))
        if facts.is_behind:
            self.queue.favour(key)  # a commit that waits for a rollout must not wait in line too
        if facts.look_again_at is not None:
            self.queue.add_after(key, facts.look_again_at - self.clock())
        problems = (facts.reading.problem, facts.obstacle, facts.routing.problem)
        return any(problem.recheck for problem in problems if problem)

    def _take_turn(self, facts: Facts) -> Facts:
        """Only a Function that adds pods to those that serve holds a place."""
        key, workload, state = Key.of(facts.function), facts.workload, facts.state
        replaces_pods = (
            state.target is not None
            and workload.stage is not Stage.SETTLED
            and workload.available > workload.ready
            and not (workload.fault or (workload.outdated and facts.edits_wait))
        )
        tests = facts.candidate_to_run and workload.available and not facts.candidate_fault
        if not (replaces_pods or tests):
            self.gate.leave(key)
        elif replaces_pods and (state.failed or state.hold or not workload.outdated):
            self.gate.stay(key)  # it is under way, or it goes back, which never waits
        else:
            return replace(facts, queued=not self.gate.enter(key))
        return facts

    def _observe_triggers(self, facts: Facts) -> Facts:
        installation, now = self.platform.installation(), exact_stamp(facts.now)
        subscriptions = subscriptions_of(facts.function, facts.before, installation, now)
        statuses = trigger_statuses(facts, self.platform.observe_triggers(facts.function))
        state = facts.state.edited(subscriptions=subscriptions)
        return replace(facts, state=state, triggers=statuses)

    def _deploy(self, facts: Facts) -> Facts:
        function, state = facts.function, facts.state
        try:
            if state.target:
                roll = not (facts.queued or facts.edits_wait or facts.bedtime.is_waking)
                self.platform.deploy(function, state.target, roll=roll)
            elif state.inherited:
                self.platform.withdraw(function)
            candidate = None if facts.queued else facts.candidate_to_run
            self._run_candidate(facts, candidate)
        except Problem as problem:
            self.gate.leave(Key.of(function))
            return replace(facts, obstacle=problem)
        return facts

    def _run_candidate(self, facts: Facts, candidate: Revision | None) -> None:
        if candidate is None:
            self.platform.run_candidate(facts.function, None, "")
            return
        try:
            function = self.decider.fitted(facts, candidate)
            self.platform.run_candidate(function, candidate, facts.attempt)
        finally:
            self.decider.fitted(facts, facts.state.target)

    def _run_triggers(self, facts: Facts) -> Facts:
        try:
            if facts.state.target:
                roll = may_change_triggers(facts)
                self.platform.run_triggers(facts.function, hint_of(facts), roll=roll)
        except Problem as problem:
            return replace(facts, obstacle=facts.obstacle or problem)
        return facts

    def _rest(self, facts: Facts) -> Facts:
        """Also after an obstacle, which must not keep a Function from waking."""
        try:
            self.platform.rest(facts.function, facts.bedtime.depth, facts.bedtime.judged)
        except Problem as problem:
            return replace(facts, obstacle=facts.obstacle or problem)
        return facts

    def _refuse(self, key: Key, status: "_StatusWriter", problem: Problem) -> bool:
        self._let_go(key)
        self.commit_statuses.forget(key)
        before = (
            _no_longer_asleep(status.current) if self.platform.is_awake(key) else status.current
        )
        status.write(
            status.current.edited(
                observed_generation=status.stored["metadata"].get("generation"),
                conditions=refusal(before, problem, stamp(self.clock())),
            )
        )
        try:
            self.platform.keep_reachable(status.stored)
            self._restore_target(status)
        except Problem as obstacle:
            self.platform.record(status.stored, Event(obstacle.reason, str(obstacle), warning=True))
            return True
        return problem.recheck

    def _restore_target(self, status: "_StatusWriter") -> None:
        """Fetch a refused Function's bundle again if it is lost, so that its pods still start."""
        target = status.current.rollout and status.current.rollout.target
        if target and target.commit:
            with suppress(InvalidSpec):
                function = as_run(parse_function(status.stored), target)
                self.decider.sources.restore(function, Layout(""), target)

    def _let_go(self, key: Key) -> None:
        self.decider.sources.unfollow(key)
        self.decider.watcher.forget(key)
        self.gate.leave(key)


def _no_longer_asleep(status: FunctionStatus) -> FunctionStatus:
    """For a refused Function, whose conditions are otherwise carried over."""
    message = "It has woken, and its replicas are not followed while its spec is refused"
    woken = {"status": "Unknown", "reason": Reason.DEPLOYMENT_WAITING, "message": message}
    conditions = (
        each.edited(**woken) if each.reason in (Reason.ASLEEP, Reason.WAKING) else each
        for each in status.conditions
    )
    return status.edited(conditions=tuple(conditions))


def _acted_on(state: Rollout) -> object:
    """The part of the memory that must be stored before the platform acts on it."""
    return state.target, state.candidate, state.subscriptions


def _as_serving(facts: Facts) -> Function:
    """In a set, routes change with a commit's first ready replica, so a broken one closes none."""
    last = next(iter(may_run_again(facts.declared, facts.history)), None)
    return as_run(facts.declared, last) if last and facts.function.spec.replicas else facts.function


class _StatusWriter:
    """The one way out for status, Events and metrics. It writes only what differs."""

    def __init__(self, platform: Platform, key: Key, stored: Json) -> None:
        self._platform = platform
        self._key = key
        self.stored = stored
        self.current = parse_status(stored)
        self.events: list[Event] = []

    def write(self, status: FunctionStatus, seen_at: float | None = None) -> None:
        if status != self.current:
            self.stored = self._platform.write_status(self.stored, status.to_json())
            for event in self.events + events_between(self.current, status):
                self._platform.record(self.stored, event)
            self.events = []
        metrics.observe(self._key, self.current, status, seen_at)
        self.current = status
