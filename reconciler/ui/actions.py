"""What a page may do. Each tells what was asked, then each stage, then how it ended."""

import re
import time
from typing import Annotated, Literal

from pydantic import Field

from reconciler.api.model import Json
from reconciler.client import calling, editing, set_steering, steering
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.steering import Request, what_stays_out
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting.loop import Goal, Outcome, Stored, wait_for
from reconciler.client.waiting.set_goals import applied_for
from reconciler.ui.channel import Channel
from reconciler.ui.context import Context, Named

WAIT_SECONDS = 300.0
CALL_SECONDS = 60.0
LARGEST_REPLY_BYTES = 1 << 20

_NOBODY_WAITS = Outcome(True, "")
_STEERING = {
    "sync": steering.sync,
    "suspend": steering.suspend,
    "resume": steering.resume,
    "restart": steering.restart,
}
_SET_STEERING = {
    "sync": set_steering.sync_set,
    "suspend": set_steering.suspend_set,
    "resume": set_steering.resume_set,
}


def steer(
    context: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    verb: Literal["sync", "suspend", "resume", "restart"],
) -> None:
    site = context.site.within(namespace)
    if verb == "sync" and (owner := set_steering.sync_owner(site, site.function(name))):
        _wait(site, owner, applied_for(name), channel)
    request = _STEERING[verb](site.unwatched, name)
    if verb == "suspend":  # a fault that it had before is not this request's outcome
        channel.send({"done": f"{name} is suspended. It keeps serving, and takes no new commits."})
    else:
        _follow(site, request, channel)


def roll_back(context: Context, channel: Channel, namespace: Named, name: Named, to: str) -> None:
    site = context.site.within(namespace)
    _follow(site, steering.roll_back(site.unwatched, name, to), channel)


def scale(
    context: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    replicas: Annotated[int, Field(ge=0, lt=2**31)],
) -> None:
    editing.scale(context.site.within(namespace).unwatched, name, replicas)
    channel.send(
        {"done": f"{name} is set to {replicas} {'replica' if replicas == 1 else 'replicas'}."}
    )


def delete(context: Context, channel: Channel, namespace: Named, name: Named) -> None:
    outcomes = list(context.site.within(namespace).unwatched.delete_function(name))
    channel.send({"done": "\n".join(outcomes) or f"{name} was already gone."})


def create(
    context: Context,
    channel: Channel,
    namespace: Named,
    name: str,
    git: Json,
    runtime: str,
    handler: str = "",
) -> None:
    site = context.site.within(namespace)
    spec = {"runtime": runtime} | ({"handler": handler} if handler else {})
    _follow(site, editing.create_from_git(site, name, git, **spec), channel)


def save(
    context: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    version: str,
    changes: Json,
) -> None:
    site = context.site.within(namespace)
    request = editing.save_inline(site.unwatched, name, changes, version)
    _follow(site, request, channel, version=editing.inline_version(request.subject))


def steer_set(
    context: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    verb: Literal["sync", "suspend", "resume"],
) -> None:
    site = context.site.within(namespace)
    request = _SET_STEERING[verb](site.unwatched, name)
    if request.subject.is_suspended:
        channel.send({"done": f"{request.subject.title} is suspended, and takes no new commits."})
    else:
        _follow(site, request, channel)


def call(
    context: Context,
    namespace: Named,
    name: Named,
    method: str,
    path: str,
    headers: str,
    body: str,
) -> Json:
    """`headers` has one on each line."""
    if not re.fullmatch(calling.HTTP_TOKEN, method):
        raise ClientError("The method must be one word, such as PUT.")
    fields: dict[str, bytes] = {}
    for number, line in enumerate(headers.split("\n"), 1):
        try:
            fields.update([calling.parse_header(line.strip())] if line.strip() else [])
        except ValueError as error:
            raise ClientError(f"Line {number} of the headers {error}.") from None
    began, content, is_cut = time.monotonic(), bytearray(), False
    with calling.call(
        context.site.within(namespace),
        name,
        method=method.upper(),
        path=path,
        headers=fields,
        body=body.encode(errors="replace") or None,
        timeout=CALL_SECONDS,
    ) as reply:
        for chunk in reply.chunks:
            content += chunk
            if is_cut := (
                len(content) > LARGEST_REPLY_BYTES or time.monotonic() - began > CALL_SECONDS
            ):
                break
    return {
        "status": reply.status,
        "reason": reply.reason,
        "headers": reply.headers,
        "seconds": time.monotonic() - began,
        "size": len(content),
        "isCut": is_cut,
        "body": None if 0 in content else content[:LARGEST_REPLY_BYTES].decode(errors="replace"),
    }


def _follow(site: Site, request: Request[Stored], channel: Channel, **more: str) -> None:
    subject = request.subject
    name = subject.title if isinstance(subject, StoredSet) else subject.name
    channel.send({"accepted": f"{name} {request.what}", **more})
    channel.send({"done": _wait(site, request.subject, request.goal, channel)})


def _wait(site: Site, stored: Stored, goal: Goal[Stored], channel: Channel) -> str:
    """Send each stage, and return the words for how it ended."""
    stored, outcome = wait_for(
        site,
        stored,
        lambda now: goal(now) if channel.is_open else _NOBODY_WAITS,
        WAIT_SECONDS,
        lambda _, stage: channel.send({"stage": stage}),
    )
    return "\n".join([outcome, *what_stays_out(site, stored)])
