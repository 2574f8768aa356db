"""Reads the call reports of replicas in the background, and says when they are worth a pass."""

import asyncio
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
import structlog
from yarl import URL

from reconciler.engine.calls.reports import CallReport, Calls, ReplicaCalls, calls_of
from reconciler.engine.platform import Instance, Key

SLOWEST_SECONDS = 60.0
FUNCTIONS_A_SECOND = 50
"""At each pace. When more want it, they are all read less often, down to the slowest."""
TICK_SECONDS = 0.25

_ANSWER_SECONDS = 3.0
_MOST_BYTES = 8192
_AT_ONCE = 256

log = structlog.get_logger()


@dataclass(frozen=True, kw_only=True, slots=True)
class PollRequest:
    instances: Sequence[Instance]
    every: float
    """In seconds."""
    is_all_recent: bool
    """The current replicas are too young to have calls that no longer matter."""
    is_news: Callable[[Calls], bool]
    """Asked of the current replicas' calls after each reading."""


@dataclass(slots=True)
class _Followed:
    interest: PollRequest
    due: float
    accounts: dict[str, ReplicaCalls] = field(default_factory=dict)
    is_being_read: bool = False

    def calls(self, instances: Sequence[Instance]) -> Calls:
        return calls_of(
            (each, self.accounts.get(each.name) or ReplicaCalls()) for each in instances
        )


class CallWatcher:
    """Any thread may call it, and no call waits for the network."""

    def __init__(self, on_news: Callable[[Key], None]) -> None:
        self._on_news = on_news
        self._lock = threading.Lock()
        self._followed: dict[Key, _Followed] = {}
        self._paces: Counter[float] = Counter()
        self._stopped = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run()), name="call-reports", daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def calls(self, key: Key, instances: Sequence[Instance]) -> Calls:
        with self._lock:
            if followed := self._followed.get(key):
                return followed.calls(instances)
        return calls_of((instance, ReplicaCalls()) for instance in instances)

    def follow(self, key: Key, interest: PollRequest) -> None:
        names = {instance.name for instance in interest.instances if instance.address}
        if not names:
            self.forget(key)
            return
        with self._lock:
            followed = self._followed.get(key)
            if followed:
                self._paces[followed.interest.every] -= 1
            self._paces[interest.every] += 1
            # After a change of leader all Functions arrive at once, and are spread out here.
            due = time.monotonic() + self._pause(interest) * random.random()  # noqa: S311
            if followed is None:
                self._followed[key] = _Followed(interest, due)
                return
            if interest.every < followed.interest.every:
                followed.due = min(followed.due, due)
            followed.interest = interest
            for gone in followed.accounts.keys() - names:
                del followed.accounts[gone]

    def forget(self, key: Key) -> None:
        with self._lock:
            if followed := self._followed.pop(key, None):
                self._paces[followed.interest.every] -= 1

    def _pause(self, interest: PollRequest) -> float:
        crowded = self._paces[interest.every] / FUNCTIONS_A_SECOND
        return min(max(interest.every, crowded), SLOWEST_SECONDS)

    async def _run(self) -> None:
        # A kept connection would hold one of a server's workers.
        connector = aiohttp.TCPConnector(limit=0, force_close=True)
        places = asyncio.Semaphore(_AT_ONCE)
        async with (
            aiohttp.ClientSession(
                connector=connector, cookie_jar=aiohttp.DummyCookieJar(), auto_decompress=False
            ) as session,
            asyncio.TaskGroup() as readings,
        ):
            while not self._stopped.is_set():
                for key, followed in self._take_due():
                    readings.create_task(self._read(session, places, key, followed))
                await asyncio.sleep(TICK_SECONDS)

    def _take_due(self) -> list[tuple[Key, _Followed]]:
        now = time.monotonic()
        with self._lock:
            due = [
                (key, followed)
                for key, followed in self._followed.items()
                if followed.due <= now and not followed.is_being_read
            ]
            for _, followed in due:
                followed.due, followed.is_being_read = now + self._pause(followed.interest), True
        return due

    async def _read(
        self,
        session: aiohttp.ClientSession,
        places: asyncio.Semaphore,
        key: Key,
        followed: _Followed,
    ) -> None:
        async def read_one(instance: Instance, host: str, port: int) -> None:
            async with places:
                asked_at, answer = time.time(), await _ask(session, host, port)
            with self._lock:
                account = followed.accounts.setdefault(instance.name, ReplicaCalls())
                if isinstance(answer, str):
                    account.silence = f"{instance.name} {answer}"
                else:
                    is_all_recent = instance.is_current and followed.interest.is_all_recent
                    account.note(answer, asked_at, is_all_recent=is_all_recent)

        try:
            running = (each for each in followed.interest.instances if each.started_at)
            await asyncio.gather(*(read_one(it, *it.address) for it in running if it.address))
            with self._lock:
                interest = followed.interest
                calls = followed.calls([each for each in interest.instances if each.is_current])
            if interest.is_news(calls):
                self._on_news(key)
        except Exception:
            log.exception("reading call reports failed", **key._asdict())
        finally:
            followed.is_being_read = False


async def _ask(session: aiohttp.ClientSession, host: str, port: int) -> CallReport | str:
    """The report, or why there is none. What answers is a tenant's code, and is never quoted."""
    url = URL.build(scheme="http", host=host, port=port, path="/metrics", query="report=calls")
    try:
        async with (
            asyncio.timeout(_ANSWER_SECONDS),
            session.get(url, allow_redirects=False) as reply,
        ):
            try:
                await reply.content.readexactly(_MOST_BYTES)
            except asyncio.IncompleteReadError as whole:
                with suppress(ValueError):
                    return CallReport.model_validate_json(whole.partial)
            return f"answers {reply.status} with something else"
    except TimeoutError:
        return f"does not answer on port {port}"
    except (aiohttp.ClientError, OSError):
        return f"refuses or drops the connection to port {port}"
