"""How long callers see a commit that fails every call, and what probation costs a good one."""

import statistics
import time

from tests.bench.pods.rolls import interleaved_medians, seconds_until
from tests.e2e.functions import answering, git_source, wait_for
from tests.e2e.load import Load

ROUNDS = 3


def failing(number):
    return {"handler.py": f"def main(event, context):\n    raise KeyError({number})\n"}


class TimedLoad(Load):
    def __init__(self, address):
        super().__init__(address)
        self.failed_at = []

    def note(self, reply):
        super().note(reply)
        if reply.status != 200:
            self.failed_at.append(time.monotonic())


def test_a_commit_that_fails_every_call(alone, deploy, repository, report):
    good = repository.commit(answering("good"))
    function = deploy(git_source(repository.url))
    function.wait_until_serving("good", good)

    def failures_of(number):
        with TimedLoad(function.address) as load:
            bad = repository.commit(failing(number))
            wait_for(lambda: bad[:7] in function.condition("Stalled").get("message", ""))
            wait_for(lambda: function.pod_answers() == ["good"] and len(function.pods()) == 1)
            function.wait_until_old_pods_are_gone()
        return load.failed_at

    rounds = [failures_of(number) for number in range(ROUNDS)]
    seconds = [times[-1] - times[0] for times in rounds]
    report.figure("from its first call to its last", statistics.median(seconds), "s", at_most=15)
    report.figure("the same, at worst", max(seconds), "s", at_most=15)
    report.figure("calls that failed", statistics.median(map(len, rounds)), "")

    function.edit(rollout={"smokeTests": [{"path": "/"}]})
    wait_for(lambda: function.condition("Stalled").get("reason") == "SmokeTestFailed")
    seen = sum(len(failures_of(ROUNDS + number)) for number in range(ROUNDS))
    report.figure("calls that failed, with a smoke test", seen, "", at_most=0)


def test_what_probation_adds_to_a_good_commit(alone, kube, namespace, deploy, git_server, report):
    def variant(name, rollout):
        repository = git_server.create(name)
        commit = repository.commit(answering("first"))
        function = deploy(git_source(repository.url, interval="1h"), name=name, rollout=rollout)
        function.wait_until_serving("first", commit)

        def roll(text):
            repository.commit(answering(text))
            return seconds_until(
                function.address,
                text,
                lambda: function.annotate("gitfn.dev/sync-requested-at", text),
            )

        return roll

    variants = {
        "off": variant("off", {"probation": "0s"}),
        "watched": variant("watched", {}),
        "tested": variant("tested", {"smokeTests": [{"path": "/"}]}),
    }
    medians = interleaved_medians(kube, namespace, variants, rounds=7)

    # The kubelet probes once a second, so equal rolls differ by this much.
    report.ratio(
        "first answer, on probation / without, s",
        *map(medians.get, ("watched", "off")),
        at_most=1.15,
    )
    report.ratio("first answer, with a smoke test / without, s", medians["tested"], medians["off"])
