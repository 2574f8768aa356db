"""`helm upgrade` from the last release, under load.

It removes gitfn and its CRDs first, so that the release is installed as on a new cluster.
"""

import contextlib
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.chart.helm import helm
from tests.e2e.cycles import SLEEPY, wait_until_asleep
from tests.e2e.functions import NAME_LABEL, Function, answering, git_source, secret, wait_for
from tests.e2e.release import BUILD_ANNOTATION, USUAL_VALUES
from tests.kube import CRD, FUNCTION, FUNCTION_SET, POD, condition
from tests.sets.shop import function_set, manifest
from tests.waiting import Repeating

RELEASE = os.environ.get("E2E_RELEASE_FOLDER")
IMAGES = ("controller", "python312", "nodejs22")
WITH_DEMO = {
    "python312": {
        "handler.py": "import demo\nmain = lambda event, context: 'WORD ' + demo.version\n",
        "requirements.txt": "demo\n",
    },
    "nodejs22": {
        "handler.js": "exports.main = () => 'WORD ' + require('demo').version;\n",
        "package.json": json.dumps({"dependencies": {"demo": "*"}}),
    },
}
WITH_TOKEN = """\
import os
def main(event, context):
    return f"WORD {os.path.exists('/var/run/secrets/kubernetes.io/serviceaccount/token')}"
"""
MEMBERS = {
    "member": {"handler.py": WITH_TOKEN, "function.yaml": manifest("member", routes=[{}])},
    "sleepy-member": answering("WORD") | {"function.yaml": manifest("sleepy-member", **SLEEPY)},
}

pytestmark = pytest.mark.skipif(not RELEASE, reason="only the testbed gets the release's images")


@pytest.fixture
def released(alone, release, kube):
    """The release's chart and images, in place of this checkout's."""
    for kind in (FUNCTION_SET, FUNCTION):  # while there is a controller for their finalizers
        for each in kube.list(*kind):
            kube.delete(*kind, each["metadata"]["name"], each["metadata"]["namespace"])
        wait_for(lambda kind=kind: not kube.list(*kind))
    release.uninstall()
    for crd in kube.list(*CRD):
        if crd["spec"]["group"] in ("serverless.kyma-project.io", "gitfn.dev"):
            kube.delete(*CRD, name := crd["metadata"]["name"])
            wait_for(lambda name=name: not kube.get(*CRD, name))
    values = USUAL_VALUES | {
        "images": {name: f"localhost/gitfn-{name}:released" for name in IMAGES},
        "podAnnotations": {BUILD_ANNOTATION: "released"},
    }
    where = [release.name, Path(RELEASE, "chart"), "--namespace", release.namespace]
    helm("install", *where, values=values, kubeconfig=release.kubeconfig)
    release.wait_until_settled()


class Waker(Repeating):
    """Calls a Function each time that it has fallen asleep."""

    pause_seconds = 0.5

    def __init__(self, function):
        self.replies = []
        self._function = function

    def step(self):
        if not self._function.deployment()["spec"]["replicas"]:
            self.replies.append(self._function.call(timeout=120))


def push(repository, word):
    return repository.commit(
        {
            f"{folder}/{name}": text.replace("WORD", word)
            for folder, files in (WITH_DEMO | MEMBERS).items()
            for name, text in files.items()
        }
    )


@pytest.fixture
def shop(released, deploy, kube, namespace, repository, package_index):
    """Functions of each kind under the release, at their second commit."""
    kube.create(secret("serverless-package-registry-config", package_index.settings), namespace)
    first = push(repository, "one")
    kube.create(function_set(repository), namespace)
    from_git = [
        deploy(git_source(repository.url, baseDir=runtime), name=runtime, runtime=runtime)
        for runtime in WITH_DEMO
    ]
    source = {"inline": {"source": answering("two")["handler.py"]}}
    inline, woken = deploy(source, replicas=2), deploy(source, name="woken", **SLEEPY)
    member, sleeper = (Function(kube, namespace, name) for name in MEMBERS)
    wait_for(member.get)
    member.wait_until_serving("one True")
    for function in from_git:
        function.wait_until_serving("one 1.0.0", first)
    second = push(repository, "two")
    answers = dict.fromkeys(from_git, "two 1.0.0") | {inline: "two", member: "two True"}
    for function, answer in answers.items():
        function.wait_until_serving(answer, None if function is inline else second)
        function.wait_until_old_pods_are_gone()
    sleeper.wait_until_serving("two", second)
    for function in (sleeper, woken):
        wait_until_asleep(function)
    package_index.publish("2.0.0")
    return SimpleNamespace(
        first=first, answers=answers, from_git=from_git, member=member, sleeper=sleeper, woken=woken
    )


def test_no_call_fails_and_no_function_rolls_twice(
    shop, release, kube, namespace, git_server, repository
):
    everyone = (*shop.answers, shop.sleeper, shop.woken)
    before = {function: (rolls(function), function.status["history"]) for function in everyone}

    with contextlib.ExitStack() as stack:
        loads = {function: stack.enter_context(function.load()) for function in shop.answers}
        waker = stack.enter_context(Waker(shop.woken))
        wait_for(lambda: waker.replies)
        release.install()
        for function in shop.answers:
            wait_for(lambda function=function: ":released" not in function.status["runtimeImage"])
            function.wait_for_condition("Ready")
            function.wait_until_old_pods_are_gone()
        wakes = len(waker.replies)
        wait_for(lambda: len(waker.replies) > wakes)

    assert shop.sleeper.call(timeout=120) == (200, "two")
    assert set(waker.replies) == {(200, "two")}
    for function, load in loads.items():
        print(f"{function.name}: {load.count} calls, {rolls(function) - before[function][0]} rolls")
        assert (load.failures, load.answers) == ([], [shop.answers[function]])
    wait_for(lambda: not any(map(is_released, kube.list(*POD, namespace, labels=NAME_LABEL))))
    wait_for(
        lambda: condition(kube.get(*FUNCTION_SET, "shop", namespace), "Ready")["status"] == "True"
    )
    for function, (rolls_before, history) in before.items():
        assert rolls(function) - rolls_before <= 1, function.name
        migrated = function.status["history"]
        assert all(each.pop("settings") for each in migrated)
        assert migrated == history

    # The next revision gets the new defaults, and the stored ones start as they did.
    shop.member.wait_until_serving("three False", push(repository, "three"))
    git_server.stop()
    for function in (*shop.from_git, shop.member):
        function.annotate("gitfn.dev/rollback-to", shop.first)
    shop.member.wait_for_answer("one True")
    for function in shop.from_git:
        function.wait_for_answer("one 1.0.0")


def is_released(pod):
    return pod["spec"]["containers"][0]["image"].endswith(":released")


def rolls(function):
    annotations = function.deployment()["metadata"]["annotations"]
    return int(annotations["deployment.kubernetes.io/revision"])
