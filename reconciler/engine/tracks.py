"""From the memory to the tracks that should run. Every function here is pure."""

from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import Function
from reconciler.api.model import fingerprint
from reconciler.engine.platform import KeptRevision, Track
from reconciler.engine.rollout.memory import Memory
from reconciler.engine.rollout.rollback import may_run_again
from reconciler.engine.rollout.specs import Specs


def awake_replicas(specs: Specs) -> int:
    """How many replicas the stable track has while it does not sleep."""
    return specs.function.spec.replicas


def stable_of(memory: Memory, specs: Specs) -> Track | None:
    return _serving(memory.state.target, specs)


def trial_of(memory: Memory, specs: Specs) -> Track | None:
    candidate = memory.state.candidate
    if candidate is None or specs.is_off or specs.is_lost(candidate):
        return None
    attempt = fingerprint(specs.attempt, specs.request(SYNC_REQUESTED_AT))
    return Track(candidate, specs.of(candidate), 1, attempt)


def last_served_of(memory: Memory, specs: Specs) -> Track | None:
    return _serving(next(iter(may_run_again(memory, specs)), None), specs)


def kept_of(memory: Memory, specs: Specs, function: Function) -> list[KeptRevision]:
    """Each kept revision under the settings that run, and under its own if it installs anything."""
    running = memory.state.target and memory.state.target.settings
    others = (each for each in memory.kept if each.may_have_layers and each.settings != running)
    return [
        *(KeptRevision(each, function) for each in memory.kept),
        *(KeptRevision(each, specs.of(each)) for each in others if each.settings),
    ]


def _serving(revision: Revision | None, specs: Specs) -> Track | None:
    return Track(revision, specs.of(revision), awake_replicas(specs)) if revision else None
