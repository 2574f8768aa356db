"""What can be asked of a Function. Each request comes back with the goal that fulfils it."""

from typing import Generic, NamedTuple

from reconciler.api.function import annotations
from reconciler.api.function.revision import Revision
from reconciler.client.errors import ClientError
from reconciler.client.site import Site, request_token
from reconciler.client.stored_function import StoredFunction, titled
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting import goals
from reconciler.client.waiting.loop import Goal, Stored


class Request(NamedTuple, Generic[Stored]):
    """What was asked of a Function or a set, and how to tell that it is done."""

    subject: Stored
    what: str
    """To follow the subject's name: "resumed"."""
    goal: Goal[Stored]


def sync(site: Site, name: str) -> Request[StoredFunction]:
    site.function(name)
    requests = {annotations.SYNC_REQUESTED_AT: request_token()}
    return Request(site.ask(name, requests), "asked to sync", goals.settled)


def suspend(site: Site, name: str) -> Request[StoredFunction]:
    if (function := site.function(name)).spec.get("suspend"):
        return Request(function, "is already suspended", goals.settled)
    return Request(site.ask(name, {}, suspend=True), "suspended", goals.settled)


def resume(site: Site, name: str) -> Request[StoredFunction]:
    site.function(name)
    keys = (annotations.RESUME_REQUESTED_AT, annotations.SYNC_REQUESTED_AT)
    return Request(
        site.ask(name, dict.fromkeys(keys, request_token()), suspend=None), "resumed", goals.settled
    )


def restart(site: Site, name: str) -> Request[StoredFunction]:
    function = site.function(name)
    if function.is_observed and function.rollout.target is None:
        describe = site.command("describe", name)
        raise ClientError(f"{name} has no revision to restart. See: {describe}")
    request = request_token()
    function = site.ask(name, {annotations.RESTART_REQUESTED_AT: request})
    return Request(function, "restarting", goals.restarted)


def roll_back(site: Site, name: str, to: str | None = None) -> Request[StoredFunction]:
    """`to` is the start of a kept revision's id. Without it, go to the last with other files."""
    function = site.function(name)
    history = function.status.history
    named = {kept.id: kept for kept in history if to and kept.id.startswith(to.lower())}
    revision = next(iter(named.values())) if len(named) == 1 else None
    if to is None:
        revision = previous_revision(function)
    if revision is None:
        problem = "has no earlier revision with other files"
        if to is not None:
            problem = f"does not keep exactly one revision that starts with {to!r}"
        kept = "".join(f"\n  {each.id[:7]}  {each.subject or each.image or ''}" for each in history)
        raise ClientError(f"{name} {problem}. It keeps:{kept or ' none yet'}")
    request = f"{revision.id}@{request_token()}"
    return Request(
        site.ask(name, {annotations.ROLLBACK_TO: request}),
        f"rolling back to {titled(revision)}",
        goals.rolled_back(revision, request),
    )


def why_not_following(site: Site, stored: StoredFunction | StoredSet) -> str | None:
    """Say why it does not follow its source, if it does not."""
    remedy = site.command("resume", stored.title if isinstance(stored, StoredSet) else stored.name)
    if stored.spec.get("suspend"):
        return f"It is suspended, and takes no new commits until: {remedy}"
    if isinstance(stored, StoredFunction) and stored.rollout.hold:
        return f"It stays rolled back until its files change, or until: {remedy}"
    return None


def previous_revision(function: StoredFunction) -> Revision | None:
    """A second rollback goes further back, not to the revision that the first one fled from."""
    state, history = function.rollout, function.status.history
    digests = [kept.digest for kept in history]
    start = digests.index(state.hold) if state.hold in digests else 0
    unwanted = (state.hold, state.target and state.target.digest)
    return next((kept for kept in history[start:] if kept.digest not in unwanted), None)
