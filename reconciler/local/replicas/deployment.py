"""One Function's replicas. Traffic moves to a new one only when that one is healthy."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from reconciler.api.function.revision import Revision
from reconciler.api.function.rollout import SmokeTest
from reconciler.engine import Instance, SmokeResult, Stage, Workload
from reconciler.engine.platform import NO_CALL_REPORT, WAKING_SECONDS, SleepPhase, SleepStatus
from reconciler.local.pending_wake import PendingWake
from reconciler.local.plan import Plan
from reconciler.local.replicas.candidate import Candidate
from reconciler.local.replicas.replica import Machine, Replica
from reconciler.proxy.holding import failed_start


class Deployment:
    def __init__(
        self, machine: Machine, on_change: Callable[[], None], on_serving: Callable[[Plan], None]
    ) -> None:
        self._machine = machine
        self._on_change = on_change
        self._on_serving = on_serving
        self._lock = threading.Lock()
        self._serving: Replica | None = None
        self._wanted: Replica | None = None  # the same as `_serving` once a rollout is over
        self._retired: list[Replica] = []
        self._candidate: Candidate | None = None
        self._sleep = SleepStatus()
        self._sleeping_plan: Plan | None = None  # what a call would start
        self._pending_wake: PendingWake | None = None

    def observe(self, plan: Plan | None) -> Workload:
        obstacle = NO_CALL_REPORT if plan and plan.entry.command else None
        with self._lock:
            return replace(self._workload(plan), sleep=self._sleep._replace(obstacle=obstacle))

    def _workload(self, plan: Plan | None) -> Workload:
        if self._sleeping_plan:
            outdated = self._sleeping_plan != plan
            return Workload(stage=Stage.UPDATING if outdated else Stage.SETTLED, outdated=outdated)
        serving, wanted = self._serving, self._wanted
        known = {serving, wanted, *self._retired}
        instances = tuple(
            replica.instance(is_current=replica is wanted and replica.plan == plan)
            for replica in known
            if replica
        )
        available = int(bool(serving and serving.port))
        replicas = len({serving, wanted} - {None})
        if wanted is None or wanted.plan != plan:
            stage = Stage.UPDATING if replicas else Stage.CREATING
            return Workload(
                stage=stage,
                replicas=replicas,
                available=available,
                outdated=bool(replicas),
                instances=instances,
            )
        ready = available if wanted is serving else 0
        return Workload(
            stage=Stage.SETTLED if ready else Stage.STARTING,
            replicas=replicas,
            available=available,
            ready=ready,
            fault=None if ready else wanted.fault,
            instances=instances,
        )

    def serve_meanwhile(self, plan: Plan) -> None:
        """Serve an earlier revision until the wanted one is healthy."""
        with self._lock:
            self._serving = self._start(plan)

    def deploy(self, plan: Plan) -> None:
        with self._lock:
            wanted, serving = self._wanted, self._serving
            if wanted and wanted.plan == plan:
                wanted.plan = plan  # a retry may need its newer bundle or registry settings
                return
            if self._sleeping_plan:
                is_same, self._sleeping_plan = self._sleeping_plan == plan, plan
                if is_same:
                    return
            else:
                if wanted and wanted is not serving:
                    self._retire(wanted)
                self._wanted = serving if serving and serving.plan == plan else self._start(plan)
        self._on_change()

    def set_sleep(self, phase: SleepPhase, judged: str) -> None:
        if phase is SleepPhase.FALLING_ASLEEP:
            self._fall_asleep(judged)
        elif phase is not SleepPhase.ASLEEP:
            self._wake()
            with self._lock:
                # The gateway is always in the way, so it covers at once.
                before = self._sleep.covered_from
                since = min(before, time.time()) if phase is SleepPhase.DOZING else math.inf
                self._sleep = self._sleep._replace(covered_from=since)
            if since != before:
                self._on_change()

    def test(self, plan: Plan, tests: Sequence[SmokeTest], attempt: str) -> None:
        if not self._is_testing(plan, attempt):
            self.stop_testing()
            self._candidate = Candidate(plan, tests, attempt, self._machine, self._on_change)

    def test_result(self, plan: Plan, attempt: str) -> SmokeResult:
        is_testing = self._is_testing(plan, attempt)
        return self._candidate.result if self._candidate and is_testing else SmokeResult()

    def stop_testing(self) -> None:
        if candidate := self._candidate:
            self._candidate = None
            with self._lock:
                self._retire(candidate.replica)

    def stop(self) -> None:
        self.stop_testing()
        with self._lock:
            for replica in {self._serving, self._wanted, *self._retired}:
                if replica:
                    self._retire(replica)
            self._serving = self._wanted = self._sleeping_plan = None
            self._end_sleep("it was stopped")

    def revisions(self) -> list[Revision]:
        """Those that a replica may yet have to unpack."""
        with self._lock:
            plans = [replica.plan for replica in (self._serving, self._wanted) if replica]
            return [plan.revision for plan in (*plans, self._sleeping_plan) if plan]

    def instances(self) -> list[Instance]:
        with self._lock:
            replicas = {self._serving, self._wanted}
            return [it.instance(is_current=it is self._wanted) for it in replicas if it]

    def wait_for_retired(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        for replica in self._retired:
            replica.has_ended(max(deadline - time.monotonic(), 0))

    def cut_retired_short(self) -> None:
        for replica in self._retired:
            replica.cut_short()

    def _fall_asleep(self, judged: str) -> None:
        with self._lock:
            if replica := self._serving:
                self._sleeping_plan, self._sleep = replica.plan, SleepStatus(slept_with=judged)
                self._pending_wake = self._machine.routes.pending_wakes[replica.plan.key.name] = (
                    PendingWake(self._wake)
                )
                self._retire(replica)
                self._serving = self._wanted = None
        self._on_change()

    def _wake(self) -> bool:
        with self._lock:
            if self._sleeping_plan is None:
                return False
            self._serving = self._wanted = self._start(self._sleeping_plan)
            self._sleeping_plan, self._sleep = (
                None,
                SleepStatus(waking_until=time.time() + WAKING_SECONDS),
            )
        self._on_change()
        return True

    def _end_sleep(self, failure: str | None) -> None:
        if wake := self._pending_wake:
            self._pending_wake, self._sleep = None, SleepStatus()
            wake.end(failed_start(failure) if failure else None)

    def _is_testing(self, plan: Plan, attempt: str) -> bool:
        known = self._candidate
        return known is not None and (known.replica.plan, known.attempt) == (plan, attempt)

    def _start(self, plan: Plan) -> Replica:
        replica = Replica(plan, self._machine, self._changed)
        replica.start()
        return replica

    def _retire(self, replica: Replica, *, is_replaced: bool = False) -> None:
        if port := replica.port:
            self._machine.routes.withdraw(replica.plan.key.name, port)
        replica.retire(is_replaced=is_replaced)
        # Each stays on the list until the next joins it: its successor is compared with it.
        others = (each for each in self._retired if not each.has_ended())
        self._retired = list(dict.fromkeys([replica, *others]))

    def _changed(self, replica: Replica) -> None:
        with self._lock:
            if replica not in (self._serving, self._wanted):
                return
            if port := replica.port:
                self._machine.routes.switch(replica.plan.key.name, port)
                if self._serving and self._serving is not replica:
                    self._retire(self._serving, is_replaced=True)
                self._serving = replica
                self._end_sleep(None)
            elif replica.fault:
                self._end_sleep(replica.fault.reason)
        if port:
            self._on_serving(replica.plan)
        self._on_change()
