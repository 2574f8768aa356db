"""A member that release 0.2 stored keeps what it had, until a commit changes its folder."""

import json

from gitsync import Source
from reconciler.api.function.spec import parse_function
from reconciler.api.sets.membership import compact
from reconciler.engine.sets.members import Member
from reconciler.engine.sets.plan import barred_revisions
from reconciler.engine.source.git import as_granted
from tests.sets.planning import SHOP, plan, set_policy, stored
from tests.sets.shop import manifest

PUBLIC = manifest("a", routes=[{"profile": "public"}])
ADMITTED = plan({"a": PUBLIC}, {}, set_policy(allowed={"profiles": ["*"]}), commit="old").wanted[
    "a"
]
FIRST = ADMITTED.edited(defaults_version=None)


def as_stored_by_0_2(**revision):
    function = stored(FIRST)
    function["spec"]["rollout"] = {"maxErrorPercent": 50}
    kept = {"digest": "d", "origin": "o", "manifest": FIRST.manifest, **revision}
    return function | {"status": {"history": [kept]}}


def test_it_is_neither_refused_nor_written_nor_taken_for_edited():
    member = Member.of(as_stored_by_0_2(), SHOP)

    result = plan({"a": PUBLIC}, {"a": member})

    assert (result.wanted, result.refusals, result.notes) == ({"a": FIRST}, [], {})
    assert member.is_intact


def test_an_edit_of_its_error_limit_is_still_one():
    function = as_stored_by_0_2()
    function["spec"]["rollout"]["maxErrorPercent"] = 100
    assert Member.of(function, SHOP).is_edited


def test_its_next_commit_needs_the_profile_allowed():
    found = {"a": Member.of(as_stored_by_0_2(), SHOP)}

    result = plan({"a": PUBLIC}, found, files="changed")

    assert result.wanted == {"a": FIRST}
    assert "'public' is not in the set's allowed.profiles" in result.refusals[0].message


def test_only_a_later_revision_is_barred_for_its_profile():
    def barred(**revision):
        return barred_revisions(SHOP, ADMITTED, Member.of(as_stored_by_0_2(**revision), SHOP))

    with_secret = json.loads(FIRST.manifest) | {"envFrom": [{"secretRef": {"name": "db"}}]}
    assert barred() == {}
    assert "allowed.profiles" in barred(defaultsVersion=2)["d"]
    assert "allowed.secrets" in barred(manifest=compact(with_secret))["d"]


def test_its_submodules_are_limited_from_its_next_commit():
    def grant(membership):
        return as_granted(Source("url"), parse_function(stored(membership))).submodules

    policy = set_policy(allowed={"profiles": ["*"], "submodules": ["shop/lib"]})
    found = {"a": Member.of(as_stored_by_0_2(), policy)}

    assert grant(plan({"a": PUBLIC}, found, policy).wanted["a"]) is None
    assert grant(plan({"a": PUBLIC}, found, policy, files="new").wanted["a"]).patterns == (
        "shop/lib",
    )
