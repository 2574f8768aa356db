"""Makes the store that the settings describe."""

from pathlib import Path

from reconciler.cluster.controller_settings import ControllerSettings
from reconciler.cluster.watching.secrets import data_of
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import SECRET
from reconciler.store import Bucket, BucketError, Claim, SharedStore, Store


def open_store(kube: Kube, settings: ControllerSettings, claim: Claim) -> Store | None:
    store = settings.store
    if not store.url:
        return None
    if (s3 := store.s3) is None:
        return Store(Path(store.directory), store.max_size)

    # Through the API, so that the key is in no pod's spec, variables or files.
    def secret() -> dict[str, bytes] | None:
        try:
            found = kube.get(SECRET, settings.namespace, s3.secret_name)
        except ApiError as error:
            cause = "refuses to show it" if error.is_refusal else "does not answer"
            raise BucketError(f"store.s3.secretName: the API server {cause}") from None
        return data_of(found) if found else None

    return SharedStore(Path(store.directory), store.max_size, Bucket(s3, secret), claim)
