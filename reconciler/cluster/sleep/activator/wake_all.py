"""Wakes Functions and removes their slices, with no help from the controller.

The chart runs it before an uninstall, and for the namespaces that an upgrade takes from the
activator.
"""

import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus

import structlog

from reconciler.api.model import Json
from reconciler.cluster.sleep.render import WakeTarget
from reconciler.cluster.sleep.waking import pods_in_service, wake_deployment
from reconciler.cluster.watching.activators import ACTIVATOR_SLICES
from reconciler.engine.platform import CannotRun
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import ENDPOINT_SLICE

PATIENCE_SECONDS = 120.0
_PAUSE_SECONDS = 0.5
_THREADS = 8

log = structlog.get_logger()


def wake_all(
    kube: Kube,
    scopes: list[str | None],
    spared: Collection[str],
    clock: Callable[[], float] = time.monotonic,
) -> None:
    """Wake all outside the `spared` namespaces. Raises CannotRun if one might be left asleep."""
    deadline = clock() + PATIENCE_SECONDS
    try:
        with ThreadPoolExecutor(_THREADS) as pool:
            # One round without waiting is enough: a controller may open slices again for ever.
            while True:
                end = partial(_wake_and_delete, kube, is_late=clock() > deadline)
                if all(list(pool.map(end, _slices(kube, scopes, spared)))):
                    return
                time.sleep(_PAUSE_SECONDS)
    except ApiError as error:
        raise CannotRun(f"cannot wake every Function: {error}") from None


def _slices(kube: Kube, scopes: list[str | None], spared: Collection[str]) -> list[Json]:
    query = {"labelSelector": ACTIVATOR_SLICES}
    pages = (page for scope in scopes for page in kube.pages(ENDPOINT_SLICE, scope, query))
    found = (each for page in pages for each in page["items"])
    return [each for each in found if each["metadata"]["namespace"] not in spared]


def _wake_and_delete(kube: Kube, endpoint_slice: Json, *, is_late: bool) -> bool:
    """Whether the slice is gone. It stays while calls would otherwise find no pod."""
    if target := WakeTarget.of(endpoint_slice):
        namespace, function, uid, _, deployment, replicas = target
        try:
            if wake_deployment(kube, namespace, deployment, uid, replicas):
                log.info("woken", namespace=namespace, name=function)
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            is_late = True  # there is nothing to wait for
        if not pods_in_service(kube, namespace, function):
            if not is_late:
                return False
            log.warning("no pod is ready yet", namespace=namespace, name=function)
    kube.delete(ENDPOINT_SLICE, endpoint_slice)
    return True
