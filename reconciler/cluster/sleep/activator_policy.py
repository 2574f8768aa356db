"""Follows the NetworkPolicies that bear on sleep, and keeps the activator's ports policy."""

import threading
from collections.abc import Callable

from reconciler.api.model import Json
from reconciler.cluster.sleep import access
from reconciler.cluster.sleep.network_policies import Peers, Pod
from reconciler.cluster.sleep.ports import PortAllocator
from reconciler.cluster.watching.watches import Watches
from reconciler.kube.cache import name_of
from reconciler.kube.client import Kube
from reconciler.kube.kinds import NETWORK_POLICY


class ActivatorPolicy:
    """`on_change` gets the namespace whose Functions a change concerns, or None for all."""

    def __init__(
        self,
        kube: Kube,
        watches: Watches,
        ports: PortAllocator,
        on_change: Callable[[str | None], None],
    ) -> None:
        self._kube = kube
        self._watches = watches
        self._home = watches.own_namespace or ""
        self._ports = ports
        self._on_change = on_change
        # By namespace and name. The inner dicts are replaced, not changed, since passes read them.
        self._policies: dict[str, dict[str, Json]] = {}
        # The ports policy, and whom it admits to each port.
        self._live: tuple[Json, dict[int, Peers]] | None = None
        # Whom it should admit. One write then restores all the rules that an upgrade has removed.
        self._wanted: dict[int, Peers] = {}
        self._last_written: dict[int, Peers] | None = None
        self._writing = threading.Lock()
        watches.listen(NETWORK_POLICY, self._changed)

    def obstacle(self, deployment: Json) -> str | None:
        """Why the policies do not let this Deployment's Function sleep."""
        pod = _pod_of(deployment)
        policies = self._of(pod.namespace, self._home)
        activators = (Pod(self._home, labels) for labels in self._watches.activators.labels)
        reasons = (access.why_not_asleep(policies, pod, each) for each in activators)
        return next(filter(None, reasons), None)

    def admit(self, deployment: Json, port: int) -> None:
        """Admit the Deployment's callers, and nobody else, to this port. Raises ApiError."""
        pod = _pod_of(deployment)
        self._wanted[port] = callers = access.callers_of(self._of(pod.namespace), pod)
        with self._writing:
            if (live := self._live) is None or live[1].get(port, frozenset()) == callers:
                return
            policy, before = live
            self._last_written = {
                each: peers
                for each, peers in (before | self._wanted).items()
                if peers and self._ports.is_taken(each)
            }
            wanted = access.with_callers(policy, self._last_written)
            self._watches.network_policies.wrote(self._kube.replace(NETWORK_POLICY, wanted))

    def _of(self, *namespaces: str) -> list[Json]:
        return [each for it in set(namespaces) for each in self._policies.get(it, {}).values()]

    def _changed(self, old: Json | None, new: Json | None) -> None:
        either = new or old or {}
        namespace, name = name_of(either)
        is_own_write = False
        if new and access.is_ports_policy(new, self._home):
            callers = access.callers_by_port(new)
            is_own_write = self._live is not None and callers == self._last_written
            self._live = new, callers
        elif old and access.is_ports_policy(old, self._home):
            self._live = None
        known = {each: it for each, it in self._policies.get(namespace, {}).items() if each != name}
        if known := known | {name: new} if new else known:
            self._policies[namespace] = known
        else:
            self._policies.pop(namespace, None)
        if not is_own_write:
            self._on_change(None if namespace == self._home else namespace)


def _pod_of(deployment: Json) -> Pod:
    labels = deployment["spec"]["template"]["metadata"]["labels"]
    return Pod(deployment["metadata"]["namespace"], labels)
