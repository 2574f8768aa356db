"""From a webhook request to woken Functions."""

import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any

import structlog
from aiohttp import web
from prometheus_client import Counter

from auth import CredentialError, redact_url
from auth.text import secret_text
from gitsync import Poller, Source
from gitsync.hosts import Delivery, MalformedPayload, Push, match, read_pull_event, read_push
from reconciler.api.webhooks import TOKEN_KEY, WEBHOOK_LABEL

log = structlog.get_logger(__name__)


_LOGGED_ITEMS = 20
_SECONDS_BETWEEN_REFUSAL_LOGS = 1.0

_DELIVERIES = Counter(
    "gitfn_webhook_deliveries_total", "Webhook requests, by outcome.", ["sender", "result"]
)


def refuse(status: int, result: str, reason: str, sender: str = "unknown") -> web.Response:
    _DELIVERIES.labels(sender, result).inc()
    return web.json_response({"error": reason}, status=status)


class Hooks:
    """Verifies deliveries and wakes the sources that they concern. Does no I/O.

    `token(namespace, secret_name)` answers from memory, with None for a Secret that is not a
    webhook's. A hook reaches its own namespace; one in `global_namespace` reaches all.
    The poller's keys are tuples that begin with a Function's namespace and name.
    """

    def __init__(
        self,
        poller: Poller,
        token: Callable[[str, str], bytes | None],
        global_namespace: str | None,
        on_wake: Callable[[], None] = lambda: None,
        on_pull_request: Callable[[list[Any]], int] = lambda _keys: 0,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._clock = clock
        self._on_pull_request = on_pull_request
        self._on_wake = on_wake
        self._poller = poller
        self._token = token
        self._global_namespace = global_namespace
        self._decoy_token = secrets.token_hex().encode()
        self._quiet_until: dict[str, float] = {}

    def receive(
        self, namespace: str, secret: str, headers: Mapping[str, str], body: bytes
    ) -> web.Response:
        delivery = Delivery(headers, body)
        if not self._verify(delivery, namespace, secret):
            return refuse(401, "unauthorized", "unauthorized", delivery.sender)
        hook_log = log.bind(hook=f"{namespace}/{secret}", sender=delivery.sender.value)
        try:
            push, pulled = read_push(delivery), read_pull_event(delivery)
        except MalformedPayload as error:
            hook_log.warning("webhook payload is malformed", error=str(error))
            return refuse(400, "malformed", str(error), delivery.sender)
        if pulled:
            matched = self._on_pull_request(match(pulled, self._in_reach(namespace)).keys)
            hook_log.info("webhook told of a pull request", sets_with_previews=matched)
            result = "matched" if matched else "unmatched"
        elif push is None:
            hook_log.info("webhook event is not a push")
            matched, result = 0, "ignored"
        else:
            matched = self._wake(push, namespace, hook_log)
            result = "matched" if matched else "unmatched"
        _DELIVERIES.labels(delivery.sender, result).inc()
        return web.json_response({"matched": matched})

    def _verify(self, delivery: Delivery, namespace: str, secret: str) -> bool:
        stored = self._token(namespace, secret)
        try:
            token, lack = secret_text(secret, TOKEN_KEY, stored or b"").encode(), "is empty"
        except CredentialError:
            token, lack = b"", "is not text; store it as UTF-8"
        # The decoy makes an unknown hook take as long as a wrong signature.
        if delivery.is_authentic(token or self._decoy_token, now=self._clock()) and token:
            return True
        if stored is None:
            # The name is left out: people put the token itself where the URL says SECRET.
            hook = f"{namespace[:63]}/?"
            cause = f'the URL names no Secret with the label {WEBHOOK_LABEL}: "true" and a token'
        else:
            hook = f"{namespace}/{secret}"
            cause = "the signature is missing or wrong" if token else f"the Secret's token {lack}"
        self._log_refusal(hook, cause, delivery)
        return False

    def _log_refusal(self, hook: str, cause: str, delivery: Delivery) -> None:
        """Anyone can cause these lines, so they are rationed."""
        now = self._clock()
        if now >= self._quiet_until.get(cause, now):
            self._quiet_until[cause] = now + _SECONDS_BETWEEN_REFUSAL_LOGS
            log.warning("webhook refused", hook=hook, sender=delivery.sender.value, cause=cause)

    def _in_reach(self, namespace: str) -> Mapping[Any, Source]:
        sources = self._poller.sources()
        if namespace == self._global_namespace:
            return sources
        return {key: each for key, each in sources.items() if each.scope == namespace}

    def _wake(self, push: Push, namespace: str, hook_log: Any) -> int:
        in_reach = self._in_reach(namespace)
        found = match(push, in_reach)
        hook_log = hook_log.bind(
            urls=[redact_url(url) for url in push.urls] or [push.path],
            refs=list(push.refs or ())[:_LOGGED_ITEMS],
        )
        if found.keys:
            self._on_wake()
            self._poller.wake(found.keys, expect=found.expected)
            functions = len({key[:2] for key in found.keys})
            hook_log.info("webhook woke Functions", matched=functions)
            return functions
        if found.other_references:
            followed = sorted(found.other_references)[:_LOGGED_ITEMS]
            hook_log.info("webhook matched a repository but no reference", compared_with=followed)
        else:
            tracked = sorted({source.url for source in in_reach.values()})
            hook_log.info(
                "webhook matched no repository",
                compared_with=[redact_url(url) for url in tracked[:_LOGGED_ITEMS]],
                not_listed=max(0, len(tracked) - _LOGGED_ITEMS),
            )
        return 0
