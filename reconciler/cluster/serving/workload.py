"""The Deployment and the Service that answer a Function's calls."""

from functools import partial

from reconciler.api.function.spec import Function
from reconciler.api.labels import Role, belongs_to, role_of, selector, selector_of_any_uid
from reconciler.api.model import Json, fingerprint
from reconciler.api.reasons import Reason
from reconciler.cluster.children import Children
from reconciler.cluster.pod.template import template_hash
from reconciler.cluster.serving import adoption
from reconciler.cluster.serving import render as deployment
from reconciler.cluster.serving.hand_over import HandOver
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, Problem
from reconciler.kube import kinds
from reconciler.kube.client import Kube


class ServingWorkload:
    def __init__(self, kube: Kube, watches: Watches) -> None:
        self._watches = watches
        self._deployments = Children(kube, kinds.DEPLOYMENT, watches.deployments)
        self._services = Children(kube, kinds.SERVICE, watches.services)
        self._hand_over = HandOver(kube, watches)
        # How an admission webhook changed a template as we wrote it. That is not drift.
        self._admitted: dict[Key, str] = {}

    def deployment(self, function: Function) -> Json | None:
        return self._find(function)[0]

    def pods(self, function: Function) -> list[Json]:
        """Not those that were evicted, which linger but never run again."""
        return [
            pod
            for pod in self._watches.pods_of(function, Role.SERVING)
            if pod["status"].get("phase") not in ("Failed", "Succeeded")
        ]

    def runs(self, function: Function, live: Json, template: Json) -> bool:
        if template_hash(live["spec"]["template"]) != template_hash(template):
            return False
        drift = deployment.template_drift(live, template)
        return not drift or fingerprint(drift) == self._admitted.get(Key.of(function))

    def deploy(
        self, function: Function, template: Json, *, roll: bool, has_served: bool
    ) -> Json | None:
        """Returns the Deployment, or None while another's is still in its place."""
        live, orphans = self._find(function)
        if live and adoption.is_kymas(live) and not roll:
            self.withdraw(function)
            return None
        if kymas := [each["metadata"]["name"] for each in orphans if adoption.is_kymas(each)]:
            message = (
                f"The Deployment {kymas[0]} is Kyma's, of an earlier Function of this name, and is "
                "left alone with its Service; delete it or rename the Function"
            )
            raise Problem(Reason.DEPLOYMENT_FAILED, message, transient=True)
        if orphans and not roll:
            return None
        leftovers = self._hand_over.leftovers(function, orphans)
        pods = selector_of_any_uid(function) if leftovers.is_serving else selector(function)
        service = self._services.named(function, function.metadata.name)
        self._services.ensure(function, service, partial(deployment.service, function, pods))
        self._hand_over.retire(function, leftovers, live)
        if orphans and not live:
            return None

        def build(live: Json | None) -> Json:
            replaces = live is None or (roll and not self.runs(function, live, template))
            wanted = deployment.deployment(function, live, template if replaces else None)
            return adoption.with_way_back(wanted, live, proven=has_served)

        written = self._deployments.ensure(function, live, build)
        if written and roll and (drift := deployment.template_drift(written, template)):
            self._admitted[Key.of(function)] = fingerprint(drift)
        return written or live

    def service(self, function: Function) -> Json | None:
        return self._services.named(function, function.metadata.name)

    def set_sleep(self, function: Function, live: Json, judged: str | None) -> None:
        self._deployments.ensure(
            function, live, lambda seen: deployment.with_sleep(function, judged, seen or live)
        )

    def withdraw(self, function: Function) -> None:
        if live := self.deployment(function):
            restored = adoption.as_kyma_left_it(live, function.spec.replicas)
            self._deployments.ensure(function, live, lambda _: restored)

    def forget(self, key: Key) -> None:
        self._deployments.forget(key)
        self._services.forget(key)
        self._admitted.pop(key, None)

    def _find(self, function: Function) -> tuple[Json | None, list[Json]]:
        """Its own Deployment and the orphans. By labels: one that Kyma made has a random name."""
        found = [each for each in self._deployments.of(function) if role_of(each) == Role.SERVING]
        own = min(
            (each for each in found if belongs_to(each, function)),
            key=lambda each: (each["metadata"]["creationTimestamp"], each["metadata"]["name"]),
            default=None,
        )
        return own, [each for each in found if not belongs_to(each, function)]
