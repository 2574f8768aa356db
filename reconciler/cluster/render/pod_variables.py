"""The environment of a Function's container."""

from reconciler.api.function import Function
from reconciler.api.handler_variables import handler_variables, identity_variables
from reconciler.api.model import Json
from reconciler.api.preview_limits import PUBLISHER, preview_labels
from reconciler.api.revision import Revision
from reconciler.cluster.controller_settings import FunctionPods
from reconciler.cluster.render.pod_runtime import PodRuntime
from reconciler.cluster.render.scripts import literal


def pod_variables(
    function: Function, revision: Revision, runtime: PodRuntime, settings: FunctionPods
) -> list[Json]:
    """In Kyma's order: what the user may override, the user's own, then what they may not."""
    spec = function.spec
    folder = None if runtime.builder else revision.folder  # what was built stands alone
    defaults, fixed = handler_variables(
        spec,
        runtime.language,
        runtime.source_dir,
        folder,
        has_first_defaults=revision.has_first_defaults,
    )
    first = {
        **identity_variables(function),
        "TRACE_COLLECTOR_ENDPOINT": settings.trace_collector_endpoint,
        PUBLISHER: settings.publisher_proxy_address,
        **defaults,
    }
    if preview_labels(function) and not revision.has_first_defaults:
        del first[PUBLISHER]
    own = [variable.to_json() for variable in spec.env if variable.name not in fixed]
    for variable in own:
        first.pop(variable["name"], None)
    return [
        *({"name": name, "value": literal(value)} for name, value in first.items()),
        *own,
        *({"name": name, "value": literal(value)} for name, value in fixed.items()),
    ]
