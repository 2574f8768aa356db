"""A work queue that shares its workers fairly among hosts."""

import threading
from collections import Counter
from collections.abc import Hashable
from enum import IntEnum
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Priority(IntEnum):
    """Lower goes first. Retries cannot crowd out the rest, because they get half of the workers."""

    WOKEN = 0
    RETRY = 1
    ROUTINE = 2


class HostQueue(Generic[T]):
    """Hosts take turns, each within its share of the workers. An item never runs twice at once."""

    def __init__(self, workers: int, workers_per_host: int) -> None:
        self._per_host = workers_per_host
        self._max_retries = max(workers // 2, 1)
        self._max_retries_per_host = max(workers_per_host // 2, 1)
        self._lock = threading.RLock()
        self._idle: list[threading.Condition] = []
        self._by_priority: dict[Priority, dict[Hashable, dict[T, None]]] = {
            priority: {} for priority in Priority
        }
        self._waiting: dict[T, Priority] = {}
        self._running: dict[T, tuple[Hashable, Priority]] = {}
        self._again: dict[T, Priority] = {}
        self._closed = False

    def __len__(self) -> int:
        return len(self._waiting)

    def holds(self, item: T) -> bool:
        with self._lock:
            return item in self._waiting or item in self._running

    def is_running(self, item: T) -> bool:
        return item in self._running

    def add(self, item: T, host: Hashable, priority: Priority) -> None:
        """An item that is running now runs once more: it may have looked too early."""
        with self._lock:
            if item in self._running:
                self._again[item] = min(priority, self._again.get(item, priority))
                return
            if (current := self._waiting.get(item)) is not None:
                if current <= priority:
                    return
                self._unlist(item, host)
            self._waiting[item] = priority
            self._by_priority[priority].setdefault(host, {})[item] = None
            self._wake_one()

    def take(self) -> T | None:
        """Wait for an item. None once the queue is closed."""
        with self._lock:
            while not self._closed:
                if found := self._next():
                    item, host, priority = found
                    self._unlist(item, host)
                    self._running[item] = host, priority
                    if self._waiting:
                        self._wake_one()
                    return item
                self._idle.append(turn := threading.Condition(self._lock))
                turn.wait()
            return None

    def done(self, item: T) -> None:
        """The worker goes on to `take`, so nobody else need be told of the free place."""
        with self._lock:
            host, _ = self._running.pop(item)
            if (priority := self._again.pop(item, None)) is not None:
                self.add(item, host, priority)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._wake_one()

    def _wake_one(self) -> None:
        """The one that worked last, whose memory is still in the processor's cache."""
        if self._idle:
            self._idle.pop().notify()

    def _next(self) -> tuple[T, Hashable, Priority] | None:
        if not self._waiting:
            return None
        busy = Counter(host for host, _ in self._running.values())
        retrying = Counter(
            host for host, priority in self._running.values() if priority is Priority.RETRY
        )
        for priority, hosts in self._by_priority.items():
            if priority is Priority.RETRY and retrying.total() >= self._max_retries:
                continue
            for host, items in hosts.items():
                is_at_limit = (
                    priority is Priority.RETRY and retrying[host] >= self._max_retries_per_host
                )
                if busy[host] < self._per_host and not is_at_limit:
                    return next(iter(items)), host, priority
        return None

    def _unlist(self, item: T, host: Hashable) -> None:
        hosts = self._by_priority[self._waiting.pop(item)]
        items = hosts.pop(host)
        del items[item]
        if items:
            hosts[host] = items  # to the back of the line
