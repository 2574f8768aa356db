"""Which Functions a commit creates, updates and deletes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reconciler.api.function.status import NewerFormat
from reconciler.api.sets.membership import MEMBERSHIP, read_membership
from reconciler.engine.sets.member_specs import spec_of
from reconciler.engine.sets.members import Member
from reconciler.engine.sets.plan import plan_of
from tests.sets import planning
from tests.sets.planning import SHOP, declaration, set_policy, stored
from tests.sets.shop import manifest

A, B, C = (manifest(name) for name in "abc")
UNREADABLE = "metadata: ["
FORMAT_1 = (
    '{"files":"f","formatVersion":1,"manifest":"{\\"runtime\\":\\"python312\\"}","name":"a",'
    '"overrides":[{"replicas":2}],"repository":{"baseDir":"fn/a","reference":"c0ffee","url":"u"},'
    '"setName":"shop"}'
)


def plan(folders, found=None, **options):
    return planning.plan(folders, EXISTING if found is None else found, **options)


FIRST = plan({"fn/a": A, "fn/b": B}, {}, commit="old").wanted
EXISTING = {name: Member.of(stored(each), SHOP) for name, each in FIRST.items()}


def commits(result):
    return {name: each.commit for name, each in result.wanted.items()}


def test_only_what_changed_moves_to_the_new_commit():
    result = plan({"fn/a": A, "fn/b": manifest("b", replicas=2), "fn/c": C})
    assert commits(result) == {"a": "old", "b": "new", "c": "new"}
    assert result.wanted["a"] == FIRST["a"]


@pytest.mark.parametrize(
    "folders",
    [
        {"fn/b": UNREADABLE},
        {"fn/b": manifest("c", typo=1)},
        {"moved": UNREADABLE},
        {"moved": manifest("b", typo=1)},
        {"moved": manifest("b", serviceAccountName="admin")},
        {"moved": B, "copied": B},
        {"fn/b": A},
    ],
)
def test_a_mistake_leaves_its_function_as_it_is_and_the_others_go_on(folders):
    result = plan({"fn/a": manifest("a", replicas=2), **folders})

    assert (commits(result), result.deletions) == ({"a": "new", "b": "old"}, [])
    assert [each.path for each in result.refusals] == list(folders)
    assert all(each.message.startswith(f"{each.path}/function.yaml: ") for each in result.refusals)


def test_a_mistake_about_one_function_does_not_keep_another():
    assert plan({"fn/a": UNREADABLE}).deletions == ["b"]


@pytest.mark.parametrize(
    ("folders", "options", "why"),
    [
        ({}, {}, "allowEmpty"),
        ({"fn/a": A}, {"policy": set_policy(prune=False)}, "prune is false"),
        ({"fn/a": A}, {"closed": ["fn/b"]}, "submodule"),
    ],
)
def test_what_is_kept_without_a_manifest_says_why(folders, options, why):
    result = plan(folders, **options)
    assert result.deletions == []
    assert why in result.notes["b"]


def test_emptying_is_allowed_explicitly():
    assert plan({}, policy=set_policy(allowEmpty=True)).deletions == ["a", "b"]


def test_without_git_overrides_still_apply_and_nothing_is_deleted():
    policy = set_policy(allowEmpty=True, overrides=[{"name": "a", "spec": {"replicas": 3}}])
    result = plan_of(policy, None, EXISTING)
    assert (commits(result), result.deletions) == ({"a": "old", "b": "old"}, [])
    assert spec_of(result.wanted["a"])["replicas"] == 3


def test_past_the_limit_no_newcomer_is_created_and_none_of_the_others_goes():
    result = plan(
        {"fn/a": A, "fn/c": C, "fn/d": manifest("d")},
        policy=set_policy(allowed={"maxFunctions": 2}),
    )
    assert (commits(result), result.deletions) == ({"a": "old", "b": "old"}, [])
    assert ["maxFunctions is 2" in each.message for each in result.refusals] == [True, True]


def test_anothers_function_is_taken_over_only_when_it_asks():
    theirs = stored(FIRST["a"].edited(set_name="other"))
    theirs["metadata"]["ownerReferences"] = []

    refused = plan({"fn/a": A}, {"a": Member.of(theirs, SHOP)})
    theirs["metadata"]["annotations"]["gitfn.dev/adopt-by"] = "shop"
    adopted = plan({"fn/a": A}, {"a": Member.of(theirs, SHOP)})

    assert refused.wanted == {}
    assert "belongs to the set other" in refused.refusals[0].message
    assert (
        "gitfn.dev/adopt-by"
        not in stored(adopted.wanted["a"], live=theirs)["metadata"]["annotations"]
    )


def test_a_copy_of_a_member_under_another_name_is_not_pruned():
    copy = stored(FIRST["a"])
    copy["metadata"]["name"] = "experiment"
    assert plan({"fn/c": C}, {"experiment": Member.of(copy, SHOP)}).deletions == []


@pytest.mark.parametrize(
    ("before", "after", "expected"), [(None, None, 7), (2, 2, 7), (2, None, 7), (2, 3, 3)]
)
def test_scaling_holds_until_git_names_another_count(before, after, expected):
    old, new = (declaration("a", manifest("a", replicas=it)).membership for it in (before, after))
    live = stored(old)
    live["spec"] |= {"replicas": 7, "suspend": True}

    spec = stored(new, live=live)["spec"]

    assert not Member.of(live, SHOP).is_edited
    assert (spec["replicas"], spec["suspend"]) == (expected, True)


TEXTS = [A, B, C, UNREADABLE, manifest("a", typo=1), manifest("b", typo=1)]


@given(st.dictionaries(st.sampled_from(["fn/a", "fn/b", "x", "y"]), st.sampled_from(TEXTS)))
def test_nothing_that_a_folder_may_be_about_is_deleted_and_a_plan_is_its_own_fixed_point(folders):
    result = plan(folders)

    for name in result.deletions:
        assert all(f"name: {name}" not in text for text in folders.values())
        assert folders.get(f"fn/{name}") != UNREADABLE
    assert {*result.wanted, *result.deletions} >= EXISTING.keys()
    found = {name: Member.of(stored(each), SHOP) for name, each in result.wanted.items()}
    again = plan(folders, found, commit="later")
    assert all(result.wanted[name] == each for name, each in again.wanted.items())


def test_the_first_format_of_the_record_opens_and_a_later_one_is_left_alone():
    record = read_membership("a", {MEMBERSHIP: FORMAT_1})

    assert (record.path, record.commit, spec_of(record)["replicas"]) == ("fn/a", "c0ffee", 2)
    assert record.to_text() == FORMAT_1
    assert read_membership("a", {MEMBERSHIP: FORMAT_1[:-9]}) is None
    with pytest.raises(NewerFormat):
        read_membership("a", {MEMBERSHIP: FORMAT_1.replace('Version":1', 'Version":2')})
