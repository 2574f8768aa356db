"""Smoke tests, against the real servers."""

import pytest
from pydantic import ValidationError

from reconciler.api.rollout_policy import SmokeTest
from reconciler.runtimes.smoke import first_failure
from tests.runtimes.harness import PATIENCE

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
    "fields",
    [
        {"data": "\ud83c"},
        {"data": {"a": ["\ud83c"]}},
        {"path": "/\ud83c"},
        {"headers": {"A": "\ud83c"}},
        {"contains": "\ud83c"},
    ],
    ids=range(5),
)
def test_half_a_surrogate_pair_is_refused(fields):
    with pytest.raises(ValidationError, match=next(iter(fields))):
        SmokeTest.model_validate(fields)


def test_a_test_that_cannot_be_sent_still_has_a_verdict(shared):
    failure = first_failure(shared("python").port, PATIENCE, [{"path": "/", "data": "\ud83c"}])

    assert "POST / cannot be sent" in failure
