"""A real Traefik on loopback, as an ingress controller or a Gateway; and the latter's CRDs."""

import base64
import hashlib
import json
import os
import socket
import subprocess
from pathlib import Path

import urllib3
import yaml

from tests.servers.ports import free_ports
from tests.servers.programs import require
from tests.waiting import eventually

GATEWAY_API = "gateway.networking.k8s.io/v1"
HTTP_ROUTE = (GATEWAY_API, "HTTPRoute")
INGRESS = ("networking.k8s.io/v1", "Ingress")
GATEWAY_CRDS = os.environ.get("GATEWAY_API_CRDS")
"""A folder with the Gateway API's own CRDs, which come in no package."""

LOGIN_PROFILE = {"traefik.ingress.kubernetes.io/router.middlewares": "login@file"}
STRIP_PROFILE = {"traefik.ingress.kubernetes.io/router.middlewares": "strip@file"}
"""It takes /v1 off the path."""
STRIP_FILTER = {
    "type": "URLRewrite",
    "urlRewrite": {"path": {"type": "ReplacePrefixMatch", "replacePrefixMatch": "/"}},
}
SIGNED_IN = urllib3.make_headers(basic_auth="ada:sesame")

_ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
_MINIMAL_CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {
        "name": "httproutes.gateway.networking.k8s.io",
        "annotations": {"api-approved.kubernetes.io": "unapproved, for tests"},
    },
    "spec": {
        "group": "gateway.networking.k8s.io",
        "scope": "Namespaced",
        "names": {"kind": "HTTPRoute", "plural": "httproutes"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": _ANYTHING},
            }
        ],
    },
}


def install_gateway_api(kube):
    files = sorted(Path(GATEWAY_CRDS).glob("*.yaml")) if GATEWAY_CRDS else []
    crds = [yaml.load(path.read_text(), yaml.CSafeLoader) for path in files]
    for crd in crds or [_MINIMAL_CRD]:
        kube.install_crd(crd)


class Traefik:
    """Use as a context manager. `provider` is kubernetesingress or kubernetesgateway."""

    def __init__(self, kubeconfig, folder, provider, namespaces):
        self.port, self.tls_port = free_ports(2)
        digest = base64.b64encode(hashlib.sha1(b"sesame").digest()).decode()
        login = {"basicAuth": {"users": [f"ada:{{SHA}}{digest}"]}}
        middlewares = Path(folder) / "middlewares.yaml"
        known = {"login": login, "strip": {"stripPrefix": {"prefixes": ["/v1"]}}}
        middlewares.write_text(json.dumps({"http": {"middlewares": known}}))
        self._command = [
            require("traefik"),
            f"--entrypoints.web.address=127.0.0.1:{self.port}",
            f"--entrypoints.secure.address=127.0.0.1:{self.tls_port}",
            "--entrypoints.secure.http.tls=true",
            f"--providers.{provider}.namespaces={','.join(namespaces)}",
            f"--providers.file.filename={middlewares}",
            "--providers.providersthrottleduration=100ms",
            "--global.checknewversion=false",
            "--global.sendanonymoususage=false",
        ]
        self._environment = {"KUBECONFIG": str(kubeconfig), "HOME": str(folder)}

    def __enter__(self):
        self._process = subprocess.Popen(self._command, env=self._environment)
        try:
            eventually(self._listens)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def add_gateway(self, kube, namespace, hostname):
        """The Gateway `edge`, whose one listener takes routes of that host from any namespace."""
        name = "traefik"
        spec = {"controllerName": "traefik.io/gateway-controller"}
        kube.apply(_object("GatewayClass", name, spec))
        listener = {"name": "web", "protocol": "HTTP", "port": self.port, "hostname": hostname}
        listener["allowedRoutes"] = {"namespaces": {"from": "All"}}
        spec = {"gatewayClassName": name, "listeners": [listener]}
        kube.apply(_object("Gateway", "edge", spec), namespace)

    def get(self, url, headers=None, *, authority=None):
        try:
            reply = self._request(url, headers, authority)
        except urllib3.exceptions.SSLError as error:
            return 0, str(error)
        return reply.status, reply.data.decode()

    def redirect(self, url, *, authority=None):
        """Where the reply leads."""
        return self._request(url, None, authority).headers.get("Location")

    def _request(self, url, headers, authority):
        """As if DNS led here. For https, the certificate must be from that trustme authority."""
        parts = urllib3.util.parse_url(url)
        if parts.scheme == "https":
            trust = {"ca_cert_data": authority.cert_pem.bytes().decode()}
            pool = urllib3.HTTPSConnectionPool(
                "127.0.0.1", self.tls_port, server_hostname=parts.host, **trust
            )
        else:
            pool = urllib3.HTTPConnectionPool("127.0.0.1", self.port)
        with pool:
            headers = {"Host": parts.host, **(headers or {})}
            return pool.request(
                "GET", parts.request_uri, headers=headers, retries=False, timeout=60
            )

    def _listens(self):
        if self._process.poll() is not None:
            raise RuntimeError("traefik exited")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def _object(kind, name, spec):
    return {"apiVersion": GATEWAY_API, "kind": kind, "metadata": {"name": name}, "spec": spec}
