"""A set in one workspace, at two sizes. BENCH_MEMBERS changes the larger one.

Each figure is the CPU time of gitfn's own process. Nothing is installed or served.
"""

import contextlib
import os
import statistics
import subprocess
import time

import psutil
import pytest
import yaml

from tests import processes
from tests.bench.scale.fleet import COMMIT, Fleet, wait_long
from tests.cli.harness import write
from tests.e2e.webhooks import Webhook
from tests.kube import DEPLOYMENT
from tests.local.harness import HOOK_SECRET, Laptop, runtime_libraries
from tests.sets.shop import function_set
from tests.sets.workspaces import MANAGERS, handler, workspace

SIZES = FEW, MANY = 20, int(os.environ.get("BENCH_MEMBERS", "200"))
PUSHES = 7
CHECKS = 3
SAME = 1.25
"""What runs of the same size may differ by."""

pytestmark = pytest.mark.parametrize("manager", MANAGERS)


def cpu_seconds(pid):
    """Finer than the kernel's ticks. The number is that of clock_getcpuclockid."""
    return (
        time.clock_gettime(~pid << 3 | 2)
        if psutil.LINUX
        else sum(psutil.Process(pid).cpu_times()[:2])
    )


def compare(report, what, few, many, at_most=1.2 * MANY / FEW):
    report.ratio(f"{what}, {MANY} / {FEW} members, CPU s", many, few, at_most=at_most)


def compare_both(report, few, many):
    compare(report, "start", few[0], many[0])
    compare(report, "a commit to one member", few[1], many[1], at_most=SAME)


def in_the_controller(folder, manager, size):
    with Fleet(folder) as fleet:
        kube, namespace, shop = fleet.kube, fleet.namespace, fleet.git.create("shop")
        hook = Webhook(kube, namespace)
        shop.commit(workspace(manager, size))
        fleet.add_repository("first", 1, interval="1h")  # so that all code is loaded
        fleet.deploy_all()
        fleet.wait_for_rest()

        def start():
            kube.create(function_set(shop, git_fields={"interval": "1h"}), namespace)
            wait_long(lambda: len(fleet.writes("create", "deployments")) > size)

        def push(name):
            commit = shop.commit(handler(manager, name, 1))
            assert hook.deliver(fleet.controller.url, shop.url) == (200, 1)
            wait_long(lambda: commit_of(name) == commit, every=0.1)

        def commit_of(name):
            return kube.get(*DEPLOYMENT, name, namespace)["metadata"]["annotations"][COMMIT]

        return measure(start, push, fleet.controller.process.pid)


def in_gitfn_run(folder, git_server, manager, size):
    shop = git_server.create(f"shop{size}")
    shop.commit(workspace(manager, size))
    idle = [{"name": "*", "spec": {"replicas": 0}}]
    manifest = function_set(shop, git_fields={"interval": "1h"}, overrides=idle)
    with contextlib.closing(Laptop(folder, runtime_libraries())) as laptop:
        run = laptop.run(function_set(shop, "first", suspend=True), HOOK_SECRET)
        assert run.ports

        def start():
            laptop.write(manifest, HOOK_SECRET)
            run.prints(f"{size} Functions are ready")

        def push(name):
            commit = shop.commit(handler(manager, name, 1))
            assert run.deliver(shop.url).json == {"matched": 1}
            run.prints(f"{size} Functions are ready at commit {commit[:7]}")

        return measure(start, push, run.process.pid)


def measure(start, push, pid):
    """The CPU seconds of the start, and the median of those of a push."""

    def cost_of(action, *arguments):
        before = cpu_seconds(pid)
        action(*arguments)
        return at_rest(pid) - before

    at_rest(pid)
    return cost_of(start), statistics.median(cost_of(push, f"f{n}") for n in range(PUSHES))


def at_rest(pid):
    """The process's CPU seconds, once it has all but stopped working."""
    seen = [cpu_seconds(pid)]

    def is_idle():
        time.sleep(0.7)
        seen.append(cpu_seconds(pid))
        return seen[-1] - seen[-2] < 0.01

    wait_long(is_idle, every=0)
    return seen[-2]


def in_gitfn_check(folder, git_server, manager, size, *, has_worktree):
    shop, files = git_server.create(f"shop{size}"), workspace(manager, size)
    shop.commit(files)
    write(folder, files | {"set.yaml": yaml.safe_dump(function_set(shop))})
    command = [processes.GITFN, "check", "-f", "set.yaml", "--no-load"]

    def once():
        options = ["--worktree", "."] * has_worktree
        process = subprocess.Popen([*command, *options], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0
        return usage.ru_utime + usage.ru_stime

    return min(once() for _ in range(CHECKS))


def test_the_controller(tmp_path, manager, report):
    compare_both(report, *(in_the_controller(tmp_path / str(n), manager, n) for n in SIZES))


def test_gitfn_run(tmp_path, git_server, manager, report):
    compare_both(report, *(in_gitfn_run(tmp_path / str(n), git_server, manager, n) for n in SIZES))


@pytest.mark.parametrize("has_worktree", [False, True], ids=["commit", "worktree"])
def test_gitfn_check(tmp_path, git_server, manager, has_worktree, report):
    few, many = (
        in_gitfn_check(tmp_path / str(n), git_server, manager, n, has_worktree=has_worktree)
        for n in SIZES
    )
    compare(report, "the whole command", few, many)
