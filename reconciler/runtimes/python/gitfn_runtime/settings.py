"""The environment variables that configure the server."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_MIB = 1024 * 1024
_SIGNATURES = ("event", "http", "app", "fission", "lambda")


class BadSetting(Exception):
    """A variable holds a value that the server cannot use."""


class NamedApplication(NamedTuple):
    """The application that a project names itself, as in its Procfile."""

    folder: str  # relative to the source
    module: str
    name: str
    is_factory: bool


class Settings(NamedTuple):
    name: str | None
    namespace: str | None
    runtime: str
    has_new_contract: bool  # Kyma's, since python314
    signature: str | None
    source: Path
    module: str
    function: str
    application: NamedApplication | None  # served if there is no handler
    host: str | None
    port: int
    is_behind_gateway: bool  # on a laptop, where a prefix of the path names the Function
    gateway_key: str
    forwarded_allow_ips: str | None
    trusted_headers: frozenset[bytes]
    has_first_defaults: bool  # a revision that 0.2 or earlier stored, which is served as it was
    keeps_asyncio_loop: bool  # for an ASGI application, in place of uvloop
    threads: int
    lambda_concurrency: int
    most_calls: int
    timeout: float
    load_timeout: float
    drain_delay: float
    body_limit: int
    limits_every_event_body: bool  # FUNC_MEMFILE_MAX alone limits only what is parsed
    memory_limit: str | None
    access_log: bool
    publisher: str
    trace_collector: str


def read_settings(variables: Mapping[str, str]) -> Settings:
    # A Service called `server` makes Kubernetes set SERVER_PORT to its address.
    environ = {name: text for name, text in variables.items() if not text.startswith("tcp://")}
    runtime = environ.get("FUNC_RUNTIME") or "python312"
    has_new_contract = runtime == "python314"

    def newer(name: str, older: str) -> str:
        return name if has_new_contract and environ.get(name) else older

    def number(name: str, default: int, *, least: float = 0, most: float = math.inf) -> float:
        text = environ.get(name) or str(default)
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and least <= value <= most):
            bounds = f"{least} or more" if most == math.inf else f"{least} to {most}"
            raise BadSetting(f"{name} must be a number, {bounds}; unset it to get {default}")
        return value

    signature = environ.get("FUNC_SIGNATURE") or None
    if signature not in (None, *_SIGNATURES):
        raise BadSetting(f"FUNC_SIGNATURE must be one of {', '.join(_SIGNATURES)}, or unset")
    event_loop = environ.get("FUNC_EVENT_LOOP") or None
    if event_loop not in (None, "asyncio"):
        raise BadSetting("FUNC_EVENT_LOOP must be asyncio, or unset")
    trusted = environ.get("FUNC_TRUSTED_HEADERS", "").lower().replace(",", " ").split()
    if not {"x-forwarded-host", "x-forwarded-prefix"}.issuperset(trusted):
        raise BadSetting(
            "FUNC_TRUSTED_HEADERS may name only X-Forwarded-Host and X-Forwarded-Prefix"
        )
    if in_mib := bool(environ.get("FUNC_BODY_MB_LIMIT")):
        body_limit = number("FUNC_BODY_MB_LIMIT", 100, least=0.001) * _MIB
    else:
        body_limit = number("FUNC_MEMFILE_MAX", 100 * _MIB, least=1)
    # Where the platform has chosen the folder, the address or the port, that stands.
    source = environ.get("FUNCTION_PATH") or environ.get(newer("HANDLER_PATH", ""))
    port = "FUNC_PORT" if environ.get("FUNC_PORT") else newer("SERVER_PORT", "FUNC_PORT")

    return Settings(
        name=environ.get("FUNC_NAME"),
        namespace=environ.get("SERVICE_NAMESPACE"),
        runtime=runtime,
        has_new_contract=has_new_contract,
        signature=signature,
        source=Path(source or "/kubeless").resolve(),
        module=(environ.get(newer("HANDLER_MOD_NAME", "MOD_NAME")) or "handler").replace("/", "."),
        function=environ.get(newer("HANDLER_FUNC_NAME", "FUNC_HANDLER")) or "main",
        application=_read_application(environ.get("FUNC_APPLICATION")),
        host=environ.get("FUNC_HOST") or environ.get(newer("SERVER_HOST", "")),
        port=int(number(port, 8080, most=65535)),
        is_behind_gateway=bool(environ.get("FUNC_BEHIND_GATEWAY")),
        gateway_key=environ.get("FUNC_GATEWAY_KEY", ""),
        forwarded_allow_ips=environ.get("FORWARDED_ALLOW_IPS"),
        trusted_headers=frozenset(map(str.encode, trusted)),
        has_first_defaults=bool(environ.get("FUNC_FIRST_DEFAULTS")),
        keeps_asyncio_loop=bool(event_loop),
        threads=int(number(newer("SERVER_NUMTHREADS", "CHERRYPY_NUMTHREADS"), 50, least=1)),
        lambda_concurrency=int(number("FUNC_LAMBDA_CONCURRENCY", 1)) or 1,
        most_calls=int(number("FUNC_MAX_CALLS", 1000, least=1)),
        timeout=number("FUNC_TIMEOUT", 180, most=2_000_000),
        load_timeout=number("FUNC_LOAD_TIMEOUT", 280, most=2_000_000),
        drain_delay=number("FUNC_DRAIN_DELAY", 2, most=3600),
        body_limit=int(body_limit),
        limits_every_event_body=in_mib,
        memory_limit=environ.get("FUNC_MEMORY_LIMIT"),
        access_log=bool(
            environ.get(newer("SERVER_INTERNAL_LOGGER", "KYMA_INTERNAL_LOGGER_ENABLED"))
        ),
        publisher=environ.get("PUBLISHER_PROXY_ADDRESS", ""),
        trace_collector=environ.get("TRACE_COLLECTOR_ENDPOINT", ""),
    )


def _read_application(text: str | None) -> NamedApplication | None:
    if not text:
        return None
    parts = re.fullmatch(r"(?:([^/].*)/)?(\w[\w.-]*):(\w[\w.]*)(\(\))?", text)
    if not parts or ".." in text.split("/"):
        raise BadSetting(
            "FUNC_APPLICATION must be [folder/]module:name or [folder/]module:factory(), "
            "with a folder inside the source"
        )
    return NamedApplication(parts[1] or "", parts[2], parts[3], is_factory=bool(parts[4]))
