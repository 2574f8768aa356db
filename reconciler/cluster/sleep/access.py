"""Who can call a sleeping Function. Every function here is pure.

Its calls reach it from the activator, so its own NetworkPolicies never see the caller. Those of the
activator must then admit nobody else to its port. The chart's policies include an empty one, the
ports policy, in which the controller admits each Function's callers to that Function's port.
"""

import json
from collections.abc import Mapping

from reconciler.api.labels import label
from reconciler.api.model import Json
from reconciler.api.runtimes import PORT
from reconciler.cluster.sleep.network_policies import (
    ANYONE,
    NAMESPACE_NAME,
    Peers,
    Pod,
    admitted,
    covers,
    includes,
    isolating,
    peers_of,
    ports_of,
)
from reconciler.cluster.sleep.render import PORTS

PORTS_POLICY, FORMAT_VERSION = "gitfn.dev/activator-ports", "1"
"""The label of the ports policy."""


def is_ports_policy(policy: Json, activators_namespace: str | None) -> bool:
    is_there: bool = policy["metadata"]["namespace"] == activators_namespace
    return is_there and label(policy, PORTS_POLICY) == FORMAT_VERSION


def callers_of(policies: list[Json], function: Pod) -> Peers:
    return admitted(policies, function, range(PORT, PORT + 1))


def why_not_asleep(policies: list[Json], function: Pod, activator: Pod) -> str | None:
    """Why calls must not pass through this activator: it would let others in, or be shut out."""
    callers = callers_of(policies, function)
    ours = [each for each in policies if is_ports_policy(each, activator.namespace)]
    # Whom the other policies admit to the activator, whatever the controller writes.
    others = admitted(
        [with_callers(each, {}) if each in ours else each for each in policies], activator, PORTS
    )
    names = ", ".join(sorted(each["metadata"]["name"] for each in isolating(policies, function)))
    ports = f"ports {PORTS[0]} to {PORTS[-1]}"
    if not covers(callers, others):
        remedy = (
            f"narrow the policies in {activator.namespace} that admit to its {ports}"
            if ours
            else "set the chart's networkPolicy.enabled"
        )
        return (
            f"the activator would let in callers whom its NetworkPolicies ({names}) shut out; "
            f"{remedy}"
        )
    if not includes(callers, activator):
        return (
            f"its NetworkPolicies ({names}) do not admit the activator; admit its pods on port "
            f"{PORT}, from the namespace with {NAMESPACE_NAME}={activator.namespace}"
        )
    if not (ours or others):
        return (
            f"the NetworkPolicies in {activator.namespace} admit nobody to the activator's "
            f"{ports}; set the chart's networkPolicy.enabled"
        )
    return None


def callers_by_port(ports_policy: Json) -> dict[int, Peers]:
    callers: dict[int, Peers] = {}
    for rule in ports_policy["spec"].get("ingress", ()):
        peers = peers_of(rule, ports_policy["metadata"]["namespace"])
        for ports in ports_of(rule):
            callers |= {port: callers.get(port, peers) | peers for port in ports}
    return callers


def with_callers(ports_policy: Json, callers: Mapping[int, Peers]) -> Json:
    """The ports policy with these rules and no others. Ports with the same callers share a rule."""
    ports: dict[Peers, list[Json]] = {}
    for port, peers in sorted(callers.items()):
        ports.setdefault(peers, []).append({"protocol": "TCP", "port": port})
    rules = [
        {"ports": each} | ({} if peers == ANYONE else {"from": [*map(json.loads, sorted(peers))]})
        for peers, each in ports.items()
        if peers  # an empty `from` would admit anyone
    ]
    return {**ports_policy, "spec": {**ports_policy["spec"], "ingress": rules}}
