"""Webhooks come in on the control port, and commit statuses go out."""

import json

from tests.local.harness import HOOK_SECRET, HOOK_TOKEN, function, git, saying, secret


def test_a_delivery_rolls_the_function_without_a_poll(laptop, repository):
    repository.commit(saying("one"))
    hello = function("hello", git(repository, interval="1h"))
    run = laptop.run(hello, HOOK_SECRET)
    run.answers("hello", "one")
    repository.commit(saying("two"))

    assert run.deliver(repository.url, "another token").status == 401
    assert run.deliver(f"{repository.url}-copy").json == {"matched": 0}
    run.prints("webhook matched no repository .*compared_with")
    assert run.call("/hello").text == "one"

    assert run.deliver(repository.url).json == {"matched": 1}
    run.answers("hello", "two")

    repository.commit(saying("three"))
    hello["metadata"]["annotations"] = {"gitfn.dev/sync-requested-at": "now"}
    laptop.write(hello, secret("hook", {"token": HOOK_TOKEN}))
    run.answers("hello", "three")
    assert run.deliver(repository.url).status == 401  # its Secret has lost the label
    assert HOOK_TOKEN not in run.output


def test_each_commit_gets_its_statuses_once(laptop, git_server, repository):
    statuses = []

    def api(handler):
        prefix, _, commit = handler.path.rpartition("/")
        if prefix != "/api/v1/repos/shop/functions/statuses":
            return False
        assert handler.headers["Authorization"] == "token CANARY"
        statuses.append(json.loads(handler.record.body) | {"commit": commit})
        return handler.reply(201, body=b"{}")

    git_server.intercept = api
    link = "https://ops.example.test/{namespace}/{name}?at={commit}"
    wish = {"provider": "gitea", "secretName": "status", "targetUrl": link}
    reporting = git(repository, commitStatus=wish)
    good = repository.commit(saying("one"))
    hello = function("hello", reporting, rollout={"probation": "0s"})
    run = laptop.run(hello, secret("status", {"token": "CANARY"}))
    wait_for_report(run, good, "success")
    broken = repository.commit({"handler.py": "import missing\n"})
    wait_for_report(run, broken, "failure")
    run.stop()

    run = laptop.run()
    run.condition("hello", "Stalled", "True")
    mended = repository.commit(saying("two"))
    wait_for_report(run, mended, "success")

    sent = [(each["commit"], each["state"]) for each in statuses]
    assert len(sent) == len(set(sent))
    outcomes = [each for each in sent if each[1] != "pending"]
    assert outcomes == [(good, "success"), (broken, "failure"), (mended, "success")]
    failure = statuses[sent.index((broken, "failure"))]
    assert failure["context"] == "gitfn/default/hello"
    assert failure["target_url"] == f"https://ops.example.test/default/hello?at={broken}"
    assert failure["description"].startswith("handler.py:1: ModuleNotFoundError")


def wait_for_report(run, commit, state):
    wanted = {"commit": commit, "state": state}
    run.until(lambda: run.status("hello").get("rollout", {}).get("reported") == wanted)
