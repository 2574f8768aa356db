"""One partition's messages, as one call after another."""

import asyncio
from collections import Counter
from contextlib import aclosing
from dataclasses import dataclass, field

from aiokafka import AIOKafkaConsumer, TopicPartition, errors
from structlog.typing import FilteringBoundLogger

from reconciler.api.function.triggers import KafkaSource
from reconciler.api.reasons import Reason
from reconciler.engine import Problem
from reconciler.triggers.caller import FunctionCaller
from reconciler.triggers.cloud_event import Message, dead_letter_headers, headers_for
from reconciler.triggers.kafka.dead_letters import DeadLetters
from reconciler.triggers.retrying import Attempts, CallResult, Outcome, Timings

_MESSAGES_AT_ONCE = 500
_WAIT_MS = 2000
_MAX_EMPTY_FETCHES = 30


@dataclass(frozen=True, kw_only=True)
class TriggerContext:
    """What a trigger's partitions share, and what outlasts its connections."""

    source: KafkaSource
    group: str
    former_group: str | None = None
    sequence: str
    """With a partition's number, names the calls that must not overlap."""
    event_source: str
    prints_dead_letters: bool
    caller: FunctionCaller
    timings: Timings
    log: FilteringBoundLogger
    counts: Counter[str] = field(default_factory=Counter)


class PartitionWorker:
    def __init__(
        self,
        context: TriggerContext,
        client: AIOKafkaConsumer,
        dead_letters: DeadLetters | None,
        partition: TopicPartition,
        offset: int,
    ) -> None:
        self._context = context
        self._client = client
        self._dead_letters = dead_letters
        self._log = context.log.bind(partition=partition.partition)
        self._connection = context.caller.connection(f"{context.sequence}/{partition.partition}")
        self.partition = partition
        self.next_offset = offset
        """Every message before it is handled or among the dead letters."""
        self.committed = offset
        self.end = offset
        self.why_waiting: str | None = None
        self._is_busy = False
        self._is_stopping = False
        client.seek(partition, offset)
        self.task = asyncio.create_task(self._run())

    @property
    def lag(self) -> int:
        return max(self.end - self.next_offset, 0)

    def stop(self) -> None:
        """The task ends after the call in flight, if there is one."""
        self._is_stopping = True
        if not self._is_busy:
            self.task.cancel()

    async def _run(self) -> None:
        async with aclosing(self._connection):
            await self._consume()

    async def _consume(self) -> None:
        empty_fetches = 0
        while not self._is_stopping:
            try:
                fetched = await self._client.getmany(
                    self.partition, timeout_ms=_WAIT_MS, max_records=_MESSAGES_AT_ONCE
                )
            except errors.OffsetOutOfRangeError:
                await self._skip_to_earliest()
                continue
            # The client only logs most failures of a fetch.
            if (
                empty_fetches := empty_fetches + 1 if self.lag and not fetched else 0
            ) > _MAX_EMPTY_FETCHES:
                cause = f"partition {self.partition.partition} has messages that cannot be fetched"
                raise Problem(Reason.CONSUMER_FAILED, f"{cause}; see the broker's log")
            # Transactions leave offsets that hold no message, and would otherwise count as lag.
            end = await self._client.position(self.partition)
            for message in fetched.get(self.partition, ()):
                if self._is_stopping or not await self._deliver(message):
                    return
                self.next_offset, self.why_waiting = message.offset + 1, None
            self.next_offset = end

    async def _skip_to_earliest(self) -> None:
        """The broker has deleted what was next, or the topic was made anew."""
        first = (await self._client.beginning_offsets([self.partition]))[self.partition]
        self._log.warning("the next offset is gone", offset=self.next_offset, continuing_at=first)
        self._context.counts["expired"] += max(first - self.next_offset, 0)
        self._client.seek(self.partition, first)
        self.next_offset = first

    async def _deliver(self, message: Message) -> bool:
        """False if told to stop first."""
        context, caller = self._context, self._context.caller
        headers = headers_for(message, context.event_source)
        attempts = Attempts(context.source.retries, context.timings)
        while True:
            self._is_busy, was_in_doubt = True, caller.is_in_doubt
            try:
                result = await self._connection.call(headers, message.value)
                if result.outcome is Outcome.HANDLED:
                    context.counts["delivered"] += 1
                    return True
                pause = await self._after_failure(
                    message, result, attempts, is_excused=was_in_doubt or caller.is_in_doubt
                )
            finally:
                self._is_busy = False
            if pause is None:
                return True
            if self._is_stopping:
                return False
            await caller.pause(pause)

    async def _after_failure(
        self, message: Message, result: CallResult, attempts: Attempts, *, is_excused: bool
    ) -> float | None:
        """How long to wait before the next call. None once the message is a dead letter."""
        step = attempts.after(result, is_excused=is_excused)
        if result.outcome is not Outcome.NOT_TAKEN:
            self._context.counts["failed_calls"] += 1
            self._log.warning("call failed", offset=message.offset, cause=result.cause)
        if result.outcome is Outcome.NOT_TAKEN and self._connection.may_be_busy:
            remedy = "a call that timed out may still be running; if it hangs, use gitfn restart"
        elif result.outcome is Outcome.NOT_TAKEN:
            remedy = "it goes on once the Function serves"
        elif self._dead_letters is None:
            remedy = "fix the handler, or set deadLetterTopic"
        elif not step.gives_up:
            remedy = "no retries are used up while a new revision rolls out or is on probation"
        else:
            headers = dead_letter_headers(message, result.cause, result.reply, attempts.failed)
            try:
                place = await self._dead_letters.write(message.key, message.value, headers)
            except Problem as problem:
                remedy = f"it cannot be given up, since {problem.message}"
            else:
                self._context.counts["dead_lettered"] += 1
                self._log.warning("message given up", offset=message.offset, now_at=place)
                return None
        if step.is_stuck:
            self.why_waiting = f"waits at offset {message.offset}: {result.cause}; {remedy}"
        return step.pause
