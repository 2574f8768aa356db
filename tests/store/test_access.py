"""Who may touch what, with the real controller and tokens that a real API server made."""

import json
import random
import shutil

import pytest

from tests.controller.app import App
from tests.e2e.functions import answering, secret
from tests.kube import FUNCTION, POD, SERVICE_ACCOUNT
from tests.servers.s3 import key_of
from tests.store.harness import call_store, sha256
from tests.waiting import eventually

STORE = {"url": "http://gitfn.gitfn-system.svc", "max_layer_size": "1KiB"}
WITH_DEPENDENCIES = answering("one") | {"requirements.txt": "demo\n"}


class Tenant:
    """A Function's pod, as it calls the store."""

    def __init__(self, kube, app):
        self._kube = kube
        self.app = app
        (self.pod,) = eventually(app.pods)
        self.uid = app.get()["metadata"]["uid"]
        self.key = self.pod["metadata"]["annotations"]["gitfn.dev/stored"].partition(":")[2]
        self.layer = f"layers/{self.key}/x86_64"
        self.token = self.new_token()

    def new_token(self, audience="gitfn.dev/store", *, bound=True):
        pod = {"apiVersion": "v1", "kind": "Pod", "name": self.pod["metadata"]["name"]}
        spec = {"audiences": [audience], "boundObjectRef": pod if bound else None}
        path = self._kube.path(*SERVICE_ACCOUNT, self.app.namespace, "shared", "token")
        return self._kube.request("POST", path, {"spec": spec})["status"]["token"]

    def call(self, controller, path, body=None, **options):
        return call_store(controller.url, self.token, self.uid, path, body, **options)


@pytest.fixture
def new_tenant(kube, namespace, node, git_server):
    """All have the same service account."""
    account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "shared"}}
    kube.create(account, namespace)
    repository = git_server.create("functions")

    def make(name, files=WITH_DEPENDENCIES):
        app = App(kube, namespace, name, repository, rollOn="sourceChange")
        return Tenant(kube, app.deploy(files, serviceAccountName="shared"))

    return make


def test_a_pod_reaches_only_its_own_functions_layer(new_controller, new_tenant, kube, namespace):
    controller = new_controller(store=STORE).start()
    orders, mail = new_tenant("orders"), new_tenant("mail")
    assert orders.key == mail.key
    assert orders.call(controller, orders.layer, b"ours").status == 201

    def on_orders(token, body=None):
        return call_store(controller.url, token, orders.uid, orders.layer, body).status

    assert [on_orders(mail.token), on_orders(mail.token, b"theirs")] == [403, 403]
    assert mail.call(controller, mail.layer).status == 404
    assert mail.call(controller, mail.layer, b"theirs").status == 201
    assert orders.call(controller, orders.layer).data == b"ours"
    assert orders.call(controller, f"layers/{'0' * 32}/x86_64", b"more").status == 403
    strangers = [None, "made.up", orders.new_token("other"), orders.new_token(bound=False)]
    assert [on_orders(token) for token in strangers] == [401] * 4
    assert orders.token not in controller.output

    kube.delete(*POD, orders.pod["metadata"]["name"], namespace)
    eventually(lambda: on_orders(orders.token) == 401)


def test_uploads_are_checked_and_the_first_versions_count(
    new_controller, new_tenant, kube, namespace, tmp_path
):
    controller = new_controller(store=STORE).start()
    orders = new_tenant("orders")
    versions = f"versions/{orders.key}"

    assert orders.call(controller, orders.layer, bytes(2048)).status == 413
    assert orders.call(controller, orders.layer, b"a", digest=sha256(b"b")).status == 400
    assert orders.call(controller, versions, b"first").status == 200
    late = orders.call(controller, versions, b"second")
    assert (late.status, late.data) == (409, b"first")

    assert orders.call(controller, orders.layer, b"layer").status == 201
    (layer,) = tmp_path.glob("*-store/v1/*/layer.*")
    kube.delete(*FUNCTION, "orders", namespace)
    eventually(lambda: not layer.exists())


@pytest.mark.parametrize("is_refused", [False, True])
def test_a_new_leader_fetches_a_large_source_again(new_controller, new_tenant, is_refused):
    settings = {"store": STORE, "max_bundle_size": "10KiB", "leader_election": True}
    leader = new_controller(**settings).start()
    leader.wait_for_log("leading")
    standby = new_controller(**settings).start()
    orders = new_tenant("orders", answering("one") | {"model": random.Random(0).randbytes(50_000)})
    generation = orders.app.deployment()["metadata"]["generation"]

    def is_served():
        return sha256(orders.call(standby, f"sources/{orders.key}").data) == orders.key

    eventually(is_served)
    assert orders.app.secret_names() == set()
    if is_refused:
        orders.app.edit(runtime="deleted")
        orders.app.wait_for_condition("Ready", "False", "RuntimeNotFound")

    leader.stop()
    eventually(is_served)
    assert orders.app.deployment()["metadata"]["generation"] == generation


def test_with_a_bucket_a_new_leader_needs_neither_git_nor_an_install(
    new_controller, new_tenant, s3, kube, namespace, git_server
):
    key = {name: value.decode() for name, value in key_of("writer").items()}
    kube.create(secret("key", key), namespace)
    bucket = s3.new_prefix()
    settings = {"store": STORE | {"s3": bucket.model_dump()}, "max_bundle_size": "10KiB"}
    first = new_controller(**settings).start()
    orders = new_tenant("orders")
    mail = new_tenant("mail", answering("one") | {"model": random.Random(0).randbytes(50_000)})
    assert orders.call(first, orders.layer, b"layer").status == 201
    eventually(lambda: len(s3.names(bucket.prefix)) == 3)  # with the installation's mark
    assert first.stop() == 0
    shutil.rmtree(mail.app.repository.path)

    second = new_controller(**settings).start()

    eventually(lambda: sha256(mail.call(second, f"sources/{mail.key}").data) == mail.key)
    eventually(lambda: orders.call(second, orders.layer).data == b"layer")
    assert "writer" not in json.dumps([orders.pod, mail.pod]) + first.output + second.output
    kube.delete(*FUNCTION, "mail", namespace)
    eventually(lambda: len(s3.names(bucket.prefix)) == 2)
