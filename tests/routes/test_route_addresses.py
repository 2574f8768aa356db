"""Behind a real Traefik that takes a route's prefix off, an application's redirects still work."""

import pytest
import trustme

from reconciler.cluster.routes.grants import granted_routes
from reconciler.cluster.routes.render import route_object
from reconciler.cluster.settings import RouteSettings
from tests.e2e.functions import secret
from tests.kube import SERVICE
from tests.routes.test_route_rules import GATEWAY, routed
from tests.runtimes.frameworks import APPLICATIONS
from tests.runtimes.harness import Server
from tests.servers.traefik import (
    GATEWAY_CRDS,
    HTTP_ROUTE,
    INGRESS,
    STRIP_FILTER,
    STRIP_PROFILE,
    Traefik,
    install_gateway_api,
)
from tests.waiting import eventually

PREFIX = {"name": "X-Forwarded-Prefix", "value": "/v1"}
OTHER = {"name": "X-Team", "value": "shop"}


def rendered(namespace, path="/v1", **values):
    chart, orders = (
        RouteSettings(domain="fn.test", **values),
        routed({"path": path}, namespace=namespace),
    )
    (route,) = granted_routes(orders, chart)
    made = route_object(orders, route, chart, None)
    del made["metadata"]["ownerReferences"]
    return made


def changing(**actions):
    return {"type": "RequestHeaderModifier", "requestHeaderModifier": actions}


ELSEWHERE = {"type": "URLRewrite", "urlRewrite": {"path": {"replacePrefixMatch": "/v2"}}}
REMOVING = changing(remove=["x-forwarded-prefix"])


@pytest.mark.parametrize(
    ("path", "profile", "written"),
    [
        ("/v1", [STRIP_FILTER], [STRIP_FILTER, changing(set=[PREFIX])]),
        (
            "/v1",
            [changing(set=[OTHER]), STRIP_FILTER],
            [changing(set=[OTHER, PREFIX]), STRIP_FILTER],
        ),
        ("/v1", [STRIP_FILTER, REMOVING], [STRIP_FILTER, REMOVING]),
        ("/v1", [ELSEWHERE], [ELSEWHERE]),
        ("/", [STRIP_FILTER], [STRIP_FILTER]),
    ],
)
def test_an_http_route_names_the_prefix_that_it_takes_off(path, profile, written):
    made = rendered("shop", path, gateway=GATEWAY, filters={"default": profile})

    assert made["spec"]["rules"][0]["filters"] == written


@pytest.fixture
def orders(kube, namespace, tmp_path):
    """The Service `orders`, which leads to a Flask application on loopback."""
    application = APPLICATIONS["WSGI"]
    with Server("python", tmp_path / "server", application.files) as server:
        spec = {"clusterIP": "None", "ports": [{"name": "http", "port": 80}]}
        kube.create(typed(SERVICE, {"metadata": {"name": "orders"}, "spec": spec}), namespace)
        endpoints = {
            "metadata": {"name": "orders", "labels": {"kubernetes.io/service-name": "orders"}},
            "addressType": "FQDN",  # the other types are for pods' addresses
            "endpoints": [{"addresses": ["127.0.0.1"], "conditions": {"ready": True}}],
            "ports": [{"name": "http", "port": server.port}],
        }
        kube.create(typed(("discovery.k8s.io/v1", "EndpointSlice"), endpoints), namespace)
        yield f"orders.{namespace}.fn.test"


def typed(kind, body):
    return {"apiVersion": kind[0], "kind": kind[1], **body}


def test_behind_an_ingress(orders, kube, namespace, control_plane, tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert(orders)
    pems = {"tls.crt": issued.cert_chain_pems[0], "tls.key": issued.private_key_pem}
    kube.create(secret("tls", {key: pem.bytes().decode() for key, pem in pems.items()}), namespace)
    made = rendered(namespace, tls={"secret_name": "tls"}, profiles={"default": STRIP_PROFILE})
    kube.create(typed(INGRESS, made), namespace)

    with Traefik(control_plane.kubeconfig, tmp_path, "kubernetesingress", [namespace]) as traefik:
        url = f"https://{orders}/v1"
        eventually(lambda: traefik.get(url, authority=authority)[0] == 200)
        assert traefik.redirect(f"{url}/items", authority=authority) == f"{url}/items/"


@pytest.mark.skipif(not GATEWAY_CRDS, reason="set GATEWAY_API_CRDS to a folder with its CRDs")
def test_behind_an_http_route(orders, kube, namespace, control_plane, tmp_path):
    install_gateway_api(kube)
    gateway = {"name": "edge", "namespace": namespace}
    made = rendered(namespace, gateway=gateway, filters={"default": [STRIP_FILTER]})
    kube.create(typed(HTTP_ROUTE, made), namespace)

    with Traefik(control_plane.kubeconfig, tmp_path, "kubernetesgateway", [namespace]) as traefik:
        traefik.add_gateway(kube, namespace, "*.fn.test")
        url = f"http://{orders}/v1"
        eventually(lambda: traefik.get(url)[0] == 200)
        assert traefik.redirect(f"{url}/items") == f"{url}/items/"
