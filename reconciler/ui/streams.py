"""What a page shows live. Each reads its site again and again, which costs a cluster nothing."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from http import HTTPStatus
from typing import Annotated

from pydantic import Field

from reconciler.api.model import Json
from reconciler.client.api_errors import in_plain_words
from reconciler.client.errors import ClientError
from reconciler.client.log_lines import LogNotice, LogOptions
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction
from reconciler.client.traffic.sampling import SAMPLE_SECONDS
from reconciler.client.views.summaries import set_summary_of, summary_of
from reconciler.cluster.kinds import FUNCTION, FUNCTION_SET
from reconciler.kube.kinds import Kind
from reconciler.ui.channel import Channel
from reconciler.ui.context import Context, Named
from reconciler.ui.pages import function_page, set_page

_BACKLOG_LINES = 500
_LINES_AT_ONCE = 500
_LONGEST_LINE = 16_384
_BATCH_SECONDS = 0.05
_PROMETHEUS_SECONDS = 15.0


def overview(context: Context, channel: Channel) -> None:
    """Every Function and set, and from then on those that change."""
    functions = _Rows(lambda body: summary_of(StoredFunction(body)))
    sets, is_first = _Rows(set_summary_of), True
    for _ in channel.ticks():
        context.samplers.note_viewer()
        found, only_in = _all_visible(context.site, FUNCTION)
        try:
            found_sets, sets_refusal = _all_visible(context.site, FUNCTION_SET)[0], None
        except ClientError as error:
            if error.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
                raise
            found_sets, sets_refusal = [], error.status
        changed = {"functions": functions.changed(found), "sets": sets.changed(found_sets)}
        if is_first or any(changed.values()):
            channel.send(
                changed | {"whole": is_first, "onlyIn": only_in, "setsRefusal": sets_refusal}
            )
        is_first = False


def function(context: Context, channel: Channel, namespace: Named, name: Named) -> None:
    site = context.site.within(namespace)
    for _ in channel.ticks():
        if body := site.get(FUNCTION, name):
            context.samplers.note_viewer()
            channel.show(function_page(site, StoredFunction(body)))
        else:
            channel.show({"missing": True})


def function_set(context: Context, channel: Channel, namespace: Named, name: Named) -> None:
    site = context.site.within(namespace)
    for _ in channel.ticks():
        body = site.get(FUNCTION_SET, name)
        channel.show(set_page(site, body) if body else {"missing": True})


def logs(context: Context, channel: Channel, namespace: Named, name: Named) -> None:
    """The first message starts the log anew."""
    site = context.site.within(namespace)
    batch: list[tuple[str | None, str, str]] = []
    sent_at, notice = 0.0, None
    with closing(
        site.logs(site.function(name), LogOptions(tail=_BACKLOG_LINES), follow=True)
    ) as log:
        channel.send({"lines": [], "whole": True})
        for item in log:
            if isinstance(item, LogNotice):
                batch += [] if item == notice else [(None, "", item.text)]
                notice = item
            elif item:
                text = item.text[:_LONGEST_LINE].decode(errors="replace")
                batch.append((item.pod, item.time, text + "…" * (len(item.text) > _LONGEST_LINE)))
            is_due = item is None or time.monotonic() - sent_at > _BATCH_SECONDS
            if batch and (is_due or len(batch) >= _LINES_AT_ONCE):
                channel.send({"lines": batch})
                batch, sent_at = [], time.monotonic()
            if not channel.is_open:
                return


def traffic(
    context: Context,
    channel: Channel,
    namespace: Named,
    name: Named,
    span: Annotated[int, Field(ge=60, le=7 * 86400, multiple_of=60)],
) -> None:
    if prometheus := context.prometheus:
        for _ in channel.ticks(_PROMETHEUS_SECONDS):
            points = prometheus.points(namespace, name, time.time(), span)
            note = None
            if all(point.calls is None for point in points):
                note = (
                    "Prometheus has no calls of this Function in that time. It must scrape "
                    "/metrics on port 8080 of the pods, and label them with namespace and pod."
                )
            channel.show({"points": points, "note": note})
        return
    for _ in channel.ticks(SAMPLE_SECONDS / 2):
        sampler = context.samplers.of(context.site.within(namespace), name)
        channel.show({"points": sampler.points(span), "note": sampler.note})


def _all_visible(site: Site, kind: Kind) -> tuple[list[Json], str | None]:
    """The objects, and their namespace if they are of one only."""
    try:
        with in_plain_words():
            if not site.given_namespace:
                return site.find(kind, everywhere=True), None
    except ClientError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
    with in_plain_words():
        return site.find(kind), site.namespace


class _Rows:
    """Remembers what a page was told, so that only an object that changed is looked into."""

    def __init__(self, summarise: Callable[[Json], Json]) -> None:
        self._summarise = summarise
        self._known: dict[str, tuple[Json, Json]] = {}

    def changed(self, bodies: Iterable[Json]) -> dict[str, Json | None]:
        """By NAMESPACE/NAME. None is for one that is gone."""
        before, self._known = self._known, {}
        changed: dict[str, Json | None] = {}
        for body in bodies:
            key = "{namespace}/{name}".format_map(body["metadata"])
            old_body, old_row = before.pop(key, (None, None))
            is_same = body is old_body or body == old_body
            row = old_row if old_row and is_same else self._summarise(body)
            self._known[key] = (body, row)
            if row is not old_row and row != old_row:
                changed[key] = row
        return changed | dict.fromkeys(before)
