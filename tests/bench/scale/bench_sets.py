"""A set of 500, beside a lone Function. BENCH_SET_SIZE changes the number."""

import os
import re
import statistics
import time

from tests.bench.scale.fleet import COMMIT, Fleet, wait_long
from tests.e2e.webhooks import Webhook
from tests.kube import DEPLOYMENT, FUNCTION_SET
from tests.sets.shop import folder, function_set
from tests.waiting import eventually

SIZE = int(os.environ.get("BENCH_SET_SIZE", "500"))
PUSHES = 11
INTERVAL_SECONDS, INTERVALS = 2, 5


def test_a_commit_to_one_folder_of_a_set(tmp_path, report):
    with Fleet(tmp_path) as fleet:
        kube, namespace, git = fleet.kube, fleet.namespace, fleet.git
        hook, lone = Webhook(kube, namespace), fleet.add_repository("lone", 1, interval="1h")
        shop, files = git.create("shop"), {}
        for number in range(SIZE):
            files |= folder(f"f{number}", f"F{number}")
        shop.commit(files)
        fleet.controller.start()
        began = time.perf_counter()
        kube.create(function_set(shop, git_fields={"interval": "1h"}), namespace)
        wait_long(lambda: len(fleet.writes("create", "deployments")) > SIZE)
        report.figure(f"from the set to {SIZE} Deployments", time.perf_counter() - began, "s")
        fleet.wait_for_rest()

        def seconds_to_deployment(repository, name, changes):
            time.sleep(1)  # for the status of the push before
            commit, began = repository.commit(changes), time.perf_counter()
            assert hook.deliver(fleet.controller.url, repository.url) == (200, 1)
            eventually(lambda: named_commit(name) == commit, every=0.01)
            return time.perf_counter() - began

        def named_commit(name):
            return kube.get(*DEPLOYMENT, name, namespace)["metadata"]["annotations"][COMMIT]

        alone, in_a_set, foreign = [], {"code": [], "code and manifest": []}, 0
        for push in range(PUSHES):
            name, code = f"f{push}", f"main = lambda event, context: {push}\n"
            alone.append(seconds_to_deployment(lone, "lone-0", {"lone-0/handler.py": code}))
            whole = folder(name, f"NEW{push}")
            commits = {f"functions/{name}/handler.py": code}, whole
            for times, changes in zip(in_a_set.values(), commits, strict=True):
                git.requests.clear()
                times.append(seconds_to_deployment(shop, name, changes))
                foreign += len(files_fetched(git, shop) - whole.keys())
        fleet.wait_for_rest()
        for kind, times in in_a_set.items():
            medians = map(statistics.median, (times, alone))
            report.ratio(f"delivery to Deployment, {kind} / alone, s", *medians, at_most=2)
        updates = len(fleet.writes("update", "functions"))
        report.ratio("Functions updated / commits", updates, 2 * PUSHES, at_most=1)
        report.figure("other folders' files that were fetched", foreign, "", at_most=0)
        measure_rest(fleet, report)


def files_fetched(git, repository):
    wanted = set(re.findall(rb"want (\w+)", b"".join(each.body for each in git.fetches)))
    lines = repository.git("ls-tree", "-r", "main", "--format=%(objectname) %(path)").splitlines()
    return {line[41:] for line in lines if line[:40].encode() in wanted}


def measure_rest(fleet, report):
    quicker = {"spec": {"gitRepository": {"interval": f"{INTERVAL_SECONDS}s"}}}
    fleet.kube.patch(*FUNCTION_SET, "shop", fleet.namespace, quicker)
    time.sleep(INTERVAL_SECONDS)
    fleet.wait_for_rest()
    requests = len(fleet.git.requests)
    eventually(lambda: len(fleet.git.requests) > requests, every=0.01)
    time.sleep(INTERVAL_SECONDS / 2)  # so that the window starts and ends between two polls
    requests, writes = len(fleet.git.requests), len(fleet.writes())
    time.sleep(INTERVAL_SECONDS * INTERVALS)
    requests = len(fleet.git.requests) - requests
    report.ratio("at rest, git requests / intervals", requests, INTERVALS, at_least=1, at_most=1)
    report.figure("at rest, API writes", len(fleet.writes()) - writes, "", at_most=0)
