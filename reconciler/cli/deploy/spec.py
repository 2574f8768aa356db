"""A spec with the flags laid over it. Every function here is pure."""

import shlex
from collections.abc import Callable, Iterable

import click

from reconciler.api.model import Json
from reconciler.cli.deploy.flags import Assignment, Flags
from reconciler.cli.deploy.kafka_flags import with_trigger


def given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def with_settings(spec: Json, flags: Flags) -> Json:
    """All but the source."""
    spec = spec | given(runtime=flags.runtime, handler=flags.handler, replicas=flags.replicas)
    spec |= given(signature=flags.signature)
    spec = _with_words(_with_words(spec, "build", flags.build), "command", flags.command)
    if flags.profile:
        resources = spec.get("resourceConfiguration", {})
        spec["resourceConfiguration"] = resources | {"function": {"profile": flags.profile}}
    if flags.route:
        spec = _with_routes(spec, flags.route)
    spec = _edited(spec, "env", "name", flags.env, lambda _, value: {"value": value})
    spec = _edited(spec, "env", "name", flags.secret_env, lambda _, value: _from_secret(value))
    spec = _edited(spec, "secretMounts", "secretName", flags.mount, lambda _, to: {"mountPath": to})
    kafka = given(
        brokers=[each for text in flags.kafka_brokers for each in text.split(",")] or None,
        secretName=flags.kafka_secret,
        startAt=flags.kafka_start_at,
        retries=flags.kafka_retries,
        deadLetterTopic=flags.kafka_dead_letter,
    )
    spec = with_trigger(spec, flags.kafka_topic, kafka)
    return _edited(spec, "schedules", "name", flags.schedule, lambda old, at: old | {"cron": at})


def _with_words(spec: Json, field: str, line: str | None) -> Json:
    if line is None:
        return spec
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint=f"--{field}") from None
    return spec | {field: words} if words else {it: spec[it] for it in spec if it != field}


def _with_routes(spec: Json, addresses: Iterable[str]) -> Json:
    """A route that stays keeps its profile, which may be a login."""
    known = {
        (each.get("host", ""), each.get("path", "/").strip("/")): each
        for each in spec.get("routes", [])
    }
    routes = []
    for address in filter(None, addresses):
        host, _, path = address.partition("/")
        new = given(host=host or None, path=f"/{path}" if path else None)
        routes.append(known.get((host, path.strip("/")), new))
    rest = {name: value for name, value in spec.items() if name != "routes"}
    return spec | {"routes": routes} if routes else rest


def _edited(
    spec: Json,
    field: str,
    key: str,
    assignments: Iterable[Assignment],
    entry_of: Callable[[Json, str], Json],
) -> Json:
    """Entries keep their place, since a variable may refer to those before it."""
    entries: list[Json] = spec.get(field, [])
    for name, value in assignments:
        if value is None:
            entries = [each for each in entries if each[key] != name]
            continue
        if all(each[key] != name for each in entries):
            entries = [*entries, {key: name}]
        entries = [
            {key: name} | entry_of(each, value) if each[key] == name else each for each in entries
        ]
    rest = {name: value for name, value in spec.items() if name != field}
    return spec | {field: entries} if entries else rest


def _from_secret(text: str) -> Json:
    secret, _, key = text.partition("/")
    if not (secret and key):
        raise click.BadParameter("must be NAME=SECRET/KEY.", param_hint="--secret-env")
    return {"valueFrom": {"secretKeyRef": {"name": secret, "key": key}}}
