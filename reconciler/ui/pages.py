"""All that the page of one Function or one set shows. No value of a variable is among it."""

from collections.abc import Callable, Iterable, Iterator
from http import HTTPStatus
from typing import Any

from reconciler.api.function.revision import Revision
from reconciler.api.function.status import Condition
from reconciler.api.model import Json
from reconciler.api.reasons import CONFIGURATION_READY, READY, STALLED
from reconciler.api.sets.status import parse_set_status
from reconciler.client.details import revisions_of
from reconciler.client.remedies import remedy_for
from reconciler.client.revision_files import place_in
from reconciler.client.site import Site
from reconciler.client.steering import previous_revision
from reconciler.client.stored_function import StoredFunction
from reconciler.client.views.configuration import configuration_of
from reconciler.client.views.progress import progress_of
from reconciler.client.views.summaries import problem_of, set_summary_of, summary_of
from reconciler.kube.client import ApiError

_RECENT_EVENTS = 100


def function_page(site: Site, function: StoredFunction) -> Json:
    pods = _unless_refused(lambda: site.pods_of(function))
    state, configuration = function.rollout, function.condition(CONFIGURATION_READY)
    latest = state.failed.revision if state.failed else state.latest
    previous = previous_revision(function)
    return summary_of(function) | {
        "address": site.address_of(function),
        "replicas": function.spec.get("replicas", 1),
        "isSuspended": bool(function.spec.get("suspend")),
        "isHeld": bool(state.hold),
        "isInline": bool(function.inline),
        "previous": previous and previous.id,
        "latest": _revision(latest) if latest and _is_tip(latest, function) else None,
        "progress": [step._asdict() for step in progress_of(function, pods or ())],
        "problem": _problem(site, function),
        "warning": configuration.message if configuration.message.startswith("Warning") else None,
        "details": list(configuration_of(site, function)),
        "conditions": [each.to_json() for each in function.status.conditions],
        "history": [
            _revision(each.revision) | {"state": each.state, "isUnproven": each.is_unproven}
            for each in revisions_of(function)
        ],
        "pods": _as_json(pods),
        "schedules": _as_json(_unless_refused(lambda: site.schedules_of(function))),
        "triggers": list(_triggers(function)),
        "events": _events(site, function.body),
    }


def set_page(site: Site, body: Json) -> Json:
    status, spec, name = parse_set_status(body), body.get("spec", {}), body["metadata"]["name"]
    ready, problem = status.condition(READY), None
    if ready and ready.status == "False":
        problem = _explained(site, f"set/{name}", ready, status.condition(STALLED))
    previews = spec.get("previews")
    return set_summary_of(body) | {
        "isSuspended": bool(spec.get("suspend")),
        "paths": spec.get("paths", []),
        "prunes": spec.get("prune", True),
        "previewLabel": previews.get("label", "preview") if previews else None,
        "problem": problem,
        "members": [each.to_json() for each in status.functions],
        "requests": status.to_json().get("previews", []),
        "conditions": [each.to_json() for each in status.conditions],
        "events": _events(site, body),
    }


def _is_tip(revision: Revision, function: StoredFunction) -> bool:
    return function.latest_commit in (None, revision.commit) or revision.commit is None


def _revision(revision: Revision) -> Json:
    return {
        "id": revision.id,
        "isCommit": revision.commit is not None,
        "subject": revision.subject or revision.image,
        "servedAt": revision.served_at,
        "signer": revision.signer,
        "hasFiles": revision.bundle is not None,
    }


def _problem(site: Site, function: StoredFunction) -> Json | None:
    if (problem := problem_of(function)) is None:
        return None
    state = function.rollout
    blamed = state.failed.revision if state.failed else state.newest
    is_about_source = function.condition(CONFIGURATION_READY).status == "False"
    place = None if is_about_source else place_in(problem.message)
    return _explained(site, function.name, problem, function.status.condition(STALLED)) | {
        "place": blamed and place and {"revision": blamed.id, "path": place[0], "line": place[1]}
    }


def _explained(site: Site, name: str, problem: Condition, stalled: Condition | None) -> Json:
    return {
        "reason": problem.reason,
        "message": problem.message,
        "since": problem.last_transition_time,
        "isStalled": stalled is not None and stalled.status == "True",
        "remedy": remedy_for(problem.reason, site, name),
    }


def _triggers(function: StoredFunction) -> Iterator[Json]:
    statuses = {each.name: each.to_json() for each in function.status.triggers or ()}
    for trigger in function.spec.get("triggers", []):
        kafka = trigger.get("kafka", {})
        source = {"topic": kafka.get("topic"), "deadLetterTopic": kafka.get("deadLetterTopic")}
        yield {"name": trigger["name"], **source, **statuses.get(trigger["name"], {})}


def _events(site: Site, body: Json) -> list[Json] | None:
    return _as_json(_unless_refused(lambda: site.events_of(body)[::-1][:_RECENT_EVENTS]))


def _unless_refused(read: Callable[[], Iterable[Any]]) -> list[Any] | None:
    try:
        return list(read())
    except ApiError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        return None


def _as_json(details: list[Any] | None) -> list[Json] | None:
    return None if details is None else [each._asdict() for each in details]
