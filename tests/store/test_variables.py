"""Pods and `gitfn run` give a handler the same variables."""

import pytest

from reconciler.api.function.variables import ignored_variables
from reconciler.api.runtimes import BUILT_IN
from reconciler.cluster.pod.runtime import built_in
from reconciler.cluster.pod.template import pod_variables
from reconciler.cluster.settings import FunctionPods
from reconciler.engine import Problem
from reconciler.local.plan import plan_of
from tests.store.harness import function_of, revision_with


@pytest.mark.parametrize(
    ("runtime", "name", "is_ignored"),
    [
        ("python312", "FUNCTION_PATH", True),
        ("python312", "HANDLER_PATH", False),
        ("python312", "PYTHONUNBUFFERED", False),
        ("nodejs22", "FUNCTION_PATH", True),
        ("nodejs22", "HANDLER_PATH", True),
        ("nodejs22", "FUNC_SIGNATURE", True),
        ("nodejs22", "FUNC_NAME", False),
    ],
)
def test_a_users_value_counts_on_both_platforms_or_gets_a_warning(runtime, name, is_ignored):
    function = function_of(runtime=runtime, signature="app", env=[{"name": name, "value": "mine"}])
    revision = revision_with({"code": ""})

    listed = pod_variables(function, revision, built_in(function, runtime, {}), FunctionPods())
    in_pods = {variable["name"]: variable["value"] for variable in listed}
    locally = plan_of(function, revision, lambda *_: None, {}).variables
    warnings = ignored_variables(function.spec, None, BUILT_IN[runtime].language)

    assert len(in_pods) == len(listed)
    for variables in (in_pods, locally):
        assert (variables[name] != "mine") is is_ignored
        assert variables["FUNC_SIGNATURE"] == "app"
    assert any(name in warning for warning in warnings) is is_ignored


@pytest.mark.parametrize("is_stored", [True, False])
def test_the_server_is_told_of_a_revision_that_an_earlier_release_stored(is_stored):
    function, revision = function_of(runtime="python312"), revision_with({"code": ""})
    if is_stored:
        revision = revision.model_copy(update={"defaults_version": None})

    listed = pod_variables(function, revision, built_in(function, "python312", {}), FunctionPods())
    locally = plan_of(function, revision, lambda *_: None, {}).variables

    for names in ([variable["name"] for variable in listed], locally):
        assert ("FUNC_FIRST_DEFAULTS" in names) is is_stored


def test_env_from_ranks_below_env_and_later_sources_win():
    secrets = {"first": {"A": b"1", "B": b"1", "FUNC_NAME": b"1"}, "second": {"A": b"2"}}
    sources = [
        {"secretRef": {"name": "first"}},
        {"secretRef": {"name": "second"}},
        {"secretRef": {"name": "second"}, "prefix": "X_"},
        {"configMapRef": {"name": "absent", "optional": True}},
    ]
    function = function_of(envFrom=sources, env=[{"name": "B", "value": "$(A)3"}])
    revision = revision_with({"code": ""})

    variables = plan_of(function, revision, lambda _, name: secrets.get(name), {}).variables

    assert [variables[name] for name in ("A", "B", "X_A", "FUNC_NAME")] == [
        "2",
        "23",
        "2",
        "orders",
    ]
    with pytest.raises(Problem, match="envFrom: the manifests have no Secret 'first'"):
        plan_of(function, revision, lambda *_: None, {})
