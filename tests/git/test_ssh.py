"""Keys and host keys, against OpenSSH."""

import socket
import subprocess
import threading
from contextlib import closing
from dataclasses import replace

import paramiko
import pytest

from auth import CredentialError
from auth.known_hosts import HostKey
from gitsync import GitError, GitSettings, Source, fetch
from gitsync.network import Deadline
from gitsync.references import Selection, parse_reference
from gitsync.remote.connector import Connector
from gitsync.urls import parse_url
from tests.git.reading import HANDLER, Caller, HostKeys, files, read, refused, secret
from tests.servers.programs import require
from tests.servers.sshd import KeyPair
from tests.waiting import eventually


@pytest.fixture
def repo(ssh_server):
    repo = ssh_server.create("functions")
    repo.commit(HANDLER)
    return repo


@pytest.fixture
def key(ssh_server):
    return lambda **more: secret("key", key=ssh_server.client_key.private(), **more)


def fingerprint(pair):
    return str(HostKey.parse(*pair.public.split()))


def keygen(*arguments):
    subprocess.run([require("ssh-keygen"), "-q", *arguments], check=True, capture_output=True)


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa", "rsa"])
def test_each_type_of_key_signs_in(ssh_server, repo, tmp_path, kind):
    keygen("-t", kind, "-N", "open sesame", "-a", "1", "-f", tmp_path / "key")
    ssh_server.options = [
        f"AuthorizedKeysFile {tmp_path / 'key.pub'}",
        "PubkeyAcceptedAlgorithms ssh-ed25519,ecdsa-sha2-nistp256,rsa-sha2-256,rsa-sha2-512",
    ]
    auth = secret("key", key=(tmp_path / "key").read_bytes(), password="open sesame")
    assert files(repo.url, auth=auth) == HANDLER


@pytest.mark.parametrize("passphrase", [b"", "pässword".encode()])
@pytest.mark.parametrize(
    ("kind", "form"),
    [
        *((kind, form) for kind in ("ed25519", "ecdsa", "rsa") for form in ("OpenSSH", "PKCS8")),
        ("ecdsa", "TraditionalOpenSSL"),
        ("rsa", "TraditionalOpenSSL"),
    ],
)
def test_each_form_of_key_is_read(kind, form, passphrase):
    pair = KeyPair.new(kind)
    auth = secret("key", key=pair.private(form, passphrase), password=passphrase)
    assert f"{auth.ssh_key.get_name()} {auth.ssh_key.get_base64()}" == pair.public


def test_pasted_keys_are_read_unless_cut_short():
    text = KeyPair.new().private()
    pasted = (text, text.replace(b"\n", b"\r\n"), text.rstrip())
    assert len({secret("key", key=each).ssh_public_key for each in pasted}) == 1
    with pytest.raises(CredentialError, match="not a readable private key"):
        secret("key", key=text[:200])


@pytest.mark.parametrize(("given", "remedy"), [("", "is encrypted"), ("no", "does not open")])
def test_a_locked_key_needs_its_passphrase(given, remedy):
    with pytest.raises(CredentialError, match=remedy):
        secret("key", key=KeyPair.new().private("PKCS8", b"yes"), password=given)


def test_no_key_is_taken_from_a_home_folder(ssh_server, repo, tmp_path, monkeypatch):
    (tmp_path / ".ssh").mkdir()
    ssh_server.client_key.write(tmp_path / ".ssh/id_ed25519")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "needs a key" in refused("CredentialsRequired", repo.url)
    stranger = secret("key", key=KeyPair.new().private())
    assert 'Secret "git-auth" (key)' in refused("AuthenticationFailed", repo.url, auth=stranger)


def test_a_server_that_drops_to_version_0_works(ssh_server, repo, key):
    ssh_server.version = 0
    assert files(repo.url, auth=key()) == HANDLER


def test_a_path_reaches_the_server_as_it_is(ssh_server, key):
    repo = ssh_server.create("it's $HOME; true!")
    repo.commit(HANDLER)
    assert files(repo.url, auth=key()) == HANDLER


def test_what_is_missing_is_named(repo, key):
    refused("RepositoryNotFound", f"{repo.url}-not", auth=key())
    refused("CommitNotFound", repo.url, "", "a" * 40, key())


def test_a_port_that_speaks_http_is_reported(git_server, key):
    url = f"ssh://git@127.0.0.1:{git_server.port}/functions.git"
    refused("SSHFailed", url, auth=key())


def test_the_first_key_is_trusted_and_a_change_is_refused(ssh_server, repo, key):
    store, old = HostKeys(), ssh_server.host_keys[0]
    read(repo.url, auth=key(), host_keys=store)
    assert store == {"shop": ssh_server.known_hosts()}

    ssh_server.host_keys = [KeyPair.new()]
    message = refused("HostKeyChanged", repo.url, auth=key(), host_keys=store)
    for part in (fingerprint(old), fingerprint(ssh_server.host_keys[0]), "the store of shop"):
        assert part in message
    assert ssh_server.log.count("Accepted publickey") == 1

    store.clear()
    assert files(repo.url, auth=key(), host_keys=store) == HANDLER


def test_a_key_that_cannot_be_recorded_is_not_signed_in_to(ssh_server, repo, key):
    class Full(HostKeys):
        def learn(self, scope, line):
            raise OSError("no space")

    refused("HostKeyStoreFailed", repo.url, auth=key(), host_keys=Full())
    assert "Accepted publickey" not in ssh_server.log


def test_by_default_an_unknown_host_is_refused_with_the_line_to_add(ssh_server, repo, key):
    store = HostKeys()
    with pytest.raises(GitError) as refusal:
        fetch(Source(repo.url, credentials=key()), GitSettings(), store)
    assert (refusal.value.reason, store) == ("HostKeyUnknown", {})
    assert fingerprint(ssh_server.host_keys[0]) in str(refusal.value)
    assert "Accepted publickey" not in ssh_server.log

    line = str(refusal.value).rpartition(": ")[2]
    assert fetch(Source(repo.url, credentials=key(known_hosts=line)), GitSettings(), store).files
    assert fetch(Source(repo.url, credentials=key()), GitSettings(known_hosts=line), store).files


def test_a_key_that_was_learned_holds_for_its_namespace_under_strict_settings(repo, key):
    strict = {"strict_host_keys": True, "host_keys": HostKeys()}
    read(repo.url, auth=replace(key(), trusts_first_key=True), **strict)
    assert files(repo.url, auth=key(), **strict) == HANDLER
    with pytest.raises(GitError, match="no known host key"):
        fetch(
            Source(repo.url, credentials=key(), scope="other"), GitSettings(), strict["host_keys"]
        )


def test_the_secrets_keys_come_before_the_operators(ssh_server, repo, key):
    right, wrong = ssh_server.known_hosts(), ssh_server.known_hosts(KeyPair.new())
    assert files(repo.url, auth=key(known_hosts=right), known_hosts=wrong) == HANDLER
    message = refused("HostKeyChanged", repo.url, auth=key(known_hosts=wrong), known_hosts=right)
    assert 'known_hosts in Secret "git-auth"' in message


@pytest.mark.parametrize("pinned", range(3))
def test_whichever_type_of_host_key_is_pinned_is_asked_for(ssh_server, repo, key, pinned):
    ssh_server.host_keys = [KeyPair.new(kind) for kind in ("ed25519", "ecdsa", "rsa")]
    auth = key(known_hosts=ssh_server.known_hosts(ssh_server.host_keys[pinned]))
    assert files(repo.url, auth=auth, strict_host_keys=True) == HANDLER


def test_hashed_and_wildcard_entries_verify(ssh_server, repo, key, tmp_path):
    listing = tmp_path / "known_hosts"
    listing.write_text(f"# a comment\n\n{ssh_server.known_hosts()}")
    keygen("-H", "-f", listing)
    assert "|1|" in listing.read_text()
    wildcard = f"example.com,[127.0.0.?]:* {ssh_server.host_keys[0].public} a comment\r\n"
    for text in (listing.read_text(), f"not a line\n{wildcard}"):
        assert files(repo.url, auth=key(known_hosts=text), strict_host_keys=True) == HANDLER
    negated = key(known_hosts=f"![127.0.0.1]:*,{wildcard}")
    refused("HostKeyUnknown", repo.url, auth=negated, strict_host_keys=True)


def test_a_revoked_key_is_refused(ssh_server, repo, key):
    refused(
        "HostKeyRevoked", repo.url, auth=key(known_hosts=f"@revoked {ssh_server.known_hosts()}")
    )


@pytest.mark.parametrize(
    ("name", "validity", "is_valid"),
    [("127.0.0.1", "-1d:+1d", True), ("127.0.0.1", "-2d:-1d", False), ("other", "-1d:+1d", False)],
)
def test_a_host_certificate_counts_if_it_is_valid_here_and_now(
    ssh_server, repo, key, tmp_path, name, validity, is_valid
):
    authority = KeyPair.new()
    (tmp_path / "host.pub").write_text(ssh_server.host_keys[0].public)
    signing = ("-s", authority.write(tmp_path / "ca"), "-I", "host", "-h")
    keygen(*signing, "-n", name, "-V", validity, tmp_path / "host.pub")
    ssh_server.options = [f"HostCertificate {tmp_path / 'host-cert.pub'}"]
    auth = key(known_hosts=f"@cert-authority {ssh_server.known_hosts(authority)}")
    if is_valid:
        assert files(repo.url, auth=auth) == HANDLER
    else:
        refused("HostKeyChanged", repo.url, auth=auth)


def test_a_number_in_an_scp_style_url_is_no_port(key):
    message = refused("HostNotAllowed", "git@127.0.0.1:2222/r.git", auth=key(), allowed_hosts=["x"])
    assert "127.0.0.1:22 " in message
    assert "ssh://git@127.0.0.1:2222/r.git" in message


def test_an_scp_style_url_is_read(ssh_server, repo, key, monkeypatch):
    # Such a URL can name no port but 22, which the tests do not own.
    resolve = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, _, **kind: resolve(host, ssh_server.port, **kind)
    )
    auth = key(known_hosts=f"127.0.0.1 {ssh_server.host_keys[0].public}")
    url = f"{ssh_server.user}@127.0.0.1:{repo.path}"
    assert files(url, auth=auth, strict_host_keys=True) == HANDLER


def test_a_connection_that_drops_is_replaced_unnoticed(ssh_server, repo, key, caller, tmp_path):
    ssh_server.options = [f"ForceCommand touch {tmp_path / 'asked'}; cat >/dev/null; exit"]
    caller.follow("f", repo.url, auth=key())
    eventually((tmp_path / "asked").exists)
    ssh_server.options = []
    ssh_server.drop_connections()
    assert caller.answer("f").error is None

    ssh_server.drop_connections()
    assert caller.sync("f").error is None
    assert ssh_server.connections == 3


def test_a_connection_that_drops_as_it_is_lent_is_replaced_too(ssh_server, repo, key):
    def readers():
        return {each for each in threading.enumerate() if isinstance(each, paramiko.Transport)}

    class DropsFirst(Deadline):
        def watching(self, sock):
            while kept:
                ssh_server.drop_connections()
                kept.pop().join()
            return super().watching(sock)

    others, heads = readers(), Selection.of({parse_reference("main")})
    with closing(Connector(GitSettings(strict_host_keys=False), HostKeys())) as connector:
        remote = connector.remote(parse_url(repo.url), key(), "shop")
        refs = remote.list_refs(heads, Deadline(60))
        kept = readers() - others

        assert remote.list_refs(heads, DropsFirst(60)) == refs
    assert ssh_server.connections == 2


def test_a_connection_is_kept_for_ten_minutes(ssh_server, repo, key):
    now = 1000
    with Caller(clock=lambda: now) as caller:
        caller.follow("f", repo.url, auth=key())
        assert caller.answer("f").error is None
        for seconds, connections in ((599, 1), (600, 2)):
            now = 1000 + seconds
            assert caller.sync("f").error is None
            assert ssh_server.connections == connections


def test_a_connection_is_not_lent_to_another_key(ssh_server, repo, key, caller):
    caller.follow("owner", repo.url, auth=key())
    assert caller.answer("owner").error is None
    caller.follow("stranger", repo.url, auth=secret("key", key=KeyPair.new().private()))
    caller.fails("stranger", "AuthenticationFailed")


def test_each_scope_learns_its_own_host_keys(ssh_server, repo, key):
    store = HostKeys(shop=ssh_server.known_hosts(KeyPair.new()))
    with Caller(store) as caller:
        caller.follow("blog", repo.url, auth=key(), scope="blog")
        assert caller.answer("blog").error is None
        caller.follow("shop", repo.url, auth=key(), scope="shop")
        caller.fails("shop", "HostKeyChanged")
    assert store["blog"] == ssh_server.known_hosts()
