"""Secrets in every layout, and signing in with them over HTTP."""

import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auth import CredentialError
from gitsync.remote import authorization, http
from tests.git.reading import HANDLER, files, refused, secret
from tests.servers.sshd import KeyPair


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("basic", {"username": "bot", "password": "tok"}),
        ("basic", {"username": "bot\n", "password": "tok\n"}),
        ("basic", {"username": "bot\r\n", "password": "tok\r\n"}),
        ("basic", {"username": "bot", "token": "tok", "url": "ignored", "type": "git"}),
        ("basic", {"username": "odd", "password": " p@ss:/wörd%20\"'\n$ "}),
        ("basic", {"password": "alone"}),
        ("basic", {"token": "alone"}),
        ("bearer", {"bearerToken": "jwt\n"}),
        ("bearer", {"token": "jwt"}),
    ],
)
def test_each_layout_signs_in(git_server, repo, kind, data):
    git_server.accounts = {"bot": "tok", "odd": " p@ss:/wörd%20\"'\n$ ", "x-access-token": "alone"}
    git_server.tokens = {"jwt"}
    assert files(repo.url, auth=secret(kind, data)) == HANDLER


@pytest.mark.parametrize("name", ["ssh-privatekey", "key", "identity", "sshPrivateKey"])
def test_an_ssh_key_is_found_under_each_of_its_names(name):
    pair = KeyPair.new()
    assert secret("key", {name: pair.private()}).ssh_key.get_base64() in pair.public


@given(st.text(min_size=1).filter(str.isprintable).map(str.encode))
def test_any_printable_text_may_be_a_password(password):
    header = secret("basic", username="bot", password=password + b"\n").authorization(b"")
    assert base64.b64decode(header.removeprefix("Basic "), validate=True) == b"bot:" + password


@pytest.mark.parametrize(
    ("kind", "data", "reason", "remedy"),
    [
        ("basic", {"username": "bot"}, "SecretKeyMissing", "password or token"),
        ("basic", {"password": "\n"}, "SecretKeyMissing", "password or token"),
        ("basic", {"username": "a:b", "password": "c"}, "SecretInvalid", "has a colon"),
        ("bearer", {}, "SecretKeyMissing", "bearerToken"),
        ("bearer", {"token": "a\r\nHeader: b"}, "SecretInvalid", "line break"),
        ("key", {"password": "p"}, "SecretKeyMissing", "ssh-privatekey"),
        ("key", {"key": KeyPair.new().public}, "SecretInvalid", "not a readable private key"),
        ("basic", {"ca.crt": "text"}, "SecretInvalid", "ca.crt in"),
        ("basic", {"tls.crt": "text"}, "SecretKeyMissing", "tls.key"),
        ("basic", {"tls.crt": "a", "tls.key": "b"}, "SecretInvalid", "matching pair"),
    ],
)
def test_an_unusable_secret_says_what_to_mend(kind, data, reason, remedy):
    with pytest.raises(CredentialError, match='Secret "git-auth"') as caught:
        secret(kind, data)
    assert caught.value.reason == reason
    assert remedy in str(caught.value)


def test_a_refusal_names_the_secret_and_its_keys(git_server, repo):
    git_server.accounts = {"bot": "tok"}
    assert "set auth" in refused("CredentialsRequired", repo.url)
    with_a_space = secret("basic", username="bot", password="tok ")
    message = refused("AuthenticationFailed", repo.url, auth=with_a_space)
    assert 'Secret "git-auth" (username, password)' in message


def test_credentials_in_a_url_work_and_a_secret_comes_first(git_server, repo):
    git_server.accounts = {"bot": "p@ss", "token": ""}
    for userinfo in ("bot:p%40ss", "token"):
        assert files(repo.url.replace("://", f"://{userinfo}@")) == HANDLER
    url = repo.url.replace("://", "://bot:stale@")
    assert "credentials in url" in refused("AuthenticationFailed", url)
    assert files(url, auth=secret("basic", password="p@ss")) == HANDLER


@pytest.fixture
def bitbucket(git_server, monkeypatch):
    for module in (authorization, http):
        monkeypatch.setattr(module, "BITBUCKET_CLOUD", git_server.host)
    return git_server


@pytest.mark.parametrize("user", ["ann", "x-token-auth", "x-bitbucket-api-token-auth"])
def test_bitbucket_cloud_gets_the_user_that_suits_the_token(bitbucket, repo, caller, user):
    bitbucket.accounts = {user: "tok"}
    url = repo.url.replace("://", "://ann@")
    caller.follow("f", url, auth=secret("basic", token="tok"))
    caller.sees("f", repo.first)
    bitbucket.requests.clear()
    assert caller.sync("f").error is None
    assert len(bitbucket.requests) == 1

    bitbucket.requests.clear()
    refused("AuthenticationFailed", url, auth=secret("basic", token="wrong"))
    assert len({request.headers["Authorization"] for request in bitbucket.requests[:3]}) == 3


def test_a_retired_app_password_is_named_as_such(bitbucket, repo):
    bitbucket.intercept = lambda http: http.reply(410)
    password = secret("basic", username="ann", password="old")
    assert "API token" in refused("AuthenticationFailed", repo.url, auth=password)
    refused("RepositoryNotFound", repo.url)


def test_refusals_of_one_token_count_across_a_hosts_repositories(git_server, caller):
    git_server.tokens = {"new"}
    repos = [git_server.create(name) for name in "abcd"]
    for repo in repos:
        caller.follow(repo.url, repo.url, auth=secret("bearer", token="expired"), interval=1)
        caller.fails(repo.url, "AuthenticationFailed")
    waits = [each.next_poll(0, 300) for each in caller.poller._repositories.values()]
    assert min(waits) >= 180

    commit = repos[0].commit(HANDLER)
    caller.edit(repos[0].url, credentials=secret("bearer", token="new"))
    caller.sees(repos[0].url, commit)


def test_an_ssh_key_is_no_use_over_http(git_server, repo):
    refused("CredentialsMismatch", repo.url, auth=secret("key", key=KeyPair.new().private()))
    assert not git_server.requests


def test_nothing_is_taken_from_a_home_folder(git_server, repo, tmp_path, monkeypatch):
    git_server.accounts = {"bot": "tok"}
    (tmp_path / ".netrc").write_text("default login bot password tok\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    refused("CredentialsRequired", repo.url)


def test_a_rotated_secret_takes_effect_at_once_and_fetches_nothing(git_server, repo, caller):
    git_server.tokens = {"first"}
    caller.follow("f", repo.url, auth=secret("bearer", token="first"))
    caller.sees("f", repo.first)

    git_server.intercept = lambda http: http.reply(429, {"Retry-After": 3600})
    assert caller.sync("f").error.reason == "RateLimited"
    git_server.intercept, git_server.tokens = None, {"second"}
    git_server.requests.clear()
    caller.edit("f", credentials=secret("bearer", token="second"))
    caller.sees("f", repo.first)
    assert not git_server.fetches

    pushed = repo.commit({"handler.py": "two"})
    assert caller.sync("f").commit == pushed


@pytest.mark.parametrize("pinned", [False, True])
def test_what_one_credential_fetched_is_not_given_to_another(git_server, repo, caller, pinned):
    git_server.tokens = {"right"}
    reference = repo.first if pinned else "main"
    caller.follow("owner", repo.url, "", reference, secret("bearer", token="right"))
    caller.sees("owner", repo.first)

    caller.follow("guesser", repo.url, "", reference, secret("bearer", token="wrong"))
    caller.follow("stranger", repo.url, "", reference, have=repo.first)
    caller.fails("guesser", "AuthenticationFailed")
    caller.fails("stranger", "CredentialsRequired")
    assert caller.seen["guesser"].commit is caller.seen["stranger"].commit is None
    assert list(caller.snapshots) == ["owner"]


def test_a_commit_of_one_repository_is_not_found_through_another(git_server, repo, caller):
    other = git_server.create("other")
    other.commit({"other": "files"})
    caller.follow("owner", repo.url)
    caller.sees("owner", repo.first)
    caller.follow("guesser", other.url, reference=repo.first)
    caller.fails("guesser", "CommitNotFound")
