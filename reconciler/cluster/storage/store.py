"""Opens the store that the settings describe."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.request import getproxies_environment

from gitsync import GitError
from gitsync.network.plain_http import unsafe_hop
from gitsync.network.proxies import choose_proxy
from gitsync.urls import parse_url
from reconciler.cluster.settings import ControllerSettings
from reconciler.cluster.watching.secrets import data_of
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import SECRET
from reconciler.store import (
    Bucket,
    BucketError,
    Claim,
    SharedStore,
    Store,
)


def open_store(kube: Kube, settings: ControllerSettings, claim: Claim) -> Store | None:
    store = settings.store
    if not store.url:
        return None
    if (s3 := store.s3) is None:
        return Store(Path(store.directory), store.max_size)

    # Through the API, so that the key is in no pod's spec, variables or files.
    def secret() -> dict[str, bytes] | None:
        check_tls(s3.endpoint, settings.git.plain_http_hosts)
        try:
            found = kube.get(SECRET, settings.namespace, s3.secret_name)
        except ApiError as error:
            cause = "refuses to show it" if error.is_refusal else "does not answer"
            raise BucketError(f"store.s3.secretName: the API server {cause}") from None
        return data_of(found) if found else None

    return SharedStore(Path(store.directory), store.max_size, Bucket(s3, secret), claim)


def check_tls(endpoint: str, plain_http_hosts: Sequence[str]) -> None:
    """Raise BucketError if signing in to the bucket would send a credential in the clear."""
    try:
        url, proxy = parse_url(endpoint or "https://s3.amazonaws.com"), None
    except GitError:
        raise BucketError("store.s3.endpoint has no valid host name; correct it") from None
    with suppress(GitError):  # the bucket's client reports a proxy that it cannot use
        proxy = choose_proxy(url, getproxies_environment())
    if hop := unsafe_hop(url, proxy, plain_http_hosts):
        where = "store.s3.endpoint" if hop == url else "the proxy"
        raise BucketError(
            f"a credential for the bucket would go to {where} without TLS; use https://, or if "
            "the network is trusted, add its host to git.plainHttpHosts"
        )
