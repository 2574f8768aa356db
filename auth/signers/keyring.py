"""A Secret of public keys, in the layouts of Flux and of git itself."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from auth.credential_error import CredentialError
from auth.signers.verdicts import BadSignature, UnreadableKeys
from auth.text import secret_text

if TYPE_CHECKING:
    from pysequoia import Cert

    from auth.signers.allowed_signers import AllowedSigner

_MAX_NAME = 200
_BINARY_NAMES = (".gpg", ".pgp")


@dataclass(frozen=True, repr=False)
class Keyring:
    """Equal whenever the Secret is. A kind's library is imported when it is needed."""

    secret_name: str
    values: frozenset[tuple[str, bytes]]
    openpgp: "tuple[Cert, ...]" = field(compare=False)
    ssh: "tuple[AllowedSigner, ...]" = field(compare=False)

    def signer_of(self, payload: bytes, signature: bytes, now: float) -> str:
        """Raises BadSignature. Keys are judged by `now`, since a signer chooses its own dates."""
        if signature.startswith(b"-----BEGIN SSH SIGNATURE-----"):
            from auth.signers.sshsig import verify_ssh

            name, key = verify_ssh(payload, signature, self.ssh, now)
        elif signature.startswith(b"-----BEGIN PGP "):
            from auth.signers.openpgp import verify_openpgp

            name, key = verify_openpgp(payload, signature, self.openpgp, now)
        else:
            raise BadSignature("has a kind of signature that is not checked; use OpenPGP or SSH")
        name = "".join(filter(str.isprintable, name))[:_MAX_NAME]
        return f"{name} ({key})" if name else key


def read_keyring(secret_name: str, data: Mapping[str, bytes]) -> Keyring:
    """Raises CredentialError unless every value is usable, and there is at least one key."""
    return _read_once(secret_name, frozenset(data.items()))


@functools.lru_cache(maxsize=1024)
def _read_once(secret_name: str, values: frozenset[tuple[str, bytes]]) -> Keyring:
    openpgp: list[Cert] = []
    ssh: list[AllowedSigner] = []
    for key, value in sorted(values):
        try:
            if key == "allowed_signers" or key.endswith(".sshpub"):
                from auth.signers.allowed_signers import read_ssh_signers

                text = secret_text(secret_name, key, value)
                ssh += read_ssh_signers(text, key == "allowed_signers")
            elif (content := _openpgp(secret_name, key, value)).strip():
                from auth.signers.openpgp import read_certificates

                openpgp += read_certificates(content)
        except UnreadableKeys as problem:
            message = f'{key} in Secret "{secret_name}" {problem}'
            raise CredentialError("SecretInvalid", message) from None
    if not (openpgp or ssh):
        raise CredentialError(
            "SecretKeyMissing",
            f'Secret "{secret_name}" holds no key to verify signatures with: '
            "add one as NAME.asc, NAME.sshpub or allowed_signers",
        )
    return Keyring(secret_name, values, tuple(openpgp), tuple(ssh))


def _openpgp(secret_name: str, key: str, value: bytes) -> bytes:
    """What gpg exported. The name says whether that is binary."""
    if key.endswith(_BINARY_NAMES):
        return value
    try:
        return secret_text(secret_name, key, value).encode()
    except CredentialError:
        raise UnreadableKeys("is not text; export it with --armor, or name it NAME.gpg") from None
