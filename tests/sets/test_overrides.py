"""Who changed a member's overrides, and what a revision runs under earlier ones."""

from dataclasses import replace

from reconciler.api.function.revision import Revision
from reconciler.api.function.spec import parse_function
from reconciler.engine.sets.member_specs import as_run
from reconciler.engine.sets.members import Member
from reconciler.engine.sets.policy import OverrideManagers
from tests.sets.planning import plan, set_policy, stored
from tests.sets.shop import manifest

FOLDERS = {f"fn/{name}": manifest(name) for name in "ab"}


def rate(value):
    return {"env": [{"name": "RATE", "value": value}]}


def policy_by(manager, **rates):
    overrides = [{"name": name, "spec": rate(value)} for name, value in rates.items()]
    return replace(set_policy(overrides=overrides), managers=OverrideManagers(manager))


def members(policy, found=None):
    wanted = plan(FOLDERS, found or {}, policy).wanted
    return {name: Member.of(stored(each, policy), policy) for name, each in wanted.items()}


def test_only_a_change_of_its_own_overrides_gives_a_member_a_new_manager():
    first = members(policy_by("helm", a="1", b="1"))
    second = members(policy_by("kubectl-edit", a="1", b="2"), first)

    assert second["a"].membership == first["a"].membership
    assert [it.membership.overridden_by for it in second.values()] == ["helm", "kubectl-edit"]


def test_a_revision_runs_its_own_manifest_under_the_overrides_that_are_given():
    function = parse_function(stored(members(policy_by("helm", a="2"))["a"].membership))
    function = function.edited(spec=function.spec.edited(replicas=7))
    older = Revision(digest="d", origin="o", manifest='{"runtime":"python313"}')

    spec = as_run(function, older, [rate("1")]).spec

    assert (spec.runtime, spec.env[0].value, spec.replicas) == ("python313", "1", 7)
    assert not as_run(function, None, []).spec.env
    assert as_run(function, None, [rate("2")]) is function
