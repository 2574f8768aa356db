"""One behaviour per path. Any other shows the event."""

import json
import os
import time
from pathlib import Path

RELEASE = Path(__file__).parents[1] / "release"
AT_IMPORT = {name: text for name, text in os.environ.items() if "LAMBDA" in name}


def hold(event):
    print("holding", event["rawQueryString"])
    while not RELEASE.exists():
        time.sleep(0.01)
    return "released"


def trace():
    from opentelemetry.trace import get_current_span

    return format(get_current_span().get_span_context().trace_id, "032x")


def describe(event, context):
    return {
        "requestIds": [context.aws_request_id, event["requestContext"]["requestId"]],
        "remaining": context.get_remaining_time_in_millis(),
        "function": [context.function_name, context.function_version, context.memory_limit_in_mb],
        "arn": context.invoked_function_arn,
        "logs": [context.log_group_name, context.log_stream_name],
        "variables": AT_IMPORT,
    }


def main(event, context):
    return {
        "/return": lambda: json.loads(event["body"]),
        "/fail": lambda: 1 / 0,
        "/hold": lambda: hold(event),
        "/trace": trace,
        "/context": lambda: describe(event, context),
        "/as-1.0": lambda: [event["headers"]["X-Shop"], event["queryStringParameters"]],
        "/head": lambda: {"statusCode": 200, "headers": {"Content-Length": 7}},
    }.get(event["rawPath"], lambda: event)()
