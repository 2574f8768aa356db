"""Writes to a topic: dead letters, and the messages of `gitfn publish`."""

import asyncio

from aiokafka import AIOKafkaProducer, errors

from reconciler.api.function.triggers import KafkaSource
from reconciler.api.reasons import Reason
from reconciler.engine import Problem
from reconciler.triggers.cloud_event import Headers
from reconciler.triggers.kafka.brokers import check_topics, client_settings
from reconciler.triggers.kafka_login import Login
from reconciler.triggers.protocol import NewMessage
from reconciler.triggers.retrying import Timings

# How large a message may be is for the broker to say.
_ANY_SIZE = 2**30


class TopicWriter:
    """Connects with its first message."""

    def __init__(self, source: KafkaSource, topic: str, login: Login, seconds: float) -> None:
        self._source = source
        self._topic = topic
        self._login = login
        self._seconds = seconds
        self._producer: AIOKafkaProducer | None = None
        self._connecting = asyncio.Lock()

    async def write(
        self, key: bytes | None, value: bytes | None, headers: Headers, partition: int | None = None
    ) -> str:
        """Where the message is, once every replica in sync has it. Raises Problem."""
        try:
            producer = await self._connected()
            if partition is not None and partition not in await producer.partitions_for(
                self._topic
            ):
                message = f"the topic {self._topic} has no partition {partition}"
                raise Problem(Reason.TOPIC_NOT_FOUND, message)
            if key is None and value is None:
                value = b""  # the client wants one of the two
            async with asyncio.timeout(2 * self._seconds):
                place = await producer.send_and_wait(
                    self._topic, value, key, partition, headers=list(headers)
                )
        except errors.TopicAuthorizationFailedError:
            message = f"the user lacks the right Write on the topic {self._topic}"
            raise Problem(Reason.LOGIN_REFUSED, message) from None
        except errors.MessageSizeTooLargeError:
            message = f"the topic {self._topic} takes no message this large"
            raise Problem(Reason.CONSUMER_FAILED, message) from None
        except (errors.KafkaError, TimeoutError) as error:
            message = f"the topic {self._topic} does not take it: {type(error).__name__}"
            raise Problem(Reason.BROKER_UNREACHABLE, message) from None
        return f"topic {self._topic}, partition {place.partition}, offset {place.offset}"

    async def close(self) -> None:
        if self._producer:
            await self._producer.stop()

    async def _connected(self) -> AIOKafkaProducer:
        async with self._connecting:
            if self._producer is None:
                problems = await check_topics(self._source, self._login, self._seconds)
                if self._topic in problems:
                    raise problems[self._topic]
                producer = AIOKafkaProducer(
                    **client_settings(self._source, self._login),
                    acks="all",
                    max_request_size=_ANY_SIZE,
                    request_timeout_ms=int(self._seconds * 1000),
                )
                try:
                    await producer.start()
                except BaseException:
                    await producer.stop()
                    raise
                self._producer = producer
            return self._producer


async def publish(source: KafkaSource, login: Login, new: NewMessage) -> str:
    writer = TopicWriter(source, source.topic, login, Timings().broker_answer)
    try:
        return await writer.write(new.key, new.value, new.headers, new.partition)
    finally:
        await writer.close()
