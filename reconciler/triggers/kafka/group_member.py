"""A membership of the consumer group: its partitions' workers, their offsets and their lag."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition, errors

from reconciler.triggers.kafka.brokers import client_settings
from reconciler.triggers.kafka.dead_letters import DeadLetters, LoggedDeadLetters
from reconciler.triggers.kafka.partition import PartitionWorker, TriggerContext
from reconciler.triggers.kafka.producing import TopicWriter
from reconciler.triggers.kafka_login import Login

_JOIN_SECONDS = 60
_PARTITION_FETCH_BYTES = 256 * 1024
_FETCH_BYTES = 8 * 2**20
_NEW_PARTITIONS_MS = 30_000
# The client leaves its group when it is not asked for messages for so long. A partition that
# waits for a slow call or for a fix is no such fault.
_NEVER_MS = 2**31 - 1


class GroupMember(ConsumerRebalanceListener):  # type: ignore[misc]  # aiokafka ships no types
    def __init__(self, context: TriggerContext, login: Login, since: datetime | None) -> None:
        source, timings = context.source, context.timings
        self._context = context
        self._since = since
        self._login = login
        # No group.instance.id: a static member that returns with another topic is not given it.
        self._client = AIOKafkaConsumer(
            **client_settings(source, login),
            group_id=context.group,
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            max_partition_fetch_bytes=_PARTITION_FETCH_BYTES,
            fetch_max_bytes=_FETCH_BYTES,
            metadata_max_age_ms=_NEW_PARTITIONS_MS,
            max_poll_interval_ms=_NEVER_MS,
            session_timeout_ms=int(timings.group_session * 1000),
            heartbeat_interval_ms=int(timings.group_session * 200),
            rebalance_timeout_ms=int((timings.last_call + timings.broker_answer) * 1000),
        )
        self._dead_letters: DeadLetters | None = None
        if context.prints_dead_letters:
            self._dead_letters = LoggedDeadLetters(context.log)
        elif source.dead_letter_topic:
            topic, seconds = source.dead_letter_topic, timings.broker_answer
            self._dead_letters = TopicWriter(source, topic, login, seconds)
        self._starting: asyncio.Task[None] | None = None
        self._is_leaving = False
        self.workers: list[PartitionWorker] = []

    @property
    def has_workers(self) -> bool:
        return self._starting is not None and self._starting.done()

    @property
    def lag(self) -> int:
        return sum(worker.lag for worker in self.workers)

    async def join(self) -> None:
        self._client.subscribe([self._context.source.topic], listener=self)
        async with asyncio.timeout(_JOIN_SECONDS):
            await self._client.start()

    def raise_failures(self) -> None:
        """What has ended a worker. None of them goes on past a message that it cannot read."""
        for task in (self._starting, *(worker.task for worker in self.workers)):
            if task and task.done() and not task.cancelled():
                task.result()

    async def commit_and_measure(self) -> None:
        """Commit and measure. Raises TimeoutError while a broker does not answer."""
        async with asyncio.timeout(self._context.timings.broker_answer):
            await self._commit(self.workers)
            ends = await self._client.end_offsets(self._partitions_of(self._context.source.topic))
        for worker in self.workers:
            worker.end = ends.get(worker.partition, worker.end)

    async def leave(self) -> None:
        self._is_leaving = True
        await self.on_partitions_revoked(())
        if self._dead_letters:
            await self._dead_letters.close()
        # While a broker is down, `stop` may end as if cancelled, with its connections still open.
        await asyncio.gather(self._client.stop(), return_exceptions=True)
        await self._client._client.close()

    def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        if not self._is_leaving:
            self._starting = asyncio.create_task(self._start_workers(sorted(assigned)))

    async def on_partitions_revoked(self, _: Collection[TopicPartition]) -> None:
        """Calls in flight end first, so that the next owner neither repeats nor overtakes them."""
        if self._starting:
            self._starting.cancel()
        workers, self._starting, timings = self.workers, None, self._context.timings
        for worker in workers:
            worker.stop()
        if tasks := [worker.task for worker in workers]:
            await asyncio.wait(tasks, timeout=timings.last_call)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        self.workers = []
        with suppress(TimeoutError, errors.KafkaError):
            async with asyncio.timeout(timings.broker_answer):
                await self._commit(workers)

    async def _start_workers(self, assigned: list[TopicPartition]) -> None:
        offsets = await self._first_offsets(assigned)
        self.workers = [
            PartitionWorker(self._context, self._client, self._dead_letters, each, offsets[each])
            for each in assigned
        ]

    async def _first_offsets(self, assigned: list[TopicPartition]) -> dict[TopicPartition, int]:
        every = sorted({*assigned, *self._partitions_of(self._context.source.topic)})
        committed = await asyncio.gather(*map(self._client.committed, every))
        offsets = {it: at for it, at in zip(every, committed, strict=True) if at is not None}
        if new := [partition for partition in assigned if partition not in offsets]:
            starts = await self._client.beginning_offsets(new)
            # A partition that is younger than the group holds no old messages.
            if self._since and not offsets:
                earliest, starts = starts, await self._offsets_since(self._since, new)
                for each, offset in (await self._former_offsets(new)).items():
                    starts[each] = min(starts[each], max(offset, earliest[each]))
                if count := sum(starts[each] - earliest[each] for each in new):
                    self._context.counts["left_out"] += count
                    self._context.log.info(
                        "leaving out messages from before the trigger", count=count
                    )
            # From now on, a message's timestamp must not decide whether it is read.
            await self._client.commit(starts)
            offsets |= starts
        return offsets

    async def _offsets_since(
        self, since: datetime, partitions: list[TopicPartition]
    ) -> dict[TopicPartition, int]:
        # The ends first, or a message that arrives between the two questions would be skipped.
        ends = await self._client.end_offsets(partitions)
        milliseconds = round(since.timestamp() * 1000)
        found = await self._client.offsets_for_times(dict.fromkeys(partitions, milliseconds))
        return {it: min(found[it].offset, end) if found[it] else end for it, end in ends.items()}

    async def _former_offsets(self, partitions: list[TopicPartition]) -> dict[TopicPartition, int]:
        """Where the former group stopped. Asking does not join that group."""
        if (group := self._context.former_group) is None:
            return {}
        settings = client_settings(self._context.source, self._login)
        # Most triggers have no such group, and so the brokers' ACLs need not grant it.
        with suppress(errors.GroupAuthorizationFailedError):
            async with (
                asyncio.timeout(_JOIN_SECONDS),
                AIOKafkaConsumer(**settings, group_id=group, enable_auto_commit=False) as client,
            ):
                found = await asyncio.gather(*map(client.committed, partitions))
                return {it: at for it, at in zip(partitions, found, strict=True) if at is not None}
        return {}

    async def _commit(self, workers: list[PartitionWorker]) -> None:
        due = {it: it.next_offset for it in workers if it.next_offset != it.committed}
        if not due:
            return
        # While the group rebalances. Whoever gets the partitions repeats these messages.
        with suppress(errors.CommitFailedError, errors.IllegalStateError):
            await self._client.commit({worker.partition: at for worker, at in due.items()})
            for worker, offset in due.items():
                worker.committed = offset

    def _partitions_of(self, topic: str) -> list[TopicPartition]:
        numbers = self._client.partitions_for_topic(topic)
        if not numbers:
            raise errors.UnknownTopicOrPartitionError
        return [TopicPartition(topic, number) for number in numbers]
