"""Gives the Secrets that a restore left without an owner to the Function of their name."""

import base64

from reconciler.api.labels import UUID, is_orphan_of, label, owned_anew
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.cluster.pod.layers import layers_of, versions_name
from reconciler.cluster.restore.mirror import MIRROR, StatusMirror
from reconciler.cluster.step import Context, Step
from reconciler.cluster.storage.bundles import BUNDLE_LABEL
from reconciler.cluster.storage.last_output import OUTPUT
from reconciler.cluster.storage.settings import SETTINGS
from reconciler.cluster.storage.versions import VERSIONS_KEY, VERSIONS_LABEL, Versions
from reconciler.cluster.templates import Templates
from reconciler.engine import Key
from reconciler.engine.platform import Desired, Event
from reconciler.kube.cache import name_of
from reconciler.kube.kinds import SECRET

_LABELS = (BUNDLE_LABEL, VERSIONS_LABEL, MIRROR.label, OUTPUT.label, SETTINGS.label)


class RestoreStep(Step):
    def __init__(self, context: Context, templates: Templates) -> None:
        self._kube = context.kube
        self._secrets = context.watches.secrets
        self._record = context.record
        self._templates = templates
        self.mirror = StatusMirror(context)

    def apply(self, desired: Desired) -> None:
        function, key = desired.function, Key.of(desired.function)
        orphans = [
            known
            for known in self._secrets.labelled(*key)
            if is_orphan_of(known, function) and any(label(known, name) for name in _LABELS)
        ]
        if not (desired.stable and orphans):
            return
        for known in orphans:
            if secret := self._kube.get(SECRET, *name_of(known)):
                if label(secret, VERSIONS_LABEL):
                    self._copy_versions(desired, secret)
                self._secrets.wrote(self._kube.replace(SECRET, owned_anew(secret, function)))
        message = f"Took over {len(orphans)} Secrets of an earlier Function of this name"
        self._record(key, Event(Reason.RESTORED, message))

    def forget(self, key: Key) -> None:
        self.mirror.forget(key)

    def _copy_versions(self, desired: Desired, secret: Json) -> None:
        """Store them again, since pods look for them under a name that comes from the UID."""
        function = desired.function
        metadata = function.metadata.model_copy(update={"uid": label(secret, UUID)})
        former = function.model_copy(update={"metadata": metadata})
        layers = (layers_of(*each) for each in self._templates.with_runtimes(desired.keep))
        for layer_key in {layer.key for each in layers for layer in each.installs}:
            if versions_name(former, layer_key) == secret["metadata"]["name"]:
                content = base64.b64decode(secret["data"][VERSIONS_KEY])
                Versions(self._kube, self._secrets).record(function, layer_key, content)
