"""Keeps one plan running, as a kubelet keeps a pod: start, watch, start again."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from reconciler.api.function.variables import CALL_SECONDS, time_limit
from reconciler.api.reasons import Reason
from reconciler.engine import Death, Instance, Problem
from reconciler.local.console import Console
from reconciler.local.gateway import Routes
from reconciler.local.install.prepare import Preparer
from reconciler.local.plan import Plan
from reconciler.local.replicas.server_process import ServerProcess

FIRST_RETRY_SECONDS = 0.25
LAST_RETRY_SECONDS = 30.0
STABLE_SECONDS = 10.0  # a crash after this long starts the back-off afresh
DRAIN_SECONDS = 3600.0  # for calls that have no limit
EXIT_SECONDS = 10.0  # beyond the server's drain limit, for the handler's own clean-up
LAST_REPORT_SECONDS = 1.5  # for the engine to hear how a replaced revision was doing


@dataclass(frozen=True)
class Machine:
    """What all replicas share."""

    preparer: Preparer
    routes: Routes
    console: Console


def restart_delay(last_delay: float, uptime: float) -> float:
    """The seconds to wait after a failure. `last_delay` is 0 for the first."""
    if not last_delay or uptime > STABLE_SECONDS:
        return FIRST_RETRY_SECONDS
    return min(last_delay * 2, LAST_RETRY_SECONDS)


class Replica:
    def __init__(
        self, plan: Plan, machine: Machine, on_change: Callable[["Replica"], None]
    ) -> None:
        self.plan = plan
        self.port: int | None = None
        """Set while the process is healthy."""
        self.fault: Problem | None = None
        self.last_death: Death | None = None
        self._deaths = 0
        self._name = f"process {secrets.token_hex(3)}"  # status remembers those of earlier runs
        self._started_at: float | None = None
        self._last_port = 0
        self._build_outcome: tuple[str, ...] = ()
        self._draining: ServerProcess | None = None
        self._machine = machine
        self._on_change = on_change
        self._retired = threading.Event()
        self._is_unwanted = threading.Event()
        self._held_output: list[str] | None = None
        self._thread = threading.Thread(target=self._keep_running, daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def call_seconds(self) -> float | None:
        return time_limit(self.plan.variables.get("FUNC_TIMEOUT"), CALL_SECONDS)

    def instance(self, *, is_current: bool) -> Instance:
        has_report = not self.plan.entry.command
        return Instance(
            name=self._name,
            digest=self.plan.revision.digest,
            commit=self.plan.revision.commit,
            is_current=is_current,
            is_ready=self.port is not None,
            is_leaving=self._retired.is_set(),
            started_at=self._started_at if self.port else None,
            address=("127.0.0.1", self._last_port) if has_report else None,
            owes_report=has_report,
            build_outcome=self._build_outcome,
            deaths=self._deaths,
            last_death=self.last_death,
        )

    def retire(self, *, is_replaced: bool = False) -> None:
        """End once the calls in flight and their work are done. The route must have moved on."""
        self._retired.set()
        if not is_replaced:
            self._is_unwanted.set()

    def cut_short(self) -> None:
        """Kill it if it still drains, and wait until the loss has been told."""
        if server := self._draining:
            server.process.stop()
            self.has_ended(EXIT_SECONDS)

    def has_ended(self, timeout: float = 0) -> bool:
        self._thread.join(timeout)
        return not self._thread.is_alive()

    def _keep_running(self) -> None:
        delay = 0.0
        while True:
            began = time.monotonic()
            try:
                self._run_once()
            except Problem as problem:
                delay = restart_delay(delay, time.monotonic() - began if self.port else 0)
                if self.port and delay == FIRST_RETRY_SECONDS:
                    self._crashed(problem)
                else:
                    self._failed(problem)
            except OSError as error:
                delay = restart_delay(delay, 0)
                self._failed(Problem(Reason.CRASH_LOOPING, str(error), transient=True))
            if self._retired.wait(delay):
                return

    def _run_once(self) -> None:
        quietly = self.fault is not None
        with self._machine.preparer.prepared(self.plan, quietly=quietly) as (folder, launch):
            if self._retired.is_set():
                return
            self._build_outcome = launch.build_outcome
            self._started_at = began = time.time()
            with ServerProcess(launch, folder, self._show) as server:
                try:
                    if server.wait_until_healthy(self._retired):
                        self._serve(server)
                except Problem as problem:
                    self.last_death = Death(time.time() - began, problem)
                    self._deaths += 1
                    self._machine.console.journal.keep_failed_output(
                        self.plan.key.name, self.plan.revision.id, self._name, [*server.last_lines]
                    )
                    raise
        self.port = None

    def _serve(self, server: ServerProcess) -> None:
        self._release_output()
        self.port = self._last_port = server.port
        self.fault = None
        self._on_change(self)
        try:
            server.watch(self._retired, self.call_seconds)
        except Problem:
            self._machine.routes.withdraw(self.plan.key.name, server.port)
            raise
        self._is_unwanted.wait(LAST_REPORT_SECONDS)
        self._drain(server)

    def _drain(self, server: ServerProcess) -> None:
        limit = self.call_seconds or DRAIN_SECONDS
        self._machine.routes.wait_until_idle(server.port, limit)
        self._draining = server
        if event := server.drain(limit + EXIT_SECONDS, self._name.capitalize()):
            self._machine.console.journal.add_event(self.plan.key.name, event)
            self._machine.console.error(self.plan.key.name, event.message)
        self._draining = None

    def _crashed(self, problem: Problem) -> None:
        """As with a pod, one crash is no fault yet."""
        self._machine.console.error(self.plan.key.name, f"{problem.message}; starting it again")
        self.port = None
        self._on_change(self)

    def _failed(self, problem: Problem) -> None:
        if self.fault is None or self.fault.message != problem.message:
            self._release_output()
        # A start that fails in the same way again need not print its traceback again.
        self._held_output = None if self.port else []
        self.port, self.fault = None, problem
        self._on_change(self)

    def _show(self, line: str) -> None:
        if (held := self._held_output) is None:
            self._machine.console.output(self.plan.key.name, line)
        else:
            held.append(line)

    def _release_output(self) -> None:
        held, self._held_output = self._held_output, None
        for line in held or []:
            self._show(line)
