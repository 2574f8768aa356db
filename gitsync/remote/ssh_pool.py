"""Signed-in SSH connections, kept between polls."""

import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import paramiko
from paramiko.ssh_exception import IncompatiblePeer

from auth import Credentials, HostKeyStore
from auth.known_hosts import HostKey, KnownHost
from auth.ssh_certificates import why_refused
from gitsync.errors import GitError, connection_lost
from gitsync.network import Deadline, check_host, connect
from gitsync.remote.host_keys import HostKeys
from gitsync.settings import GitSettings
from gitsync.urls import GitUrl

FAULTS = (paramiko.SSHException, EOFError, OSError)
_MAX_IDLE = 64  # each costs a thread
_MAX_AGE = 600.0  # a server notices a withdrawn key only at sign-in

# paramiko logs a traceback, with the server's words, for every failure that we report ourselves.
_SILENT = "gitsync.paramiko"
logging.getLogger(_SILENT).setLevel(logging.CRITICAL + 1)


@dataclass(eq=False)
class _SshConnection:
    identity: object
    sock: socket.socket
    transport: paramiko.Transport
    opened_at: float

    def is_usable(self, now: float) -> bool:
        return self.transport.is_active() and now - self.opened_at < _MAX_AGE

    def close(self) -> None:
        self.transport.close()
        self.transport.sock.close()  # which paramiko leaves open if its thread never ran
        self.sock.close()


class _Transport(paramiko.Transport):
    """Asks for the type of host key that is pinned: a server shows only one of its keys."""

    known = KnownHost()

    @property
    def preferred_keys(self) -> tuple[str, ...]:
        pinned = {key.algorithm for key in self.known.keys}

        def is_pinned(algorithm: str) -> bool:
            if "-cert-" in algorithm:
                return bool(self.known.authorities)
            return ("ssh-rsa" if algorithm.startswith("rsa-") else algorithm) in pinned

        return tuple(sorted(super().preferred_keys, key=is_pinned, reverse=True))


class SshPool:
    """Lends each connection to one operation at a time, so that a deadline ends only its own."""

    def __init__(
        self, settings: GitSettings, store: HostKeyStore, clock: Callable[[], float]
    ) -> None:
        self._clock = clock
        self._settings = settings
        self._host_keys = HostKeys(settings, store)
        self._lock = threading.Lock()
        self._idle: list[_SshConnection] = []

    @contextmanager
    def borrow(
        self, url: GitUrl, credentials: Credentials, scope: str, deadline: Deadline
    ) -> Iterator[paramiko.Transport]:
        identity = (url.host, url.port, url.user, credentials, scope)
        with self._lock:
            now = self._clock()
            kept = (c for c in reversed(self._idle) if c.identity == identity and c.is_usable(now))
            if connection := next(kept, None):
                self._idle.remove(connection)
        connection = connection or self._connect(identity, url, credentials, scope, deadline)
        try:
            with deadline.watching(connection.sock):
                yield connection.transport
        except GitError as error:
            if error.transient:
                connection.close()
            raise
        finally:
            with self._lock:
                self._idle.append(connection)
            self.prune()

    def prune(self, keep: int = _MAX_IDLE) -> None:
        """Close the connections that are dead, old, or the least recently used of too many."""
        with self._lock:
            usable = [
                connection for connection in self._idle if connection.is_usable(self._clock())
            ]
            kept = usable[max(len(usable) - keep, 0) :]
            dropped = set(self._idle).difference(kept)
            self._idle = kept
        for connection in dropped:
            connection.close()

    def _connect(
        self,
        identity: object,
        url: GitUrl,
        credentials: Credentials,
        scope: str,
        deadline: Deadline,
    ) -> _SshConnection:
        check_host(url.host, url.port, self._settings.allowed_hosts)
        pins = self._host_keys.pins(url, credentials, scope)
        sock = connect(url.host, url.port, deadline)
        # paramiko's thread closes its socket when the server hangs up, and ours must stay valid.
        transport = _Transport(sock.dup())
        transport.set_log_channel(_SILENT)
        transport.known = pins.known if pins else KnownHost()
        transport.banner_timeout = transport.handshake_timeout = self._settings.timeout
        transport.auth_timeout = self._settings.timeout
        connection = _SshConnection(identity, sock, transport, self._clock())
        try:
            with deadline.watching(sock):
                offered, certificate = _shake_hands(transport, url)
                self._host_keys.verify(url, credentials, scope, pins, offered, certificate)
                _sign_in(transport, url, credentials)
        except BaseException:
            connection.close()
            raise
        return connection


def _shake_hands(transport: paramiko.Transport, url: GitUrl) -> tuple[HostKey, HostKey | None]:
    """The server's key, and the certificate for it if it showed one."""
    try:
        transport.start_client()
        key = transport.get_remote_server_key()
    except IncompatiblePeer:
        raise GitError(
            "SSHFailed",
            f"{url.address} offers no SSH algorithms that are still safe; upgrade the server",
        ) from None
    except Exception:  # noqa: BLE001 - paramiko passes on whatever its thread raised
        raise GitError(
            "SSHFailed",
            f"the SSH handshake with {url.address} failed; check that the port speaks SSH",
            transient=True,
        ) from None
    signed = key.public_blob
    certificate = HostKey(signed.key_type, signed.key_blob) if signed else None
    return HostKey(key.get_name(), key.asbytes()), certificate


def _sign_in(transport: paramiko.Transport, url: GitUrl, credentials: Credentials) -> None:
    user = url.user.decode(errors="replace") or "git"
    try:
        if credentials.ssh_key:
            transport.auth_publickey(user, credentials.ssh_key)
    except FAULTS:
        if not transport.is_active():
            raise connection_lost(url.address) from None
    if credentials.ssh_certificate and not transport.is_authenticated():
        raise GitError(
            "AuthenticationFailed",
            f"{url.address} refused the certificate in {credentials.origin}; "
            + why_refused(credentials.ssh_certificate, time.time()),
        )
    if not transport.is_authenticated():
        raise GitError(
            "AuthenticationFailed",
            f"{url.address} refused the key in {credentials.origin}; "
            "add its public half to the repository as a deploy key, and check the user in url",
        )
