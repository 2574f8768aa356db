"""Tells the store who is calling, from a token that the kubelet made for one pod."""

from reconciler.api.function.spec import InvalidSpec, parse_function
from reconciler.api.labels import FUNCTION_NAME, UUID, label
from reconciler.api.model import Json
from reconciler.cluster.pod.init_container import STORE_AUDIENCE
from reconciler.cluster.pod.layers import items_used_by
from reconciler.cluster.storage.versions import Versions
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, WorkQueue
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.election import NotLeader
from reconciler.kube.kinds import Kind
from reconciler.store import Caller, Owner, Unavailable

_TOKEN_REVIEW = Kind("authentication.k8s.io/v1", "TokenReview", "tokenreviews")
_ACCOUNT_PREFIX = "system:serviceaccount:"
_POD_NAME = "authentication.kubernetes.io/pod-name"
_POD_UID = "authentication.kubernetes.io/pod-uid"


class PodTenants:
    def __init__(self, kube: Kube, watches: Watches, versions: Versions, queue: WorkQueue) -> None:
        self._kube = kube
        self._watches = watches
        self._versions = versions
        self._queue = queue

    def identify(self, token: str) -> Caller | None:
        review = {"metadata": {}, "spec": {"token": token, "audiences": [STORE_AUDIENCE]}}
        try:
            verdict = self._kube.create(_TOKEN_REVIEW, review)["status"]
        except (ApiError, NotLeader) as error:
            raise Unavailable(f"the token cannot be checked: {error}") from None
        if (bearer := pod_named_by(verdict)) is None:
            return None
        namespace, name, uid = bearer
        pod = self._watches.pods.get(namespace, name)
        if pod is None or pod["metadata"]["uid"] != uid:
            return None
        # Whoever can create a pod can label it as they like, but only within their own namespace.
        owner = Owner(namespace, label(pod, FUNCTION_NAME) or "", label(pod, UUID) or "")
        return Caller(owner, name, items_used_by(pod)) if self._function(owner) else None

    def is_preparing(self, caller: Caller) -> bool:
        pod = self._watches.pods.get(caller.owner.namespace, caller.pod)
        if pod is None or pod["metadata"].get("deletionTimestamp"):
            return False
        has_failed = any(
            "terminated" in container.get(field, {})
            for container in pod["status"]["containers"]
            for field in ("state", "lastState")
        )
        return pod["status"].get("phase") == "Pending" and not has_failed

    def record_versions(self, owner: Owner, key: str, versions: bytes) -> bytes:
        if (stored := self._function(owner)) is None:
            raise Unavailable("the Function is gone")
        try:
            return self._versions.record(parse_function(stored), key, versions)
        except (ApiError, NotLeader, InvalidSpec) as error:
            raise Unavailable(f"the versions cannot be recorded: {error}") from None

    def restore_source(self, owner: Owner) -> None:
        self._queue.add(Key(owner.namespace, owner.name))

    def _function(self, owner: Owner) -> Json | None:
        stored = self._watches.functions.get(owner.namespace, owner.name)
        return stored if stored and stored["metadata"]["uid"] == owner.uid else None


def pod_named_by(verdict: Json) -> tuple[str, str, str] | None:
    """The namespace, name and UID of the pod, given the status of a TokenReview."""
    user = verdict.get("user", {})
    account, extra = user.get("username", ""), user.get("extra", {})
    # An authenticator that ignores audiences accepts tokens that were meant for others.
    if not (verdict.get("authenticated") and STORE_AUDIENCE in verdict.get("audiences", ())):
        return None
    if not (account.startswith(_ACCOUNT_PREFIX) and extra.get(_POD_NAME) and extra.get(_POD_UID)):
        return None
    namespace = account.removeprefix(_ACCOUNT_PREFIX).partition(":")[0]
    return namespace, extra[_POD_NAME][0], extra[_POD_UID][0]
