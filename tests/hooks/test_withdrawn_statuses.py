"""A status that is being retried goes when the wish for it does, or its token."""

from types import SimpleNamespace

import pytest

from gitsync import GitSettings
from gitsync.hosts import CommitStatus, StatusReporter, StatusTarget, outbox
from reconciler.engine.commit_sender import CommitSender
from reconciler.engine.status import commit_statuses
from tests.engine.world import World
from tests.waiting import eventually

DUE = CommitStatus("a" * 40, "success", "gitfn/shop/orders", "Serving")


@pytest.mark.parametrize("withdrawn", ["commitStatus", "Secret"])
def test_retries_end(git_server, monkeypatch, withdrawn):
    monkeypatch.setattr(outbox, "FIRST_RETRY_SECONDS", 0)
    monkeypatch.setattr(commit_statuses, "statuses_due", lambda _: [DUE])
    git_server.intercept = lambda http: http.reply(503)
    wish = {"provider": "gitea", "secretName": "status"}
    world = World()
    git = world.git
    git |= {"url": f"{git_server.url}/o/orders", "commitStatus": wish}
    secrets = {"status": {"token": b"token"}}
    platform = SimpleNamespace(secret=lambda _, name: secrets.get(name), record=lambda *_: None)
    reporter = StatusReporter(GitSettings(), lambda _: None)
    statuses = commit_statuses.CommitStatuses(platform, CommitSender(reporter))

    def reconcile():
        world.edit()
        statuses.report(world.stored, world.leader.outcome)

    def calls(name):
        return sum(f"/{name}/" in request.path for request in git_server.requests)

    reporter.start()
    try:
        reconcile()
        eventually(lambda: calls("orders") > 2)
        git.pop("commitStatus") if withdrawn == "commitStatus" else secrets.clear()
        reconcile()
        before = calls("orders")
        other = StatusTarget.read("gitea", f"{git_server.url}/o/other", None, "", {"token": b"t"})
        reporter.report("other", other, DUE)
        eventually(lambda: calls("other") > 20)
        assert calls("orders") <= before + 1  # one may have been on its way
    finally:
        reporter.stop()
