"""Today's controller takes over a namespace as an earlier release left it, with git down.

The tests of a release share one upgrade. Those that change what others look at come after them.
"""

import base64
import contextlib
import hmac
import json
import shutil
import uuid
from pathlib import Path
from types import SimpleNamespace

import pytest
import urllib3
import yaml

from reconciler.api.function.spec import parse_function
from reconciler.api.function.status import parse_status
from reconciler.cluster.storage.last_output import read_last_output
from reconciler.cluster.storage.settings import read_settings
from reconciler.engine import Key
from reconciler.engine.rollout.memory import Memory
from reconciler.engine.rollout.migration import migrated
from reconciler.engine.rollout.specs import Specs
from reconciler.kube.client import Kube
from tests.chart.helm import controller_environment
from tests.e2e.functions import NAME_LABEL, secret
from tests.kube import (
    CONFIG_MAP,
    DEPLOYMENT,
    FUNCTION,
    FUNCTION_SET,
    POD,
    REPLICA_SET,
    SECRET,
    condition,
)
from tests.promises.git_host import GitHost
from tests.promises.remembered import remembered, serving_settings
from tests.servers.controller import Controller
from tests.servers.node import by_compiling, exited
from tests.servers.s3 import key_of
from tests.sleep.harness import Activator, RuntimeNode, SleepingApp, grant, store_credential
from tests.triggers.consumer_process import ConsumerProcess
from tests.waiting import eventually

REVISION = "deployment.kubernetes.io/revision"
BAD, GOOD = ({"name": "MODE", "value": value} for value in ("bad", "good"))


class Upgrade(contextlib.ExitStack):
    """A release's objects on the API server, and today's controller with the chart's settings."""

    def __init__(self, plane, samples, folder):
        super().__init__()
        self.plane, self.kube, self.samples, self.folder = plane, plane.kube, samples, folder
        self.objects = list(yaml.safe_load_all((samples / "objects.yaml").read_text()))
        self.functions = {it["metadata"]["name"]: it for it in self.stored("Function")}
        self.namespace = self.objects[0]["metadata"]["namespace"]
        self.pods_start, self.smoke_tests_end = True, False

    def begin(self):
        self._restore()
        self.home, self._chart = grant(self.kube, self.namespace)
        self.host = self.enter_context(GitHost(self.folder / "git"))
        self.host.is_down = True
        node = self.enter_context(RuntimeNode(self.kube, self.namespace, self.folder))
        self._serve, node.outcome = node.outcome, self._start_pod
        eventually(self._pods_are_ready)
        self.pods_start = False
        self.activator = self.enter_context(
            Activator(self.plane, self.folder, self.home, self._chart)
        )
        self.start_controller(shutil.copytree(self.samples / "store", self.folder / "store"))
        self.first_downloads = self.downloads()
        self.pods_start = True
        self.settle()
        return self

    def start_controller(self, store, **settings):
        controller = Controller(
            self.plane,
            self.folder,
            kubeconfig=self.plane.kubeconfig_for_service_account(self.home, "gitfn"),
            environment=controller_environment(self._chart) | self.host.environment,
            leader_election=False,
            max_bundle_size=2000,
            store__url="http://gitfn.gitfn-system.svc",
            store__directory=str(store),
            routes__domain="fn.test",
            routes__scheme="http",
            **settings,
        )
        self.controller = self.enter_context(controller)

    def stored(self, kind):
        return [each for each in self.objects if each["kind"] == kind]

    def app(self, name):
        return SleepingApp(self.kube, self.namespace, name, SimpleNamespace(url=None))

    def settle(self):
        """A rollback to no revision changes nothing, and shows that a pass has ended."""
        apps = [self.app(name) for name in self.functions]
        for _ in range(2):
            request = f"none@{uuid.uuid4()}"
            for app in apps:
                app.annotate("gitfn.dev/rollback-to", request)
            for app in apps:
                eventually(lambda a=app, r=request: a.status["rollout"].get("handledRollback") == r)
            eventually(self._pods_are_ready)

    def downloads(self):
        """What the store gives to running pods, and what the release had put there."""
        found = {}
        for name in ("orders", "large"):
            uid = self.functions[name]["metadata"]["uid"]
            (pod,) = (it for it in self.app(name).pods() if it["status"]["phase"] == "Running")
            kind, key = pod["metadata"]["annotations"]["gitfn.dev/stored"].split(":")
            # A layer is made anew for a new image, so only the release's own pods ask for this.
            for file in (self.samples / "store").glob(f"v1/*_{uid}/{kind}.{key}.*"):
                machine = file.name.split(".")[2]
                target = f"layers/{key}/{machine}" if kind == "layer" else f"sources/{key}"
                url = f"{self.controller.url}/store/v1/{uid}/{target}"
                reply = urllib3.request(
                    "GET", url, headers=store_credential(self.kube, pod), timeout=60
                )
                found[kind] = reply.data == file.read_bytes()
        return found

    def roll_back(self, name):
        app, commit = self.app(name), self.functions[name]["status"]["history"][1]["commit"]
        app.annotate("gitfn.dev/rollback-to", commit)
        eventually(lambda: app.commit == commit)
        app.wait_for_condition("Running")
        return app

    def _restore(self):
        """Owners go straight into etcd, since the names of what they own follow from their UIDs."""
        for kind, name in (("Namespace", self.namespace), ("ServiceAccount", "functions")):
            body = {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}
            self.kube.create(body, self.namespace)
        for each in self.objects:
            if each["kind"] in ("Function", "FunctionSet"):
                group, plural = each["apiVersion"].partition("/")[0], f"{each['kind'].lower()}s"
                key = f"/registry/{group}/{plural}/{self.namespace}/{each['metadata']['name']}"
                pair = {"key": encoded(key), "value": encoded(json.dumps(each))}
                url = f"http://127.0.0.1:{self.plane._etcd_port}/v3/kv/put"
                assert urllib3.request("POST", url, json=pair, timeout=60).status == 200
            elif each["kind"] == "Service":
                spec = each["spec"] | {"clusterIP": None, "clusterIPs": None}
                self.kube.create(each | {"spec": spec})
            else:
                self.kube.create(each)

    def _start_pod(self, pod, files):
        if pod["spec"]["restartPolicy"] == "Never":
            status = exited(0)
            status["containerStatuses"][0]["name"] = "smoke-tests"
            return self.smoke_tests_end and status
        if BAD in pod["spec"]["containers"][0]["env"]:
            return exited(65, "It does not load")
        is_called = pod["metadata"]["labels"][NAME_LABEL] == "sleeper"
        return self.pods_start and (self._serve if is_called else by_compiling)(pod, files)

    def _pods_are_ready(self):
        for each in self.kube.list(*DEPLOYMENT, self.namespace):
            status, name = each["status"], each["metadata"]["name"]
            assert status.get("observedGeneration") == each["metadata"]["generation"], name
            for count in ("replicas", "updatedReplicas", "readyReplicas"):
                assert status.get(count, 0) == each["spec"]["replicas"], name
        return True


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def assert_is_whole(upgrade):
    """Nothing was rolled back, pruned or tried again, and no Deployment rolled twice."""
    kube, namespace = upgrade.kube, upgrade.namespace
    live = {it["metadata"]["name"]: it for it in kube.list(*FUNCTION, namespace)}
    assert {name: remembered(it["status"]) for name, it in live.items()} == {
        name: remembered(it["status"]) for name, it in upgrade.functions.items()
    }
    assert [name for name in live if condition(live[name], "Running")["status"] != "True"] == []
    lost = [
        (each["kind"], each["metadata"]["name"])
        for each in upgrade.objects
        if not kube.get(each["apiVersion"], each["kind"], each["metadata"]["name"], namespace)
    ]
    assert lost == []
    rolls = {
        it["metadata"]["name"]: int(it["metadata"]["annotations"][REVISION]) - 1
        for it in kube.list(*DEPLOYMENT, namespace)
    }
    assert {name: count for name, count in rolls.items() if count > 1} == {}
    replica_sets = json.dumps(kube.list(*REPLICA_SET, namespace))
    for name, function in upgrade.functions.items():
        if failed := function["status"]["rollout"].get("failed"):
            assert failed["revision"]["bundle"]["parts"][0] not in replica_sets, name


class AnyRelease:
    @pytest.fixture(scope="class")
    @classmethod
    def upgrade(cls, control_plane, workload_controllers, tmp_path_factory):
        samples = Path(__file__).with_name(f"release-{cls.release}") / "cluster"
        with Upgrade(control_plane, samples, tmp_path_factory.mktemp("upgrade")) as upgrade:
            yield upgrade.begin()

    def test_all_is_as_the_release_left_it(self, upgrade):
        assert_is_whole(upgrade)
        assert upgrade.app("orders").condition("Proven")["status"] == "True"

    def test_the_settings_that_serve_are_recorded(self, upgrade):
        client = Kube.connect(str(upgrade.plane.kubeconfig))

        for name in upgrade.functions:
            digest = serving_settings(upgrade.app(name).status)
            assert read_settings(client, Key(upgrade.namespace, name), digest), name

    def test_its_pods_get_their_layer_and_source_from_its_store(self, upgrade):
        assert upgrade.first_downloads == {"layer": True, "source": True}

    def test_new_pods_install_the_versions_that_it_resolved(self, upgrade):
        versions = [it for it in upgrade.stored("Secret") if it["type"] == "gitfn.dev/versions"]

        assert versions
        for each in versions:
            template = upgrade.app(each["metadata"]["labels"][NAME_LABEL]).template
            assert json.dumps(each["metadata"]["name"]) in json.dumps(template)

    def test_a_host_key_that_it_learned_is_still_held_against_another(self, upgrade, ssh_server):
        kube, namespace = upgrade.kube, upgrade.namespace
        known = kube.get(*CONFIG_MAP, "gitfn-known-hosts", namespace)["data"]["known_hosts"]
        here = ssh_server.known_hosts().split()[0]
        moved = {"data": {"known_hosts": known.replace(known.split()[0], here)}}
        kube.patch(*CONFIG_MAP, "gitfn-known-hosts", namespace, moved)
        key = secret("key", {"ssh-privatekey": ssh_server.client_key.private().decode()})
        kube.create(key, namespace)
        auth = {"type": "key", "secretName": "key"}
        app = SleepingApp(kube, namespace, "ssh", ssh_server.create("functions"), auth=auth)

        app.create(app.source).wait_for_condition("Ready", "False", "HostKeyChanged")
        kube.delete(*FUNCTION, "ssh", namespace)

    def test_the_control_port_has_its_routes(self, upgrade):
        controller, delivery = upgrade.controller, b'{"url": "https://git.example.com/a.git"}'

        for path in ("/healthz", "/readyz", "/metrics"):
            assert controller.get(path).status == 200
        for token, statuses in ((b"hook-token", range(200, 300)), (b"wrong", [401])):
            headers = {"X-Signature": f"sha256={hmac.new(token, delivery, 'sha256').hexdigest()}"}
            reply = controller.post(f"/hooks/{upgrade.namespace}/hook", delivery, headers)
            assert reply.status in statuses


def assert_rolls_back(upgrade):
    """A bad edit is rolled back, and the release's revisions run under the present spec."""
    orders = upgrade.app("orders")
    template = orders.template
    orders.edit(env=[BAD])
    orders.wait_for_warning("edit of env.MODE failed")
    eventually(lambda: orders.template == template)
    orders.edit(env=[GOOD])
    eventually(lambda: "edit" in orders.status["history"][0])

    assert b"'one '" in upgrade.roll_back("orders").files()["handler.py"]
    assert GOOD in orders.container["env"]
    assert b"two" in upgrade.roll_back("held").files()["handler.py"]
    digest = upgrade.functions["large"]["status"]["history"][1]["bundle"]["sha256"]
    assert digest in json.dumps(upgrade.roll_back("large").template)
    assert upgrade.downloads()["source"]


class TestRelease01(AnyRelease):
    release = "0.1.0"

    def test_it_rolls_back_to_revisions_in_its_secrets_and_its_store(self, upgrade):
        assert_rolls_back(upgrade)


class TestRelease02(AnyRelease):
    release = "0.2.0"

    def test_each_function_is_in_the_phase_that_it_had_reached(self, upgrade):
        expected = {"failing": "RolledBack", "failed": "Failed", "held": "RolledBack"}
        expected |= {"tested": "Testing", "orders": "Unjudged"}

        assert {name: upgrade.app(name).status["phase"] for name in expected} == expected

    def test_an_alarm_and_a_probation_stay_with_their_revision(self, upgrade):
        """Checked in memory, since an alarm ends with the pods that raised it."""
        stored = upgrade.functions["alarmed"]
        before = parse_status(stored)
        specs = Specs.declared(parse_function(stored), before.rollout)

        state = migrated(Memory(before.rollout, before.history, ()), specs, before).state

        assert state.alarm.digest == state.probation.digest == state.target.key
        assert state.target.settings == specs.settings.digest
        assert state.probation.since == before.rollout.probation.since

    def test_a_failed_pods_output_is_read(self, upgrade):
        client = Kube.connect(str(upgrade.plane.kubeconfig))

        assert "SyntaxError" in read_last_output(client, upgrade.namespace, "failed").text

    def test_a_trigger_keeps_its_group_and_so_its_offsets(self, upgrade, noida):
        (group,) = json.loads((upgrade.samples / "groups.json").read_text())
        labels = f"{NAME_LABEL}=events,serverless.kyma-project.io/resource=consumer"
        (pod,) = upgrade.kube.list(*POD, upgrade.namespace, labels=labels)
        plan = pod["spec"]["containers"][0]["env"][0]["value"].replace("kafka:9092", noida.address)
        consumer = ConsumerProcess(0)
        consumer._plan = json.loads(
            plan.replace('"topic":"orders"', f'"topic":"{noida.new_topic()}"')
        )
        consumer._plan["url"] = upgrade.host.url

        with consumer:
            assert group in consumer.says("Consuming").split()

    def test_with_git_back_and_only_the_bucket_for_a_store_all_stays(self, upgrade, s3):
        bucket, host = s3.client(), upgrade.host
        names = json.loads((upgrade.samples / "bucket.json").read_text())
        for name in names:
            bucket.put(name, upgrade.samples / "store" / name.removeprefix("gitfn/"))
        key = {name: value.decode() for name, value in key_of("writer").items()}
        upgrade.kube.create(secret("bucket", key), upgrade.home)
        upgrade.controller.stop()
        host.load(upgrade.samples)
        head, host.is_down = host.repository.commit({"README.md": "No Function's file"}), False

        settings = {"endpoint": s3.url, "bucket": "layers", "secret_name": "bucket"}
        upgrade.start_controller(upgrade.folder / "empty", store__s3=settings)

        for name, function in upgrade.functions.items():
            if "baseDir" in function["status"] and "ownerReferences" not in function["metadata"]:
                eventually(lambda name=name: upgrade.app(name).latest_commit == head)

        def set_has_answers():
            shop = upgrade.kube.get(*FUNCTION_SET, "shop", upgrade.namespace)
            assert condition(shop, "Ready")["status"] == "True", shop["status"]
            assert [it["state"] for it in shop["status"]["previews"]] == ["Ready"], shop["status"]
            assert ("GET", "/issues/1/comments", 200) in host.pulls.calls
            return shop["status"]["latestCommit"] == head

        eventually(set_has_answers)
        upgrade.settle()
        assert_is_whole(upgrade)
        for name in ("stale", "fallback"):
            upgrade.app(name).wait_for_condition("Ready")
        assert upgrade.downloads()["source"]
        kept = {f"gitfn/{name}" for name in s3.names("gitfn")}
        assert kept >= {name for name in names if "/source." in name}
        assert len(host.pulls.comments) == 1
        host.is_down = True

    def test_a_call_wakes_a_function_that_it_put_to_sleep(self, upgrade):
        sleeper, (before,) = upgrade.app("sleeper"), upgrade.stored("EndpointSlice")

        assert (sleeper.pods(), sleeper.port) == ([], before["ports"][0]["port"])
        eventually(lambda: sleeper.listed_activators == {upgrade.activator.listed_as})
        assert sleeper.call_through(upgrade.activator) == (200, "one")

    def test_a_candidate_goes_on_to_serve(self, upgrade):
        upgrade.smoke_tests_end = True

        candidate = upgrade.functions["tested"]["status"]["rollout"]["candidate"]
        eventually(lambda: upgrade.app("tested").commit == candidate["commit"])

    def test_its_copy_for_backups_brings_a_lost_status_back(self, upgrade):
        app, stored = upgrade.app("failing"), upgrade.functions["failing"]
        (copy,) = (
            it for it in upgrade.stored("Secret") if it["metadata"]["name"] == "failing-rollout"
        )
        upgrade.controller.stop()
        upgrade.kube.patch(*SECRET, "failing-rollout", app.namespace, {"data": copy["data"]})
        lose = [{"op": "remove", "path": "/status"}]
        upgrade.kube.patch(*FUNCTION, app.name, app.namespace, lose, subresource="status")

        upgrade.controller.start()

        app.wait_for_condition("Running")
        assert remembered(app.status) == remembered(stored["status"])

    def test_it_rolls_back_to_revisions_in_its_secrets_and_its_store(self, upgrade):
        assert_rolls_back(upgrade)
        prices = upgrade.roll_back("prices")
        assert "ONE" in [each["name"] for each in prices.container["env"]]
