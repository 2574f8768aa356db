"""A later release opens what this one stored, and leaves its pods running."""

import contextlib
import copy
from pathlib import Path

import pytest
import yaml

from reconciler.api.function.status import FORMAT_VERSION
from tests.controller import golden
from tests.kube import ENVIRONMENT, FUNCTION, ApiError
from tests.waiting import eventually

STORED = Path(__file__).with_name("stored-format-1.yaml").read_text()


@contextlib.contextmanager
def any_environment_name(kube):
    """As under the CRD of a release that had fewer built-in runtimes."""
    crd = ("apiextensions.k8s.io/v1", "CustomResourceDefinition", "environments.gitfn.dev", None)
    versions = kube.get(*crd)["spec"]["versions"]
    lenient = copy.deepcopy(versions)
    del lenient[0]["schema"]["openAPIV3Schema"]["x-kubernetes-validations"]
    kube.patch(*crd, {"spec": {"versions": lenient}})
    try:
        yield
    finally:
        kube.patch(*crd, {"spec": {"versions": versions}})


def is_created(kube, obj):
    with contextlib.suppress(ApiError):
        return kube.create(obj)


def test_format_1_serves_and_rolls_back_with_no_git(new_app, new_controller, node, kube, namespace):
    function = next(yaml.safe_load_all(STORED))
    function["spec"]["suspend"] = True
    uid = kube.create(function, namespace)["metadata"]["uid"]
    function, *bundles = yaml.safe_load_all(STORED.replace("FUNCTION-UID", uid))
    for bundle in bundles:
        kube.create(bundle, namespace)
    status = function["status"]
    kube.patch(*FUNCTION, "orders", namespace, {"status": status}, subresource="status")
    app, (newer, older) = new_app(), [revision["commit"] for revision in status["history"]]

    new_controller().start()

    app.wait_for_condition("Ready", reason="Suspended")
    history = app.status["history"]
    assert len({kept.pop("settings") for kept in history}) == 1  # those of the present spec
    assert (app.commit, history) == (newer, status["history"])
    assert app.would_answer("two")
    app.annotate("gitfn.dev/rollback-to", older)
    app.wait_for_commit(older)
    assert app.would_answer("one")


def test_a_status_from_a_later_release_is_left_alone(app, controller, control_plane, kube):
    controller.stop()
    later = {"status": {"rollout": {"formatVersion": FORMAT_VERSION + 1}}}
    kube.patch(*FUNCTION, app.name, app.namespace, later, subresource="status")
    writes = control_plane.writes(controller.user)
    app.scale(2)

    controller.start()

    assert "upgrade gitfn" in controller.wait_for_log("reconcile failed")["error"]
    assert control_plane.writes(controller.user) == writes


def test_an_environment_with_a_name_that_is_now_built_in_changes_no_image(
    new_app, controller, kube
):
    app = new_app().deploy("one", runtime="python313")
    before = app.deployment()["spec"]
    with any_environment_name(kube):
        eventually(lambda: is_created(kube, golden.GO | {"metadata": {"name": "python313"}}))
    try:
        ready = app.wait_for_condition("Ready", "False", "InvalidEnvironment")
        assert "python313 is both a built-in runtime and an Environment" in ready["message"]
        assert app.deployment()["spec"] == before
    finally:
        kube.delete(*ENVIRONMENT, "python313")

    app.wait_for_condition("Ready", "True", "Serving")


@pytest.mark.parametrize("case", golden.CASES)
def test_pod_templates_change_only_on_purpose(case):
    assert golden.rendered(case) == golden.path_of(case).read_text(), golden.__doc__
