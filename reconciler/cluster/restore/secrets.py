"""Gives the Secrets that a restore left without an owner to the Function of their name."""

import base64
from collections.abc import Callable, Iterable

from reconciler.api.function.spec import Function
from reconciler.api.labels import UUID, is_orphan_of, label, owned_anew
from reconciler.cluster.pod.layers import versions_name
from reconciler.cluster.restore.mirror import MIRROR
from reconciler.cluster.storage.bundles import BUNDLE_LABEL
from reconciler.cluster.storage.last_output import OUTPUT
from reconciler.cluster.storage.settings import SETTINGS
from reconciler.cluster.storage.versions import VERSIONS_KEY, VERSIONS_LABEL, Versions
from reconciler.engine import Key
from reconciler.kube.cache import Cache, name_of
from reconciler.kube.client import Kube
from reconciler.kube.kinds import SECRET

_LABELS = (BUNDLE_LABEL, VERSIONS_LABEL, MIRROR.label, OUTPUT.label, SETTINGS.label)


def own_secrets_anew(
    kube: Kube, secrets: Cache, function: Function, layer_keys: Callable[[], Iterable[str]]
) -> int:
    """Returns how many there were."""
    orphans = [
        known
        for known in secrets.labelled(*Key.of(function))
        if is_orphan_of(known, function) and any(label(known, name) for name in _LABELS)
    ]
    for known in orphans:
        if (secret := kube.get(SECRET, *name_of(known))) is None:
            continue
        if label(secret, VERSIONS_LABEL):
            # Pods look for these under a name that comes from the UID.
            metadata = function.metadata.model_copy(update={"uid": label(secret, UUID)})
            former = function.model_copy(update={"metadata": metadata})
            for key in layer_keys():
                if versions_name(former, key) == secret["metadata"]["name"]:
                    content = base64.b64decode(secret["data"][VERSIONS_KEY])
                    Versions(kube, secrets).record(function, key, content)
        secrets.wrote(kube.replace(SECRET, owned_anew(secret, function)))
    return len(orphans)
