"""Waking beside scaling a bare Deployment, and many cycles. BENCH_CYCLES changes their number."""

import os
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench.pods import packages
from tests.bench.pods.bench_layers import project
from tests.bench.pods.rolls import ROUNDS, PlainDeployment, seconds_until
from tests.e2e.cycles import NAMING_ITS_POD, SLEEPY, Cycles, leads_to_activator
from tests.e2e.functions import answering, git_source, secret, wait_for
from tests.e2e.load import call
from tests.kube import DEPLOYMENT, POD

CYCLES = int(os.environ.get("BENCH_CYCLES", "50"))
SIDE_BY_SIDE = 5
CALLS = 2000


def test_cycles(alone, deploy, kube, report):
    def run(number):
        function = deploy(NAMING_ITS_POD, name=f"cycling-{number}", **SLEEPY)
        return Cycles(kube, function).run(range(number, CYCLES, SIDE_BY_SIDE))

    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        runs = list(pool.map(run, range(SIDE_BY_SIDE)))

    lost = [reply for each in runs for reply in each.lost]
    print(*lost, sep="\n")
    report.figure(f"calls in {CYCLES} cycles", sum(len(each.sent) for each in runs), "")
    report.figure("probes", sum(len(each.probes.replies) for each in runs), "")
    report.figure("lost", len(lost), "", at_most=0)
    report.figure("sent twice", sum(each.repeated for each in runs), "", at_most=0)


def test_the_first_answer(alone, kube, namespace, deploy, git_server, package_index, report):
    packages.publish(package_index)
    package_index.is_private = False
    kube.create(secret("serverless-package-registry-config", package_index.settings), namespace)
    bare = PlainDeployment(kube, namespace, "python312")
    bare.roll("ok")

    def scale(replicas):
        patch = {"spec": {"replicas": replicas}}
        kube.patch(*DEPLOYMENT, "bare", namespace, patch, subresource="scale")

    def from_zero():
        seconds = seconds_until(bare.address, "ok", lambda: scale(1))
        scale(0)
        return seconds

    def waking(name, files):
        repository = git_server.create(name)
        repository.commit(files)
        function = deploy(git_source(repository.url, interval="1h"), name=name, **SLEEPY)
        function.wait_for_condition("Running", reason="Asleep")
        address = function.address
        return lambda: seconds_of_call(address)

    variants = {
        "bare": from_zero,
        "plain": waking("plain", answering("ok")),
        "with dependencies": waking("dependent", project("ok", "python312")),
    }
    scale(0)
    chance, samples = random.Random(0), {name: [] for name in variants}
    for _ in range(max(ROUNDS // 2, 1)):
        wait_for(lambda: not kube.list(*POD, namespace))
        for name in chance.sample(list(variants), len(variants)):
            # After the last pod has turned ready, and out of step with the kubelet's ticks.
            time.sleep(1.5 + chance.random())
            samples[name].append(variants[name]())

    floor = statistics.median(samples.pop("bare"))
    for (name, times), target in zip(samples.items(), (0.6, 0.9), strict=True):
        median = statistics.median(times)
        report.ratio(f"waking, {name} / bare from zero, s", median, floor, at_most=target)


def test_an_awake_functions_latency(alone, deploy, kube, report):
    source = {"inline": {"source": answering("ok")["handler.py"]}}
    sleeper = deploy(source, name="sleeper", **SLEEPY)
    other = deploy(source, name="other", rollout=SLEEPY["rollout"])
    sleeper.wait_for_condition("Running", reason="Asleep")
    sleeper.edit(sleepAfter="1h")
    for function in (sleeper, other):
        function.wait_for_answer("ok")
    wait_for(lambda: not leads_to_activator(kube, sleeper))

    addresses = (sleeper.address, other.address)
    times = [[1000 * seconds_of_call(each) for each in addresses] for _ in range(CALLS)]

    medians = map(statistics.median, zip(*times, strict=True))
    report.ratio("a call after waking / to one that never sleeps, ms", *medians, at_most=1.1)


def seconds_of_call(address):
    began = time.perf_counter()
    assert call(address, timeout=120) == (200, "ok")
    return time.perf_counter() - began
