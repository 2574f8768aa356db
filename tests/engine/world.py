"""The real reconciler over a git host, a platform and a clock that are all in memory.

A handler's text says how it behaves: see `Pod`. Time moves only in `World.run`.
"""

import copy
from dataclasses import dataclass, field, replace

from gitsync import File, GitError, Observation, Snapshot
from reconciler.api.function.revision import Bundle
from reconciler.api.function.status import Report, parse_status
from reconciler.api.runtimes import layout_of
from reconciler.engine import (
    Death,
    EngineSettings,
    Instance,
    Key,
    Platform,
    Problem,
    SmokeResult,
    Stage,
    Workload,
)
from reconciler.engine.calls.reports import CallReport, ReplicaCalls, calls_of
from reconciler.engine.decision import Decider
from reconciler.engine.gate import RolloutGate
from reconciler.engine.reconcile import Reconciler
from reconciler.engine.source.reader import Sources
from reconciler.engine.status.commit_verdicts import statuses_due

KEY = Key("shop", "orders")
CRASH_SECONDS = 20


@dataclass(frozen=True)
class Template:
    commit: str
    digest: str
    code: str
    env: tuple
    restart: str | None


@dataclass(eq=False)
class Pod:
    """The code may hold: broken, stuck, needy (of the variable X), crashing, failing, hanging."""

    template: Template
    name: str
    started_at: float
    is_ready: bool = False
    fault: Problem | None = None
    deaths: int = 0
    finished: int = 0
    failed: int = 0
    hangs_since: float | None = None

    def live(self, world):
        code, age = self.template.code, world.now - self.started_at
        if "broken" in code or ("needy" in code and "X" not in dict(self.template.env)):
            self.fault = Problem("HandlerFailed", "handler.py:1: it does not load")
        elif ("crashing" in code or world.is_deadly) and age >= CRASH_SECONDS:
            self.die(world.now)
        elif "stuck" not in code and age >= world.start_seconds:
            self.is_ready = True

    def die(self, now):
        self.deaths, self.started_at, self.is_ready = self.deaths + 1, now, False
        self.finished = self.failed = 0

    def answer(self, calls, world):
        if calls and "hanging" in self.template.code:
            self.hangs_since = self.hangs_since or world.now
            return
        self.finished += calls
        self.failed += calls if world.has_outage or "failing" in self.template.code else 0

    def report(self, now):
        return CallReport(
            version=1,
            process=str(self.deaths),
            finished=self.finished,
            failed=self.failed,
            oldest_seconds=now - (self.hangs_since or now),
            last_error={"type": "KeyError", "file": "handler.py", "line": 3}
            if self.failed
            else None,
        )


class MemoryPlatform(Platform):
    """A Deployment of one pod, whose old pod serves until the new one is ready, and then leaves."""

    def __init__(self, world):
        self.world = world
        self.bundles, self.pods, self.events, self.kept_output = {}, [], [], []
        self.leaving = []
        self.template = self.candidate = None
        self.writes = self.pods_made = 0

    def read(self, key):
        return copy.deepcopy(self.world.stored)

    def secret(self, function, name):
        return None

    def admit(self, function):
        return layout_of("python")

    def save_bundle(self, function, snapshot):
        self.writes += 1
        self.bundles[snapshot.digest] = snapshot.files[0].content.decode()
        return Bundle(sha256=snapshot.digest, size=1)

    def has_bundle(self, function, bundle):
        return bundle.sha256 in self.bundles

    def observe(self, function, revision):
        wanted = revision and self._template(function, revision)
        current = [pod for pod in self.pods if pod.template == wanted == self.template]
        outdated = bool(wanted and self.template and wanted != self.template)
        ready = sum(pod.is_ready for pod in current)
        stage = Stage.UPDATING if outdated else Stage.STARTING if self.template else Stage.CREATING
        if stage is Stage.STARTING and ready == len(self.pods) == function.spec.replicas:
            stage = Stage.SETTLED
        return Workload(
            stage=stage,
            replicas=len(self.pods),
            available=sum(pod.is_ready for pod in self.pods),
            ready=ready,
            outdated=outdated,
            fault=next((pod.fault for pod in current), None),
            instances=tuple(
                self._instance(pod, pod in current) for pod in self.pods + self.leaving
            ),
        )

    def deploy(self, function, revision, *, roll):
        wanted = self._template(function, revision)
        if wanted != self.template and (roll or self.template is None):
            self.writes += 1
            self.template = wanted

    def run_candidate(self, function, revision, attempt):
        wanted = revision and (self._template(function, revision), attempt)
        if wanted != (self.candidate and self.candidate[0]):
            self.writes += 1
            self.candidate = wanted and (wanted, self.new_pod(wanted[0]))

    def observe_candidate(self, function, revision, attempt):
        if not self.candidate or self.candidate[0] != (self._template(function, revision), attempt):
            return SmokeResult()
        pod = self.candidate[1]
        if pod.is_ready and "failing" in pod.template.code:
            return SmokeResult(fault=Problem("SmokeTestFailed", "GET / answered 500"))
        return SmokeResult(pod.is_ready, pod.fault)

    def keep_output(self, function, revision):
        self.kept_output.append(revision.commit)

    def collect(self, function, keep):
        spared = {each.digest for each in (*keep, *(pod.template for pod in self.pods))}
        for digest in self.bundles.keys() - spared:
            self.writes += 1
            del self.bundles[digest]

    def write_status(self, stored, status):
        self.writes += 1
        self.world.stored["status"] = status
        return self.read(KEY)

    def record(self, stored, event):
        self.writes += 1
        self.events.append(event)

    def forget(self, key):
        raise AssertionError("the Function is never deleted")

    def new_pod(self, template):
        self.pods_made += 1
        return Pod(template, f"pod-{self.pods_made}", self.world.now)

    def run_pods(self):
        if self.template is None or self.world.spec.get("replicas") == 0:
            self.pods = []
        elif all(pod.template != self.template for pod in self.pods):
            self.pods.append(self.new_pod(self.template))
        self.pods = [pod for pod in self.pods if pod.is_ready or pod.template == self.template]
        for pod in [*self.pods, *([self.candidate[1]] if self.candidate else [])]:
            pod.live(self.world)
        current = [pod for pod in self.pods if pod.template == self.template]
        self.leaving = []
        if any(pod.is_ready for pod in current):
            self.leaving = [replace(pod, is_ready=False) for pod in self.pods if pod not in current]
            self.pods = current

    def _template(self, function, revision):
        return Template(
            revision.commit,
            revision.digest,
            self.world.code_of[revision.commit],
            tuple((each.name, each.value) for each in function.spec.env),
            function.metadata.annotations.get("gitfn.dev/restart-requested-at"),
        )

    def _instance(self, pod, is_current):
        cause = Problem("CrashLooping", "it exits with code 1", transient=True)
        return Instance(
            name=pod.name,
            digest=pod.template.digest,
            is_current=is_current,
            is_ready=pod.is_ready,
            started_at=pod.started_at,
            address=(pod.name, 8080),
            owes_report=True,
            deaths=pod.deaths,
            last_death=Death(CRASH_SECONDS, cause) if pod.deaths else None,
        )


@dataclass
class Leader:
    """All that a controller holds in memory: its poller, its call reports, its timers."""

    world: "World"
    asked: tuple | None = None
    observation: Observation | None = None
    interest: object = None
    accounts: dict = field(default_factory=dict)
    timer: float | None = None
    is_favoured: bool = False

    def track(self, key, source, have=None, sync_token="", **_):
        if key != KEY:
            raise AssertionError("a bundle that was needed had been deleted")
        if self.asked is None or self.asked[0] != source.reference:
            self.observation = None
        self.asked = (source.reference, sync_token)
        return self.observation

    def poll(self):
        if self.asked is None:
            return False
        reference, token = self.asked
        before, commit = self.observation, self.world.branches.get(reference)
        if self.world.is_git_down:
            error = GitError("ConnectionFailed", "no answer", transient=True)
            self.observation = Observation(error=error, sync_token=token)
        elif commit is None:
            error = GitError("ReferenceNotFound", f"there is no {reference}")
            self.observation = Observation(error=error, sync_token=token)
        else:
            files = [File("handler.py", self.world.code_of[commit].encode())]
            self.observation = Observation(commit, Snapshot.of(files, commit), sync_token=token)
        return before != self.observation

    def read_reports(self):
        if self.interest is None:
            return False
        now, pods = self.world.now, {pod.name: pod for pod in self.world.platform.pods}
        for instance in self.interest.instances:
            account = self.accounts.setdefault(instance.name, ReplicaCalls())
            if self.world.are_reports_blocked or instance.name not in pods:
                account.silence = f"{instance.name} does not answer on port 8080"
            elif (pod := pods[instance.name]).is_ready:
                is_all_recent = instance.is_current and self.interest.is_all_recent
                account.note(pod.report(now), now, is_all_recent=is_all_recent)
        current = [each for each in self.interest.instances if each.is_current]
        return self.interest.is_news(self.calls(KEY, current))

    def calls(self, key, instances):
        return calls_of((each, self.accounts.get(each.name, ReplicaCalls())) for each in instances)

    def follow(self, key, interest):
        self.interest = interest

    def forget(self, key):
        self.interest = None

    def add_after(self, key, seconds):
        self.timer = min(self.timer or float("inf"), self.world.now + seconds)

    def add(self, key):
        self.add_after(key, 0)

    def favour(self, key):
        self.is_favoured = True

    def report(self, stored, facts):
        reported = facts.state.reported
        for status in statuses_due(facts):
            self.world.commit_statuses.append(status)
            reported = {"commit": status.commit, "state": status.state}
        return reported and Report.model_validate(reported)


class _Poller:
    def __init__(self, leader):
        self.track = leader.track
        self._leader = leader

    def forget(self, key):
        if key == KEY:
            self._leader.asked = self._leader.observation = None


class World:
    """Passes happen only for the causes for which they would in a controller."""

    def __init__(self, code="good", *, settings=None, roll_on=None, **spec):
        self.now = 1_800_000_000.0
        self.start_seconds, self.calls_a_second = 2, 0
        self.is_git_down = self.has_outage = self.is_deadly = self.are_reports_blocked = False
        self.branches, self.code_of, self.commit_statuses = {}, {}, []
        self.served = []
        git = {"url": "https://git.example.com/shop.git", "reference": "main", "rollOn": roll_on}
        self.spec = {"runtime": "python312", "source": {"gitRepository": git}, **spec}
        metadata = {**KEY._asdict(), "uid": "1", "generation": 1, "annotations": {}}
        self.stored = {"metadata": metadata, "spec": self.spec}
        self.platform = MemoryPlatform(self)
        self.settings = EngineSettings(**settings or {})
        self.new_leader()
        self.first = self.push(code)
        self.run(5)

    def new_leader(self):
        leader = self.leader = Leader(self)
        decider = Decider(
            self.platform, Sources(self.platform, _Poller(leader)), leader, self.settings
        )
        self.gate = RolloutGate(1, leader, lambda: self.now)
        self._reconciler = Reconciler(
            self.platform, decider, self.gate, leader, leader, lambda: self.now
        )
        self.reconcile()

    def upgrade_from_first_defaults(self):
        """Start a new leader on the status as release 0.2 would have stored it."""
        status = self.stored["status"]
        for each in (*status["history"], *status["rollout"].values()):
            if isinstance(each, dict):
                each.pop("defaultsVersion", None)
        self.new_leader()

    def push(self, code, branch="main"):
        commit = f"{len(self.code_of) + 1:07x}".ljust(40, "c")
        self.code_of[commit], self.branches[branch] = code, commit
        return commit

    def edit(self, *, reference=None, env=None, **spec):
        if reference:
            self.spec["source"]["gitRepository"]["reference"] = reference
        if env is not None:
            self.spec["env"] = [{"name": name, "value": value} for name, value in env.items()]
        self.spec |= spec
        self.stored["metadata"]["generation"] += 1
        self.reconcile()

    def ask(self, annotation, value=""):
        self.stored["metadata"]["annotations"][f"gitfn.dev/{annotation}"] = f"{value}@{self.now}"
        self.now += 0.01
        self.reconcile()

    def reconcile(self):
        for _ in range(10):
            writes, self.leader.timer = self.platform.writes, None
            self.leader.is_favoured = False
            self._reconciler.reconcile(KEY)
            if writes == self.platform.writes and (self.leader.timer or float("inf")) > self.now:
                return
        raise AssertionError("the passes do not come to rest")

    def run(self, seconds, *, polling=True):
        for _ in range(seconds):
            self.now += 1
            before = self._pods_as_watched()
            for pod in self.ready_pods:
                pod.answer(self.calls_a_second, self)
            has_news = self.leader.read_reports()
            self.platform.run_pods()
            self.served += [
                pod.template for pod in self.ready_pods if pod.template not in self.served[-1:]
            ]
            has_news |= polling and self.leader.poll()
            is_due = (self.leader.timer or float("inf")) <= self.now
            if has_news or is_due or before != self._pods_as_watched():
                self.reconcile()
        return self

    def _pods_as_watched(self):
        candidate = [self.platform.candidate[1]] if self.platform.candidate else []
        pods = self.platform.pods + candidate
        return [(pod.name, pod.is_ready, bool(pod.fault), pod.deaths) for pod in pods]

    @property
    def ready_pods(self):
        return [pod for pod in self.platform.pods if pod.is_ready]

    @property
    def serving(self):
        """The template of the one pod that takes calls."""
        (pod,) = self.ready_pods
        return pod.template

    @property
    def status(self):
        return parse_status(self.stored)

    @property
    def history(self):
        return [self.code_of[kept.commit] for kept in self.status.history]

    def says(self, kind):
        condition = self.status.condition(kind)
        return condition and (condition.status, condition.reason)

    def message(self, kind):
        return self.status.condition(kind).message

    def told(self, commit):
        """What the git host has heard of a commit."""
        return [status.state for status in self.commit_statuses if status.commit == commit]
