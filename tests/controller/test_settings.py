"""The settings of revisions on a cluster, under a controller with only the chart's rights."""

import base64
import gzip
import hashlib
import json
import subprocess
import uuid
from collections import Counter

import pytest
import urllib3

from tests.backup import back_up
from tests.chart.helm import controller_environment
from tests.controller.app import App
from tests.e2e.functions import NAME_LABEL, answering, secret
from tests.kube import CONFIG_MAP, ENVIRONMENT, SECRET, SERVICE_ACCOUNT, ApiError
from tests.servers.controller import Controller
from tests.servers.node import Node, by_compiling, exited
from tests.servers.programs import require
from tests.sleep.harness import grant, store_credential
from tests.waiting import eventually

QUOTA = ("v1", "ResourceQuota")


def manifest(kind, name, **fields):
    return {"apiVersion": kind[0], "kind": kind[1], "metadata": {"name": name}, **fields}


def mode(value):
    return [{"name": "MODE", "value": value}]


def mode_of(container):
    return next((it["value"] for it in container["env"] if it["name"] == "MODE"), None)


def unless_bad(pod, files):
    (container,) = pod["spec"]["containers"]
    is_bad = "bad" in (mode_of(container), container["image"].partition("/")[0])
    return exited(65, "It does not load") if is_bad else by_compiling(pod, files)


@pytest.fixture
def elsewhere(kube):
    return kube.new_namespace()


@pytest.fixture
def controller(control_plane, kube, namespace, elsewhere, node, tmp_path):
    node.outcome = unless_bad
    rollouts = {"historyLimit": 2, "probation": "0s"}
    home, objects = grant(kube, None, watchNamespaces=[namespace, elsewhere], rollouts=rollouts)
    with Controller(
        control_plane,
        tmp_path,
        kubeconfig=control_plane.kubeconfig_for_service_account(home, "gitfn"),
        environment=controller_environment(objects),
        leader_election=False,
        store__directory=str(tmp_path / "store"),
        sleep={"has_activator": False},
    ) as started:
        started.user = f"system:serviceaccount:{home}:gitfn"
        yield started


@pytest.fixture
def app(new_app, controller):
    return new_app().deploy("one", env=mode("good"))


def stored_settings(kube, app):
    labels = f"{NAME_LABEL}={app.name},gitfn.dev/settings"
    found = kube.list(*SECRET, app.namespace, labels=labels)
    return {each["metadata"]["name"].rpartition("-")[2]: each for each in found}


def wait_for_phase(app, phase):
    def has_phase():
        function = app.get()
        status = function["status"]
        assert status["observedGeneration"] == function["metadata"]["generation"], status
        assert status.get("phase") == phase, status
        return app.wait_for_condition("Running")

    eventually(has_phase)


def serve(app, **spec):
    """Edit it, and wait until that serves."""
    app.edit(**spec)
    wait_for_phase(app, "Unjudged")
    app.wait_for_condition("Ready", reason="Serving")


def fail(app, **spec):
    """Edit it so that it does not start, and wait until that is given up."""
    app.edit(**spec)
    wait_for_phase(app, "Failed")


def restart(controller, app):
    controller.kill()
    controller.start()
    # These name no revision. The second is answered only after the first one's pass has ended.
    for request in (f"none@{uuid.uuid4()}" for _ in range(2)):
        app.annotate("gitfn.dev/rollback-to", request)
        eventually(lambda it=request: app.status.get("lastHandledRollback") == it)


def test_they_are_written_once_kept_with_their_revisions_and_collected(
    app, controller, control_plane, kube
):
    (first,) = stored_settings(kube, app).values()
    assert (first["immutable"], first["type"]) == (True, "gitfn.dev/settings")
    eventually(lambda: kube.get(*SECRET, "orders-rollout", app.namespace))
    writes = Counter(each.resource for each in control_plane.writes(controller.user))
    # The bundle, the settings and the copy for backups.
    assert (writes["secrets"], writes["deployments"], writes["services"]) == (3, 1, 1)

    app.roll("two")
    app.scale(2)
    assert list(stored_settings(kube, app).values()) == [first]
    for value in ("second", "third", "CANARY"):
        serve(app, env=mode(value))
    kept = {each["settings"] for each in app.status["history"]}
    assert len(kept) == 3  # of the last two edits, and of the earlier commit
    eventually(lambda: stored_settings(kube, app).keys() == kept)
    assert "CANARY" not in json.dumps([app.status, app.events()]) + controller.output
    assert [each for each in control_plane.requests(controller.user) if each.code == 403] == []


def test_a_rolled_back_edit_stays_out_with_no_write_and_after_a_restore(
    app, controller, control_plane, kube, elsewhere, git_server
):
    fail(app, env=mode("bad"))

    def backup_has_it():
        stored = kube.get(*SECRET, "orders-rollout", app.namespace)
        return "failedEdit" in base64.b64decode(stored["data"]["record.json"]).decode()

    def writes():
        polls = len(git_server.requests)
        eventually(lambda: len(git_server.requests) >= polls + 2)
        return control_plane.writes(controller.user)

    eventually(backup_has_it)
    before = writes()
    controller.stop()
    controller.start()
    assert writes() == before

    backup = back_up(kube, app.namespace)
    git_server.stop()
    with Node(kube, elsewhere):
        for each in backup:
            kube.create(each, elsewhere)
        restored = App(kube, elsewhere, app.name, app.repository)
        eventually(lambda: restored.commit == app.commit)
        git_server.start()
        wait_for_phase(restored, "Failed")

        assert {mode_of(pod["spec"]["containers"][0]) for pod in restored.pods()} == {"good"}
        assert mode_of(restored.container) == "good"
        assert all(
            it["metadata"]["ownerReferences"] for it in stored_settings(kube, restored).values()
        )


def test_deleted_ones_are_stored_again_or_else_the_pods_stay_as_they_are(app, controller, kube):
    (good,) = stored_settings(kube, app)

    def delete():
        kube.delete(*SECRET, f"orders-settings-{good}", app.namespace)

    delete()
    eventually(lambda: good in stored_settings(kube, app))
    fail(app, env=mode("bad"))
    delete()
    eventually(lambda: good in stored_settings(kube, app))

    pods = app.pod_names()
    controller.kill()
    delete()
    controller.start()
    app.wait_for_warning("stored settings of")
    assert (mode_of(app.container), app.pod_names()) == ("good", pods)
    serve(app, env=mode("mended"))
    assert mode_of(app.container) == "mended"


def test_a_quota_that_refuses_them_is_named_and_holds_up_no_edit(app, kube):
    limits = {"hard": {"secrets": "0"}}
    kube.create(manifest(QUOTA, "none", spec=limits), app.namespace)
    status = {"status": limits | {"used": {"secrets": "0"}}}
    kube.patch(*QUOTA, "none", app.namespace, status, subresource="status")

    def is_refused():
        try:
            kube.create(secret("probe", {}), app.namespace, dryRun="All")
        except ApiError:
            return True

    eventually(is_refused)
    app.edit(env=mode("second"))

    refusal = app.wait_for_condition("Ready", "False", "SettingsRefused")
    assert "exceeded quota" in refusal["message"]
    eventually(lambda: len(app.history) == 2)
    assert mode_of(app.container) == "second"
    kube.delete(*QUOTA, "none", app.namespace)
    app.wait_for_condition("Ready", reason="Serving")
    assert len(stored_settings(kube, app)) == 2


def test_history_names_the_manager_and_the_fields_of_each_edit(app, control_plane, tmp_path):
    def kubectl(*arguments, given=None):
        options = [f"--kubeconfig={control_plane.kubeconfig}", f"--cache-dir={tmp_path}"]
        command = [require("kubectl"), *options, f"--namespace={app.namespace}", *arguments]
        subprocess.run(command, input=json.dumps(given), text=True, check=True)
        wait_for_phase(app, "Unjudged")
        edit = app.status["history"][0]["edit"]
        assert [it for it in app.status["timeline"] if it["kind"] == "Edit"][-1]["by"] == edit[
            "manager"
        ]
        return edit["manager"], *edit["fields"]

    def edited(**spec):
        function = app.get()
        metadata = {"name": app.name}
        return function | {"metadata": metadata, "spec": function["spec"] | spec, "status": None}

    apply = ("apply", "--server-side", "--force-conflicts", "--filename=-")
    assert kubectl(*apply, given=edited(env=mode("a"))) == ("kubectl", "env.MODE")
    patch = json.dumps({"spec": {"labels": {"team": "a"}}})
    assert kubectl("patch", "fn", app.name, "--type=merge", "-p", patch) == (
        "kubectl-patch",
        "labels.team",
    )
    replace = ("replace", "--filename=-")
    assert kubectl(*replace, given=edited(runtime="python313")) == ("kubectl-replace", "runtime")


def test_an_edit_of_the_runtime_is_rolled_back_and_an_environment_may_go(app, controller, kube):
    def environment(name, image):
        made = kube.create(manifest(ENVIRONMENT, f"{app.namespace}-{name}", spec={"image": image}))
        return made["metadata"]["name"]

    good, bad = environment("good", "good/image:1"), environment("bad", "bad/image:1")
    serve(app, runtime=good)
    fail(app, runtime=bad)
    assert (app.container["image"], app.status["runtimeImage"]) == ("good/image:1",) * 2
    assert app.status["runtime"] == good
    pods = app.pod_names()

    kube.delete(*ENVIRONMENT, good)
    assert good in app.wait_for_condition("Ready", "False", "RuntimeNotFound")["message"]
    assert (app.container["image"], app.pod_names()) == ("good/image:1", pods)
    environment("good", "good/image:2")
    eventually(lambda: app.container["image"] == "good/image:2")

    kube.delete(*ENVIRONMENT, bad)
    app.wait_for_condition("Ready", "False", "RuntimeNotFound")
    assert app.container["image"] == "good/image:2"
    kube.delete(*ENVIRONMENT, good)
    serve(app, runtime="python312")


def test_what_a_kept_revision_installed_under_other_settings_is_spared(
    new_app, controller, kube, namespace, tmp_path
):
    kube.create(manifest(SERVICE_ACCOUNT, "orders"), namespace)
    files = {**answering("one"), "requirements.txt": "demo\n"}
    app = new_app().deploy(files, serviceAccountName="orders")

    def install():
        """Stores versions and a layer, as a pod's first install does. Returns the layer's key."""
        (pod,) = app.pods()
        key = pod["metadata"]["annotations"]["gitfn.dev/stored"].removeprefix("layer:")
        store = f"{controller.url}/store/v1/{app.get()['metadata']['uid']}"
        headers, body = store_credential(kube, pod), gzip.compress(b"content")
        for path in (f"versions/{key}", f"layers/{key}/x86_64-0123456789ab"):
            url = f"{store}/{path}?sha256={hashlib.sha256(body).hexdigest()}"
            reply = urllib3.request("PUT", url, body=body, headers=headers)
            assert reply.status in (200, 201), reply.data
        return key

    def stored():
        layers = {path.name.split(".")[1] for path in tmp_path.glob("store/v1/*/layer.*")}
        return layers, len(kube.list(*SECRET, namespace, labels="gitfn.dev/versions"))

    first = install()
    serve(app, runtime="python313")
    second = install()
    restart(controller, app)
    assert stored() == ({first, second}, 2)

    spec = {"image": "good/image:1", "language": "python"}
    kube.create(manifest(ENVIRONMENT, namespace, spec=spec))
    serve(app, runtime=namespace)
    eventually(lambda: stored() == ({second}, 1))
    third = install()
    serve(app, runtime="python313")
    kube.delete(*ENVIRONMENT, namespace)
    restart(controller, app)
    assert stored() == ({second, third}, 2)


def test_restart_on_change_follows_the_settings_that_run(new_app, controller, kube, namespace):
    def configure(name, value):
        kube.apply(manifest(CONFIG_MAP, name, data={"KEY": value}), namespace)

    def uses(name):
        return [{"configMapRef": {"name": name}}]

    configure("old", "1"), configure("new", "1")
    app = new_app().deploy("one", envFrom=uses("old"), rollout={"restartOnChange": True})
    template = app.template
    fail(app, envFrom=uses("new"), env=mode("bad"))
    assert app.template == template

    configure("new", "2")
    restart(controller, app)
    assert app.template == template
    configure("old", "2")
    eventually(lambda: app.template != template)
    wait_for_phase(app, "Failed")
    assert (app.container["envFrom"], len(app.history)) == (uses("old"), 1)
