"""From a commit to a Deployment, and what happens when the source cannot be had."""

import random

import pytest

from tests.e2e.functions import answering, git_source, secret
from tests.kube import DEPLOYMENT, FUNCTION, SECRET, SERVICE
from tests.servers.node import by_compiling
from tests.waiting import eventually


def test_status_names_a_commit_only_once_it_serves(app, node):
    first = app.commit
    node.outcome = lambda *_: None

    second = app.push("two", "Say two")

    eventually(lambda: app.would_answer("two"))
    app.wait_for_condition("Ready", "Unknown", "Progressing")
    assert (app.commit, app.latest_commit) == (first, second)
    node.outcome = by_compiling
    app.wait_for_commit(second)
    assert app.history == [second, first]
    assert app.status["history"][0]["subject"] == "Say two"
    eventually(lambda: any("Say two" in event["message"] for event in app.events()))


def test_a_bundle_of_over_a_megabyte_is_split_over_immutable_secrets(new_app, controller, kube):
    noise = random.Random(0).randbytes(2_500_000)

    app = new_app().deploy({**answering("one"), "model.bin": noise})

    assert app.files()["model.bin"] == noise
    parts = [kube.get(*SECRET, name, app.namespace) for name in app.secret_names()]
    assert [part["immutable"] for part in parts] == [True] * 3


def test_an_oversize_source_names_its_largest_file_and_the_old_code_stays(
    new_app, new_controller, node
):
    new_controller(max_bundle_size="10000").start()
    app = new_app().deploy("one")

    app.push({"model.bin": random.Random(0).randbytes(20_000)})

    assert "model.bin" in app.wait_for_condition("Stalled", reason="BundleTooLarge")["message"]
    assert app.would_answer("one")
    app.roll({"model.bin": None, **answering("two")})


def test_each_missing_thing_is_named_and_disturbs_no_other_function(app, new_app, git_server):
    url = app.repository.url
    faults = {
        "nowhere.git": git_source(f"{git_server.url}/nowhere.git"),
        "no-such-branch": git_source(url, reference="no-such-branch"),
        "no-such-folder": git_source(url, baseDir="no-such-folder"),
        "no-such-secret": git_source(url, auth={"type": "basic", "secretName": "no-such-secret"}),
        "gitfn run": git_source(str(app.repository.path)),
    }

    broken = [new_app(f"f{n}").create(source) for n, source in enumerate(faults.values())]

    reasons = set()
    for named, function in zip(faults, broken, strict=True):
        ready = function.wait_for_condition("Ready", "False")
        assert named in ready["message"]
        assert function.condition("ConfigurationReady")["reason"] == "SourceUpdateFailed"
        reasons.add(ready["reason"])
    assert len(reasons) == len(faults)
    app.roll("two")


def test_scaling_and_edits_go_on_while_git_is_down(app, git_server):
    git_server.stop()
    app.wait_for_condition("ConfigurationReady", "False")

    app.edit(env=[{"name": "COLOUR", "value": "green"}])
    app.scale(3)

    eventually(lambda: {"name": "COLOUR", "value": "green"} in app.container["env"])
    eventually(lambda: app.status["replicas"] == 3)
    app.wait_for_condition("Running")
    assert app.would_answer("one")
    git_server.start()
    app.sync()
    app.wait_for_condition("Ready")


def test_a_changed_secret_takes_effect_at_once_and_rolls_nothing(
    new_app, controller, git_server, kube, namespace
):
    git_server.accounts = {"bot": "CANARY-1"}
    kube.create(secret("login", {"username": "bot", "password": "CANARY-1"}), namespace)
    app = new_app(interval="1h", auth={"type": "basic", "secretName": "login"}).deploy("one")
    generation = app.deployment()["metadata"]["generation"]
    git_server.accounts = {"bot": "CANARY-2"}
    app.sync()
    assert "login" in app.wait_for_condition("Ready", "False")["message"]

    kube.patch(*SECRET, "login", namespace, {"stringData": {"password": "CANARY-2"}})

    app.wait_for_condition("Ready")
    assert app.deployment()["metadata"]["generation"] == generation
    everything = [app.get(), app.deployment(), app.events(), controller.output]
    assert "CANARY" not in str([*everything, controller.get("/metrics").data])


def test_secrets_that_no_function_names_are_never_read(app, controller, control_plane, kube):
    kube.create(secret("unrelated", {"password": "x"}), app.namespace)
    app.roll("two")

    requests = control_plane.requests(controller.user)

    verbs = {each.verb for each in requests if each.resource == "secrets"}
    assert ("list" in verbs, "get" in verbs) == (True, False)


def test_source_change_rolls_only_the_function_whose_files_changed(new_app, controller):
    changed, other = (new_app(name, rollOn="sourceChange").deploy("one") for name in "ab")
    before = other.commit, other.template

    commit = changed.roll("two")

    eventually(lambda: other.latest_commit == commit)
    assert (other.commit, other.template) == before
    assert other.condition("Ready")["status"] == "True"


def test_by_default_every_commit_rolls_and_shares_the_bundle(app):
    pods, bundles = app.pod_names(), app.secret_names()

    app.wait_for_commit(app.repository.commit({"README.md": "Hello"}))

    assert app.pod_names().isdisjoint(pods)
    assert app.secret_names() == bundles


def test_a_suspended_function_scales_but_takes_no_commit(app, new_app):
    app.edit(suspend=True)
    app.wait_for_condition("Ready", reason="Suspended")

    commit = app.push("two")
    new_app("witness").deploy("one")
    app.scale(2)

    eventually(lambda: app.status["replicas"] == 2)
    assert app.would_answer("one")
    assert app.latest_commit != commit
    app.edit(suspend=False)
    eventually(lambda: app.would_answer("two"))


def test_inline_source_takes_the_same_path(new_app, controller):
    code = "def main(event, context):\n    return '$(HOME) $$'\n"

    app = new_app().create({"inline": {"source": code}})

    app.wait_for_condition("Ready")
    assert app.files() == {"handler.py": code.encode()}
    assert "gitRepository" not in app.status


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ({"runtime": "pyton312"}, "python312"),
        ({"env": [{"name": "A=B", "value": ""}]}, "spec.env"),
    ],
)
def test_a_bad_edit_leaves_what_runs_alone(app, spec, named):
    before = app.deployment()["spec"]

    app.edit(**spec)

    assert named in app.wait_for_condition("Stalled")["message"]
    assert app.condition("ConfigurationReady")["reason"] == "InvalidFunctionSpec"
    assert app.condition("Running")["status"] == "True"
    assert app.deployment()["spec"] == before


def test_deleting_a_function_deletes_all_that_it_owns(app, kube):
    kube.delete(*FUNCTION, app.name, app.namespace)

    for kind in (DEPLOYMENT, SERVICE, SECRET):
        eventually(lambda kind=kind: not kube.list(*kind, app.namespace))


def test_status_names_the_source_that_the_serving_commit_came_from(app):
    before = app.status["gitRepository"]

    app.edit(source={"gitRepository": {"reference": "v2"}})

    app.wait_for_condition("Ready", "False", "ReferenceNotFound")
    del before["latestCommit"]
    assert app.status["gitRepository"] == before
    app.repository.git("tag", "v2", app.commit)
    eventually(lambda: app.status["gitRepository"]["reference"] == "v2")


def test_a_lost_bundle_is_fetched_from_where_the_repository_has_moved(app, git_server, kube):
    mirror = git_server.create("mirror")
    app.repository.git("push", str(mirror.path), "main")
    app.edit(source={"gitRepository": {"url": mirror.url}})
    eventually(lambda: app.status["gitRepository"]["url"] == mirror.url)
    git_server.stop()

    (bundle,) = app.secret_names()
    kube.delete("v1", "Secret", bundle, app.namespace)

    eventually(lambda: app.condition("Ready")["status"] == "False")
    assert app.condition("Running")["status"] == "True"
    git_server.start()
    eventually(lambda: app.would_answer("one"))
