"""What a server costs in CPU and in time, beside another in the same run."""

import contextlib
import http.client
import os
import re
import selectors
import signal
import socket
import statistics
import subprocess
import time

import psutil

from tests.runtimes.harness import exchange
from tests.waiting import eventually

CONNECTIONS = 8  # cheroot keeps no more than ten
REQUESTS = 10_000
GET = b"GET / HTTP/1.1\r\nHost: bench\r\nUser-Agent: bench\r\nAccept: */*\r\n\r\n"


@contextlib.contextmanager
def serving(command, environment, folder):
    """Yields the process and its port, which it gets as FUNC_PORT and PORT, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def answer():
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        try:
            return exchange(connection, "/").text
        except ConnectionRefusedError:
            return None
        finally:
            connection.close()

    environment = environment | {"FUNC_PORT": str(port), "PORT": str(port)}
    process = psutil.Popen(
        command, env=environment, cwd=folder, stdout=subprocess.DEVNULL, start_new_session=True
    )
    try:
        assert "hello" in eventually(answer, every=0.005)
        yield process, port
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def cpu_seconds(process):
    """In all of its threads and living children, by the kernel's clock for each process."""
    family = (process, *process.children(recursive=True))
    return sum(time.clock_gettime(~member.pid << 3 | 2) for member in family)


def cpu_to_first_answer(command, environment, folder):
    """Milliseconds."""
    with serving(command, environment, folder) as (process, _):
        return 1000 * cpu_seconds(process)


def send(port, count, request=lambda _number: GET, statuses=(b"200",)):
    """Each connection is kept, and sends its next request when it has the last one's reply."""
    numbers = iter(range(count))
    with selectors.DefaultSelector() as waiting:

        def go_on(connection):
            if (number := next(numbers, None)) is None:
                waiting.unregister(connection)
                connection.close()
            else:
                connection.sendall(request(number))

        for _ in range(CONNECTIONS):
            connection = socket.create_connection(("127.0.0.1", port))
            waiting.register(connection, selectors.EVENT_READ, bytearray())
            go_on(connection)
        while waiting.get_map():
            ready = waiting.select(60)
            assert ready, "the server has stopped answering"
            for (connection, _, _, reply), _ in ready:
                reply.extend(piece := connection.recv(65536))
                assert piece, "the server has closed a connection"
                if _is_whole(reply):
                    assert reply[9:12] in statuses, reply
                    reply.clear()
                    go_on(connection)


def _is_whole(reply):
    head, gap, body = reply.partition(b"\r\n\r\n")
    length = re.search(rb"(?i)\ncontent-length: *(\d+)", head)
    return gap and (len(body) >= int(length[1]) if length else body.endswith(b"0\r\n\r\n"))


def requests_per_cpu_second(command, environment, folder):
    with serving(command, environment, folder) as (process, port):
        send(port, REQUESTS // 2)  # threads start, and compilers warm up
        return rate_of(process, port, REQUESTS)


def rate_of(process, port, count):
    """Requests for each CPU-second of a server that runs."""
    before = cpu_seconds(process)
    send(port, count)
    return count / (cpu_seconds(process) - before)


def latency(port, request, count, *, is_kept):
    """The median milliseconds of calls made one after another, on one connection or on one each."""
    times = []
    for _ in range(1 if is_kept else count):
        started = time.perf_counter()
        with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
            for _ in range(count if is_kept else 1):
                connection.sendall(request)
                reply = bytearray()
                while not _is_whole(reply):
                    reply.extend(piece := connection.recv(1 << 20))
                    assert piece, "the server has closed a connection"
                assert reply[9:12] == b"200", reply
                times.append((ended := time.perf_counter()) - started)
                started = ended
    return 1000 * statistics.median(times)


def compare(measure, commands, environment, folder, rounds):
    """The median for each command, of rounds in which they take turns."""
    for command in commands:  # writes the bytecode that an image ships with
        cpu_to_first_answer(command, environment, folder)
    results = [[measure(each, environment, folder) for each in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]
