"""Functions that come back from a backup, or from an orphaning delete, with a new UID."""

import base64
import json

import pytest

from tests.backup import KINDS, as_new, back_up
from tests.controller.app import App
from tests.e2e import kyma
from tests.e2e.functions import answering, secret
from tests.kube import DEPLOYMENT, FUNCTION, POD, REPLICA_SET, SECRET, SERVICE
from tests.servers.node import Node, by_compiling
from tests.waiting import eventually

UUID = "serverless.kyma-project.io/uuid"
MIRROR = "orders-rollout"


def mirrored(kube, app):
    stored = kube.get(*SECRET, f"{app.name}-rollout", app.namespace)
    return base64.b64decode(stored["data"]["record.json"]).decode() if stored else ""


def orphan(kube, app):
    """Deletes the Function but not its objects, and returns its manifest."""
    eventually(lambda: app.commit in mirrored(kube, app))
    manifest = as_new(FUNCTION, app.get())
    kube.delete(*FUNCTION, app.name, app.namespace, propagationPolicy="Orphan")
    eventually(lambda: app.get() is None)
    return manifest


def test_a_restored_namespace_serves_the_same_revisions_with_git_down(
    new_app, new_controller, node, kube, namespace, git_server, repository
):
    elsewhere = kube.new_namespace()
    new_controller(watch_namespaces=[namespace, elsewhere]).start()
    paused = new_app("paused").deploy("one")
    paused.edit(suspend=True)
    app = new_app().deploy("one", replicas=2, schedules=[{"name": "daily", "cron": "@daily"}])
    first, second = app.commit, app.roll("two")
    app.annotate("gitfn.dev/rollback-to", first)
    app.wait_for_commit(first)
    eventually(lambda: '"hold"' in mirrored(kube, app) and paused.commit in mirrored(kube, paused))
    backup = back_up(kube, namespace)
    git_server.stop()

    with Node(kube, elsewhere):
        for each in backup:
            kube.create(each, elsewhere)

        restored, still = (App(kube, elsewhere, name, repository) for name in ("orders", "paused"))
        eventually(lambda: restored.commit == first)
        assert (restored.history, restored.would_answer("one")) == ([first, second], True)
        still.wait_for_condition("Ready", reason="Suspended")
        assert still.commit == paused.commit

        def all_is_owned_anew():
            uids = {each["metadata"]["uid"] for each in kube.list(*FUNCTION, elsewhere)}
            for kind in {*KINDS, POD} - {FUNCTION}:
                for each in kube.list(*kind, elsewhere):
                    assert each["metadata"]["labels"][UUID] in uids, each["metadata"]
                    assert each["metadata"].get("ownerReferences"), each["metadata"]
            return restored.service()["spec"]["selector"].get(UUID) in uids

        eventually(all_is_owned_anew)
        assert restored.secret_names() == app.secret_names()
        git_server.start()
        restored.sync()
        assert restored.wait_for_condition("Ready", reason="RolledBack")
        restored.annotate("gitfn.dev/resume-requested-at", "now")
        restored.wait_for_commit(second)


def test_the_former_pods_serve_until_the_new_ones_do(app, controller, node, kube, git_server):
    app.scale(2)
    app.wait_for_condition("Ready")
    former, address, commit = app.pod_names(), app.address, app.commit
    manifest = orphan(kube, app)
    git_server.stop()
    node.outcome = lambda *_: None

    def selected():
        selector = ",".join(map("=".join, app.service()["spec"]["selector"].items()))
        return {pod["metadata"]["name"] for pod in kube.list(*POD, app.namespace, labels=selector)}

    kube.create(manifest, app.namespace)

    eventually(lambda: len(app.pods()) == 4)
    assert former < selected()
    controller.kill()
    controller.start()
    one = min(app.pod_names() - former)
    node.outcome = lambda pod, files: pod["metadata"]["name"] == one and by_compiling(pod, files)
    eventually(lambda: len(former & selected()) == 1)
    node.outcome = by_compiling
    eventually(lambda: app.commit == commit and former.isdisjoint(app.pod_names()))
    eventually(lambda: UUID in app.service()["spec"]["selector"])
    assert (app.address, app.deployment()["metadata"]["name"]) == (address, app.name)
    assert len(kube.list(*REPLICA_SET, app.namespace)) == 1


def test_an_empty_replica_set_that_nothing_has_adopted_goes_too(app, kube):
    app.scale(0)
    app.wait_for_condition("Ready", reason="ScaledToZero")
    (stray,) = back_up(kube, app.namespace, [REPLICA_SET])
    stray = json.loads(json.dumps(stray).replace(app.get()["metadata"]["uid"], "earlier"))
    stray["metadata"]["name"] = "stray"
    manifest = orphan(kube, app)
    kube.create(stray, app.namespace)

    kube.create(manifest, app.namespace)

    eventually(lambda: kube.get(*REPLICA_SET, "stray", app.namespace) is None)


def test_secrets_may_come_late_while_git_is_down(app, kube, git_server):
    first, second = app.commit, app.roll("two")
    eventually(lambda: second in mirrored(kube, app))
    *secrets, manifest = back_up(kube, app.namespace, [SECRET, FUNCTION])
    kube.delete(*FUNCTION, app.name, app.namespace)
    eventually(lambda: not kube.list(*SECRET, app.namespace))
    git_server.stop()
    kube.create(manifest, app.namespace)
    app.wait_for_condition("Ready", "False")

    for each in secrets:
        # Once it has the history, the controller stores the spec's settings again by itself.
        (kube.apply if each["type"] == "gitfn.dev/settings" else kube.create)(each, app.namespace)

    eventually(lambda: app.commit == second)
    assert app.history == [second, first]


def test_resolved_versions_are_found_under_the_new_uid(new_app, controller, kube, namespace):
    app = new_app().deploy({**answering("one"), "requirements.txt": "demo\n"})

    def versions_name():
        volumes = {volume["name"]: volume for volume in app.template["spec"]["volumes"]}
        return volumes["versions"]["secret"]["secretName"]

    before, labels = versions_name(), app.deployment()["metadata"]["labels"]
    manifest = orphan(kube, app)
    pins = secret(before, {"versions.gz": "pins"}, {**labels, "gitfn.dev/versions": "1"})
    data = kube.create(pins, namespace)["data"]

    kube.create(manifest, namespace)

    app.wait_for_condition("Ready")
    assert versions_name() != before
    assert kube.get(*SECRET, versions_name(), namespace)["data"] == data


def test_a_function_that_is_deleted_and_made_again_starts_afresh(app, kube):
    second = app.roll("two")
    eventually(lambda: second in mirrored(kube, app))

    kube.delete(*FUNCTION, app.name, app.namespace)
    app.create(app.source)

    app.wait_for_commit(second)
    assert app.history == [second]


@pytest.mark.parametrize("content", ["not JSON", '{"rollout": {}}'])
def test_a_damaged_mirror_is_named_and_replaced(app, kube, content):
    commit, manifest = app.commit, orphan(kube, app)
    kube.patch(*SECRET, MIRROR, app.namespace, {"stringData": {"record.json": content}})

    kube.create(manifest, app.namespace)

    app.wait_for_warning(f"{MIRROR} is damaged")
    app.wait_for_commit(commit)
    eventually(lambda: commit in mirrored(kube, app))


def test_what_was_never_gitfns_is_left_alone(new_app, controller, kube, namespace):
    theirs = kube.create(secret(MIRROR, {"password": "theirs"}), namespace)
    app = new_app().deploy("one")
    app.wait_for_warning(f"{MIRROR} exists that is not gitfn's")
    assert kube.get(*SECRET, MIRROR, namespace) == theirs

    earlier = {**app.get(), "metadata": {"name": "kymas", "namespace": namespace, "uid": "earlier"}}
    service = kube.create(as_new(SERVICE, kyma.service(earlier)), namespace)
    made = as_new(DEPLOYMENT, kyma.deployment(earlier, "image", "0" * 40, ""), ["labels"])
    made["metadata"]["name"] = "kymas-x7k2p"
    kube.create(made, namespace)
    other = new_app("kymas")
    other.push("one")
    other.create(other.source)

    assert "kymas-x7k2p" in other.wait_for_condition("Ready", "False")["message"]
    assert other.service() == service
    assert "ownerReferences" not in other.deployment()["metadata"]
