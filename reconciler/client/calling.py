"""One request to a Function."""

import http.client
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import quote

from reconciler.api.media_types import media_type_of
from reconciler.client.errors import ClientError
from reconciler.client.site import Site

HTTP_TOKEN = r"[-!#$%&'*+.^_`|~0-9A-Za-z]+"  # noqa: S105 - HTTP's word for a name


class Reply(NamedTuple):
    status: int
    reason: str
    headers: list[tuple[str, str]]
    chunks: Iterator[bytes]
    """The body, as it arrives."""

    @property
    def is_failure(self) -> bool:
        return self.status >= http.client.BAD_REQUEST


@contextmanager
def call(
    site: Site,
    name: str,
    *,
    method: str,
    path: str,
    headers: Mapping[str, bytes],
    body: bytes | None,
    timeout: float,
) -> Iterator[Reply]:
    """A body goes as JSON, text or bytes, whichever it is, unless `headers` says otherwise."""
    fields = {}
    if body is not None:
        fields["Content-Type"] = media_type_of(body, has_json_scalars=True).encode()
    fields |= {key.title(): value for key, value in headers.items()}
    target = quote("/" + path.removeprefix("/"), safe="/?=&%+:@,;")
    entrance = site.connect(site.function(name), timeout)
    with closing(http.client.HTTPConnection(entrance.host)) as connection:
        connection.sock = entrance.connection
        connection.sock.settimeout(timeout or None)
        try:
            connection.request(method, entrance.prefix + target, body, fields)
            response = connection.getresponse()
            yield Reply(response.status, response.reason, response.getheaders(), _chunks(response))
        except TimeoutError:
            raise ClientError(f"{name} did not answer within {timeout:g}s.") from None
        except (http.client.HTTPException, ConnectionResetError):
            logs = site.command("logs", name)
            raise ClientError(f"{name} closed the connection in mid-call. See: {logs}") from None


def parse_header(text: str) -> tuple[str, bytes]:
    """Raises ValueError."""
    if match := re.fullmatch(rf"({HTTP_TOKEN}):[ \t]*([^\r\n]*)", text):
        return match[1], match[2].encode(errors="surrogateescape")
    raise ValueError("must be 'NAME: VALUE', on one line")


def _chunks(response: http.client.HTTPResponse) -> Iterator[bytes]:
    yield from iter(response.read1, b"")
    if response.length:
        raise http.client.IncompleteRead(b"", response.length)
