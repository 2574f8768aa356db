"""New pods of the same revision: on request, for changed configuration, and by Reloader."""

from tests.e2e.functions import secret
from tests.kube import CONFIG_MAP, DEPLOYMENT, SECRET
from tests.waiting import eventually

USES = {
    "envFrom": [{"secretRef": {"name": "db"}}],
    "volumes": [{"name": "a", "projected": {"sources": [{"configMap": {"name": "prices"}}]}}],
}


def config_map(name, data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}


def restarted_by(app, change):
    before = app.pod_names()
    change()
    eventually(lambda: app.pods() and before.isdisjoint(app.pod_names()))
    app.wait_for_condition("Ready")


def test_changed_data_restarts_only_those_that_ask_for_it(new_app, controller, kube, namespace):
    kube.create(secret("db", {"password": "CANARY-1"}), namespace)
    kube.create(config_map("prices", {"tea": "3"}), namespace)
    quiet = new_app("quiet").deploy("one", **USES)
    app = new_app().deploy("one", rollout={"restartOnChange": True}, **USES)
    quiet.wait_for_commit(app.commit)
    quiet_pods = quiet.pod_names()

    rotated = {"stringData": {"password": "CANARY-2"}}
    restarted_by(app, lambda: kube.patch(*SECRET, "db", namespace, rotated))
    restarted_by(app, lambda: kube.patch(*CONFIG_MAP, "prices", namespace, {"data": {"tea": "4"}}))

    template = app.template
    kube.patch(*SECRET, "db", namespace, {"metadata": {"annotations": {"checked": "today"}}})
    controller.stop()
    controller.start()
    app.sync()
    assert (app.template, quiet.pod_names()) == (template, quiet_pods)
    assert "CANARY" not in str(template)


def test_reloaders_variable_is_kept(app, kube):
    variable = {"name": "STAKATER_DB_SECRET", "value": "3f2a"}
    edit = [{"op": "add", "path": "/spec/template/spec/containers/0/env/-", "value": variable}]

    restarted_by(app, lambda: kube.patch(*DEPLOYMENT, app.name, app.namespace, edit))

    app.sync()
    assert variable in app.container["env"]
    app.roll("two")
    assert variable in app.container["env"]


def test_a_missing_volume_is_named_until_it_is_there(app, node, kube):
    node.outcome = lambda *_: None

    app.edit(volumes=USES["volumes"])

    message = app.wait_for_condition("Ready", "False", "ConfigMapNotFound")["message"]
    assert "spec.volumes[0]: there is no ConfigMap 'prices'" in message
    kube.create(config_map("prices", {}), app.namespace)
    app.wait_for_condition("Ready", "Unknown")
