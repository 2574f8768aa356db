"""What a page may do. Each tells what was asked, then each stage, then how it ended."""

import re
import time
from typing import Annotated, Literal

from pydantic import Field

from reconciler.api.model import Json
from reconciler.client import calling, editing, set_steering, steering
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.steering import Asked, why_not_following
from reconciler.client.stored_set import StoredSet
from reconciler.client.waiting.functions import wait_for
from reconciler.client.waiting.goals import Outcome
from reconciler.client.waiting.sets import SetGoal, all_ready, applied_for, wait_for_set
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
    given: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    verb: Literal["sync", "suspend", "resume", "restart"],
) -> None:
    site = given.site.within(namespace)
    if verb == "sync" and (owner := set_steering.sync_owner(site, site.function(name))):
        _await_set(site, owner, applied_for(name), channel)
    asked = _STEERING[verb](site.unwatched, name)
    if verb == "suspend":  # a fault that it had before is not this request's outcome
        channel.send({"done": f"{name} is suspended. It keeps serving, and takes no new commits."})
    else:
        _follow(site, asked, channel)


def roll_back(given: Context, channel: Channel, namespace: Named, name: Named, to: str) -> None:
    site = given.site.within(namespace)
    _follow(site, steering.roll_back(site.unwatched, name, to), channel)


def scale(
    given: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    replicas: Annotated[int, Field(ge=0, lt=2**31)],
) -> None:
    editing.scale(given.site.within(namespace).unwatched, name, replicas)
    channel.send(
        {"done": f"{name} is set to {replicas} {'replica' if replicas == 1 else 'replicas'}."}
    )


def delete(given: Context, channel: Channel, namespace: Named, name: Named) -> None:
    outcomes = list(given.site.within(namespace).unwatched.delete_function(name))
    channel.send({"done": "\n".join(outcomes) or f"{name} was already gone."})


def create(
    given: Context,
    channel: Channel,
    namespace: Named,
    name: str,
    git: Json,
    runtime: str,
    handler: str = "",
) -> None:
    site = given.site.within(namespace)
    spec = {"runtime": runtime} | ({"handler": handler} if handler else {})
    _follow(site, editing.create_from_git(site, name, git, **spec), channel)


def save(
    given: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    version: str,
    changes: Json,
) -> None:
    site = given.site.within(namespace)
    asked = editing.save_inline(site.unwatched, name, changes, version)
    _follow(site, asked, channel, version=editing.inline_version(asked.function))


def steer_set(
    given: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    verb: Literal["sync", "suspend", "resume"],
) -> None:
    site = given.site.within(namespace)
    function_set, what = _SET_STEERING[verb](site.unwatched, name)
    if function_set.is_suspended:
        channel.send({"done": f"{function_set.title} is suspended, and takes no new commits."})
    else:
        channel.send({"accepted": f"{function_set.title} {what}"})
        channel.send({"done": _await_set(site, function_set, all_ready, channel)})


def call(
    given: Context,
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
        given.site.within(namespace),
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


def _follow(site: Site, asked: Asked, channel: Channel, **more: str) -> None:
    channel.send({"accepted": f"{asked.function.name} {asked.what}", **more})
    function, outcome = wait_for(
        site,
        asked.function,
        lambda function: asked.goal(function) if channel.is_open else _NOBODY_WAITS,
        WAIT_SECONDS,
        lambda _, stage: channel.send({"stage": stage}),
    )
    channel.send({"done": "\n".join(filter(None, [outcome, why_not_following(site, function)]))})


def _await_set(site: Site, function_set: StoredSet, goal: SetGoal, channel: Channel) -> str:
    return wait_for_set(
        site,
        function_set,
        lambda function_set: goal(function_set) if channel.is_open else _NOBODY_WAITS,
        WAIT_SECONDS,
        lambda _, stage: channel.send({"stage": stage}),
    )[1]
