"""The known_hosts format, beside OpenSSH's own reading of it."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auth import ANONYMOUS, CredentialError
from auth.known_hosts import HostKey, host_label, look_up
from auth.published_hosts import PUBLISHED_HOSTS
from gitsync import GitError, GitSettings
from gitsync.remote import host_keys
from gitsync.urls import parse_url
from tests.git.reading import HostKeys, secret
from tests.servers.programs import require
from tests.servers.sshd import KeyPair

PUBLIC = KeyPair.new().public
KEY = HostKey.parse(*PUBLIC.split())

hosts = st.sampled_from(["a", "ab", "a.b", "b.a.b"])
ports = st.sampled_from([22, 2222])
names = st.sampled_from(["a", "A.b", "ab", "*", "a*", "*.b", "?", "a?b", "[ab]"])
patterns = st.builds(
    str.format, st.sampled_from(["{}", "{}", "!{}", "[{}]:2222", "[{}]:*", "![{}]:2?22"]), names
)


@pytest.fixture(scope="module")
def openssh_finds(tmp_path_factory):
    listing, keygen = tmp_path_factory.mktemp("hosts") / "known_hosts", require("ssh-keygen")

    def finds(text, label):
        listing.write_text(text)
        command = [keygen, "-F", label, "-f", listing]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    return finds


@given(st.lists(patterns, min_size=1, max_size=3), hosts, ports)
def test_patterns_match_as_in_openssh(openssh_finds, patterns, host, port):
    text = f"{','.join(patterns)} {PUBLIC}\n"
    assert look_up(text, host, port).is_pinned == openssh_finds(text, host_label(host, port))


@given(st.lists(st.text() | st.text("|1=A @#*[,!é"), max_size=4), hosts, ports)
def test_a_learned_line_is_found_among_any_others(others, host, port):
    lines = [*others, *(f"|1|{other} {PUBLIC}" for other in others), KEY.line(host, port)]
    assert KEY in look_up("\n".join(lines), host, port).keys


def test_markers_keep_their_keys_apart():
    known = look_up(f"@revoked a {PUBLIC}\n@unheard-of a {PUBLIC}\n# a {PUBLIC}", "a", 22)
    assert (known.keys, known.authorities, known.revoked) == ((), (), (KEY,))


@pytest.mark.parametrize(
    ("host", "port", "published"),
    [
        # docs.github.com, "GitHub's SSH key fingerprints"
        ("github.com", 22, "+DiY3wvvV6TuJJhbpZisF/zLDA0zPMSvHdkr4UvCOqU"),
        ("ssh.github.com", 443, "+DiY3wvvV6TuJJhbpZisF/zLDA0zPMSvHdkr4UvCOqU"),
        # docs.gitlab.com, "GitLab.com settings"
        ("gitlab.com", 22, "eUXGGm1YGsMAS7vkcx6JOJdOGHPem5gQp4taiCfCLB8"),
        # support.atlassian.com, "Configure SSH and two-step verification"
        ("bitbucket.org", 22, "ybgmFkzwOSotHTHLJgHO0QN8L0xErw6vd0VhFA9m3SM"),
    ],
)
def test_a_large_host_is_known_by_the_key_that_it_publishes(host, port, published):
    url = parse_url(f"ssh://git@{host}:{port}/shop.git")
    pins = host_keys.HostKeys(GitSettings(), HostKeys()).pins(url, ANONYMOUS, "shop")
    assert list(map(str, pins.known.keys)) == [f"ssh-ed25519 SHA256:{published}"]


def test_a_stored_line_overrules_a_published_key():
    url = parse_url("git@gitlab.com:shop.git")
    store = HostKeys(learned=f"gitlab.com {PUBLIC}", revoked=f"@revoked {PUBLISHED_HOSTS}")
    keys = host_keys.HostKeys(GitSettings(), store)
    assert keys.pins(url, ANONYMOUS, "learned").known.keys == (KEY,)

    url = parse_url("git@github.com:shop.git")
    pins = keys.pins(url, ANONYMOUS, "revoked")
    with pytest.raises(GitError, match="marked @revoked"):
        keys.verify(url, ANONYMOUS, "revoked", pins, pins.known.keys[0], None)


def test_the_operators_list_may_be_a_file_with_a_byte_order_mark():
    assert look_up(GitSettings(known_hosts=f"\ufeffa {PUBLIC}").known_hosts, "a", 22).keys == (KEY,)


def test_a_fingerprint_is_the_one_that_ssh_keygen_shows():
    command = [require("ssh-keygen"), "-l", "-f", "-"]
    shown = subprocess.run(command, input=PUBLIC, capture_output=True, text=True, check=True).stdout
    assert str(KEY) == f"ssh-ed25519 {shown.split()[1]}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_secret_may_be_saved_as_on_windows(encoding):
    content = f"\ufeffa {PUBLIC}\r\n".encode(encoding)
    credentials = secret("key", key=KeyPair.new().private(), known_hosts=content)
    assert look_up(credentials.known_hosts, "a", 22).keys == (KEY,)


@pytest.mark.parametrize(
    "content",
    ["no such host", "# a:22 SSH-2.0", PUBLIC],
    ids=["prose", "comment", "no host"],
)
def test_a_secret_with_no_readable_line_is_invalid(content):
    with pytest.raises(CredentialError, match=r"known_hosts in Secret .* no readable line"):
        secret("key", key=KeyPair.new().private(), known_hosts=content)
