"""What a set's status records of its commits and edits."""

from dataclasses import replace

from gitsync.content.scanner import FolderList
from reconciler.api.sets.spec import parse_function_set
from reconciler.api.sets.status import FunctionSetStatus
from reconciler.engine.platform import Problem
from reconciler.engine.sets.applier import Applied
from reconciler.engine.sets.listings import SetReading
from reconciler.engine.sets.members import Member
from reconciler.engine.sets.plan import plan_of
from reconciler.engine.sets.policy import SetPolicy
from reconciler.engine.sets.reports import set_status_of
from reconciler.engine.sets.timeline import TIMELINE_LENGTH, SetPass, with_timeline
from tests.sets.planning import plan, stored
from tests.sets.shop import function_set, manifest

A, B, C = (manifest(name) for name in "abc")
NOW = "2026-01-01T00:00:00Z"


class Passes:
    """A set that has a and b from commit `first`. Each pass returns the messages that it adds."""

    def __init__(self, **spec):
        self.status, self.found, self.generation = FunctionSetStatus(), {}, 0
        self.edit(**spec)
        self.run("first", a=A, b=B)

    def edit(self, **spec):
        self.generation += 1
        self.body = function_set("https://git.example.com/shop", **spec)
        owner = {"manager": "helm", "fieldsV1": {"f:spec": {"f:overrides": {}}}}
        self.body["metadata"] |= {"generation": self.generation, "managedFields": [owner]}
        return self

    def run(self, commit, *, problem=None, is_reported=True, failures=(), **folders):
        shop, reading = parse_function_set(self.body), SetReading(commit=commit, problem=problem)
        policy = SetPolicy.of(shop, lambda _: False)
        if commit and not problem:
            reading = replace(reading, folders=FolderList(commit, "Subject", "", (), author="Ann"))
            planned = plan(folders, self.found, policy, commit)
        else:
            planned = plan_of(policy, None, self.found)
        refused = {name: Problem("ApplyFailed", "quota") for name in failures}
        applied, before = Applied(planned, self.found, failures=refused), self.status
        written = {name: it for name, it in planned.wanted.items() if name not in failures}
        self.found = {name: Member.of(stored(it, policy), policy) for name, it in written.items()}
        if is_reported:
            status = set_status_of(shop, before, reading, applied, NOW)
            done = SetPass(self.body, shop, before, reading, applied, NOW)
            self.status = with_timeline(status, done)
        return [entry.message for entry in self.status.timeline[len(before.timeline) :]]

    @property
    def last_changed(self):
        return [row.name for row in self.status.functions if row.change == self.status.last_change]


def override(name, **spec):
    return {"overrides": [{"name": name, "spec": spec}]}


def test_a_commit_is_told_once_and_only_if_it_changes_a_function():
    shop, folders = Passes(), {"a": manifest("a", replicas=2), "c": C}

    assert shop.run("second", **folders) == ["Commit second (Subject) added c; changed a"]
    assert shop.run("second", **folders) + shop.run("readme", **folders) + shop.run(None) == []
    assert (shop.last_changed, shop.status.timeline[-1].by) == (["a", "c"], "Ann")


def test_a_function_that_waited_to_be_pruned_does_not_hide_the_commit_that_renamed_it():
    shop = Passes()
    shop.found["a"] = replace(shop.found["a"], is_established=True)
    assert shop.run("second", a=A) == ["Commit second (Subject) pruned b"]
    assert shop.last_changed == []
    shop.run("third", c=C)
    shop.found["c"] = replace(shop.found["c"], is_running=True)

    assert shop.run("third", c=C) == ["Pruned a"]
    assert shop.last_changed == ["c"]


def test_a_return_to_an_earlier_commit_changes_only_what_differs():
    shop = Passes()
    shop.run("second", a=manifest("a", replicas=2), b=B)

    assert shop.run("first", a=A, b=B) == ["Commit first (Subject) changed a"]
    assert shop.last_changed == ["a"]


def test_a_commit_whose_status_was_never_written_is_a_change_of_its_own():
    shop, changed = Passes(), manifest("a", replicas=2)
    shop.run("second", a=changed, b=B, is_reported=False)

    told = shop.run("third", a=changed, b=manifest("b", replicas=2))

    assert told == ["Commit second changed a", "Commit third (Subject) changed b"]
    assert shop.last_changed == ["b"]


def test_a_function_that_could_not_be_written_was_not_added():
    shop = Passes()

    assert shop.run("second", a=A, b=B, c=C, failures=["c"]) == []
    assert shop.run("second", a=A, b=B, c=C) == ["Commit second (Subject) added c"]


def test_an_edit_is_told_by_its_fields_and_scaling_is_no_change_to_roll_back():
    shop, secret = Passes(), [{"name": "KEY", "value": "hunter2"}]

    assert shop.edit(**override("a", replicas=3)).run(None) == ["Edited overrides.replicas"]
    assert shop.last_changed == ["a", "b"]
    assert shop.edit(**override("a", replicas=3, env=secret)).run(None) == [
        "Edited overrides.env.KEY, which gave new settings to a"
    ]
    assert (shop.last_changed, shop.status.timeline[-1].by) == (["a"], "helm")
    assert "hunter2" not in str(shop.status.to_json())


def test_a_refusal_is_told_once_through_later_commits_and_outages():
    shop, folders = Passes(), {"a": manifest("a", typo=1), "b": B}
    unsigned = Problem("SignatureMissing", "commit third is not signed")

    (told,) = shop.run("second", **folders)
    assert told.startswith("Refused a/function.yaml: spec.typo")
    assert shop.run(None) + shop.run("second", **folders) + shop.run("readme", **folders) == []
    assert shop.run("third", problem=unsigned) + shop.run("third", problem=unsigned) == [
        unsigned.message
    ]


def test_the_timeline_is_bounded_and_keeps_the_last_change():
    shop = Passes()
    for replicas in range(TIMELINE_LENGTH + 5):
        shop.edit(**override("a", replicas=replicas)).run(None)

    assert len(shop.status.timeline) == TIMELINE_LENGTH + 1
    assert (shop.status.timeline[0].revision, shop.last_changed) == ("first", ["a", "b"])


def test_a_status_of_release_0_2_gets_no_entries_for_what_it_already_had():
    shop = Passes(**override("a", handler="shop.main"))
    rows = [it.edited(commit=None, settings=None, change=None) for it in shop.status.functions]
    shop.status = old = shop.status.edited(functions=rows, timeline=(), field_hashes=None)

    assert shop.run("first", a=A, b=B) == []
    shop.status = old
    assert shop.run("second", a=A, b=manifest("b", replicas=2)) == [
        "Commit second (Subject) changed b"
    ]
