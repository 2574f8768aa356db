"""How long the kubelet lets a Function's container start, stay silent and finish its calls."""

import math

from reconciler.api.function.spec import Function
from reconciler.api.function.variables import CALL_SECONDS, LOAD_SECONDS, time_limit
from reconciler.api.model import Json
from reconciler.api.runtimes import PORT
from reconciler.cluster.pod.runtime import PodRuntime

# A pod gets requests until every node has heard that it is leaving.
_PRE_STOP_SECONDS = 5
_LEAVING_SECONDS = 2 * _PRE_STOP_SECONDS
_PROBE_SECONDS = 5
_MISSES = 3

_UNKNOWN_SECONDS = 3600
"""Stands for no limit, and for one that is in a Secret or a ConfigMap."""
_LAUNCH_SECONDS = 20


def call_seconds(function: Function) -> int:
    return _limit(function, "FUNC_TIMEOUT", CALL_SECONDS)


def grace_seconds(function: Function) -> int:
    """A call that is under way may finish. A server exits once it has none, so more is harmless."""
    unset = _UNKNOWN_SECONDS if function.spec.env_from else CALL_SECONDS
    return _LEAVING_SECONDS + _limit(function, "FUNC_TIMEOUT", unset)


def probes_and_hooks(function: Function, runtime: PodRuntime, *, only_listens: bool) -> Json:
    listens = {"tcpSocket": {"port": PORT}}
    check = listens if only_listens else {"httpGet": {"path": "/healthz", "port": PORT}}
    # A queue of calls can fill Node.js's one thread for good. Our server ends itself when stuck.
    lives = listens if runtime.series and runtime.language == "nodejs" else check
    load = _limit(function, "FUNC_LOAD_TIMEOUT", LOAD_SECONDS)
    call = call_seconds(function)
    return {
        "startupProbe": {**check, "periodSeconds": 1, "failureThreshold": _LAUNCH_SECONDS + load},
        "readinessProbe": {
            **check,
            "periodSeconds": _PROBE_SECONDS,
            "failureThreshold": _MISSES,
            "timeoutSeconds": 2,
        },
        # One call can keep a server from answering, so it is hung only when that call is overdue.
        "livenessProbe": {
            **lives,
            "periodSeconds": _PROBE_SECONDS,
            "failureThreshold": _MISSES + math.ceil(call / _PROBE_SECONDS),
            "timeoutSeconds": 4,
            "terminationGracePeriodSeconds": _LEAVING_SECONDS,
        },
        "lifecycle": {"preStop": {"sleep": {"seconds": _PRE_STOP_SECONDS}}},
    }


def _limit(function: Function, name: str, unset: int) -> int:
    variable = {each.name: each for each in function.spec.env}.get(name)
    if variable and variable.value_from:
        return _UNKNOWN_SECONDS
    return math.ceil(time_limit(variable.value if variable else None, unset) or _UNKNOWN_SECONDS)
