"""Applies NetworkPolicies, which the test cluster does not. A pod is (namespace, labels)."""


def may_enter(policies, caller, callee, port):
    return _allows(policies, "Ingress", callee, caller, port)


def may_leave(policies, caller, callee, port):
    return _allows(policies, "Egress", caller, callee, port)


def selects(selector, labels):
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(each["key"]) in each["values"] for each in selector.get("matchExpressions", ())
    )


def _allows(policies, direction, pod, peer, port):
    namespace, labels = pod
    specs = [
        policy["spec"]
        for policy in policies
        if policy["metadata"]["namespace"] == namespace
        and direction in policy["spec"]["policyTypes"]
        and selects(policy["spec"]["podSelector"], labels)
    ]
    rules = [rule for spec in specs for rule in spec.get(direction.lower(), [])]
    return not specs or any(_rule_allows(rule, namespace, peer, port) for rule in rules)


def _rule_allows(rule, own_namespace, peer, port):
    namespace, labels = peer

    def is_peer(entry):
        in_scope = (
            selects(entry["namespaceSelector"], {"kubernetes.io/metadata.name": namespace})
            if "namespaceSelector" in entry
            else namespace == own_namespace
        )
        return in_scope and selects(entry.get("podSelector", {}), labels)

    peers, ports = rule.get("to") or rule.get("from"), rule.get("ports")
    return (not peers or any(map(is_peer, peers))) and (
        not ports or any(it["port"] <= port <= it.get("endPort", it["port"]) for it in ports)
    )
