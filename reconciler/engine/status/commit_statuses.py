"""Tells the git host how each commit's rollout went."""

from dataclasses import replace

from auth import CredentialError
from gitsync import GitError
from gitsync.hosts import CommitStatus, StatusReporter, StatusTarget
from gitsync.references import BRANCHES
from reconciler.api.function.source import CommitStatusSpec
from reconciler.api.function.status import Report
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.engine.facts import Facts
from reconciler.engine.platform import Event, Key, Platform, Problem
from reconciler.engine.source.reader import required_secret
from reconciler.engine.status.commit_verdicts import status_on_deletion, statuses_due


class CommitStatuses:
    """Hands statuses to the reporter, which sends them in the background."""

    def __init__(self, platform: Platform, reporter: StatusReporter) -> None:
        self._platform = platform
        self._reporter = reporter
        self._complaints: dict[Key, str] = {}
        self._on_deletion: dict[Key, tuple[StatusTarget, CommitStatus]] = {}

    def report(self, stored: Json, facts: Facts) -> Report | None:
        """Send what is due, and return the last status that the host is known to have."""
        function, reported = facts.function, facts.state.reported
        git = function.spec.source.git_repository
        key = Key.of(function)
        if git is None or (wish := git.commit_status) is None:
            self.forget(key)
            return None
        due = statuses_due(facts)
        self._on_deletion.pop(key, None)
        try:
            data = required_secret(self._platform, function, wish.secret_name, "commitStatus")
            target = StatusTarget.read(wish.provider, git.url, wish.address, wish.secret_name, data)
        except (Problem, CredentialError, GitError) as error:
            self._reporter.forget(key)  # its retries would go on with a token that is withdrawn
            if due:
                self._complain(stored, key, error)
            return reported
        if last := status_on_deletion(facts, due):
            self._on_deletion[key] = target, _addressed(last, facts, wish)
        for status in due:
            outcome = self._reporter.report(key, target, _addressed(status, facts, wish))
            if isinstance(outcome, GitError):
                self._complain(stored, key, outcome)
            elif outcome:
                state = "failure" if status.state == "overtaken" else status.state
                reported = Report(commit=status.commit, state=state)
                self._complaints.pop(key, None)
        return reported

    def close(self, key: Key) -> None:
        """Finish the status of a deleted Function's commit, which would stay pending for ever."""
        if last := self._on_deletion.pop(key, None):
            self._reporter.report(key, *last)
        self._reporter.close(key)
        self._complaints.pop(key, None)

    def forget(self, key: Key) -> None:
        self._reporter.forget(key)
        self._complaints.pop(key, None)

    def _complain(self, stored: Json, key: Key, error: Exception) -> None:
        if self._complaints.get(key) != str(error):
            self._complaints[key] = str(error)
            self._platform.record(
                stored, Event(Reason.COMMIT_STATUS_FAILED, str(error), warning=True)
            )


def _addressed(status: CommitStatus, facts: Facts, wish: CommitStatusSpec) -> CommitStatus:
    namespace, name = Key.of(facts.function)
    link = (wish.target_url or "").format(namespace=namespace, name=name, commit=status.commit)
    # A branch holds its earlier commits too; a tag names only its own.
    ref = facts.reading.ref
    is_on_ref = status.commit == facts.reading.commit or ref.startswith(BRANCHES)
    return replace(status, link=link or facts.routing.url or "", ref=ref if is_on_ref else "")
