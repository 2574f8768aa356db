"""A real etcd and kube-apiserver on loopback. There is no node, so no pod ever runs."""

import base64
import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest
import trustme
import urllib3
import yaml

from tests.kube import SERVICE_ACCOUNT, ApiError, Kube
from tests.servers.ports import free_ports
from tests.servers.programs import require
from tests.waiting import eventually

WRITE_VERBS = {"create", "update", "patch", "delete", "deletecollection"}
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived", "ResponseStarted"],
    "rules": [{"level": "None", "users": ["admin", "system:apiserver"]}, {"level": "Metadata"}],
}


class Request(NamedTuple):
    verb: str
    resource: str  # "deployments", or "functions/status"
    namespace: str | None
    name: str | None
    code: int


class ControlPlane:
    """Use as a context manager. `kubeconfig` and `kube` sign in as an administrator."""

    def __init__(self, folder, *, crds=True):
        self._folder = Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._with_crds = crds
        self._authority = trustme.CA()
        self._processes = {}
        self._audit = defaultdict(list)
        self._audited_bytes = 0
        self._etcd_port, self._peer_port, self.port = free_ports(3)
        self.url = f"https://127.0.0.1:{self.port}"
        self.kubeconfig = self.kubeconfig_for_user("admin")
        self.kube = Kube(self.kubeconfig)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._write_server_files()
        self._start_etcd()
        self.start_api_server()
        if self._with_crds:
            from reconciler.api import crd

            self.kube.install_crd(crd.function_crd())
            self.kube.install_crd(crd.function_set_crd())
            self.kube.install_crd(crd.environment_crd())

    def stop(self):
        for name in list(self._processes):
            self._kill(name)

    def restart(self):
        """Kill the API server, cutting every watch, and start it on the same port and data."""
        self.stop_api_server()
        self.start_api_server()

    def stop_api_server(self):
        self._kill("kube-apiserver")

    def start_api_server(self):
        self._spawn(
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{self._etcd_port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--tls-cert-file=server.pem",
            "--tls-private-key-file=server.pem",
            "--client-ca-file=ca.pem",
            "--authorization-mode=RBAC",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--disable-admission-plugins=ServiceAccount",  # Nothing makes the default accounts.
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=tokens.pem",
            "--service-account-signing-key-file=tokens.pem",
            "--audit-policy-file=audit-policy.json",
            "--audit-log-path=audit.log",
            "--audit-log-maxsize=10000",
        )
        eventually(self._is_ready, timeout=240, every=0.2)

    def start_controllers(self, *names):
        """Run some of Kubernetes' own controllers, such as "garbagecollector" or "deployment"."""
        self._spawn(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            f"--controllers={','.join(names)}",
            "--kube-api-qps=200",
            "--kube-api-burst=400",
            "--leader-elect=false",
            "--secure-port=0",
        )

    def kubeconfig_for_user(self, name):
        """A kubeconfig with all rights, whose requests can be told apart by `name`."""
        leaf = self._authority.issue_cert(
            "client.invalid", common_name=name, organization_name="system:masters"
        )
        user = {
            "client-certificate-data": _encode(leaf.cert_chain_pems[0]),
            "client-key-data": _encode(leaf.private_key_pem),
        }
        return self._write_kubeconfig(name, user)

    def kubeconfig_for_service_account(self, namespace, name):
        """Its user is "system:serviceaccount:NAMESPACE:NAME". The account must exist."""
        path = self.kube.path(*SERVICE_ACCOUNT, namespace, name, "token")
        reply = self.kube.request("POST", path, {"spec": {"expirationSeconds": 86400}})
        return self._write_kubeconfig(f"{namespace}.{name}", {"token": reply["status"]["token"]})

    def requests(self, user):
        """Every finished request of a user other than "admin", oldest first."""
        with (self._folder / "audit.log").open("rb") as log:
            log.seek(self._audited_bytes)
            for line in log:
                if not line.endswith(b"\n"):
                    break  # It is being written, and its rest would pass for the next line.
                self._audited_bytes += len(line)
                event = json.loads(line)
                self._audit[event["user"].get("username")].append(_request(event))
        return list(self._audit[user])

    def writes(self, user):
        """The requests that tried to change something, Lease renewals aside."""
        return [
            request
            for request in self.requests(user)
            if request.verb in WRITE_VERBS and request.resource != "leases"
        ]

    def _start_etcd(self):
        clients, peers = (f"http://127.0.0.1:{port}" for port in (self._etcd_port, self._peer_port))
        self._spawn(
            "etcd",
            "--data-dir=etcd",
            "--unsafe-no-fsync",
            f"--listen-client-urls={clients}",
            f"--advertise-client-urls={clients}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
        )

    def _write_server_files(self):
        server = self._authority.issue_cert("127.0.0.1", "localhost")
        server.private_key_and_cert_chain_pem.write_to_path(self._folder / "server.pem")
        server.private_key_pem.write_to_path(self._folder / "tokens.pem")
        self._authority.cert_pem.write_to_path(self._folder / "ca.pem")
        (self._folder / "audit-policy.json").write_text(json.dumps(AUDIT_POLICY))

    def _write_kubeconfig(self, name, user):
        authority = _encode(self._authority.cert_pem)
        cluster = {"server": self.url, "certificate-authority-data": authority}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": user}],
        }
        path = self._folder / f"{name}.kubeconfig"
        path.touch(mode=0o600)
        path.write_text(yaml.safe_dump(config))
        return path

    def _spawn(self, name, *arguments):
        command = [require(name), *arguments]
        self._kill(name)
        with (self._folder / f"{name}.log").open("ab") as log:
            self._processes[name] = subprocess.Popen(
                command,
                cwd=self._folder,
                env=os.environ | {"GOGC": "400"},  # Memory for processor time, which is scarcer.
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _kill(self, name):
        if process := self._processes.pop(name, None):
            process.kill()
            process.wait()

    def _is_ready(self):
        for name in ("etcd", "kube-apiserver"):
            if self._processes[name].poll() is not None:
                log = (self._folder / f"{name}.log").read_text()
                raise RuntimeError(f"{name} exited:\n{log[-2000:]}")
        try:
            return self.kube.request("GET", "/readyz") == "ok"
        except (ApiError, urllib3.exceptions.HTTPError):
            return False


def _request(event):
    target = event.get("objectRef", {})
    resource = "/".join(filter(None, [target.get("resource"), target.get("subresource")]))
    return Request(
        event["verb"],
        resource or event["requestURI"],
        target.get("namespace"),
        target.get("name"),
        event.get("responseStatus", {}).get("code", 0),
    )


def _encode(blob):
    return base64.b64encode(blob.bytes()).decode()


@pytest.fixture(scope="session")
def control_plane(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("control-plane")) as plane:
        yield plane


@pytest.fixture(scope="session")
def kube(control_plane):
    return control_plane.kube


@pytest.fixture
def namespace(kube):
    return kube.new_namespace()
