"""Which activators are ready, as the controller and the activators themselves see it."""

from collections.abc import Callable

from reconciler.api.labels import ACTIVATOR_MANAGER, SLICE_MANAGED_BY
from reconciler.api.model import Json
from reconciler.kube.cache import Cache, name_of
from reconciler.kube.client import Kube
from reconciler.kube.informer import Informer
from reconciler.kube.kinds import POD

ACTIVATOR = "gitfn.dev/activator"
"""A label: `serving` on an activator's pod, and `closing` on the one that precedes an uninstall.

While that one exists, nothing sleeps. Pods with any other value do not count.
"""
ACTIVATOR_SLICES = f"{SLICE_MANAGED_BY}={ACTIVATOR_MANAGER}"
"""A label selector for the EndpointSlices that lead to them."""


class Activators:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.ready: dict[str, list[str]] = {}
        """The addresses of each pod. It is replaced, not changed, so any thread may read it."""
        self.labels: list[dict[str, str]] = []
        """Those of each ready pod."""
        self.is_closing = False
        self.absent_since: float | None = clock()
        self.on_change: Callable[[], None] = lambda: None
        self._pods: dict[str, Json] = {}

    def informer(self, kube: Kube, namespace: str) -> Informer:
        return Informer(kube, POD, Cache(_trimmed, self._changed), namespace, ACTIVATOR)

    @property
    def addresses(self) -> set[str]:
        return {address for addresses in self.ready.values() for address in addresses}

    def addresses_of(self, pod: str) -> set[str]:
        """Whether it is ready or not."""
        return set(self._pods.get(pod, {}).get("addresses", ()))

    def _changed(self, old: Json | None, new: Json | None) -> None:
        _, name = name_of(new or old or {})
        others = {each: pod for each, pod in self._pods.items() if each != name}
        self._pods = others | {name: new} if new else others
        ready = {name: pod["addresses"] for name, pod in self._pods.items() if pod["serves"]}
        is_closing = any(pod["closes"] for pod in self._pods.values())
        labels = [self._pods[name]["labels"] for name in sorted(ready)]
        if (ready, labels, is_closing) != (self.ready, self.labels, self.is_closing):
            self.absent_since = None if ready else self.absent_since or self._clock()
            self.labels, self.ready, self.is_closing = labels, ready, is_closing
            self.on_change()


def _trimmed(pod: Json) -> Json:
    metadata, status = pod["metadata"], pod.get("status", {})
    role = metadata["labels"][ACTIVATOR]
    conditions = {each["type"]: each["status"] for each in status.get("conditions", ())}
    is_ready = conditions.get("Ready") == "True" and "deletionTimestamp" not in metadata
    return {
        "metadata": {field: metadata[field] for field in ("name", "namespace", "resourceVersion")},
        "labels": metadata["labels"],
        "addresses": [each["ip"] for each in status.get("podIPs", ())],
        "serves": role == "serving" and is_ready,
        "closes": role == "closing",
    }
