"""Secrets and ignore files as editors and PowerShell save them."""

import ssl

import pytest

from auth import CredentialError
from auth.tls import tls_context
from gitsync.content.pointers import declared_endpoint
from tests.git.reading import HANDLER, files, refused, secret
from tests.servers.sshd import KeyPair

marked = pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])


def saved(text, encoding):
    text = text if isinstance(text, str) else text.decode()
    return ("\ufeff" + text.strip() + "\n").replace("\n", "\r\n").encode(encoding)


@marked
def test_a_secret_means_the_same_in_any_encoding(ca, encoding):
    pair, client = KeyPair.new(), ca.issue_cert("client")
    tls = {
        "ca.crt": ca.cert_pem.bytes(),
        "tls.crt": client.cert_chain_pems[0].bytes(),
        "tls.key": client.private_key_pem.bytes(),
    }
    for kind, data, fields in (
        ("basic", {"username": "zoë", "password": "pässword", **tls}, ("username", "password")),
        ("bearer", {"token": "abc"}, ("bearer_token",)),
        (
            "key",
            {"key": pair.private(), "known_hosts": f"h {pair.public}"},
            ("ssh_public_key", "known_hosts"),
        ),
    ):
        plain = secret(kind, data)
        other = secret(kind, {key: saved(value, encoding) for key, value in data.items()})
        assert [getattr(other, name) for name in fields] == [
            getattr(plain, name) for name in fields
        ]


@pytest.mark.parametrize("value", [b"\xe9t\xe9", b"\xff\xfeodd"])
@pytest.mark.parametrize("key", ["password", "username", "ca.crt"])
def test_a_value_that_is_not_text_is_refused_by_name(key, value):
    with pytest.raises(CredentialError, match=f'^{key} in Secret "git-auth" is not text'):
        secret("basic", {"password": "p"} | {key: value})


@marked
def test_a_bundle_of_authorities_may_have_comments_in_any_language(ca, encoding):
    bundle = saved(f"# Főtanúsítvány\n{ca.cert_pem.bytes().decode()}", encoding)
    trusted = tls_context(secret("basic", {"ca.crt": bundle}).ca, b"", b"")
    assert ssl.PEM_cert_to_DER_cert(ca.cert_pem.bytes().decode()) in trusted.get_ca_certs(True)


@marked
def test_an_lfsconfig_is_read_in_any_encoding(encoding):
    assert declared_endpoint(saved("[lfs]\nurl = https://lfs.test", encoding)) == "https://lfs.test"


@marked
def test_an_ignore_file_is_obeyed_in_any_encoding(repo, encoding):
    rules = saved("secret.txt\né.txt\n.sourceignore", encoding)
    repo.commit({".sourceignore": rules, "secret.txt": "", "é.txt": ""})
    assert files(repo.url) == HANDLER


@pytest.mark.parametrize(
    "content", [b"*.md\n" + "key\r\n".encode("utf-16-le"), "*.md\r\n".encode("utf-16") + b"keys\n"]
)
def test_an_ignore_file_in_two_encodings_is_refused(repo, content):
    repo.commit({".sourceignore": content})
    assert "save it as UTF-8" in refused("InvalidIgnoreFile", repo.url)
