"""Tells the git host whether a commit's manifests were applied."""

from dataclasses import replace

from auth import CredentialError
from gitsync import GitError
from gitsync.hosts import CommitStatus, StatusReporter, StatusTarget
from reconciler.api.function.status import Report
from reconciler.api.model import Json
from reconciler.api.reasons import Reason
from reconciler.api.sets.spec import FunctionSet
from reconciler.engine.platform import Event, Key
from reconciler.engine.sets.listings import set_secret
from reconciler.engine.sets.platform import SetPlatform, set_key


class SetCommits:
    def __init__(self, platform: SetPlatform, reporter: StatusReporter) -> None:
        self._platform = platform
        self._reporter = reporter
        self._complaints: dict[Key, str] = {}

    def report(
        self, stored: Json, function_set: FunctionSet, due: CommitStatus | None, last: Report | None
    ) -> Report | None:
        """Returns the last status that the host is known to have."""
        git, metadata = function_set.spec.git_repository, function_set.metadata
        key, wish = set_key(metadata.namespace, metadata.name), git.commit_status
        if wish is None:
            self.forget(key)
            return None
        if due is None or (last and (last.commit, last.state) == (due.commit, due.state)):
            return last
        outcome: object
        try:
            data = set_secret(self._platform, key.namespace, wish.secret_name, "commitStatus")
            target = StatusTarget.read(wish.provider, git.url, wish.address, wish.secret_name, data)
        except (CredentialError, GitError) as error:
            self._reporter.forget(key)
            outcome = error
        else:
            names = {"namespace": key.namespace, "name": metadata.name, "commit": due.commit}
            link = (wish.target_url or "").format(**names)
            outcome = self._reporter.report(key, target, replace(due, link=link))
        if isinstance(outcome, Exception):
            if self._complaints.get(key) != (text := str(outcome)):
                self._complaints[key] = text
                self._platform.record(
                    stored, Event(Reason.COMMIT_STATUS_FAILED, text, warning=True)
                )
            return last
        if not outcome:
            return last
        self._complaints.pop(key, None)
        return Report.model_validate({"commit": due.commit, "state": due.state})

    def forget(self, key: Key) -> None:
        self._reporter.forget(key)
        self._complaints.pop(key, None)
