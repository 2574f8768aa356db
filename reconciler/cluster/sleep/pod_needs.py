"""Whether all that a new pod would need exists. A running pod does not notice what is missing."""

import re
from functools import partial
from http import HTTPStatus

from reconciler.api.function.spec import Function
from reconciler.api.kubernetes.resources import parse_quantity
from reconciler.api.labels import child_metadata, is_managed
from reconciler.api.model import Json
from reconciler.cluster.pod.inputs import PodInput, needs_of
from reconciler.cluster.serving.diagnosis import refusal_of_pods
from reconciler.cluster.watching.uses import Uses
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key
from reconciler.kube.cache import Name, name_of, version_of
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import CLAIM, CONFIG_MAP, POD, SECRET, SERVICE_ACCOUNT, Kind


class PodNeeds:
    def __init__(self, kube: Kube, watches: Watches) -> None:
        self._kube = kube
        self._watches = watches
        self._caches = {
            SECRET: watches.secrets,
            CONFIG_MAP: watches.config_maps,
            CLAIM: watches.claims,
            SERVICE_ACCOUNT: watches.service_accounts,
        }
        self._uses = {kind: Uses() for kind in self._caches}
        # The names of each object's keys, with the resource version at which they were read.
        self._keys: dict[tuple[Kind, Name], tuple[int, set[str]]] = {}
        for kind in self._caches:
            watches.listen(kind, partial(self._changed, kind))

    def follow(self, key: Key, pod_spec: Json) -> None:
        """Give the Function a pass whenever something changes that such a pod needs."""
        self._follow(key, needs_of(pod_spec))

    def missing(self, namespace: str, pod_spec: Json) -> str | None:
        """The first thing that such a pod lacks."""
        causes = (self._why_missing(namespace, need) for need in needs_of(pod_spec))
        return next(filter(None, causes), None)

    def forget(self, key: Key) -> None:
        self._follow(key, [])

    def _follow(self, key: Key, needs: list[PodInput]) -> None:
        for kind, uses in self._uses.items():
            names = [(key.namespace, need.name) for need in needs if need.kind is kind]
            for unused in uses.replace(key, names):
                self._keys.pop((kind, unused), None)

    def _why_missing(self, namespace: str, need: PodInput) -> str | None:
        what, known = f"{need.kind.name} {need.name!r}", self._caches[need.kind]
        if (found := known.get(namespace, need.name)) is None:
            return f"there is no {what}"
        # A claim lasts only for as long as a pod uses it.
        if "deletionTimestamp" in found["metadata"]:
            return f"the {what} is being deleted"
        # Bundles are large, and never change.
        if need.keys and not is_managed(found):
            present = self._keys_of(need.kind, found)
            if absent := [each for each in need.keys if each not in present]:
                return f"the {what} has no key {absent[0]!r}"
        return None

    def _keys_of(self, kind: Kind, found: Json) -> set[str]:
        name, version = name_of(found), version_of(found)
        if (known := self._keys.get((kind, name))) and known[0] == version:
            return known[1]
        stored = self._kube.get(kind, *name) or {}
        keys = {*stored.get("data", ()), *stored.get("binaryData", ())}
        self._keys[kind, name] = version, keys
        return keys

    def _changed(self, kind: Kind, old: Json | None, new: Json | None) -> None:
        for key in self._uses[kind].users(name_of(new or old or {})):
            self._watches.enqueue(key)


_QUOTA = re.compile(r"exceeded quota: .*, used: (\S+), limited: (\S+)")


def refusal_of_new_pod(kube: Kube, function: Function, template: Json) -> str | None:
    """What Pod Security, a quota, a webhook or the like has against one. Raises ApiError."""
    name = f"{function.metadata.name[:55]}-dry-run"
    metadata = template["metadata"] | child_metadata(function, name, template["metadata"]["labels"])
    pod = {"metadata": metadata, "spec": template["spec"]}
    try:
        kube.request("POST", POD.path(function.metadata.namespace), pod, query={"dryRun": "All"})
    except ApiError as error:
        is_verdict = error.may_relent or error.status == HTTPStatus.UNPROCESSABLE_ENTITY
        if error.is_namespace_terminating or not is_verdict:
            raise
        return None if _fits_once_stopped(str(error)) else refusal_of_pods(str(error))
    return None


def _fits_once_stopped(refusal: str) -> bool:
    """A quota that is only full counts the running pods, and has room again when they stop."""
    if not (match := _QUOTA.search(refusal)):
        return False
    used, limits = (dict(re.findall(r"([^,=]+)=([^,]+)", text)) for text in match.groups())
    return all(parse_quantity(used[name]) <= parse_quantity(limits[name]) for name in used)
