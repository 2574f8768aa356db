"""What the dashboard makes of what it is told, with no server."""

import copy
import io
import math
import re
import tarfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reconciler.api.reasons import Reason
from reconciler.api.sets.merge_patch import merged
from reconciler.client.cluster.site import Cluster
from reconciler.client.local import parse_selector
from reconciler.client.remedies import remedy_for
from reconciler.client.revision_files import difference, unpacked
from reconciler.client.traffic.prometheus import pod_pattern
from reconciler.client.traffic.series import Counts, Period, points_of, quantile, read_counts
from reconciler.control.owner_only import why_refused
from reconciler.engine import Key
from reconciler.local.files.overlay import Overlay
from reconciler.local.journal import KEPT_LINES, Journal


def test_every_reason_has_a_remedy_whose_commands_can_be_pasted():
    site = Cluster(given_namespace="shop")
    kymas = re.compile(
        "Deployment(Ready|Created|Updated|Waiting)|MinRep|FunctionSpecV|SourceUpdateF"
    )

    lacking = [it for it in Reason if not (remedy_for(it, site, "a") or kymas.match(it))]

    assert lacking == []
    assert "`gitfn logs a --previous -n shop`" in remedy_for("CrashLooping", site, "a")
    assert "](" not in remedy_for("OutOfMemory", site, "a")


def files(**contents):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return unpacked(archive.getvalue())


@given(*[st.lists(st.sampled_from(["a", "b", "c\r", "\f", "é"]), max_size=25)] * 2)
def test_a_difference_leads_from_the_old_file_to_the_new(old, new):
    sides = (files(f="".join(f"{it}\n" for it in lines).encode()) for lines in (old, new))
    lines = [line for change in difference(*sides) for line in change.lines]

    removed = {line.old for line in lines if line.mark == "-"}
    result = [text for number, text in enumerate(old, 1) if number not in removed]
    for line in lines:
        if line.mark == "+":
            result.insert(line.new - 1, line.text)
    assert result == new


def test_what_cannot_be_compared_is_still_named():
    old = files(gone=b"x\n", logo=b"\x89PNG\0", text=b"a\n", long=b"")
    new = files(logo=b"\x89PNG\1", text="a\n".encode("utf-16"), long=b"x\n" * 6000)

    changes = {it.path: (it.change, it.note.split(",")[0]) for it in difference(old, new)}

    assert changes == {
        "gone": ("removed", ""),
        "logo": ("changed", "It is binary"),
        "long": ("changed", "Too much has changed to compare here. Use git."),
        "text": ("changed", "Only its mode"),
    }


def test_counters_of_either_language_become_points():
    nodejs = (
        "function_calls_total 10\nfunction_failures_total 2\nof_the_handler{ 7\n"
        'function_duration_miliseconds_bucket{le="100"} 0\n'
        'function_duration_miliseconds_bucket{le="200"} 10\n'
        'function_duration_miliseconds_bucket{le="+Inf"} 10\n'
    )
    counts = read_counts(nodejs, None)
    periods = [Period(-1000, 2, counts), Period(593, 2, counts), Period(595, 2, Counts())]

    *unseen, seen, ongoing = points_of(periods, now=596, span=300)

    assert seen == pytest.approx((595, 2.5, 0.5, 0.15, 0.195))
    assert {point.calls for point in (*unseen, ongoing)} == {None}
    assert quantile(0.95, Counter({10.0: 1, math.inf: 9})) == 10


@pytest.mark.parametrize("text", ["Hello", "function_calls_total NaN", "function_calls_total{"])
def test_what_is_no_counter_is_not_charted(text):
    with pytest.raises(ValueError, match=r"\w"):
        read_counts(text, None)


def test_prometheus_is_asked_for_no_other_function_s_pods():
    long = "a" * 55

    assert re.fullmatch(pod_pattern("orders"), "orders-7c9d8f6b5-x2x4z")
    assert not re.fullmatch(pod_pattern("orders"), "orders-pr-7-7c9d8f6b5-x2x4z")
    assert re.fullmatch(pod_pattern(long), f"{long}-7cx2x4z")


@pytest.mark.parametrize(
    ("peer", "headers", "is_admitted"),
    [
        ("127.0.0.1", {"Host": "127.0.0.1:8081"}, True),
        ("::1", {"Host": "[::1]:9", "Origin": "http://[::1]:9"}, True),
        ("::ffff:127.0.0.1", {"Host": "localhost:8081"}, True),
        ("192.0.2.7", {"Host": "127.0.0.1:8081"}, False),
        ("::ffff:192.0.2.7", {"Host": "localhost"}, False),
        (None, {"Host": "localhost"}, False),
        ("127.0.0.1", {}, False),
        ("127.0.0.1", {"Host": "a.test:8081", "Origin": "http://a.test:8081"}, False),
        ("127.0.0.1", {"Host": "127.0.0.1.a.test"}, False),
        ("127.0.0.1", {"Host": "orders.localhost:8081"}, False),
        ("127.0.0.1", {"Host": "localhost:8081", "Origin": "http://localhost:8080"}, False),
        ("127.0.0.1", {"Host": "localhost:8081", "Origin": "null"}, False),
    ],
)
def test_only_our_own_pages_on_this_machine_are_admitted(peer, headers, is_admitted):
    assert (why_refused(peer, headers) is None) == is_admitted


@pytest.mark.parametrize(
    ("selector", "matches"),
    [
        *[(it, True) for it in ("", "team", "!tier", "team==shop", "tier!=1", "tier notin (1)")],
        *[(it, False) for it in ("tier", "team!=shop", "team in (a, b),team", "team=shop,tier=")],
    ],
)
def test_a_selector_means_what_it_does_to_kubernetes(selector, matches):
    assert parse_selector(selector)({"team": "shop"}) == matches


def test_a_change_lasts_until_the_manifest_changes_the_same_field():
    key, overlay = Key("default", "orders"), Overlay()
    manifest = {"spec": {"replicas": 1, "suspend": True, "runtime": "a"}}
    untouched = copy.deepcopy(manifest)

    def spec_after(**edit):
        objects = overlay.over({key: merged(manifest, {"spec": edit})})
        return objects[key]["spec"] if objects else None

    spec_after()
    overlay.patch(key, {"spec": {"replicas": 0}})
    overlay.patch(key, {"spec": {"suspend": None}})
    assert spec_after(runtime="b") == {"replicas": 0, "runtime": "b"}
    assert spec_after(replicas=2) == {"replicas": 2, "runtime": "a"}
    overlay.delete(key)
    assert spec_after(replicas=2) is None
    assert spec_after() == untouched["spec"]


def test_a_reader_of_the_log_learns_what_it_missed():
    journal = Journal()
    for number in range(KEPT_LINES + 5):
        journal.add_line("orders", str(number))

    page = journal.log("orders", after=2, tail=None, since=None)

    assert (page["lost"], page["lines"][0][1], page["end"]) == (3, "5", KEPT_LINES + 5)
    assert journal.log("orders", after=page["end"], tail=None, since=None)["lines"] == []
