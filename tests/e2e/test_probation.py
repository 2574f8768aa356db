"""A commit that loads but does not work is rolled back, or never takes a call."""

from reconciler.cluster.storage.last_output import read_last_output
from reconciler.kube.client import Kube
from tests.e2e.functions import answering, git_source, secret, wait_for
from tests.kube import POD, SECRET

FAILING = {"handler.py": "def main(event, context):\n    return {}['CANARY']\n"}
DYING = {
    "handler.py": (
        "import os, threading\n"
        "def die():\n    print('last words', flush=True)\n    os._exit(3)\n"
        "threading.Timer(4, die).start()\n"
        "def main(event, context):\n    return 'dying'\n"
    )
}


def test_a_commit_that_keeps_dying_is_rolled_back_and_leaves_its_output(
    deploy, repository, kubeconfig
):
    good = repository.commit(answering("good"))
    function = deploy(git_source(repository.url))
    function.wait_until_serving("good", good)

    bad = repository.commit(DYING)

    assert bad[:7] in function.wait_for_condition("Stalled", reason="CrashLooping")["message"]
    wait_for(lambda: function.pod_answers() == ["good"] and function.commit == good)
    output = read_last_output(Kube.connect(str(kubeconfig)), function.namespace, function.name)
    assert (output.revision, "last words" in output.text) == (bad, True)


def test_a_commit_that_fails_its_calls_is_rolled_back(deploy, repository):
    good = repository.commit(answering("good"))
    function = deploy(git_source(repository.url))
    function.wait_until_serving("good", good)

    with function.load():
        repository.commit(FAILING)
        message = function.wait_for_condition("Stalled", reason="CallsFailing")["message"]

    assert all(part in message for part in ("KeyError", "handler.py:2"))
    assert "CANARY" not in str([function.status, function.events()])
    wait_for(lambda: function.pod_answers() == ["good"] and function.commit == good)


def test_the_failed_starts_of_a_rollback_are_no_crashes(deploy, repository, kube, namespace):
    kube.create(secret("database", {"SCHEMA": "1"}), namespace)
    check = "import os\nassert os.environ['SCHEMA'] == '1'\n"
    good = repository.commit({"handler.py": check + answering("good")["handler.py"]})
    function = deploy(git_source(repository.url), envFrom=[{"secretRef": {"name": "database"}}])
    function.wait_until_serving("good", good)
    kube.patch(*SECRET, "database", namespace, {"stringData": {"SCHEMA": "2"}})

    def restarts():
        found = (pod["status"].get("containerStatuses", ()) for pod in function.pods())
        return sum(each["restartCount"] for statuses in found for each in statuses)

    with function.load():
        bad = repository.commit(FAILING)
        function.wait_for_condition("Ready", "False", "RollbackFailed")
        assert function.commit == bad
        wait_for(restarts)
        kube.patch(*SECRET, "database", namespace, {"stringData": {"SCHEMA": "1"}})
        wait_for(lambda: function.status["phase"] == "RolledBack")
        wait_for(lambda: "comparison" not in function.status["rollout"])

    assert (function.pod_answers(), function.commit) == (["good"], good)
    assert "SharedOutage" not in [each["reason"] for each in function.status["timeline"]]


def test_no_caller_sees_a_commit_that_fails_its_smoke_tests(deploy, repository, kube, kubeconfig):
    tests = [{"path": "/price?item=tea", "contains": "costs $(HOME) $$"}]
    first = repository.commit(answering("one costs $(HOME) $$"))
    function = deploy(git_source(repository.url), rollout={"smokeTests": tests})
    function.wait_until_serving("one costs $(HOME) $$", first)

    with function.load() as load:
        repository.commit(FAILING)
        stalled = function.wait_for_condition("Stalled", reason="SmokeTestFailed")
        mended = repository.commit(answering("two costs $(HOME) $$"))
        function.wait_until_serving("two costs $(HOME) $$", mended)

    assert "GET /price answered 500" in stalled["message"]
    assert load.failures == []
    output = read_last_output(Kube.connect(str(kubeconfig)), function.namespace, function.name)
    assert "KeyError" in output.text
    candidates = "serverless.kyma-project.io/resource=candidate"
    wait_for(lambda: not kube.list(*POD, function.namespace, labels=candidates))
