"""The ID that tells this installation of gitfn from others that share its brokers or its bucket."""

from functools import cached_property

from reconciler.api.model import fingerprint
from reconciler.cluster.settings import ControllerSettings
from reconciler.kube.client import Kube
from reconciler.kube.kinds import Kind

_NAMESPACE = Kind("v1", "Namespace", "namespaces")
_LENGTH = 10


class Installation:
    def __init__(self, kube: Kube, settings: ControllerSettings) -> None:
        self._kube = kube
        self._settings = settings

    @cached_property
    def id(self) -> str:
        """Derived, not stored, so that an uninstall cannot lose it. Raises ApiError.

        Buckets are marked with it, so the way to derive it may never change.
        """
        if self._settings.installation_id:
            return self._settings.installation_id
        # A cluster has no ID of its own, but this Namespace cannot be deleted.
        cluster = self._kube.request("GET", _NAMESPACE.path(name="kube-system"))["metadata"]["uid"]
        return fingerprint(cluster, self._settings.namespace)[:_LENGTH]
