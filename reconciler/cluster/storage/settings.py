"""The settings of revisions, each in an immutable Secret that the Function owns."""

from collections.abc import Collection
from contextlib import suppress

from reconciler.api.function.settings import Settings
from reconciler.api.function.spec import Function
from reconciler.api.labels import belongs_to, label
from reconciler.api.reasons import Reason
from reconciler.cluster.storage.immutable_secrets import create_immutable
from reconciler.cluster.storage.json_secrets import JsonSecret
from reconciler.engine import Key
from reconciler.kube.cache import Cache
from reconciler.kube.client import Kube
from reconciler.kube.kinds import SECRET

SETTINGS = JsonSecret("settings")


def settings_name(function_name: str, digest: str) -> str:
    return f"{SETTINGS.name(function_name)}-{digest}"


def read_settings(kube: Kube, key: Key, digest: str) -> Settings | None:
    """None if they are lost or damaged. Raises ApiError, as for a user who may not read Secrets."""
    secret = kube.get(SECRET, key.namespace, settings_name(key.name, digest))
    if secret and SETTINGS.is_in(secret, key.name):
        with suppress(ValueError):
            return Settings.read(SETTINGS.content(secret), digest)
    return None


class SettingsSecrets:
    def __init__(self, kube: Kube, secrets: Cache) -> None:
        self._kube = kube
        self._secrets = secrets
        # Those that were read, by digest. They never change, and outlive a deleted Secret.
        self._read: dict[Key, dict[str, Settings]] = {}

    def save(self, function: Function, settings: Settings) -> None:
        name = settings_name(function.metadata.name, settings.digest)
        if self._secrets.version(function.metadata.namespace, name):
            return
        secret = SETTINGS.secret(function, name, settings.to_json(), {})
        what = "Its settings cannot be stored, so no edit could be rolled back"
        create_immutable(self._kube, self._secrets, secret, Reason.SETTINGS_REFUSED, what)

    def load(self, function: Function, digest: str) -> Settings | None:
        key = Key.of(function)
        if known := self._read.get(key, {}).get(digest):
            return known
        is_there = self._secrets.version(key.namespace, settings_name(key.name, digest))
        if found := is_there and read_settings(self._kube, key, digest):
            self._read.setdefault(key, {})[digest] = found
        return found or None

    def restore(self, function: Function, digests: Collection[str]) -> None:
        """Store again those that were deleted after they had been read."""
        for digest, settings in self._read.get(Key.of(function), {}).items():
            if digest in digests:
                self.save(function, settings)

    def collect(self, function: Function, digests: Collection[str]) -> None:
        """Delete all others."""
        key = Key.of(function)
        names = {settings_name(key.name, digest) for digest in digests}
        for secret in self._secrets.labelled(*key):
            is_ours = label(secret, SETTINGS.label) and belongs_to(secret, function)
            if is_ours and secret["metadata"]["name"] not in names:
                self._kube.delete(SECRET, secret)
                self._secrets.deleted(secret)
        if read := self._read.get(key):
            self._read[key] = {digest: read[digest] for digest in digests if digest in read}

    def forget(self, key: Key) -> None:
        self._read.pop(key, None)
