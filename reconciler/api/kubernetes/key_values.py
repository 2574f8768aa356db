"""Secrets and ConfigMaps as manifests spell them, checked as the API server would."""

import re
from base64 import b64decode, b64encode
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from reconciler.api.kubernetes.core import Metadata
from reconciler.api.model import Bool, Closed, Json
from reconciler.api.validation import dotted

# Keys become file names where a Secret is mounted.
_KEY = re.compile(r"(?!\.$|\.\.)[-._a-zA-Z0-9]{1,253}")


def _check_keys(data: dict[str, str]) -> dict[str, str]:
    for key in data:
        if not _KEY.fullmatch(key):
            raise ValueError(
                f"the key '{dotted([key])}' must be letters, digits, '-', '_' and '.', "
                "and not start with '..'"
            )
    return data


def _unwrap_base64(text: str) -> str:
    try:
        return b64encode(b64decode(re.sub("[\r\n]", "", text), validate=True)).decode()
    except ValueError:
        raise ValueError(
            "must be base64; plain text goes under a Secret's stringData or a Function's files"
        ) from None


def _check_unicode(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise ValueError("must be valid Unicode text")
    return text


Unicode = Annotated[str, AfterValidator(_check_unicode)]
Base64 = Annotated[str, AfterValidator(_unwrap_base64)]

_KEYS = AfterValidator(_check_keys)
_NULL_IS_EMPTY = BeforeValidator(lambda value: "" if value is None else value)
_Texts = Annotated[dict[str, Annotated[Unicode, _NULL_IS_EMPTY]], _KEYS]
_Bytes = Annotated[dict[str, Annotated[Base64, _NULL_IS_EMPTY]], _KEYS]


class _KeyValues(Closed):
    api_version: str
    kind: str
    metadata: Metadata
    immutable: Bool | None = None


class ConfigMap(_KeyValues):
    data: _Texts = Field(default_factory=dict)
    binary_data: _Bytes | None = None


class Secret(_KeyValues):
    type: str = "Opaque"
    data: _Bytes = Field(default_factory=dict, repr=False)
    string_data: _Texts = Field(default_factory=dict, repr=False, exclude=True)

    def to_json(self) -> Json:
        """As the API server stores it: `stringData` is merged into `data`, and wins."""
        encoded = {key: b64encode(text.encode()).decode() for key, text in self.string_data.items()}
        return super().to_json() | {"data": self.data | encoded}


def secret_data(secret: Json) -> dict[str, bytes]:
    """The values of a stored Secret, or of one that the manifest reader returned."""
    return {key: b64decode(value) for key, value in (secret.get("data") or {}).items()}
