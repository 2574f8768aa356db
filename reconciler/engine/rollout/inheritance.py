"""What the engine honours of a Function's past: under Kyma's controller, or an earlier gitfn."""

from reconciler.api.function.revision import DEFAULTS_VERSION, Revision
from reconciler.api.function.spec import Function
from reconciler.api.function.status import FunctionStatus, Rollout
from reconciler.api.kubernetes.resources import FunctionResources, ResourceConfiguration
from reconciler.engine.rollout.history import History
from reconciler.engine.rollout.spec_hashes import attempt_of, in_use_of


def upgraded(state: Rollout, function: Function, before: FunctionStatus) -> Rollout:
    """Migrate the rollout's memory from an earlier release. A current one stays as it is."""
    return _with_new_defaults(_with_spec_hashes(state, function, before), before.history)


def _with_spec_hashes(state: Rollout, function: Function, before: FunctionStatus) -> Rollout:
    """Fill in what release 0.1 did not record, so that an upgrade retries and holds nothing."""
    is_unchanged = before.observed_generation == function.metadata.generation
    if state.in_use or not (is_unchanged and (state.target or state.failed)):
        return state
    if failed := state.failed:
        sync = before.last_handled_sync_at
        state = state.edited(failed=failed.edited(attempt=attempt_of(function), sync_request=sync))
    return state.edited(in_use=in_use_of(function))


def _with_new_defaults(state: Rollout, history: History) -> Rollout:
    """Treat files that were fetched before the upgrade, and never served, as the next revision."""
    served = {kept.digest for kept in history}
    for role in ("latest", "candidate", "target"):
        revision: Revision | None = getattr(state, role)
        if served and revision and revision.has_first_defaults and revision.digest not in served:
            state = state.edited(**{role: revision.edited(defaults_version=DEFAULTS_VERSION)})
    return state


def unpin(state: Rollout) -> Rollout:
    """Stop insisting on the commit that the other controller was serving."""
    if state.inherited is None or state.inherited.commit is None:
        return state
    return state.edited(inherited=state.inherited.edited(commit=None))


def with_inherited_profile(function: Function, state: Rollout) -> Function:
    """Kyma's default profile varies by cluster, so an adopted Function keeps the one it had."""
    own = function.spec.resource_configuration
    if state.inherited is None or state.inherited.profile is None or (own and own.function):
        return function
    resources = ResourceConfiguration(function=FunctionResources(profile=state.inherited.profile))
    return function.edited(spec=function.spec.edited(resource_configuration=resources))
