"""The life of the process: load the handler, serve, drain."""

import asyncio
import contextlib
import os
import signal
import sys
import threading
from types import FrameType

import uvloop

from . import sdk, signatures
from .importing import libraries
from .importing.aliases import Aliases, cloudevents_1
from .importing.loading import Loader, LoadError
from .importing.source import add_source, locate
from .loops import ImportLoop
from .output import say, warn, write_whole_lines
from .serving.behind_gateway import GateBehindGateway
from .serving.gate import Gate, Served
from .serving.http_server import HttpServer
from .serving.lifespan import Lifespan
from .settings import BadSetting, Settings, read_settings
from .surroundings import make_ordinary
from .termination import CANNOT_START, HANDLER_DID_NOT_LOAD, STUCK, give_up, tell_of_loss
from .tracing import Tracing, keep_libraries_in_step

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_CLEAN_UP_SECONDS = 5
_UNREADY_SECONDS = 20  # for readiness probes to take the pod out of its Service


def main() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, _exit_at_once)  # process 1 would otherwise ignore them
    # A forked worker, as in multiprocessing.Pool, must still die of SIGTERM.
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    write_whole_lines()
    try:
        _run(read_settings(os.environ))
    except BadSetting as error:
        give_up(CANNOT_START, str(error))
    except LoadError as error:
        give_up(HANDLER_DID_NOT_LOAD, str(error))


def prepare_worker() -> None:
    """A worker of multiprocessing imports the handler's modules by their names in this process."""
    settings = read_settings(os.environ)
    _prepare_imports(settings)
    if (named := settings.application) and not locate(settings.source, settings.module):
        add_source(settings.source, named.module, named.folder)
    else:
        add_source(settings.source, settings.module)


def _prepare_imports(settings: Settings) -> Tracing:
    libraries.add_dependencies()
    keep_libraries_in_step()
    tracing = Tracing(settings.name, settings.trace_collector)
    sys.meta_path.insert(0, Aliases(cloudevents_1))
    sdk._configure(settings, tracing)
    sys.meta_path.append(Aliases({"sdk": sdk.__name__}.get))  # after any of the Function's
    return tracing


def _run(settings: Settings) -> None:
    server = HttpServer(settings)
    make_ordinary(settings.source)
    loader = Loader(settings)
    clock = loader.start_clock()
    import_loop = ImportLoop(settings)
    with loader.blaming():
        tracing = _prepare_imports(settings)
        if settings.trace_collector:
            tracing.start()
        served = signatures.serve(loader, settings, tracing)

    loop = import_loop.for_application() if served.is_asgi else uvloop.new_event_loop()
    lifespan = Lifespan(served.app)
    if served.is_asgi:
        loader.awaited = lifespan.awaited
        with loader.blaming():
            loop.run_until_complete(lifespan.start())
    clock.cancel()

    gate = (GateBehindGateway if settings.gateway_key else Gate)(served, settings, tracing)
    signals: list[int] = []
    replaced = {n: signal.signal(n, lambda got, _: signals.append(got)) for n in _STOP_SIGNALS}
    try:
        websockets = served.is_asgi or served.has_websockets
        port = loop.run_until_complete(server.listen(gate, lifespan.state, websockets=websockets))
    except OSError as error:
        give_up(CANNOT_START, f"cannot listen on port {settings.port}: {error}")
    say(f"Serving {loader.handler_name} on port {port}")
    _run_to_the_end(loop, loop.create_task(_serve(server, gate, signals)))
    if not signals:
        give_up(STUCK, f"Stuck: {gate.why_stuck}; give what the handler waits for a time limit")

    code = tell_of_loss(*gate.ledger.unfinished(), settings.timeout)
    _clean_up(loop, lifespan, served, code)
    handlers_own = replaced[signal.Signals(signals[0])]
    if callable(handlers_own) and handlers_own is not _exit_at_once:
        try:
            handlers_own(signals[0], None)
        except SystemExit:
            if not code:
                raise
    sys.exit(code)


async def _serve(server: HttpServer, gate: Gate, signals: list[int]) -> None:
    await server.serve_until(lambda: signals or gate.why_stuck, None)
    server.end_keep_alive()
    if not signals:
        warn(f"Stuck: {gate.why_stuck}")
        await server.serve_until(lambda: signals or not gate.ledger.in_flight, _UNREADY_SECONDS)
    say("Draining")
    await server.drain()


def _run_to_the_end(loop: asyncio.AbstractEventLoop, serving: asyncio.Task[None]) -> None:
    while not serving.done():
        with contextlib.suppress(SystemExit):  # in a task of the Function's, which stops the loop
            loop.run_until_complete(serving)
    serving.result()


def _clean_up(
    loop: asyncio.AbstractEventLoop, lifespan: Lifespan, served: Served, code: int
) -> None:
    """The handler's own clean-up runs now, but what never ends is not waited for."""
    deadline = threading.Timer(_CLEAN_UP_SECONDS, os._exit, [code])
    deadline.daemon = True
    deadline.start()
    served.finish(_CLEAN_UP_SECONDS / 2)
    loop.run_until_complete(lifespan.stop())


def _exit_at_once(_number: int, _frame: FrameType | None) -> None:
    os._exit(0)
