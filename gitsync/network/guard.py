"""Which hosts a Function may make us call, and the only way to connect to one."""

import errno
import fnmatch
import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from gitsync.errors import GitError
from gitsync.network.deadline import Deadline

# Cloud metadata services that are not on a link-local address.
_METADATA = frozenset(map(ip_address, ("fd00:ec2::254", "fd20:ce::254", "100.100.100.200")))
_NAT64 = ip_network("64:ff9b::/96")
_CONNECT_TIMEOUT = 10.0
_KEEPALIVE_SECONDS = 60


def is_among(host: str, port: int, entries: Sequence[str]) -> bool:
    """Whether a list names a host. An entry is a host, `*.domain`, or either with `:port`."""
    name = _listed_as(host)
    patterns = (entry.strip().lower().replace("[", "[[]") for entry in entries)
    return any(
        fnmatch.fnmatchcase(name, pattern) or fnmatch.fnmatchcase(f"{name}:{port}", pattern)
        for pattern in patterns
    )


def _listed_as(host: str) -> str:
    return f"[{host}]" if ":" in host else host.removesuffix(".")


def check_host(host: str, port: int, allowed_hosts: Sequence[str]) -> None:
    """Apply the allow-list, if there is one."""
    if allowed_hosts and not is_among(host, port, allowed_hosts):
        raise GitError(
            "HostNotAllowed",
            f"{_listed_as(host)}:{port} is not among the allowed hosts; "
            "use one that is, or ask the operator to add it to allowed_hosts",
        )


def check_address(host: str, address: str) -> None:
    """Refuse the addresses where clouds hand out a machine's own credentials."""
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    if ip.is_link_local or ip in _METADATA:
        raise GitError(
            "AddressRefused",
            f"{host} is a link-local or cloud metadata address, which is never called; "
            "use the git server's own address",
        )


def check_proxied(host: str, port: int) -> None:
    """Check a host that a proxy will resolve, as far as that can be done from here."""
    with suppress(socket.gaierror):
        for *_, address in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM):
            check_address(host, str(address[0]))


def connect(host: str, port: int, deadline: Deadline) -> socket.socket:
    """Connect to the very addresses that were checked, so that DNS cannot change in between."""
    try:
        candidates = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        message = f"the name {host} does not resolve; check its spelling, and DNS"
        raise GitError("HostNotFound", message, transient=True) from None
    for *_, address in candidates:
        check_address(host, str(address[0]))
    cause = errno.ETIMEDOUT
    for family, kind, protocol, _, address in candidates:
        timeout = min(deadline.check(), _CONNECT_TIMEOUT)
        try:
            return _open(socket.socket(family, kind, protocol), address, timeout)
        except OSError as error:
            cause = error.errno or errno.ETIMEDOUT
    raise GitError(
        "ConnectionFailed",
        f"cannot connect to {host} on port {port}: {os.strerror(cause).lower()}; "
        "check the address, that the server is up, and any firewall or network policy",
        transient=True,
    )


def _open(sock: socket.socket, address: tuple[object, ...], timeout: float) -> socket.socket:
    try:
        sock.settimeout(timeout)
        sock.connect(address)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Between polls a NAT gateway would forget the connection, and the next one would hang.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        if hasattr(socket, "TCP_KEEPIDLE"):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, _KEEPALIVE_SECONDS)
        sock.settimeout(None)
    except OSError:
        sock.close()
        raise
    return sock
