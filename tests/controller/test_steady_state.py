"""At rest nothing is written, drift is repaired, and what others add is kept."""

import pytest

from tests.controller.app import BROKEN
from tests.e2e.functions import git_source
from tests.kube import DEPLOYMENT, FUNCTION, SERVICE
from tests.waiting import eventually

RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"


def wait_for_polls(git_server, count):
    target = len(git_server.requests) + count
    eventually(lambda: len(git_server.requests) >= target)


@pytest.mark.usefixtures("no_forks")
def test_nothing_is_written_at_rest_nor_after_a_restart(
    app, new_app, controller, control_plane, git_server
):
    lost = new_app("lost").create(git_source(app.repository.url, reference="gone"))
    failed = new_app("failed").deploy("one")
    commit = failed.push(BROKEN)
    app.wait_for_commit(commit)
    for function in (lost, failed):
        function.wait_for_condition("Stalled")
    failed.wait_for_condition("Running")
    wait_for_polls(git_server, 2)
    writes, fetches = control_plane.writes(controller.user), len(git_server.fetches)

    wait_for_polls(git_server, 3)
    assert controller.stop() == 0
    controller.start()
    wait_for_polls(git_server, 4)

    assert control_plane.writes(controller.user) == writes
    assert len(git_server.fetches) == fetches


def test_edits_by_hand_are_undone(app, kube):
    image, selector = app.container["image"], app.service()["spec"]["selector"]
    edits = [
        {"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "other"},
        {"op": "add", "path": "/spec/template/spec/hostNetwork", "value": True},
        {"op": "replace", "path": "/spec/replicas", "value": 4},
    ]

    kube.patch(*DEPLOYMENT, app.name, app.namespace, edits)
    kube.patch(*SERVICE, app.name, app.namespace, {"spec": {"selector": {"app": "other"}}})

    eventually(lambda: app.container["image"] == image)
    eventually(lambda: app.deployment()["spec"]["replicas"] == 1)
    eventually(lambda: app.service()["spec"]["selector"] == selector)
    assert "hostNetwork" not in app.template["spec"]


def test_a_deployment_that_lost_its_labels_gets_them_back(app, kube):
    before = app.deployment()["metadata"]

    kube.patch(*DEPLOYMENT, app.name, app.namespace, {"metadata": {"labels": None}})

    eventually(lambda: "labels" in kube.get(*DEPLOYMENT, app.name, app.namespace)["metadata"])
    after = app.deployment()["metadata"]
    assert (after["uid"], after["labels"]) == (before["uid"], before["labels"])


def test_what_others_add_survives_a_commit_and_what_the_user_drops_goes(new_app, controller, kube):
    app = new_app().deploy("one", labels={"team": "a"}, annotations={"note": "a"})
    theirs = {"labels": {"mesh": "on"}, "annotations": {RESTARTED_AT: "today"}}
    restart = {"metadata": theirs, "spec": {"template": {"metadata": theirs}}}
    kube.patch(*DEPLOYMENT, app.name, app.namespace, restart)
    kube.patch(*SERVICE, app.name, app.namespace, {"metadata": theirs})

    app.edit(labels=None, annotations=None)
    app.roll("two")

    for obj in (app.deployment(), app.template, app.service()):
        assert obj["metadata"]["labels"]["mesh"] == "on"
        assert obj["metadata"]["annotations"][RESTARTED_AT] == "today"
    assert "team" not in app.template["metadata"]["labels"]
    assert "note" not in app.template["metadata"]["annotations"]


def test_scaling_rolls_nothing_and_an_autoscaler_can_read_the_result(app, kube):
    pods = app.pod_names()

    app.scale(3)

    eventually(lambda: app.status["replicas"] == 3)
    scale = kube.get(*FUNCTION, app.name, app.namespace, subresource="scale")["status"]
    selected = kube.list("v1", "Pod", app.namespace, labels=scale["selector"])
    assert len(selected) == scale["replicas"] == 3
    assert pods < app.pod_names()


def test_objects_of_the_same_name_are_left_alone_until_they_are_gone(
    new_app, controller, kube, namespace
):
    named, labels = {"metadata": {"name": "orders"}}, {"app": "theirs"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    specs = {
        SERVICE: {"ports": [{"port": 5432}]},
        DEPLOYMENT: {"replicas": 0, "selector": {"matchLabels": labels}, "template": pod},
    }
    theirs = {
        kind: kube.create(
            {"apiVersion": kind[0], "kind": kind[1], **named, "spec": spec}, namespace
        )
        for kind, spec in specs.items()
    }
    app = new_app()
    commit = app.push("one")

    app.create(app.source)

    for kind, obj in theirs.items():
        running = app.wait_for_condition("Running", "False", f"{kind[1]}Failed")
        assert f"{kind[1]} named orders" in running["message"]
        assert kube.get(*kind, "orders", namespace)["spec"] == obj["spec"]
        kube.delete(*kind, "orders", namespace)
    app.wait_for_commit(commit)
