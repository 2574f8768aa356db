"""Whether the Secrets and ConfigMaps of a Function's pods exist, and whether they have changed."""

from reconciler.api.function.spec import Function
from reconciler.api.model import fingerprint
from reconciler.api.reasons import Reason
from reconciler.cluster.pod.inputs import config_maps_used, inputs_of
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, Problem
from reconciler.kube.client import Kube
from reconciler.kube.kinds import CONFIG_MAP, SECRET, Kind


class Configuration:
    def __init__(self, kube: Kube, watches: Watches) -> None:
        self._kube = kube
        self._watches = watches
        self._caches = {SECRET: watches.secrets, CONFIG_MAP: watches.config_maps}
        # Each with a hash of the resource versions at which it was taken.
        self._digests: dict[Key, tuple[str, str]] = {}

    def follow(self, key: Key, function: Function | None) -> None:
        names = config_maps_used(function) if function else []
        self._watches.config_map_uses.replace(key, [(key.namespace, name) for name in names])
        if not (function and function.spec.rollout and function.spec.rollout.restart_on_change):
            self._digests.pop(key, None)
            return
        used = sorted({(each.kind, each.name) for each in inputs_of(function)})
        versions = fingerprint(
            [(name, self._caches[kind].version(key.namespace, name)) for kind, name in used]
        )
        if versions != self._digests.get(key, ("", ""))[0]:
            contents = [self._content(kind, key.namespace, name) for kind, name in used]
            self._digests[key] = (versions, fingerprint(contents))

    def digest(self, key: Key) -> str | None:
        """As of `follow`, for a Function that restarts on a change."""
        known = self._digests.get(key)
        return known[1] if known else None

    def missing_mount(self, function: Function) -> Problem | None:
        """A pod that waits for a volume says so only in its Events."""
        namespace = function.metadata.namespace
        for kind, name, _, is_optional, field in inputs_of(function):
            if field and not (is_optional or self._caches[kind].version(namespace, name)):
                message = f"{field}: there is no {kind.name} {name!r}; create it"
                return Problem(Reason(f"{kind.name}NotFound"), message, transient=True)
        return None

    def _content(self, kind: Kind, namespace: str, name: str) -> object:
        if not (name and (stored := self._kube.get(kind, namespace, name))):
            return None
        # With the UID in it, those who can read only pods cannot test guesses against the digest.
        return stored["metadata"]["uid"], stored.get("data"), stored.get("binaryData")
