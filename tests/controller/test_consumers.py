"""The workload that consumes a Function's triggers. tests/e2e reads its report."""

import base64
import json

from tests.backup import as_new
from tests.kube import DEPLOYMENT, FUNCTION, POD, SECRET
from tests.servers.node import by_compiling, waiting
from tests.waiting import eventually

CONSUMER = "serverless.kyma-project.io/resource=consumer"


def trigger(name="new", **kafka):
    return {"name": name, "kafka": {"brokers": ["kafka:9092"], "topic": "orders", **kafka}}


def test_a_consumer_comes_and_goes_with_the_triggers_and_rolls_no_handler(
    app, kube, namespace, node, controller, control_plane
):
    def consumers():
        return kube.list(*DEPLOYMENT, namespace, labels=CONSUMER)

    def outcome(pod, files):
        if pod["spec"]["containers"][0]["name"] == "consumer":
            return waiting("ImagePullBackOff", "not found")
        return by_compiling(pod, files)

    node.outcome, pods = outcome, app.pod_names()
    app.edit(triggers=[trigger(secretName="login"), trigger("late", secretName="login")])

    ready = app.wait_for_condition("Ready", "False", "ConsumerFailed")
    assert ready["message"].startswith("Trigger new: its consumer does not run: cannot pull")
    assert [each["name"] for each in app.status["triggers"]] == ["new", "late"]
    assert (app.condition("Running")["status"], app.pod_names()) == ("True", pods)
    (consumer,) = consumers()
    assert consumer["metadata"]["ownerReferences"][0]["uid"] == app.get()["metadata"]["uid"]
    pod = consumer["spec"]["template"]["spec"]
    assert pod["automountServiceAccountToken"] is False
    assert [volume["secret"]["secretName"] for volume in pod["volumes"]] == ["login"]
    assert json.loads(pod["containers"][0]["env"][0]["value"])["url"] == (
        f"http://orders.{namespace}.svc/"
    )

    commit = app.push("two")
    eventually(lambda: app.commit == commit)
    app.sync()
    assert consumers()[0]["metadata"]["generation"] == consumer["metadata"]["generation"]
    writes = [str(each) for each in control_plane.writes(controller.user)]
    assert sum(consumer["metadata"]["name"] in each for each in writes) <= 1

    app.edit(replicas=0)
    app.wait_for_condition("Ready", "True", "ScaledToZero")
    eventually(lambda: not kube.list(*POD, namespace, labels=CONSUMER))
    app.edit(triggers=None, replicas=1)
    app.wait_for_condition("Ready", "True", "Serving")
    assert (consumers(), app.status.get("triggers")) == ([], None)


def test_a_group_names_its_installation_and_outlasts_a_restore_under_another(
    new_app, new_controller, node, kube, namespace
):
    def planned():
        (consumer,) = eventually(lambda: kube.list(*DEPLOYMENT, namespace, labels=CONSUMER))
        variable = consumer["spec"]["template"]["spec"]["containers"][0]["env"][0]
        plan = json.loads(variable["value"])
        return [each["kafka"]["group"] for each in plan["triggers"]], plan["since"]["new"]

    def mirrored():
        stored = kube.get(*SECRET, "orders-rollout", namespace)
        return stored and b"subscriptions" in base64.b64decode(stored["data"]["record.json"])

    first = new_controller().start()
    installation = first.logged("starting")["installation"]
    app = new_app().deploy("one")
    app.edit(triggers=[trigger()])
    groups, since = planned()
    assert groups == [f"gitfn.{namespace}.orders.new.{installation}"]
    eventually(mirrored)
    first.kill()
    assert first.start().logged("starting")["installation"] == installation
    first.kill()
    manifest = as_new(FUNCTION, app.get())
    kube.delete(*FUNCTION, app.name, namespace, propagationPolicy="Orphan")
    eventually(lambda: app.get() is None)
    manifest["spec"]["triggers"].append(trigger("late"))
    kube.create(manifest, namespace)

    other = new_controller(namespace=kube.new_namespace()).start()

    theirs = other.logged("starting")["installation"]
    assert theirs != installation
    eventually(lambda: planned() == ([*groups, f"gitfn.{namespace}.orders.late.{theirs}"], since))
