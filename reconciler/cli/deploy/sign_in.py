"""The Secret with which a Function signs in to git."""

import base64
import hashlib
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import click

from auth import CredentialError, read_credentials, read_tls
from auth.credentials import APP_ID, APP_KEY, Kind
from auth.known_hosts import host_label, pins_of
from auth.text import decode_text
from auth.users_host_keys import KNOWN_HOSTS, UsersHostKeys
from gitsync.urls import GitUrl
from reconciler.api.model import Json
from reconciler.cli.deploy.flags import Flags
from reconciler.cli.deploy.repository import url_of
from reconciler.cli.output import note
from reconciler.client.cluster.site import Cluster
from reconciler.client.errors import ClientError
from reconciler.cluster.storage.shared_secrets import MADE_FOR, SHARED
from reconciler.kube.kinds import SECRET


@dataclass(frozen=True, repr=False)
class SignIn:
    """What the flags bring: the data of a Secret that goes when its Function does."""

    function: str
    data: Mapping[str, bytes]
    users_host_keys: str = ""
    """The known_hosts of a Secret that would otherwise have none."""

    def with_host_keys_for(self, git: Json) -> "SignIn":
        """Take the lines for the repository's host, and for no other, from the user's own file."""
        url = url_of(git)
        known = url.scheme == "ssh" and pins_of(UsersHostKeys().load(""), url.host, url.port)
        return replace(self, users_host_keys=known.lines(url.host, url.port)) if known else self

    def secret_name(self, url: GitUrl) -> str:
        """One for each scheme, host and port, so that no server is offered another's token."""
        host = ".".join(re.findall("[a-z0-9]+(?:-+[a-z0-9]+)*", url.host[-180:]))
        return f"{self.function}-{host}-{hashlib.sha256(url.origin.encode()).hexdigest()[:8]}"

    def save(self, cluster: Cluster, name: str, owner: Json | None) -> tuple[Json | None, Json]:
        return cluster.save(SECRET, name, lambda live: self._secret(name, live, owner))

    def _secret(self, name: str, live: Json | None, owner: Json | None) -> Json:
        metadata = live["metadata"] if live else {}
        if live and metadata.get("labels", {}).get(MADE_FOR) != self.function:
            raise ClientError(
                f"Secret {name} exists, and 'gitfn deploy' did not make it. "
                f"Use it with --auth-secret {name}, or delete it."
            )
        data = {key: base64.b64encode(value).decode() for key, value in self.data.items()}
        # A new token or key leaves in place whom the Function trusts.
        kept = (live or {}).get("data", {})
        if data.keys() & {"password", "ssh-privatekey", APP_KEY}:
            kept = {key: kept[key] for key in ("ca.crt", "known_hosts") if key in kept}
        if self.users_host_keys and "known_hosts" not in kept | data:
            note(f"The host's key is taken from {KNOWN_HOSTS}.")
            data["known_hosts"] = base64.b64encode(self.users_host_keys.encode()).decode()
        metadata = {"name": name, "labels": {MADE_FOR: self.function}} | metadata
        if SHARED not in metadata["labels"]:
            metadata["ownerReferences"] = [_reference_to(owner)] if owner else []
        return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": kept | data}


def read_sign_in(function: str, flags: Flags) -> SignIn | None:
    files = {"ssh-privatekey": flags.ssh_key, "known_hosts": flags.known_hosts}
    files |= {"ssh-certificate": flags.ssh_cert, "ca.crt": flags.ca_file}
    files[APP_KEY] = flags.github_app_key
    data = {key: _text(path.read_bytes(), str(path)) for key, path in files.items() if path}
    if flags.username:
        data["username"] = flags.username.encode()
    if flags.token_stdin:
        data["password"] = _read_token()
    if flags.ssh_key:
        data |= _passphrase_of(flags.ssh_key, data["ssh-privatekey"])
    if flags.ssh_cert:
        _check_file("key", flags.ssh_cert, data | {"known_hosts": b""})
    if flags.github_app_id and flags.github_app_key:
        data[APP_ID] = flags.github_app_id.encode()
        _check_file("githubApp", flags.github_app_key, data | {"ca.crt": b""})
    if flags.ca_file:
        _check_authority(flags.ca_file, data["ca.crt"])
    return SignIn(function, data) if data else None


def auth_of(git: Json, flags: Flags, sign_in: SignIn | None, cluster: Cluster) -> Json | None:
    """`gitRepository.auth`, as the flags leave it."""
    before: Json | None = git.get("auth")
    if not (sign_in or flags.auth_secret):
        return before
    url = url_of(git)
    is_ssh = url.scheme == "ssh"
    if sign_in is None:
        kind = "key" if is_ssh else _http_kind(cluster.secret(str(flags.auth_secret)) or {})
        return {"type": kind, "secretName": flags.auth_secret}
    if is_ssh and not flags.ssh_key:
        raise ClientError("An SSH URL takes --ssh-key. For a token, give the HTTPS URL with --git.")
    if flags.ssh_key and not is_ssh:
        raise ClientError("--ssh-key needs an SSH URL. Give one such as git@host:path with --git.")
    if flags.known_hosts:
        _check_known_hosts(flags.known_hosts, sign_in.data["known_hosts"], url)
    name = sign_in.secret_name(url)
    if before and not (flags.ssh_key or flags.token_stdin or flags.github_app_key):
        if before["secretName"] == name:
            return before
        raise ClientError(f"--ca-file: add it as ca.crt to Secret {before['secretName']} instead.")
    return {"type": "key" if is_ssh else _http_kind(sign_in.data), "secretName": name}


def _text(content: bytes, origin: str) -> bytes:
    """As UTF-8, however it was saved."""
    try:
        return decode_text(content).encode()
    except UnicodeDecodeError:
        raise ClientError(f"{origin} is not text. Save it as UTF-8, and a key as PEM.") from None


def _http_kind(data: Mapping[str, bytes]) -> Kind:
    return "githubApp" if APP_ID in data else "bearer" if "bearerToken" in data else "basic"


def _check_file(kind: Kind, path: Path, data: Mapping[str, bytes]) -> None:
    try:
        read_credentials(kind, "", data)
    except CredentialError as error:
        problem = str(error).replace(' in Secret ""', "")
        raise ClientError(f"{path}: {problem}.") from None


def _check_known_hosts(path: Path, content: bytes, url: GitUrl) -> None:
    if not pins_of(content.decode(), url.host, url.port):
        raise ClientError(
            f"{path} has no key for {host_label(url.host, url.port)}. "
            f"Add what 'ssh-keyscan -p {url.port} {url.host}' prints."
        )


def _check_authority(path: Path, certificate: bytes) -> None:
    try:
        read_tls("", {"ca.crt": certificate})
    except CredentialError:
        raise ClientError(f"{path} holds no readable certificate. Give the CA as PEM.") from None


def _read_token() -> bytes:
    if sys.stdin.isatty():
        return str(click.prompt("Token", hide_input=True, err=True)).strip().encode()
    token = _text(sys.stdin.buffer.read(), "--token-stdin: standard input").strip()
    if not token or b"\n" in token:
        raise ClientError("--token-stdin: standard input must hold the token alone, on one line.")
    return token


def _passphrase_of(path: Path, key: bytes) -> dict[str, bytes]:
    from auth.ssh_keys import UnusableKey, load_private_key

    if path.suffix == ".pub":
        raise ClientError(
            f"{path} is the public key, which goes to the git host. Give the private one."
        )
    try:
        load_private_key(key, b"")
    except UnusableKey as problem:
        if "encrypted" not in str(problem):
            raise ClientError(f"{path} {problem}.") from None
        if not sys.stdin.isatty():
            raise ClientError(
                f"{path} has a passphrase, and there is no terminal to ask for it. "
                "Remove it from a copy with 'ssh-keygen -p', or use --auth-secret."
            ) from None
        passphrase = click.prompt(f"Passphrase for {path}", hide_input=True, err=True).encode()
        try:
            load_private_key(key, passphrase)
        except UnusableKey:
            raise ClientError(f"{path} does not open with that passphrase.") from None
        return {"passphrase": passphrase}
    return {}


def _reference_to(owner: Json) -> Json:
    identity = {key: owner["metadata"][key] for key in ("name", "uid")}
    return {"apiVersion": owner["apiVersion"], "kind": owner["kind"], **identity}
