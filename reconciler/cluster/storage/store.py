"""Keeps small sources in Secrets, and large ones and layers in the store."""

import hashlib
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO
from urllib.request import getproxies_environment

from aiohttp import web

from gitsync import GitError, Snapshot
from gitsync.network.plain_http import unsafe_hop
from gitsync.network.proxies import choose_proxy
from gitsync.settings import show_size
from gitsync.urls import parse_url
from reconciler.api.function.revision import Bundle, Revision
from reconciler.api.function.spec import Function
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.cluster.pod.layers import items_used_by
from reconciler.cluster.settings import ControllerSettings
from reconciler.cluster.storage.bundles import Bundles
from reconciler.cluster.storage.pod_tenants import PodTenants
from reconciler.cluster.storage.settings import SettingsSecrets
from reconciler.cluster.storage.versions import Versions
from reconciler.cluster.watching.secrets import data_of
from reconciler.cluster.watching.trim import projected_secrets
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import Key, Problem, WorkQueue
from reconciler.kube.client import ApiError, Kube
from reconciler.kube.kinds import SECRET
from reconciler.store import (
    Bucket,
    BucketError,
    Claim,
    Item,
    Owner,
    SharedStore,
    Slot,
    Store,
    StoreFull,
    add_store_routes,
)

_CHUNK_BYTES = 1 << 20


class Storage:
    def __init__(
        self,
        kube: Kube,
        watches: Watches,
        settings: ControllerSettings,
        installation: Callable[[], str],
    ) -> None:
        self._kube = kube
        self._watches = watches
        self._max_bundle_size = settings.max_bundle_size
        self._settings = settings.store
        self._bundles = Bundles(kube, watches.secrets)
        self.settings = SettingsSecrets(kube, watches.secrets)
        self._versions = Versions(kube, watches.secrets)
        self._store = open_store(kube, settings, Claim(installation, self._serves))

    def add_routes(self, app: web.Application, queue: WorkQueue) -> None:
        if self._store:
            tenants = PodTenants(self._kube, self._watches, self._versions, queue)
            add_store_routes(app, self._store, tenants, self._settings.max_layer_size)

    def start(self) -> None:
        """Call this on becoming the leader."""
        if self._store:
            self._store.start(lambda *key: self._watches.functions.version(*key) is not None)

    def stop(self) -> None:
        if self._store:
            self._store.close()

    def save(self, function: Function, snapshot: Snapshot) -> Bundle:
        with tempfile.SpooledTemporaryFile(self._max_bundle_size) as archive:
            snapshot.write_archive(archive)
            size = archive.tell()
            archive.seek(0)
            digest = hashlib.sha256()
            while chunk := archive.read(_CHUNK_BYTES):
                digest.update(chunk)
            bundle = Bundle(sha256=digest.hexdigest(), size=size)
            archive.seek(0)
            if size <= self._max_bundle_size:
                return bundle.model_copy(update={"parts": self._bundles.save(function, archive)})
            self._save_large(function, snapshot, bundle, archive)
            return bundle

    def has(self, function: Function, bundle: Bundle) -> bool:
        if bundle.parts:
            return self._bundles.has(function, bundle)
        return bool(self._store and self._store.has(_slot_of(function, bundle)))

    def collect(
        self,
        function: Function,
        keep: Collection[Revision],
        items: Collection[Item],
        pods: Sequence[Json],
        deployment: Json | None,
    ) -> None:
        """Spare what the kept revisions need, and what any pod uses or is about to.

        `items` are what the kept revisions use of the store.
        """
        templates = [deployment["spec"]["template"]] if deployment else []
        parts = {part for revision in keep if revision.bundle for part in revision.bundle.parts}
        parts.update(name for pod in pods for name in pod["secrets"])
        parts.update(name for template in templates for name in projected_secrets(template["spec"]))
        self._bundles.collect(function, parts)
        self.settings.collect(function, {each.settings for each in keep if each.settings})

        in_use = {item for user in (*pods, *templates) for item in items_used_by(user)}
        kept = set(items)
        self._versions.collect(function, [key for kind, key in in_use | kept if kind == "layer"])
        if self._store:
            self._store.collect(_owner(function), in_use=in_use, kept=kept)

    def forget(self, key: Key) -> None:
        """Secrets go with their owner."""
        self._bundles.forget(key)
        self.settings.forget(key)
        if self._store:
            self._store.forget(*key)

    def _serves(self, owner: Owner) -> bool:
        stored = self._watches.functions.get(owner.namespace, owner.name)
        return stored is not None and stored["metadata"]["uid"] == owner.uid

    def _save_large(
        self, function: Function, snapshot: Snapshot, bundle: Bundle, archive: IO[bytes]
    ) -> None:
        limit = self._settings.max_source_size if self._store else self._max_bundle_size
        # Files that do not compress grow a little in an archive, which is not held against them.
        if self._store is None or min(bundle.size, snapshot.size) > limit:
            raise Problem(
                Reason.BUNDLE_TOO_LARGE,
                f"The source is {show_size(bundle.size)} compressed, and the limit is "
                f"{show_size(limit)}{'' if self._store else ' while the store is off'}. Leave "
                f"files out with .sourceignore or narrow baseDir. The largest: "
                f"{snapshot.largest_files()}",
            )
        chunks = iter(lambda: archive.read(_CHUNK_BYTES), b"")
        try:
            self._store.put(
                _slot_of(function, bundle), chunks, size=bundle.size, sha256=bundle.sha256
            )
        except (StoreFull, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            message = (
                f"The source ({show_size(bundle.size)} compressed) cannot be stored: {cause}. "
                "Make it smaller, or have the operator raise store.maxSize and check its volume"
            )
            raise Problem(Reason.BUNDLE_REFUSED, message, transient=True, recheck=True) from None


def _owner(function: Function) -> Owner:
    return Owner(*Key.of(function), function.metadata.uid)


def _slot_of(function: Function, bundle: Bundle) -> Slot:
    return Slot(_owner(function), Item.source(bundle.sha256))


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
