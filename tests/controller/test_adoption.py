"""Taking over what Kyma's controller left running."""

import pytest

from tests.controller.app import BROKEN
from tests.e2e import kyma
from tests.kube import FUNCTION
from tests.servers.node import by_compiling, exited, running
from tests.servers.traefik import INGRESS
from tests.waiting import eventually


@pytest.fixture
def left_by_kyma(new_app, kube, node):
    def make(files, **spec):
        app = new_app()
        commit = app.push(files)
        function = app.create(app.source, **spec).get()
        kube.create(kyma.deployment(function, "example.com/kyma-python", commit, ""))
        kube.create(kyma.service(function))
        status = {"status": kyma.status(function, commit)}
        kube.patch(*FUNCTION, app.name, app.namespace, status, subresource="status")
        eventually(lambda: app.deployment()["status"].get("availableReplicas"))
        return app

    return make


def test_objects_are_taken_over_in_place_at_the_commit_that_was_serving(
    left_by_kyma, new_controller
):
    app = left_by_kyma("one")
    deployment, service, served = app.deployment(), app.service(), app.commit
    newer = app.push("two")

    new_controller().start()

    app.wait_for_commit(newer)
    assert app.history == [newer, served]
    assert app.deployment()["metadata"]["uid"] == deployment["metadata"]["uid"]
    assert app.service()["spec"] == service["spec"]
    assert app.container["resources"] == kyma.PROFILE_S
    assert app.status["functionResourceProfile"] == "S"


def test_a_function_that_cannot_be_fetched_stays_as_it_is(left_by_kyma, new_controller, git_server):
    app = left_by_kyma("one")
    before = app.deployment()["spec"], app.commit
    git_server.accounts = {"bot": "unknown to gitfn"}

    new_controller().start()

    app.wait_for_condition("Ready", "False")
    assert (app.deployment()["spec"], app.commit) == before
    assert app.condition("Running")["status"] == "True"


def test_a_function_that_does_not_start_is_put_back_as_it_was(left_by_kyma, new_controller):
    app = left_by_kyma(BROKEN)
    spec, pods = app.deployment()["spec"], app.pod_names()

    new_controller().start()

    assert "Kyma" in app.wait_for_condition("Stalled", reason="HandlerFailed")["message"]
    eventually(lambda: app.deployment()["spec"] == spec)
    eventually(lambda: app.pod_names() == pods)
    app.roll("fixed")


def test_a_function_that_was_crashing_takes_the_commit_that_mends_it(
    left_by_kyma, new_controller, node
):
    app = left_by_kyma("crashing")
    node.outcome = lambda _, files: exited(1) if b"crashing" in files["handler.py"] else running()
    new_controller().start()
    app.wait_for_condition("Ready", "False", "CrashLooping")

    app.roll("mended")


def test_routes_open_once_kymas_pods_are_gone(left_by_kyma, new_controller, node, kube):
    """Kyma's pods show /metrics to anyone."""
    app = left_by_kyma("one", routes=[{}])
    node.outcome = lambda *_: None

    new_controller(routes__domain="fn.test").start()

    eventually(lambda: len(app.pods()) == 2)
    app.sync()
    assert kube.list(*INGRESS, app.namespace) == []
    node.outcome = by_compiling
    eventually(lambda: kube.list(*INGRESS, app.namespace))
