"""What a Node.js `event` handler may return, and what it finds around itself."""

import http.client
import os
from pathlib import Path

import pytest

from tests.runtimes.harness import Server, exchange

FAILED = (500, "Internal server error")
PAGE = (200, "the page\n")
EVENT = {"ce-type": "t", "ce-source": "s", "ce-id": "1", "ce-specversion": "1.0"}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    files = Path(__file__).parent / "probes" / "nodejs-results"
    with Server("nodejs", tmp_path_factory.mktemp("results"), files) as server:
        yield server


@pytest.mark.parametrize(
    ("result", "expected"),
    {
        "true": (200, "true"),
        "false": (200, "false"),
        "infinity": FAILED,
        "response": (403, '{"no":1}'),
        "empty-response": (204, ""),
        "fetched": (200, "inflated"),
        "readable": (200, "ab"),
        "web-stream": PAGE,
        "generator": (200, "ab"),
        "plain-generator": (200, "ab"),
        "objects": FAILED,
        "missing-stream": FAILED,
        "image": (200, "png"),
        "blob": (200, "a,b"),
        "array-buffer": (200, "ab"),
        "error": FAILED,
        "map": FAILED,
        "inner-set": FAILED,
        "inner-promise": FAILED,
        "empty": (200, '{"map":{},"object":{}}'),
        "file": PAGE,
        "download": PAGE,
        "missing-file": (404, "Not Found"),
        "pipe": PAGE,
        "missing-pipe": FAILED,
        "pipeline": (200, "ab"),
        "listening": (200, ""),
    }.items(),
)
def test_a_result_is_sent_rightly_or_not_at_all(results, result, expected):
    connection = results.connect()

    replies = [exchange(connection, f"/{result}") for _ in range(2)]

    assert [(reply.status, reply.text) for reply in replies] == [expected] * 2


def test_a_result_brings_its_headers(results):
    response = results.call("/response").headers

    assert response["Content-Type"] == "application/json"
    assert response.get_all("Set-Cookie") == ["a=1", "b=2"]
    assert results.call("/fetched").headers["Content-Encoding"] is None
    assert results.call("/image").headers["Content-Type"] == "image/png"
    assert results.call("/blob").headers["Content-Type"].startswith("text/csv")


def test_the_log_says_what_could_not_be_sent(results):
    results.call("/inner-set")

    results.says("the Set under 'tags' is not a reply")


def test_a_stream_that_breaks_does_not_look_complete(results):
    with pytest.raises(http.client.IncompleteRead):
        results.call("/broken-stream")


def test_a_caller_that_leaves_closes_the_source(results):
    connection = results.connect()
    connection.request("GET", "/endless")
    with connection.getresponse() as reply:
        assert reply.read(8) == b"moremore"

    connection.close()

    results.says("the source was closed")


@pytest.mark.parametrize(
    ("content_type", "headers", "body", "is_parsed"),
    [
        ("application/json", {}, '{ "a": 1.0 }', True),
        ("application/x-www-form-urlencoded", {}, "a=%31", True),
        ("application/json", EVENT, '{ "a": 1.0 }', True),
        ("application/vnd.api+json", EVENT, '{ "a": 1.0 }', True),
        ("application/vnd.api+json", {}, '{ "a": 1.0 }', False),  # a Buffer, as on Kyma
    ],
)
def test_the_bytes_of_a_body_are_kept_beside_the_data(
    results, content_type, headers, body, is_parsed
):
    reply = results.post("/raw", body, content_type, headers)

    assert reply.json == {"raw": body, "isParsed": is_parsed}


def test_there_is_a_home_to_write_to_and_a_services_variable_is_no_setting(start, tmp_path):
    handler = "exports.main = () => require('os').homedir()"
    server = start(
        "nodejs",
        {"handler.js": handler},
        HOME="/no/such/folder",
        TMPDIR=str(tmp_path),
        FUNC_MAX_CALLS="tcp://10.0.0.1:80",
    )

    home = Path(server.call("/").text)

    assert home.parent == tmp_path
    assert os.access(home, os.W_OK)
