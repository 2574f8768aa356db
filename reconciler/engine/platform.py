"""What the engine needs of the place where revisions run."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Self

from gitsync import Snapshot
from reconciler.api.function.revision import Bundle, Revision
from reconciler.api.function.spec import Function
from reconciler.api.function.status import Inherited
from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.model import Json, Model
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import Layout

WAKING_SECONDS = 30.0
"""For how long replicas that start again after sleep may keep a newer revision waiting."""


class Key(NamedTuple):
    namespace: str
    name: str

    @classmethod
    def of(cls, function: Function) -> Self:
        return cls(function.metadata.namespace, function.metadata.name)


class Problem(Exception):
    """Something that the Function's owner should hear of, through status.

    A transient problem may pass by itself; any other makes the Function Stalled. `recheck` asks
    for further passes, with back-off, where no watch would tell of the recovery.
    """

    def __init__(
        self, reason: str, message: str, *, transient: bool = False, recheck: bool = False
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.transient = transient
        self.recheck = recheck


class Stale(Exception):
    """A write was based on an outdated read. The pass ends quietly and is repeated."""


class CannotRun(Exception):
    """A platform cannot start or go on. The message says why, and what to do."""


class Stage(Enum):
    """How far the platform is with the revision and spec that it was asked about."""

    CREATING = auto()  # there is no workload, or nothing has acted on the new one yet
    UPDATING = auto()  # the workload runs something else, or the change is not acted on yet
    STARTING = auto()  # replicas are on their way, or old ones remain
    SETTLED = auto()  # every wanted replica is ready, and no other takes traffic


class Death(NamedTuple):
    """The end of a server that nobody had asked to stop. An eviction is none."""

    lasted: float
    """For how many seconds it had run."""
    problem: Problem


@dataclass(frozen=True, kw_only=True, slots=True)
class Instance:
    """A pod or a process of a Function, of any revision, that is not yet gone."""

    name: str
    digest: str
    is_current: bool
    """It runs the revision and spec that were asked about, and is not leaving."""
    is_ready: bool
    started_at: float | None = None
    """The Unix time at which its server last started. None while none runs."""
    address: tuple[str, int] | None = None
    """Where to ask for its call report. None for a server that would take that for a call."""
    owes_report: bool = False
    """Its server is known to have one, so that no answer is a fault."""
    deaths: int = 0
    last_death: Death | None = None


class SmokeResult(NamedTuple):
    """How a candidate does. With neither a pass nor a fault, it is still at work."""

    passed: bool = False
    fault: Problem | None = None
    """Transient unless the revision is to blame."""


class SleepPhase(Enum):
    """How far asleep a Function should be."""

    AWAKE = auto()
    DOZING = auto()  # it has its replicas, and calls may also reach whatever will hold them
    FALLING_ASLEEP = auto()  # stop the replicas
    ASLEEP = auto()  # leave them as they are, since a call may just have started them


class SleepStatus(NamedTuple):
    """How far asleep a Function is."""

    obstacle: str | None = None
    """Why it cannot sleep here."""
    covered_from: float = math.inf
    """The Unix time from which a call would be held, were the replicas gone."""
    slept_with: str | None = None
    """What `rest` was told when it stopped the replicas. None once they are wanted again."""
    waking_until: float = 0.0
    """While those that were stopped start again and show no fault: when patience ends."""


@dataclass(frozen=True, kw_only=True)
class Workload:
    stage: Stage
    replicas: int = 0
    available: int = 0
    """Replicas that take traffic, whatever they run."""
    ready: int = 0
    """Those of them that run this revision under this spec."""
    outdated: bool = False
    """Deploying would replace the replicas."""
    fault: Problem | None = None
    """Why this revision, under this spec, does not start. Transient unless its code is to blame."""
    details: Json = field(default_factory=dict)
    """Status fields that only the platform knows, such as `runtimeImage`."""
    instances: tuple[Instance, ...] = ()
    slumber: SleepStatus = field(default_factory=SleepStatus)


class Routing(NamedTuple):
    """How far a Function's routes are. They never hold up a rollout."""

    url: str | None = None
    problem: Problem | None = None
    awaits: str | None = None


class ConsumerHint(Model):
    """What the consumer of a Function's triggers is told of its rollout."""

    is_in_doubt: bool = False
    """A revision that may yet go takes calls, so a failure is not held against a message."""
    replicas: str = ""
    """Changes when other replicas are ready."""


class Event(NamedTuple):
    reason: str
    message: str
    warning: bool = False


class Platform(ABC):
    """Calls for one Function never overlap, and none of them waits for a replica to start.

    `admit`, `save_bundle` and `deploy` raise a `Problem` for what the user should see.
    """

    @abstractmethod
    def read(self, key: Key) -> Json | None:
        """The Function as stored, with a UID, a generation and its status."""

    @abstractmethod
    def secret(self, function: Function, name: str) -> Mapping[str, bytes] | None:
        """A Secret of the Function's namespace. A change to it must enqueue the Function."""

    @abstractmethod
    def admit(self, function: Function) -> Layout:
        """Check that the Function can run here, and say how its inline source is laid out."""

    @abstractmethod
    def save_bundle(self, function: Function, snapshot: Snapshot) -> Bundle:
        """Keep `snapshot.archive()` durably."""

    @abstractmethod
    def has_bundle(self, function: Function, bundle: Bundle) -> bool: ...

    @abstractmethod
    def observe(self, function: Function, revision: Revision | None) -> Workload:
        """Compare what runs with what `deploy` would make run. Changes nothing."""

    @abstractmethod
    def deploy(self, function: Function, revision: Revision, *, roll: bool) -> None:
        """Make the revision run. Called on every pass, so it does nothing if nothing differs.

        Without `roll`, existing replicas may be scaled but not replaced.
        """

    @abstractmethod
    def collect(self, function: Function, keep: Collection[Revision]) -> None:
        """Delete the bundles of all other revisions, except any that a replica still uses."""

    @abstractmethod
    def write_status(self, stored: Json, status: Json) -> Json:
        """Replace the status of what `read` returned, durably, and return the result."""

    @abstractmethod
    def record(self, stored: Json, event: Event) -> None:
        """Tell the user of something that happened."""

    @abstractmethod
    def forget(self, key: Key) -> None:
        """The Function is gone."""

    def installation(self) -> str | None:
        """The ID in the names of new consumer groups. None if groups are kept apart otherwise."""
        return None

    def route(self, function: Function) -> Routing:
        """Make `spec.routes` lead to the Function. Called on every pass."""
        return Routing()

    def run_candidate(self, function: Function, revision: Revision | None, attempt: str) -> None:
        """Run the smoke tests once on a replica that takes no traffic, and end any other such.

        Called on every pass, mostly with no revision. A new `attempt` asks for a new run.
        """
        if revision:
            raise Problem(Reason.SMOKE_TEST_FAILED, "this platform cannot run smoke tests")

    def observe_candidate(
        self, function: Function, revision: Revision, attempt: str
    ) -> SmokeResult:
        """How what `run_candidate` started with these arguments is doing. Changes nothing."""
        return SmokeResult()

    def run_triggers(self, function: Function, advice: ConsumerHint, *, roll: bool) -> None:
        """Consume `spec.triggers`, and no others. Called on every pass that has a target.

        Their subscriptions are in the stored status by then. Without `roll`, a consumer may be
        stopped, but neither started nor changed.
        """
        return

    def observe_triggers(self, function: Function) -> Mapping[str, TriggerStatus]:
        """By name, less those of a running consumer that has yet to be heard. Changes nothing."""
        return {}

    def rest(self, function: Function, depth: SleepPhase, judged: str) -> None:
        """Stop the replicas until a call comes, or start them. Called after every `deploy`.

        `deploy` itself starts no replica of a Function that sleeps.
        """
        return

    def is_awake(self, key: Key) -> bool:
        """Whether a Function whose spec is refused is known not to sleep. Changes nothing."""
        return False

    def keep_reachable(self, stored: Json) -> None:
        """Make sure that calls still reach a Function whose spec is refused. Replaces `rest`.

        One that sleeps is woken if a call could no longer wake it, and stays awake after that.
        """
        return

    def keep_output(self, function: Function, revision: Revision) -> None:
        """The revision is about to be taken back: save what its failed replica last wrote."""
        return

    def inherited(self, function: Function) -> Inherited | None:
        """What another controller left running for a Function that gitfn has not seen before."""
        return None

    def withdraw(self, function: Function) -> None:
        """Put an inherited workload back as the other controller left it."""
        return
