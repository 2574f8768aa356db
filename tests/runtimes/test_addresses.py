"""An application builds addresses that its caller can use, and no caller can pass for another."""

import contextlib
from urllib.parse import quote

import pytest

from tests.runtimes.frameworks import APPLICATIONS, ONE_OF
from tests.runtimes.harness import exchange

HOST = {"Host": "shop.test:8443"}
SECURE = HOST | {"X-Forwarded-Proto": "https"}
PREFIX = "X-Forwarded-Prefix"
REDIRECTS = {
    "/login?next=/a#b": "/shop/login?next=/a#b",
    "/": "/shop/",
    "/shopping": "/shop/shopping",
    "https://shop.test:8443/items/": "https://shop.test:8443/shop/items/",
    "//shop.test:8443": "//shop.test:8443/shop",
    "/shop": "/shop",
    "/shop/login": "/shop/login",
    "login": "login",
    "https://other.test/login": "https://other.test/login",
    "//other.test/login": "//other.test/login",
}


def redirect(server, to, headers):
    return server.call(f"/go?to={quote(to, safe='')}", headers=headers).headers


@pytest.mark.parametrize("name", APPLICATIONS)
def test_with_no_setting_the_scheme_and_a_redirects_prefix_survive(start, name):
    server = APPLICATIONS[name].start(start)
    kept = server.connect()

    forging = {"X-Forwarded-For": "192.0.2.1", PREFIX: "/shop"}
    seen = [exchange(kept, "/a", headers=each).json for each in (SECURE | forging, HOST)]

    assert seen == [
        {"url": "https://shop.test:8443/a", "client": "127.0.0.1"},
        {"url": "http://shop.test:8443/a", "client": "127.0.0.1"},
    ]
    stripped = SECURE | {PREFIX: "/shop"}
    assert {to: redirect(server, to, stripped)["Location"] for to in REDIRECTS} == REDIRECTS
    assert PREFIX in redirect(server, "/a", stripped).get_all("Vary")


def test_a_revision_that_an_earlier_release_stored_keeps_its_redirects(start, language):
    server = ONE_OF[language].start(start, FUNC_FIRST_DEFAULTS="1")

    assert redirect(server, "/login", {PREFIX: "/shop"})["Location"] == "/login"


def test_what_any_caller_sends_leads_to_no_other_host(start, language):
    server = ONE_OF[language].start(start)

    seen = server.call("/a", headers=HOST | {"X-Forwarded-Host": "other.test"}).json
    assert seen["url"] == "http://shop.test:8443/a"
    for proto, scheme in {"HTTPS, http": "https", "http, https": "http", "file": "http"}.items():
        seen = server.call("/a", headers=HOST | {"X-Forwarded-Proto": proto}).json
        assert seen["url"] == f"{scheme}://shop.test:8443/a"
    for prefix in ("//other.test", "/\\other.test", "@other.test", "/a/..", "/a?", "/é", "/", ""):
        assert redirect(server, "/a", {PREFIX: prefix})["Location"] == "/a"
    assert redirect(server, "/a", {PREFIX: "/api/, /v1"})["Location"] == "/api/v1/a"


def test_a_listed_proxy_names_the_caller(start, language):
    server = ONE_OF[language].start(
        start, FORWARDED_ALLOW_IPS="127.0.0.1, 10.0.0.1/8,traefik,fd00::/8"
    )
    callers = {
        "192.0.2.1": "192.0.2.1",
        "192.0.2.66, 192.0.2.1:4711, 10.1.2.3, fd00::1": "192.0.2.1",
        "[2001:db8::1]:4711": "2001:db8::1",
        "10.0.0.2, 10.0.0.3": "10.0.0.2",
        "": "127.0.0.1",
    }
    kept = server.connect()

    def see(chain):
        unlisted = {"X-Forwarded-Host": "other.test", PREFIX: "/shop"}
        return exchange(kept, "/a", headers=SECURE | unlisted | {"X-Forwarded-For": chain}).json

    assert {chain: see(chain)["client"] for chain in callers} == callers
    assert see("192.0.2.1")["url"] == "https://shop.test:8443/a"
    assert "FORWARDED_ALLOW_IPS: entry 3 is no IP address" in server.output


EVERYTHING = {
    "Host": "inside.test",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "shop.test, proxy.test",
    "X-Forwarded-For": "192.0.2.1, 192.0.2.2",
    PREFIX: "/shop",
}
TRUSTING = {"FUNC_TRUSTED_HEADERS": "X-Forwarded-Host, x-forwarded-prefix"}


def test_with_a_list_nobody_else_is_believed(start, language):
    server = ONE_OF[language].start(start, FORWARDED_ALLOW_IPS="10.0.0.0/8", **TRUSTING)

    seen = server.call("/a", headers=EVERYTHING).json

    assert seen == {"url": "http://inside.test/a", "client": "127.0.0.1"}
    assert redirect(server, "/a", EVERYTHING)["Location"] == "/a"


@pytest.mark.parametrize(("name", "root"), [("WSGI", "/shop"), ("ASGI", "/shop"), ("Hono", "")])
def test_trusted_headers_give_the_host_and_the_root(start, name, root):
    server = APPLICATIONS[name].start(start, FORWARDED_ALLOW_IPS="*", **TRUSTING)

    seen = server.call("/shopping", headers=EVERYTHING).json

    assert seen == {"url": f"https://shop.test{root}/shopping", "client": "192.0.2.1"}
    moved = redirect(server, "https://shop.test/a", EVERYTHING)["Location"]
    assert moved == "https://shop.test/shop/a"


def test_a_websocket_has_the_scheme_too(start, language):
    files = {
        "handler.py": "async def main(scope, receive, send):\n"
        "    print('secure:', scope.get('scheme') == 'wss')",
        "handler.js": "exports.main = require('http').createServer().on('upgrade', ({ socket }) =>"
        "console.log('secure:', socket.encrypted ? 'True' : 'False'));",
    }
    server = start(language, files)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers = upgrade | {"Sec-WebSocket-Key": "A" * 22 + "==", "X-Forwarded-Proto": "wss"}

    with contextlib.closing(server.connect()) as connection:
        connection.request("GET", "/", headers=headers)
        server.says("secure: True")


def test_a_header_that_cannot_be_trusted_is_refused(start, language):
    server = start(language, FUNC_TRUSTED_HEADERS="X-Real-Ip")

    assert server.last_words() == (
        78,
        "FUNC_TRUSTED_HEADERS may name only X-Forwarded-Host and X-Forwarded-Prefix",
    )


def test_a_redirect_keeps_its_headers_in_each_form_that_nodejs_takes(start):
    handler = """
const pairs = [['Location', '/a'], ['Set-Cookie', 'a=1'], ['Set-Cookie', 'b=2']];
const forms = {
  '/object': [{ location: '/a', 'set-cookie': ['a=1', 'b=2'] }],
  '/pairs': [pairs],
  '/flat': ['Moved', pairs.flat()],
};
exports.main = (req, res) => res.writeHead(302, ...forms[req.url]).end();
"""
    server = start("nodejs", {"handler.js": handler}, FUNC_SIGNATURE="app")

    for path in ("/object", "/pairs", "/flat"):
        headers = server.call(path, headers={PREFIX: "/shop"}).headers
        assert (headers["Location"], headers.get_all("Set-Cookie")) == ("/shop/a", ["a=1", "b=2"])
