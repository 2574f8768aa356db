"""Rollouts as only a cluster has them. tests/platforms has what `gitfn run` does too."""

import pytest

from tests.controller.app import BROKEN
from tests.e2e.functions import answering
from tests.kube import DEPLOYMENT, ApiError
from tests.servers.node import by_compiling, exited, waiting
from tests.waiting import eventually

ROLLBACK = "gitfn.dev/rollback-to"

UNSCHEDULABLE = {
    "type": "PodScheduled",
    "status": "False",
    "reason": "Unschedulable",
    "message": "1 Insufficient memory",
}


@pytest.mark.parametrize("nudge", ["spec", "sync"])
def test_a_failed_commit_is_tried_again_after_an_edit_or_a_sync(app, node, nudge):
    node.outcome = lambda *_: exited(65, "handler.py:1: KeyError: 'COLOUR'")
    commit = app.push("two")
    app.wait_for_condition("Stalled")
    app.wait_for_condition("Running")
    node.outcome = by_compiling

    if nudge == "spec":
        app.edit(env=[{"name": "COLOUR", "value": "green"}])
    else:
        app.sync()

    app.wait_for_commit(commit)


def test_causes_that_may_pass_are_named_and_left_to_kubernetes(app, node):
    causes = [
        ("OutOfMemory", "memory", exited(137, reason="OOMKilled")),
        ("ImagePullFailed", "denied", waiting("ErrImagePull", "denied")),
        ("SecretNotFound", "db", waiting("CreateContainerConfigError", 'secret "db" not found')),
        ("Unschedulable", "Insufficient", {"conditions": [UNSCHEDULABLE], "containerStatuses": []}),
    ]
    node.outcome = lambda *_: None
    commit = app.push("two")

    for reason, named, status in causes:
        node.outcome = lambda *_, status=status: status
        assert named in app.wait_for_condition("Ready", "False", reason)["message"]
        assert not app.condition("Stalled")
        assert app.would_answer("two")

    node.outcome = by_compiling
    app.wait_for_commit(commit)


def test_a_first_commit_that_is_broken_has_nothing_to_return_to(new_app, controller):
    app = new_app()
    app.push(BROKEN)

    app.create(app.source)

    app.wait_for_condition("Stalled", reason="HandlerFailed")
    assert (app.commit, app.condition("Running")["status"]) == (None, "False")
    app.roll("one")


def test_two_quick_pushes_end_on_the_second(new_app, new_controller, node):
    new_controller(finish_seconds=1).start()
    app = new_app().deploy("one")
    first = app.commit
    node.outcome = lambda pod, files: b"two" not in files["handler.py"] and by_compiling(pod, files)
    app.push("two")
    eventually(lambda: app.would_answer("two"))

    last = app.roll("three")

    assert app.history == [last, first]


def test_old_bundles_go_but_never_one_in_use(new_app, new_controller, node, kube):
    new_controller(history_limit=2).start()
    app = new_app().deploy("one")
    (pod,), first_bundle = app.pod_names(), app.secret_names()
    kube.patch("v1", "Pod", pod, app.namespace, {"metadata": {"finalizers": ["example.com/stay"]}})

    commits = [app.roll(text) for text in ("two", "three", "four")]

    assert app.history == [commits[2], commits[1]]
    eventually(lambda: len(app.secret_names()) == 3)
    assert first_bundle < app.secret_names()
    kube.patch("v1", "Pod", pod, app.namespace, {"metadata": {"finalizers": None}})
    eventually(lambda: len(app.secret_names()) == 2)
    assert first_bundle.isdisjoint(app.secret_names())


def test_only_so_many_functions_roll_at_once(new_app, new_controller, node, repository):
    new_controller(max_concurrent_rollouts=1).start()
    apps = [new_app(name, rollOn="sourceChange").deploy("one") for name in "abc"]
    node.outcome = lambda *_: None
    handler = answering("two")["handler.py"]

    def rolling():
        return [app for app in apps if app.would_answer("two")]

    def queued():
        return [app for app in apps if "waits for other" in app.condition("Running")["message"]]

    commit = repository.commit({f"{app.name}/handler.py": handler for app in apps})

    eventually(lambda: len(queued()) == 2 and len(rolling()) == 1)
    node.outcome = lambda *_: waiting("ErrImagePull", "denied")  # each gives up its place
    eventually(lambda: len(rolling()) == 3)
    node.outcome = by_compiling
    for app in apps:
        app.wait_for_commit(commit)


def test_a_refused_rollout_says_why_and_gives_up_its_place(
    new_app, new_controller, node, repository, kube, namespace
):
    new_controller(max_concurrent_rollouts=1).start()
    blocked, other = (new_app(name, rollOn="sourceChange").deploy("one") for name in "ab")
    webhook = {
        "name": "down.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"url": "https://127.0.0.1:1"},
        "objectSelector": {"matchLabels": blocked.deployment()["metadata"]["labels"]},
        "rules": [
            {
                "apiGroups": ["apps"],
                "apiVersions": ["v1"],
                "resources": ["deployments"],
                "operations": ["UPDATE"],
            }
        ],
    }
    kind = ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")
    metadata = {"name": namespace}
    kube.create(
        {"apiVersion": kind[0], "kind": kind[1], "metadata": metadata, "webhooks": [webhook]}
    )

    def is_enforced():
        try:
            kube.patch(*DEPLOYMENT, "a", namespace, {}, dryRun="All")
        except ApiError:
            return True

    eventually(is_enforced)
    commit = blocked.push("two")

    ready = blocked.wait_for_condition("Ready", "False", "DeploymentFailed")
    assert "down.example.com" in ready["message"]
    other.roll("two")
    kube.delete(*kind, namespace)
    blocked.wait_for_commit(commit)


def test_a_failed_commit_does_not_lead_back_to_what_was_rolled_back_from(app):
    first = app.commit
    app.roll("unwanted")
    app.scale(0)
    app.wait_for_condition("Ready", reason="ScaledToZero")
    app.annotate(ROLLBACK, first)
    app.wait_for_commit(first)
    app.wait_for_commit(app.push(BROKEN))

    app.scale(1)

    app.wait_for_condition("Stalled")
    eventually(lambda: app.commit == first)


def test_an_evicted_pod_is_no_fault_of_the_commit(app, node, kube):
    (evicted,) = app.pod_names()
    node.outcome = lambda *_: None

    status = {"status": exited(137) | {"phase": "Failed", "reason": "Evicted"}}
    kube.patch("v1", "Pod", evicted, app.namespace, status, subresource="status")

    app.wait_for_condition("Running", "Unknown", "MinReplicasNotAvailable")
    assert app.condition("Ready")["reason"] == "Progressing"
