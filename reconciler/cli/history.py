"""`gitfn history`: what changed, who changed it, and what came of it."""

import click

from reconciler.api.function.phases import TimelineEntry
from reconciler.api.printable import printable
from reconciler.api.sets.listed import listed
from reconciler.cli import options
from reconciler.cli.output import Table, note, print_document
from reconciler.client.set_steering import find_set, functions_of
from reconciler.client.site import Site
from reconciler.client.views.history import function_history, set_history

_COLUMNS = ("TIME", "KIND", "REVISION", "BY")
_NAMED_FUNCTIONS = 2


@click.command("history")
@options.function_name(or_set=True)
@options.document
@options.with_site
def command(site: Site, name: str, style: str | None) -> None:
    """List the commits, edits, verdicts and rollbacks of a Function or a set/NAME, oldest first.

    An edit is shown by the names of its fields, and by the field manager that made it.
    """
    if set_name := options.set_named(name):
        function_set = find_set(site, set_name)
        members = ((each.name, each.status) for each in functions_of(site, function_set))
        lines = set_history(function_set.status.timeline, members)
        header, entries = [*_COLUMNS, "FUNCTIONS", "MESSAGE"], [it.to_json() for it in lines]
        rows = [_row(it.entry, listed(it.functions, _NAMED_FUNCTIONS), it.message) for it in lines]
    else:
        timeline = function_history(site.function(name).status)
        header, entries = [*_COLUMNS, "MESSAGE"], [entry.to_json() for entry in timeline]
        rows = [_row(entry, entry.message) for entry in timeline]
    if style:
        print_document({"name": name, "entries": entries}, style)
    elif rows:
        Table().print([header, *rows])
    else:
        note(f"{name} has no history yet. See: {site.command('describe', name)}")


def _row(entry: TimelineEntry, *more: str) -> list[str]:
    """Each on one line, so that a commit's subject cannot pass for another entry."""
    cells = entry.at, entry.kind, (entry.revision or "")[:7], entry.by or "", *more
    return [printable(cell, keep="") for cell in cells]
