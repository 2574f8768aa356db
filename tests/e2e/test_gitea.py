"""The whole loop with a real git host: a private repository, a webhook, and commit statuses."""

import json

import pytest

from tests.e2e.functions import answering, git_source, secret, wait_for, webhook_secret
from tests.servers.gitea import Gitea

HOOK_TOKEN = "CANARY-hook-token"


@pytest.fixture
def gitea(tmp_path, host):
    with Gitea(tmp_path, host) as server:
        yield server


def test_a_push_goes_live_and_its_commit_shows_how_it_went(gitea, release, deploy, kube, namespace):
    repository = gitea.create()
    key = repository.add_deploy_key().decode()
    kube.create(secret("deploy-key", {"key": key, "known_hosts": gitea.known_hosts}), namespace)
    kube.create(secret("status-token", {"token": gitea.token}), namespace)
    kube.create(webhook_secret("hook", HOOK_TOKEN), namespace)
    first = repository.commit(answering("one"))
    function = deploy(
        git_source(
            repository.ssh_url,
            interval="1h",
            auth={"type": "key", "secretName": "deploy-key"},
            commitStatus={"provider": "gitea", "secretName": "status-token", "address": gitea.url},
        ),
        rollout={"probation": "1s"},
    )
    function.wait_until_serving("one", first)
    repository.add_webhook(f"{release.url}/hooks/{namespace}/hook", HOOK_TOKEN)

    def verdict(commit):
        wait_for(lambda: {each["status"] for each in repository.statuses(commit)} - {"pending"})
        return repository.statuses(commit)

    good = repository.commit(answering("two"))
    function.wait_until_serving("two", good)
    told = verdict(good)
    assert {each["context"] for each in told} == {f"gitfn/{namespace}/orders"}
    *before, last = (each["status"] for each in told)
    assert (set(before), last) == ({"pending"}, "success")

    red = verdict(repository.commit({"handler.py": "\ndef main(:\n"}))[-1]
    assert red["status"] == "failure"
    assert "handler.py:2: SyntaxError" in red["description"]
    assert function.call() == (200, "two")
    assert len(repository.statuses(good)) == len(told)

    objects = [function.get(), function.events(), function.deployment(), function.pods()]
    output = json.dumps(objects) + release.logs()
    assert [text for text in (key.splitlines()[3], gitea.token, HOOK_TOKEN) if text in output] == []
