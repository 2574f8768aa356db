"""What a set says of a member that does not run what the commit asks for."""

import pytest

from gitsync.content.scanner import FolderList
from reconciler.api.sets.spec import parse_function_set
from reconciler.api.sets.status import FunctionSetStatus
from reconciler.engine.sets.applier import Applied
from reconciler.engine.sets.listings import SetReading
from reconciler.engine.sets.members import Member
from reconciler.engine.sets.reports import commit_status_of, set_status_of
from tests.cli import statuses
from tests.sets.planning import SHOP, plan, stored
from tests.sets.shop import function_set, manifest

PLAN = plan({"orders": manifest("orders")}, {})


@pytest.mark.parametrize(
    ("phase", "ready", "expected"),
    [
        ("RollingBack", "Unknown Progressing", "0 of 1 Functions are ready"),
        ("RollbackFailed", "False RollbackFailed a does not start", "orders: a does not start"),
        ("RolledBack", "False CallsFailing The edit failed", "orders: The edit failed"),
        (
            "RolledBack",
            "True RolledBack",
            "1 Function is ready at commit new. Rolled back by hand: orders",
        ),
    ],
)
def test_a_rollback_is_called_done_only_once_the_member_says_so(phase, ready, expected):
    own = statuses.stored(statuses.revision("a", "stable"), phase=phase, Ready=ready).body["status"]
    found = {"orders": Member.of(stored(PLAN.wanted["orders"]) | {"status": own}, SHOP)}
    shop, reading = (
        parse_function_set(function_set("u")),
        SetReading(folders=FolderList("new", "", "", ())),
    )

    status = set_status_of(shop, FunctionSetStatus(), reading, Applied(PLAN, found), "now")

    assert status.condition("Ready").message == expected


def test_a_suspended_member_is_not_said_to_be_at_the_commit():
    own = statuses.stored(statuses.revision("a", "stable"), Ready="True Suspended").body["status"]
    live = stored(PLAN.wanted["orders"])
    live["spec"]["suspend"] = True
    applied = Applied(PLAN, {"orders": Member.of(live | {"status": own}, SHOP)})
    shop = parse_function_set(function_set("u"))
    reading = SetReading(folders=FolderList("new", "", "", ()), commit="new")

    status = set_status_of(shop, FunctionSetStatus(), reading, applied, "now")

    assert status.condition("Ready").message.endswith("Suspended, and taking no commits: orders")
    assert commit_status_of(shop, reading, applied).description.endswith("not rolled out: orders")
