"""How timelines become what `gitfn history` prints."""

import pytest
import yaml

from reconciler.api.function.status import FunctionStatus
from reconciler.api.sets.status import SetTimelineEntry
from reconciler.client.views.history import function_history, set_history
from tests.cli.harness import inline, manifest
from tests.kube import FUNCTION


def at(second):
    return f"2026-01-01T00:{second // 60:02}:{second % 60:02}Z"


def entry(second, kind, message, revision="c1", **more):
    fields = {"kind": kind, "reason": kind, "message": message, "revision": revision}
    return {"at": at(second), **fields, **more}


def kept(commit, second):
    return {"commit": commit, "digest": commit, "origin": "o", "servedAt": at(second)}


def lines_of(own, **members):
    statuses = [(name, FunctionStatus(timeline=timeline)) for name, timeline in members.items()]
    lines = set_history([SetTimelineEntry(**each) for each in own], statuses)
    return [(line.message, line.functions) for line in lines]


@pytest.mark.parametrize(
    ("timeline", "messages"),
    [
        ([], ["Served commit c1", "Served commit c2"]),
        ([entry(15, "Commit", "Rolling out c2", "c2")], ["Served commit c1", "Rolling out c2"]),
    ],
)
def test_what_served_before_the_timeline_began_comes_first(timeline, messages):
    status = FunctionStatus(history=[kept("c2", 20), kept("c1", 10)], timeline=timeline)

    assert [each.message for each in function_history(status)] == messages


def test_what_reached_many_members_is_one_line_and_precedes_its_effects():
    own = [entry(12, "Commit", "c1 came", change=1), entry(100, "Edit", "Edited", None, change=2)]

    def member(calls, commit):
        return [
            entry(10, "Commit", "Rolling out"),
            entry(11, "Verdict", f"{calls} calls failed"),
            entry(99, "Edit", "Rolling out the edit", commit),
        ]

    assert lines_of(own, a=member(5, "c0"), b=member(7, "c1")) == [
        ("c1 came", ["a", "b"]),
        ("a: 5 calls failed", ["a", "b"]),
        ("Edited", ["a", "b"]),
    ]


def test_a_retry_has_a_line_of_its_own():
    own = [entry(10, "Commit", "c1 came", change=1)]

    lines = lines_of(own, a=[entry(second, "Commit", "Rolling out") for second in (10, 30)])

    assert lines == [("c1 came", ["a"]), ("Rolling out", ["a"])]


def test_a_retry_is_not_taken_for_an_earlier_edit_that_started_nothing():
    own = [entry(second, "Edit", "Edited", None, change=second) for second in (5, 10)]

    lines = lines_of(own, a=[entry(second, "Edit", "Rolling out") for second in (10, 30)])

    assert lines == [("Edited", []), ("Edited", ["a"]), ("Rolling out", ["a"])]


def test_other_causes_repeats_and_later_changes_are_not_joined():
    own = [entry(50, "Edit", "Edited", None, change=1)]
    a = [entry(1, "Verdict", "It crashed"), entry(9, "Verdict", "It crashed")]

    lines = lines_of(
        own, a=a, b=[entry(2, "Verdict", "It hung")], c=[entry(60, "Verdict", "It hung")]
    )

    assert [functions for _, functions in lines] == [["a"], ["b"], ["a"], [], ["c"]]


def test_others_text_neither_steers_the_terminal_nor_forges_a_line(gitfn, kube, namespace):
    kube.create(manifest("hello", inline()), namespace)
    assert "no history yet" in gitfn("history hello").stderr
    timeline = [entry(1, "Commit", "One\nRollback \x1b[2J", by="Ann\r\u202e")]
    patch = {"status": {"timeline": timeline}}
    kube.patch(*FUNCTION, "hello", namespace, patch, subresource="status")

    table, document = (gitfn(f"history hello {flags}").stdout for flags in ("", "-o yaml"))

    assert [line.isprintable() for line in table.splitlines()] == [True, True]
    assert document.replace("\n", "").isprintable()
    assert yaml.safe_load(document) == {"name": "hello", "entries": timeline}
    assert "Did you mean 'hello'" in gitfn.fails("history helo")
