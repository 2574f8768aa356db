"""Sleep opens a Function to nobody whom its NetworkPolicies shut out."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reconciler.cluster.sleep import access
from reconciler.cluster.sleep.activator_policy import ActivatorPolicy
from reconciler.cluster.sleep.network_policies import ANYONE, Pod
from tests.chart.helm import controller_pod, named, render
from tests.chart.traffic import may_enter
from tests.sleep.callers import echo_handler
from tests.waiting import eventually

NETWORK_POLICY = ("networking.k8s.io/v1", "NetworkPolicy")
HOME, PORT = "gitfn-system", 16007
ORDERS = Pod("shop", {"app": "orders"})
ACTIVATOR = Pod(HOME, {"app": "activator"})
CALLERS = [Pod(space, {"app": app}) for space in ("shop", "mail", HOME) for app in ("web", "job")]


def inside(namespace):
    return {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}}}


def policy(namespace, *rules, name="limits", labels=None, **spec):
    return {
        "apiVersion": NETWORK_POLICY[0],
        "kind": NETWORK_POLICY[1],
        "metadata": {"name": name, "namespace": namespace, "labels": labels or {}},
        "spec": {"podSelector": {}, "policyTypes": ["Ingress"], "ingress": list(rules), **spec},
    }


def admitting(*peers, **port):
    return {"from": list(peers)} | ({"ports": [port]} if port else {})


NEIGHBOURS, WEB = {"podSelector": {}}, {"podSelector": {"matchLabels": {"app": "web"}}}
NOT_PUBLIC = {"matchExpressions": [{"key": "public", "operator": "DoesNotExist"}]}
CLOSED = policy("shop", admitting(NEIGHBOURS, inside(HOME)))
PORTS_POLICY = policy(HOME, name="ports", labels={access.PORTS_POLICY: "1"})
LETS_IN, SHUT_OUT = "would let in callers", "do not admit the activator"


@pytest.mark.parametrize(
    ("policies", "why"),
    [
        ([], None),
        ([policy("mail")], None),
        ([policy("shop", policyTypes=["Egress"])], None),
        ([policy("shop", podSelector={"matchLabels": {"app": "web"}})], None),
        ([policy("shop"), policy("shop", {"ports": [{"port": 8000, "endPort": 9000}]})], None),
        ([CLOSED], f"{LETS_IN} whom its NetworkPolicies (limits) shut out; set the chart's"),
        ([policy("shop", {"ports": [{"port": 9090}, {"port": "http"}]})], LETS_IN),
        ([policy("shop", {"ports": [{"protocol": "UDP"}]})], LETS_IN),
        ([CLOSED, PORTS_POLICY], None),
        ([CLOSED, PORTS_POLICY | {"spec": policy(HOME, {})["spec"]}], None),
        ([CLOSED, policy("shop", name="ports", labels={access.PORTS_POLICY: "1"})], LETS_IN),
        ([CLOSED, PORTS_POLICY, policy(HOME, admitting(inside("mail"), port=8081))], None),
        ([CLOSED, PORTS_POLICY, policy(HOME, admitting(inside("mail")))], "narrow the policies"),
        ([CLOSED, policy(HOME, admitting(inside("shop")))], None),
        (
            [policy("shop", admitting({"namespaceSelector": {}})), policy(HOME, admitting(WEB))],
            None,
        ),
        ([policy("shop", admitting(WEB, inside(HOME))), policy(HOME, admitting(NEIGHBOURS))], None),
        ([policy("shop", admitting(WEB)), policy(HOME, admitting(WEB))], LETS_IN),
        ([policy("shop", admitting(NEIGHBOURS)), PORTS_POLICY], SHUT_OUT),
        ([policy("shop", admitting({"namespaceSelector": NOT_PUBLIC})), PORTS_POLICY], SHUT_OUT),
        ([policy("shop", admitting({"ipBlock": {"cidr": "10.0.0.0/8"}})), PORTS_POLICY], SHUT_OUT),
        ([policy(HOME)], "admit nobody to the activator's ports"),
    ],
)
def test_which_policies_keep_a_function_awake(policies, why):
    said = access.why_not_asleep(policies, ORDERS, ACTIVATOR)

    assert why in said if why else said is None


def asleep(policies, ports_policy, function):
    """The policies once the controller has given the Function its port."""
    callers = {PORT: access.callers_of(policies, function)}
    return [access.with_callers(it, callers) if it is ports_policy else it for it in policies]


PEERS = st.sampled_from(
    [NEIGHBOURS, WEB, {"namespaceSelector": {}}, inside(HOME), inside("shop"), inside("mail") | WEB]
)
PORTS = st.sampled_from([{}, {"port": 8080}, {"port": 8081}, {"port": 16000, "endPort": 31999}])
RULES = st.builds(lambda peers, port: admitting(*peers, **port), st.lists(PEERS, max_size=3), PORTS)
POLICIES = st.builds(
    lambda namespace, rules: policy(namespace, *rules),
    st.sampled_from(["shop", HOME]),
    st.lists(RULES, max_size=2),
)


@settings(max_examples=300, derandomize=True)
@given(st.lists(POLICIES, max_size=3), st.booleans())
def test_whoever_reaches_a_sleeping_function_could_have_called_it_awake(policies, has_ports_policy):
    policies = policies + [PORTS_POLICY] * has_ports_policy
    if access.why_not_asleep(policies, ORDERS, ACTIVATOR):
        return
    policies = asleep(policies, PORTS_POLICY, ORDERS)

    awake = [it for it in CALLERS if may_enter(policies, it, ORDERS, 8080)]
    sleeping = [it for it in CALLERS if may_enter(policies, it, ACTIVATOR, PORT)]
    assert sleeping == awake if has_ports_policy else all(it in awake for it in sleeping)
    assert may_enter(policies, ACTIVATOR, ORDERS, 8080)


def test_under_the_charts_policies_it_sleeps_and_stays_closed_to_other_namespaces():
    objects = render(watchNamespaces=["shop", "mail"], networkPolicy={"enabled": True})
    activator = Pod(HOME, controller_pod(objects, "gitfn-activator")["metadata"]["labels"])
    function = Pod(
        "shop",
        {
            "serverless.kyma-project.io/managed-by": "function-controller",
            "serverless.kyma-project.io/resource": "deployment",
        },
    )
    ports_policy = named(objects, "NetworkPolicy", "gitfn-activator-ports")

    policies = asleep(objects["NetworkPolicy"], ports_policy, function)

    assert access.why_not_asleep(policies, function, activator) is None
    reaching = {it.namespace for it in CALLERS if may_enter(policies, it, activator, PORT)}
    assert reaching == {"shop"}
    assert not any(may_enter(policies, it, activator, PORT + 1) for it in CALLERS)


def test_an_upgrade_keeps_a_rule_for_all_ports_until_the_controller_replaces_it(
    control_plane, kube, namespace
):
    def rules():
        objects = render(namespace, control_plane.kubeconfig, networkPolicy={"enabled": True})
        return named(objects, "NetworkPolicy", "gitfn-activator-ports")["spec"].get("ingress")

    metrics = admitting(NEIGHBOURS, protocol="TCP", port=8081)
    calls = admitting(inside("shop"), protocol="TCP", port=16000, endPort=31999)

    kube.apply(policy(namespace, metrics, calls, name="gitfn-activator"))
    assert rules() == [calls]
    kube.apply(policy(namespace, metrics, name="gitfn-activator"))
    assert rules() is None


def test_one_write_restores_the_rules_of_all_sleepers():
    """Helm 3 removes them in the first upgrade whose chart no longer has a rule for all ports."""
    listeners, written = [], []

    def store(ports_policy):
        listeners[0](None, ports_policy)

    kube = SimpleNamespace(replace=lambda _, it: written.append(it) or it)
    watches = SimpleNamespace(
        own_namespace=HOME,
        listen=lambda _, listener: listeners.append(listener),
        network_policies=SimpleNamespace(wrote=store),
    )
    keeper = ActivatorPolicy(kube, watches, SimpleNamespace(is_taken=bool), lambda _: None)
    template = {"metadata": {"labels": ORDERS.labels}}
    deployment = {"metadata": {"namespace": "shop"}, "spec": {"template": template}}
    whole = access.with_callers(PORTS_POLICY, dict.fromkeys(range(PORT, PORT + 3), ANYONE))

    for found in (whole, PORTS_POLICY):
        store(found)
        for port in range(PORT, PORT + 3):
            keeper.admit(deployment, port)

    assert written == [whole]


def test_the_controller_follows_the_policies_of_a_sleeping_function(new_cluster, kube, namespace):
    cluster = new_cluster(networkPolicy={"enabled": True})
    home = cluster.home
    cluster.activator(), cluster.controller()
    orders = cluster.function(echo_handler()).asleep()
    activator = Pod(home, controller_pod(cluster.objects, "gitfn-activator")["metadata"]["labels"])
    web, job, stranger = Pod(namespace, {"app": "web"}), Pod(namespace, {}), Pod("mail", {})

    def reaching():
        policies = kube.list(*NETWORK_POLICY, home)
        port = orders.port
        return [it for it in (web, job, stranger) if may_enter(policies, it, activator, port)]

    kube.apply(policy(namespace, admitting(NEIGHBOURS, inside(home))))
    orders.wait_for_condition("Ready", reason="Serving")
    assert "NetworkPolicies (limits) shut out" in orders.condition("ConfigurationReady")["message"]
    eventually(lambda: orders.activator_slice() is None)

    ports_policy = named(cluster.objects, "NetworkPolicy", "gitfn-activator-ports")
    kube.create(ports_policy)
    orders.asleep()
    assert reaching() == [web, job]

    kube.apply(policy(namespace, admitting(WEB, inside(home))))
    eventually(lambda: reaching() == [web])
    kube.patch(*NETWORK_POLICY, "gitfn-activator-ports", home, {"spec": {"ingress": [{}]}})
    eventually(lambda: reaching() == [web])
    assert len(cluster.node.servers) == 2
    assert [each for each in cluster.requests("gitfn") if each.code in (403, 422)] == []
