"""Many Functions on a control plane of their own, and what a controller costs to keep them."""

import contextlib
import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.backup import as_new
from tests.e2e.functions import NAME_LABEL, Function, answering, git_source
from tests.kube import DEPLOYMENT, SECRET, SERVICE, Kube
from tests.servers.control_plane import ControlPlane
from tests.servers.controller import Controller
from tests.servers.git_http import GitHttpServer
from tests.waiting import Repeating, eventually

MANY = int(os.environ.get("BENCH_FUNCTIONS", "5000"))
PER_REPOSITORY = 10
WORKERS = 8
INTERVAL_SECONDS = 60
COMMIT = "gitfn.dev/commit"
PATIENCE_SECONDS = 3000


class Fleet(contextlib.ExitStack):
    """There is no node, so the work ends with each Function's Deployment."""

    def __init__(self, folder):
        super().__init__()
        self.plane = self.enter_context(ControlPlane(folder / "plane"))
        self.git = self.enter_context(GitHttpServer(folder / "git"))
        self.kube = self.plane.kube
        self.namespace = self.kube.new_namespace()
        self.controller = Controller(self.plane, folder, workers=WORKERS, leader_election=False)
        self.controller.settings["finish_seconds"] = 0  # or each push would wait for the last one
        self.callback(self.controller.kill)
        self.commits = {}

    def add_functions(self, count):
        names = [f"r{number}" for number in range(count // PER_REPOSITORY)]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(self.add_repository, names, [PER_REPOSITORY] * len(names)))

    def add_repository(self, name, functions, **git):
        repository = self.git.create(name)
        names = [f"{name}-{number}" for number in range(functions)]
        files = {f"{each}/handler.py": answering(each)["handler.py"] for each in names}
        self.commits |= dict.fromkeys(names, repository.commit(files))
        git = {"interval": f"{INTERVAL_SECONDS}s", **git}
        for each in names:
            source = git_source(repository.url, baseDir=each, **git)
            Function(self.kube, self.namespace, each).create(source)
        return repository

    def writes(self, verb=None, resource=None):
        return [
            write
            for write in self.plane.writes(self.controller.user)
            if verb in (None, write.verb) and resource in (None, write.resource)
        ]

    def deploy_all(self):
        """Seconds from the controller's first request until each Deployment names its commit."""
        self.controller.spawn().wait_for_log("listening")
        began = time.perf_counter()
        self.controller.wait_until_ready()
        count = len(self.commits)
        wait_long(lambda: len(self.writes("create", "deployments")) >= count, every=count / 5000)
        seconds = time.perf_counter() - began
        deployments = (each["metadata"] for each in self.kube.list(*DEPLOYMENT, self.namespace))
        assert {each["name"]: each["annotations"][COMMIT] for each in deployments} == self.commits
        return seconds

    def wait_for_rest(self):
        """Until both queues are empty and a second has passed without a write."""
        counts = []

        def is_at_rest():
            counts.append(len(self.writes()))
            queued = self.metric("gitfn_queue_depth") + self.metric("gitfn_git_queue_depth")
            return not queued and counts[-3:] == [counts[-1]] * 3

        wait_long(is_at_rest)

    def metric(self, name):
        lines = self.controller.get("/metrics").data.decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))

    def cpu_seconds(self):
        times = psutil.Process(self.controller.process.pid).cpu_times()
        return times.user + times.system

    def objects(self):
        """What the controller made, by Function, ready to be created elsewhere."""
        kept = ("name", "labels", "annotations", "ownerReferences")
        made = {name: [] for name in self.commits}
        for kind in (SECRET, SERVICE, DEPLOYMENT):
            for each in self.kube.list(*kind, self.namespace):
                made[each["metadata"]["labels"][NAME_LABEL]].append(as_new(kind, each, kept))
        return list(made.values())


def seconds_to_create(folder, objects):
    """The floor: a bare client on a new control plane, with as many threads as the controller."""
    with ControlPlane(folder) as plane, ThreadPoolExecutor(WORKERS) as pool:
        kube, namespace = Kube(plane.kubeconfig_for_user("bare")), plane.kube.new_namespace()
        began = time.perf_counter()
        list(pool.map(lambda own: [kube.create(each, namespace) for each in own], objects))
        return time.perf_counter() - began


class PeakMemory(Repeating):
    """The most that the controller holds, in MB, while the `with` block runs."""

    pause_seconds = 0.05

    def __init__(self, controller):
        self.megabytes = 0
        self._controller = controller

    def step(self):
        if process := self._controller.process:
            with contextlib.suppress(psutil.NoSuchProcess):
                resident = psutil.Process(process.pid).memory_info().rss
                self.megabytes = max(self.megabytes, resident / 1e6)


def wait_long(probe, every=0.5):
    return eventually(probe, timeout=PATIENCE_SECONDS, every=every)
