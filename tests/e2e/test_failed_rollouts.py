"""A revision that cannot start takes no traffic, and status says why."""

import pytest

from tests.e2e.functions import answering, git_source, secret, wait_for

BROKEN_COMMITS = {
    "syntax error": ("python312", {"handler.py": "\n\ndef main(:\n"}, "handler.py:3: SyntaxError"),
    "syntax error in Node.js": (
        "nodejs22",
        {"handler.js": "\nconst = 1;\n"},
        "handler.js:2: SyntaxError",
    ),
}


@pytest.mark.parametrize("case", BROKEN_COMMITS)
def test_a_handler_that_does_not_load_takes_no_call(deploy, repository, case):
    runtime, files, cause = BROKEN_COMMITS[case]
    good = repository.commit(answering("good", runtime))
    function = deploy(git_source(repository.url), runtime=runtime)
    function.wait_until_serving("good", good)

    with function.load() as load:
        bad = repository.commit(files)
        message = function.wait_for_condition("Stalled")["message"]
        assert cause in message
        assert bad[:7] in message

        function.scale(2)
        wait_for(lambda: function.pod_answers() == ["good", "good"] and len(function.pods()) == 2)

    assert load.failures == []
    assert load.answers == ["good"]


def test_running_out_of_memory_is_reported(deploy, repository):
    resources = {"requests": {"memory": "64Mi"}, "limits": {"memory": "96Mi"}}
    function = deploy(
        git_source(repository.url), resourceConfiguration={"function": {"resources": resources}}
    )
    good = repository.commit(answering("good"))
    function.wait_until_serving("good", good)

    repository.commit({"handler.py": "TABLE = b'x' * (512 << 20)\n"})

    message = function.wait_for_condition("Ready", "False", "OutOfMemory")["message"]
    assert "96Mi" in message
    function.wait_for_warning("96Mi")
    assert (function.call(), function.commit) == ((200, "good"), good)


def test_faults_outside_the_commit_are_reported_and_pass(deploy, repository, kube, namespace):
    function = deploy(git_source(repository.url))
    function.wait_until_serving("good", repository.commit(answering("good")))
    too_large = {"function": {"resources": {"requests": {"cpu": "4000", "memory": "64Mi"}}}}
    secret_env = {"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "api-key", "key": "key"}}}
    faults = [
        ("runtimeImageOverride", "localhost/absent:1", "ImagePullFailed", "localhost/absent:1"),
        ("resourceConfiguration", too_large, "Unschedulable", "Insufficient cpu"),
        ("env", [secret_env], "SecretNotFound", "api-key"),
    ]

    with function.load() as load:
        for field, value, reason, cause in faults:
            function.edit(**{field: value})
            assert cause in function.wait_for_condition("Ready", "False", reason)["message"]
            function.wait_for_warning(cause)
            function.edit(**{field: None})
            function.wait_for_condition("Ready")

        function.edit(secretMounts=[{"secretName": "licence", "mountPath": "/licence"}])
        ready = function.wait_for_condition("Ready", "False", "SecretNotFound")
        assert "licence" in ready["message"]
        kube.create(secret("licence", {"key": "value"}), namespace)
        function.wait_for_condition("Ready")

    assert load.failures == []
    assert load.answers == ["good"]
