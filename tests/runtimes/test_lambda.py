"""`signature: lambda`: one table for both languages, and then what is particular to each."""

import base64
import json
import time
import uuid
from datetime import datetime
from pathlib import Path

import pytest

from tests.runtimes.harness import Server
from tests.runtimes.test_call_report import report
from tests.waiting import eventually

PROBES = Path(__file__).parent / "probes"
JSON = "application/json"
LIMIT = 64 * 1024
BYTES = bytes(range(256))
ENCODED = base64.b64encode(BYTES).decode()
TRACE = "0af7651916cd43dd8448eb211c80319c"


@pytest.fixture(scope="module")
def served(language, tmp_path_factory):
    with Server(
        language,
        tmp_path_factory.mktemp(language),
        PROBES / f"{language}-lambda",
        FUNC_SIGNATURE="lambda",
        FUNC_NAME="orders",
        FUNC_TIMEOUT="100",
        FUNC_BODY_MB_LIMIT=str(LIMIT / 1024 / 1024),
        FORWARDED_ALLOW_IPS="127.0.0.1",
        AWS_LAMBDA_FUNCTION_MEMORY_SIZE="512",
    ) as server:
        yield server


@pytest.fixture
def start_probe(start, language):
    probe = PROBES / f"{language}-lambda"
    return lambda **variables: start(language, probe, FUNC_SIGNATURE="lambda", **variables)


def send(server, target, *headers):
    """Returns the connection, with the reply yet to be read."""
    connection = server.connect()
    connection.putrequest("GET", target, skip_host=True, skip_accept_encoding=True)
    for name, value in (("Host", "shop.example.com"), *headers):
        connection.putheader(name, value)
    connection.endheaders()
    return connection


def read(connection):
    reply = connection.getresponse()
    outcome = reply.status, reply.read().decode()
    connection.close()
    return outcome


def returning(server, result):
    return server.post("/return", json.dumps(result), JSON)


def settled(server):
    eventually(lambda: report(server)["inFlight"] == 0)
    return report(server)


def test_the_event_is_payload_2_0_with_the_fields_of_1_0(served):
    path, query = "/a%20b/c%2Fd", "tag=x&tag=y%2Cz&q=caf%C3%A9+au&empty=&flag&constructor=1"
    sent = [("X-Tag", "1"), ("x-tag", "2"), ("Cookie", "a=1; b=x,y"), ("Cookie", "c=3")]
    before = time.time()

    event = json.loads(read(send(served, f"{path}?{query}", *sent, ("User-Agent", "ua")))[1])

    context = event["requestContext"]
    request_id, date, now = context["requestId"], context["time"], context["timeEpoch"]
    assert int(before * 1000) <= now <= time.time() * 1000
    assert datetime.strptime(date, "%d/%b/%Y:%H:%M:%S %z").timestamp() == now // 1000
    headers = {
        "host": "shop.example.com",
        "user-agent": "ua",
        "x-forwarded-for": "127.0.0.1",
        "x-forwarded-proto": "http",
    }
    once = {"q": "café au", "empty": "", "flag": "", "constructor": "1"}
    caller = {"sourceIp": "127.0.0.1", "userAgent": "ua"}
    assert event == {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": path,
        "rawQueryString": query,
        "cookies": ["a=1", "b=x,y", "c=3"],
        "headers": headers | {"x-tag": "1,2", "cookie": "a=1; b=x,y; c=3"},
        "queryStringParameters": once | {"tag": "x,y,z"},
        "isBase64Encoded": False,
        "httpMethod": "GET",
        "path": path,
        "resource": path,
        "multiValueHeaders": {name: [value] for name, value in headers.items()}
        | {"x-tag": ["1", "2"], "cookie": ["a=1; b=x,y", "c=3"]},
        "multiValueQueryStringParameters": {key: [value] for key, value in once.items()}
        | {"tag": ["x", "y,z"]},
        "requestContext": {
            "accountId": "000000000000",
            "apiId": "gitfn",
            "domainName": "shop.example.com",
            "domainPrefix": "shop",
            "http": {"method": "GET", "path": path, "protocol": "HTTP/1.1", **caller},
            "requestId": request_id,
            "routeKey": "$default",
            "stage": "$default",
            "time": date,
            "timeEpoch": now,
            "httpMethod": "GET",
            "identity": caller,
            "path": path,
            "protocol": "HTTP/1.1",
            "requestTime": date,
            "requestTimeEpoch": now,
            "resourcePath": path,
        },
    }


def test_behind_a_proxy_the_event_has_the_caller_and_a_redirect_keeps_the_prefix(served):
    proxy = {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Prefix": "/orders"}
    redirect = json.dumps({"statusCode": 302, "headers": {"Location": "/login"}})

    event = served.call("/7", headers=proxy).json

    assert (event["rawPath"], event["requestContext"]["http"]["sourceIp"]) == ("/7", "192.0.2.1")
    assert served.post("/return", redirect, JSON, proxy).headers["Location"] == "/orders/login"


def test_what_a_request_lacks_is_left_out_and_yet_reads_as_in_1_0(served):
    assert not {"body", "cookies", "queryStringParameters"} & set(served.call("/").json)
    assert served.call("/as-1.0", headers={"x-shop": "north"}).json == ["north", None]


@pytest.mark.parametrize(
    ("kind", "body", "expected"),
    [
        ("application/json; charset=utf-8", '{"a": "é"}', ('{"a": "é"}', False)),
        ("application/cloudevents+json", "{not json", ("{not json", False)),
        ("application/x-www-form-urlencoded", "a=1", ("a=1", False)),
        ("Text/CSV", "a,b", ("a,b", False)),
        (None, "hi", ("hi", False)),
        (None, BYTES, (ENCODED, True)),
        ("text/plain", BYTES, (ENCODED, True)),
        ("application/octet-stream", "hi", ("aGk=", True)),
        ("multipart/form-data; boundary=-json", "hi", ("aGk=", True)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_is_text_or_base64(served, kind, body, expected):
    event = served.call("/", "PUT", body, {"Content-Type": kind} if kind else {}).json

    assert (event["body"], event["isBase64Encoded"]) == expected


def test_a_body_arrives_whole_up_to_the_limit_and_no_further(served):
    before = settled(served)

    assert served.call("/", "POST", iter([b"a" * (LIMIT - 1), b"b"])).json["body"][-2:] == "ab"
    assert served.call("/", "POST", b"a" * (LIMIT + 1)).status == 413
    assert settled(served)["failed"] == before["failed"]


REPLIES = {
    "status, headers and body": (
        {"statusCode": 400, "headers": {"Content-Type": "text/html"}, "body": "é"},
        (400, {"content-type": ["text/html"]}, "é".encode()),
    ),
    "no content type": (
        {"statusCode": "201", "body": "{}", "headers": None, "cookies": None},
        (201, {"content-type": [JSON]}, b"{}"),
    ),
    "no body": (
        {"statusCode": 302, "headers": {"Location": "/x"}},
        (302, {"location": ["/x"], "content-length": ["0"]}, b""),
    ),
    "base64": (
        {"statusCode": 200, "body": ENCODED, "isBase64Encoded": True},
        (200, {"content-length": ["256"]}, BYTES),
    ),
    "cookies": (
        {"statusCode": 200, "headers": {"Set-Cookie": "a=1"}, "cookies": ["b=2; Path=/", "c=3"]},
        (200, {"set-cookie": ["a=1", "b=2; Path=/", "c=3"]}, b""),
    ),
    "multiValueHeaders": (
        {
            "statusCode": 200,
            "multiValueHeaders": {"X-A": ["1", "2"], "X-B": ["1"]},
            "headers": {"x-a": "2", "x-b": "3"},
        },
        (200, {"x-a": ["1", "2"], "x-b": ["1", "3"]}, b""),
    ),
    "headers that are no strings": (
        {"statusCode": 200, "headers": {"X-A": True, "X-B": 7, "X-C": None}},
        (200, {"x-a": ["true"], "x-b": ["7"], "x-c": None}, b""),
    ),
    "a header in UTF-8": (
        {"statusCode": 200, "headers": {"Content-Disposition": "inline; filename=€"}, "body": "x"},
        (200, {"content-disposition": ["inline; filename=€".encode().decode("latin-1")]}, b"x"),
    ),
    "framing of its own": (
        {
            "statusCode": 200,
            "headers": {"Content-Length": "1", "Transfer-Encoding": "chunked"},
            "body": "abc",
        },
        (200, {"content-length": ["3"], "transfer-encoding": None}, b"abc"),
    ),
    "204 with a body": ({"statusCode": 204, "body": "x"}, (204, {"content-length": None}, b"")),
    "304 with a length": (
        {"statusCode": 304, "headers": {"Content-Length": 5}},
        (304, {"content-length": None}, b""),
    ),
    "an inferred string": ("Hello", (200, {"content-type": [JSON]}, b"Hello")),
    "an inferred list": ([1], (200, {"content-type": [JSON]}, b"[1]")),
    "nothing": (None, (200, {"content-type": [JSON]}, b"null")),
}


@pytest.mark.parametrize("case", REPLIES)
def test_the_result_is_the_reply(served, case):
    result, expected = REPLIES[case]

    reply = returning(served, result)

    headers = {name: reply.headers.get_all(name) for name in expected[1]}
    assert (reply.status, headers, reply.body) == expected


def test_a_result_with_no_status_code_is_data_whatever_else_it_has(served):
    result = {"body": "x", "headers": {"X-A": "1"}}

    assert returning(served, result).json == result


def test_head_gets_the_length_of_the_body_or_the_one_that_is_stated(served):
    assert served.call("/head", "HEAD").headers["Content-Length"] == "7"
    reply = served.call("/return", "HEAD", '"abc"')
    assert (reply.headers["Content-Length"], reply.body) == ("3", b"")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"statusCode": None}, "statusCode must be a number"),
        ({"statusCode": 101}, "statusCode must be a number"),
        ({"statusCode": 200.5}, "statusCode must be a number"),
        ({"body": {"a": 1}}, "body must be a string"),
        ({"body": "<p>", "isBase64Encoded": True}, "body must be base64"),
        ({"headers": [["a", "b"]]}, "headers must be a"),
        ({"headers": {"a b": "c"}}, "header names must be"),
        ({"headers": {"X-A": "1\r\nX-B: 2"}}, "header X-A must be one line"),
        ({"headers": {"X-C": ["1"]}}, "header X-C must be one line"),
        ({"multiValueHeaders": {"X-A": "12"}}, "multiValueHeaders must be a"),
        ({"cookies": "a=1"}, "cookies must be a"),
    ],
    ids=str,
)
def test_a_malformed_reply_fails_and_the_log_names_the_field(served, fields, cause):
    logged = len(served.output)

    reply = returning(served, {"statusCode": 200, "cookies": ["a=1"], **fields})

    assert (reply.status, reply.text) == (500, "Internal server error")
    assert "Set-Cookie" not in reply.headers
    eventually(lambda: f"the reply's {cause}" in served.output[logged:])


def test_a_5xx_and_an_exception_are_failed_calls_and_a_4xx_is_not(served):
    before = settled(served)

    assert [returning(served, {"statusCode": code}).status for code in (404, 503)] == [404, 503]
    failure = served.call("/fail")

    assert (failure.status, failure.text) == (500, "Internal server error")
    after = settled(served)
    assert [after[key] - before[key] for key in ("finished", "failed")] == [3, 2]
    file, line = after["lastError"]["file"], after["lastError"]["line"]
    assert "/fail" in (served.folder / "function" / file).read_text().splitlines()[line - 1]


def test_the_context_and_the_variables(served):
    seen, again = served.call("/context").json, served.call("/context").json

    own, of_the_event = seen["requestIds"]
    assert str(uuid.UUID(own)) == own == of_the_event != again["requestIds"][0]
    assert 0 < seen["remaining"] <= 100_000
    assert seen["function"] == ["orders", "$LATEST", "512"]
    assert seen["arn"] == "arn:aws:lambda:local:000000000000:function:orders"
    assert seen["variables"] == {
        "AWS_LAMBDA_FUNCTION_NAME": "orders",
        "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST",
        "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "512",
        "AWS_LAMBDA_LOG_GROUP_NAME": "/aws/lambda/orders",
        "AWS_LAMBDA_LOG_STREAM_NAME": seen["logs"][1],
        "AWS_LAMBDA_INITIALIZATION_TYPE": "on-demand",
        "LAMBDA_TASK_ROOT": str(served.folder / "function"),
    }


def test_the_callers_trace_is_current(served):
    headers = {"traceparent": f"00-{TRACE}-b7ad6b7169203331-01"}

    assert served.call("/trace", "POST", "a body", headers).text == TRACE


@pytest.mark.parametrize("at_once", [None, 2])
def test_calls_take_turns(start_probe, at_once):
    server = start_probe(**{"FUNC_LAMBDA_CONCURRENCY": str(at_once)} if at_once else {})
    running = [send(server, f"/hold?{number}") for number in range(at_once or 1)]
    eventually(lambda: server.output.count("holding") == len(running))

    last = send(server, "/hold?last")
    eventually(lambda: report(server)["inFlight"] == len(running) + 1)

    assert server.call("/healthz").text == "OK"
    assert "holding last" not in server.output
    (server.folder / "release").touch()
    assert {read(each) for each in (*running, last)} == {(200, "released")}


def test_a_call_that_times_out_gives_up_its_turn_and_holds_its_sequence(start_probe):
    server = start_probe(FUNC_TIMEOUT="0.2")
    nightly = {"Gitfn-Sequence": "nightly"}

    assert server.call("/hold", headers=nightly).status == 408

    assert settled(server)["failed"] == 1
    eventually(lambda: server.call("/").status == 200)
    assert server.call("/", headers=nightly).status == 503
    (server.folder / "release").touch()
    eventually(lambda: server.call("/", headers=nightly).status == 200)


def test_calls_that_run_or_wait_outlast_sigterm(start_probe):
    server = start_probe(FUNC_DRAIN_DELAY="0")
    calls = [send(server, "/hold"), send(server, "/hold")]
    eventually(lambda: report(server)["inFlight"] == 2)

    server.process.terminate()
    server.says("Draining")
    (server.folder / "release").touch()

    assert [read(each) for each in calls] == [(200, "released")] * 2
    assert server.exit_code() == 0


@pytest.mark.parametrize(("signature", "times"), [("", 1), ("event", 0)])
def test_event_sends_such_a_reply_as_data_and_says_so_once(start, language, signature, times):
    files = {
        "handler.py": "def main(event, context): print('called'); return event['data']",
        "handler.js": "exports.main = (event) => (console.error('called'), event.data);",
    }
    server = start(language, files, FUNC_SIGNATURE=signature)
    reply = {"statusCode": 400, "body": "no"}

    for result in ({"statusCode": 1}, reply, reply, {"a": 1}):
        assert returning(server, result).json == result

    eventually(lambda: server.output.count("called") == 4)
    parts = server.output.split("called")
    assert [part.count("set spec.signature: lambda") for part in parts] == [0, 0, times, 0, 0]


def test_nodejs_handlers_that_call_back(start):
    handler = """
exports.main = (event, context, callback) => ({
  '/callback': () => setTimeout(() => callback(null, { statusCode: 201, body: 'called back' })),
  '/error': () => void setTimeout(() => callback('a secret')),
  '/succeed': () => void setTimeout(() => context.succeed('succeeded')),
  '/fail': () => context.fail(),
  '/twice': async () => (callback(null, 'first'), 'second'),
  '/return': () => ({ statusCode: 202, body: 'returned' }),
})[event.rawPath]();
"""
    server = start("nodejs", {"handler.js": handler}, FUNC_SIGNATURE="lambda")
    expected = {
        "/callback": (201, "called back"),
        "/error": (500, "Internal server error"),
        "/succeed": (200, "succeeded"),
        "/fail": (500, "Internal server error"),
        "/twice": (200, "first"),
        "/return": (202, "returned"),
    }

    assert {path: read(send(server, path)) for path in expected} == expected


def test_python_handlers_find_what_lambdas_runtime_gives_them(start):
    handler = """
import asyncio, base64, decimal, http, logging

logging.getLogger().setLevel(logging.INFO)
LOOP = asyncio.get_event_loop()

async def is_on_the_loop():
    return asyncio.get_running_loop() is LOOP

def main(event, context):
    logging.getLogger("shop").info("an order")
    return {
        "/loop": lambda: asyncio.get_event_loop().run_until_complete(is_on_the_loop()),
        "/run": lambda: asyncio.run(is_on_the_loop()),
        "/async": is_on_the_loop,
        "/decimal": lambda: [decimal.Decimal(3), decimal.Decimal("1.5")],
        "/bytes": lambda: {
            "statusCode": http.HTTPStatus.OK,
            "body": base64.b64encode(b"hi"),
            "isBase64Encoded": True,
        },
    }[event["path"]]()
"""
    server = start("python", {"handler.py": handler}, FUNC_SIGNATURE="lambda")
    expected = {
        "/run": "false",
        "/loop": "true",
        "/async": "true",
        "/decimal": "[3, 1.5]",
        "/bytes": "hi",
    }

    assert {path: server.call(path).text for path in expected} == expected
    server.says("[INFO] an order")
