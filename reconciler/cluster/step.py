"""A step makes one feature's objects match a `Desired`. `platform.py` has the list of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from reconciler.cluster.settings import ControllerSettings
from reconciler.cluster.watching.watches import Watches
from reconciler.engine.platform import Applied, Desired, Event, Key
from reconciler.kube.client import Kube


@dataclass(frozen=True)
class Context:
    """What every step works with."""

    kube: Kube
    watches: Watches
    settings: ControllerSettings
    clock: Callable[[], float]
    """The engine's, in Unix time."""
    record: Callable[[Key, Event], None]


class Step(ABC):
    @abstractmethod
    def apply(self, desired: Desired) -> Applied | None:
        """Write whatever differs, and return what status should say of it, if anything.

        Raises a Problem if a write is refused. The later steps still run.
        """

    def forget(self, key: Key) -> None:
        """Drop what is kept in memory for a Function that is gone. Its objects go with it."""
        return
