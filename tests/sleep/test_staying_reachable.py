"""A Function sleeps only while it can be woken, and calls survive what happens to it meanwhile."""

import pytest

from reconciler.cluster.pod.inputs import needs_of
from tests.backup import as_new
from tests.chart.helm import named, render
from tests.e2e.functions import secret
from tests.kube import FUNCTION, NAMESPACE, SECRET, SERVICE_ACCOUNT
from tests.sleep.callers import calling, echo_handler, echoed
from tests.sleep.harness import RuntimeNode, SleepingApp
from tests.waiting import eventually

CLAIM, QUOTA = ("v1", "PersistentVolumeClaim"), ("v1", "ResourceQuota")


def manifest(kind, name, **fields):
    return {"apiVersion": kind[0], "kind": kind[1], "metadata": {"name": name}, **fields}


def wait_for_warning(app, text):
    def warns():
        assert text in app.condition("ConfigurationReady")["message"]
        return True

    eventually(warns)


def test_what_a_pod_needs():
    items = [{"key": "k", "path": "p"}]
    pod = {
        "serviceAccountName": "orders",
        "imagePullSecrets": [{"name": "pull"}],
        "initContainers": [{"envFrom": [{"configMapRef": {"name": "build"}}]}],
        "containers": [
            {
                "env": [
                    {"name": "A", "value": "a"},
                    {"name": "B", "valueFrom": {"secretKeyRef": {"name": "db", "key": "url"}}},
                    {"name": "C", "valueFrom": {"configMapKeyRef": {"name": "flags", "key": "c"}}},
                    {"name": "D", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
                ],
                "envFrom": [
                    {"secretRef": {"name": "all"}},
                    {"secretRef": {"name": "spare", "optional": True}},
                ],
            }
        ],
        "volumes": [
            {"emptyDir": {}},
            {"secret": {"secretName": "tls", "items": items}},
            {"configMap": {"name": "spare", "items": items, "optional": True}},
            {"projected": {"sources": [{"configMap": {"name": "ca", "items": items}}]}},
            {"persistentVolumeClaim": {"claimName": "data"}},
            {"csi": {"nodePublishSecretRef": {"name": "vault"}}},
        ],
    }

    assert {(each.kind.name, each.name, *each.keys) for each in needs_of(pod)} == {
        *(("Secret", name) for name in ("pull", "all", "vault")),
        *[("Secret", "db", "url"), ("Secret", "tls", "k")],
        *[("ConfigMap", "build"), ("ConfigMap", "flags", "c"), ("ConfigMap", "ca", "k")],
        *[("ServiceAccount", "orders"), ("PersistentVolumeClaim", "data")],
    }
    assert needs_of({"serviceAccountName": "default", "containers": []}) == []


def test_it_stays_awake_or_is_woken_while_a_new_pod_would_lack_something(cluster, kube, namespace):
    cluster.activator(), cluster.controller()
    size = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    orders = cluster.function(
        echo_handler(),
        serviceAccountName="orders",
        env=[{"name": "URL", "valueFrom": {"secretKeyRef": {"name": "db", "key": "url"}}}],
        volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
        volumeMounts=[{"name": "data", "mountPath": "/data"}],
    )
    orders.wait_for_condition("Ready", reason="Serving")

    for lack, remedy in [
        ("there is no ServiceAccount 'orders'", manifest(SERVICE_ACCOUNT, "orders")),
        ("there is no Secret 'db'", secret("db", {"address": "CANARY"})),
        ("the Secret 'db' has no key 'url'", secret("db", {"url": "CANARY"})),
        ("there is no PersistentVolumeClaim 'data'", manifest(CLAIM, "data", spec=size)),
    ]:
        wait_for_warning(orders, f"it does not sleep: {lack}, which a new pod needs")
        assert orders.activator_slice() is None
        kube.apply(remedy, namespace)
    orders.asleep()

    cluster.node.is_open.clear()
    kube.delete(*SECRET, "db", namespace)
    wait_for_warning(orders, "there is no Secret 'db'")
    orders.wait_for_condition("Ready", "Unknown")
    kube.create(secret("db", {"url": "CANARY"}), namespace)
    kube.delete(*CLAIM, "data", namespace)
    wait_for_warning(orders, "the PersistentVolumeClaim 'data' is being deleted")
    assert orders.deployment()["spec"]["replicas"] == 1


@pytest.mark.parametrize("cause", ["PodSecurity", "exceeded quota", None])
def test_it_stays_awake_if_the_cluster_would_refuse_its_next_pod(cluster, kube, namespace, cause):
    """With no cause the quota is only full, and has room again once the pod has stopped."""
    cluster.activator(), cluster.controller()
    as_root = {"runAsNonRoot": False}
    orders = cluster.function(echo_handler(), sleepAfter="1h", containerSecurityContext=as_root)
    orders.wait_for_condition("Ready", reason="Serving")

    if cause == "PodSecurity":
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        kube.patch(*NAMESPACE, namespace, None, {"metadata": {"labels": labels}})
    else:
        hard = {"pods": "0" if cause else "1"}
        kube.create(manifest(QUOTA, "few", spec={"hard": hard}), namespace)
        status = {"status": {"hard": hard, "used": {"pods": "1"}}}
        kube.patch(*QUOTA, "few", namespace, status, subresource="status")
    orders.edit(sleepAfter="1s")

    if cause:
        wait_for_warning(orders, "it does not sleep: the cluster refuses its pods")
        assert cause in orders.condition("ConfigurationReady")["message"]
        assert (len(orders.pods()), orders.activator_slice()) == (1, None)
    else:
        orders.asleep()


def test_no_call_fails_when_a_sleeping_function_is_taken_over(cluster, kube, namespace):
    activator, _ = cluster.activator(), cluster.controller()
    orders = cluster.function(echo_handler()).asleep()
    port = orders.port
    again = as_new(FUNCTION, orders.get())
    again["spec"]["sleepAfter"] = "1h"
    kube.delete(*FUNCTION, "orders", namespace, propagationPolicy="Orphan")
    eventually(lambda: orders.get() is None)
    cluster.node.is_open.clear()

    with calling(activator.host, port, 1) as (early,):
        eventually(lambda: activator.metric("gitfn_wakes_total"))
        kube.create(again, namespace)
        activator.wait_for_log("cannot wake")
        cluster.node.is_open.set()

    assert early.result() == echoed(1)
    eventually(lambda: not orders.listed_activators)
    assert orders.port == port
    assert orders.call_through(activator) == echoed(2)


def upgrade_hooks(cluster, **values):
    objects = render(cluster.home, cluster.plane.kubeconfig, **values)
    return [
        each
        for kind in objects.values()
        for each in kind
        if "upgrade" in each["metadata"].get("annotations", {}).get("helm.sh/hook", "")
    ]


def install_activator(kube, home, **values):
    deployment = named(render(home, **values), "Deployment", "gitfn-activator")
    deployment["spec"]["replicas"] = 0
    kube.apply(deployment)


def test_only_an_upgrade_that_takes_a_namespace_away_has_a_hook(cluster, kube, namespace):
    def grants(**values):
        hooks = upgrade_hooks(cluster, **values)
        assert [each["kind"] for each in hooks].count("Job") == bool(hooks)
        return [each["metadata"].get("namespace") for each in hooks if "rules" in each]

    assert grants(watchNamespaces=[namespace]) == []
    install_activator(kube, cluster.home)
    assert grants() == []
    assert grants(activator={"namespaces": [namespace]}) == [None]
    install_activator(kube, cluster.home, watchNamespaces=[namespace, "default", "deleted"])
    assert grants() == grants(watchNamespaces=[namespace, "default", "new"]) == []
    assert grants(watchNamespaces=["default"]) == [namespace]


def test_the_hook_wakes_the_namespace_that_leaves_and_no_other(
    new_cluster, kube, namespace, tmp_path
):
    other = kube.new_namespace()
    cluster = new_cluster(watchNamespaces=[namespace, other])
    cluster.enter_context(RuntimeNode(kube, other, tmp_path))
    cluster.activator(), cluster.controller()
    leaving, staying = (
        cluster.function(echo_handler()),
        SleepingApp(kube, other, "orders", cluster.repository),
    )
    staying.create(staying.source, sleepAfter="1s")
    leaving.asleep().edit(sleepAfter="1h")
    generation = staying.asleep().deployment()["metadata"]["generation"]
    install_activator(kube, cluster.home, watchNamespaces=[namespace, other])
    (job,) = (it for it in upgrade_hooks(cluster, watchNamespaces=[other]) if it["kind"] == "Job")

    cluster.run_hook(job)

    assert (len(leaving.pods()), leaving.listed_activators) == (1, set())
    assert staying.deployment()["metadata"]["generation"] == generation
    assert staying.listed_activators
