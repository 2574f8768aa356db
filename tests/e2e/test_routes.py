"""Traefik in front of real pods."""

import pytest
import trustme

from tests.e2e.cycles import SLEEPY, wait_until_asleep
from tests.e2e.functions import secret, wait_for
from tests.e2e.release import ROUTES
from tests.local.harness import inline
from tests.servers.traefik import GATEWAY_CRDS, SIGNED_IN, Traefik, install_gateway_api

ECHO = inline({"handler.py": "def main(event, context):\n    return event.req.path\n"})


def test_an_ingress_has_tls_and_a_login_and_wakes_a_sleeper(
    deploy, kube, kubeconfig, namespace, tmp_path
):
    authority, domain = trustme.CA(), f"{namespace}.{ROUTES['domain']}"
    issued = authority.issue_cert(f"*.{domain}")
    pems = {"tls.crt": issued.cert_chain_pems[0], "tls.key": issued.private_key_pem}
    data = {key: pem.bytes().decode() for key, pem in pems.items()}
    kube.create(secret(ROUTES["tls"]["secretName"], data), namespace)
    orders = deploy(ECHO, routes=[{}, {"host": f"api.{domain}", "path": "/v1", "profile": "login"}])

    with Traefik(kubeconfig, tmp_path, "kubernetesingress", [namespace]) as traefik:

        def get(url, headers=None):
            return traefik.get(url, headers, authority=authority)

        orders.wait_for_condition("Ready")
        url, api = orders.status["url"], f"https://api.{domain}"
        assert url == f"https://orders.{domain}"
        wait_for(lambda: get(f"{url}/a/b") == (200, "/a/b"))
        wait_for(lambda: get(f"{api}/v1", SIGNED_IN) == (200, "/v1"))
        assert get(f"{api}/v1/7", SIGNED_IN) == (200, "/v1/7")
        assert [get(f"{api}{path}")[0] for path in ("/v1", "/v1/7", "/v1x")] == [401, 401, 404]

        unsaid = {"Connection": "X-Forwarded-For, X-Forwarded-Host, X-Real-Ip"}
        assert get(f"{url}/metrics") == get(f"{url}/metrics", unsaid) == (404, "Not found")
        # Traefik calls the pods themselves, so kube-proxy may not know them yet.
        wait_for(lambda: "# TYPE" in orders.call("/metrics").text)

        orders.edit(**SLEEPY)
        wait_until_asleep(orders)
        assert get(f"{url}/awake") == (200, "/awake")

        orders.edit(routes=None)
        wait_for(lambda: get(url)[0] != 200 and "url" not in orders.status)


@pytest.mark.skipif(not GATEWAY_CRDS, reason="set GATEWAY_API_CRDS to a folder with its CRDs")
def test_an_http_route(alone, release, deploy, kube, kubeconfig, namespace, tmp_path):
    install_gateway_api(kube)
    gateway = {"name": "edge", "namespace": namespace}
    release.install(routes={"domain": "fn.test", "gateway": gateway, "scheme": "http"})
    orders = deploy(ECHO, routes=[{}])

    with Traefik(kubeconfig, tmp_path, "kubernetesgateway", [namespace]) as traefik:
        traefik.add_gateway(kube, namespace, "*.fn.test")
        orders.wait_for_condition("Ready")
        url = orders.status["url"]
        wait_for(lambda: traefik.get(f"{url}/a/b") == (200, "/a/b"))
        assert traefik.get(f"{url}/metrics") == (404, "Not found")

        orders.edit(**SLEEPY)
        wait_until_asleep(orders)
        assert traefik.get(f"{url}/awake") == (200, "/awake")
