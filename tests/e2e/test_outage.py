"""Functions do not depend on the git host or on the controller in order to serve."""

from tests.e2e.cycles import SLEEPY, Probes, leads_to_activator, wait_until_asleep
from tests.e2e.functions import answering, git_source, wait_for
from tests.kube import POD


def test_pods_come_back_without_git_and_without_the_chart(
    alone, release, deploy, repository, git_server, kube
):
    commit = repository.commit(answering("kept"))
    function = deploy(git_source(repository.url))
    sleeper = deploy(git_source(repository.url), name="sleeper", **SLEEPY)
    function.wait_until_serving("kept", commit)
    wait_until_asleep(sleeper)

    git_server.stop()
    with Probes(sleeper.address) as probes:
        release.uninstall()
    assert (sleeper.call(), probes.failures) == ((200, "kept"), [])
    assert not leads_to_activator(kube, sleeper)
    (deleted,) = function.pod_names()
    kube.delete(*POD, deleted, function.namespace)
    wait_for(lambda: deleted not in function.pod_names() and function.pod_answers() == ["kept"])

    template, pods = function.deployment()["spec"]["template"], function.pod_names()
    git_server.start()
    release.install()
    function.sync("after reinstalling")

    function.wait_until_serving("kept", commit)
    assert function.deployment()["spec"]["template"] == template
    assert function.pod_names() == pods
