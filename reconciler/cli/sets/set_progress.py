"""Waits for a set, or for what it gives one of its Functions."""

import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from reconciler.cli.ancestry import descends
from reconciler.cli.output import follow, note, say, show_stage
from reconciler.client import set_steering
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.steering import Request
from reconciler.client.stored_function import StoredFunction
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting import goals
from reconciler.client.waiting.loop import Goal, wait_for
from reconciler.client.waiting.set_goals import all_ready, applied_for, at_commit


def wait_on_set(site: Site, name: str, commit: str | None, timeout: float, *, proven: bool) -> None:
    deadline = time.monotonic() + timeout
    function_set = follow(site, set_steering.find_set(site, name), _at(commit, all_ready), timeout)
    if not proven:
        return
    for member in set_steering.functions_of(site, function_set):
        if member.spec.get("replicas") == 0:
            note(f"{member.name} has no replicas, so it is not judged.")
        else:
            _wait_for_member(site, member.name, goals.proven(goals.settled), deadline)
    say("All are proven", "green")


def wait_for_members(
    site: Site, requests: Iterable[Request[StoredFunction]], timeout: float
) -> list[str]:
    """Say how each request ends. Returns the messages of those that failed."""
    deadline, failures = time.monotonic() + timeout, []
    for request in requests:
        try:
            say(_wait_for_member(site, request.subject.name, request.goal, deadline), "green")
        except ClientError as error:
            failures.append(str(error))
    return failures


def _wait_for_member(site: Site, name: str, goal: Goal[StoredFunction], deadline: float) -> str:
    """Members roll side by side, so to wait for one after another takes as long as the slowest."""
    left = max(round(deadline - time.monotonic()), 0)
    try:
        return wait_for(site, site.function(name), goal, left, partial(_show_stage_of, name))[1]
    except ClientError as error:
        raise ClientError(f"{name}: {error}") from None


def once_applied(
    site: Site, function: StoredFunction, commit: str | None, timeout: float
) -> StoredFunction | None:
    """A set's Function, when the set has given it what git now says. None for any other."""
    if (function_set := set_steering.set_of(site, function)) is None:
        return None
    wait_for(site, function_set, _at(commit, applied_for(function.name)), timeout, show_stage)
    return site.function(function.name)


def _at(commit: str | None, goal: Goal[StoredSet]) -> Goal[StoredSet]:
    return at_commit(commit, goal, partial(descends, folder=Path.cwd())) if commit else goal


def _show_stage_of(name: str, elapsed: float, stage: str) -> None:
    show_stage(elapsed, f"{name}: {stage}")
