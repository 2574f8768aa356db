"""`gitfn describe`: all that is known about one Function."""

from collections.abc import Iterator

import click

from reconciler.api.printable import printable
from reconciler.cli import options
from reconciler.cli.output import (
    Row,
    Section,
    age,
    conditions_section,
    events_section,
    print_description,
    say,
)
from reconciler.cli.sets.set_display import describe_set
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction
from reconciler.client.views.configuration import configuration_of
from reconciler.client.views.failed_output import essential_lines
from reconciler.client.views.revisions import edit_line, state_of
from reconciler.kube.client import ApiError


@click.command("describe")
@options.function_name(or_set=True)
@options.with_site
def command(site: Site, name: str) -> None:
    """Show a Function's source, conditions, history, pods, schedules and recent Events.

    With set/NAME, show a set and how each of its Functions is doing.
    """
    if set_name := options.set_named(name):
        describe_set(site, set_name)
        return
    function = site.function(name)
    print_description(
        configuration_of(site, function),
        conditions_section(function.status.conditions),
        Section(
            "History", ("REVISION", "STATE", "PHASE", "AGE", "AUTHOR", "CHANGE"), _history(function)
        ),
        Section("Pods", ("NAME", "STATE", "COMMIT", "RESTARTS", "AGE"), _pods(site, function)),
        Section(
            "Schedules",
            ("NAME", "CRON", "TIME ZONE", "LAST CALL", "RESULT"),
            _schedules(site, function),
        ),
        Section("Triggers", ("NAME", "TOPIC", "READY", "REASON", "MESSAGE"), _triggers(function)),
        events_section(site, function.body),
    )
    _print_failed_output(site, function)


def _print_failed_output(site: Site, function: StoredFunction) -> None:
    try:
        output = site.failed_output(function)
    except ApiError as error:
        if not error.is_refusal:
            raise
        say("\nLast output: it is in a Secret, which you may not read")
        return
    if output:
        title = f"Last output of the failed pod, of {output.revision[:7]}, {age(output.at)} ago:"
        click.secho(f"\n{printable(title)}", bold=True)
        lines = essential_lines(output.text)
        if lines != output.text.splitlines():
            lines.append(f"For the whole output: {site.command('logs', function.name)}")
        say("\n".join(f"  {line}" for line in lines or ["(none)"]))


def _history(function: StoredFunction) -> Iterator[Row]:
    for revision in function.status.revisions:
        is_edit_only = revision.change == "settings"
        author, subject = ("", "") if is_edit_only else (revision.author, revision.subject)
        change = "; ".join(filter(None, [subject or revision.image, edit_line(revision)]))
        state, served = state_of(revision), age(revision.served_at)
        yield revision.id[:7], state, revision.phase, served, author or "", change


def _pods(site: Site, function: StoredFunction) -> Iterator[Row]:
    for pod in site.pods_of(function):
        yield pod.name, pod.state, pod.commit[:7], str(pod.restarts), age(pod.created_at)


def _schedules(site: Site, function: StoredFunction) -> Iterator[Row]:
    for each in site.schedules_of(function):
        when = f"{age(each.last_call_at)} ago" if each.last_call_at else "never"
        yield each.name, each.cron, each.time_zone, when, each.result


def _triggers(function: StoredFunction) -> Iterator[Row]:
    known = {each.name: each for each in function.status.triggers or ()}
    for trigger in function.spec.get("triggers", []):
        each = known.get(trigger["name"])
        state = (each.ready, each.reason, each.message) if each else ("Unknown", "", "")
        yield trigger["name"], trigger["kafka"]["topic"], *state
