"""Deciding whether an SSH server is the one that we mean."""

import threading
import time
from dataclasses import dataclass, replace

import structlog
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization

from auth import Credentials, HostKeyStore
from auth.known_hosts import HostKey, KnownHost, host_label, look_up, pins_of
from auth.published_hosts import PUBLISHED_HOSTS
from gitsync.errors import GitError
from gitsync.settings import GitSettings
from gitsync.urls import GitUrl

log = structlog.get_logger()


@dataclass(frozen=True)
class Pins:
    """The keys that a host may have, and how a user would change them."""

    known: KnownHost
    remedy: str


class HostKeys:
    """The Secret's known_hosts decide, else the operator's, the store's, or the published ones."""

    def __init__(self, settings: GitSettings, store: HostKeyStore) -> None:
        self._settings = settings
        self._store = store
        self._learning = threading.Lock()

    def pins(self, url: GitUrl, credentials: Credentials, scope: str) -> Pins | None:
        for text, location in (
            (credentials.known_hosts, _in_secret(credentials)),
            (self._settings.known_hosts, "the chart's git.knownHosts"),
        ):
            if known := pins_of(text, url.host, url.port):
                return Pins(known, _replace_line(url, location))
        stored = self._stored(url, scope)
        if stored.is_pinned:
            return Pins(stored, _replace_line(url, self._store.location(scope)))
        if (published := look_up(PUBLISHED_HOSTS, url.host, url.port)).is_pinned:
            remedy = f"upgrade gitfn, or add the host's new line to {_in_secret(credentials)}"
            return Pins(replace(published, revoked=stored.revoked), remedy)
        return None

    def verify(
        self,
        url: GitUrl,
        credentials: Credentials,
        scope: str,
        pins: Pins | None,
        key: HostKey,
        certificate: HostKey | None,
    ) -> None:
        listed = f"{credentials.known_hosts}\n{self._settings.known_hosts}"
        revoked = {
            key for port in (url.port, 22) for key in look_up(listed, url.host, port).revoked
        }.union(pins.known.revoked if pins else ())
        if key in revoked:
            raise GitError(
                "HostKeyRevoked",
                f"the host key of {url.address} ({key}) is marked @revoked in known_hosts; "
                "the server needs a new key",
            )
        if not pins and self._settings.strict_host_keys and not credentials.trusts_first_key:
            raise GitError(
                "HostKeyUnknown",
                f"{url.address} has no known host key, and offers {key}. Check that fingerprint "
                f"with the server's operator, then add this line to {_in_secret(credentials)}, "
                f"or to {self._store.location(scope)}: {key.line(url.host, url.port)}",
            )
        pins = pins or self._trust_first(url, scope, key)
        authorities = {*pins.known.authorities} - revoked
        if key not in pins.known.keys and _signer(certificate, url.host) not in authorities:
            raise _changed(url, pins, key)

    def _trust_first(self, url: GitUrl, scope: str, key: HostKey) -> Pins:
        remedy = _replace_line(url, self._store.location(scope))
        with self._learning:
            if (stored := self._stored(url, scope)).is_pinned:  # another connection was first
                return Pins(stored, remedy)
            try:
                self._store.learn(scope, key.line(url.host, url.port))
            except Exception as error:
                raise self._store_failed(scope, error) from error
        log.info("trusted a host key on first use", host=url.address, key=str(key), scope=scope)
        return Pins(KnownHost((key,)), remedy)

    def _stored(self, url: GitUrl, scope: str) -> KnownHost:
        try:
            return look_up(self._store.load(scope), url.host, url.port)
        except Exception as error:
            raise self._store_failed(scope, error) from error

    def _store_failed(self, scope: str, error: Exception) -> GitError:
        log.warning("the host key store failed", scope=scope, error=str(error))
        return GitError(
            "HostKeyStoreFailed",
            f"cannot read or write the host keys in {self._store.location(scope)}; "
            "see the log, or pin the key with known_hosts in the auth Secret",
            transient=True,
        )


def _in_secret(credentials: Credentials) -> str:
    return f'known_hosts in Secret "{credentials.secret_name}"'


def _replace_line(url: GitUrl, location: str) -> str:
    return f"replace the line for {host_label(url.host, url.port)} in {location}"


def _changed(url: GitUrl, pins: Pins, offered: HostKey) -> GitError:
    expected = [
        *map(str, pins.known.keys),
        *(f"one signed by {ca}" for ca in pins.known.authorities),
    ]
    return GitError(
        "HostKeyChanged",
        f"the host key of {url.address} has changed: expected {' or '.join(expected[:3])}, "
        f"got {offered}. Someone may be intercepting the connection. If the change is genuine, "
        + pins.remedy,
    )


def _signer(certificate: HostKey | None, host: str) -> HostKey | None:
    """The authority that vouches for `host` today through this certificate, if one does."""
    if certificate is None:
        return None
    try:
        identity = serialization.load_ssh_public_identity(certificate.text.encode())
        if not isinstance(identity, serialization.SSHCertificate):
            return None
        identity.verify_cert_signature()
    except (ValueError, InvalidSignature, UnsupportedAlgorithm):
        return None
    is_valid = (
        identity.type is serialization.SSHCertificateType.HOST
        and identity.valid_after <= time.time() < identity.valid_before
        and (host.encode() in identity.valid_principals or not identity.valid_principals)
        and not identity.critical_options
    )
    line = identity.signature_key().public_bytes(
        serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
    )
    return HostKey.parse(*line.decode().split()) if is_valid else None
