"""The git host that the samples name, with its repository, pull request and comments."""

import json

from tests.previews.hosted import HostedPulls
from tests.servers.git_http import GitHttpServer

ORIGIN = "http://127.0.0.77"
"""Nothing listens there. The host is reached as a proxy, so it needs no fixed port."""
PULL = "refs/pull/1/head"


class GitHost(GitHttpServer):
    def __init__(self, root):
        super().__init__(root)
        self.is_down = False
        self.repository = self.create("shop/functions")
        self.repository.url = self.repository.url.replace(self.url, ORIGIN)
        self.pulls = _Pulls(self)
        self._api, self.intercept = self.intercept, self._answer
        self.environment = {"http_proxy": self.url, "no_proxy": "127.0.0.1"}

    def save(self, folder):
        self.repository.git("bundle", "create", str(folder / "repository.bundle"), "--all")
        (folder / "comments.json").write_text(json.dumps(self.pulls.comments, indent=2) + "\n")

    def load(self, folder):
        self.repository.git("fetch", str(folder / "repository.bundle"), "refs/*:refs/*")
        self.pulls.comments += json.loads((folder / "comments.json").read_text())
        self.pulls.open(1, files=["functions/prices/handler.py"])

    def _answer(self, http):
        http.path = http.path.removeprefix(ORIGIN)
        if self.is_down:
            return http.reply(503)
        if "/statuses/" in http.path:
            return http.reply(201, body=b"{}")
        return http.path.startswith("/api/") and self._api(http)


class _Pulls(HostedPulls):
    def __init__(self, host):
        super().__init__(host, "github")
        self._repository = host.repository

    def _shown(self, number):
        shown = super()._shown(number)
        shown["head"]["sha"] = self._repository.git("rev-parse", PULL)
        return shown
