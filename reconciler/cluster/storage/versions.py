"""The versions that a layer's first install resolved, in a Secret that is written once."""

import base64
from collections.abc import Collection
from http import HTTPStatus

from reconciler.api.function.spec import Function
from reconciler.api.labels import belongs_to, child_metadata, label
from reconciler.cluster.pod.layers import versions_name
from reconciler.kube.cache import Cache
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import SECRET

VERSIONS_LABEL = "gitfn.dev/versions"
FORMAT = "1"
"""The label's value: pip constraints or a Node.js lock file, in gzip, under the key below."""
VERSIONS_KEY = "versions.gz"


class Versions:
    def __init__(self, kube: Kube, secrets: Cache) -> None:
        self._kube = kube
        self._secrets = secrets

    def record(self, function: Function, layer_key: str, versions: bytes) -> bytes:
        """Returns the versions that count: the first ones to arrive."""
        name = versions_name(function, layer_key)
        secret = {
            "metadata": child_metadata(function, name, {VERSIONS_LABEL: FORMAT}),
            "type": VERSIONS_LABEL,
            "immutable": True,
            "data": {VERSIONS_KEY: base64.b64encode(versions).decode()},
        }
        try:
            self._secrets.wrote(self._kube.create(SECRET, secret))
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
            first = self._kube.get(SECRET, function.metadata.namespace, name)
            if first is None or not belongs_to(first, function):
                raise
            return base64.b64decode(first["data"][VERSIONS_KEY])
        return versions

    def collect(self, function: Function, layer_keys: Collection[str]) -> None:
        spare = {versions_name(function, key) for key in layer_keys}
        for secret in self._secrets.labelled(function.metadata.namespace, function.metadata.name):
            is_ours = label(secret, VERSIONS_LABEL) and belongs_to(secret, function)
            if is_ours and secret["metadata"]["name"] not in spare:
                self._kube.delete(SECRET, secret)
                self._secrets.deleted(secret)
