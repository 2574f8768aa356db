"""Keeps one trigger in its group, whatever the brokers do, and knows how that is going."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from aiokafka import errors

from auth import CredentialError
from reconciler.api.function.triggers import TriggerStatus
from reconciler.api.reasons import Reason
from reconciler.engine import Problem
from reconciler.engine.timestamps import stamp
from reconciler.triggers.kafka.brokers import check_topics, problem_of
from reconciler.triggers.kafka.group_member import GroupMember
from reconciler.triggers.kafka.partition import TriggerContext
from reconciler.triggers.kafka_login import Login
from reconciler.triggers.protocol import MessageCounts, TriggerReport

_EXPECTED = (Problem, CredentialError, errors.KafkaError, TimeoutError)


class TriggerConsumer:
    def __init__(
        self, name: str, context: TriggerContext, login: Callable[[], Login], since: datetime | None
    ) -> None:
        """`login` is asked for each new connection, so that a changed Secret takes effect.

        A group that has no offsets begins at `since`, or without that at the earliest message.
        """
        self._name = name
        self._context = context
        self._login = login
        self._member: GroupMember | None = None
        self._problem: Problem | None = None
        self._has_begun = False
        self._since = since
        self._failures = 0

    async def run(self) -> None:
        """Until it is cancelled, and then for as long as calls are in flight."""
        timings = self._context.timings
        while True:
            try:
                await self._consume()
            except Exception as error:
                self._note(error)
                if not isinstance(error, _EXPECTED):
                    self._context.log.exception("the consumer failed")
            finally:
                if self._member:
                    await self._member.leave()
                    self._member = None
            self._failures += 1
            await asyncio.sleep(timings.pause(self._failures, timings.broker_answer))

    def report(self) -> TriggerReport:
        ready, reason, message = self._state()
        member = self._member
        return TriggerReport(
            status=TriggerStatus(name=self._name, ready=ready, reason=reason, message=message),
            lag=member.lag if member and self._has_begun else None,
            counts=MessageCounts(**self._context.counts),
        )

    def _state(self) -> tuple[Literal["True", "False", "Unknown"], str, str]:
        topic, group = self._context.source.topic, self._context.group
        for worker in self._member.workers if self._member else ():
            if worker.why_waiting:
                message = f"partition {worker.partition.partition} {worker.why_waiting}"
                return "False", Reason.PARTITION_WAITING, message
        if self._problem:
            return "False", self._problem.reason, self._problem.message
        if not self._has_begun:
            return "Unknown", Reason.CONNECTING, f"joining the group {group}"
        message = f"consuming the topic {topic} in the group {group}"
        if self._since and self._context.counts["left_out"]:
            message += f", without its messages from before {stamp(self._since.timestamp())}"
        if self._context.counts["expired"]:
            lost = "the broker has deleted messages before they were read"
            return "True", Reason.MESSAGES_EXPIRED, f"{message}, but {lost}"
        return "True", Reason.CONSUMING, message

    async def _consume(self) -> None:
        login = self._login()
        dead_letter_problem = await self._check_topics(login)
        self._member = member = GroupMember(self._context, login, self._since)
        await member.join()
        while True:
            await asyncio.sleep(self._context.timings.tick)
            member.raise_failures()
            try:
                await member.commit_and_measure()
            except (TimeoutError, errors.UnknownTopicOrPartitionError) as error:
                # If the cluster answers, one leader is away, and the other partitions go on.
                await self._check_topics(login)
                self._note(error)
                continue
            if member.has_workers:
                member.raise_failures()
                dead_letter_problem = dead_letter_problem and await self._check_topics(login)
                self._has_begun, self._failures = True, 0
                self._note(dead_letter_problem)

    async def _check_topics(self, login: Login) -> Problem | None:
        """Raises what rules out consuming, and returns what is wrong with the dead letters."""
        source = self._context.source
        problems = await check_topics(source, login, self._context.timings.broker_answer)
        if problem := problems.pop(source.topic, None):
            if problem.reason == Reason.TOPIC_NOT_FOUND:
                self._since = None  # all that it will hold is newer than the trigger
            raise problem
        return next(iter(problems.values()), None)

    def _note(self, error: Exception | None) -> None:
        problem = problem_of(error, self._context.group) if error else None
        if str(problem) != str(self._problem):
            self._context.log.info(problem.message if problem else "consuming again")
        self._problem = problem
