"""What a set needs of the place where its Functions are stored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from reconciler.api.function.settings import Settings
from reconciler.api.model import Json
from reconciler.api.sets.membership import ADOPT_BY, SET_LABEL
from reconciler.engine.platform import Event, Key

_PREFIX = "set/"


def set_key(namespace: str, name: str) -> Key:
    """Sets share the Functions' queue. No Function's name has a slash."""
    return Key(namespace, _PREFIX + name)


def set_name(key: Key) -> str | None:
    """None for the key of a Function."""
    return key.name.removeprefix(_PREFIX) if key.name.startswith(_PREFIX) else None


def sets_named_by(function: Json) -> list[Key]:
    """The sets to which a change of this Function is news."""
    metadata = function["metadata"]
    names = metadata.get("labels", {}).get(SET_LABEL), metadata.get("annotations", {}).get(ADOPT_BY)
    return [set_key(metadata["namespace"], name) for name in names if name]


class SetPlatform(ABC):
    """A change to a set, or to a Function that concerns it, must enqueue its `set_key`.

    Writes raise Stale after an outdated read, and a Problem for what the user should see.
    """

    @abstractmethod
    def read_set(self, namespace: str, name: str) -> Json | None:
        """The set as stored, with a UID, a generation and its status."""

    @abstractmethod
    def write_set_status(self, stored: Json, status: Json) -> None: ...

    @abstractmethod
    def guard(self, stored: Json, *, on: bool) -> Json:
        """While it is on, a deleted set stays, with a deletionTimestamp. Returns the set."""

    @abstractmethod
    def member_versions(self, namespace: str, name: str) -> Mapping[str, object]:
        """For each Function with this set's label, a value that changes whenever it does."""

    @abstractmethod
    def read_function(self, key: Key) -> Json | None: ...

    @abstractmethod
    def write_function(self, function: Json, *, is_new: bool) -> None:
        """Its status is left as it is."""

    @abstractmethod
    def delete_function(self, stored: Json) -> None: ...

    @abstractmethod
    def read_settings(self, key: Key, digest: str) -> Settings | None:
        """Those of one of a Function's revisions. None if they are lost."""

    @abstractmethod
    def follow_secrets(self, key: Key, names: Iterable[str]) -> None:
        """A change to one of these must enqueue the set."""

    @abstractmethod
    def secret(self, namespace: str, name: str) -> Mapping[str, bytes] | None: ...

    @abstractmethod
    def is_labelled(self, namespace: str, secret: str) -> bool:
        """Whether a Secret carries a label of gitfn's."""

    @abstractmethod
    def record(self, stored: Json, event: Event) -> None:
        """Tell the user of something that happened to a set."""

    @property
    def has_default_profile(self) -> bool:
        """Whether something, such as a login, is put before a route that names no profile."""
        return False

    def takes(self, name: str | None) -> bool:
        """Whether a Function of this name is wanted here at all."""
        return True
