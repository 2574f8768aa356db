"""From a URL to a remote, on connections that all remotes share."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from auth import Credentials, HostKeyStore
from gitsync.app_tokens import AppTokens
from gitsync.errors import ContentRefused, GitError
from gitsync.network import Deadline, GuardedHttp
from gitsync.remote.authorization import authorization_for
from gitsync.remote.base import Remote, Transport
from gitsync.remote.daemon import DaemonTransport
from gitsync.remote.http import HttpTransport, same_origin
from gitsync.remote.lfs import LargeFiles, LfsLink, LfsServer, usual_endpoint
from gitsync.remote.smart import SmartRemote
from gitsync.settings import GitSettings
from gitsync.urls import GitUrl, parse_url

if TYPE_CHECKING:
    from gitsync.remote.ssh import SshTransport
    from gitsync.remote.ssh_pool import SshPool


class Connector:
    """paramiko and dulwich's repositories are imported by the first URL that needs them."""

    def __init__(
        self,
        settings: GitSettings,
        host_keys: HostKeyStore,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._clock = clock
        self.settings = settings
        self._host_keys = host_keys
        self._http = GuardedHttp(settings)
        self._tokens = AppTokens(self._http)
        self._ssh: SshPool | None = None
        self._lock = threading.Lock()

    def remote(self, url: GitUrl, credentials: Credentials, scope: str) -> Remote:
        """Nothing is called yet."""
        if url.scheme != "file":
            transport = self._transport(url, credentials, scope)
            return SmartRemote(url, credentials, scope, transport, self.settings)
        if not self.settings.allow_local:
            raise GitError(
                "LocalSourceRefused",
                "url is a local path, which only gitfn run can read; "
                "write it as https://host/path, ssh://user@host/path or user@host:path",
            )
        from gitsync.remote.local import LocalRemote

        return LocalRemote(url, credentials, scope)

    def large_files(self, remote: Remote, declared: str, deadline: Deadline) -> LargeFiles:
        """Where a repository keeps Git LFS content. `declared` is what any committer wrote."""
        url, credentials = remote.url, remote.credentials
        if url.scheme == "file":
            from gitsync.remote.local import LocalLargeFiles

            return LocalLargeFiles(url)
        if declared:
            url = _declared_url(declared)
            if not same_origin(remote.url, url):
                credentials = credentials.for_other_hosts()
        endpoint = LfsLink(str(url) if declared and url.is_http else usual_endpoint(url), {})
        if url.scheme == "ssh":
            answer = self._ssh_transport(url, credentials, remote.scope).lfs_sign_in(deadline)
            endpoint = LfsLink.read(answer, endpoint.href)
        # An App's token, or a password in the URL, belongs to the repository and not to that path.
        owner = remote.url if same_origin(remote.url, url) else url
        owner = owner if owner.is_http else replace(owner, user=b"", password=b"")
        authorization = authorization_for(owner, credentials, self._tokens)
        return LfsServer(self._http, endpoint, credentials, authorization)

    def prune(self) -> None:
        if self._ssh:
            self._ssh.prune()

    def close(self) -> None:
        self._http.close()
        if self._ssh:
            self._ssh.prune(keep=0)

    def _transport(self, url: GitUrl, credentials: Credentials, scope: str) -> Transport:
        if url.is_http:
            return HttpTransport(url, credentials, self._http, self._tokens)
        if url.scheme == "git":
            return DaemonTransport(url, self.settings)
        return self._ssh_transport(url, credentials, scope)

    def _ssh_transport(self, url: GitUrl, credentials: Credentials, scope: str) -> "SshTransport":
        from gitsync.remote.ssh import SshTransport
        from gitsync.remote.ssh_pool import SshPool

        with self._lock:
            self._ssh = self._ssh or SshPool(self.settings, self._host_keys, self._clock)
        return SshTransport(url, credentials, scope, self._ssh)


def _declared_url(text: str) -> GitUrl:
    with suppress(GitError):
        if (url := parse_url(text)).scheme != "file":
            return url
    raise ContentRefused("LFSUnavailable", ".lfsconfig names no HTTP(S) or SSH URL; correct it")
