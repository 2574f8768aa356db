"""Shows a set's progress as it goes on."""

import time
from functools import partial
from pathlib import Path

from reconciler.cli.ancestry import descends
from reconciler.cli.output import note, say
from reconciler.cli.progress import show_stage
from reconciler.client import set_steering
from reconciler.client.errors import ClientError
from reconciler.client.set_steering import AskedOfSet
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting import goals
from reconciler.client.waiting.functions import wait_for
from reconciler.client.waiting.sets import SetGoal, all_ready, applied_for, at_commit, wait_for_set


def follow_set(
    site: Site,
    function_set: StoredSet,
    timeout: float,
    *,
    commit: str | None = None,
    quiet: bool = False,
) -> StoredSet:
    """Return the set once all its Functions are ready."""
    goal = _at(commit, all_ready)
    function_set, message = wait_for_set(site, function_set, goal, timeout, show_stage)
    if quiet:
        note(message)
    else:
        say(message, "green")
    for row in function_set.status.functions:
        if row.message:
            note(f"{row.name}: {row.message}")
    return function_set


def report_set(site: Site, asked: AskedOfSet, *, wait: bool = False, timeout: float = 0) -> None:
    function_set = asked.function_set
    say(site.outcome(f"functionset/{function_set.name} {asked.what}"))
    if wait and not site.dry_run:
        follow_set(site, function_set, timeout)
    elif function_set.is_suspended and "suspended" not in asked.what:
        remedy = site.command("resume", function_set.title)
        note(f"It is suspended, and takes no new commits until: {remedy}")


def wait_on_set(site: Site, name: str, commit: str | None, timeout: float, *, proven: bool) -> None:
    deadline = time.monotonic() + timeout
    function_set = follow_set(site, set_steering.find_set(site, name), timeout, commit=commit)
    if not proven:
        return
    # Probations run side by side, so one after another takes as long as the longest.
    for listed in set_steering.functions_of(site, function_set):
        if listed.spec.get("replicas") == 0:
            note(f"{listed.name} has no replicas, so it is not judged.")
            continue
        left = max(round(deadline - time.monotonic()), 0)
        stage = partial(_show_stage_of, listed.name)
        try:
            wait_for(site, site.function(listed.name), goals.proven(goals.settled), left, stage)
        except ClientError as error:
            raise ClientError(f"{listed.name}: {error}") from None
    say("All are proven", "green")


def once_applied(
    site: Site, function: StoredFunction, commit: str | None, timeout: float
) -> StoredFunction | None:
    """A set's Function, when the set has given it what git now says. None for any other."""
    if (function_set := set_steering.set_of(site, function)) is None:
        return None
    wait_for_set(site, function_set, _at(commit, applied_for(function.name)), timeout, show_stage)
    return site.function(function.name)


def _at(commit: str | None, goal: SetGoal) -> SetGoal:
    return at_commit(commit, goal, partial(descends, folder=Path.cwd())) if commit else goal


def _show_stage_of(name: str, elapsed: float, stage: str) -> None:
    show_stage(elapsed, f"{name}: {stage}")
