"""One replica of the activator, from start to shutdown."""

import asyncio
import resource
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

import structlog

from reconciler.api.labels import MANAGED_BY, MANAGER, RESOURCE, Role, selector_text
from reconciler.cluster.sleep.activator.handler import CallHandler
from reconciler.cluster.sleep.activator.listeners import Listeners
from reconciler.cluster.sleep.activator.settings import ActivatorSettings
from reconciler.cluster.watching.activators import ACTIVATOR_SLICES
from reconciler.control.app import health_app
from reconciler.engine.platform import CannotRun
from reconciler.kube.client import Kube
from reconciler.kube.informer import Informer
from reconciler.kube.kinds import ENDPOINT_SLICE, POD
from reconciler.proxy.listening import HttpServer
from reconciler.proxy.multi_port import MultiPortServer

# The chart's grace period is the sum of these two, and a little.
SUCCESSOR_SECONDS = 240.0
LAST_CALLS_SECONDS = 300.0

_WRITERS = 4
_TICK_SECONDS = 0.1

log = structlog.get_logger()


async def activate(
    kube: Kube, settings: ActivatorSettings, host: str, control_port: int, stop: threading.Event
) -> None:
    """Serve until `stop` is set, and then until no call is led here. Raises CannotRun."""
    _allow_all_files()
    handler = CallHandler(kube, settings.hold)
    bank = MultiPortServer(handler.app, host)
    listeners = Listeners(kube, bank, handler.targets, settings.pod_name, settings.linger_seconds)
    serving = selector_text({MANAGED_BY: MANAGER, RESOURCE: Role.SERVING})
    informers = [
        listeners.activators.informer(kube, settings.namespace),
        *(Informer(kube, POD, handler.pods, scope, serving) for scope in settings.scopes),
        *(
            Informer(kube, ENDPOINT_SLICE, listeners.slices, it, ACTIVATOR_SLICES)
            for it in settings.scopes
        ),
    ]
    health = health_app(
        live=lambda: all(informer.is_alive() for informer in informers),
        ready=lambda: all(informer.synced.is_set() for informer in informers),
    )
    async with AsyncExitStack() as shutdown:
        shutdown.callback(_serve_health(HttpServer(health, host, control_port)).stop)
        await bank.start()
        for informer in informers:
            informer.start()
            shutdown.callback(informer.stop)
        shutdown.push_async_callback(bank.stop, LAST_CALLS_SECONDS)
        shutdown.callback(listeners.queue.close)
        for _ in range(_WRITERS):
            threading.Thread(target=listeners.work, name="listeners", daemon=True).start()

        await _until(stop.is_set)
        log.info("leaving once no call is led here")
        with suppress(TimeoutError):
            await asyncio.wait_for(_until(lambda: not listeners.is_listed), SUCCESSOR_SECONDS)
        if handler.targets:
            await asyncio.sleep(settings.linger_seconds)


def _serve_health(server: HttpServer) -> HttpServer:
    try:
        server.start()
    except OSError as error:
        message = f"cannot listen on port {server.port}: {error.strerror}"
        raise CannotRun(f"{message}; choose another --control-port") from None
    log.info("listening", port=server.port)
    return server


def _allow_all_files() -> None:
    """Each sleeping Function takes one, and the usual soft limit is 1,024."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS states a limit that it does not grant
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(_TICK_SECONDS)
