"""One prefix of an S3 bucket. It knows paths and bytes, and nothing of what they hold."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import IO, TYPE_CHECKING, Annotated, NamedTuple

from cryptography import x509
from pydantic import AfterValidator, BaseModel, HttpUrl

from auth import decode_text
from reconciler.api.kubernetes.names import ObjectName
from reconciler.api.model import matching

if TYPE_CHECKING:
    from obstore.store import ClientConfig, S3Store

SILENCE_SECONDS = 10
REQUEST_SECONDS = 300
PART_BYTES = 8 << 20
PART_SECONDS = 120
"""The client takes the time that it spends sending for the server's silence."""
_CHUNK_BYTES = 1 << 20

# As AWS's tools and bucket claims name them, and as Flux does.
_KEY_ID = ("AWS_ACCESS_KEY_ID", "accesskey")
_SECRET_KEY = ("AWS_SECRET_ACCESS_KEY", "secretkey")
_TOKEN = "AWS_SESSION_TOKEN"  # noqa: S105 - a key's name
_AUTHORITY = "ca.crt"

# What the client's message holds, and what that means. The first match counts.
_CAUSES = {
    "InvalidAccessKeyId": "it does not know the key; correct the Secret of store.s3.secretName",
    "SignatureDoesNotMatch": "the secret key is wrong; correct the Secret of store.s3.secretName",
    "ExpiredToken": "the session token has expired; renew the Secret of store.s3.secretName",
    "NoSuchBucket": "there is no such bucket; create it, or correct store.s3.bucket",
    "AuthorizationHeaderMalformed|[Rr]edirect": "it is in another region; correct store.s3.region",
    "RequestTimeTooSkewed": "its clock and the controller's differ too much",
    "AccessDenied|403 Forbidden": "access is denied; let the key list, read, write and delete",
    "InvalidCertificate": (
        f"its certificate is not trusted; put the authority's in the Secret, as {_AUTHORITY}"
    ),
    "InvalidContentType": "it does not speak TLS; correct store.s3.endpoint",
    "dns error": "its host name is unknown; correct store.s3.endpoint",
    "ConnectionRefused": "it refuses connections; check the server and store.s3.endpoint",
    "TimedOut|timed out": "it does not answer; check the server, and what may block the way there",
}


class BucketSettings(BaseModel, extra="forbid", hide_input_in_errors=True):
    endpoint: Annotated[
        str,
        matching(
            r"(https?://([-A-Za-z0-9_.]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?/?)?",
            "must be like https://s3.example.com:9000, with no path and no password",
        ),
        AfterValidator(lambda url: url and str(HttpUrl(url)).rstrip("/")),
    ] = ""
    """Empty means Amazon's, in the region."""
    bucket: Annotated[
        str, matching(r"[A-Za-z0-9][-A-Za-z0-9_.]{1,254}", "must be a bucket's name, and no URL")
    ]
    prefix: Annotated[
        str,
        matching(
            r"/?([A-Za-z0-9_][-A-Za-z0-9_.]*/)*([A-Za-z0-9_][-A-Za-z0-9_.]*)?",
            "must be a path of letters, digits, dots, dashes and underscores, such as gitfn/prod",
        ),
    ] = "gitfn"
    region: Annotated[str, matching(r"[-A-Za-z0-9_]+", "must be like eu-central-1")] = "us-east-1"
    secret_name: ObjectName
    """In the controller's namespace."""


class BucketError(Exception):
    """The message holds no credential and no address, so it may be shown to a tenant."""


class ObjectGone(BucketError):
    """The bucket answers, but does not have it."""


class Listed(NamedTuple):
    size: int
    written_at: float


class Bucket:
    """Every method may block, and may raise `BucketError`."""

    def __init__(
        self, settings: BucketSettings, secret: Callable[[], Mapping[str, bytes] | None]
    ) -> None:
        self._settings = settings
        self._secret = secret
        self._clients: dict[int, S3Store] = {}

    def __str__(self) -> str:
        return f"s3://{self._settings.bucket}/{self._settings.prefix.strip('/')}"

    def listing(self, folder: str) -> dict[str, Listed]:
        """Also reads the Secret anew, so that a changed key needs no restart."""
        self._clients = {}
        with self._trying_to("list") as client:
            return {
                found["path"]: Listed(found["size"], found["last_modified"].timestamp())
                for page in client.list(folder, chunk_size=1000)
                for found in page
            }

    def read(self, path: str) -> Iterator[bytes]:
        with self._trying_to("read from") as client:
            try:
                yield from client.get(path).stream(_CHUNK_BYTES)
            except FileNotFoundError:
                raise ObjectGone("the bucket no longer has it") from None

    def write(self, path: str, content: IO[bytes]) -> None:
        """It appears whole or not at all."""
        with self._trying_to("write to", PART_SECONDS) as client:
            client.put(path, content, chunk_size=PART_BYTES, max_concurrency=2)

    def delete(self, path: str) -> None:
        with self._trying_to("delete from") as client, suppress(FileNotFoundError):
            client.delete(path)

    @contextmanager
    def _trying_to(self, act: str, patience: int = 0) -> Iterator["S3Store"]:
        from obstore.exceptions import BaseError

        clients, patience = self._clients, patience or SILENCE_SECONDS
        try:
            if patience not in clients:
                clients[patience] = self._connect(patience)
            yield clients[patience]
        except (BaseError, OSError, ValueError) as error:
            raise BucketError(f"cannot {act} the bucket: {cause_of(str(error))}") from None

    def _connect(self, patience: int) -> "S3Store":
        from obstore.store import S3Store

        settings, secret = self._settings, self._secret()
        if secret is None:
            raise BucketError(
                "store.s3.secretName: there is no such Secret in the controller's namespace; "
                "create it or correct the name"
            )
        options: ClientConfig = {
            "allow_http": settings.endpoint.startswith("http:"),
            "connect_timeout": timedelta(seconds=SILENCE_SECONDS / 2),
            "read_timeout": timedelta(seconds=patience),
            "timeout": timedelta(seconds=REQUEST_SECONDS),
        }
        if _AUTHORITY in secret:
            options["root_certificate"] = _certificates(secret[_AUTHORITY])
        client: S3Store = S3Store(
            settings.bucket,
            prefix=settings.prefix.strip("/") or None,
            region=settings.region,
            endpoint=settings.endpoint or f"https://s3.{settings.region}.amazonaws.com",
            # Always given: without them the client would ask the node for its own role.
            access_key_id=_credential(secret, *_KEY_ID),
            secret_access_key=_credential(secret, *_SECRET_KEY),
            disable_bulk_delete=True,  # not every vendor has it
            client_options=options,
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=SILENCE_SECONDS)},
            **({"session_token": _credential(secret, _TOKEN)} if _TOKEN in secret else {}),  # type: ignore[arg-type]
        )
        return client


def cause_of(message: str) -> str:
    """The message itself is never passed on: a server's refusal quotes the key and the token."""
    for sign, cause in _CAUSES.items():
        if re.search(sign, message):
            return cause
    if answer := re.search(r"<Code>(\w{1,64})</Code>|status code: (\d{3}[A-Za-z ]{0,40})", message):
        return f"it answered {(answer[1] or answer[2]).strip()}"
    return "the connection failed, or the answer is not that of S3; check store.s3.endpoint"


def _certificates(data: bytes) -> str:
    text = decode_text(data, "replace")
    try:
        x509.load_pem_x509_certificates(text.encode())
    except ValueError:
        raise BucketError(f"store.s3.secretName: {_AUTHORITY} must hold PEM certificates") from None
    return text


def _credential(secret: Mapping[str, bytes], *names: str) -> str:
    name = next((name for name in names if name in secret), None)
    if name is None:
        raise BucketError(f"store.s3.secretName: the Secret lacks the key {' or '.join(names)}")
    value = decode_text(secret[name], "replace").strip()
    if not re.fullmatch(r"[ -~]+", value):
        raise BucketError(f"store.s3.secretName: {name} must be one line of ASCII, and not empty")
    return value
