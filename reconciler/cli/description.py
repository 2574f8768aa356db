"""The layout that `describe` gives to a Function and to a set."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import click

from reconciler.api.function.status import Condition
from reconciler.api.model import Json
from reconciler.cli.output import Row, Table, age, say
from reconciler.client.site import Site
from reconciler.kube.client import ApiError

_RECENT_EVENTS = 15


class Section(NamedTuple):
    title: str
    header: Row
    rows: Iterator[Row]
    """Read as they are printed, so that a refusal costs only this section."""


def print_description(facts: Iterable[tuple[str, str | None]], *sections: Section) -> None:
    Table().print((f"{label}:", value) for label, value in facts if value)
    for title, header, unread in sections:
        try:
            rows = list(unread)
        except ApiError as error:
            if not error.is_refusal:
                raise
            say(f"\n{title}: you may not list them")
            continue
        if rows:
            click.secho(f"\n{title}:", bold=True)
            Table("  ").print([header, *rows])


def conditions_section(conditions: Iterable[Condition]) -> Section:
    rows = (
        (it.type, it.status, it.reason, age(it.last_transition_time), it.message)
        for it in conditions
    )
    return Section("Conditions", ("TYPE", "STATUS", "REASON", "AGE", "MESSAGE"), rows)


def events_section(site: Site, body: Json) -> Section:
    def rows() -> Iterator[Row]:
        for event in site.events_of(body)[-_RECENT_EVENTS:]:
            yield age(event.at), event.type, event.reason, event.message

    return Section("Events", ("AGE", "TYPE", "REASON", "MESSAGE"), rows())
