"""Bundles in immutable Secrets that the Function owns."""

import base64
import hashlib
from collections.abc import Collection
from typing import IO

from reconciler.api.function.revision import Bundle
from reconciler.api.function.spec import Function
from reconciler.api.labels import belongs_to, child_metadata, label
from reconciler.api.reasons import Reason
from reconciler.cluster.pod.volumes import PART_KEY
from reconciler.cluster.storage.immutable_secrets import create_immutable
from reconciler.engine import Key
from reconciler.kube.cache import Cache
from reconciler.kube.client import Kube
from reconciler.kube.kinds import SECRET

BUNDLE_LABEL = "gitfn.dev/bundle"
FORMAT = "1"
"""The label's value: consecutive pieces of one tar.gz, each under PART_KEY."""
PART_SIZE = 1_000_000


def part_name(function: Function, content: bytes) -> str:
    """Never reused: a kubelet keeps serving the old bytes of a recreated immutable Secret."""
    digest = hashlib.sha256(function.metadata.uid.encode() + content).hexdigest()
    return f"{function.metadata.name}-bundle-{digest[:16]}"


class Bundles:
    def __init__(self, kube: Kube, secrets: Cache) -> None:
        self._kube = kube
        self._secrets = secrets
        # Parts whose successors were refused. Collecting them would start the next attempt at once.
        self._unfinished: dict[Key, list[str]] = {}

    def save(self, function: Function, archive: IO[bytes]) -> tuple[str, ...]:
        """Returns the names of the Secrets, in order."""
        parts = self._unfinished[Key.of(function)] = []
        while piece := archive.read(PART_SIZE):
            parts.append(self._save_part(function, piece))
        self.forget(Key.of(function))
        return tuple(parts)

    def has(self, function: Function, bundle: Bundle) -> bool:
        namespace = function.metadata.namespace
        return all(self._secrets.version(namespace, part) for part in bundle.parts)

    def collect(self, function: Function, spare: Collection[str]) -> None:
        spare = {*spare, *self._unfinished.get(Key.of(function), ())}
        for secret in self._secrets.labelled(function.metadata.namespace, function.metadata.name):
            is_bundle = label(secret, BUNDLE_LABEL) and belongs_to(secret, function)
            if is_bundle and secret["metadata"]["name"] not in spare:
                self._kube.delete(SECRET, secret)
                self._secrets.deleted(secret)

    def forget(self, key: Key) -> None:
        self._unfinished.pop(key, None)

    def _save_part(self, function: Function, content: bytes) -> str:
        name = part_name(function, content)
        if self._secrets.version(function.metadata.namespace, name):
            return name
        secret = {
            "metadata": child_metadata(function, name, {BUNDLE_LABEL: FORMAT}),
            "type": BUNDLE_LABEL,
            "data": {PART_KEY: base64.b64encode(content).decode()},
        }
        what = "The source cannot be stored"
        create_immutable(self._kube, self._secrets, secret, Reason.BUNDLE_REFUSED, what)
        return name
