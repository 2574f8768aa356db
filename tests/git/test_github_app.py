"""Signing in as a GitHub App."""

from contextlib import closing

import pytest

from auth import CredentialError
from gitsync import GitError, GitSettings
from gitsync.app_tokens import AppTokens, Grant
from gitsync.network import Deadline, GuardedHttp
from gitsync.urls import parse_url
from tests.git.reading import HANDLER, ask_once, files, secret
from tests.servers.git_http import Gitlink
from tests.servers.github import INSTALLATION, GitHub, app_key
from tests.servers.sshd import KeyPair


@pytest.fixture
def github(git_server):
    return GitHub(git_server)


@pytest.fixture
def repo(git_server):
    repo = git_server.create("shop/functions")
    repo.first = repo.commit(HANDLER)
    return repo


@pytest.fixture
def token_at(github, repo):
    """Asks for the repository's token so many seconds after the start."""
    now = [0]
    grant = Grant.of(secret("githubApp", github.secret()), parse_url(repo.url), "contents", "read")

    def ask(seconds):
        now[0] = seconds
        return tokens.get(grant, Deadline(120))

    with closing(GuardedHttp(GitSettings())) as http:
        tokens = AppTokens(http, lambda: now[0])
        yield ask


def test_the_secrets_of_flux_and_argo_cd_work_and_tokens_are_narrow(github, git_server, repo):
    api = f"{git_server.url}/api/v3/"
    for more in (
        {},
        {"githubAppInstallationID": f"{INSTALLATION}\n", "githubAppBaseURL": api},
        {"githubAppInstallationOwner": "shop"},
        {"githubAppEnterpriseBaseUrl": api, "url": "ignored", "type": "git"},
    ):
        assert files(repo.url, auth=secret("githubApp", github.secret(**more))) == HANDLER
    assert (
        github.minted == [{"repositories": ["functions"], "permissions": {"contents": "read"}}] * 4
    )


@pytest.mark.parametrize(
    ("url", "api"),
    [
        ("https://github.com/o/r.git", "https://api.github.com"),
        ("https://acme.ghe.com/o/r", "https://api.acme.ghe.com"),
        ("https://git.example.test:8443/o/r.git/", "https://git.example.test:8443/api/v3"),
    ],
)
def test_the_api_follows_from_the_url(github, url, api):
    grant = Grant.of(secret("githubApp", github.secret()), parse_url(url), "contents", "read")
    assert (grant.api, grant.owner, grant.repository) == (api, "o", "r")


def test_a_token_is_shared_and_replaced_once_it_is_refused(github, repo, caller):
    for key in "ab":
        caller.follow(key, repo.url, auth=secret("githubApp", github.secret()))
        caller.sees(key, repo.first)
    assert len(github.minted) == 1

    github.tokens.clear()
    assert caller.sync("a").error is None
    assert len(github.minted) == 2


def test_a_token_is_renewed_before_it_ends(token_at):
    assert token_at(0) == token_at(2800) != token_at(2900) == token_at(3700)


def test_a_token_serves_to_its_end_while_the_api_is_down(github, token_at):
    first = token_at(0)
    github.outage = (503,)
    assert token_at(3000) == first
    with pytest.raises(GitError) as failure:
        token_at(3700)
    assert failure.value.reason == "ServerError"


def test_each_submodule_gets_its_own_token_or_none(github, git_server, repo):
    github.installed.add("private")
    github.public.add("public")
    for name in ("private", "public"):
        repo.commit({name: Gitlink(git_server.create(f"shop/{name}").commit({"file": name}))})
    modules = '[submodule "{0}"]\npath = {0}\nurl = ../{0}.git\n'
    repo.commit({".gitmodules": modules.format("private") + modules.format("public")})
    found = files(repo.url, auth=secret("githubApp", github.secret()))
    assert (found["private/file"], found["public/file"]) == ("private", "public")
    assert [wish["repositories"] for wish in github.minted] == [["functions"], ["private"]]


@pytest.mark.parametrize(
    ("state", "more", "reason", "remedy"),
    [
        ({}, {"githubAppID": "1"}, "AuthenticationFailed", "check githubAppID"),
        ({"installed": set()}, {}, "AccessDenied", "install the App on shop/functions"),
        ({}, {"githubAppInstallationID": "1"}, "AccessDenied", "githubAppInstallationID"),
        ({"granted": {}}, {}, "AccessDenied", "may read contents"),
        ({"outage": (403, {}, b"a secondary rate limit")}, {}, "RateLimited", "rate limit"),
        ({"outage": (302, {"Location": "/x"})}, {}, "RedirectRefused", "githubAppBaseURL"),
        ({"outage": (200, {}, b"<html>CANARY")}, {}, "ProtocolError", "githubAppBaseURL"),
    ],
)
def test_a_refusal_says_what_to_mend(github, repo, state, more, reason, remedy):
    vars(github).update(state)
    error = ask_once(repo.url, auth=secret("githubApp", github.secret(**more)))
    assert error.reason == reason
    assert remedy in str(error)
    assert "CANARY" not in str(error)


def test_the_allow_list_covers_the_api(github, git_server, repo, another_server):
    api = another_server()
    auth = secret("githubApp", github.secret(githubAppBaseURL=api.url))
    allowed = (f"{git_server.host}:{git_server.port}",)
    assert ask_once(repo.url, auth=auth, allowed_hosts=allowed).reason == "HostNotAllowed"
    assert not api.requests


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("githubAppID", ""),
        ("githubAppID", "CANARY 1"),
        ("githubAppPrivateKey", ""),
        ("githubAppPrivateKey", KeyPair.new().private("PKCS8")),
        ("githubAppInstallationID", "../CANARY"),
        ("githubAppBaseURL", "https://CANARY@git.example.test"),
    ],
    ids=range(6),
)
def test_an_unusable_value_is_named_and_not_shown(github, key, value):
    with pytest.raises(CredentialError, match=key) as refusal:
        secret("githubApp", github.secret(**{key: value}))
    assert "CANARY" not in str(refusal.value)


def test_another_apps_key_is_refused(github, repo):
    data = github.secret(githubAppPrivateKey=app_key("other").private("PKCS8"))
    assert ask_once(repo.url, auth=secret("githubApp", data)).reason == "AuthenticationFailed"
