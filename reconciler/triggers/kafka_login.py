"""From a Secret, in the layout of Knative's, to the client's settings for TLS and SASL."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from auth import CredentialError, Credentials, read_tls
from auth.text import secret_text
from auth.tls import tls_context
from reconciler.api.function.triggers import Trigger
from reconciler.api.reasons import Reason

Login = Mapping[str, Any]
"""Arguments for any of the client's classes. It may hold a password."""
SecretReader = Callable[[str], Mapping[str, bytes] | None]

_PROTOCOLS = ("SASL_SSL", "SSL", "SASL_PLAINTEXT", "PLAINTEXT")
_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
_SASL_KEYS = ("user", "username", "password", "sasl.mechanism")
_TLS_KEYS = ("ca.crt", "user.crt", "user.key", "tls.crt", "tls.key")
_KEYS = ("protocol", *_SASL_KEYS, *_TLS_KEYS)


def login_of(trigger: Trigger, secrets: SecretReader) -> Login:
    """Raises CredentialError. With a Secret, nothing goes unencrypted unless `protocol` says so."""
    if (name := trigger.kafka.secret_name) is None:
        return {}
    if not (data := secrets(name)):
        message = f'Secret "{name}" is missing or empty; create it, or correct secretName'
        raise CredentialError(Reason.SECRET_NOT_FOUND, message)
    texts = {key: secret_text(name, key, data.get(key, b"")) for key in _KEYS}
    values = {key: text.encode() for key, text in texts.items() if text}
    _check_keys(name, data, values)
    has_sasl = any(key in values for key in _SASL_KEYS)
    protocol = _choice(name, values, "protocol", _PROTOCOLS) or ("SASL_SSL" if has_sasl else "SSL")
    login: dict[str, Any] = {"security_protocol": protocol}
    for part, keys, read in (("SASL", _SASL_KEYS, _sasl), ("SSL", _TLS_KEYS, _tls)):
        if part in protocol.split("_"):
            login |= read(name, values)
        elif unused := [key for key in keys if key in values]:
            problem = f"has no effect with the protocol {protocol}; use SASL_SSL, or remove it"
            raise _invalid(name, unused[0], problem)
    return login


def _check_keys(name: str, data: Mapping[str, bytes], values: Mapping[str, bytes]) -> None:
    """Other keys may be there, as in Strimzi's Secrets, but a near miss must not pass for one."""
    by_letters = {_letters(key): key for key in _KEYS} | {"securityprotocol": "protocol"}
    for key in data:
        if (meant := by_letters.get(_letters(key))) and meant not in data:
            raise _invalid(name, key, f"is not read; call it {meant}")
    if not values:
        message = f'Secret "{name}" has a value under none of the keys {", ".join(_KEYS)}'
        raise CredentialError("SecretKeyMissing", message)


def _sasl(name: str, values: Mapping[str, bytes]) -> Login:
    user = "username" if "username" in values and "user" not in values else "user"
    for key in (user, "password"):
        if key not in values:
            message = f'Secret "{name}" lacks a value that SASL needs: add it under the key {key}'
            raise CredentialError("SecretKeyMissing", message)
    return {
        "sasl_mechanism": _choice(name, values, "sasl.mechanism", _MECHANISMS) or "PLAIN",
        "sasl_plain_username": values[user].decode(),
        "sasl_plain_password": values["password"].decode(),
    }


def _tls(name: str, values: Mapping[str, bytes]) -> Login:
    tls = _certificates(name, values)
    return {"ssl_context": tls_context(tls.ca, tls.client_certificate, tls.client_key)}


def _certificates(name: str, values: Mapping[str, bytes]) -> Credentials:
    if "user.crt" not in values and "user.key" not in values:
        return read_tls(name, values)
    pair = {f"tls.{part}": values.get(f"user.{part}", b"") for part in ("crt", "key")}
    try:
        return read_tls(name, {**values, **pair})
    except CredentialError as error:
        message = re.sub(r"\btls\.(crt|key)\b( or \w+)?", r"user.\1", str(error))
        raise CredentialError(error.reason, message) from None


def _choice(name: str, values: Mapping[str, bytes], key: str, choices: tuple[str, ...]) -> str:
    if key not in values:
        return ""
    if (choice := values[key].decode().strip().upper()) not in choices:
        raise _invalid(name, key, f"must be one of {', '.join(choices)}")
    return choice


def _letters(key: str) -> str:
    return re.sub("[^a-z]", "", key.lower())


def _invalid(name: str, key: str, problem: str) -> CredentialError:
    return CredentialError("SecretInvalid", f'{key} in Secret "{name}" {problem}')
