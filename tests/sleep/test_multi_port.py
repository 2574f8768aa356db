"""What the activator's ports take from a caller before its request is passed on."""

import asyncio
import contextlib

import pytest
from aiohttp import web

from reconciler.proxy import multi_port
from reconciler.proxy.multi_port import MOST_HEAD_BYTES, MultiPortServer, port_called
from tests.sleep.harness import new_loopback_address

GET = b"GET / HTTP/1.1\r\nHost: a\r\n"
CHUNKED = b"POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
HEADER = b"Cookie: " + b"x" * 1000 + b"\r\n"
TOO_MANY = HEADER * (3 * MOST_HEAD_BYTES // 1000)


def with_bank(scenario):
    """`scenario(bank, connect)` meets an application that answers with the port and body size."""
    host = new_loopback_address()

    async def handle(request):
        if request.path == "/held":
            await asyncio.Event().wait()
        return web.Response(text=f"{port_called(request)} {len(await request.read())}")

    async def run():
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", handle)
        bank = MultiPortServer(app, host)
        await bank.start()
        for port in (16001, 16002):
            await bank.open(port)
        async with asyncio.timeout(60), contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(bank.stop, 0.01)

            async def connect(port, sent=b""):
                reader, writer = await asyncio.open_connection(host, port)
                stack.callback(lambda: writer.transport.abort())  # noqa: PLW0108 - keeps the writer
                writer.write(sent)
                return reader, writer

            await scenario(bank, connect)

    asyncio.run(run())


async def all_of(reader):
    with contextlib.suppress(ConnectionError):
        return await reader.read()
    return b""


@pytest.mark.parametrize(
    ("sent", "ending"),
    [
        (GET + HEADER * 60 + b"\r\n", b"16001 0"),
        (CHUNKED + b"1\r\nx\r\n" * 50_000 + b"0\r\n\r\n", b"16001 50000"),
        (GET + b"\r\n" + GET + b"\r\n", b"16001 0"),
    ],
    ids=["long headers", "tiny chunks", "a second request"],
)
def test_a_connection_gets_one_answer(sent, ending):
    async def scenario(_bank, connect):
        answer = await all_of((await connect(16001, sent))[0])
        assert (answer.count(b"HTTP/1.1 "), answer.endswith(ending)) == (1, True)

    with_bank(scenario)


def test_headers_past_the_limit_get_431():
    async def scenario(_bank, connect):
        reader, _ = await connect(16001, (GET + TOO_MANY)[: MOST_HEAD_BYTES + 1])
        assert (await all_of(reader)).startswith(b"HTTP/1.1 431 ")

    with_bank(scenario)


@pytest.mark.parametrize(
    "start",
    [b"GET /held HTTP/1.1\r\nHost: a\r\n\r\n" + GET, CHUNKED + b"1\r\nx\r\n0\r\n"],
    ids=["pipelined", "trailers"],
)
def test_nor_can_they_follow_a_request(start):
    async def scenario(_bank, connect):
        reader, _ = await connect(16001, start + TOO_MANY)
        assert b" 200 " not in await all_of(reader)

    with_bank(scenario)


def test_silent_connections_crowd_out_only_their_own_and_end_with_their_port(monkeypatch):
    monkeypatch.setattr(multi_port, "_SILENT", 4)

    async def scenario(bank, connect):
        slow, finish = await connect(16002, GET)
        silent = [(await connect(16001))[0] for _ in range(6)]
        assert [await all_of(each) for each in silent[:3]] == [b""] * 3

        finish.write(b"\r\n")
        assert (await all_of(slow)).endswith(b"16002 0")
        assert not silent[-1].at_eof()
        bank.close(16001)
        assert await all_of(silent[-1]) == b""

    with_bank(scenario)
