"""An ASGI application gets the fast event loop with no signature, unless it needs asyncio's own."""

import pytest

from tests.runtimes.harness import python_libraries

APP = """
import asyncio, contextlib, os, socket
{at_import}

def delays(port):
    \"\"\"Whether Nagle's algorithm is on, for the server's end of the caller's connection.\"\"\"
    for number in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError), socket.fromfd(number, socket.AF_INET, 1) as each:
            if each.getpeername() == ("127.0.0.1", port):
                return not each.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

async def main(scope, receive, send):
    if scope["type"] == "http":
        loop = asyncio.get_running_loop()
        {in_call}
        said = f"{{type(loop).__module__.partition('.')[0]}} {{delays(scope['client'][1])}}"
        await send({{"type": "http.response.start", "status": 200}})
        await send({{"type": "http.response.body", "body": said.encode()}})
"""
RUNS = "asyncio.run(asyncio.sleep(0))"
KEEPS = "KEPT = asyncio.get_event_loop()", "assert loop is KEPT"
CASES = {
    "plain": ("", "", "", "uvloop"),
    "runs a loop at import": ("", RUNS, "", "uvloop"),
    "stated, and runs a loop at import": ("app", RUNS, "", "uvloop"),
    "stated, and keeps the loop": ("app", *KEEPS, "uvloop"),
    "keeps the loop": ("", *KEEPS, "asyncio"),
    "keeps one, runs another": ("", f"{KEEPS[0]}; {RUNS}", "KEPT.call_soon(id, 0)", "uvloop"),
    "starts a task": ("", "asyncio.ensure_future(asyncio.sleep(9))", "", "asyncio"),
    "configures the loop": ("", "asyncio.get_event_loop().set_debug(True)", "", "asyncio"),
    "patches asyncio": ("", "asyncio.BaseEventLoop.mark = 1", "loop.mark", "asyncio"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_loop_is_the_fastest_that_fits_and_no_reply_is_delayed(start, case):
    signature, at_import, in_call, loop = CASES[case]
    handler = APP.format(at_import=at_import, in_call=in_call)
    server = start("python", {"handler.py": handler}, FUNC_SIGNATURE=signature)

    assert server.call("/").text == f"{loop} False"


def test_a_revision_that_an_earlier_release_stored_keeps_its_loop(start):
    files = {"handler.py": APP.format(at_import="", in_call="")}

    assert start("python", files, FUNC_FIRST_DEFAULTS="1").call("/").text == "asyncio False"


@pytest.mark.parametrize("signature", ["", "app"])
def test_a_variable_keeps_asyncios_loop(start, signature):
    files = {"handler.py": APP.format(at_import="", in_call="")}
    server = start("python", files, FUNC_EVENT_LOOP="asyncio", FUNC_SIGNATURE=signature)

    assert server.call("/").text == "asyncio False"


def test_no_other_loop_can_be_named(start):
    line = "FUNC_EVENT_LOOP must be asyncio, or unset"

    assert start("python", FUNC_EVENT_LOOP="trio").last_words() == (78, line)


def test_a_library_may_patch_the_loop_during_a_call(start):
    handler = APP.format(at_import="", in_call=f"import nest_asyncio; nest_asyncio.apply(); {RUNS}")
    layer = str(python_libraries("nest-asyncio==1.6.0"))

    assert start("python", {"handler.py": handler}, PYTHONPATH=layer).call("/").status == 200
