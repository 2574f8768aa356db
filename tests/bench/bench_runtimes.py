"""The Python server under each signature, beside the bare framework."""

import functools

import pytest

from tests.bench.serving import (
    GET,
    compare,
    cpu_to_first_answer,
    requests_per_cpu_second,
    send,
    serving,
)
from tests.runtimes.harness import FASTAPI_PIN, lay_out, python_libraries

BOTTLE = """
import os, bottle
bottle.route("/")(lambda: "hello")
bottle.run(server="cheroot", host="127.0.0.1", port=int(os.environ["PORT"]), quiet=True)
"""
FASTAPI = """
from fastapi import FastAPI

main = FastAPI()

@main.get("/")
async def greet():
    return {"greeting": "hello"}
"""
UVICORN = """
import os, uvicorn
uvicorn.run(
    "handler:main", app_dir="function", host="127.0.0.1", port=int(os.environ["PORT"]),
    loop="uvloop", http="httptools", log_level="warning", access_log=False,
    proxy_headers=False, server_header=False,
)
"""
GOOGLES = """
from functions_framework._cli import _cli
_cli(["--target", "main", "--source", "function/handler.py", "--host", "127.0.0.1"])
"""
# The signature as users declare it, the handler, the bare server, and the least share of its speed.
CASES = {
    "event": ("", "def main(event, context): return 'hello'", BOTTLE, 0.85),
    "async event": ("", "async def main(event, context): return 'hello'", BOTTLE, 0.7),
    "app": ("", FASTAPI, UVICORN, 0.9),
    "http": ("http", "def main(request): return 'hello'", GOOGLES, 1.2),
}
LIBRARIES = {"app": FASTAPI_PIN, "http": "functions-framework==3.10.3"}


@pytest.mark.parametrize("case", CASES)
def test_cpu(case, tmp_path, report):
    signature, handler, bare, share = CASES[case]
    ours, environment = lay_out("python", tmp_path, {"handler.py": handler})
    environment["FUNC_SIGNATURE"] = signature
    if case in LIBRARIES:
        environment["PYTHONPATH"] = str(python_libraries(LIBRARIES[case]))
    beside_bare = functools.partial(
        compare, commands=[ours, [ours[0], "-c", bare]], environment=environment, folder=tmp_path
    )

    start_up = beside_bare(cpu_to_first_answer, rounds=9)
    speed = beside_bare(requests_per_cpu_second, rounds=3)

    report.ratio(f"python {case}: CPU to first answer over bare, ms", *start_up, at_most=1.5)
    report.ratio(f"python {case}: requests for each CPU-second over bare", *speed, at_least=share)


def test_memory_over_a_million_calls(tmp_path, report):
    handler = """
import asyncio, time

def main(event, context):
    path = event.req.path
    if path == "/sleep":
        time.sleep(0.5)
    return asyncio.Event().wait() if path == "/wait" else 1 / 0 if path == "/fail" else "hello"
"""
    command, environment = lay_out("python", tmp_path, {"handler.py": handler})
    odd = {1: b"/sleep ", 2: b"/wait ", 3: b"/fail "}

    def request(number):
        return GET.replace(b"/ ", odd.get(number % 2000, b"/ "), 1)

    with serving(command, environment | {"FUNC_TIMEOUT": "0.25"}, tmp_path) as (process, port):
        sizes = []
        for calls in (100_000, 900_000):
            send(port, calls, request, statuses=(b"200", b"408", b"500"))
            sizes.append(process.memory_info().rss / 1e6)

    name = "python event: MB after a million calls over MB after the first tenth"
    report.ratio(name, *reversed(sizes), at_most=1.1)
