"""Made the samples in `release-0.2.0`. They are never made again: a later release gets its own.

It drives the release through that release's own test servers, so run it in its checkout:

    PYTHONPATH=. .venv/bin/python PATH/record_0_2.py FOLDER
"""

import contextlib
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from git_host import PULL, GitHost
from record import LARGE, STORE_URL, install, using_demo

from reconciler.triggers.briefing import ConsumerPlan
from tests import kube as kinds
from tests.chart.helm import controller_environment
from tests.controller.app import BROKEN
from tests.e2e.functions import NAME_LABEL, secret, webhook_secret
from tests.e2e.load import call
from tests.kube import DEPLOYMENT, FUNCTION, POD, condition
from tests.local.harness import Laptop, function, git, inline, runtime_libraries, saying
from tests.previews.hosted import TOKEN
from tests.servers.control_plane import ControlPlane
from tests.servers.controller import Controller
from tests.servers.kafka import noida
from tests.servers.node import CONTROLLERS, by_compiling, exited
from tests.servers.package_index import PackageIndex
from tests.servers.s3 import S3Server, key_of
from tests.servers.sshd import SshServer
from tests.servers.traefik import INGRESS
from tests.sets.shop import folder, function_set
from tests.sleep.stage import Stage
from tests.waiting import eventually

NAMESPACE = "released-2"
TRUSTED, WATCHED = {"probation": "0s"}, {"probation": "24h"}
RAISING = {"handler.py": "def main(event, context):\n    raise ValueError\n"}
HELD_UP = """\
import os, time

def main(event, context):
    while os.path.exists(os.path.expanduser("~/hold")):
        time.sleep(0.1)
    return "two"
"""
EMPTY_LOCK = """\
version = 1
requires-python = ">=3.11"

[[package]]
name = "shop"
version = "1"
source = { virtual = "." }
"""


def needing(package):
    project = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\n'
    return {"pyproject.toml": f'{project}dependencies = ["{package}"]\n'}


class Site:
    """Brings a Function into each state that the release can store, on either platform."""

    def __init__(self, host):
        self.host, self.repository = host, host.repository

    def rollout(self, name):
        return self.get(name).get("status", {}).get("rollout", {})

    def push(self, name, files):
        return self.repository.commit({f"{name}/{path}": text for path, text in files.items()})

    def deploy(self, name, files, git_fields=None, **spec):
        commit = self.push(name, files)
        source = git(self.repository, baseDir=name, rollOn="sourceChange", **git_fields or {})
        self.create(function(name, source, **{"rollout": TRUSTED} | spec))
        return self.serves(name, commit)

    def roll(self, name, files):
        return self.serves(name, self.push(name, files))

    def serves(self, name, commit):
        eventually(lambda: self.get(name).get("status", {}).get("commit") == commit)
        self.says(name, "Running", "True")
        return commit

    def says(self, name, kind, status, reason=None):
        def holds():
            stored = self.get(name)
            found = condition(stored, kind)
            assert found.get("status") == status, stored
            assert reason in (None, found["reason"]), found
            return stored["status"]["observedGeneration"] == stored["metadata"]["generation"]

        eventually(holds)

    def watch(self, name, **rollout):
        self.says(name, "Proven", "True")
        self.patch(name, {"spec": {"rollout": WATCHED | rollout}})
        self.says(name, "Proven", "True")

    def call_until(self, name, field):
        eventually(lambda: self.call(name) and self.rollout(name).get(field), every=0.05)

    def fill(self, ssh, broker, **account):
        self.deploy("fallback", saying("one"), **account)
        self.as_0_1_stored("fallback")
        self.roll("fallback", saying("two") | needing("absent"))

        self.create(secret("key", {"ssh-privatekey": ssh.client_key.private().decode()}))
        over_ssh = ssh.create(type(self).__name__)
        commit = over_ssh.commit(saying("one"))
        self.create(function("ssh", git(over_ssh, auth={"type": "key", "secretName": "key"})))
        self.serves("ssh", commit)
        self.delete("Function", "ssh")
        self.delete("Secret", "key")

        self.create(secret("api", {"token": TOKEN}))
        reporting = {"commitStatus": {"provider": "github", "secretName": "api"}}
        nightly = [{"name": "nightly", "cron": "0 3 * * *"}]
        self.deploy("orders", using_demo("one"), reporting, schedules=nightly, **account)
        self.roll("orders", using_demo("two"))
        self.deploy("large", saying("one") | {"model.bin": LARGE}, **account)
        self.roll("large", saying("two"))
        lagging = needing("demo") | {"uv.lock": EMPTY_LOCK}
        self.deploy("stale", lagging | {"handler.py": using_demo("one")["handler.py"]}, **account)

        first = self.deploy("held", saying("one"))
        self.roll("held", saying("two"))
        self.patch("held", {"metadata": {"annotations": {"gitfn.dev/rollback-to": first}}})
        self.serves("held", first)
        self.deploy("failed", saying("one"))
        self.push("failed", BROKEN)
        self.says("failed", "Stalled", "True")
        self.fill_with_verdicts()

        self.deploy("sleeper", saying("one"), sleepAfter="1s", rollout={"probation": "1s"})
        self.says("sleeper", "Running", "True", "Asleep")
        triggers = [{"name": "new", "kafka": {"brokers": [broker], "topic": "orders"}}]
        self.create(function("events", inline(saying("one")), triggers=triggers, rollout=TRUSTED))
        self.says("events", "Running", "True")
        self.fill_with_a_set()

        self.deploy("tested", saying("one"), rollout=TRUSTED | {"smokeTests": [{"path": "/"}]})
        self.hold_up_smoke_tests()
        head = self.push("tested", {"handler.py": HELD_UP})
        for name in ("orders", "large", "held", "failed", "failing", "alarmed", "tested"):
            eventually(lambda name=name: self.rollout(name)["latest"]["commit"] == head)

    def fill_with_verdicts(self):
        for name, first, second, limit, field in (
            ("watched", saying("one"), saying("two"), {}, "probation"),
            ("alarmed", saying("one"), RAISING, {}, "alarm"),
            ("failing", saying("one"), RAISING, {"maxErrorPercent": 50}, "failed"),
            ("outage", RAISING, RAISING | {"more.py": ""}, {"maxErrorPercent": 50}, "alarm"),
        ):
            self.deploy(name, first)
            self.watch(name, **limit)
            if first is RAISING:
                self.call_until(name, "alarm")
            self.roll(name, second)
            self.call_until(name, field)
        self.says("outage", "Proven", "Unknown", "SharedOutage")

    def fill_with_a_set(self):
        members = folder("prices", rollout=TRUSTED) | folder("tax", rollout=TRUSTED)
        first = self.repository.commit(members)
        previews = {"provider": "github", "secretName": "api"}
        fields = {"rollOn": "sourceChange"}
        self.create(function_set(self.repository, git_fields=fields, previews=previews))
        self.serves("prices", first)
        self.serves("tax", first)
        second = self.repository.commit(folder("prices", "TWO", rollout=TRUSTED))
        self.serves("prices", second)
        self.repository.git("update-ref", PULL, second)
        self.repository.commit(folder("prices", "THREE", rollout=TRUSTED), branch=PULL)
        self.host.pulls.open(1, files=["functions/prices/handler.py"])
        eventually(lambda: ": Ready**" in str(self.host.pulls.comments), timeout=180)


def without_installs(status):
    def fields(pairs):
        return {name: value for name, value in pairs.items() if name != "installs"}

    return json.loads(json.dumps(status), object_hook=fields)


class Cluster(Site):
    CALLED = ("watched", "alarmed", "failing", "outage", "sleeper")

    def __init__(self, host, stage, work, index, **settings):
        super().__init__(host)
        self.kube, self.work, self.index = stage.plane.kube, work, index
        self._serve, stage.node.outcome = stage.node.outcome, self._start_pod
        self._smoke_tests_end = True
        stage.activator()
        controller = Controller(
            stage.plane,
            work,
            environment=controller_environment(stage._objects) | host.environment,
            leader_election=False,
            **settings,
        )
        self.controller = stage.enter_context(controller)

    def create(self, body):
        self.kube.create(body, NAMESPACE)

    def get(self, name):
        return self.kube.get(*FUNCTION, name, NAMESPACE) or {}

    def patch(self, name, patch):
        self.kube.patch(*FUNCTION, name, NAMESPACE, patch)

    def delete(self, kind, name):
        self.kube.delete(*getattr(kinds, kind.upper()), name, NAMESPACE)

    def call(self, name):
        pods = self.kube.list(*POD, NAMESPACE, labels=f"{NAME_LABEL}={name}")
        return [call(it["status"]["podIP"], 8080) for it in pods if "podIP" in it["status"]]

    def as_0_1_stored(self, name):
        self.controller.stop()
        stored = self.get(name)
        path = self.kube.path(*FUNCTION, NAMESPACE, name, "status")
        self.kube.request("PUT", path, without_installs(stored))
        self.controller.start()

    def hold_up_smoke_tests(self):
        self._smoke_tests_end = False

    def _start_pod(self, pod, files):
        if pod["spec"]["restartPolicy"] == "Never":
            status = exited(0)
            status["containerStatuses"][0]["name"] = "smoke-tests"
            return self._smoke_tests_end and status
        if pod["status"].get("initContainerStatuses"):
            return None
        if "install" in str(pod["spec"].get("initContainers")) and files:
            root = Path(tempfile.mkdtemp(dir=self.work))
            try:
                install(self.kube, pod, root, self.controller.url, self.index)
            except subprocess.CalledProcessError as error:
                said = (root / "dev/termination-log").read_text()
                (container,) = exited(error.returncode, said)["containerStatuses"]
                return {"initContainerStatuses": [container | {"name": "install"}]}
        is_called = pod["metadata"]["labels"][NAME_LABEL] in self.CALLED
        return (self._serve if is_called else by_compiling)(pod, files)


def record_cluster(out, work, host, ssh, index):
    with ControlPlane(work / "plane") as plane, S3Server(work) as s3:
        plane.start_controllers(*CONTROLLERS)
        kube = plane.kube
        for kind, name in (("Namespace", NAMESPACE), ("ServiceAccount", "functions")):
            kube.create({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}, NAMESPACE)
        kube.create(webhook_secret("hook", "hook-token"), NAMESPACE)
        with Stage(plane, NAMESPACE, host.repository, work) as stage:
            key = {name: value.decode() for name, value in key_of("writer").items()}
            kube.create(secret("bucket", key), stage.home)
            bucket = {"endpoint": s3.url, "bucket": "layers", "secret_name": "bucket"}
            settings = {"store__url": STORE_URL, "store__directory": str(out / "store")}
            settings |= {"store__s3": bucket, "routes__domain": "fn.test", "max_bundle_size": 2000}
            cluster = Cluster(host, stage, work, index, **settings)
            cluster.fill(ssh, "kafka:9092", serviceAccountName="functions")
            eventually(lambda: len(s3.names("gitfn")) == len(list(out.glob("store/v1/*/*"))))
            cluster.controller.stop()
            objects = stored_objects(kube)
        save(out / "bucket.json", [f"gitfn/{name}" for name in s3.names("gitfn")])
    (out / "objects.yaml").write_text(yaml.safe_dump_all(objects, width=1000))
    (consumer,) = (it for it in objects if "events-triggers" in it["metadata"]["name"])
    (variable,) = consumer["spec"]["template"]["spec"]["containers"][0]["env"]
    plan = ConsumerPlan.model_validate_json(variable["value"])
    save(out / "groups.json", [it.group(plan.namespace, plan.function) for it in plan.triggers])


def stored_objects(kube):
    owners = (kinds.FUNCTION_SET, FUNCTION)
    owned = (kinds.SECRET, kinds.CONFIG_MAP, kinds.SERVICE, DEPLOYMENT, kinds.CRON_JOB, INGRESS)
    selectors = dict.fromkeys((*owners, *owned)) | {kinds.ENDPOINT_SLICE: "gitfn.dev/detour"}
    objects = [
        {"apiVersion": kind[0], "kind": kind[1], **each}
        for kind, labels in selectors.items()
        for each in kube.list(*kind, NAMESPACE, labels=labels)
    ]
    for each in objects:
        for field in ("managedFields", "resourceVersion"):
            each["metadata"].pop(field, None)
    return objects


class OnLaptop(Site):
    def __init__(self, host, laptop, index):
        super().__init__(host)
        self.laptop, self.objects, self.run = laptop, {}, None
        self.registry = secret("serverless-package-registry-config", index.settings)

    def create(self, body):
        self.objects[body["kind"], body["metadata"]["name"]] = body
        self._write()
        self.run = self.run or self.laptop.run()

    def get(self, name):
        return self.run.control(f"/functions/{name}").json

    def patch(self, name, patch):
        before = self.get(name)
        for part, fields in patch.items():
            self.objects["Function", name][part] |= fields
        self._write()
        eventually(lambda: any(self.get(name)[part] != before[part] for part in patch))

    def delete(self, kind, name):
        del self.objects[kind, name]
        self._write()

    def call(self, name):
        return self.run.call(f"/{name}")

    def as_0_1_stored(self, name):
        self.run.stop()
        stored = self.laptop.state / "functions/default" / name / "status.json"
        stored.write_text(json.dumps(without_installs(json.loads(stored.read_text()))))
        self.run = self.laptop.run()

    def hold_up_smoke_tests(self):
        Path(self.laptop.env["HOME"], "hold").touch()

    def _write(self):
        self.laptop.write(*self.objects.values(), self.registry)


def record_laptop(out, work, host, ssh, index):
    folders = type("Folders", (), {"mktemp": lambda _: Path(tempfile.mkdtemp(dir=work))})
    with (
        contextlib.contextmanager(noida.__wrapped__)(folders) as broker,
        contextlib.closing(Laptop(work / "laptop", runtime_libraries())) as laptop,
    ):
        broker.new_topic("orders")
        laptop.env |= {"HOME": str(work), **host.environment}
        site = OnLaptop(host, laptop, index)
        site.fill(ssh, broker.address)
        group = site.run.prints(r"in the group (\S+)")[1]
        site.run.stop()
    shutil.copytree(
        laptop.state, out / "state", ignore=shutil.ignore_patterns("ssh", "lock", ".gitignore")
    )
    # Three values are replaced: where the manifest was, the token, and the machine's name.
    control = out / "state/control.json"
    text = control.read_text().replace(str(laptop.folder), "/shop")
    control.write_text(text.replace(json.loads(text)["token"], "CANARY-" + "0" * 25))
    machine = re.sub("[^-A-Za-z0-9]", "-", socket.gethostname().partition(".")[0])
    save(out / "groups.json", [group.removesuffix(machine) + "MACHINE"])
    (out / "functions.yaml").write_text(yaml.safe_dump_all(site.objects.values()))


def save(path, content):
    path.write_text(json.dumps(content, indent=2) + "\n")


if __name__ == "__main__":
    for platform, record in (("cluster", record_cluster), ("laptop", record_laptop)):
        with (
            tempfile.TemporaryDirectory() as scratch,
            GitHost(Path(scratch, "git")) as git_host,
            SshServer(Path(scratch, "ssh")) as ssh_server,
            PackageIndex() as package_index,
        ):
            package_index.publish("1.0.0")
            samples = Path(sys.argv[1], platform).absolute()
            samples.mkdir(parents=True)
            record(samples, Path(scratch), git_host, ssh_server, package_index)
            git_host.save(samples)
