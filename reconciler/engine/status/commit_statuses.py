"""Tells the git host how each commit's rollout went."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from auth import CredentialError
from gitsync import GitError
from gitsync.hosts import CommitStatus, StatusTarget
from gitsync.references import BRANCHES
from reconciler.api.function.source import CommitStatusSpec
from reconciler.api.function.status import Report
from reconciler.api.model import Json
from reconciler.engine.commit_sender import CommitSender, link_of, target_of
from reconciler.engine.platform import Key, Platform, Problem
from reconciler.engine.source.reader import required_secret
from reconciler.engine.status.commit_verdicts import report_of, status_on_deletion, statuses_due
from reconciler.engine.status.outcome import Outcome


class CommitStatuses:
    def __init__(self, platform: Platform, sender: CommitSender) -> None:
        self._platform = platform
        self._sender = sender
        self._on_deletion: dict[Key, tuple[StatusTarget, CommitStatus]] = {}

    def report(self, stored: Json, outcome: Outcome) -> Report | None:
        """Send what is due, and return the last status that the host is known to have."""
        function = outcome.decision.desired.function
        key, git = Key.of(function), function.spec.source.git_repository
        if git is None or (spec := git.commit_status) is None:
            self.forget(key)
            return None

        def target() -> StatusTarget:
            secret = required_secret(self._platform, function, spec.secret_name, "commitStatus")
            return target_of(git.url, spec, secret)

        due = [_addressed(each, outcome, spec) for each in statuses_due(outcome)]
        self._on_deletion.pop(key, None)
        if last := status_on_deletion(outcome, due):
            with suppress(Problem, CredentialError, GitError):  # sending tells of that
                self._on_deletion[key] = target(), _addressed(last, outcome, spec)
        accepted = self._sender.send(key, target, due, partial(self._platform.record, stored))
        return report_of(accepted) if accepted else outcome.state.reported

    def close(self, key: Key) -> None:
        """Finish the status of a deleted Function's commit, which would stay pending for ever."""
        self._sender.close(key, self._on_deletion.pop(key, None))

    def forget(self, key: Key) -> None:
        self._sender.forget(key)


def _addressed(status: CommitStatus, outcome: Outcome, spec: CommitStatusSpec) -> CommitStatus:
    source = outcome.inputs.source
    link = link_of(spec, *Key.of(outcome.decision.desired.function), status.commit)
    # A branch holds its earlier commits too; a tag names only its own.
    is_on_ref = status.commit == source.commit or source.ref.startswith(BRANCHES)
    link = link or outcome.applied.routing.url or ""
    return replace(status, link=link, ref=source.ref if is_on_ref else "")
