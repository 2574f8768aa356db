"""The real controller and activator with the chart's rights, beside a real API server.

There is no node. A pod is the real runtime on a loopback address of its own, and a call "to the
Service" of a sleeping Function is one to the port that its activator slice names.
"""

import contextlib
import itertools
import os
import re
import threading
from datetime import UTC, datetime

from tests.chart.helm import controller_environment, controller_pod, environment_of, render
from tests.controller.app import App
from tests.e2e.functions import NAME_LABEL
from tests.e2e.load import call
from tests.kube import ENDPOINT_SLICE, POD, SERVICE_ACCOUNT, ApiError
from tests.runtimes.harness import Server
from tests.servers.controller import Controller
from tests.servers.node import Node, exited, running
from tests.waiting import eventually

RIGHTS = (
    *("ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"),
    *("ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
)
_numbers = itertools.count(1)


def new_loopback_address():
    """Of no other test, so that fixed ports are free on it."""
    pid = os.getpid()
    return f"127.{pid // 256 % 250 + 1}.{pid % 256}.{next(_numbers) % 254 + 1}"


def grant(kube, namespace, **values):
    """Returns the release's namespace and objects."""
    home = kube.new_namespace("gitfn")
    objects = render(home, **{"watchNamespaces": [namespace] if namespace else []} | values)
    for each in (each for kind in RIGHTS for each in objects[kind]):
        kube.create(each)
    return home, objects


class Activator(Controller):
    """With a pod that stands for it. An EndpointSlice takes no loopback address, so that pod's
    is one for documentation, which nothing calls.
    """

    def __init__(self, plane, folder, home, objects, pod=None, **settings):
        pod = pod or controller_pod(objects, "gitfn-activator")
        self.host, self.name = new_loopback_address(), f"activator-{next(_numbers)}"
        self.listed_as = f"192.0.2.{self.host.rpartition('.')[2]}"
        self.command = ("activator", "--host", self.host)
        self._kube, self._home, self._labels = plane.kube, home, pod["metadata"]["labels"]
        super().__init__(
            plane,
            folder,
            kubeconfig=plane.kubeconfig_for_service_account(home, "gitfn-activator"),
            environment=environment_of(pod),
            pod_name=self.name,
            **settings,
        )

    def wait_until_ready(self):
        self.url = f"http://{self.host}:{self.wait_for_log('listening')['port']}"
        self._until(lambda: self.get("/readyz").status == 200)
        if not self._kube.get(*POD, self.name, self._home):
            add_pod(self._kube, self._home, self.name, self._labels, self.listed_as)
        return self

    def lose_pod(self):
        self._kube.delete(*POD, self.name, self._home)

    def metric(self, name):
        found = re.search(
            rf"^{re.escape(name)} (\S+)", self.get("/metrics").data.decode(), re.MULTILINE
        )
        return float(found[1]) if found else 0


def store_credential(kube, pod):
    """The header with which a pod's install calls the controller's store."""
    metadata, account = pod["metadata"], pod["spec"]["serviceAccountName"]
    bound = {"apiVersion": "v1", "kind": "Pod", "name": metadata["name"]}
    request = {"spec": {"audiences": ["gitfn.dev/store"], "boundObjectRef": bound}}
    path = kube.path(*SERVICE_ACCOUNT, metadata["namespace"], account, "token")
    return {"Authorization": f"Bearer {kube.request('POST', path, request)['status']['token']}"}


def add_pod(kube, home, name, labels, address):
    metadata = {"name": name, "labels": labels}
    spec = {"containers": [{"name": "activator", "image": "example"}]}
    kube.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}, home)
    status = {"conditions": [{"type": "Ready", "status": "True"}], "podIPs": [{"ip": address}]}
    kube.patch(*POD, name, home, {"status": status | {"podIP": address}}, subresource="status")


class RuntimeNode(Node):
    """Also keeps each Service's own EndpointSlice. No pod starts while `is_open` is clear."""

    def __init__(self, kube, namespace, folder):
        super().__init__(kube, namespace)
        self.outcome = self._run_server
        self.is_open = threading.Event()
        self.is_open.set()
        self.failure = None
        self.servers = {}
        self._folder = folder
        self._listed = {}

    def __exit__(self, *_):
        try:
            super().__exit__()
        finally:
            for server in self.servers.values():
                server.__exit__()

    def step(self):
        super().step()
        with contextlib.suppress(ApiError):
            pods = self._kube.list(*POD, self._namespace)
            for name in self.servers.keys() - {pod["metadata"]["name"] for pod in pods}:
                self._unlist(name)
                self.servers[name].__exit__()
            for pod in pods:
                self._list(pod)

    def _run_server(self, pod, files):
        name = pod["metadata"]["name"]
        if self.failure or not self.is_open.is_set() or name in self.servers:
            return self.failure
        host, texts = new_loopback_address(), {path: it.decode() for path, it in files.items()}
        server = Server("python", self._folder / name, texts, FUNC_HOST=host, FUNC_PORT="8080")
        self.servers[name] = server
        address = {"podIP": host, "podIPs": [{"ip": host}]}
        # As a kubelet does, it tells the address before anything listens there.
        self._kube.patch(*POD, name, self._namespace, {"status": address}, subresource="status")
        try:
            assert server.port
        except RuntimeError:
            return exited(*server.last_words())
        status = running()
        now = datetime.now(UTC).strftime("%FT%TZ")
        status["containerStatuses"][0]["state"] = {"running": {"startedAt": now}}
        return status

    def _list(self, pod):
        name, service = pod["metadata"]["name"], pod["metadata"]["labels"][NAME_LABEL]
        is_ready = any(each["ready"] for each in pod["status"].get("containerStatuses", ()))
        if is_ready and name not in self._listed:
            endpoint = {
                "addresses": ["192.0.2.255"],
                "conditions": {"ready": True},
                "targetRef": {"kind": "Pod", "name": name},
            }
            metadata = {"name": service, "labels": {"kubernetes.io/service-name": service}}
            body = {"metadata": metadata, "addressType": "IPv4", "endpoints": [endpoint]}
            kind = dict(zip(("apiVersion", "kind"), ENDPOINT_SLICE, strict=True))
            self._kube.apply(kind | body, self._namespace)
            self._listed[name] = service

    def _unlist(self, name):
        service = self._listed.pop(name, None)
        # A slice names one pod, so the next step lists another of that Service anew.
        self._listed = {pod: it for pod, it in self._listed.items() if it != service}
        if service:
            self._kube.patch(*ENDPOINT_SLICE, service, self._namespace, {"endpoints": []})


class SleepingApp(App):
    def activator_slice(self):
        return self._kube.get(*ENDPOINT_SLICE, f"{self.name}-activator", self.namespace)

    @property
    def port(self):
        return self.activator_slice()["ports"][0]["port"]

    @property
    def listed_activators(self):
        return {
            each["addresses"][0] for each in (self.activator_slice() or {}).get("endpoints") or ()
        }

    def asleep(self):
        self.wait_for_condition("Running", reason="Asleep")
        eventually(lambda: not self.pods())
        return self

    def call_through(self, activator, path="/", **request):
        return call(activator.host, self.port, path, timeout=120, **request)


class SleepCluster(contextlib.ExitStack):
    def __init__(self, plane, namespace, repository, folder, **values):
        super().__init__()
        self.plane, self.namespace, self.repository = plane, namespace, repository
        self._folder = folder
        self.home, self.objects = grant(
            plane.kube, namespace, rollouts={"probation": "0s"}, **values
        )
        self.node = self.enter_context(RuntimeNode(plane.kube, namespace, folder))

    def controller(self, **settings):
        controller = Controller(
            self.plane,
            self._folder,
            kubeconfig=self.plane.kubeconfig_for_service_account(self.home, "gitfn"),
            environment=controller_environment(self.objects),
            leader_election=False,
            **settings,
        )
        return self.enter_context(controller)

    def activator(self, **settings):
        return self.enter_context(self.unstarted_activator(**settings))

    def unstarted_activator(self, **settings):
        return Activator(self.plane, self._folder, self.home, self.objects, **settings)

    def run_hook(self, job):
        """Runs a Job's command to its end, beside a pod that stands for it."""
        pod = job["spec"]["template"]
        hook = self.unstarted_activator(pod=pod)
        hook.command = tuple(pod["spec"]["containers"][0]["args"])
        add_pod(self.plane.kube, self.home, hook.name, pod["metadata"]["labels"], hook.listed_as)
        assert hook.spawn().process.wait(150) == 0, hook.output

    def function(self, files, name="orders", **spec):
        app = SleepingApp(self.plane.kube, self.namespace, name, self.repository)
        app.push(files)
        return app.create(app.source, **{"sleepAfter": "1s", **spec})

    def requests(self, account):
        return self.plane.requests(f"system:serviceaccount:{self.home}:{account}")
