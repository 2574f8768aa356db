"""No credential shows in an error, a log line, a metric or a repr, whatever goes wrong."""

import base64
import logging
import traceback

import prometheus_client
import pytest
import structlog

from auth import ANONYMOUS, CredentialError
from gitsync import Source
from tests.git.reading import ask_once, secret
from tests.servers.git_http import Gitlink
from tests.servers.sshd import KeyPair

CANARY = "canary-5d41402abc4b2a76"
GREETING = {"Content-Type": "application/x-git-upload-pack-advertisement"}


def spellings(text):
    """Plain, and in base64 at each of its three alignments."""
    encoded = (base64.b64encode(b"x" * shift + text.encode()).decode() for shift in range(3))
    return [text, *(each[4:-4] for each in encoded)]


@pytest.fixture
def shown(caplog, capfd):
    """Takes what a user would see, and checks it with all other output when the test ends."""
    things = []
    caplog.set_level(logging.DEBUG)
    with structlog.testing.capture_logs() as lines:
        yield things.append
    errors = [each for each in things if isinstance(each, Exception)]
    assert errors
    output = [
        *map(repr, things),
        *("".join(traceback.format_exception(error)) for error in errors),
        *map(str, lines),
        *map(caplog.handler.format, caplog.get_records("call")),
        *capfd.readouterr(),
        prometheus_client.generate_latest().decode(),
    ]
    assert [text for text in output if any(each in text for each in spellings(CANARY))] == []


def echo(http):
    return f"{CANARY} {http.headers['Authorization']}"


def packet(text):
    return b"%04x%s" % (len(text) + 4, text.encode())


FAULTS = {
    "401": lambda http: http.reply(401, {"WWW-Authenticate": echo(http)}, echo(http).encode()),
    "500": lambda http: http.reply(500, body=echo(http).encode()),
    "hang-up": lambda http: setattr(http, "close_connection", True) or True,
    "not HTTP": lambda http: http.wfile.write(f"{echo(http)}\r\n".encode()),
    "bad header": lambda http: http.wfile.write(
        f"HTTP/1.1 500 {echo(http)}\r\nContent-Length: 0\r\n{echo(http)}\r\n\r\n".encode()
    ),
    "git error": lambda http: http.reply(200, GREETING, packet(f"ERR {echo(http)}")),
    "not git": lambda http: http.reply(200, GREETING, echo(http).encode()),
    "redirect": lambda http: http.reply(302, {"Location": f"/sign-in?token={CANARY}"}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_over_http(git_server, repo, shown, fault):
    git_server.intercept = FAULTS[fault]
    for userinfo, auth in (
        (f"u:{CANARY}@", ANONYMOUS),
        (f"{CANARY}@", ANONYMOUS),
        ("", secret("basic", username=CANARY, password=CANARY)),
        ("", secret("bearer", token=CANARY)),
    ):
        url = repo.url.replace("://", f"://{userinfo}")
        shown(Source(url, credentials=auth))
        shown(ask_once(url, auth=auth))


def test_over_ssh(ssh_server, shown):
    url = ssh_server.create("r").url.replace("@", f":{CANARY}@")
    for pair, options in (
        (KeyPair.new(), []),
        (ssh_server.client_key, [f"ForceCommand echo {CANARY}; echo {CANARY} >&2"]),
    ):
        ssh_server.options = options
        auth = secret("key", key=pair.private("PKCS8", CANARY.encode()), password=CANARY)
        shown(Source(url, credentials=auth))
        shown(ask_once(url, auth=auth))


def test_in_a_secret_that_cannot_be_read(shown):
    for kind, data in (
        ("basic", {"username": f"{CANARY}:", "password": CANARY}),
        ("bearer", {"token": f"{CANARY} "}),
        ("key", {"key": CANARY}),
        ("key", {"key": KeyPair.new().private("PKCS8", b"other"), "password": CANARY}),
        ("basic", {"tls.crt": CANARY, "tls.key": CANARY}),
    ):
        with pytest.raises(CredentialError) as caught:
            secret(kind, data)
        shown(caught.value)


def test_in_the_url_of_a_submodule_or_a_proxy(git_server, repo, shown, monkeypatch):
    with_canary = git_server.url.replace("://", f"://u:{CANARY}@")
    gitmodules = f'[submodule "lib"]\npath = lib\nurl = {with_canary}/missing.git\n'
    repo.commit({"lib": Gitlink(repo.first), ".gitmodules": gitmodules})
    shown(ask_once(repo.url))
    for proxy in (with_canary, with_canary.replace("http", "socks5")):
        monkeypatch.setenv("HTTP_PROXY", proxy)
        shown(ask_once(repo.url))


def test_in_the_text_of_an_unforeseen_error(repo, shown, monkeypatch):
    monkeypatch.setattr("gitsync.remote.smart.SmartRemote.list_refs", lambda *_: int(CANARY))
    shown(ask_once(repo.url))
