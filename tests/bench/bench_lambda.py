"""`lambda` beside `event`, with handlers that send the same JSON."""

import pytest

from tests.bench.serving import compare, requests_per_cpu_second
from tests.runtimes.harness import LANGUAGES, lay_out

HANDLERS = {
    "handler.py": """
import json

def for_event(event, context):
    return {"greeting": "hello"}

def for_lambda(event, context):
    body = json.dumps({"greeting": "hello"})
    return {"statusCode": 200, "headers": {"Content-Type": "application/json"}, "body": body}
""",
    "handler.js": """
exports.for_event = async () => ({ greeting: 'hello' });
exports.for_lambda = async () => ({
  statusCode: 200,
  headers: { 'Content-Type': 'application/json' },
  body: JSON.stringify({ greeting: 'hello' }),
});
""",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_requests(language, tmp_path, report):
    server, environment = lay_out(language, tmp_path, HANDLERS)
    environment["NODE_ENV"] = "production"
    commands = [
        ["env", f"FUNC_SIGNATURE={signature}", f"FUNC_HANDLER=for_{signature}", *server]
        for signature in ("lambda", "event")
    ]

    rates = compare(requests_per_cpu_second, commands, environment, tmp_path, rounds=3)

    report.ratio(f"{language} lambda: requests a CPU-second over event", *rates, at_least=0.85)
