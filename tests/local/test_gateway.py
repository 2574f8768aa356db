"""What a caller sends reaches the handler unchanged, and so does the way back."""

import contextlib
import gzip
import hashlib
import http.client

import pytest

from reconciler.local.origin_guard import origin_guard, why_refused
from tests.local.harness import Laptop, function, inline, runtime_libraries, saying
from tests.runtimes.harness import exchange

ECHO = {
    "handler.py": """
import gzip, hashlib, sys
import bottle

def main(event, context):
    request = event["extensions"]["request"]
    if request.path == "/moved":
        reply = bottle.HTTPResponse(gzip.compress(b"gone"), 302, Location="/elsewhere")
        reply.set_header("Content-Encoding", "gzip")
        reply.set_cookie("a", "1")
        reply.set_cookie("b", "2")
        return reply
    if request.path == "/log":
        print("to stdout")
        print("to stderr", file=sys.stderr)
        raise ValueError("no such order")
    return {
        "method": request.method,
        "uri": request.environ["REQUEST_URI"],
        "headers": dict(request.headers),
        "body": hashlib.sha256(request.body.read()).hexdigest(),
    }
"""
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with contextlib.closing(Laptop(tmp_path_factory.mktemp("gw"), runtime_libraries())) as laptop:
        run = laptop.run(function("echo", inline(ECHO)))
        run.serving("echo")
        yield run


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        ("/echo", "/"),
        ("/echo/", "/"),
        ("/echo?a=1&a=%26", "/?a=1&a=%26"),
        ("/echo/a%2Fb/caf%C3%A9/", "/a%2Fb/caf%C3%A9/"),
        ("/echo/a//b/../c", "/a//b/../c"),
    ],
)
def test_the_name_is_taken_off_the_path(run, sent, received):
    assert run.call(sent).json["uri"] == received


def test_a_browser_is_led_to_where_relative_links_work(run):
    opening = {"Sec-Fetch-Mode": "navigate"}

    reply = run.call("/echo?a=%26", headers=opening)

    assert (reply.status, reply.headers["Location"]) == (307, "/echo/?a=%26")
    assert {run.call(path, headers=opening).status for path in ("/echo/", "/echo/a")} == {200}


@pytest.mark.parametrize("path", ["/", "/echoes", "/x/echo"])
def test_an_unknown_path_lists_the_functions(run, path):
    reply = run.call(path)
    assert (reply.status, reply.text) == (404, "No Function has this path. Functions: /echo\n")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_arrives_whole(run, chunked):
    body = bytes(range(256)) * 20_000
    seen = run.call("/echo", "PUT", iter([body]) if chunked else body).json
    assert (seen["method"], seen["body"]) == ("PUT", hashlib.sha256(body).hexdigest())


def test_headers_pass_except_those_of_the_connection(run):
    sent = {"Authorization": "Bearer t", "Connection": "X-Hop", "X-Hop": "1"}
    assert run.call("/echo", headers=sent).json["headers"] == {
        "Host": f"127.0.0.1:{run.ports[0]}",
        "Accept-Encoding": "identity",
        "Authorization": "Bearer t",
        "X-Forwarded-Prefix": "/echo",
    }


def test_a_reply_is_neither_followed_nor_inflated_nor_remembered(run):
    reply = run.call("/echo/moved")
    assert (reply.status, reply.headers["Location"]) == (302, "/echo/elsewhere")
    assert gzip.decompress(reply.body) == b"gone"
    assert sorted(reply.headers.get_all("Set-Cookie")) == ["a=1", "b=2"]
    assert "Cookie" not in run.call("/echo").json["headers"]


def test_a_head_request_leaves_the_connection_usable(run):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", run.ports[0])) as connection:
        for method in ("HEAD", "GET"):
            connection.request(method, "/echo")
            reply = connection.getresponse()
            assert (reply.status, bool(reply.read())) == (200, method == "GET")


def test_a_handlers_output_is_printed_under_its_name(run):
    assert run.call("/echo/log").status == 500
    run.prints(r"\d\d:\d\d:\d\d echo +\| to stdout\n")
    run.prints(r"echo +\| to stderr\n")
    run.prints(r'echo +\| +File "handler.py", line 16, in main')
    assert "\x1b" not in run.output


def test_the_control_port_serves_health_metrics_and_status(run):
    assert run.control("/healthz").status == run.control("/readyz").status == 200
    assert "gitfn_" in run.control("/metrics").text
    assert run.control("/functions/echo").json["spec"]["runtime"] == "python312"
    assert run.control("/functions/nobody").status == 404


def test_without_the_token_it_shows_status_and_no_spec(run):
    shown = run.control("/functions/echo", headers={})

    assert shown.json.keys() == {"kind", "metadata", "status"}
    assert shown.json["status"]["observedGeneration"] == shown.json["metadata"]["generation"]
    assert "def main" not in shown.text


ELSEWHERE = {"Sec-Fetch-Site": "cross-site"}
IMAGE, TAB = ({**ELSEWHERE, "Sec-Fetch-Dest": each} for each in ("image", "document"))


@pytest.mark.parametrize(
    ("method", "headers", "is_answered"),
    [
        ("GET", {}, True),
        *(("GET", {"Host": it}, True) for it in ("LocalHost:1", "[::1]:1", "a.localhost.")),
        ("GET", {"Host": "shop.example:8080", "Origin": "http://shop.example:8080"}, True),
        *(("GET", {"Host": it}, False) for it in ("a.example", "0.0.0.0:1", "localhost.a.example")),
        *(("GET", {"Host": it}, False) for it in ("127.0.0.1.a.example", "alocalhost", "", "[")),
        ("POST", {"Origin": "http://localhost:5173", **ELSEWHERE}, True),
        *(("POST", {"Origin": it}, False) for it in ("https://a.example", "null", "localhost", "")),
        ("GET", {"Origin": "null", "Referer": "http://localhost/"}, False),
        ("GET", {"Sec-Fetch-Site": "none"}, True),
        ("GET", IMAGE, False),
        ("GET", IMAGE | {"Referer": "https://a.example/"}, False),
        ("GET", IMAGE | {"Referer": "http://localhost:5173/"}, True),
        ("GET", {**ELSEWHERE, "Sec-Fetch-Dest": "iframe"}, False),
        ("GET", TAB, True),
        ("POST", TAB, False),
        ("GET", TAB | {"Sec-Purpose": "prefetch"}, False),
    ],
)
def test_which_requests_are_another_sites(method, headers, is_answered):
    assert (why_refused(method, headers, "shop.example".__eq__) is None) == is_answered


def test_both_ports_refuse_another_site_but_a_webhook_may_come_through_a_tunnel(run):
    socket = {"Connection": "Upgrade", "Upgrade": "websocket", "Origin": "https://a.example"}
    renamed = {"Host": "a.example"}

    for reply in (
        run.call("/echo", headers=socket),
        run.call("/echo", headers=renamed),
        run.control("/functions/echo", headers=renamed),
        run.control("/metrics", headers=renamed),
    ):
        assert (reply.status, "spec.routes" in reply.text) == (403, True)
    assert run.control("/hooks/default/hook", "POST", b"{}", renamed).status == 401
    assert run.call("/echo", headers={"Origin": "http://localhost:5173"}).status == 200
    assert origin_guard("0.0.0.0", bool) == []


def test_a_page_cannot_go_around_the_gateway_to_a_process(laptop, language):
    smoke_tests = [{"headers": {"Host": "shop.example", "Origin": "https://shop.example"}}]
    source = inline(saying("one", language))
    run = laptop.run(function("hello", source, language, rollout={"smokeTests": smoke_tests}))
    run.answers("hello", "one")
    signed = {"Authorization": f"Bearer {run.token}"}
    (replica,) = run.control("/api/functions/hello/replicas", headers=signed).json

    def status(**headers):
        connection = http.client.HTTPConnection("127.0.0.1", replica["port"])
        with contextlib.closing(connection):
            return exchange(connection, "/", headers=headers).status

    assert (status(), status(**ELSEWHERE), status(Origin="null")) == (200, 403, 403)
    assert status(Host="localhost:1") == 200  # as a program calls itself
    assert status(Host="a.example", **{"Gitfn-Gateway": "a guess"}) == 403
    assert run.call("/", headers={"Host": "hello.localhost"}).text == "one"
