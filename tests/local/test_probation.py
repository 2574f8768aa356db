"""Probation on real processes. tests/engine has the rules, case by case."""

import pytest

from tests.local.harness import function, git, inline, saying, secret, steady_load

FAILING = {
    "python": {"handler.py": "def main(event, context):\n    return {}['s3cret']\n"},
    "nodejs": {"handler.js": "exports.main = () => {\n  throw new RangeError('s3cret');\n};\n"},
}
RAISED = {"python": "KeyError at handler.py:2", "nodejs": "RangeError at handler.js:2"}
DYING = {
    "handler.py": "import os\ndef main(event, context):\n    os._exit(3)\n",
}


def serving_one(laptop, repository, language="python", **spec):
    repository.commit(saying("one", language))
    run = laptop.run(function("hello", git(repository), language, **spec))
    run.answers("hello", "one")
    return run


def test_a_commit_that_fails_its_calls_is_rolled_back(laptop, repository, language):
    run = serving_one(laptop, repository, language)

    with steady_load(run, "hello"):
        bad = repository.commit(FAILING[language])
        run.condition("hello", "Stalled", "True", "CallsFailing")
        run.answers("hello", "one")

    run.prints(f"Commit {bad[:7]} was rolled back")
    message = run.condition("hello", "Stalled", "True", "CallsFailing")
    assert message.startswith(f"Commit {bad[:7]} failed, and was rolled back")
    assert message.endswith(f"is over 50%; the last exception was {RAISED[language]}")
    assert "s3cret" not in str(run.status("hello"))
    run.prints(f"error: Commit {bad[:7]} failed")


def test_a_verdict_outlasts_a_restart_with_fewer_secrets(laptop, repository):
    repository.commit(saying("one"))
    hello = function("hello", git(repository))
    run = laptop.run(hello, secret("other", {"key": "value"}))
    run.answers("hello", "one")
    with steady_load(run, "hello"):
        repository.commit(FAILING["python"])
        run.until(lambda: run.status("hello")["phase"] == "RolledBack")
    verdict = run.condition("hello", "Stalled", "True", "CallsFailing")
    run.stop()

    run = laptop.run(hello)

    run.answers("hello", "one")
    assert run.condition("hello", "Stalled", "True", "CallsFailing") == verdict
    head = repository.commit({})  # the same files
    run.until(lambda: run.status("hello")["gitRepository"]["latestCommit"] == head)
    assert "Rolling out" not in run.output


@pytest.mark.parametrize("change", ["commit", "edit"])
def test_what_was_rolled_back_stays_out_after_a_restart_with_no_git(
    laptop, repository, git_server, change
):
    def hello(price):
        return function("hello", git(repository), env=[{"name": "PRICE", "value": price}])

    code = "import os\ndef main(event, context):\n    return str(int(os.environ['PRICE']))\n"
    repository.commit({"handler.py": code})
    run = laptop.run(hello("3"))
    run.answers("hello", "3")
    with steady_load(run, "hello"):
        laptop.write(hello("3,50")) if change == "edit" else repository.commit(FAILING["python"])
        run.until(lambda: run.status("hello")["phase"] == "RolledBack")
    run.stop()
    git_server.stop()

    run = laptop.run()

    run.answers("hello", "3")
    with steady_load(run, "hello") as replies:
        run.condition("hello", "ConfigurationReady", "False")
    assert set(replies) == {(200, "3")}
    assert run.status("hello")["phase"] == "RolledBack"
    assert run.output.count("Serving commit") == 1


def test_a_commit_that_keeps_dying_is_rolled_back(laptop, repository):
    run = serving_one(laptop, repository)

    with steady_load(run, "hello"):
        repository.commit(DYING)
        message = run.condition("hello", "Stalled", "True", "CrashLooping")
        run.answers("hello", "one")

    assert "exited with code 3" in message


def test_refusing_callers_is_no_failure(laptop, repository):
    code = {"handler.py": "def main(event, context):\n    return 'no', 404\n"}
    policy = {"probation": "1s", "maxErrorPercent": 0}
    run = laptop.run(function("hello", inline(code), rollout=policy))
    run.answers("hello", "no")

    with steady_load(run, "hello"):
        run.condition("hello", "Proven", "True", "ProbationPassed")


def test_a_handler_that_hangs_while_it_loads_is_rolled_back_with_its_line(laptop, repository):
    run = serving_one(laptop, repository)
    repository.commit({"handler.py": "import time\n\ntime.sleep(600)\n"})
    run.condition("hello", "Ready", "Unknown", "Progressing")

    limit = [{"name": "FUNC_LOAD_TIMEOUT", "value": "5"}]
    laptop.write(function("hello", git(repository), env=limit))

    assert "handler.py:3" in run.condition("hello", "Stalled", "True", "HandlerFailed")
    assert run.call("/hello").text == "one"
