"""Brings the memory that an earlier release stored up to date. A current one stays as it is."""

from dataclasses import replace

from reconciler.api.function.revision import DEFAULTS_VERSION, Revision
from reconciler.api.function.status import FunctionStatus
from reconciler.engine.rollout.memory import Memory, Standing
from reconciler.engine.rollout.specs import Specs


def migrated(memory: Memory, specs: Specs, before: FunctionStatus) -> Memory:
    memory = _with_new_defaults(_with_spec_hashes(memory, specs, before))
    memory = _without_unearned_proof(memory, before)
    if specs.has_same_source(memory.state) or not specs.edits_wait(memory.state):
        target, is_edited = memory.state.target, specs.edits_wait(memory.state)
        memory = with_settings(memory, specs)
        # An edit during the upgrade cannot be undone, since what it replaced is not known.
        stamped = memory.state.target if is_edited and target and not target.settings else None
        if stamped and memory.standing(stamped) is not Standing.NEW:
            memory = memory.with_standing(stamped, Standing.ON_PROBATION)
    return memory.edited(predecessor=None) if memory.state.predecessor else memory


def with_settings(memory: Memory, specs: Specs) -> Memory:
    """Give the present settings to revisions from before 0.3, which ran under the present spec."""
    state = memory.state
    if all(each.settings for each in (state.target, state.candidate, *memory.history) if each):
        return memory

    def stamped(revision: Revision) -> Revision:
        return revision.edited(settings=revision.settings or specs.settings.digest)

    keys = {kept.key: stamped(kept).key for kept in memory.history}

    def renamed(listed: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return listed and tuple(keys.get(key, key) for key in listed)

    return replace(memory, history=tuple(map(stamped, memory.history))).edited(
        target=state.target and stamped(state.target),
        candidate=state.candidate and stamped(state.candidate),
        unproven=renamed(state.unproven),
        untried=renamed(state.untried),
        stayed_up=renamed(state.stayed_up),
        **{
            name: record.edited(digest=keys.get(record.digest, record.digest))
            for name, record in (("probation", state.probation), ("alarm", state.alarm))
            if record
        },
    )


def _without_unearned_proof(memory: Memory, before: FunctionStatus) -> Memory:
    """Mark the revisions of release 0.1, which had no probation, as having only stayed up."""
    if before.rollout and before.rollout.in_use is None:
        for kept in memory.history:
            if kept.settings is None and memory.standing(kept) is Standing.PROVEN:
                memory = memory.with_standing(kept, Standing.STAYED_UP)
    return memory


def _with_spec_hashes(memory: Memory, specs: Specs, before: FunctionStatus) -> Memory:
    """Fill in what release 0.1 did not record, so that an upgrade retries and holds nothing."""
    state = memory.state
    is_unchanged = before.observed_generation == specs.function.metadata.generation
    if state.in_use or not (is_unchanged and (state.target or state.failed)):
        return memory
    failed = state.failed and state.failed.edited(
        attempt=specs.attempt, sync_request=before.last_handled_sync_at
    )
    return memory.edited(failed=failed, in_use=specs.in_use)


def _with_new_defaults(memory: Memory) -> Memory:
    """Treat files that were fetched before the upgrade, and never served, as the next revision."""
    served = {kept.digest for kept in memory.history}
    for role in ("latest", "candidate", "target"):
        revision: Revision | None = getattr(memory.state, role)
        if served and revision and revision.has_first_defaults and revision.digest not in served:
            memory = memory.edited(**{role: revision.edited(defaults_version=DEFAULTS_VERSION)})
    return memory
