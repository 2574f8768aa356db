"""A request as API Gateway's event: payload 2.0, and beside it the fields that only 1.0 has.

Libraries tell the two apart by `version` or `rawPath`, and handlers read the fields that they know.
"""

import base64
import contextlib
import functools
import re
import time
from email.utils import formatdate
from typing import Any
from urllib.parse import parse_qs

from ...serving.asgi import Scope
from .context import ACCOUNT

_TEXT = re.compile(
    r"$|text/|[^;]*[/+-](json|xml|javascript|yaml|graphql|urlencoded) *(;|$)", re.IGNORECASE
)
_NULL_IN_1_0 = {
    "body",
    "multiValueQueryStringParameters",
    "pathParameters",
    "queryStringParameters",
    "stageVariables",
}


class _Event(dict[str, Any]):
    """What 2.0 leaves out, 1.0 has as null. So `get(key, {})` and `[key]` must both work."""

    def __missing__(self, key: str) -> None:
        if key not in _NULL_IN_1_0:
            raise KeyError(key)


class _Headers(dict[str, Any]):
    """Names are lower case, as in 2.0, and found in any case, since 1.0 keeps the caller's."""

    def __missing__(self, key: str) -> Any:
        if not super().__contains__(name := str(key).lower()):
            raise KeyError(key)
        return self[name]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or super().__contains__(str(key).lower())

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401 - this is `get`


def build_event(scope: Scope, body: bytes, request_id: str) -> dict[str, Any]:
    path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
    caller = (scope["client"] or ("",))[0].removeprefix("::ffff:")
    lists: dict[str, list[str]] = {}
    for name, value in scope["headers"]:
        lists.setdefault(name.decode("latin-1"), []).append(value.decode("latin-1"))
    # API Gateway always sends these, and without the second, adapters assume HTTPS.
    lists.setdefault("x-forwarded-for", [caller])
    lists.setdefault("x-forwarded-proto", [scope["scheme"]])
    headers = {name: ",".join(values) for name, values in lists.items()}

    event = _Event(
        version="2.0",
        routeKey="$default",
        rawPath=path,
        rawQueryString=query,
        requestContext=_request_context(scope, path, headers, caller, request_id),
        isBase64Encoded=False,
        httpMethod=scope["method"],
        path=path,
        resource=path,
        multiValueHeaders=_Headers(lists),
    )
    if "cookie" in lists:
        headers["cookie"] = "; ".join(lists["cookie"])
        event["cookies"] = list(filter(None, map(str.strip, headers["cookie"].split(";"))))
    event["headers"] = _Headers(headers)
    if query and (parameters := parse_qs(query, keep_blank_values=True)):
        event["queryStringParameters"] = {key: ",".join(each) for key, each in parameters.items()}
        event["multiValueQueryStringParameters"] = parameters
    if body:
        event["body"], event["isBase64Encoded"] = _encode(body, headers.get("content-type", ""))
    return event


def _request_context(
    scope: Scope, path: str, headers: dict[str, str], caller: str, request_id: str
) -> dict[str, Any]:
    method, protocol = scope["method"], f"HTTP/{scope['http_version']}"
    host, agent = headers.get("host", ""), headers.get("user-agent", "")
    now = time.time_ns() // 1_000_000
    date = _date(now // 1000)
    return {
        "accountId": ACCOUNT,
        "apiId": "gitfn",
        "domainName": host,
        "domainPrefix": host.partition(".")[0],
        "http": {
            "method": method,
            "path": path,
            "protocol": protocol,
            "sourceIp": caller,
            "userAgent": agent,
        },
        "requestId": request_id,
        "routeKey": "$default",
        "stage": "$default",
        "time": date,
        "timeEpoch": now,
        "httpMethod": method,
        "identity": {"sourceIp": caller, "userAgent": agent},
        "path": path,
        "protocol": protocol,
        "requestTime": date,
        "requestTimeEpoch": now,
        "resourcePath": path,
    }


@functools.lru_cache(1)
def _date(second: int) -> str:
    """Not by `strftime`, whose months follow the locale."""
    _, day, month, year, clock, _ = formatdate(second).split()
    return f"{day}/{month}/{year}:{clock} +0000"


def _encode(body: bytes, content_type: str) -> tuple[str, bool]:
    """The body as text, and whether that is base64."""
    if _TEXT.match(content_type):
        with contextlib.suppress(UnicodeDecodeError):
            return body.decode(), False
    return base64.b64encode(body).decode(), True
