"""Tells the git host whether a commit's manifests were applied."""

from dataclasses import replace
from functools import partial

from gitsync.hosts import CommitStatus, StatusTarget
from reconciler.api.function.status import Report
from reconciler.api.model import Json
from reconciler.api.sets.spec import FunctionSet
from reconciler.engine.commit_sender import CommitSender, link_of, target_of
from reconciler.engine.platform import Key
from reconciler.engine.sets.listings import set_secret
from reconciler.engine.sets.platform import SetPlatform, set_key


class SetCommits:
    def __init__(self, platform: SetPlatform, sender: CommitSender) -> None:
        self._platform = platform
        self._sender = sender

    def report(
        self, stored: Json, function_set: FunctionSet, due: CommitStatus | None, last: Report | None
    ) -> Report | None:
        """Returns the last status that the host is known to have."""
        git, metadata = function_set.spec.git_repository, function_set.metadata
        key = set_key(metadata.namespace, metadata.name)
        if (spec := git.commit_status) is None:
            self.forget(key)
            return None
        if due is None or (last and (last.commit, last.state) == (due.commit, due.state)):
            return last

        def target() -> StatusTarget:
            secret = set_secret(self._platform, key.namespace, spec.secret_name, "commitStatus")
            return target_of(git.url, spec, secret)

        due = replace(due, link=link_of(spec, key.namespace, metadata.name, due.commit))
        if not self._sender.send(key, target, [due], partial(self._platform.record, stored)):
            return last
        return Report.model_validate({"commit": due.commit, "state": due.state})

    def forget(self, key: Key) -> None:
        self._sender.forget(key)
