"""The engine's platform on Kubernetes. It reads from the caches, and writes only what differs."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from http import HTTPStatus

from gitsync import Snapshot
from reconciler.api.environment import parse_environment
from reconciler.api.function.revision import Bundle, Revision
from reconciler.api.function.source import FunctionSource
from reconciler.api.function.spec import Function, FunctionMetadata, FunctionSpec, InvalidSpec
from reconciler.api.function.status import Inherited, parse_status
from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.labels import Role, selector, selector_text
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.api.runtimes import BUILT_IN, Layout, describe_unknown
from reconciler.cluster.budgets.step import Budgets
from reconciler.cluster.consumers.step import ConsumerWorkload
from reconciler.cluster.events import EventRecorder
from reconciler.cluster.installation import Installation
from reconciler.cluster.kinds import FUNCTION
from reconciler.cluster.pod import defaults as pod_defaults
from reconciler.cluster.pod import runtime as pod_runtime
from reconciler.cluster.pod.layers import layer_of
from reconciler.cluster.pod.template import DIGEST, pod_template, template_hash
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
from reconciler.cluster.trial.step import Candidates
from reconciler.cluster.watching.configuration import Configuration
from reconciler.cluster.watching.secrets import FunctionSecrets
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Event, Key, Platform, Problem, Stale, Workload
from reconciler.engine.platform import ConsumerHint, Routing, SleepPhase, SmokeResult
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
        # As of `admit`, so that an Environment cannot change in the middle of a pass.
        self._runtimes: dict[Key, pod_runtime.PodRuntime] = {}
        # Kept for the length of a pass, which asks for it several times.
        self._last_rendered: dict[Key, tuple[Function, Revision, Json]] = {}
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

    def admit(self, function: Function) -> Layout:
        key, name = Key.of(function), function.spec.runtime
        self._secrets.follow(key, function)
        share_secrets(self._kube, self._watches.secrets, function)
        self._configuration.follow(key, function)
        self._watches.environment_uses.replace(key, [("", name)] if name else [])
        self._runtimes[key] = self._find_runtime(function)
        return self._runtimes[key].layout

    def save_bundle(self, function: Function, snapshot: Snapshot) -> Bundle:
        with self._writing(function):
            return self.storage.save(function, snapshot)

    def has_bundle(self, function: Function, bundle: Bundle) -> bool:
        return self.storage.has(function, bundle)

    def observe(self, function: Function, revision: Revision | None) -> Workload:
        live = self._serving.deployment(function)
        template = self._template(function, revision) if revision else None
        pods = self._serving.pods(function)
        slumber = self._sleepers.observe(function, revision, live, pods)
        workload = workload_of(
            live,
            pods,
            wanted_hash=template_hash(template) if template else None,
            wanted_replicas=0 if slumber.slept_with else function.spec.replicas,
            outdated=bool(live and template and not self._serving.runs(function, live, template)),
            mount_fault=self._configuration.missing_mount(function),
            details=self._details(function, template),
        )
        return replace(workload, slumber=slumber)

    def deploy(self, function: Function, revision: Revision, *, roll: bool) -> None:
        template = self._template(function, revision)
        has_served = bool(self._status(function).get("history"))
        with self._writing(function):
            self._own_restored_secrets(function, revision)
            if live := self._serving.deploy(function, template, roll=roll, has_served=has_served):
                self._cron_jobs.ensure(function)
                self._budgets.ensure(function, live)

    def installation(self) -> str:
        return self._installation.id

    def route(self, function: Function) -> Routing:
        with self._writing(function):
            return self._routes.ensure(function)

    def rest(self, function: Function, depth: SleepPhase, judged: str) -> None:
        with self._writing(function):
            self._sleepers.rest(function, depth, judged)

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
        self.rest(function, SleepPhase.ASLEEP if may_sleep_on else SleepPhase.AWAKE, "")

    def run_candidate(self, function: Function, revision: Revision | None, attempt: str) -> None:
        if revision is None:
            self._candidates.end(function)
            return
        with self._writing(function):
            self._candidates.run(function, self._template(function, revision), attempt)

    def observe_candidate(
        self, function: Function, revision: Revision, attempt: str
    ) -> SmokeResult:
        template = self._template(function, revision)
        mount_fault = self._configuration.missing_mount(function)
        return self._candidates.observe(function, template, attempt, mount_fault)

    def run_triggers(self, function: Function, advice: ConsumerHint, *, roll: bool) -> None:
        stored = self.read(Key.of(function)) if function.spec.triggers else {}
        if stored is None or (stored and stored["metadata"]["uid"] != function.metadata.uid):
            raise Stale
        with self._writing(function):
            self._consumers.ensure(function, parse_status(stored).subscriptions, advice, roll=roll)

    def observe_triggers(self, function: Function) -> Mapping[str, TriggerStatus]:
        return self._consumers.observe(function)

    def keep_output(self, function: Function, revision: Revision) -> None:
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

    def collect(self, function: Function, keep: Collection[Revision]) -> None:
        key, live = Key.of(function), self._serving.deployment(function)
        self._last_rendered.pop(key, None)
        with self._writing(function):
            self._mirror.keep(function, self._status(function))
        if live is None or are_all_known(self._serving.pods(function), live):
            # A candidate mounts bundles too, and so do the pods from before a restore.
            pods = self._watches.pods.labelled(*key)
            pods = [pod for pod in pods if pod["status"].get("phase") != "Failed"]
            self.storage.collect(function, self._runtimes[key], keep, pods, live)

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
        self._secrets.follow(key, None)
        self._configuration.follow(key, None)
        self._watches.environment_uses.replace(key, [])
        self._runtimes.pop(key, None)
        self._last_rendered.pop(key, None)
        workloads = (self._serving, self._candidates, self._budgets, self._cron_jobs)
        for part in (self.storage, self._mirror, self._routes, self._sleepers, *workloads):
            part.forget(key)
        self._consumers.forget(key)

    def inherited(self, function: Function) -> Inherited | None:
        live = self._serving.deployment(function)
        if live is None or not adoption.is_kymas(live):
            return None
        return adoption.inheritance(self._status(function), live)

    def withdraw(self, function: Function) -> None:
        self._serving.withdraw(function)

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

    def _own_restored_secrets(self, function: Function, target: Revision) -> None:
        key = Key.of(function)

        def layer_keys() -> list[str]:
            kept = [target, *parse_status(self.read(key) or {}).history]
            layers = (layer_of(function, revision, self._runtimes[key]) for revision in kept)
            return [layer.key for layer in layers if layer]

        if count := own_secrets_anew(self._kube, self._watches.secrets, function, layer_keys):
            message = f"Took over {count} Secrets of an earlier Function of this name"
            self._tell(key, Event(Reason.RESTORED, message))

    def _find_runtime(self, function: Function) -> pod_runtime.PodRuntime:
        name, image = function.spec.runtime, function.spec.source.image
        if name and (stored := self._watches.environments.get("", name)):
            if name in BUILT_IN:  # the Environment is older than the runtime
                message = (
                    f"spec.runtime: {name} is both a built-in runtime and an Environment. To keep "
                    f"the image, copy the Environment to another name, such as {name}-custom, and "
                    "use that. To use the built-in runtime, delete the Environment"
                )
                raise Problem(Reason.INVALID_ENVIRONMENT, message)
            try:
                return pod_runtime.from_environment(function, parse_environment(stored))
            except InvalidSpec as error:
                raise Problem(Reason.INVALID_ENVIRONMENT, f"Environment {name}: {error}") from None
        if name and name in BUILT_IN:
            return pod_runtime.built_in(function, name, self._settings.images)
        if image:
            return pod_runtime.PodRuntime(image=image, layout=Layout(""))
        known = [known for _, known in self._watches.environments.names()]
        raise Problem(Reason.RUNTIME_NOT_FOUND, describe_unknown(name or "", known))

    def _template(self, function: Function, revision: Revision) -> Json:
        key = Key.of(function)
        last = self._last_rendered.get(key)
        if not (last and last[0] is function and last[1] == revision):
            runtime, configuration = self._runtimes[key], self._configuration.digest(key)
            template = pod_template(function, revision, runtime, self._settings, configuration)
            last = self._last_rendered[key] = (function, revision, template)
        return last[2]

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
