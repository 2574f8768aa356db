"""The chart, as installed on the cluster under test."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

import yaml

from tests.kube import DEPLOYMENT, LEASE, POD, SERVICE, ApiError
from tests.servers.programs import require
from tests.servers.traefik import LOGIN_PROFILE
from tests.waiting import eventually

CHART = Path(__file__).parents[2] / "chart"
TESTBED = Path(__file__).parents[1] / "testbed"
ROUTES = {"domain": "fn.test", "tls": {"secretName": "tls"}, "profiles": {"login": LOGIN_PROFILE}}
USUAL_VALUES = {"replicas": 2, "routes": ROUTES}
RESTRICTED = {"pod-security.kubernetes.io/enforce": "restricted"}
BUILD_ANNOTATION = "tests.gitfn.dev/build"


class Release:
    name = "gitfn"
    namespace = "gitfn-e2e"

    def __init__(self, kube, kubeconfig):
        self._kube = kube
        self.kubeconfig = kubeconfig

    def install(self, **values):
        """Install or upgrade, unless this chart already runs with this image and these values.

        A test that passes values must use the `alone` fixture, which restores the usual ones.
        """
        values = self._values(values)
        build = _fingerprint(values)
        if self._installed_build() != build:
            metadata = {"name": self.namespace, "labels": RESTRICTED}
            self._kube.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
            values["podAnnotations"] = {BUILD_ANNOTATION: build}
            images = ["--values", path] if (path := os.environ.get("E2E_VALUES")) else []
            upgrade = ["upgrade", "--install", self.name, CHART, *images, "--values", "-"]
            self._helm(*upgrade, stdin=json.dumps(values))
        self.wait_until_settled()

    def _values(self, values):
        """The tests' git hosts speak plain HTTP. Earlier charts do not know that value."""
        git = {"plainHttpHosts": [os.environ["E2E_HOST"]]} | values.get("git", {})
        return USUAL_VALUES | values | {"git": git}

    def is_current(self):
        return self._installed_build() == _fingerprint(self._values({})) and not self._unsettled()

    def wait_until_settled(self):
        def is_settled():
            if crash := self._crash():
                raise RuntimeError(f"the controller does not start:\n{crash}")
            assert not (reason := self._unsettled()), reason
            return True

        eventually(is_settled, timeout=240, every=0.2)

    def uninstall(self):
        self._helm("uninstall", self.name)
        eventually(lambda: not self.pods(), timeout=120, every=0.2)

    def pods(self):
        return self._kube.list(*POD, self.namespace, labels="app.kubernetes.io/name=gitfn")

    def leader(self):
        """The pod that holds the Lease, or None."""
        leases = self._kube.list(*LEASE, self.namespace)
        holders = " ".join(lease["spec"].get("holderIdentity", "") for lease in leases)
        return next((pod for pod in self.pods() if pod["metadata"]["name"] in holders), None)

    def restart(self):
        """Replace every controller pod, which also empties the store."""
        for pod in self.pods():
            self._kube.delete(*POD, pod["metadata"]["name"], self.namespace)
        self.wait_until_settled()

    @property
    def url(self):
        """The control port, through its Service."""
        spec = self._kube.get(*SERVICE, self.name, self.namespace)["spec"]
        return f"http://{spec['clusterIP']}:{spec['ports'][0]['port']}"

    def logs(self):
        return "".join(self._log_of(pod["metadata"]["name"]) for pod in self.pods())

    def _log_of(self, pod):
        try:
            return self._kube.logs(pod, self.namespace)
        except ApiError as error:
            return f"no log of {pod}: {error}\n"

    def _installed_build(self):
        if deployment := self._kube.get(*DEPLOYMENT, self.name, self.namespace):
            annotations = deployment["spec"]["template"]["metadata"].get("annotations", {})
            return annotations.get(BUILD_ANNOTATION)
        return None

    def _installed_pods(self):
        build = self._installed_build()
        return [p for p in self.pods() if p["metadata"]["annotations"][BUILD_ANNOTATION] == build]

    def _unsettled(self):
        """Why the controller is not yet as its Deployment says, or None."""
        wanted = self._kube.get(*DEPLOYMENT, self.name, self.namespace)["spec"]["replicas"]
        ready, present = sum(map(is_ready, self._installed_pods())), len(self.pods())
        if not ready == present == wanted:
            return f"{ready} of {present} controller pods are new and ready; {wanted} should be"
        return None if self.leader() else "no controller pod holds the Lease"

    def _crash(self):
        for pod in self._installed_pods():
            for container in pod["status"].get("containerStatuses", []):
                if container["restartCount"] > 1 and not container["ready"]:
                    return container["lastState"].get("terminated", {}).get("message")
        return None

    def _helm(self, *arguments, stdin=None):
        where = ["--kubeconfig", self.kubeconfig, "--namespace", self.namespace]
        command = [require("helm"), *where, *arguments]
        result = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr


def image(name):
    """The name under which the cluster knows one of our images, such as "python312"."""
    values = Path(os.environ.get("E2E_VALUES") or CHART / "values.yaml")
    controller = yaml.safe_load(values.read_text())["images"]["controller"]
    return controller.replace("/gitfn-controller:", f"/gitfn-{name}:")


def control_url(pod):
    """The control port of one replica."""
    port = pod["spec"]["containers"][0]["ports"][0]["containerPort"]
    return f"http://{pod['status']['podIP']}:{port}"


def is_ready(pod):
    conditions = pod["status"].get("conditions", [])
    ready = any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)
    return ready and "deletionTimestamp" not in pod["metadata"]


def _fingerprint(values):
    digest = hashlib.sha256(json.dumps(values).encode())
    if "TESTBED_STATE" in os.environ:  # where a new build keeps the image's name
        digest.update(subprocess.check_output([TESTBED, "image-id", image("controller")]))
    files = sorted(path for path in CHART.rglob("*") if path.is_file())
    if images := os.environ.get("E2E_VALUES"):
        files.append(Path(images))
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
