"""Sleeping and waking behind a real Service."""

import subprocess

from tests.e2e.cycles import NAMING_ITS_POD, SLEEPY, Cycles, Probes, wait_until_asleep
from tests.e2e.functions import answering, git_source, wait_for
from tests.e2e.release import is_ready
from tests.kube import CRON_JOB, ENDPOINT_SLICE, POD
from tests.processes import GITFN


def test_no_call_is_lost_or_repeated_at_a_hand_over(deploy, kube):
    cycles = Cycles(kube, deploy(NAMING_ITS_POD, **SLEEPY)).run(range(2))

    assert (cycles.lost, cycles.repeated) == ([], 0)
    assert len({reply.text.split()[0] for *_, reply in cycles.sent}) >= 3


def test_it_wakes_for_a_schedule_a_commit_and_the_command_and_outlasts_an_activator(
    deploy, repository, release, kube, kubeconfig, namespace, kubectl
):
    repository.commit(answering("one"))
    yearly = [{"name": "yearly", "cron": "0 0 1 1 *"}]
    function = deploy(git_source(repository.url), schedules=yearly, **SLEEPY)
    wait_until_asleep(function)

    def activators():
        pods = kube.list(*POD, release.namespace, labels="gitfn.dev/activator=serving")
        return {pod["status"]["podIP"]: pod["metadata"]["name"] for pod in filter(is_ready, pods)}

    def listed():
        endpoints = kube.get(*ENDPOINT_SLICE, "orders-activator", namespace)["endpoints"]
        return {each["addresses"][0] for each in endpoints}

    load = function.load()  # before the probes, whose calls it would cut
    with Probes(function.address) as probes:
        kubectl("autoscale", "function/orders", "--min=2", "--max=3")
        former = activators()
        for name in former.values():
            kube.delete(*POD, name, release.namespace)
        wait_for(lambda: listed().isdisjoint(former))
        wait_for(lambda: function.get()["spec"]["replicas"] == 2)
        assert not function.pods()

        (cron_job,) = kube.list(*CRON_JOB, namespace)
        kubectl("create", "job", "by-hand", f"--from=cronjob/{cron_job['metadata']['name']}")
        kubectl("wait", "job/by-hand", "--for=condition=complete", "--timeout=180s")

        wait_until_asleep(function)
        aim = ["--kubeconfig", kubeconfig, "--namespace", namespace]
        assert subprocess.check_output([GITFN, "call", "orders", *aim], text=True).strip() == "one"

        wait_until_asleep(function)
        broken = repository.commit({"handler.py": "def ("})
        wait_for(lambda: function.latest_commit == broken)
        with load:
            function.wait_for_condition("Stalled", reason="HandlerFailed")

    assert (load.answers, load.failures, probes.failures) == (["one"], [], [])
