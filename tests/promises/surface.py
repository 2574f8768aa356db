"""All that the manual lets users write against, as one fact to a line.

`surface.txt` holds the facts of the last release. When making a release, write it anew:

    python -m tests.promises.surface
"""

import inspect
import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import click
import yaml
from prometheus_client import REGISTRY
from pydantic import BaseModel

SNAPSHOT = Path(__file__).with_name("surface.txt")
PACKAGES = ("auth", "gitsync", "reconciler")
NEEDS = " needs "
"""Such a fact may go. It is gaining one that breaks what users wrote."""


def current():
    chart = Path(import_module("reconciler").__file__).parents[1] / "chart"
    return {
        *_command(import_module("reconciler.cli").main, "gitfn"),
        *_schema(json.loads((chart / "values.schema.json").read_text()), "chart ", None),
        *(fact for path in chart.glob("templates/crds/*.yaml") for fact in _crd(path)),
        *_metrics(),
        *_settings(import_module("reconciler.cluster.settings").ControllerSettings),
    }


def released():
    return set(SNAPSHOT.read_text().splitlines())


def breaks(before, now):
    """The facts that were lost, and the new demands on what existed."""
    lost = [fact for fact in before - now if NEEDS not in fact]
    demands = [fact for fact in now - before if NEEDS in fact and fact.split(NEEDS)[0] in before]
    return sorted(lost + demands)


def unexcused(facts, changelog):
    """Those that the changelog does not name as code. Nothing excuses a loss of stored status."""
    named = set(re.findall(r"[-\w]+", " ".join(re.findall(r"`([^`]+)`", changelog))))
    return [fact for fact in facts if _is_stored(fact) or _name_in(fact) not in named]


def _is_stored(fact):
    return bool(re.match(r"crd \w+ \.status\.(rollout|history)", fact))


def _name_in(fact):
    """The flag, field, value, metric or setting that a fact is about."""
    subject = re.split(r" (?:takes|is|has|shows|repeats|argument|VALUE)\b", fact)[0]
    return re.findall(r"[-\w]+", subject)[-1]


def _command(command, words):
    yield f"command {words}"
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        is_argument = each in arguments
        names = [f"argument {arguments.index(each) + 1}"] if is_argument else each.opts
        if each.required:
            yield f"command {words}{NEEDS}{names[-1]}"
        for name in [*names, *each.secondary_opts]:
            subject = f"command {words} {name}"
            yield subject + ("" if is_argument or each.is_flag else " VALUE")
            if each.multiple or each.nargs == -1:
                yield f"{subject} repeats"
            yield from (f"{subject} takes {value}" for value in getattr(each.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _command(command.get_command(context, name), f"{words} {name}")


def _crd(path):
    spec = yaml.safe_load(path.read_text())["spec"]
    names = spec["names"]
    for version in spec["versions"]:
        subject = f"crd {spec['group']}/{version['name']} {names['kind']}"
        yield f"{subject} is {spec['scope']}"
        yield from (f"{subject} is called {each}" for each in names.get("shortNames", ()))
        yield from (f"{subject} has /{each}" for each in version.get("subresources", ()))
        for column in version["additionalPrinterColumns"]:
            yield f"{subject} shows {column['name']}"
        yield from _schema(version["schema"]["openAPIV3Schema"], f"crd {names['kind']} ", None)


def _schema(schema, subject, root):
    root = root or schema
    if reference := schema.get("$ref"):
        schema = root["definitions"][reference.rpartition("/")[2]]
    name = subject.rstrip()
    kinds = schema.get("type", [])
    yield name
    yield from (f"{name} takes {kind}" for kind in ([kinds] if isinstance(kinds, str) else kinds))
    yield from (f"{name} takes {value!r}" for value in schema.get("enum", ()))
    yield from (f"{name}{NEEDS}{field}" for field in schema.get("required", ()))
    for field, inner in schema.get("properties", {}).items():
        yield from _schema(inner, f"{subject}.{field}", root)
    for keyword, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(inner := schema.get(keyword), dict):
            yield from _schema(inner, subject + step, root)


def _metrics():
    for name in PACKAGES:
        for found in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            if not found.name.startswith("reconciler.runtimes."):
                import_module(found.name)
    # A labelled metric has no samples until it is used, so only its collector knows the labels.
    for collector in REGISTRY._collector_to_names:
        for family in collector.collect():
            if family.name.startswith("gitfn_"):
                labels = getattr(collector, "_labelnames", None) or getattr(
                    family, "_labelnames", ()
                )
                yield f"metric {family.name} is a {family.type} by ({', '.join(labels)})"


def _settings(model, prefix="GITFN_"):
    for name, field in model.model_fields.items():
        yield f"setting {prefix}{name.upper()}"
        if inspect.isclass(field.annotation) and issubclass(field.annotation, BaseModel):
            yield from _settings(field.annotation, f"{prefix}{name.upper()}__")


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{fact}\n" for fact in sorted(current())))
