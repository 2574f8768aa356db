"""Shows a rollout as it goes on."""

import click

from reconciler.api.printable import printable
from reconciler.cli.output import note, say
from reconciler.client.site import Site
from reconciler.client.steering import Asked, why_not_following
from reconciler.client.stored_function import StoredFunction
from reconciler.client.waiting.functions import wait_for
from reconciler.client.waiting.goals import Goal


def follow(
    site: Site, function: StoredFunction, goal: Goal, timeout: float, *, quiet: bool = False
) -> StoredFunction:
    """Return the Function once the goal is met. With `quiet`, standard output stays empty."""
    function, message = wait_for(site, function, goal, timeout, show_stage)
    if quiet:
        note(message)
    else:
        say(message, "green")
    if hindrance := why_not_following(site, function):
        note(hindrance)
    return function


def report(site: Site, asked: Asked, *, wait: bool = False, timeout: float = 0) -> None:
    say(site.outcome(f"function/{asked.function.name} {asked.what}"))
    if wait and not site.dry_run:
        follow(site, asked.function, asked.goal, timeout)


def show_stage(elapsed: float, stage: str) -> None:
    click.echo(f"{click.style(f'{elapsed:5.1f}s', dim=True)}  {printable(stage)}", err=True)
