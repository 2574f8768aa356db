"""Whom NetworkPolicies admit to a pod, by Kubernetes' rules."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reconciler.api.model import Json
from reconciler.cluster.budgets.render import selects

NAMESPACE_NAME = "kubernetes.io/metadata.name"

Peers = frozenset[str]
"""Entries of a rule's `from`, as JSON text that means the same in every namespace."""
ANYONE: Peers = frozenset({"{}"})
_EVERY_POD = json.dumps({"namespaceSelector": {}, "podSelector": {}})


class Pod(NamedTuple):
    namespace: str
    labels: Mapping[str, str]


def isolating(policies: Iterable[Json], pod: Pod) -> list[Json]:
    """The policies that limit who may connect to the pod."""
    return [
        policy
        for policy in policies
        if policy["metadata"]["namespace"] == pod.namespace
        and "Ingress" in policy["spec"]["policyTypes"]
        and selects(policy["spec"].get("podSelector", {}), pod.labels)
    ]


def admitted(policies: Iterable[Json], pod: Pod, ports: range) -> Peers:
    """Who may connect to at least one of these TCP ports, none of which has a name."""
    if not (own := isolating(policies, pod)):
        return ANYONE
    peers = frozenset(
        peer
        for policy in own
        for rule in policy["spec"].get("ingress", ())
        if any(each.start < ports.stop and ports.start < each.stop for each in ports_of(rule))
        for peer in peers_of(rule, pod.namespace)
    )
    return ANYONE if peers & ANYONE else peers


def ports_of(rule: Json) -> list[range]:
    """The TCP ports that a rule gives by number."""
    return [
        range(each.get("port", 1), each.get("endPort", each.get("port", 65535)) + 1)
        for each in rule.get("ports") or [{}]
        if each.get("protocol", "TCP") == "TCP" and not isinstance(each.get("port"), str)
    ]


def peers_of(rule: Json, namespace: str) -> Peers:
    """Whom a rule of a policy in this namespace admits."""
    defaults = {
        "namespaceSelector": {"matchLabels": {NAMESPACE_NAME: namespace}},
        "podSelector": {},
    }
    peers = (peer if "ipBlock" in peer else defaults | peer for peer in rule.get("from", ()))
    return frozenset(json.dumps(peer, sort_keys=True) for peer in peers) or ANYONE


def covers(peers: Peers, others: Peers) -> bool:
    """Whether all of `others` are surely among `peers`."""
    return peers == ANYONE or all(
        _EVERY_POD in peers and "podSelector" in json.loads(other) for other in others - peers
    )


def includes(peers: Peers, pod: Pod) -> bool:
    """Whether the pod is surely among them. Of its namespace's labels only the name is known."""
    return peers == ANYONE or any(
        _selects_by_name(peer["namespaceSelector"], pod.namespace)
        and selects(peer["podSelector"], pod.labels)
        for peer in map(json.loads, peers)
        if "ipBlock" not in peer
    )


def _selects_by_name(selector: Json, namespace: str) -> bool:
    keys = {each["key"] for each in selector.get("matchExpressions", ())}
    return keys <= {NAMESPACE_NAME} and selects(selector, {NAMESPACE_NAME: namespace})
