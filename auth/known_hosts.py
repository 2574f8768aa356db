"""OpenSSH's known_hosts format, and where learned host keys are kept."""

import base64
import fnmatch
import hashlib
import hmac
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol


class HostKeyStore(Protocol):
    """Host keys that were learned, or that a user keeps. A scope is a namespace."""

    def load(self, scope: str) -> str:
        """The scope's known_hosts text."""

    def learn(self, scope: str, line: str) -> None:
        """Add a known_hosts line, durably, before returning."""

    def location(self, scope: str) -> str:
        """Where a user finds the scope's lines."""


@dataclass(frozen=True, slots=True)
class HostKey:
    algorithm: str
    blob: bytes

    @classmethod
    def parse(cls, algorithm: str, encoded: str) -> "HostKey":
        return cls(algorithm, base64.b64decode(encoded, validate=True))

    @property
    def text(self) -> str:
        return f"{self.algorithm} {base64.b64encode(self.blob).decode()}"

    def __str__(self) -> str:
        """The fingerprint, as `ssh-keygen -l` shows it."""
        digest = base64.b64encode(hashlib.sha256(self.blob).digest()).decode().rstrip("=")
        return f"{self.algorithm} SHA256:{digest}"

    def line(self, host: str, port: int) -> str:
        return f"{host_label(host, port)} {self.text}"


@dataclass(frozen=True, slots=True)
class KnownHost:
    """What a known_hosts text says about one host."""

    keys: tuple[HostKey, ...] = ()
    authorities: tuple[HostKey, ...] = ()
    revoked: tuple[HostKey, ...] = ()

    @property
    def is_pinned(self) -> bool:
        return bool(self.keys or self.authorities)

    def lines(self, host: str, port: int) -> str:
        """The same as a known_hosts text, which names no other host."""
        marked = {"": self.keys, "@cert-authority ": self.authorities, "@revoked ": self.revoked}
        return "".join(
            f"{marker}{key.line(host, port)}\n" for marker, keys in marked.items() for key in keys
        )


def host_label(host: str, port: int) -> str:
    return host if port == 22 else f"[{host}]:{port}"


def has_entries(known_hosts: str) -> bool:
    return any(_entries(known_hosts))


def pins_of(known_hosts: str, host: str, port: int) -> KnownHost | None:
    """Like OpenSSH, fall back on an entry without a port."""
    found = (look_up(known_hosts, host, each) for each in (port, 22))
    return next((known for known in found if known.is_pinned), None)


def look_up(known_hosts: str, host: str, port: int) -> KnownHost:
    """Find a host's entries. Like OpenSSH, pass over lines that cannot be read."""
    label = host_label(host, port)
    found: dict[str, list[HostKey]] = {"": [], "@cert-authority": [], "@revoked": []}
    for marker, patterns, key in _entries(known_hosts):
        if marker in found and _matches(patterns, label):
            found[marker].append(key)
    return KnownHost(*map(tuple, found.values()))


def _entries(known_hosts: str) -> Iterator[tuple[str, str, HostKey]]:
    for line in known_hosts.splitlines():
        fields = line.split()
        if not fields or fields[0].startswith("#"):
            continue
        marker = fields.pop(0) if fields[0].startswith("@") else ""
        try:
            patterns, algorithm, encoded = fields[:3]
            key = HostKey.parse(algorithm, encoded)
        except ValueError:
            continue
        # A key starts with its algorithm's name, which tells it from a word that is also base64.
        if key.blob[4:].startswith(algorithm.encode(errors="replace")):
            yield marker, patterns, key


def _matches(patterns: str, label: str) -> bool:
    if patterns.startswith("|1|"):
        try:
            salt, digest = map(base64.b64decode, patterns[3:].split("|"))
        except ValueError:
            return False
        return hmac.digest(salt, label.encode(), "sha1") == digest
    return is_listed(label, patterns.lower())


def is_listed(name: str, patterns: str) -> bool:
    """OpenSSH's lists of patterns, in which `!` rules a name out."""
    matching = [
        pattern
        for pattern in patterns.split(",")
        # Only * and ? are special: brackets enclose a host that has a port.
        if fnmatch.fnmatchcase(name, pattern.removeprefix("!").replace("[", "[[]"))
    ]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)
