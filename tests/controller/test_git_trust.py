"""Which git hosts the controller believes, and which it sends credentials to."""

from tests.controller.app import App
from tests.e2e import kyma
from tests.e2e.functions import secret
from tests.git.reading import far
from tests.kube import CONFIG_MAP, FUNCTION, SECRET
from tests.waiting import eventually


def test_a_first_key_is_learned_only_while_adopting_from_kyma(
    kube, namespace, node, new_controller, ssh_server
):
    kube.create(secret("key", {"key": ssh_server.client_key.private().decode()}), namespace)
    repository, auth = ssh_server.create("functions"), {"type": "key", "secretName": "key"}
    new, adopted = (App(kube, namespace, name, repository, auth=auth) for name in ("new", "old"))
    new.push("one")
    commit = adopted.push("one")
    with new_controller():
        new.create(new.source).wait_for_condition("Ready", "False", "HostKeyUnknown")
    assert kube.get(*CONFIG_MAP, "gitfn-known-hosts", namespace) is None
    assert new.condition("Ready")["message"].endswith(ssh_server.known_hosts().strip())
    function = adopted.create(adopted.source).get()
    kube.create(kyma.deployment(function, "example.com/kyma-python", commit, ""))

    new_controller().start()

    adopted.wait_for_commit(commit)
    learned = kube.get(*CONFIG_MAP, "gitfn-known-hosts", namespace)
    assert learned["data"] == {"known_hosts": ssh_server.known_hosts()}


def test_what_was_fetched_over_plain_http_serves_rolls_back_and_is_restored(
    kube, namespace, node, new_controller, repository
):
    kube.create(secret("token", {"token": "s3cret"}), namespace)
    app = App(kube, namespace, "orders", repository, auth={"type": "basic", "secretName": "token"})
    app.source["gitRepository"]["url"] = far(repository.url)
    with new_controller(git={"plain_http_hosts": ["*"]}):
        first, second = app.deploy("one").commit, app.roll("two")
    as_release_0_2_stored_it(kube, app)
    app.push("three")

    new_controller().start()

    app.wait_for_condition("Ready", "False", "PlainHTTPRefused")
    app.wait_for_condition("Running", "True")
    assert app.commit == second
    app.annotate("gitfn.dev/rollback-to", first)
    eventually(lambda: app.would_answer("one"))
    for name in app.secret_names():
        kube.delete(*SECRET, name, namespace)
    eventually(lambda: app.would_answer("one"))


def as_release_0_2_stored_it(kube, app):
    def without_version(value):
        if isinstance(value, dict):
            return {
                k: None if k == "defaultsVersion" else without_version(v) for k, v in value.items()
            }
        return list(map(without_version, value)) if isinstance(value, list) else value

    status = {"status": without_version(app.status)}
    kube.patch(*FUNCTION, app.name, app.namespace, status, subresource="status")
