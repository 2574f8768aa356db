"""Sets on Kubernetes. It reads from the caches, which its own writes reach at once."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus

from reconciler.api.function.settings import Settings
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.cluster.events import EventRecorder
from reconciler.cluster.kinds import FUNCTION, FUNCTION_SET
from reconciler.cluster.routes.grants import has_default_profile
from reconciler.cluster.settings import RouteSettings
from reconciler.cluster.storage.settings import read_settings
from reconciler.cluster.watching.secrets import FunctionSecrets
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Event, Key, Problem, Stale
from reconciler.engine.sets.platform import SetPlatform, set_key, sets_named_by
from reconciler.engine.sets.reconcile import SETTLE_SECONDS
from reconciler.kube.client import ApiError, Kube

FINALIZER = "gitfn.dev/functions"


class ClusterSets(SetPlatform):
    def __init__(
        self,
        kube: Kube,
        watches: Watches,
        events: EventRecorder,
        secrets: FunctionSecrets,
        routes: RouteSettings,
    ) -> None:
        self._kube = kube
        self._watches = watches
        self._events = events
        self._secrets = secrets
        self._routes = routes
        watches.listen(FUNCTION, self._function_changed)

    @property
    def has_default_profile(self) -> bool:
        return has_default_profile(self._routes)

    def read_set(self, namespace: str, name: str) -> Json | None:
        return self._watches.sets.get(namespace, name)

    def write_set_status(self, stored: Json, status: Json) -> None:
        metadata = {
            key: stored["metadata"][key] for key in ("name", "namespace", "resourceVersion")
        }
        with _unless_outdated():
            body = {"metadata": metadata, "status": status}
            self._watches.sets.wrote(self._kube.replace(FUNCTION_SET, body, "status"))

    def guard(self, stored: Json, *, on: bool) -> Json:
        metadata = stored["metadata"]
        finalizers = metadata.get("finalizers", [])
        if (FINALIZER in finalizers) == on:
            return stored
        wanted = [each for each in finalizers if each != FINALIZER] + [FINALIZER] * on
        patch = {"metadata": {"resourceVersion": metadata["resourceVersion"], "finalizers": wanted}}
        path = FUNCTION_SET.path(metadata["namespace"], metadata["name"])
        with _unless_outdated():
            written = self._kube.request(
                "PATCH", path, patch, content_type="application/merge-patch+json"
            )
        if on:
            self._watches.sets.wrote(written)
        return written

    def member_versions(self, namespace: str, name: str) -> Mapping[str, int]:
        return self._watches.functions.versions_labelled(namespace, name)

    def read_function(self, key: Key) -> Json | None:
        return self._watches.functions.get(*key)

    def write_function(self, function: Json, *, is_new: bool) -> None:
        write = self._kube.create if is_new else self._kube.replace
        with _applying(function, "created" if is_new else "updated"):
            self._watches.functions.wrote(write(FUNCTION, function))

    def delete_function(self, stored: Json) -> None:
        with _applying(stored, "deleted"):
            self._kube.delete(FUNCTION, stored)
        self._watches.functions.deleted(stored)

    def read_settings(self, key: Key, digest: str) -> Settings | None:
        return read_settings(self._kube, key, digest)

    def follow_secrets(self, key: Key, names: Iterable[str]) -> None:
        self._secrets.follow_names(key, names)

    def secret(self, namespace: str, name: str) -> Mapping[str, bytes] | None:
        return self._secrets.read(namespace, name)

    def is_labelled(self, namespace: str, secret: str) -> bool:
        known = self._watches.secrets.get(namespace, secret)
        return bool(known and known["metadata"]["labels"])  # the cache keeps only ours

    def record(self, stored: Json, event: Event) -> None:
        self._events.record(stored, event, FUNCTION_SET)

    def _function_changed(self, old: Json | None, new: Json | None) -> None:
        keys = [key for function in (old, new) if function for key in sets_named_by(function)]
        if old and new is None:  # some set may have been waiting for the name
            namespace = old["metadata"]["namespace"]
            keys += [set_key(*each) for each in self._watches.sets.names() if each[0] == namespace]
        for key in keys:
            self._watches.enqueue(key, after=SETTLE_SECONDS)


@contextmanager
def _unless_outdated() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        is_outdated = error.status in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND)
        if is_outdated or error.is_namespace_terminating:
            raise Stale from None
        raise


@contextmanager
def _applying(function: Json, done: str) -> Iterator[None]:
    try:
        with _unless_outdated():
            yield
    except ApiError as error:
        if not (error.may_relent or error.status == HTTPStatus.UNPROCESSABLE_ENTITY):
            raise
        message = f"{function['metadata']['name']} cannot be {done}: {error}"
        raise Problem(Reason.APPLY_FAILED, message, transient=error.may_relent) from None
