"""Kubernetes' syntax for names, labels and annotations."""

import re
from typing import Annotated

from pydantic import Field

from reconciler.api.model import matching

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_QUALIFIED = re.compile(r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")
_ENV_NAME = re.compile(r"(?!\.$|\.\.)[-._a-zA-Z][-._a-zA-Z0-9]*")
_ANNOTATION_BYTES = 256 * 1024

_LABEL_RULE = matching(
    _LABEL, "must be lower-case letters, digits and '-', with a letter or digit at each end"
)
_SUBDOMAIN_RULE = matching(
    _SUBDOMAIN,
    "must be lower-case letters, digits, '-' and '.', with a letter or digit at each end",
)

DnsLabel = Annotated[str, Field(max_length=63), _LABEL_RULE]
ObjectName = Annotated[str, Field(max_length=253), _SUBDOMAIN_RULE]
ImageName = Annotated[
    str, Field(max_length=1024), matching("[!-~]+", "must be an image name, with no spaces")
]
ImageNameOrEmpty = Annotated[
    str, Field(max_length=1024), matching("[!-~]*", "must be an image name, with no spaces")
]


def check_object_name(name: str) -> str:
    """`ObjectName` for fields that the API server has to store unchecked."""
    _SUBDOMAIN_RULE.check(name)
    return name


def check_env_name(name: str) -> str:
    if not _ENV_NAME.fullmatch(name):
        raise ValueError("must be letters, digits, '_', '-' and '.', and not start with a digit")
    return name


def check_labels(labels: dict[str, str]) -> dict[str, str]:
    for key, value in labels.items():
        _check_key(key)
        if value and not _QUALIFIED.fullmatch(value):
            raise ValueError(
                f"the value of {key!r} must be at most 63 letters, digits, '-', '_' and '.', "
                "with a letter or digit at each end; put other text in an annotation"
            )
    return labels


def check_annotations(annotations: dict[str, str]) -> dict[str, str]:
    for key in annotations:
        _check_key(key.lower())
    if sum(len((key + value).encode()) for key, value in annotations.items()) > _ANNOTATION_BYTES:
        raise ValueError("must hold at most 256 KiB in all")
    return annotations


def _check_key(key: str) -> None:
    prefix, slash, name = key.rpartition("/")
    prefix_is_valid = not slash or (len(prefix) <= 253 and _SUBDOMAIN_RULE.holds(prefix))
    if not (prefix_is_valid and _QUALIFIED.fullmatch(name)):
        raise ValueError(
            f"the key {key[:100]!r} must look like 'team' or 'example.com/team': an optional DNS "
            "prefix, then at most 63 letters, digits, '-', '_' and '.'"
        )
