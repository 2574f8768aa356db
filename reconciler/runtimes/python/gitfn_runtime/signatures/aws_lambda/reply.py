"""A handler's result as API Gateway reads it, in payload 2.0 or 1.0. A malformed one raises."""

import base64
import decimal
import json
import re
from collections.abc import Iterator
from typing import Any

_STATUS = re.compile(r"[2-5]\d\d")
_BASE64 = re.compile(rb"[\w+/\s-]*(={1,2}\s*)?")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_OF_THE_CONNECTION = {"connection", "keep-alive", "transfer-encoding"}
_WITHOUT_A_BODY = (204, 304)
_JSON = ("content-type", "application/json")

Header = tuple[str, str]


def to_reply(result: Any, method: str) -> tuple[int, list[Header], bytes]:
    if not (isinstance(result, dict) and "statusCode" in result):
        text = result if isinstance(result, str | bytes) else json.dumps(result, default=_plain)
        result = {"statusCode": 200, "body": text}
    status, body = _status(result["statusCode"]), _body(result)
    given = dict.fromkeys(_headers(result))  # a line that two fields hold is sent once
    headers = [header for header in given if header[0] not in _OF_THE_CONNECTION]
    if method == "HEAD" and not body:  # it may state the length of a body that it leaves out
        return status, headers, b""
    headers = [header for header in headers if header[0] != "content-length"]
    if status in _WITHOUT_A_BODY:
        return status, headers, b""
    if body and not any(name == "content-type" for name, _ in headers):
        headers.append(_JSON)
    return status, [*headers, ("content-length", str(len(body)))], body


def _malformed(field: str, demand: str) -> TypeError:
    return TypeError(f"the reply's {field} must be {demand}")


def _plain(value: Any) -> Any:
    """Lambda's own encoder takes these too. DynamoDB gives every number as a Decimal."""
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, decimal.Decimal):
        return int(value) if value == int(value) else float(value)
    raise TypeError(f"the reply holds a {type(value).__name__}, which has no form in JSON")


def _status(given: Any) -> int:
    if not _STATUS.fullmatch(str(int(given) if isinstance(given, int) else given)):
        raise _malformed("statusCode", "a number from 200 to 599")
    return int(given)


def _body(result: dict[str, Any]) -> bytes:
    if (body := result.get("body")) is None:
        return b""
    if isinstance(body, str):
        body = body.encode()
    elif not isinstance(body, bytes):
        raise _malformed("body", "a string; give data to json.dumps first")
    if result.get("isBase64Encoded") not in (True, "true"):
        return body
    if not _BASE64.fullmatch(body):
        raise _malformed("body", "base64, since isBase64Encoded is true")
    return base64.urlsafe_b64decode(body + b"==")


def _headers(result: dict[str, Any]) -> Iterator[Header]:
    given = []
    for name, values in _field(result, "multiValueHeaders", dict).items():
        if not isinstance(values, list | tuple):
            raise _malformed("multiValueHeaders", "a dict of lists")
        given += [(name, value) for value in values]
    given += _field(result, "headers", dict).items()
    given += [("set-cookie", cookie) for cookie in _field(result, "cookies", list)]
    return (_header(name, value) for name, value in given if value is not None)


def _field(result: dict[str, Any], name: str, kind: type) -> Any:
    if not isinstance(value := result.get(name) or kind(), kind):
        raise _malformed(name, f"a {kind.__name__}")
    return value


def _header(name: Any, value: Any) -> Header:
    if not (isinstance(name, str) and _HEADER_NAME.fullmatch(name)):
        raise _malformed("header names", "letters, digits and hyphens")
    if isinstance(value, int | float):
        value = json.dumps(value)
    if not isinstance(value, str) or _CONTROL_CHARACTER.search(value):
        raise _malformed(f"header {name}", "one line of text")
    return name.lower(), value.encode().decode("latin-1").strip(" \t")
