"""What a Function does on a cluster, it does in `gitfn run`."""

from tests.kube import condition
from tests.platforms.subjects import SMOKE_TEXT
from tests.waiting import eventually

X = [{"name": "X", "value": "1"}]


def test_a_broken_commit_is_rolled_back_and_the_next_good_one_goes_live(orders):
    replicas = orders.replicas()

    bad = orders.push_broken()

    message = orders.says("Stalled", "True", "HandlerFailed")
    assert all(part in message for part in (bad[:7], orders.first[:7], "handler.py:1"))
    orders.says("Running", "True", "DeploymentReady")
    orders.says("Ready", "False", "HandlerFailed")
    orders.warns("handler.py:1")
    orders.has_problem("RolledBack")
    source = orders.status["gitRepository"]
    assert (source["commit"], source["latestCommit"]) == (orders.first, bad)
    eventually(lambda: orders.replicas() == replicas)

    orders.edit(replicas=3)
    orders.says("Running", "True", "DeploymentReady")
    orders.says("Stalled", "True", "HandlerFailed")
    assert orders.answers("one")

    fixed = orders.push("two")
    orders.serves(fixed, "two")
    orders.says("Ready", "True", "Serving")
    assert orders.history == [fixed, orders.first]
    assert not condition(orders.get(), "Stalled")


def test_a_bad_edit_is_rolled_back_and_stays_out_while_the_commit_stays(orders):
    orders.edit(env=X)
    needy = orders.push_needy("two")
    orders.serves(needy, "two")
    orders.says("Ready", "True", "Serving")

    orders.edit(env=[{"name": "Y", "value": "CANARY"}])

    message = orders.says("Stalled", "True", "HandlerFailed")
    assert message.startswith("The edit of env.X, env.Y failed")
    orders.warns("The edit of env.X, env.Y")
    orders.says("Running", "True", "DeploymentReady")
    orders.serves(needy, "two")
    assert "CANARY" not in str(orders.status)

    # The spec lacks X, so from here on a replica starts only with the settings that were stored.
    orders.restart_gitfn()
    orders.serves(needy, "two")
    orders.restart_replicas()
    orders.serves(needy, "two")
    orders.serves(orders.push_needy("three"), "three")
    assert orders.says("Stalled", "True", "HandlerFailed").startswith("The edit of env.X, env.Y")
    failed = [each for each in orders.status["revisions"] if "failed" in each.get("roles", ())]
    assert [each["change"] for each in failed] == ["settings"]

    orders.edit(env=X)
    orders.says("Ready", "True", "Serving")


def test_a_rollback_that_cannot_start_says_so_until_it_can(orders, tmp_path):
    (schema := tmp_path / "old schema").touch()
    old = orders.push_needing_file("two", schema)
    orders.serves(old, "two")
    new = orders.push("three")
    orders.serves(new, "three")
    eventually(lambda: len(orders.replicas()) == 1)
    schema.unlink()

    orders.ask("rollback-to", "previous")

    message = orders.says("Ready", "False", "RollbackFailed")
    assert message.startswith(
        f"The rollback to commit {old[:7]} does not start, and commit {new[:7]} still serves"
    )
    assert "handler.py:1: FileNotFoundError" in message
    status = orders.reaches("RollbackFailed")
    assert (status["commit"], "was rolled back" in str(status)) == (new, False)
    orders.warns(f"The rollback to commit {old[:7]} does not start")
    orders.has_problem("RollbackFailed")

    schema.touch()
    orders.serves(old, "two")
    orders.reaches("RolledBack")


def test_no_caller_meets_a_commit_that_fails_a_smoke_test(orders):
    orders.serves(orders.push(SMOKE_TEXT), SMOKE_TEXT)
    orders.edit(rollout={"smokeTests": [{"path": "/", "contains": SMOKE_TEXT}]})

    with orders.never_answering("raw"):
        orders.push("raw")
        message = orders.says("Stalled", "True", "SmokeTestFailed")
        eventually(lambda: len(orders.replicas()) == 1)
        orders.serves(orders.push(f"well {SMOKE_TEXT}"), f"well {SMOKE_TEXT}")

    assert message.endswith(f"smokeTests[0]: GET / answered without the text {SMOKE_TEXT!r}")


def test_a_rollback_needs_no_git_and_holds_until_it_is_resumed_or_the_files_change(
    orders, git_server
):
    first, second = orders.first, orders.push("two")
    orders.serves(second, "two")
    git_server.stop()
    orders.ask("rollback-to", "f" * 7)
    orders.warns(f"Kept revisions: {second[:7]}, {first[:7]}")

    orders.ask("rollback-to", first[:7])

    orders.serves(first, "one")
    assert orders.history == [first, second]
    git_server.start()
    unrelated = orders.repository.commit({"README.md": "Hello"})
    orders.restart_gitfn()
    orders.sync()
    orders.says("Ready", "True", "RolledBack")
    assert orders.status["gitRepository"]["latestCommit"] == unrelated
    assert orders.answers("one")

    orders.ask("resume-requested-at")
    orders.serves(unrelated, "two")

    orders.ask("rollback-to", first[:7])
    orders.serves(first, "one")
    orders.serves(orders.push("three"), "three")


def test_an_edit_goes_live_together_with_the_source_that_came_with_it(orders):
    replicas = orders.replicas()
    source = {"gitRepository": orders.source["gitRepository"] | {"reference": "next"}}

    orders.edit(source=source, env=X)

    orders.says("Ready", "False", "ReferenceNotFound")
    orders.sync()
    assert "edits wait" in orders.says("Running", "True", "DeploymentReady")
    assert orders.replicas() == replicas
    orders.serves(orders.push("two", branch="next"), "two")


def test_a_suspended_function_takes_edits_and_no_commit(orders):
    needy = orders.push_needy("two")
    orders.says("Stalled", "True", "HandlerFailed")
    orders.edit(suspend=True)

    orders.edit(env=X)

    orders.says("Running", "True", "DeploymentReady")
    assert orders.answers("one")
    orders.edit(suspend=False)
    orders.serves(needy, "two")


def test_each_restart_replaces_the_replicas_with_the_same_revision(orders):
    for _ in range(2):
        orders.restart_replicas()

        orders.says("Ready", "True", "Serving")
        orders.serves(orders.first, "one")
    assert orders.history == [orders.first]


def test_at_zero_replicas_a_commit_is_judged_by_its_first_replica(orders):
    orders.edit(replicas=0)
    orders.says("Ready", "True", "ScaledToZero")
    bad = orders.push_broken()
    eventually(lambda: orders.status["commit"] == bad)
    orders.says("Proven", "Unknown", "ScaledToZero")
    eventually(lambda: not orders.replicas())
    assert orders.history == [orders.first]

    orders.edit(replicas=1)

    orders.says("Stalled", "True", "HandlerFailed")
    orders.serves(orders.first, "one")
