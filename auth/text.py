"""The files and Secrets that people save, as text."""

import json

from auth.credential_error import CredentialError


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or what a byte order mark says, as editors and PowerShell save it."""
    return data.decode(json.detect_encoding(data), errors)


def secret_text(secret_name: str, key: str, value: bytes) -> str:
    """A Secret's value, without the line end that `echo` and editors add.

    Raises CredentialError if it is not text.
    """
    try:
        return decode_text(value).rstrip("\r\n")
    except UnicodeDecodeError:
        message = f'{key} in Secret "{secret_name}" is not text; store it as UTF-8'
        raise CredentialError("SecretInvalid", message) from None
