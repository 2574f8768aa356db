"""One replica of the controller, from start to shutdown.

Every replica watches the cluster and serves the control port. Only the leader runs the engine.
"""

import gc
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack

import structlog

from reconciler.cluster.crd_check import crd_problem
from reconciler.cluster.events import EventRecorder
from reconciler.cluster.platform import ClusterPlatform
from reconciler.cluster.settings import ControllerSettings
from reconciler.cluster.storage.learned_hosts import ConfigMapHostKeys
from reconciler.cluster.watching.secrets import WebhookTokens
from reconciler.cluster.watching.watches import Watches
from reconciler.control import Hooks, control_app
from reconciler.engine import Engine, WorkQueue
from reconciler.engine.platform import CannotRun
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.election import Election
from reconciler.proxy.listening import HttpServer

# A CRD that was installed together with the controller takes a moment to be published.
CRD_PATIENCE_SECONDS = 5.0
TICK_SECONDS = 0.1
# A pass makes thousands of dicts and hardly a cycle, and by default every 700th starts a search.
OBJECTS_BETWEEN_COLLECTIONS = 20_000

Pause = Callable[[float], bool]
"""Waits for at most so many seconds, and returns whether the controller should stop."""

log = structlog.get_logger()


class Controller:
    def __init__(
        self,
        kube: Kube,
        settings: ControllerSettings,
        host: str,
        port: int,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._kube = kube
        self._settings = settings
        self._stopping = False
        self._election: Election | None = None
        writer = kube.fenced(self._fence)

        self._queue = queue = WorkQueue()
        self._watches = Watches(kube, settings, clock)
        self._tokens = WebhookTokens(kube, self._watches)
        self._events = EventRecorder(writer, is_busy=lambda: len(queue) > settings.workers)
        self._platform = ClusterPlatform(writer, self._watches, self._events, settings, clock)
        # A path would be one on the controller's own disk.
        git = settings.git.model_copy(update={"allow_local": False})
        self._engine = Engine(
            self._platform,
            queue,
            ConfigMapHostKeys(writer),
            settings,
            git,
            sets=self._platform.sets,
            clock=clock,
        )

        hooks = Hooks(
            self._engine.poller,
            self._tokens.token,
            settings.namespace,
            queue.make_way,
            self._engine.pulls.wake,
        )
        app = control_app(
            live=self._is_alive, ready=self._is_ready, hooks=hooks, leader=self._leader
        )
        self._platform.storage.add_routes(app, queue)
        self._server = HttpServer(app, host, port)
        self._was_ready = False

    def run(self, pause: Pause) -> None:
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        with ExitStack() as shutdown:
            self._serve()
            shutdown.callback(self._server.stop)
            if not self._check_cluster(pause):
                return
            for part in (self._watches, self._tokens):
                part.start()
                shutdown.callback(part.stop)
            if not _wait_until(self._is_ready, pause):
                return

            shutdown.callback(self._step_down)
            self._stand_for_election()
            if not _wait_until(lambda: self._election is None or self._election.won, pause):
                return
            log.info("leading")
            self._events.start()
            self._platform.start()
            self._watches.feed(self._queue)
            self._engine.start()
            if _wait_until(lambda: self._election is not None and self._election.lost, pause):
                raise CannotRun("another replica has taken over; start this one again")

    def _serve(self) -> None:
        try:
            self._server.start()
        except OSError as error:
            message = f"cannot listen on port {self._server.port}: {error.strerror}"
            raise CannotRun(f"{message}; choose another --control-port") from None
        log.info("listening", port=self._server.port)

    def _check_cluster(self, pause: Pause) -> bool:
        """Waits out an API server that is down. False if told to stop meanwhile."""
        give_up = None
        while True:
            try:
                problem = crd_problem(self._kube, with_gateway=bool(self._settings.routes.gateway))
                installation = self._platform.installation.id
            except ApiError as error:
                if error.is_refusal:
                    raise CannotRun(f"the API server refuses this account: {error}") from None
                log.warning("waiting for the API server", error=str(error))
            else:
                if problem is None:
                    log.info("starting", installation=installation)
                    return True
                give_up = give_up or time.monotonic() + CRD_PATIENCE_SECONDS
                if time.monotonic() > give_up:
                    raise CannotRun(problem)
            if pause(1):
                return False

    def _stand_for_election(self) -> None:
        settings = self._settings
        if not (settings.leader_election and settings.namespace):
            return
        host = settings.pod_ip or "127.0.0.1"
        self._election = Election(
            self._kube,
            settings.namespace,
            # A restarted container is a new candidate: it must wait out its predecessor too.
            identity=f"{settings.pod_name or socket.gethostname()}_{secrets.token_hex(4)}",
            address=f"http://{f'[{host}]' if ':' in host else host}:{self._server.port}",
            lease_seconds=settings.lease_seconds,
        )
        self._election.start()

    def _step_down(self) -> None:
        """Refuse webhooks first: the next leader's opening poll covers those already taken."""
        self._stopping = True
        self._engine.stop()
        self._events.flush()
        self._platform.storage.stop()
        if self._election:
            self._election.resign()

    def _fence(self) -> None:
        if self._election:
            self._election.fence()

    def _leader(self) -> str | None:
        if not self._settings.leader_election:
            return "" if self._stopping else None
        if self._election is None:
            return ""
        return (
            None if self._election.leads() and not self._stopping else self._election.other_leader()
        )

    def _is_ready(self) -> bool:
        """Once ready, always: the caches and tokens are of use while the API server is away."""
        self._was_ready = self._was_ready or (
            self._watches.is_synced() and self._tokens.is_loaded()
        )
        return self._was_ready

    def _is_alive(self) -> bool:
        parts = (self._watches, self._engine, self._election)
        return all(part.is_alive() for part in parts if part)


def _wait_until(condition: Callable[[], bool], pause: Pause) -> bool:
    """False if told to stop first."""
    while not condition():
        if pause(TICK_SECONDS):
            return False
    return True
