"""A pushed commit goes live, and no caller notices the change of pods."""

import pytest

from tests.e2e.functions import answering, git_source, wait_for

HANDLERS = {
    "python312": {
        "orders/handler.py": (
            "import time\nfrom lib.words import TEXT\n\ntime.sleep(1)\n\n"
            "def main(event, context):\n    return TEXT\n"
        ),
    },
    "nodejs22": {
        "orders/handler.js": (
            "const { TEXT } = require('./lib/words.js');\n"
            "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);\n"
            "module.exports = { main: () => TEXT };\n"
        ),
    },
}


def words(text):
    return {
        "orders/lib/words.py": f"TEXT = '{text}'\n",
        "orders/lib/words.js": f"exports.TEXT = '{text}';\n",
    }


def test_twenty_rollouts_under_load_lose_no_request(deploy, repository):
    commit = repository.commit(answering("v0"))
    function = deploy(git_source(repository.url))
    function.wait_until_serving("v0", commit)

    with function.load() as load:
        for number in range(1, 21):
            commit = repository.commit(answering(f"v{number}"))
            function.wait_until_serving(f"v{number}", commit)
        function.wait_until_old_pods_are_gone()

    assert load.failures == []
    assert load.answers == [f"v{number}" for number in range(21)]
    assert len(function.status["history"]) == 5
    kept = {part for each in function.status["history"] for part in each["bundle"]["parts"]}
    wait_for(lambda: function.secret_names() == kept)


@pytest.mark.parametrize("runtime", HANDLERS)
def test_a_push_goes_live_and_is_named_only_once_it_serves(deploy, repository, runtime):
    first = repository.commit(HANDLERS[runtime] | words("one"))
    function = deploy(git_source(repository.url, baseDir="orders"), runtime=runtime)
    function.wait_until_serving("one", first)

    with function.load() as load:
        second = repository.commit(words("two"))
        # The handlers are slow to load, so a commit that was named too early would show.
        wait_for(lambda: function.commit != first, every=0.05)
        assert "two" in function.pod_answers()
        function.wait_until_serving("two", second)
        function.wait_until_old_pods_are_gone()

    assert load.failures == []
    assert load.answers == ["one", "two"]


def test_two_quick_pushes_end_on_the_second(deploy, repository):
    function = deploy(git_source(repository.url))
    function.wait_until_serving("one", repository.commit(answering("one")))
    old_pods = function.pod_names()

    repository.commit({"handler.py": "import time\ntime.sleep(3600)\n"})
    wait_for(lambda: function.pod_names() - old_pods)
    last = repository.commit(answering("three"))

    function.wait_until_serving("three", last)
    wait_for(lambda: len(function.pods()) == 1)


def test_rollout_restart_replaces_the_pods_and_is_not_undone(deploy, repository, kubectl):
    function = deploy(git_source(repository.url))
    function.wait_until_serving("one", repository.commit(answering("one")))
    old_pods = function.pod_names()

    kubectl("rollout", "restart", f"deployment/{function.deployment()['metadata']['name']}")
    wait_for(lambda: function.pod_answers() == ["one"] and not function.pod_names() & old_pods)
    function.wait_until_serving("two", repository.commit(answering("two")))

    annotations = function.deployment()["spec"]["template"]["metadata"]["annotations"]
    assert "kubectl.kubernetes.io/restartedAt" in annotations
