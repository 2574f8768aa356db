"""Whether the Secrets and ConfigMaps of a Function's pods exist, and whether they have changed."""

from collections.abc import Collection

from reconciler.api.function.spec import Function
from reconciler.api.model import fingerprint
from reconciler.api.reasons import Reason
from reconciler.cluster.pod.inputs import config_maps_used, inputs_of
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, Problem
from reconciler.kube.client import Kube
from reconciler.kube.kinds import CONFIG_MAP, SECRET, Kind

_Used = tuple[tuple[Kind, str], ...]


class Configuration:
    def __init__(self, kube: Kube, watches: Watches) -> None:
        self._kube = kube
        self._watches = watches
        self._caches = {SECRET: watches.secrets, CONFIG_MAP: watches.config_maps}
        # By what is used: a hash of the resource versions, and the digest that was taken at those.
        self._digests: dict[Key, dict[_Used, tuple[str, str]]] = {}

    def follow(self, key: Key, specs: Collection[Function]) -> None:
        names = {name for each in specs for name in config_maps_used(each)}
        self._watches.config_map_uses.replace(key, [(key.namespace, name) for name in names])
        if known := self._digests.pop(key, None):
            wanted = {used: known[used] for used in map(_used_by, specs) if used in known}
            self._digests |= {key: wanted} if wanted else {}

    def digest(self, function: Function) -> str | None:
        """Of the content of what it uses, for a Function that restarts on a change."""
        if not (function.spec.rollout and function.spec.rollout.restart_on_change):
            return None
        key, used = Key.of(function), _used_by(function)
        known = self._digests.setdefault(key, {})
        versions = fingerprint(
            [self._caches[kind].version(key.namespace, name) for kind, name in used]
        )
        if used not in known or known[used][0] != versions:
            contents = [self._content(kind, key.namespace, name) for kind, name in used]
            known[used] = (versions, fingerprint(contents))
        return known[used][1]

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


def _used_by(function: Function) -> _Used:
    return tuple(sorted({(each.kind, each.name) for each in inputs_of(function)}))
