"""A cluster's objects, read and written with the user's own rights."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from http import HTTPStatus
from typing import Any, ClassVar, Self, TypeVar

from reconciler.api import labels
from reconciler.api.kubernetes.key_values import secret_data
from reconciler.api.model import Json
from reconciler.api.validation import nearest
from reconciler.client.cluster.kubeconfig import Context, read_kubeconfig
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction
from reconciler.cluster.kinds import FUNCTION
from reconciler.kube.client import WATCH_SECONDS, ApiError, Kube, Query
from reconciler.kube.kinds import POD, SECRET, Kind

_Result = TypeVar("_Result")

_ATTEMPTS = 20
_ACCESS_REVIEW = Kind(
    "authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews"
)
_KIND_NAMES = ("function", "functions", "fn", "fns")


@dataclass(frozen=True)
class ClusterObjects(Site):
    """Nothing is read until it is needed, so a dry run works with no kubeconfig."""

    kubeconfig: str | None = None
    context: str | None = None
    watch_seconds: ClassVar[int] = WATCH_SECONDS

    @cached_property
    def _context(self) -> Context:
        return read_kubeconfig(self.kubeconfig).context(self.context)

    @cached_property
    def kube(self) -> Kube:
        return Kube.connect(self._context.files, self._context.name)

    @property
    def is_configured(self) -> bool:
        try:
            return bool(self._context)
        except ClientError:
            return False

    @property
    def namespace(self) -> str:
        return self.given_namespace or self._context.namespace

    @property
    def title(self) -> str:
        return self._context.name or "this cluster"

    @property
    def flags(self) -> list[str]:
        flags = {
            "-n": self.given_namespace,
            "--context": self.context,
            "--kubeconfig": self.kubeconfig,
        }
        return [word for flag, value in flags.items() if value for word in (flag, value)]

    def within(self, namespace: str) -> Self:
        return self._varied(given_namespace=namespace)

    def _varied(self, **fields: Any) -> Self:
        """It shares this one's connections."""
        other = replace(self, **fields)
        vars(other).update(_context=self._context, kube=self.kube)
        return other

    def find(
        self, kind: Kind, query: Query | None = None, *, everywhere: bool = False
    ) -> list[Json]:
        pages = self.kube.pages(kind, None if everywhere else self.namespace, query or {})
        return [item for page in pages for item in page["items"]]

    def get(self, kind: Kind, name: str) -> Json | None:
        return self.kube.get(kind, self.namespace, name)

    def secret(self, name: str) -> dict[str, bytes] | None:
        secret = self.get(SECRET, name)
        return secret_data(secret) if secret else None

    def not_found_message(self, name: str) -> str:
        return f"There is no Function {name!r} in namespace {self.namespace}.{self._hint(name)}"

    def may(self, verb: str, kind: Kind) -> bool:
        group = kind.api_version.rpartition("/")[0]
        what = {"namespace": self.namespace, "verb": verb, "group": group, "resource": kind.plural}
        review = self.kube.create(
            _ACCESS_REVIEW, {"metadata": {}, "spec": {"resourceAttributes": what}}
        )
        return bool(review["status"]["allowed"])

    def children(self, function: StoredFunction, kind: Kind, *roles: labels.Role) -> list[Json]:
        """The objects of a Function, oldest first."""
        selector = f"{labels.UUID}={function.uid}"
        if roles:
            selector += f",{labels.RESOURCE} in ({','.join(roles)})"
        found = self.find(kind, {"labelSelector": selector})
        return sorted(found, key=lambda child: child["metadata"]["creationTimestamp"])

    def pods(self, function: StoredFunction, *roles: labels.Role) -> list[Json]:
        """By default, those that run the handler."""
        return self.children(function, POD, *roles or (labels.Role.SERVING, labels.Role.CANDIDATE))

    def states(
        self, kind: Kind, query: Query | None = None, *, everywhere: bool = False
    ) -> Iterator[Mapping[str, Json]]:
        namespace, query = None if everywhere else self.namespace, query or {}
        while True:
            known: dict[str, Json] = {}
            for page in self.kube.pages(kind, namespace, query):
                version = page["metadata"]["resourceVersion"]
                known |= {each["metadata"]["uid"]: each for each in page["items"]}
            try:
                while True:
                    yield known
                    resumed = {**query, "resourceVersion": version}
                    for event in self.kube.watch(
                        kind, namespace, resumed, seconds=self.watch_seconds
                    ):
                        metadata = event["object"]["metadata"]
                        version = metadata["resourceVersion"]
                        if event["type"] == "DELETED":
                            known.pop(metadata["uid"], None)
                        elif event["type"] != "BOOKMARK":
                            known[metadata["uid"]] = event["object"]
                        yield known
            except ApiError as error:
                if error.status not in (0, HTTPStatus.GONE):
                    raise

    def versions(self, kind: Kind, body: Json) -> Iterator[Json]:
        name = body["metadata"]["name"]
        deleted = ClientError(f"{kind.name} {name} was deleted.")
        while True:
            yield body
            query = {
                "fieldSelector": f"metadata.name={name}",
                "resourceVersion": body["metadata"]["resourceVersion"],
            }
            try:
                for event in self.kube.watch(kind, self.namespace, query, seconds=1):
                    if event["type"] == "DELETED":
                        raise deleted
                    if event["type"] == "MODIFIED":
                        body = event["object"]
                        yield body
            except ApiError as error:
                if error.status not in (0, HTTPStatus.GONE):
                    raise
                if not (body := self.get(kind, name) or {}):
                    raise deleted from None

    def write(self, method: str, path: str, body: object, patch: str = "", **query: str) -> Json:
        """Every write goes through here, so that none can ignore --dry-run."""
        return self.kube.request(
            method,
            path,
            body,
            query={"fieldManager": "gitfn", "dryRun": "All" if self.dry_run else None, **query},
            content_type=f"application/{patch}" if patch else "application/json",
        )

    def save(
        self, kind: Kind, name: str, build: Callable[[Json | None], Json]
    ) -> tuple[Json | None, Json]:
        """Create or replace an object with what `build` makes of the live one. Returns both."""

        def attempt() -> tuple[Json | None, Json]:
            live = self.get(kind, name)
            method, path = ("PUT", name) if live else ("POST", "")
            return live, self.write(method, kind.path(self.namespace, path), build(live))

        return _despite_conflicts(kind, name, attempt)

    def update_spec(self, name: str, change: Callable[[StoredFunction], Json]) -> StoredFunction:
        def attempt() -> Json:
            function = self.function(name)
            seen = {"resourceVersion": function.metadata["resourceVersion"]}
            return self.patch(FUNCTION, name, {"metadata": seen, "spec": change(function)})

        return StoredFunction(_despite_conflicts(FUNCTION, name, attempt))

    def create(self, kind: Kind, manifest: Json) -> Json:
        return self.write("POST", kind.path(self.namespace), manifest)

    def patch(self, kind: Kind, name: str, patch: Json) -> Json:
        return self.write("PATCH", kind.path(self.namespace, name), patch, "merge-patch+json")

    def _hint(self, name: str) -> str:
        if name in _KIND_NAMES:
            return " Leave that word out: gitfn takes only the Function's name."
        try:
            names = [each["metadata"]["name"] for each in self.find(FUNCTION)]
            if guess := nearest(name, names):
                return f" Did you mean {guess!r}?"
            namesakes = self.find(
                FUNCTION, {"fieldSelector": f"metadata.name={name}"}, everywhere=True
            )
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise
            return ""
        return f" Try -n {namesakes[0]['metadata']['namespace']}." if namesakes else ""


def _despite_conflicts(kind: Kind, name: str, attempt: Callable[[], _Result]) -> _Result:
    for _ in range(_ATTEMPTS):
        try:
            return attempt()
        except ApiError as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
    raise ClientError(f"{kind.name} {name} keeps being changed by someone else. Try again.")
