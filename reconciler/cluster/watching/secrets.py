"""The data of the Secrets that gitfn itself needs. All others are known by their metadata alone."""

import base64
import threading
from collections.abc import Iterable, Mapping

import structlog

from reconciler.api.function.spec import Function
from reconciler.api.labels import label
from reconciler.api.model import Json
from reconciler.api.webhooks import TOKEN_KEY, WEBHOOK_LABEL
from reconciler.cluster.pod.inputs import secrets_used
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, WorkQueue
from reconciler.kube.cache import Name, name_of, version_of
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import SECRET

log = structlog.get_logger()


class FunctionSecrets:
    """Read when first needed, again when changed, and dropped when no Function names them."""

    def __init__(self, kube: Kube, watches: Watches) -> None:
        self._kube = kube
        self._watches = watches
        self._data: dict[Name, tuple[int, Mapping[str, bytes]]] = {}

    def follow(self, key: Key, specs: Iterable[Function]) -> None:
        self.follow_names(key, {name for each in specs for name in secrets_named_by(each)})

    def follow_names(self, key: Key, names: Iterable[str]) -> None:
        for unused in self._watches.secret_uses.replace(key, [(key.namespace, n) for n in names]):
            self._data.pop(unused, None)

    def read(self, namespace: str, name: str) -> Mapping[str, bytes] | None:
        current = self._watches.secrets.version(namespace, name)
        version, data = self._data.get((namespace, name), (None, None))
        if current and version and version >= current:
            return data
        self._data.pop((namespace, name), None)
        if current is None or (secret := self._kube.get(SECRET, namespace, name)) is None:
            return None
        data = data_of(secret)
        self._data[namespace, name] = (version_of(secret), data)
        return data


class WebhookTokens:
    """Loaded ahead of time, so that a delivery, authentic or not, causes no API call."""

    def __init__(self, kube: Kube, watches: Watches) -> None:
        self._kube = kube
        self._tokens: dict[Name, bytes | None] = {}
        self._unread: set[Name] = set()
        self._queue = WorkQueue()
        watches.listen(SECRET, self._changed)

    def start(self) -> None:
        threading.Thread(target=self._load, name="webhook-tokens", daemon=True).start()

    def stop(self) -> None:
        self._queue.close()

    def is_loaded(self) -> bool:
        return not self._unread

    def token(self, namespace: str, name: str) -> bytes | None:
        return self._tokens.get((namespace, name))

    def _changed(self, old: Json | None, new: Json | None) -> None:
        for secret in filter(None, (old, new)):
            if label(secret, WEBHOOK_LABEL) == "true":
                self._unread.add(name_of(secret))
                self._queue.add(Key(*name_of(secret)))

    def _load(self) -> None:
        while (key := self._queue.take()) is not None:
            try:
                secret = self._kube.get(SECRET, *key)
            except ApiError as error:
                log.warning("cannot read a webhook Secret", **key._asdict(), error=str(error))
                self._tokens.pop(key, None)  # it has changed, so the old token may be revoked
                self._queue.retry(key)
            else:
                if secret and label(secret, WEBHOOK_LABEL) == "true":
                    self._tokens[key] = data_of(secret).get(TOKEN_KEY)
                else:
                    self._tokens.pop(key, None)
                self._unread.discard(key)
                self._queue.succeeded(key)
            self._queue.done(key)


def data_of(secret: Json) -> dict[str, bytes]:
    return {key: base64.b64decode(value) for key, value in (secret.get("data") or {}).items()}


def secrets_named_by(function: Function) -> list[str]:
    git = function.spec.source.git_repository
    users = (git.auth, git.verify, git.commit_status) if git else ()
    return [*secrets_used(function), *(user.secret_name for user in users if user)]
