"""A copy of the rollout's memory where backups keep it: they drop status, and change UIDs."""

from http import HTTPStatus

from reconciler.api.function.status import FunctionStatus
from reconciler.api.labels import UUID, belongs_to, controlling_owner, label
from reconciler.api.model import Json, fingerprint
from reconciler.api.reasons import Reason
from reconciler.cluster.step import Context
from reconciler.cluster.storage.json_secrets import JsonSecret, NameTaken
from reconciler.engine import Event, Key, Stale
from reconciler.engine.platform import Desired
from reconciler.kube.client import ApiError
from reconciler.kube.kinds import SECRET

MIRROR = JsonSecret("rollout")
RETRY_SECONDS = 60.0

_STATE = "gitfn.dev/state"
"""A label, so that the cache tells whether the copy is current."""
# What was seen of pods that a restore does not bring back, and what the git host was told.
_NOT_KEPT = (
    "probation",
    "evidence",
    "comparison",
    "rollingBack",
    "rollingBackSince",
    "predecessor",
    "alarm",
    "reported",
)
_SIGNS_OF_A_ROLLOUT = ("target", "candidate", "failed", "inherited")


class StatusMirror:
    def __init__(self, context: Context) -> None:
        self._kube = context.kube
        self._watches = context.watches
        self._clock = context.clock
        self._record = context.record
        self._retry_at: dict[Key, float] = {}
        self._unreadable: dict[Key, str] = {}

    def recall(self, key: Key, stored: Json) -> Json:
        """The Function, with the mirrored memory as its status if it has none of its own."""
        has_begun = any(
            name in stored.get("status", {}).get("rollout", ()) for name in _SIGNS_OF_A_ROLLOUT
        )
        if has_begun or (known := self._known(key)) is None:
            return stored
        # With another owner, it is that of a deleted Function and awaits the garbage collector.
        is_wanted = label(known, UUID) == stored["metadata"]["uid"] or not controlling_owner(known)
        version = known["metadata"]["resourceVersion"]
        if not is_wanted or self._unreadable.get(key) == version:
            return stored
        if (secret := self._kube.get(SECRET, key.namespace, MIRROR.name(key.name))) is None:
            return stored
        try:
            memory = MIRROR.content(secret)
            state = FunctionStatus.model_validate(memory).rollout
        except ValueError:
            state = None
        if not (state and state.target):
            self._unreadable[key] = version
            self._warn(key, "is damaged, so the Function starts without its history")
            return stored
        return {**stored, "status": memory}

    def save(self, desired: Desired) -> None:
        """Copy the stored status, once a revision has served or none is meant to."""
        function, key = desired.function, Key.of(desired.function)
        status = (self._watches.functions.get(*key) or {}).get("status", {})
        is_off = desired.stable and not desired.stable.replicas
        if "target" not in status.get("rollout", ()) or not (status.get("history") or is_off):
            return
        rollout = {name: each for name, each in status["rollout"].items() if name not in _NOT_KEPT}
        memory = {"rollout": rollout, "history": status.get("history", [])}
        memory["timeline"] = status.get("timeline", [])
        # A commit that leaves the files alone is not worth a write: a poll finds it again.
        latest = {**rollout.get("latest", {}), "commit": None, "subject": None, "author": None}
        state = fingerprint({**rollout, "latest": latest, "rollingSince": None}, memory["history"])
        known = self._known(key)
        if known and belongs_to(known, function) and label(known, _STATE) == state:
            return
        if (wait := self._retry_at.get(key, 0) - self._clock()) > 0:
            self._watches.enqueue(key, after=wait)
            return
        try:
            MIRROR.write(self._kube, self._watches.secrets, function, memory, {_STATE: state})
        except NameTaken as error:
            self._retry_later(key, error)
        except ApiError as error:
            if error.status in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                raise Stale from None
            if error.is_namespace_terminating or not error.may_relent:
                raise
            self._retry_later(key, error)
        else:
            self.forget(key)

    def forget(self, key: Key) -> None:
        self._retry_at.pop(key, None)
        self._unreadable.pop(key, None)

    def _known(self, key: Key) -> Json | None:
        secret = self._watches.secrets.get(key.namespace, MIRROR.name(key.name))
        return secret if secret and MIRROR.is_in(secret, key.name) else None

    def _retry_later(self, key: Key, error: OSError) -> None:
        """Warn once and go on, since what serves does not depend on the copy."""
        if key not in self._retry_at:
            self._warn(key, f"cannot be written, so a backup lacks the latest history: {error}")
        self._retry_at[key] = self._clock() + RETRY_SECONDS
        self._watches.enqueue(key, after=RETRY_SECONDS)

    def _warn(self, key: Key, what: str) -> None:
        message = f"The Secret {MIRROR.name(key.name)} {what}"
        self._record(key, Event(Reason.RESTORE_FAILED, message, warning=True))
