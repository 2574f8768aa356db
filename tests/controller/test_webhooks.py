"""Webhook Secrets and the sync annotation."""

import hmac
import json

from tests.e2e.functions import secret, webhook_secret
from tests.kube import SECRET
from tests.waiting import eventually


def deliver(controller, namespace, name, token, url):
    body = json.dumps({"url": url}).encode()
    signature = hmac.new(token.encode(), body, "sha256").hexdigest()
    headers = {"Content-Type": "application/json", "X-Hub-Signature-256": f"sha256={signature}"}
    return controller.post(f"/hooks/{namespace}/{name}", body, headers)


def test_a_delivery_wakes_the_function(new_app, controller, kube, namespace):
    kube.create(webhook_secret("hook", "first"), namespace)
    app = new_app(interval="1h").deploy("one")
    commit = app.push("two")

    answer = deliver(controller, namespace, "hook", "first", app.repository.url)

    assert answer.json() == {"matched": 1}
    app.wait_for_commit(commit)


def test_tokens_follow_their_secrets_and_a_refusal_calls_nobody(
    controller, control_plane, kube, namespace
):
    def status(name, token):
        return deliver(controller, namespace, name, token, "https://git.example.com/r").status

    kube.create(secret("unlabelled", {"token": "first"}), namespace)
    kube.create(webhook_secret("hook", "first"), namespace)
    eventually(lambda: status("hook", "first") == 200)
    kube.patch(*SECRET, "hook", namespace, {"stringData": {"token": "second"}})
    eventually(lambda: status("hook", "second") == 200)

    refused = [status("hook", "first"), status("unlabelled", "first"), status("absent", "first")]

    assert refused == [401] * 3
    read = {
        each.name for each in control_plane.requests(controller.user) if each.resource == "secrets"
    }
    assert read == {None, "hook"}
    kube.delete(*SECRET, "hook", namespace)
    eventually(lambda: status("hook", "second") == 401)


def test_only_a_hook_in_the_controllers_namespace_reaches_others(
    new_app, new_controller, node, kube, namespace
):
    own, other = kube.new_namespace(), kube.new_namespace()
    for each in (own, other):
        kube.create(webhook_secret("hook", "token"), each)
    controller = new_controller(namespace=own, watch_namespaces=[namespace, other]).start()
    url = new_app(interval="1h").deploy("one").repository.url

    answers = [deliver(controller, each, "hook", "token", url).json() for each in (own, other)]

    assert answers == [{"matched": 1}, {"matched": 0}]


def test_the_sync_annotation_polls_now_and_is_acknowledged(new_app, controller):
    app = new_app(interval="1h").deploy("one")
    commit = app.push("two")

    app.sync()

    assert app.latest_commit == commit
