"""Results go to standard output and remarks to standard error. click drops colour when piped."""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import zip_longest

import click
import yaml

from reconciler.api.manifests.documents import is_read_as_text
from reconciler.api.model import Json
from reconciler.api.printable import printable

Row = Sequence[str]

_GAP = "   "


def say(text: str, colour: str | None = None) -> None:
    click.secho(printable(text), fg=colour)


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def warn(text: str) -> None:
    click.echo(click.style("Warning: ", fg="yellow") + printable(text), err=True)


class Table:
    """Columns keep their width from one call to the next, so that a watch stays aligned."""

    def __init__(self, indent: str = "") -> None:
        self._indent = indent
        self._widths: list[int] = []

    def print(self, rows: Iterable[Row]) -> None:
        cells = [[printable(cell) or "-" for cell in row] for row in rows]
        for row in cells:
            self._widths = list(map(max, zip_longest(self._widths, map(len, row), fillvalue=0)))
        for *first, last in cells:
            start = self._indent + "".join(
                cell.ljust(width) + _GAP for cell, width in zip(first, self._widths, strict=False)
            )
            click.echo(start + last.replace("\n", "\n" + " " * len(start)))


def print_objects(objects: Sequence[Json], style: str, *, as_list: bool = False) -> None:
    """`style` is json, yaml or name. Several objects make one List, as with kubectl."""
    if style == "name":
        for each in objects:
            say(reference_to(each))
        return
    items = [_without_managed_fields(each) for each in objects]
    is_one = len(items) == 1 and not as_list
    listed = {"apiVersion": "v1", "kind": "List", "items": items}
    print_document(items[0] if is_one else listed, style)


def print_document(document: Json, style: str) -> None:
    click.echo(
        json.dumps(document, indent=2) if style == "json" else to_yaml(document).rstrip("\n")
    )


def reference_to(obj: Json) -> str:
    return f"{obj['kind'].lower()}/{obj['metadata']['name']}"


def to_yaml(document: Json) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=2**20)


def age(timestamp: str | None, now: datetime | None = None) -> str:
    if not timestamp:
        return ""
    seconds = int(((now or datetime.now(UTC)) - datetime.fromisoformat(timestamp)).total_seconds())
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length}{unit}"
    return f"{max(seconds, 0)}s"


def _without_managed_fields(obj: Json) -> Json:
    metadata = {key: value for key, value in obj["metadata"].items() if key != "managedFields"}
    return obj | {"metadata": metadata}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = "|" if "\n" in text else None if is_read_as_text(text) else "'"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)
