"""What `get`, `describe` and the dashboard make of a status."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import reconciler
from reconciler.api.sets.membership import MEMBERSHIP, Membership
from reconciler.cli.get import _cells
from reconciler.client.cluster.site import Cluster
from reconciler.client.views.configuration import configuration_of
from reconciler.client.views.failed_output import essential_lines
from reconciler.client.views.progress import progress_of
from reconciler.client.views.repeats import Repeats
from reconciler.client.views.summaries import summary_of
from tests.cli import statuses
from tests.cli.harness import write
from tests.cli.statuses import EDIT, STARTING, failed, failing, revision, stored

OLD = revision("a", "stable serving")
ONLY = "latest stable serving"


def never_served(reason, during):
    return stored(failed("b", "latest", reason, during), OLD, **failing(reason))


@pytest.mark.parametrize(
    ("function", "state", "ahead", "position"),
    [
        (stored(OLD), "serving", None, "Proven done"),
        (stored(revision("a", ONLY, "Probation")), "serving", None, "Proven active"),
        (stored(revision("a", ONLY, "AwaitingCalls")), "serving", None, "Traffic done"),
        (stored(revision("a", ONLY, "StayedUp")), "serving", None, "Proven skipped"),
        (stored(revision("a", ONLY, "Unjudged")), "serving", None, "Proven skipped"),
        (
            stored(revision("a", ONLY, "Failing"), Proven="False CallsFailing"),
            *("failing", None, "Proven failed"),
        ),
        (stored(OLD, Running="True Asleep"), "asleep", None, "Proven done"),
        (stored(revision("a", ONLY), tip="b"), "serving", None, "Proven done"),
        (stored(OLD, spec={"replicas": 0}), "off", None, "Start held"),
        (
            stored(revision("b", "latest undone"), OLD, phase="RolledBack"),
            "rolled-back",
            "b",
            "Start held",
        ),
        (
            stored(failed("0", **EDIT), OLD, phase="Proven", Ready="False CallsFailing"),
            "failing",
            None,
            "Proven done",
        ),
        (
            stored(OLD, tip="b", spec={"suspend": True}, Ready="True Suspended"),
            *("suspended", "b", "Start held"),
        ),
        (
            stored(
                revision("b", "latest stable", "Starting"), revision("a", "serving"), **STARTING
            ),
            *("progressing", "b", "Start active"),
        ),
        (statuses.edit_in_test(), "progressing", None, "Smoke tests active"),
        (statuses.edit_rolled_back(), "failing", None, "Proven failed"),
        (never_served("HandlerFailed", "Starting"), "failing", "b", "Start failed"),
        (never_served("SmokeTestFailed", "Testing"), "failing", "b", "Smoke tests failed"),
        (statuses.rolled_back(), "failing", "b", "Proven failed"),
        (
            stored(OLD, Ready="False Timeout", ConfigurationReady="False SourceUpdateFailed"),
            *("failing", None, "Source failed"),
        ),
        (
            stored(
                revision("a", "latest stable", "Starting"),
                Ready="False CrashLooping",
                Running="False DeploymentFailed",
            ),
            *("down", "a", "Start failed"),
        ),
    ],
)
def test_a_status_is_summed_up(function, state, ahead, position):
    summary = summary_of(function)
    reached = [step for step in progress_of(function) if step.progress != "waiting"][-1]

    assert (summary["state"], summary["ahead"]) == (state, ahead and ahead * 40)
    assert f"{reached.name} {reached.progress}" == position


def test_a_status_of_a_later_release_still_has_its_row():
    function = stored(OLD, status={"rollout": {"formatVersion": 99}})

    assert "upgrade gitfn" in summary_of(function)["cause"]


@pytest.mark.parametrize(
    ("function", "traffic"),
    [
        (statuses.rolling_back(), "It is being rolled back"),
        (statuses.rollback_failed(), "Its rollback has failed"),
        (statuses.rolled_back(), "It was rolled back"),
    ],
)
def test_a_rollback_is_done_only_once_the_older_revision_serves(function, traffic):
    assert {step.name: step.detail for step in progress_of(function)}["Traffic"] == traffic


def fields_of(function):
    return dict(configuration_of(Cluster(given_namespace="shop"), function))


def test_the_serving_revision_keeps_its_subject_while_it_is_rolled_back():
    assert fields_of(statuses.rolling_back())["Serving"] == "commit bbbbbbb (Add a column)"
    assert summary_of(statuses.rolling_back())["subject"] == "Add a column"


@pytest.mark.parametrize(
    ("phase", "column", "proof"),
    [
        ("Proven", "True", "proven by calls"),
        ("AwaitingCalls", "StayedUp", "only stayed up so far"),
        ("StayedUp", "StayedUp", "only stayed up"),
        ("Unjudged", "Unjudged", "not judged"),
    ],
)
def test_only_calls_prove_a_revision(phase, column, proof):
    function = stored(revision("a", ONLY, phase))

    assert _cells(function)["PROVEN"] == column
    assert fields_of(function)["Proof"] == summary_of(function)["proof"] == proof


def variables(*names):
    return {"env": [{"name": name, "value": "CANARY"} for name in names]}


def test_a_members_variables_name_their_origins_and_what_does_not_run():
    membership = Membership(
        set_name="shop",
        name="orders",
        manifest=json.dumps(variables("STAGE", "PRICE")),
        overrides=(variables("PRICE"),),
        repository={"baseDir": "orders", "reference": "a" * 40},
        files="f",
    )
    function = statuses.edit_rolled_back(
        spec=variables("STAGE", "PRICE", "DEBUG"), annotations={MEMBERSHIP: membership.to_text()}
    )

    fields = fields_of(function)

    assert fields["Variables"] == (
        "STAGE (from git), PRICE (from an override; edit not running), DEBUG (set by hand)"
    )
    assert fields["Not running"].startswith("the edit of env.PRICE, by kubectl-edit, which failed")
    assert "CANARY" not in str(fields)


def test_an_edit_still_runs_when_only_its_commit_was_undone():
    function = stored(
        revision("a", "stable serving", settings=EDIT["settings"]),
        revision("b", "latest undone", **EDIT),
        phase="RolledBack",
    )

    assert "Not running" not in fields_of(function)
    assert function.has_held_files


def test_a_failure_is_told_once():
    cause = "handler.py:2: SyntaxError"
    conditions = statuses.rolled_back(
        **failing("HandlerFailed", f"Commit b was rolled back: {cause}"),
        Running=f"Unknown DeploymentWaiting Commit b does not start: {cause}",
    ).status.conditions
    repeats = Repeats(conditions)

    assert {it.type: repeats.shortened(it.message, it.type) for it in conditions} == {
        "Ready": f"Commit b was rolled back: {cause}",
        "Running": "Commit b does not start: (see Ready)",
        "Proven": "(see Ready)",
        "Stalled": "(see Ready)",
    }
    assert repeats.shortened(f"Commit b failed: {cause}") == "Commit b failed: (see Ready)"
    assert repeats.shortened("Commit c failed: handler.py:9") == "Commit c failed: handler.py:9"


DEEP = {
    "python": {
        "handler.py": "import sys\nsys.path.append('.local')\nimport orm\norm.f0()\n",
        ".local/orm.py": "".join(f"def f{n}():\n    f{n + 1}()\n" for n in range(40))
        + "def f40():\n    raise LookupError('no revision 0002')\n",
    },
    "nodejs": {
        "handler.js": "Error.stackTraceLimit = 100;\n\n\nrequire('orm')(40);\n",
        "node_modules/orm/index.js": "module.exports = function f(n) {\n"
        "  if (n) return f(n - 1);\n  throw new Error('no revision 0002');\n};\n",
    },
}


@pytest.mark.parametrize("later_lines", [0, 50])
@pytest.mark.parametrize(
    ("language", "command", "source"),
    [
        ("python", [sys.executable, "handler.py"], "/kubeless/"),
        ("python", [sys.executable, "handler.py"], ""),
        ("nodejs", ["node", "handler.js"], "/usr/src/app/function/"),
        ("nodejs", ["node", "handler.js"], ""),
    ],
)
def test_the_handlers_frames_and_the_exception_are_picked_from_the_output(
    home, language, command, source, later_lines
):
    write(home, DEEP[language])
    trace = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    output = "starting\n" * 30 + trace.replace(f"{home}/", source) + "stopping\n" * later_lines

    text = "\n".join(essential_lines(output))

    assert re.search(r'handler\.(py", line |js:)4', text)
    assert "Error: no revision 0002" in text
    assert "... 41 frames of libraries" in text
    assert len(text.splitlines()) < 35


def test_output_with_no_frame_of_the_handler_keeps_its_last_lines():
    lines = [f'  File "/userfunc/{number}.py", line 1' for number in range(25)]

    assert essential_lines("\n".join(lines)) == ["... 5 lines", *lines[5:]]
    assert essential_lines("\n".join(lines[:3])) == lines[:3]


def test_no_command_or_page_reads_the_engines_memory():
    root = Path(reconciler.__file__).parent
    files = [
        file
        for folder in ("cli", "client", "ui")
        for pattern in ("*.py", "*.js")
        for file in (root / folder).rglob(pattern)
    ]
    # eject needs rollout.specs, which only lays stored settings over a spec.
    reads = re.compile(
        r"(?<!spec)\.rollout\b(?!\.specs )|\bimport .*\bRollout\b|status.{0,12}[\"']rollout"
    )

    assert len(files) > 100
    assert [file.name for file in files if reads.search(file.read_text())] == []
