"""Hands commit statuses to the reporter, which sends them in the background."""

from collections.abc import Callable, Iterable, Mapping

from auth import CredentialError
from gitsync import GitError
from gitsync.hosts import CommitStatus, StatusReporter, StatusTarget
from reconciler.api.function.source import CommitStatusSpec
from reconciler.api.reasons import Reason
from reconciler.engine.platform import Event, Key, Problem


class CommitSender:
    """For Functions and sets alike. Each cause of a failure to send is told once."""

    def __init__(self, reporter: StatusReporter) -> None:
        self._reporter = reporter
        self._complaints: dict[Key, str] = {}

    def send(
        self,
        key: Key,
        target: Callable[[], StatusTarget],
        due: Iterable[CommitStatus],
        record: Callable[[Event], None],
    ) -> CommitStatus | None:
        """Returns the last of these that the host is known to have."""
        accepted = None
        for status in due:
            outcome: object
            try:
                outcome = self._reporter.report(key, target(), status)
            except (Problem, CredentialError, GitError) as error:
                self._reporter.forget(key)  # its retries would go on with a token that is withdrawn
                outcome = error
            if not isinstance(outcome, Exception):
                if outcome:
                    accepted = status
                    self._complaints.pop(key, None)
            elif self._complaints.get(key) != str(outcome):
                self._complaints[key] = str(outcome)
                record(Event(Reason.COMMIT_STATUS_FAILED, str(outcome), warning=True))
        return accepted

    def close(self, key: Key, last: tuple[StatusTarget, CommitStatus] | None) -> None:
        """Send a last status for what is deleted, after those that are under way."""
        if last:
            self._reporter.report(key, *last)
        self._reporter.close(key)
        self._complaints.pop(key, None)

    def forget(self, key: Key) -> None:
        self._reporter.forget(key)
        self._complaints.pop(key, None)


def target_of(url: str, spec: CommitStatusSpec, secret: Mapping[str, bytes]) -> StatusTarget:
    return StatusTarget.read(spec.provider, url, spec.address, spec.secret_name, secret)


def link_of(spec: CommitStatusSpec, namespace: str, name: str, commit: str) -> str:
    return (spec.target_url or "").format(namespace=namespace, name=name, commit=commit)
