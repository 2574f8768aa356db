"""What must hold under any order of events. `ROLLOUT_SEEDS=5000` tries more orders."""

import os
import random

import pytest

from tests.engine.world import World

SEEDS = int(os.environ.get("ROLLOUT_SEEDS", "40"))
BAD = ("broken", "stuck", "crashing", "failing")
STEPS = 30


class Chaos:
    """The variable FOR names the branch whose code the spec was written for."""

    def __init__(self, seed):
        self.random = choose = random.Random(seed)
        policy = {
            "probation": "50s",
            "smokeTests": choose.choice([[], [{"path": "/"}]]),
        }
        self.world = World(
            "main good",
            settings={"history_limit": choose.randint(1, 3)},
            roll_on=choose.choice(["commit", "sourceChange"]),
            rollout=policy,
            env=[{"name": "FOR", "value": "main"}],
        )
        self.world.calls_a_second = 10
        self.world.run(55)
        self.branch, self.log = "main", []
        # Going back swaps the code alone, so it may put old code under a newer spec.
        self.has_gone_back = False

    def step(self):
        actions = [self.push] * 4 + [self.edit, self.switch, self.roll_back, self.ask]
        actions += [self.suspend, self.cut_git, self.world.new_leader, self.scale]
        action = self.random.choice(actions)
        self.log.append(f"{action.__name__} {action() or ''}")
        for _ in range(self.random.choice([0, 1, 3, 8, 60])):
            self.world.run(1)
            self.check()

    def push(self):
        code = f"{self.branch} {self.random.choice([*BAD, *(f'good {n}' for n in range(5))])}"
        self.world.push(code, self.branch)
        return code

    def edit(self):
        self.world.edit(env={"FOR": self.branch, "N": str(len(self.log))})

    def switch(self):
        self.branch = f"branch{len(self.log)}"
        self.world.edit(reference=self.branch, env={"FOR": self.branch})

    def roll_back(self):
        self.has_gone_back = True
        self.world.ask("rollback-to", self.random.choice(self.world.status.history).commit)

    def ask(self):
        request = self.random.choice(["sync", "resume", "restart"])
        self.world.ask(f"{request}-requested-at")
        return request

    def suspend(self):
        self.world.edit(suspend=not self.world.spec.get("suspend"))

    def cut_git(self):
        self.world.is_git_down = not self.world.is_git_down

    def scale(self):
        self.world.edit(replicas=self.random.choice([0, 1, 1]))

    def check(self):
        world, status = self.world, self.world.status
        failed = status.rollout.failed
        self.has_gone_back |= bool(failed and failed.reason != "SmokeTestFailed")
        for pod in world.ready_pods:
            named = world.code_of[status.git_repository.commit]
            assert named == pod.template.code, "status names what serves"
            if not self.has_gone_back:
                written_for = dict(pod.template.env)["FOR"]
                assert pod.template.code.split()[0] == written_for, "old code, new spec"
            if world.spec["rollout"]["smokeTests"]:
                assert "failing" not in pod.template.code, "it failed its smoke test"
        if world.says("Proven")[0] == "True":
            assert "good" in world.code_of[status.rollout.target.commit], "bad code was proven"
        good = [kept for kept in status.history if "good" in world.code_of[kept.commit]]
        assert any(kept.digest in world.platform.bundles for kept in good), "no good code is kept"
        assert len(status.history) <= 2 * world.settings.history_limit + 1

    def calm_down(self):
        self.world.is_git_down = False
        self.world.edit(suspend=False, replicas=1)
        return self.world.push(f"{self.branch} good at last", self.branch)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_order_of_events(seed):
    chaos = Chaos(seed)
    world = chaos.world
    try:
        for _ in range(STEPS):
            chaos.step()
    finally:
        print(*chaos.log, sep="\n")

    last = chaos.calm_down()
    world.run(100)

    assert world.serving.commit == last
    assert world.says("Ready") == ("True", "Serving")
    assert world.says("Proven") == ("True", "ProbationPassed")
    writes = world.platform.writes
    world.run(70).new_leader()
    world.run(70).reconcile()
    assert world.platform.writes == writes
