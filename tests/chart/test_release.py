"""Installing, upgrading and removing the chart, on a real API server."""

import shutil

import pytest
import yaml

from tests.chart.helm import CHART, HelmError, controller_environment, controller_pod, helm, render
from tests.e2e.functions import Function, answering, git_source, wait_for
from tests.e2e.release import RESTRICTED
from tests.e2e.webhooks import Webhook
from tests.kube import CRD, CRON_JOB, DEPLOYMENT, FUNCTION
from tests.servers.control_plane import ControlPlane
from tests.servers.controller import Controller

FUNCTIONS = "functions.serverless.kyma-project.io"
RBAC = ("ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding")


def test_crds_are_taken_over_updated_and_kept(tmp_path):
    """The CRD starts as another release's, as Kyma's is, and with an older schema."""
    older = shutil.copytree(CHART, tmp_path / "older")
    path = older / "templates" / "crds" / "functions.yaml"
    crd = yaml.safe_load(path.read_text())
    del spec_fields(crd)["suspend"]
    path.write_text(yaml.safe_dump(crd))

    with ControlPlane(tmp_path / "plane", crds=False) as plane:
        kube = plane.kube

        def install(name, chart, *flags):
            where = ["--namespace", name, "--create-namespace"]
            helm("upgrade", "--install", name, chart, *where, *flags, kubeconfig=plane.kubeconfig)

        install("other", older)
        wait_for(lambda: kube.get(*CRD, FUNCTIONS)["status"].get("conditions"))
        with pytest.raises(HelmError, match="ownership"):
            install("gitfn", CHART)
        install("gitfn", older, "--take-ownership", "--force-conflicts")
        function = Function(kube, "default", "orders").create({"inline": {"source": "pass"}})
        assert "suspend" not in spec_fields(kube.get(*CRD, FUNCTIONS))

        install("gitfn", CHART)
        assert "suspend" in spec_fields(kube.get(*CRD, FUNCTIONS))

        # The hook that wakes all Functions needs a node.
        helm(
            "uninstall", "gitfn", "--namespace", "gitfn", "--no-hooks", kubeconfig=plane.kubeconfig
        )
        assert kube.list(*DEPLOYMENT, "gitfn") == []
        assert [each["metadata"].get("deletionTimestamp") for each in kube.list(*CRD)] == [None] * 3
        assert function.get()


def spec_fields(crd):
    schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    return schema["properties"]["spec"]["properties"]


def test_every_object_is_valid_and_the_pod_is_restricted(kube):
    namespace = kube.new_namespace(labels=RESTRICTED)
    objects = render(
        namespace,
        replicas=2,
        watchNamespaces=[namespace],
        ingress={"enabled": True, "host": "a.example.com", "className": "a", "tlsSecretName": "a"},
        networkPolicy={"enabled": True},
        store={"volume": {"persistentVolumeClaim": {"claimName": "store"}}},
        imagePullSecrets=[{"name": "pull"}],
        nodeSelector={"pool": "system"},
        tolerations=[{"operator": "Exists"}],
        extraVolumes=[{"name": "ca", "configMap": {"name": "ca"}}],
        extraVolumeMounts=[{"name": "ca", "mountPath": "/ca"}],
    )
    del objects["CustomResourceDefinition"]
    template = controller_pod(objects)
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": template["spec"]}

    for each in (pod, *(each for kind in objects.values() for each in kind)):
        kube.create(each, namespace, dryRun="All", fieldValidation="Strict")

    assert template["spec"]["nodeSelector"] == {"pool": "system"}


@pytest.fixture
def install_rbac(kube):
    """Applies the chart's RBAC for a release in a new namespace."""

    def install(**values):
        home = kube.new_namespace("gitfn")
        objects = render(home, **values)
        for each in (each for kind in RBAC for each in objects[kind]):
            kube.create(each)
        return home, objects

    return install


def test_a_confined_controller_needs_no_more_than_its_roles(
    install_rbac, control_plane, kube, namespace, node, git_server, tmp_path
):
    home, objects = install_rbac(watchNamespaces=[namespace], rollouts={"historyLimit": 1})
    repository = git_server.create("functions")
    first = repository.commit(answering("one"))
    hook = Webhook(kube, home)
    with Controller(
        control_plane,
        tmp_path,
        kubeconfig=control_plane.kubeconfig_for_service_account(home, "gitfn"),
        environment=controller_environment(objects),
    ) as controller:
        function = Function(kube, namespace, "orders").create(
            git_source(repository.url, interval="1h"),
            schedules=[{"name": "daily", "cron": "0 3 * * *"}],
        )
        wait_for(lambda: function.commit == first and kube.list(*CRON_JOB, namespace))
        first_bundle = function.secret_names()

        second = repository.commit(answering("two"))
        assert hook.deliver(controller.url, repository.url) == (200, 1)
        function.edit(schedules=None)
        wait_for(lambda: function.commit == second and not kube.list(*CRON_JOB, namespace))
        wait_for(lambda: function.events() and not function.secret_names() & first_bundle)

        kube.delete(*FUNCTION, "orders", namespace)
        function.create(git_source(repository.url))
        wait_for(lambda: function.commit == second)

    requests = control_plane.requests(f"system:serviceaccount:{home}:gitfn")
    assert requests
    assert [request for request in requests if request.code == 403] == []
    assert len(objects["ClusterRole"]) == 1


@pytest.mark.parametrize("confined", [False, True])
def test_what_the_controller_may_not_do(install_rbac, kube, namespace, confined):
    home, _ = install_rbac(watchNamespaces=[namespace] if confined else [])

    def may(verb, resource, where=namespace, name=""):
        resource, _, subresource = resource.partition("/")
        resource, _, group = resource.partition(".")
        attributes = {"verb": verb, "group": group, "resource": resource, "name": name}
        review = {
            "user": f"system:serviceaccount:{home}:gitfn",
            "resourceAttributes": attributes | {"subresource": subresource, "namespace": where},
        }
        path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        return kube.request("POST", path, {"spec": review})["status"]["allowed"]

    wait_for(lambda: may("update", f"{FUNCTIONS}/status"))
    wait_for(lambda: may("update", "leases.coordination.k8s.io", home, "gitfn"))
    wait_for(lambda: may("update", "configmaps", name="gitfn-known-hosts"))
    assert may("get", "secrets", "kube-system") is not confined
    assert may("get", "namespaces", "kube-system", "kube-system")
    refused = [
        ("create", "functionsets.gitfn.dev"),
        ("update", "environments.gitfn.dev", ""),
        ("update", "pods"),
        ("update", "networkpolicies.networking.k8s.io"),
        ("create", "networkpolicies.networking.k8s.io", home),
        ("create", "pods/exec"),
        ("create", "serviceaccounts/token"),
        ("update", "configmaps", namespace, "other"),
        ("update", "leases.coordination.k8s.io", namespace, "gitfn"),
        ("update", "leases.coordination.k8s.io", home, "other"),
        ("update", "customresourcedefinitions.apiextensions.k8s.io", ""),
    ]
    assert [each for each in refused if may(*each)] == []
