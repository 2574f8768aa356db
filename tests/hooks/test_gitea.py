"""A real Gitea delivers to `gitfn run`, and shows the statuses that it sends."""

import contextlib

from tests.local.harness import (
    HOOK_SECRET,
    HOOK_TOKEN,
    Laptop,
    function,
    git,
    runtime_libraries,
    saying,
    secret,
)


def test_a_push_sent_as_a_form_goes_live_and_its_commit_shows_the_result(gitea, tmp_path):
    repository = gitea.create()
    repository.commit(saying("one"))
    source = git(
        repository,
        interval="1h",
        auth={"type": "basic", "secretName": "gitea"},
        commitStatus={"provider": "gitea", "secretName": "gitea"},
    )
    credentials = secret("gitea", {"username": gitea.user, "password": gitea.token})

    def outcome(commit):
        def reported():
            return [each for each in repository.statuses(commit) if each["status"] != "pending"]

        (status,) = run.until(reported)
        return status["status"], status["description"]

    with contextlib.closing(Laptop(tmp_path, runtime_libraries())) as laptop:
        hello = function("hello", source, rollout={"probation": "0s"})
        run = laptop.run(hello, credentials, HOOK_SECRET)
        run.answers("hello", "one")
        hook = f"http://127.0.0.1:{run.ports[1]}/hooks/default/hook"
        repository.add_webhook(hook, HOOK_TOKEN, content_type="form")

        good = repository.commit(saying("two"), "Add 5% & say a+b=c")
        assert outcome(good) == ("success", "Serving")
        assert run.call("/hello").text == "two"

        broken = repository.commit({"handler.py": "import missing\n"})
        cause = "handler.py:1: ModuleNotFoundError: No module named 'missing'"
        assert outcome(broken) == ("failure", cause)
        assert run.call("/hello").text == "two"
