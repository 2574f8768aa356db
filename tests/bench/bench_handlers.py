"""Latency and throughput of every kind of handler, declared as users declare it."""

import functools
import statistics

import pytest

from tests.bench.handlers import KINDS, prepare
from tests.bench.serving import GET, latency, rate_of, send, serving

CALLS = 100
REQUESTS = {
    "small": GET,
    "256 kB": GET.replace(b"/ ", b"/large ", 1),
    "streamed": GET.replace(b"/ ", b"/stream ", 1),
}


def in_turns(*measures, rounds):
    """The median of each measure, of rounds in which they take turns."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


@pytest.mark.parametrize("name", KINDS)
def test_a_kept_connection_is_no_slower_than_a_new_one(name, tmp_path, report):
    """A reply that waits for an acknowledgement loses 40 ms, but only on a kept connection."""
    kind = KINDS[name]
    with serving(*prepare(kind, tmp_path), tmp_path) as (process, port):
        send(port, 20_000 if kind.language == "dotnet" else 5000)  # compilers warm up
        report.figure(f"{name}: calls for each CPU-second", rate_of(process, port, 5000), "calls")
        for reply, request in REQUESTS.items():
            if reply == "streamed" and not kind.streams:
                continue
            timed = functools.partial(latency, port, request, CALLS)
            times = in_turns(
                functools.partial(timed, is_kept=True),
                functools.partial(timed, is_kept=False),
                rounds=5,
            )
            report.ratio(f"{name}, {reply}: ms on a kept connection over new", *times, at_most=2)


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind.is_app])
def test_an_application_is_as_fast_with_no_signature(name, tmp_path, report):
    command, environment = prepare(KINDS[name], tmp_path)
    with (
        serving(command, environment, tmp_path) as left_out,
        serving(command, environment | {"FUNC_SIGNATURE": "app"}, tmp_path) as stated,
    ):
        servers = (left_out, stated)
        for _, port in servers:
            send(port, 5000)
        rates = in_turns(*(functools.partial(rate_of, *each, 1000) for each in servers), rounds=9)
        times = in_turns(
            *(functools.partial(latency, port, GET, CALLS, is_kept=True) for _, port in servers),
            rounds=9,
        )

    report.ratio(f"{name}: calls for each CPU-second, left out over stated", *rates, at_least=0.9)
    report.ratio(f"{name}: ms for a call, left out over stated", *times, at_most=1.2)
