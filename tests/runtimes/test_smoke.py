"""Smoke tests, against the real servers."""

import pytest

from reconciler.api.function.spec import InvalidSpec, parse_function
from reconciler.runtimes.smoke import first_failure
from reconciler.triggers.scheduled_call import post
from tests.local.harness import function, inline, saying
from tests.runtimes.harness import PATIENCE

HALF = "\ud83c"
TEXT = 'thé "🍵" a/b\n'


@pytest.mark.parametrize("contains", ["thé", "🍵", TEXT, 'a/b\\n"}'])
def test_text_is_found_in_json_however_the_server_escapes_it(server, contains):
    test = {"path": "/fields", "data": {"item": TEXT}, "contains": contains}

    failure = first_failure(server.port, PATIENCE, [test, test | {"contains": "thè"}])

    assert failure == "spec.rollout.smokeTests[1]: POST /fields answered without the text 'thè'"


@pytest.mark.parametrize("charset", ["latin-1", "utf-16"])
def test_text_is_found_in_the_charset_that_the_reply_names(start, charset):
    reply = f"'thé', 200, {{'Content-Type': 'text/plain; charset={charset}'}}"
    server = start("python", {"handler.py": f"def main(event, context): return {reply}"})

    assert first_failure(server.port, PATIENCE, [{"path": "/", "contains": "thé"}]) is None


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"rollout": {"smokeTests": [{"data": HALF}]}}, "spec.rollout.smokeTests[0].data"),
        ({"rollout": {"smokeTests": [{"data": {HALF: 1}}]}}, "spec.rollout.smokeTests[0].data"),
        ({"env": [{"name": "A", "value": HALF}]}, "spec.env[0].value"),
    ],
    ids=["text", "key", "variable"],
)
def test_half_a_surrogate_pair_is_refused_in_any_field(spec, field):
    with pytest.raises(InvalidSpec) as refusal:
        parse_function(function("orders", inline(saying("one")), **spec))

    assert str(refusal.value) == f"{field}: must be valid Unicode text"


def test_a_failure_names_the_path_and_not_its_query(start):
    server = start("python", {"handler.py": "def main(event, context): return 1 / 0"})
    test = {"path": "/pri ce?token=s3cret", "data": {"a": 1}}

    failure = first_failure(server.port, PATIENCE, [test])

    assert failure == "spec.rollout.smokeTests[0]: POST /pri ce answered 500, not 2xx"


def test_a_test_that_cannot_be_sent_still_has_a_verdict(shared):
    failure = first_failure(shared("python").port, PATIENCE, [{"path": "/", "data": HALF}])

    assert "POST / cannot be sent" in failure


STREAMS = """exports.main = ({ extensions: { request, response } }) => new Promise((_, fail) => {
  response.writeHead(200, request.url === '/' ? { 'content-length': 10 } : {});
  response.write('a', () => request.url === '/endless' || fail(new Error('too late')));
});"""


def test_a_handler_that_fails_after_its_status_is_sent_has_not_succeeded(start, monkeypatch):
    port = start("nodejs", {"handler.js": STREAMS}).port

    monkeypatch.setattr("reconciler.runtimes.smoke.STREAM_SECONDS", PATIENCE)
    for test in ({"path": "/"}, {"path": "/chunked"}, {"path": "/chunked", "contains": "a"}):
        assert "broke off in the middle" in first_failure(port, PATIENCE, [test])
    assert "in mid-call" in post(f"http://127.0.0.1:{port}/", "{}", "a schedule").cause

    monkeypatch.setattr("reconciler.runtimes.smoke.STREAM_SECONDS", 0.05)
    assert first_failure(port, PATIENCE, [{"path": "/endless", "contains": "a"}]) is None
