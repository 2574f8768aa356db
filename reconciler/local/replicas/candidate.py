"""A replica that takes no traffic but its smoke tests."""

import threading
from collections.abc import Callable, Sequence

from reconciler.api.function.rollout import SmokeTest
from reconciler.api.reasons import Reason
from reconciler.engine import Problem, SmokeResult
from reconciler.local.gateway_key import THROUGH_THE_GATEWAY
from reconciler.local.plan import Plan
from reconciler.local.replicas.replica import Machine, Replica
from reconciler.runtimes.smoke import first_failure

_LONGEST_TEST_SECONDS = 3600.0


class Candidate:
    def __init__(
        self,
        plan: Plan,
        tests: Sequence[SmokeTest],
        attempt: str,
        machine: Machine,
        on_change: Callable[[], None],
    ) -> None:
        self.attempt = attempt
        self.replica = Replica(plan, machine, self._changed)
        # A test may send any Host or Origin.
        self._tests = [
            test.to_json() | {"headers": (test.headers or {}) | THROUGH_THE_GATEWAY}
            for test in tests
        ]
        self._on_change = on_change
        self._began = False
        self._verdict: SmokeResult | None = None
        self.replica.start()

    @property
    def result(self) -> SmokeResult:
        death = self.replica.last_death
        if self._verdict is None and death and not self._began:
            return SmokeResult(fault=Problem(death.problem.reason, death.problem.message))
        return self._verdict or SmokeResult(fault=None if self._began else self.replica.fault)

    def _changed(self, replica: Replica) -> None:
        if (port := replica.port) and not self._began:
            self._began = True
            threading.Thread(target=self._test, args=[port], daemon=True).start()
        self._on_change()

    def _test(self, port: int) -> None:
        failure = first_failure(
            port, self.replica.call_seconds or _LONGEST_TEST_SECONDS, self._tests
        )
        fault = Problem(Reason.SMOKE_TEST_FAILED, failure) if failure else None
        self._verdict = SmokeResult(passed=fault is None, fault=fault)
        self._on_change()
