"""HTTP on kept connections, through the address guard and under a deadline."""

import functools
import ssl
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse
from typing import NamedTuple, cast
from urllib.request import getproxies_environment

import urllib3
from urllib3 import exceptions

from auth import ANONYMOUS, Credentials
from auth.tls import tls_context
from gitsync.errors import GitError, connection_lost
from gitsync.network.deadline import Deadline
from gitsync.network.guard import check_host, check_proxied
from gitsync.network.http_pools import FAULTS, HttpPool, new_manager
from gitsync.network.plain_http import has_credential, plain_http_refused, unsafe_hop
from gitsync.network.proxies import choose_proxy
from gitsync.settings import GitSettings
from gitsync.urls import GitUrl, parse_url

_MAX_TLS_IDENTITIES = 32
_MAX_ROUTES = 2048
# Some hosts speak the smart protocol only to an agent that starts like git's own.
_USER_AGENT = "git/2.0 (gitfn)"


class _Route(NamedTuple):
    url: GitUrl
    proxy: GitUrl | None
    target: str
    """What the request's first line names."""
    unsafe_hop: GitUrl | None
    unsafe_hop_if_signed_in: GitUrl | None


class Response:
    def __init__(self, raw: HTTPResponse, url: GitUrl, deadline: Deadline) -> None:
        self.status = raw.status
        self.headers = cast(Mapping[str, str], raw.headers)
        self._raw = raw
        self._url = url
        self._deadline = deadline

    def read(self, size: int = 1 << 16) -> bytes:
        """Up to `size` bytes, and none at the end. Only a body read to its end is kept alive."""
        try:
            data = self._raw.read1(size)
        except (*FAULTS, ValueError) as error:
            self._raw.will_close = True  # nobody knows where the next answer would start
            self._deadline.check()
            raise _explain(error, self._url) from None
        if not data:
            self._deadline.check()
            if self._raw.length:
                raise connection_lost(self._url.address)
        return data

    def read_up_to(self, limit: int) -> bytes:
        """The whole body, unless it is larger than that."""
        text = bytearray()
        while len(text) < limit and (chunk := self.read()):
            text += chunk
        return bytes(text)


class GuardedHttp:
    """A pool of connections that any thread may use. It never follows a redirect or retries."""

    def __init__(self, settings: GitSettings) -> None:
        self._settings = settings
        self._proxies = getproxies_environment()
        self._route = functools.lru_cache(_MAX_ROUTES)(self._find_route)
        self._lock = threading.Lock()
        self._managers: OrderedDict[object, urllib3.PoolManager] = OrderedDict()

    @contextmanager
    def request(
        self,
        method: str,
        url: str,
        *,
        deadline: Deadline,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        credentials: Credentials = ANONYMOUS,
    ) -> Iterator[Response]:
        """`credentials` set up TLS, and add no header. A sign-in goes into `headers`."""
        route = self._route(url)
        target = route.url
        if route.unsafe_hop_if_signed_in and not credentials.may_go_in_clear:
            signs_in = has_credential(headers or ())
            if hop := route.unsafe_hop_if_signed_in if signs_in else route.unsafe_hop:
                raise plain_http_refused(hop, target)
        if route.proxy:
            check_proxied(target.host, target.port)
        sent = {"User-Agent": _USER_AGENT, **(headers or {})}
        with ExitStack() as exchange:
            try:
                manager = self._manager(target, route.proxy, credentials)
                host = f"[{target.host}]" if ":" in target.host else target.host
                pool = cast(
                    HttpPool, manager.connection_from_host(host, target.port, target.scheme)
                )
                raw = exchange.enter_context(
                    pool.exchange(method, route.target, sent, body, deadline)
                )
            except FAULTS as error:
                deadline.check()
                raise _explain(error, target) from None
            deadline.check()  # headers that were cut short parse as if they were whole
            yield Response(raw, target, deadline)

    def _find_route(self, address: str) -> _Route:
        base, mark, query = address.partition("?")
        url = parse_url(base)
        if not url.is_http:
            raise GitError("InvalidURL", "the address does not start with https:// or http://")
        check_host(url.host, url.port, self._settings.allowed_hosts)
        proxy = choose_proxy(url, self._proxies)
        path = urllib3.util.parse_url(f"http://host{url.path}{mark}{query}").request_uri  # escaped
        listed = self._settings.plain_http_hosts
        return _Route(
            url,
            proxy,
            url.origin + path if proxy and url.scheme == "http" else path,
            unsafe_hop(url, proxy, listed, signs_in=False),
            unsafe_hop(url, proxy, listed, signs_in=True),
        )

    def close(self) -> None:
        with self._lock:
            self._managers.clear()  # urllib3 closes a pool's connections when it is dropped

    def _manager(
        self, target: GitUrl, proxy: GitUrl | None, credentials: Credentials
    ) -> urllib3.PoolManager:
        uses_tls = target.scheme == "https"
        identity = (credentials.ca, credentials.client_certificate, credentials.client_key)
        key = (proxy, identity if uses_tls else None)
        with self._lock:
            if key not in self._managers:
                context = tls_context(*identity) if uses_tls else None
                self._managers[key] = new_manager(proxy, context, self._settings.workers_per_host)
                if len(self._managers) > _MAX_TLS_IDENTITIES:
                    self._managers.popitem(last=False)
            self._managers.move_to_end(key)
            return self._managers[key]


def _explain(error: Exception, url: GitUrl) -> GitError:
    """Say what went wrong in our own words: the libraries' messages quote the server."""
    if isinstance(error, exceptions.ProxyError) or "Tunnel connection failed" in str(error):
        return GitError(
            "ProxyFailed",
            f"the proxy did not connect us to {url.address}; "
            "check the proxy variables and the proxy's rules, or add the host to NO_PROXY",
            transient=True,
        )
    cause = next((item for item in (error, *error.args) if isinstance(item, ssl.SSLError)), None)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return GitError(
            "CertificateUntrusted",
            f"the certificate of {url.address} is not trusted "
            f"({cause.verify_message.rstrip('.')}); "
            "for a private CA, add its certificate to the auth Secret as ca.crt",
        )
    if cause is None or isinstance(cause, ssl.SSLEOFError | ssl.SSLZeroReturnError):
        return connection_lost(url.address)
    return GitError(
        "TLSFailed",
        f"TLS with {url.address} failed ({cause.reason}); check that the port speaks https, and "
        "if it wants a client certificate, add tls.crt and tls.key to the auth Secret",
        transient=True,
    )
