"""What can be asked of a Function. Each request comes back with the goal that fulfils it."""

from typing import NamedTuple

from reconciler.api.function import annotations
from reconciler.api.function.revision import Revision
from reconciler.client.errors import ClientError
from reconciler.client.site import Site, request_token
from reconciler.client.stored_function import StoredFunction, titled
from reconciler.client.waiting import goals
from reconciler.engine.rollout.targets import find_revision


class Asked(NamedTuple):
    function: StoredFunction
    what: str
    """To follow the Function's name: "resumed"."""
    goal: goals.Goal = goals.settled


def sync(site: Site, name: str) -> Asked:
    site.function(name)
    requests = {annotations.SYNC_REQUESTED_AT: request_token()}
    return Asked(site.ask(name, requests), "asked to sync")


def suspend(site: Site, name: str) -> Asked:
    if (function := site.function(name)).spec.get("suspend"):
        return Asked(function, "is already suspended")
    return Asked(site.ask(name, {}, suspend=True), "suspended")


def resume(site: Site, name: str) -> Asked:
    site.function(name)
    keys = (annotations.RESUME_REQUESTED_AT, annotations.SYNC_REQUESTED_AT)
    return Asked(site.ask(name, dict.fromkeys(keys, request_token()), suspend=None), "resumed")


def restart(site: Site, name: str) -> Asked:
    function = site.function(name)
    if function.is_observed and function.rollout.target is None:
        describe = site.command("describe", name)
        raise ClientError(f"{name} has no revision to restart. See: {describe}")
    request = request_token()
    function = site.ask(name, {annotations.RESTART_REQUESTED_AT: request})
    return Asked(function, "restarting", goals.restarted)


def roll_back(site: Site, name: str, to: str | None = None) -> Asked:
    """`to` is the start of a kept revision's id. Without it, go to the last with other files."""
    function = site.function(name)
    history = function.status.history
    revision = previous_revision(function) if to is None else find_revision(history, to)
    if revision is None:
        problem = "has no earlier revision with other files"
        if to is not None:
            problem = f"does not keep exactly one revision that starts with {to!r}"
        kept = "".join(f"\n  {each.id[:7]}  {each.subject or each.image or ''}" for each in history)
        raise ClientError(f"{name} {problem}. It keeps:{kept or ' none yet'}")
    request = f"{revision.id}@{request_token()}"
    return Asked(
        site.ask(name, {annotations.ROLLBACK_TO: request}),
        f"rolling back to {titled(revision)}",
        goals.rolled_back(revision, request),
    )


def why_not_following(site: Site, function: StoredFunction) -> str | None:
    remedy = site.command("resume", function.name)
    if function.spec.get("suspend"):
        return f"It is suspended, and takes no new commits until: {remedy}"
    if function.rollout.hold:
        return f"It stays rolled back until its files change, or until: {remedy}"
    return None


def previous_revision(function: StoredFunction) -> Revision | None:
    """A second rollback goes further back, not to the revision that the first one fled from."""
    state, history = function.rollout, function.status.history
    digests = [kept.digest for kept in history]
    start = digests.index(state.hold) if state.hold in digests else 0
    unwanted = (state.hold, state.target and state.target.digest)
    return next((kept for kept in history[start:] if kept.digest not in unwanted), None)
