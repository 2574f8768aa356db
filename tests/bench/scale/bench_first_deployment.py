"""The first deployment of 500 Functions, beside creating their objects directly."""

import os
import statistics

from tests.bench.scale.fleet import Fleet, seconds_to_create

COUNT = 500
RUNS = int(os.environ.get("BENCH_ROUNDS", "5"))


def test_first_deployment(tmp_path, report):
    ours, floors, cpu, writes = [], [], [], []
    for run in range(RUNS):
        with Fleet(tmp_path / f"gitfn-{run}") as fleet:
            fleet.add_functions(COUNT)
            ours.append(fleet.deploy_all())
            cpu.append(fleet.cpu_seconds())
            writes.append(len(fleet.writes()) / COUNT)
            objects = fleet.objects()
        floors.append(seconds_to_create(tmp_path / f"bare-{run}", objects))

    ratios = [mine / floor for mine, floor in zip(ours, floors, strict=True)]
    medians = map(statistics.median, (ours, floors))
    report.ratio(f"deploying {COUNT} / creating the objects, s", *medians, at_most=2)
    report.figure("the lowest ratio of a run", min(ratios), "x")
    report.figure("the highest", max(ratios), "x")
    report.figure("the controller's CPU, with its start", statistics.median(cpu), "s")
    report.figure("API writes for each Function until then", statistics.median(writes), "")
