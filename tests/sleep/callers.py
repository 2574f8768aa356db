"""A handler that tells what it was sent, and ways to call it."""

import asyncio
import contextlib
import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

import aiohttp

from tests.e2e.load import call

LARGE = random.Random(0).randbytes(8 << 20)

# It answers with its version, its count of calls, the path, and a hash of the body.
ECHO = """\
import asyncio, hashlib, itertools, os

calls = itertools.count(1)

async def main(scope, receive, send):
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        while text := (await receive()).get("text"):
            await send({"type": "websocket.send", "text": text})
    if scope["type"] != "http":
        return
    digest, more = hashlib.sha256(), True
    while more:
        message = await receive()
        digest.update(message.get("body", b""))
        more = message.get("more_body")
    print("called", scope["raw_path"].decode(), flush=True)
    if scope["path"].endswith("/die"):
        os._exit(1)
    text = f"VERSION {next(calls)} {scope['raw_path'].decode()} {digest.hexdigest()}"
    await send({"type": "http.response.start", "status": 200, "headers": []})
    await send({"type": "http.response.body", "body": text.encode()})
"""


def echo_handler(version="one"):
    return {"handler.py": ECHO.replace("VERSION", version)}


def echoed(count, path="/", body=b"", version="one"):
    return (200, f"{version} {count} {path} {hashlib.sha256(body).hexdigest()}")


@contextlib.contextmanager
def calling(address, port, count, path="/"):
    """Yields the futures of so many calls at once."""
    with ThreadPoolExecutor(count) as pool:
        yield [pool.submit(call, address, port, path, timeout=120) for _ in range(count)]


@contextlib.contextmanager
def web_socket(url):
    """Yields a function that sends a text and returns the answer."""

    async def connect():
        session = aiohttp.ClientSession()
        return session, await session.ws_connect(url)

    async def exchange(text):
        await socket.send_str(text)
        return await socket.receive_str(timeout=60)

    with asyncio.Runner() as runner:
        session, socket = runner.run(connect())
        try:
            yield lambda text: runner.run(exchange(text))
        finally:
            runner.run(socket.close())
            runner.run(session.close())
