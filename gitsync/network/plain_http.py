"""Which hosts may be sent a credential without TLS."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import ip_address

from gitsync.errors import GitError
from gitsync.network.guard import is_among
from gitsync.urls import GitUrl

# A bare name such as "gitea" is not among them: a search domain can lead it anywhere.
_SERVICE_DOMAINS = (".svc", ".svc.cluster.local")
# Hosts name their headers for tokens as they like, so every other one counts as a credential.
_HARMLESS = {"accept", "cache-control", "content-type", "git-protocol", "if-none-match"}


def has_credential(header_names: Iterable[str]) -> bool:
    return any(name.lower() not in _HARMLESS for name in header_names)


def unsafe_hop(
    url: GitUrl, proxy: GitUrl | None, listed: Sequence[str], *, signs_in: bool = True
) -> GitUrl | None:
    """The host or proxy that a request would send a credential to in the clear, and must not.

    `signs_in` says whether the request holds one for `url`. The proxy may have one of its own.
    """
    if proxy and proxy.user and not _is_safe(proxy, listed):
        return proxy
    if not signs_in or url.scheme == "https" or is_among(url.host, url.port, listed):
        return None
    # Even a request for a Service leaves the cluster if the proxy is outside it.
    return next((hop for hop in (url, proxy) if hop and not _is_safe(hop, listed)), None)


def plain_http_refused(hop: GitUrl, url: GitUrl) -> GitError:
    if hop == url:
        where, remedy = hop.address, "use https://, or NAME.NAMESPACE.svc for a Service"
    else:
        where, remedy = f"the proxy {hop.address}", f"add {url.host} to NO_PROXY"
    return GitError(
        "PlainHTTPRefused",
        f"a credential would go to {where} without TLS, so nothing was sent; {remedy}. If the "
        f"network is trusted, add {hop.address} to the chart's git.plainHttpHosts, or give a "
        f"command --plain-http-host {hop.address}",
    )


def _is_safe(hop: GitUrl, listed: Sequence[str]) -> bool:
    return hop.scheme == "https" or _is_near(hop.host) or is_among(hop.host, hop.port, listed)


def _is_near(host: str) -> bool:
    """Whether it is this machine, or a Service of this cluster."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    name = host.removesuffix(".")
    return name == "localhost" or name.endswith(_SERVICE_DOMAINS)
