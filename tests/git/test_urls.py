"""The one parser of URLs, and what may be shown of them."""

from urllib.parse import quote

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from auth import redact_url
from gitsync import GitError, Source
from gitsync.urls import parse_url
from tests.git.reading import refused

PIECES = [*"/:@?#%[]. \n-~\\é", "..", "://", "https://", "ssh://", "git://", "file://", "h", "22"]
almost_urls = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join)
hosts = st.from_regex(r"[a-z][a-z0-9-]{0,8}(\.[a-z]{1,5}){0,2}", fullmatch=True)
paths = st.from_regex(r"(/[A-Za-z0-9_][A-Za-z0-9_.-]{0,8}){1,3}", fullmatch=True)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("https://Git.Example/Org/r.git", ("https", "git.example", 443, "/Org/r.git")),
        (" http://h:8080/org/proj/_git/r\n", ("http", "h", 8080, "/org/proj/_git/r")),
        ("https://[::1]:8443/My%20Project", ("https", "::1", 8443, "/My%20Project")),
        ("https://bücher.example/r", ("https", "xn--bcher-kva.example", 443, "/r")),
        ("ssh://git@h:2222/r.git", ("ssh", "h", 2222, "/r.git")),
        ("git+ssh://git@h/My%20Project", ("ssh", "h", 22, "/My Project")),
        ("git@my-host.example:org/r.git", ("ssh", "my-host.example", 22, "org/r.git")),
        ("git@h:2222/r.git", ("ssh", "h", 22, "2222/r.git")),
        ("h:/srv/r.git", ("ssh", "h", 22, "/srv/r.git")),
        ("git://h/r.git", ("git", "h", 9418, "/r.git")),
        ("file:///srv/a%20b", ("file", "", 0, "/srv/a b")),
        ("../r", ("file", "", 0, "../r")),
    ],
)
def test_urls_mean_what_they_mean_to_git(text, parts):
    url = parse_url(text)
    assert (url.scheme, url.host, url.port, url.path) == parts


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("ssh://git@h:org/r.git", "ssh://user@host/path, or user@host:path"),
        ("https://h:99999/r", "port"),
        ("ftp://h/r", "unsupported scheme"),
        ("ext::command", "not in a known form"),
        ("ssh://-option/r", "host name"),
        ("git@h:-option", "repository path"),
        ("ssh://h/a%0Ab", "control character"),
        ("https://h/r?private_token=x", "auth.secretName"),
        ("https:///r", "host name"),
        ("", "names no repository"),
    ],
)
def test_what_is_not_a_url_is_refused_with_advice(text, remedy):
    assert remedy in refused("InvalidURL", text)


@given(almost_urls)
def test_any_text_is_a_url_or_an_error(text):
    try:
        url = parse_url(text)
    except GitError as error:
        reason = error.reason
    else:
        assert url.scheme == "file" or (url.host and not url.host.startswith("-"))
        assert not {"\n", "\r", "\0"} & set(str(url))
        return
    assert reason == "InvalidURL"


@given(st.sampled_from(["http", "https", "ssh"]), hosts, st.integers(1, 65535), paths, st.binary())
def test_the_parts_of_a_url_come_back(scheme, host, port, path, password):
    url = parse_url(f"{scheme}://bot:{quote(password, safe='')}@{host}:{port}{path}")
    assert (url.host, url.port, url.path, url.password) == (host, port, path, password)
    assert parse_url(str(url)) == parse_url(f"{scheme}://{host}:{port}{path}")


@given(
    st.sampled_from(["https://u:{}@h/r", "http://{}@h/r", "ssh://u:{}@h/r", "u:{}@h:r"]),
    *[st.text("/:@?#%1a", max_size=4)] * 2,
)
@example("https://u:{}@h/r", "a@a/", "")
@example("ssh://u:{}@h/r", "1/", "")
@example("u:{}@h:r", "a/", "")
def test_a_password_pasted_without_escaping_is_never_shown(form, before, after):
    text = form.format(f"{before}canary{after}")
    try:
        shown = repr(parse_url(text))
    except GitError as error:
        shown = str(error)
    assert "canary" not in shown + redact_url(text) + repr(Source(text))


@pytest.mark.parametrize(
    "url", ["https://h/org/r.git", "git@h:org/r.git", "ssh://git@h:2222/r", "/srv/a@b/r"]
)
def test_a_url_without_a_secret_is_shown_whole(url):
    assert redact_url(url) == url


@given(st.sampled_from(["https://h", "http://h:81", "https://h/a/r.git"]), almost_urls)
@example("https://h", ".example.test/x")
@example("https://h", "@other.test/x")
def test_a_relative_url_stays_on_its_host(parent, relative):
    try:
        joined = parse_url(parent).join(f"./{relative}")
    except GitError:
        return
    assert parse_url(str(joined)).origin == parse_url(parent).origin


def test_a_url_without_a_scheme_gets_advice():
    assert "https://" in refused("RepositoryNotFound", "git.example.test/org/repo")
    assert "https://" not in refused("RepositoryNotFound", "../missing.git/repo")
