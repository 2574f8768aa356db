"""A revision that takes the calls for as long as its successor does not start is still judged."""

from typing import NamedTuple

from reconciler.api.function.revision import Revision
from reconciler.engine.calls.reports import Calls
from reconciler.engine.platform import Instance, Problem, Workload
from reconciler.engine.rollout.evidence import failing_calls, findings_of, is_conclusive
from reconciler.engine.rollout.memory import Memory, Standing
from reconciler.engine.rollout.probation import ProbationPolicy


class Overtaken(NamedTuple):
    revision: Revision
    instances: list[Instance]

    def trouble(self, calls: Calls, policy: ProbationPolicy, now: float) -> Problem | None:
        found = findings_of(None, self.instances, calls, now)
        found = found._replace(are_enough=is_conclusive(found.calls))
        trouble = found.crash_loop or failing_calls(found, calls, policy.max_error_percent)
        return trouble if policy.seconds else None


def overtaken_of(memory: Memory, workload: Workload) -> Overtaken | None:
    """What served last, if it is not proven and the target has yet to take its place."""
    target, last = memory.state.target, next(iter(memory.history), None)
    if target is None or last is None or workload.ready:
        return None
    if memory.standing(target) is not Standing.NEW or not memory.standing(last).is_judged:
        return None
    instances = [
        it
        for it in workload.instances
        if it.digest == last.digest and not (it.is_current or it.is_leaving)
    ]
    # While a rollback is under way, they may be those of the revision that it undoes.
    return Overtaken(last, instances) if instances and not memory.state.rolling_back else None
