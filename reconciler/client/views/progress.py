"""How far the latest commit has come on its way from git to proven. Every function here is pure."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from reconciler.api.function.status import Failure
from reconciler.api.reasons import CONFIGURATION_READY, PROVEN, RUNNING, Reason
from reconciler.client.details import PodDetail
from reconciler.client.stored_function import StoredFunction
from reconciler.client.views.summaries import is_ahead

Progress = Literal["done", "active", "failed", "held", "waiting", "skipped"]

PREPARATIONS = {"install": "Installing dependencies", "build": "Building"}
_SOURCE, _START, _TESTS, _TRAFFIC, _PROOF = "Source", "Start", "Smoke tests", "Traffic", "Proven"


class Step(NamedTuple):
    name: str
    progress: Progress
    detail: str = ""


def progress_of(function: StoredFunction, pods: Iterable[PodDetail] = ()) -> list[Step]:
    has_tests = function.spec.get("rollout", {}).get("smokeTests")
    here = _position(function, next((it.preparation for it in pods if it.preparation), None))
    names = [_SOURCE, _START, _TESTS, _TRAFFIC, _PROOF]
    if not (has_tests or here.name == _TESTS):
        names.remove(_TESTS)
    reached = names.index(here.name)
    passed = {
        _SOURCE: _origin(function),
        _START: "The handler loaded",
        _TESTS: "All passed",
        _TRAFFIC: "It was taken back" if function.rollout.failed else "It takes every call",
    }
    return [
        *(Step(name, "done", passed[name]) for name in names[:reached]),
        here,
        *(Step(name, "waiting") for name in names[reached + 1 :]),
    ]


def _position(function: StoredFunction, preparation: str | None) -> Step:
    state, ready = function.rollout, function.ready
    if function.condition(CONFIGURATION_READY).status == "False":
        return Step(_SOURCE, "failed", ready.reason)
    if ready.reason in (Reason.RESOLVING, "Pending"):
        return Step(_SOURCE, "active", ready.message or "Waiting for the controller")
    if state.failed:
        return Step(_blamed(state.failed), "failed", state.failed.reason)
    if why := _why_held(function):
        return Step(_START, "held", why)
    if preparation and ready.status == "Unknown":
        return Step(_START, "active", PREPARATIONS[preparation])
    if state.candidate or function.condition(RUNNING).status != "True":
        if ready.status == "False":
            return Step(_START, "failed", ready.reason)
        return Step(_TESTS if state.candidate else _START, "active", ready.message)
    if ready.status == "Unknown":
        return Step(_START, "active", ready.message)
    return _proof(function)


def _proof(function: StoredFunction) -> Step:
    proven = function.condition(PROVEN)
    if proven.status == "False":
        return Step(_PROOF, "failed", proven.reason)
    if proven.reason == Reason.PROBATION_OFF:
        return Step(_PROOF, "skipped", proven.message)
    return Step(_PROOF, "done" if proven.status == "True" else "active", proven.message)


def _blamed(failed: Failure) -> str:
    if failed.took_traffic:
        return _PROOF
    return _TESTS if failed.reason == Reason.SMOKE_TEST_FAILED else _START


def _why_held(function: StoredFunction) -> str | None:
    if function.rollout.hold:
        return "Rolled back by hand"
    if function.spec.get("suspend") and (is_ahead(function) or not function.serving):
        return "Suspended"
    return "It has no replicas" if function.spec.get("replicas") == 0 else None


def _origin(function: StoredFunction) -> str:
    if not function.git:
        return "A ready image" if "image" in function.spec.get("source", {}) else "In the manifest"
    if not function.latest_commit:
        return "Its files were read"
    verb = "gave it" if function.set_name else "is at"
    return f"{function.follows} {verb} {function.latest_commit[:7]}"
