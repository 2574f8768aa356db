"""Follows a Function until a goal is met, and tells of each stage on the way."""

import time
from collections.abc import Callable, Iterator

from reconciler.api.reasons import PROVEN, STALLED, Reason
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction, titled
from reconciler.client.views.progress import PREPARATIONS
from reconciler.client.waiting.goals import Goal, Outcome
from reconciler.kube.client import ApiError

SILENCE_SECONDS = 15
SILENCE = "No answer yet. Is the controller running, and does it watch this namespace?"


def wait_for(
    site: Site,
    function: StoredFunction,
    goal: Goal,
    timeout: float,
    on_stage: Callable[[float, str], None],
) -> tuple[StoredFunction, str]:
    """The Function once the goal is met, and a sentence on that. Raises ClientError if it is not.

    `on_stage` gets the seconds that have passed, and each stage once.
    """
    started = since = time.monotonic()
    shown: set[str] = set()
    last: Outcome | None = None
    changes = site.changes(function)
    while True:
        function = next(changes)
        now, outcome = time.monotonic(), goal(function)
        if outcome != last:
            last, since = outcome, now
        is_late = now - started >= timeout
        if outcome and (is_late or now - since >= outcome.after):
            break
        if is_late:
            raise ClientError(f"Gave up after {timeout:g}s. {_last_word(function)}")
        for stage in _stages(site, function, now - started):
            if stage not in shown:
                shown.add(stage)
                on_stage(now - started, stage)
    if not outcome.succeeded:
        raise ClientError(outcome.message)
    return function, outcome.message


def _stages(site: Site, function: StoredFunction, elapsed: float) -> Iterator[str]:
    ready, state = function.ready, function.rollout
    if not function.is_answered or ready.reason in (Reason.RESOLVING, "Pending"):
        if function.git and not (
            function.spec.get("suspend") or state.hold or function.is_restarting
        ):
            yield f"Resolving {function.follows}"
        if elapsed > SILENCE_SECONDS:
            yield SILENCE
    elif ready.status == "False":
        if function.condition(STALLED).status != "True":
            yield f"{ready.reason}: {ready.message}"
    elif ready.reason == Reason.PROGRESSING:
        newest = state.candidate or state.target
        if newest and newest.commit not in (None, function.commit) and not state.hold:
            yield f"Fetched {titled(newest)}"
        yield ready.message
        yield from _preparations(site, function)
    elif doubt := _doubt(function):
        yield doubt


def _preparations(site: Site, function: StoredFunction) -> Iterator[str]:
    try:
        pods = list(site.pods_of(function))
    except ApiError:
        return  # a detail, for which the user may have no right
    yield from (PREPARATIONS[pod.preparation] for pod in pods if pod.preparation)


def _doubt(function: StoredFunction) -> str:
    """Why a Function that is Ready is not proven yet."""
    proven = function.condition(PROVEN)
    return proven.message if function.ready.status == "True" and proven.status == "Unknown" else ""


def _last_word(function: StoredFunction) -> str:
    if not function.is_answered or function.ready.reason == "Pending":
        return SILENCE
    standing = f"{function.name} is at: {function.ready.reason}: {function.ready.message}"
    return "\n".join(filter(None, [standing, _doubt(function)]))
