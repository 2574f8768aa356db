"""From a Secret's data to credentials, in the layouts of Kyma, Flux and Argo CD."""

import base64
import functools
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from auth.credential_error import CredentialError
from auth.known_hosts import has_entries
from auth.text import secret_text
from auth.tls import check_tls

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from paramiko import PKey

Kind = Literal["basic", "bearer", "key", "githubApp"]

# Where a value has several spellings, the first that is present wins.
_PASSWORD = ("password", "token")
_BEARER_TOKEN = ("bearerToken", "token", "password")
_SSH_KEY = ("ssh-privatekey", "key", "identity", "sshPrivateKey")
_SSH_CERTIFICATE = ("ssh-certificate", *(f"{key}-cert.pub" for key in _SSH_KEY))
_PASSPHRASE = ("passphrase", "password")
_CA = ("ca.crt", "caFile")
_CLIENT_CERTIFICATE = ("tls.crt", "tlsClientCertData")
_CLIENT_KEY = ("tls.key", "tlsClientCertKey")
APP_ID, APP_KEY = "githubAppID", "githubAppPrivateKey"
_INSTALLATION_ID, _INSTALLATION_OWNER = "githubAppInstallationID", "githubAppInstallationOwner"
_APP_API = ("githubAppBaseURL", "githubAppEnterpriseBaseUrl")
_KNOWN_KEYS = frozenset(
    ("username", *_PASSWORD, *_BEARER_TOKEN, *_CA, *_CLIENT_CERTIFICATE, *_CLIENT_KEY)
).union(
    ("known_hosts", *_SSH_KEY, *_SSH_CERTIFICATE, *_PASSPHRASE),
    (APP_ID, APP_KEY, _INSTALLATION_ID, _INSTALLATION_OWNER, *_APP_API),
)


@dataclass(frozen=True, slots=True, repr=False)
class GitHubApp:
    """Its tokens come and go, and are no part of it."""

    id: str
    pem: bytes
    key: "RSAPrivateKey" = field(compare=False)
    installation_id: str
    owner: str
    api: str

    def claim(self, now: float) -> str:
        from auth.github_app import signed_claim

        return signed_claim(self.id, self.key, now)


@dataclass(frozen=True, slots=True, repr=False)
class Credentials:
    """Who we are to a git host, and whom we trust. Only equal credentials share results."""

    secret_name: str = ""
    sign_in_keys: tuple[str, ...] = ()
    username: bytes = b""
    password: bytes = b""
    bearer_token: str = ""
    ssh_key: "PKey | None" = field(default=None, compare=False)
    ssh_public_key: bytes = b""
    known_hosts: str = ""
    ca: bytes = b""
    client_certificate: bytes = b""
    client_key: bytes = b""
    ssh_certificate: bytes = b""
    github_app: GitHubApp | None = None
    trusts_first_key: bool = False
    """Whether an unknown SSH host's key is learned, even where the settings are strict."""
    may_go_in_clear: bool = False
    """Whether they may be sent without TLS, even to a host that the settings do not list."""

    def __repr__(self) -> str:
        return f"Credentials({self.origin if self.secret_name else 'anonymous'})"

    @property
    def origin(self) -> str:
        """Where the sign-in came from, for messages."""
        keys = f" ({', '.join(self.sign_in_keys)})" if self.sign_in_keys else ""
        return f'Secret "{self.secret_name}"{keys}'

    def authorization(self, default_username: bytes) -> str | None:
        """The value of the HTTP Authorization header, if there is a sign-in for HTTP."""
        if self.bearer_token:
            return f"Bearer {self.bearer_token}"
        if self.username or self.password:
            return basic_authorization(self.username or default_username, self.password)
        return None

    def for_other_hosts(self) -> "Credentials":
        """Whom we trust, without anything that says who we are."""
        return Credentials(
            known_hosts=self.known_hosts, ca=self.ca, may_go_in_clear=self.may_go_in_clear
        )


ANONYMOUS = Credentials()


def basic_authorization(username: bytes, password: bytes) -> str:
    return "Basic " + base64.b64encode(username + b":" + password).decode()


def read_credentials(kind: Kind, secret_name: str, data: Mapping[str, bytes]) -> Credentials:
    """Read and check a Secret. Repeating a call is cheap, whether it succeeds or not."""
    items = frozenset(item for item in data.items() if item[0] in _KNOWN_KEYS)
    outcome = _read_once(kind, secret_name, items)
    if isinstance(outcome, Credentials):
        return outcome
    raise CredentialError(*outcome)


def read_tls(secret_name: str, data: Mapping[str, bytes]) -> Credentials:
    """Read only a Secret's CA and client certificate."""
    secret = _Secret(secret_name, data)
    ca, certificate, key = (secret.value(*keys) for keys in (_CA, _CLIENT_CERTIFICATE, _CLIENT_KEY))
    if bool(certificate) != bool(key):
        raise secret.lacks(
            "a client certificate", _CLIENT_KEY if certificate else _CLIENT_CERTIFICATE
        )
    try:
        check_tls(ca, b"", b"")
    except (ssl.SSLError, ValueError):
        raise secret.invalid(_CA, "holds no readable certificate; store the CA as PEM") from None
    try:
        check_tls(b"", certificate, key)
    except (ssl.SSLError, ValueError):
        problem = "and its key are not a matching pair; store both as PEM, with no passphrase"
        raise secret.invalid(_CLIENT_CERTIFICATE, problem) from None
    return Credentials(secret_name, ca=ca, client_certificate=certificate, client_key=key)


@dataclass(frozen=True, repr=False)
class _Secret:
    name: str
    data: Mapping[str, bytes]

    def key(self, *spellings: str) -> str:
        return next((key for key in spellings if self._text(key)), "")

    def keys(self, *values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(key for spellings in values if (key := self.key(*spellings)))

    def text(self, *spellings: str) -> str:
        return self._text(self.key(*spellings))

    def value(self, *spellings: str) -> bytes:
        return self.text(*spellings).encode()

    def _text(self, key: str) -> str:
        return secret_text(self.name, key, self.data.get(key, b""))

    def lacks(self, purpose: str, spellings: tuple[str, ...]) -> CredentialError:
        return CredentialError(
            "SecretKeyMissing",
            f'Secret "{self.name}" lacks a value that {purpose} needs: '
            f"add it under the key {' or '.join(spellings)}",
        )

    def invalid(self, spellings: tuple[str, ...], problem: str) -> CredentialError:
        message = f'{self.key(*spellings)} in Secret "{self.name}" {problem}'
        return CredentialError("SecretInvalid", message)


@functools.lru_cache(maxsize=8192)
def _read_once(
    kind: Kind, secret_name: str, items: frozenset[tuple[str, bytes]]
) -> Credentials | tuple[str, str]:
    # Unlocking an SSH key takes a good part of a second, and so does failing to.
    secret = _Secret(secret_name, dict(items))
    add_sign_in = {
        "basic": _with_password,
        "bearer": _with_token,
        "key": _with_ssh_key,
        "githubApp": _with_app,
    }[kind]
    try:
        return add_sign_in(read_tls(secret_name, secret.data), secret)
    except CredentialError as error:
        return error.reason, str(error)


def _with_password(trust: Credentials, secret: _Secret) -> Credentials:
    username, password = secret.value("username"), secret.value(*_PASSWORD)
    token_as_username = username and "password" in secret.data
    tls_only = not username and (trust.ca or trust.client_certificate)
    if not (password or token_as_username or tls_only):
        raise secret.lacks("auth.type basic", _PASSWORD)
    if b":" in username:
        raise secret.invalid(("username",), "has a colon, which HTTP cannot send; remove it")
    keys = secret.keys(("username",), _PASSWORD)
    return replace(trust, sign_in_keys=keys, username=username, password=password)


def _with_token(trust: Credentials, secret: _Secret) -> Credentials:
    if not (token := secret.value(*_BEARER_TOKEN)):
        raise secret.lacks("auth.type bearer", _BEARER_TOKEN[:2])
    if not re.fullmatch(rb"[!-~]+", token):
        problem = "has a space, a line break or a character outside ASCII; store the token alone"
        raise secret.invalid(_BEARER_TOKEN, problem)
    return replace(trust, sign_in_keys=secret.keys(_BEARER_TOKEN), bearer_token=token.decode())


def _with_ssh_key(trust: Credentials, secret: _Secret) -> Credentials:
    from auth.ssh_certificates import attach_certificate
    from auth.ssh_keys import UnusableKey, load_private_key

    if not (text := secret.value(*_SSH_KEY)):
        raise secret.lacks("auth.type key", _SSH_KEY)
    try:
        key = load_private_key(text, secret.value(*_PASSPHRASE))
    except UnusableKey as problem:
        raise secret.invalid(_SSH_KEY, str(problem)) from None
    if certificate := secret.value(*_SSH_CERTIFICATE):
        try:
            attach_certificate(key, certificate)
        except UnusableKey as problem:
            raise secret.invalid(_SSH_CERTIFICATE, str(problem)) from None
    known_hosts = secret.text("known_hosts").strip()
    if known_hosts and not has_entries(known_hosts):
        raise secret.invalid(
            ("known_hosts",), "has no readable line; store what ssh-keyscan prints"
        )
    return replace(
        trust,
        sign_in_keys=secret.keys(_SSH_KEY, _SSH_CERTIFICATE),
        ssh_certificate=certificate,
        ssh_key=key,
        ssh_public_key=key.asbytes(),
        known_hosts=known_hosts,
    )


def _with_app(trust: Credentials, secret: _Secret) -> Credentials:
    from auth.github_app import load_app_key

    def text(spellings: tuple[str, ...], pattern: str, what: str) -> str:
        value = secret.text(*spellings).strip()
        if value and not re.fullmatch(pattern, value, re.ASCII):
            raise secret.invalid(spellings, f"is not {what}; correct it")
        return value

    app_id, pem = text((APP_ID,), r"[\w.]+", "an App's id or client id"), secret.value(APP_KEY)
    if not (app_id and pem):
        raise secret.lacks("a GitHub App", (APP_KEY if app_id else APP_ID,))
    if (key := load_app_key(pem)) is None:
        raise secret.invalid((APP_KEY,), "is not an RSA key; store the .pem file that GitHub made")
    installation = text((_INSTALLATION_ID,), r"\d+", "a number")
    owner = text((_INSTALLATION_OWNER,), r"[\w-]+", "the name of a user or an organisation")
    api = text(_APP_API, r"https?://[^\s?#@]+", "a URL such as https://HOST/api/v3").rstrip("/")
    app = GitHubApp(app_id, pem, key, installation, owner, api)
    return replace(trust, sign_in_keys=(APP_ID, APP_KEY), github_app=app)
