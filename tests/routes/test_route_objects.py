"""Routes on a real API server, with the chart's values and its rights alone."""

import contextlib

import pytest
import structlog

from tests.chart.helm import HelmError, controller_environment, render
from tests.cli.harness import Gitfn, in_namespace
from tests.e2e.functions import Function, git_source, secret
from tests.kube import FUNCTION
from tests.local.harness import inline, saying
from tests.servers.controller import Controller
from tests.servers.node import Node
from tests.servers.traefik import GATEWAY_CRDS, HTTP_ROUTE, INGRESS, Traefik, install_gateway_api
from tests.sets.shop import OnCluster, by_variables, folder
from tests.waiting import eventually

HOST = "api.example.com"
RBAC = ("ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding")
GATEWAY_LOGIN = {"type": "ExtensionRef", "extensionRef": {"group": "a", "kind": "B", "name": "c"}}


class Installation:
    """A controller for the namespaces `shop` and `other`, which may both use HOST."""

    def __init__(self, control_plane, scratch, stack):
        self.kube = control_plane.kube
        self.home, self.shop, self.other = (self.kube.new_namespace() for _ in range(3))
        self.node = stack.enter_context(Node(self.kube, self.shop))
        stack.enter_context(Node(self.kube, self.other))
        self._plane, self._scratch, self._stack = control_plane, scratch, stack
        self._controller = None

    def install(self, **routes):
        routes = {"domain": "fn.test", "hosts": {HOST: [self.shop, self.other]}} | routes
        routes.setdefault("scheme", "" if "tls" in routes else "http")
        values = {"watchNamespaces": [self.shop, self.other], "rollouts": {"probation": "0s"}}
        objects = render(self.home, routes=routes, **values)
        if self._controller:
            self._controller.stop()
        for each in (each for kind in RBAC for each in objects[kind]):
            self.kube.apply(each)
        kubeconfig = self._plane.kubeconfig_for_service_account(self.home, "gitfn")
        environment = controller_environment(objects)
        self._controller = self._stack.enter_context(
            Controller(self._plane, self._scratch, kubeconfig=kubeconfig, environment=environment)
        )

    def create(self, namespace, name, *routes):
        source = inline(saying(name))
        return Function(self.kube, namespace, name).create(source, routes=list(routes))

    def objects(self, function, kind=INGRESS):
        """By host and path."""
        labels = f"serverless.kyma-project.io/function-name={function.name}"
        found = self.kube.list(*kind, function.namespace, labels=labels)
        return {each["metadata"]["annotations"]["gitfn.dev/route"]: each for each in found}

    def writes(self):
        writes = self._plane.writes(f"system:serviceaccount:{self.home}:gitfn")
        return [each for each in writes if each.resource in ("ingresses", "httproutes")]


@pytest.fixture
def chart(control_plane, workload_controllers, tmp_path):
    with contextlib.ExitStack() as stack:
        yield Installation(control_plane, tmp_path, stack)
    structlog.reset_defaults()  # a command that ran here has set them


def test_ingresses_follow_the_spec_and_the_chart(chart, kube):
    tls = {"clusterIssuer": "acme"}
    chart.install(ingressClassName="edge", tls=tls, profiles={"sso": {"example.com/login": "on"}})
    orders = chart.create(chart.shop, "orders")
    orders.wait_for_condition("Ready")
    assert "url" not in orders.status

    pods = [pod["metadata"]["uid"] for pod in orders.pods()]
    orders.edit(routes=[{}, {"host": HOST, "path": "/orders/", "profile": "sso"}])
    orders.sync("with its first routes")
    orders.wait_for_condition("Ready")
    assert [pod["metadata"]["uid"] for pod in orders.pods()] == pods
    own = f"orders.{chart.shop}.fn.test"
    assert orders.status["url"] == f"https://{own}"
    assert set(chart.objects(orders)) == {own, f"{HOST}/orders"}

    ingress = chart.objects(orders)[f"{HOST}/orders"]
    name, spec = ingress["metadata"]["name"], ingress["spec"]
    wanted = {"example.com/login": "on", "cert-manager.io/cluster-issuer": "acme"}
    assert wanted.items() <= ingress["metadata"]["annotations"].items()
    assert (spec["ingressClassName"], spec["tls"][0]["hosts"]) == ("edge", [HOST])
    assert ingress["metadata"]["ownerReferences"][0]["uid"] == orders.get()["metadata"]["uid"]

    def annotations():
        return chart.objects(orders)[f"{HOST}/orders"]["metadata"]["annotations"]

    by_hand = {"example.com/login": None, "example.com/dns": "theirs"}
    kube.patch(*INGRESS, name, chart.shop, {"metadata": {"annotations": by_hand}})
    eventually(lambda: annotations().get("example.com/login"))
    orders.edit(routes=[{}, {"host": HOST, "path": "/orders"}])
    eventually(lambda: "example.com/login" not in annotations())
    assert annotations()["example.com/dns"] == "theirs"
    orders.sync("at rest")
    assert [each.verb for each in chart.writes()] == ["create", "create", "update", "update"]

    chart.install(hosts={}, tls=tls)
    assert HOST in orders.wait_for_condition("Ready", "False", "RouteRefused")["message"]
    assert (list(chart.objects(orders)), orders.status["url"]) == ([own], f"https://{own}")


def test_a_conflict_changes_nothing_and_ends_when_the_holder_lets_go(chart, kube):
    chart.install()
    rivals = [chart.create(each, "rival", {"host": HOST}) for each in (chart.shop, chart.other)]
    eventually(lambda: {it.condition("Ready").get("reason") for it in rivals} >= {"RouteConflict"})
    loser, holder = sorted(rivals, key=lambda each: len(chart.objects(each)))
    holder.wait_for_condition("Ready")
    assert (chart.objects(loser), "url" in loser.status) == ({}, False)

    loser.edit(routes=[{}])
    loser.wait_for_condition("Ready")
    before, url = chart.objects(loser), loser.status["url"]
    loser.edit(routes=[{"host": HOST, "path": "/api"}], source=inline(saying("newer")))
    message = loser.wait_for_condition("Ready", "False", "RouteConflict")["message"]
    assert f"spec.routes[0]: the namespace {holder.namespace} has {HOST}/" in message
    eventually(lambda: len(loser.status["history"]) == 2)
    assert (chart.objects(loser), loser.status["url"]) == (before, url)

    kube.delete(*FUNCTION, holder.name, holder.namespace)
    loser.wait_for_condition("Ready")
    assert (list(chart.objects(loser)), loser.status["url"]) == (
        [f"{HOST}/api"],
        f"http://{HOST}/api",
    )


def test_the_url_shows_in_deploy_get_and_the_commit_status(chart, control_plane, gitea, tmp_path):
    chart.install(profiles={"sso": {}})
    config = in_namespace(control_plane.kubeconfig, chart.shop, tmp_path / "config")
    gitfn = Gitfn({"HOME": tmp_path, "KUBECONFIG": config})
    repository = gitea.create(private=False)
    commit = repository.commit(saying("one"))
    chart.kube.create(secret("api", {"token": gitea.token}), chart.shop)
    source = git_source(repository.url, commitStatus={"provider": "gitea", "secretName": "api"})
    guarded = {"host": HOST, "path": "/v1", "profile": "sso"}
    orders = Function(chart.kube, chart.shop, "orders").create(source, routes=[guarded])
    eventually(lambda: "success" in [each["status"] for each in repository.statuses(commit)])
    assert repository.statuses(commit)[-1]["target_url"] == f"http://{HOST}/v1"

    url = f"http://orders.{chart.shop}.fn.test"
    assert gitfn(f"deploy orders --route / --route {HOST}/v1").stdout.splitlines()[-1] == url
    assert orders.get()["spec"]["routes"] == [{}, guarded]
    assert [line.split()[-1] for line in gitfn("get").stdout.splitlines()] == ["ADDRESS", url]
    gitfn("deploy orders --route=")
    assert (chart.objects(orders), "ADDRESS" in gitfn("get").stdout) == ({}, False)


def test_a_sets_broken_commit_leaves_the_routes_alone(chart, git_server):
    chart.install()
    chart.node.outcome = by_variables
    shop = OnCluster(git_server.create("functions"), chart.kube, chart.shop)
    first = shop.push(folder("orders", routes=[{"path": "/v1"}]))
    shop.create()
    shop.settles(first)

    broken = shop.push(folder("orders", needs="MISSING", routes=[{"path": "/v2"}]))
    assert "KeyError" in shop.says("False", "FunctionsNotReady", broken)
    assert [each.verb for each in chart.writes()] == ["create"]

    shop.settles(shop.push(folder("orders", routes=[{"path": "/v2"}])))
    assert list(chart.objects(shop.app("orders"))) == [f"orders.{chart.shop}.fn.test/v2"]


def test_an_http_route_replaces_the_ingress_once_the_gateway_accepts_it(chart, kube):
    install_gateway_api(kube)
    chart.install(profiles={"sso": {}})
    orders = chart.create(chart.shop, "orders", {"host": HOST, "path": "/v1", "profile": "sso"})
    orders.wait_for_condition("Ready")

    gateway = {"name": "edge", "namespace": chart.home}
    chart.install(gateway=gateway, filters={"sso": [GATEWAY_LOGIN]}, scheme="https", port=8443)
    eventually(lambda: "Waiting for the Gateway" in orders.condition("Ready")["message"])
    (route,) = chart.objects(orders, HTTP_ROUTE).values()
    (rule,) = route["spec"]["rules"]
    assert (route["spec"]["hostnames"], rule["filters"]) == ([HOST], [GATEWAY_LOGIN])
    assert rule["matches"] == [{"path": {"type": "PathPrefix", "value": "/v1"}}]

    def answer(status, reason):
        verdict = {"type": "Accepted", "status": status, "reason": reason, "message": ""}
        verdict |= {"lastTransitionTime": "2026-01-01T00:00:00Z", "observedGeneration": 1}
        parent = {"parentRef": gateway, "controllerName": "a.test/b", "conditions": [verdict]}
        patch = {"status": {"parents": [parent]}}
        kube.patch(*HTTP_ROUTE, route["metadata"]["name"], chart.shop, patch, subresource="status")

    answer("False", "NotAllowedByListeners")
    refusal = orders.wait_for_condition("Ready", "False", "RouteNotAccepted")
    assert "NotAllowedByListeners" in refusal["message"]
    assert chart.objects(orders)
    answer("True", "Accepted")
    orders.wait_for_condition("Ready")
    assert (orders.status["url"], chart.objects(orders)) == (f"https://{HOST}:8443/v1", {})
    assert [each.verb for each in chart.writes() if each.resource == "httproutes"] == ["create"]


@pytest.mark.skipif(not GATEWAY_CRDS, reason="set GATEWAY_API_CRDS to a folder with its CRDs")
def test_traefik_judges_http_routes(chart, kube, control_plane, tmp_path):
    install_gateway_api(kube)
    chart.install(gateway={"name": "edge", "namespace": chart.home, "sectionName": "web"})
    watched = [chart.home, chart.shop]
    with Traefik(control_plane.kubeconfig, tmp_path, "kubernetesgateway", watched) as traefik:
        traefik.add_gateway(kube, chart.home, "*.fn.test")
        orders = chart.create(chart.shop, "orders", {"path": "/v1"})
        orders.wait_for_condition("Ready")
        url = orders.status["url"]
        eventually(lambda: traefik.get(url)[0] in (500, 503))  # its pods are make-believe
        assert traefik.get(f"{url}x")[0] == 404

        orders.edit(routes=[{"host": HOST}])
        refusal = orders.wait_for_condition("Ready", "False", "RouteNotAccepted")
        assert "NoMatchingListenerHostname" in refusal["message"]


@pytest.mark.parametrize(
    ("routes", "named"),
    [
        ({"domain": "*.fn.example.com"}, "domain"),
        ({"hosts": {"API.example.com": ["shop"]}}, "API.example.com"),
        ({"tls": {"issuer": "a", "secretName": "b"}}, "tls"),
        ({"gateway": {"name": "edge"}}, "namespace"),
        ({"gateway": {"name": "a", "namespace": "b"}, "tls": {"issuer": "c"}}, "routes.scheme"),
    ],
)
def test_the_chart_refuses_a_bad_value_by_name(routes, named):
    with pytest.raises(HelmError, match=named):
        render(routes=routes)
