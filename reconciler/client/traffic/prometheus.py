"""Reads a Function's calls, errors and latency from a Prometheus that scrapes its pods."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import unquote

import urllib3

from auth import redact_url
from reconciler.client.errors import ClientError
from reconciler.client.traffic.series import HISTOGRAMS, POINTS, QUANTILES, Point, moments

_ANSWER_SECONDS = 15
_SHORTEST_WINDOW_SECONDS = 120  # four scrapes, at the usual 30 s
# Kubernetes names a pod DEPLOYMENT-HASH-RANDOM, from these letters, and cuts it before RANDOM.
_LETTER = "[bcdfghjklmnpqrstvwxz2456789]"
_LONGEST_STEM = 58
_LONGEST_HASH = 10


@dataclass(frozen=True)
class Prometheus:
    url: str = field(repr=False)
    """A user and password in it are sent as basic authentication."""

    def points(self, namespace: str, name: str, now: float, span: float) -> list[Point]:
        step = span / POINTS
        ends = moments(now - step, span)
        window = max(math.ceil(step), _SHORTEST_WINDOW_SECONDS)
        series = [self._range(query, ends, step) for query in _queries(namespace, name, window)]
        return [Point(at, *(each.get(round(at)) for each in series)) for at in ends]

    def _range(self, query: str, ends: list[float], step: float) -> dict[int, float]:
        address, shown = urllib3.util.parse_url(self.url), redact_url(self.url)
        try:
            reply = urllib3.request(
                "GET",
                str(address._replace(auth=None)).rstrip("/") + "/api/v1/query_range",
                fields={"query": query, "start": ends[0], "end": ends[-1], "step": step},  # type: ignore[dict-item]
                headers=urllib3.make_headers(basic_auth=address.auth and unquote(address.auth)),
                retries=False,
                timeout=_ANSWER_SECONDS,
            )
        except urllib3.exceptions.HTTPError:
            raise ClientError(f"Cannot reach Prometheus at {shown}. Check --prometheus.") from None
        try:
            values = [pair for each in reply.json()["data"]["result"] for pair in each["values"]]
            found = {round(at): float(value) for at, value in values}
        except (ValueError, KeyError, TypeError):
            answer = "no series" if reply.status == HTTPStatus.OK else str(reply.status)
            raise ClientError(
                f"Prometheus at {shown} answered {answer}. Check --prometheus."
            ) from None
        return {at: value for at, value in found.items() if math.isfinite(value)}


def pod_pattern(name: str) -> str:
    """It matches no pod of another Function whose name begins alike, such as a preview."""
    stem = re.sub(r"\.", "[.]", f"{name}-"[:_LONGEST_STEM])
    if len(name) + _LONGEST_HASH + 2 <= _LONGEST_STEM:
        return f"{stem}{_LETTER}{{6,10}}-{_LETTER}{{5}}"
    return f"{stem}{_LETTER}*-?{_LETTER}{{5}}"


def _queries(namespace: str, name: str, window: int) -> Iterator[str]:
    pods = f"{{namespace={json.dumps(namespace)},pod=~{json.dumps(pod_pattern(name))}}}[{window}s]"
    yield f"sum(rate(function_calls_total{pods}))"
    yield f"sum(rate(function_failures_total{pods}))"
    for share in QUANTILES:
        yield " or ".join(
            f"histogram_quantile({share}, sum by (le) (rate({histogram}{pods}))) * {unit}"
            for histogram, unit in HISTOGRAMS.items()
        )
