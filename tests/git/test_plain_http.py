"""Credentials stay off plain HTTP, except to this machine, a Service or a listed host."""

from dataclasses import replace

import pytest

from gitsync import GitError, GitSettings
from gitsync.app_tokens import AppTokens
from gitsync.hosts import CommitStatus, StatusTarget
from gitsync.hosts.pull_api import PullApi
from gitsync.hosts.pull_requests import PullTarget
from gitsync.hosts.status_api import StatusApi
from gitsync.network import Deadline, GuardedHttp
from gitsync.network.plain_http import unsafe_hop
from gitsync.urls import parse_url
from tests.git.reading import FAR, HANDLER, far, files, refused, secret
from tests.servers.github import GitHub

LISTED = ["git.lan", "*.corp.test:3000", "listed-proxy.test"]
TOKEN = secret("basic", token="s3cret")


@pytest.mark.parametrize(
    ("url", "proxy", "unsafe"),
    [
        ("https://git.test", None, None),
        ("http://localhost:3000", None, None),
        ("http://127.8.0.1", None, None),
        ("http://[::1]", None, None),
        ("http://gitea.tools.svc:3000", None, None),
        ("http://gitea.tools.svc.cluster.local.", None, None),
        ("http://git.lan:8080", None, None),
        ("http://a.corp.test:3000", None, None),
        ("http://a.corp.test", None, "a.corp.test"),
        ("http://git.test", None, "git.test"),
        ("http://git.test:443", None, "git.test"),
        ("http://10.0.0.1", None, "10.0.0.1"),
        ("http://gitea", None, "gitea"),
        ("http://gitea.tools", None, "gitea.tools"),
        ("http://gitea.svc.example.test", None, "gitea.svc.example.test"),
        ("http://localhost.example.test", None, "localhost.example.test"),
        ("https://git.test", "http://proxy.test", None),
        ("https://git.test", "http://ann:pw@proxy.test", "proxy.test"),
        ("https://git.test", "https://ann:pw@proxy.test", None),
        ("https://git.test", "http://ann:pw@listed-proxy.test", None),
        ("http://git.test", "https://proxy.test", "git.test"),
        ("http://git.test", "http://localhost:3128", "git.test"),
        ("http://gitea.tools.svc", "http://proxy.test", "proxy.test"),
        ("http://gitea.tools.svc", "http://squid.tools.svc", None),
        ("http://git.lan", "http://proxy.test", None),
    ],
)
def test_where_a_credential_may_go(url, proxy, unsafe):
    hop = unsafe_hop(parse_url(url), proxy and parse_url(proxy), LISTED)
    assert (hop and hop.host) == unsafe


@pytest.mark.parametrize("auth", [TOKEN, secret("bearer", token="s3cret"), "in the URL"])
def test_a_sign_in_is_sent_only_once_the_host_is_listed(repo, git_server, auth):
    git_server.accounts, git_server.tokens = {"x-access-token": "s3cret"}, {"s3cret"}
    url, options = far(repo.url), {"auth": auth}
    if auth == "in the URL":
        url, options = url.replace("//", "//x-access-token:s3cret@"), {}

    message = refused("PlainHTTPRefused", url, **options)

    assert f"add {FAR}:{git_server.port} to the chart's git.plainHttpHosts" in message
    assert "s3cret" not in message
    assert git_server.connections == 0
    assert files(url, plain_http_hosts=[FAR], **options) == HANDLER


def test_a_public_repository_needs_no_listing(repo):
    assert files(far(repo.url)) == HANDLER


def test_a_user_that_may_be_a_token_is_not_tried(repo, git_server):
    git_server.accounts = {"s3cret": ""}
    refused("PlainHTTPRefused", far(repo.url).replace("//", "//s3cret@"))
    assert [each.headers.get("Authorization") for each in git_server.requests] == [None]


def test_a_redirect_takes_no_credential_along(repo, git_server, another_server):
    first = another_server()
    first.intercept = lambda http: http.reply(302, {"Location": far(git_server.url) + http.path})
    assert files(repo.url.replace(git_server.url, first.url), auth=TOKEN) == HANDLER
    assert {each.headers.get("Authorization") for each in git_server.requests} == {None}


def test_an_app_does_not_sign_in_to_its_api(git_server):
    repo = git_server.create("shop/functions")
    app = GitHub(git_server).secret(githubAppBaseURL=f"{far(git_server.url)}/api/v3")
    refused("PlainHTTPRefused", repo.url, auth=secret("githubApp", app))
    assert git_server.connections == 0


def test_a_proxy_is_not_sent_its_own_password(repo, git_server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", far(git_server.url).replace("//", "//ann:s3cret@"))
    assert f"the proxy {FAR}" in refused("PlainHTTPRefused", repo.url)
    assert git_server.connections == 0


@pytest.mark.parametrize("provider", ["github", "gitlab", "gitea"])
def test_statuses_and_pull_requests_keep_their_token(git_server, provider):
    account = (provider, f"{far(git_server.url)}/shop/a.git", None, "api", {"token": b"s3cret"})
    http, status = GuardedHttp(GitSettings()), CommitStatus("a" * 40, "success", "gitfn", "")
    with pytest.raises(GitError, match="without TLS"):
        StatusApi(http).send(StatusTarget.read(*account), status, 0, Deadline(120))
    with pytest.raises(GitError, match="without TLS"):
        PullApi(PullTarget.read(*account), http, AppTokens(http)).request(1, Deadline(120))
    assert git_server.connections == 0


def test_credentials_that_may_go_in_the_clear_do(repo):
    assert files(far(repo.url), auth=replace(TOKEN, may_go_in_clear=True)) == HANDLER
