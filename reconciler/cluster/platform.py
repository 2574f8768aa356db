"""The engine's platform on Kubernetes. It reads from the caches, and writes only what differs."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus

from gitsync import Snapshot
from reconciler.api.function.revision import Bundle, Revision
from reconciler.api.function.settings import Settings
from reconciler.api.function.source import FunctionSource
from reconciler.api.function.spec import Function, FunctionMetadata, FunctionSpec
from reconciler.api.function.status import Inherited
from reconciler.api.kubernetes.managers import last_manager
from reconciler.api.labels import Role, selector, selector_text
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import Layout
from reconciler.cluster.budgets.step import Budgets
from reconciler.cluster.consumers.step import ConsumerWorkload
from reconciler.cluster.events import EventRecorder
from reconciler.cluster.installation import Installation
from reconciler.cluster.kinds import FUNCTION
from reconciler.cluster.pod import defaults as pod_defaults
from reconciler.cluster.pod.layers import items_of, layer_of
from reconciler.cluster.pod.runtime import PodRuntime
from reconciler.cluster.pod.template import DIGEST, template_hash
from reconciler.cluster.restore.mirror import Mirror
from reconciler.cluster.restore.secrets import own_secrets_anew
from reconciler.cluster.routes.step import RouteKeeper
from reconciler.cluster.schedules.step import CronJobs
from reconciler.cluster.serving import adoption
from reconciler.cluster.serving.logs import tail_of
from reconciler.cluster.serving.observation import are_all_known, workload_of
from reconciler.cluster.serving.render import slept_with
from reconciler.cluster.serving.workload import ServingWorkload
from reconciler.cluster.sets import ClusterSets
from reconciler.cluster.settings import ControllerSettings
from reconciler.cluster.sleep.render import Detour
from reconciler.cluster.sleep.step import Sleepers
from reconciler.cluster.storage.last_output import LastOutput, keep_last_output
from reconciler.cluster.storage.shared_secrets import share_secrets
from reconciler.cluster.storage.store import Storage
from reconciler.cluster.templates import Templates
from reconciler.cluster.trial.step import Candidates
from reconciler.cluster.watching.configuration import Configuration
from reconciler.cluster.watching.secrets import FunctionSecrets
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Event, Key, Platform, Problem, Stale, Workload
from reconciler.engine.platform import (
    Applied,
    Desired,
    Observed,
    Routing,
    SleepPhase,
    SmokeResult,
    Track,
)
from reconciler.kube.cache import name_of
from reconciler.kube.client import ApiError, Kube


class ClusterPlatform(Platform):
    def __init__(
        self, kube: Kube, watches: Watches, events: EventRecorder, settings: ControllerSettings
    ) -> None:
        self._kube = kube
        self._watches = watches
        self._events = events
        self._settings = settings
        self._secrets = FunctionSecrets(kube, watches)
        self.sets = ClusterSets(kube, watches, events, self._secrets, settings.routes)
        self._configuration = Configuration(kube, watches)
        self._installation = Installation(kube, settings)
        self.storage = Storage(kube, watches, settings, self.installation)
        self._mirror = Mirror(kube, watches, self._tell)
        self._serving = ServingWorkload(kube, watches)
        self._sleepers = Sleepers(kube, watches, self._serving, settings.sleep)
        self._candidates = Candidates(kube, watches, settings)
        self._budgets = Budgets(kube, watches)
        self._routes = RouteKeeper(kube, watches, settings.routes, self._serving.deployment)
        self._cron_jobs = CronJobs(kube, watches, settings, self._tell)
        self._consumers = ConsumerWorkload(kube, watches, settings)
        self._templates = Templates(watches, self._configuration, settings)
        # The UIDs of Functions that are about to go with their namespace.
        self._doomed: dict[Key, str] = {}

    def start(self) -> None:
        """Call this on becoming the leader."""
        self.storage.start()
        self._cron_jobs.start()

    def read(self, key: Key) -> Json | None:
        stored = self._watches.functions.get(*key)
        if stored and stored["metadata"]["uid"] == self._doomed.get(key):
            return None
        self._doomed.pop(key, None)
        return stored and self._mirror.recall(key, stored)

    def secret(self, function: Function, name: str) -> Mapping[str, bytes] | None:
        return self._secrets.read(function.metadata.namespace, name)

    def follow(self, key: Key, specs: Collection[Function]) -> None:
        self._secrets.follow(key, specs)
        self._configuration.follow(key, specs)
        runtimes = {("", each.spec.runtime) for each in specs if each.spec.runtime}
        self._watches.environment_uses.replace(key, runtimes)

    def layout(self, function: Function) -> Layout:
        return self._templates.runtime(function, function.spec.source.image).layout

    def manager_of(self, function: Function, paths: Collection[tuple[str, ...]]) -> str | None:
        # The cache drops managedFields, which are half of an object and are seldom needed.
        stored = self._kube.get(FUNCTION, *Key.of(function))
        return last_manager(stored, paths) if stored else None

    def save_settings(self, function: Function, settings: Settings) -> None:
        with self._writing(function):
            self.storage.settings.save(function, settings)

    def load_settings(self, function: Function, digest: str) -> Settings | None:
        with self._writing(function):
            return self.storage.settings.load(function, digest)

    def save_bundle(self, function: Function, snapshot: Snapshot) -> Bundle:
        with self._writing(function):
            return self.storage.save(function, snapshot)

    def has_bundle(self, function: Function, bundle: Bundle) -> bool:
        return self.storage.has(function, bundle)

    def observe(self, function: Function, stable: Track | None, trial: Track | None) -> Observed:
        return Observed(
            workload=self._observe_stable(function, stable),
            trial=self._observe_trial(trial) if trial else SmokeResult(),
            triggers=self._consumers.observe(function),
            installation=self.installation(),
        )

    def _observe_stable(self, function: Function, stable: Track | None) -> Workload:
        live, pods = self._serving.deployment(function), self._serving.pods(function)
        template = fault = None
        try:
            template = self._templates.of(stable) if stable else None
        except Problem as problem:  # its Environment is gone, and the spec names another
            fault = problem
        sleep = self._sleepers.observe(function, stable and stable.revision, live, pods)
        workload = workload_of(
            live,
            pods,
            wanted_hash=template_hash(template) if template else None,
            wanted_replicas=0 if sleep.slept_with else function.spec.replicas,
            outdated=bool(live and template and not self._serving.runs(function, live, template)),
            mount_fault=self._configuration.missing_mount(function),
            details=self._details(function, template),
        )
        return replace(workload, sleep=sleep, fault=fault or workload.fault)

    def _observe_trial(self, trial: Track) -> SmokeResult:
        try:
            template = self._templates.of(trial)
        except Problem as problem:
            return SmokeResult(fault=problem)
        mount_fault = self._configuration.missing_mount(trial.function)
        return self._candidates.observe(trial.function, template, trial.attempt, mount_fault)

    def apply(self, desired: Desired) -> Applied:
        applied = Applied()
        steps = (self._route, self._deploy, self._try, self._rest, self._consume)
        for step in steps:
            try:
                with self._writing(desired.function):
                    applied = applied._replace(routing=step(desired) or applied.routing)
            except Problem as problem:
                applied = applied._replace(problem=applied.problem or problem)
        return applied

    def _deploy(self, desired: Desired) -> None:
        function, stable = desired.function, desired.stable
        share_secrets(self._kube, self._watches.secrets, function)
        if stable is None:
            if desired.is_inherited:
                self._serving.withdraw(function)
            return
        template, has_served = self._templates.of(stable), desired.last_served is not None
        self._own_restored_secrets(desired)
        if live := self._serving.deploy(
            function, template, roll=desired.may_roll, has_served=has_served
        ):
            self._cron_jobs.ensure(function)
            self._budgets.ensure(function, live)

    def installation(self) -> str:
        return self._installation.id

    def _route(self, desired: Desired) -> Routing:
        return self._routes.ensure(desired.routed)

    def _rest(self, desired: Desired) -> None:
        self._sleepers.rest(desired.function, desired.sleep.phase, desired.sleep.mark)

    def is_awake(self, key: Key) -> bool:
        return not any(map(slept_with, self._watches.deployments.labelled(*key)))

    def keep_reachable(self, stored: Json) -> None:
        detours = self._watches.detours.labelled(*name_of(stored))
        if not (detour := next(filter(None, map(Detour.of, detours)), None)):
            return
        # The spec may not parse, and sleep needs only the count that was last accepted.
        function = Function.model_construct(
            metadata=FunctionMetadata.model_construct(
                name=detour.function, namespace=detour.namespace, uid=stored["metadata"]["uid"]
            ),
            spec=FunctionSpec.model_construct(
                source=FunctionSource.model_construct(), replicas=detour.replicas
            ),
        )
        live, pods = self._serving.deployment(function), self._serving.pods(function)
        slumber = self._sleepers.observe(function, None, live, pods)
        may_sleep_on = slumber.slept_with and not slumber.obstacle
        with self._writing(function):
            self._sleepers.rest(
                function, SleepPhase.ASLEEP if may_sleep_on else SleepPhase.AWAKE, ""
            )

    def _try(self, desired: Desired) -> None:
        if trial := desired.trial:
            self._candidates.run(trial.function, self._templates.of(trial), trial.attempt)
        else:
            self._candidates.end(desired.function)

    def _consume(self, desired: Desired) -> None:
        if desired.stable:
            subscriptions, hint, may_change = desired.consumer
            self._consumers.ensure(desired.function, subscriptions, hint, roll=may_change)

    def save_output(self, function: Function, revision: Revision) -> None:
        pods = [
            pod
            for pod in (
                *self._watches.pods_of(function, Role.CANDIDATE),
                *self._serving.pods(function),
            )
            if pod["metadata"]["annotations"].get(DIGEST) == revision.digest
        ]
        if tail := tail_of(self._kube, pods):
            output = LastOutput(revision=revision.id, **tail._asdict())
            keep_last_output(self._kube, self._watches.secrets, function, output)

    def collect(self, desired: Desired) -> None:
        function = desired.function
        key, live = Key.of(function), self._serving.deployment(function)
        with self._writing(function):
            self._mirror.keep(function, self._status(function))
        if live is None or are_all_known(self._serving.pods(function), live):
            # A candidate mounts bundles too, and so do the pods from before a restore.
            pods = self._watches.pods.labelled(*key)
            pods = [pod for pod in pods if pod["status"].get("phase") != "Failed"]
            items = [item for each in self._with_runtimes(desired) for item in items_of(*each)]
            self.storage.collect(function, [it.revision for it in desired.keep], items, pods, live)

    def write_status(self, stored: Json, status: Json) -> Json:
        metadata = {
            key: stored["metadata"][key] for key in ("name", "namespace", "resourceVersion")
        }
        try:
            written = self._kube.replace(
                FUNCTION, {"metadata": metadata, "status": status}, "status"
            )
        except ApiError as error:
            if error.status in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                raise Stale from None
            raise
        self._watches.functions.wrote(written)
        return written

    def record(self, stored: Json, event: Event) -> None:
        self._events.record(stored, event)

    def forget(self, key: Key) -> None:
        self.follow(key, [])
        workloads = (self._serving, self._candidates, self._budgets, self._cron_jobs)
        for part in (self.storage, self._mirror, self._routes, self._sleepers, *workloads):
            part.forget(key)
        self._consumers.forget(key)

    def inherited(self, function: Function) -> Inherited | None:
        live = self._serving.deployment(function)
        if live is None or not adoption.is_kymas(live):
            return None
        return adoption.inheritance(self._status(function), live)

    @contextmanager
    def _writing(self, function: Function) -> Iterator[None]:
        try:
            yield
        except ApiError as error:
            if error.is_namespace_terminating:  # the next pass forgets the Function
                self._doomed[Key.of(function)] = function.metadata.uid
            elif error.status != HTTPStatus.CONFLICT:
                raise
            raise Stale from None

    def _status(self, function: Function) -> Json:
        status: Json = (self._watches.functions.get(*Key.of(function)) or {}).get("status", {})
        return status

    def _tell(self, key: Key, event: Event) -> None:
        if stored := self._watches.functions.get(*key):
            self.record(stored, event)

    def _with_runtimes(self, desired: Desired) -> Iterator[tuple[Function, Revision, PodRuntime]]:
        """The kept revisions, less those whose Environments are gone."""
        for revision, function in desired.keep:
            with suppress(Problem):
                yield function, revision, self._templates.runtime(function, revision.image)

    def _own_restored_secrets(self, desired: Desired) -> None:
        function = desired.function
        key = Key.of(function)

        def layer_keys() -> list[str]:
            layers = (layer_of(*each) for each in self._with_runtimes(desired))
            return [layer.key for layer in layers if layer]

        if count := own_secrets_anew(self._kube, self._watches.secrets, function, layer_keys):
            message = f"Took over {count} Secrets of an earlier Function of this name"
            self._tell(key, Event(Reason.RESTORED, message))

    def _details(self, function: Function, template: Json | None) -> Json:
        details: Json = {"podSelector": selector_text(selector(function))}
        if template:
            container = template["spec"]["containers"][0]
            profile, _ = pod_defaults.resources_of(function, self._settings.function_pods)
            details |= {
                "runtimeImage": container["image"],
                "functionResourceProfile": profile,
                "podSecurityContext": template["spec"]["securityContext"],
                "containerSecurityContext": container["securityContext"],
            }
        return details
