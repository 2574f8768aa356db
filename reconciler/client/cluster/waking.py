"""Starts a sleeping Function's pods, for a call that does not go through its Service."""

import time

from reconciler.api.labels import Role
from reconciler.api.reasons import RUNNING, Reason
from reconciler.client.cluster.objects import ClusterObjects
from reconciler.client.cluster.pods import is_serving
from reconciler.client.errors import ClientError
from reconciler.client.stored_function import StoredFunction
from reconciler.cluster.serving.render import slept_with
from reconciler.cluster.sleep.waking import wake_deployment
from reconciler.kube.kinds import DEPLOYMENT

WAKE_SECONDS = 120.0
_PAUSE_SECONDS = 0.25


def wake(cluster: ClusterObjects, function: StoredFunction) -> StoredFunction:
    """Returns once a pod is ready or status says why none will be. It needs no controller."""
    replicas, deadline = function.spec.get("replicas", 1), time.monotonic() + WAKE_SECONDS
    while replicas and function.spec.get("sleepAfter"):
        deployments = cluster.children(function, DEPLOYMENT)
        if not deployments or any(map(is_serving, cluster.pods(function, Role.SERVING))):
            break
        if asleep := next(filter(slept_with, deployments), None):
            name = asleep["metadata"]["name"]
            wake_deployment(cluster.kube, cluster.namespace, name, function.uid, replicas)
        elif function.condition(RUNNING).reason == Reason.DEPLOYMENT_FAILED:
            break
        if time.monotonic() > deadline:
            describe = cluster.command("describe", function.name)
            raise ClientError(f"{function.name} did not wake in {WAKE_SECONDS:g}s. See: {describe}")
        time.sleep(_PAUSE_SECONDS)
        function = cluster.function(function.name)
    return function
