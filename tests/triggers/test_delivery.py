"""What becomes of a message, on both stand-in brokers where the broker has a part in it."""

import time

import pytest
from aiohttp import web

from reconciler.engine.platform import ConsumerHint
from reconciler.engine.timestamps import stamp
from reconciler.triggers import caller
from tests.triggers.conftest import QUICK
from tests.waiting import eventually

EARLIEST = {"startAt": "earliest"}


def failing(*bodies, status=500):
    return lambda call: status if call.body in bodies else 200


def commits(broker, consumer, topic, offsets):
    def holds():
        assert broker.committed(consumer.group, topic) == offsets
        return True

    eventually(holds, every=0.2)


def test_a_message_becomes_a_cloud_event_and_is_committed(broker, consume, handler):
    topic = broker.new_topic()
    broker.send(topic, b"old", partition=2)
    consumer = consume(broker, topic)
    consumer.says("Consuming", f"the topic {topic} in the group {consumer.group}")
    headers = [("Trace-Id", b"a b"), ("tag", b"x,1"), ("tag", b"\xff\r\n")]
    fields = {"key": "größe 7", "headers": headers, "timestamp": 1_700_000_000_123}
    broker.send(topic, b'{"count": 2}', partition=2, **fields)

    commits(broker, consumer, topic, [0, 0, 2, 0])

    (call,) = handler.calls
    assert call.body == b'{"count": 2}'
    assert {name: value for name, value in call.headers.items() if name[:3] == "ce-"} == {
        "ce-specversion": "1.0",
        "ce-type": "dev.gitfn.kafka.message",
        "ce-source": f"/namespaces/shop/functions/orders/triggers/new#{topic}",
        "ce-id": "partition:2/offset:1",
        "ce-time": "2023-11-14T22:13:20.123Z",
        "ce-topic": topic,
        "ce-partition": "2",
        "ce-offset": "1",
        "ce-key": "gr%C3%B6%C3%9Fe%207",
        "ce-kafkaheadertraceid": "a%20b",
        "ce-kafkaheadertag": "x%2C1,%FF%0D%0A",
    }
    assert call.headers["content-type"] == "application/json"
    assert consumer.report().lag == 0


@pytest.mark.parametrize("is_known", [True, False])
def test_a_group_without_offsets_skips_nothing_since_its_trigger_was_added(
    noida, consume, handler, is_known
):
    topic, added_at = noida.new_topic(), int(time.time()) - 3600
    noida.send(topic, b"older", timestamp=added_at * 1000 - 1)
    noida.send(topic, b"waiting", timestamp=added_at * 1000)

    consumer = consume(noida, topic, plan={"since": {"new": added_at} if is_known else {}})

    commits(noida, consumer, topic, [2, 0, 0, 0])
    assert handler.bodies == ([b"waiting"] if is_known else [b"older", b"waiting"])
    message = consumer.says("Consuming").message
    assert message.endswith(f"without its messages from before {stamp(added_at)}") is is_known


def test_a_new_group_takes_over_what_a_former_one_left_unread(noida, consume, handler):
    topic = noida.new_topic()
    noida.send(topic, b"read")
    former = consume(noida, topic, startAt="earliest")
    commits(noida, former, topic, [1, 0, 0, 0])
    former.stop()
    noida.send(topic, b"waiting")
    plan = {"formerGroups": {"new": former.group}}

    renamed = consume(noida, topic, plan=plan)

    commits(noida, renamed, topic, [2, 0, 0, 0])
    assert renamed.group != former.group
    assert handler.bodies == [b"read", b"waiting"]


def test_after_a_timeout_a_partition_stays_with_the_replica_that_runs_its_call(
    noida, consume, handler, monkeypatch
):
    monkeypatch.setattr(caller, "_RENEW_SECONDS", -1)
    topic, busy = noida.new_topic(), {"status": 503, "headers": {"Retry-After": "0"}}
    noida.send(topic, b"slow", b"next")
    handler.answer = lambda call: 408 if len(handler.calls) == 1 else web.Response(**busy)
    consumer = consume(noida, topic, retries=1, **EARLIEST)

    consumer.says("PartitionWaiting", "a call that timed out may still be running")
    handler.answer = failing()
    handler.gets(b"next")
    noida.send(topic, b"beside", partition=1)
    handler.gets(b"beside")

    *slow, following, beside = handler.calls
    assert len({call.port for call in slow}) == 1
    assert following.port != slow[0].port
    sequences = {call.headers["gitfn-sequence"] for call in (*slow, following)}
    assert len(sequences) == 1
    assert beside.headers["gitfn-sequence"] not in sequences
    assert consumer.report().counts.failed_calls == 1


def test_a_failing_message_holds_up_its_partition_and_no_other(broker, consume, handler):
    topic = broker.new_topic()
    broker.send(topic, b"before", b"poison", b"after")
    handler.answer = failing(b"poison")
    consumer = consume(broker, topic, retries=1, **EARLIEST)

    status = consumer.says("PartitionWaiting")
    broker.send(topic, b"beside", partition=1)
    commits(broker, consumer, topic, [1, 1, 0, 0])

    assert status.ready == "False"
    assert status.message == (
        "partition 0 waits at offset 1: the Function answered 500; "
        "fix the handler, or set deadLetterTopic"
    )
    assert b"after" not in handler.bodies
    eventually(lambda: consumer.report().lag == 2)
    handler.answer = failing()
    commits(broker, consumer, topic, [3, 1, 0, 0])
    consumer.says("Consuming")


def test_after_its_retries_a_message_is_a_dead_letter_with_its_cause(broker, consume, handler):
    topic, dead = broker.new_topic(), broker.new_topic()
    broker.send(topic, b"poison", key=b"7", headers=[("tag", b"x"), ("gitfn-calls", b"9")])
    broker.send(topic, b"after")
    refusal = {"status": 422, "text": "no such item" + "." * 5000}
    handler.answer = lambda call: web.Response(**refusal) if call.body == b"poison" else 204
    consumer = consume(broker, topic, retries=2, deadLetterTopic=dead, **EARLIEST)

    (letter,) = broker.read(dead, 1)
    commits(broker, consumer, topic, [2, 0, 0, 0])

    assert handler.bodies == [b"poison"] * 3 + [b"after"]
    assert (letter.key(), letter.value()) == (b"7", b"poison")
    assert letter.headers() == [
        ("tag", b"x"),
        ("gitfn-topic", topic.encode()),
        ("gitfn-partition", b"0"),
        ("gitfn-offset", b"0"),
        ("gitfn-cause", b"the Function answered 422"),
        ("gitfn-reply", refusal["text"][:1024].encode()),
        ("gitfn-calls", b"3"),
    ]
    counts = {"delivered": 1, "deadLettered": 1, "expired": 0, "failedCalls": 3}
    assert consumer.report().counts.to_json() == counts


def test_a_message_stays_while_the_dead_letter_topic_is_missing(noida, consume, handler):
    topic = noida.new_topic()
    dead = f"{topic}-dead"
    handler.answer = failing(b"poison")
    consumer = consume(noida, topic, retries=0, deadLetterTopic=dead, **EARLIEST)
    consumer.says("TopicNotFound", f"the topic {dead} does not exist")
    noida.send(topic, b"fine", b"poison")

    consumer.says("PartitionWaiting", f"it cannot be given up, since the topic {dead} does not")
    commits(noida, consumer, topic, [1, 0, 0, 0])
    noida.new_topic(dead)

    assert [letter.value() for letter in noida.read(dead, 1)] == [b"poison"]
    commits(noida, consumer, topic, [2, 0, 0, 0])
    consumer.says("Consuming")


@pytest.mark.parametrize("absence", ["stopped", "asleep", "rolling"])
def test_a_function_that_is_away_uses_up_no_retries(noida, consume, handler, absence):
    topic, dead = noida.new_topic(), noida.new_topic()
    consumer = consume(noida, topic, retries=0, deadLetterTopic=dead, **EARLIEST)
    if absence == "stopped":
        handler.server.stop(0)
    elif absence == "asleep":
        handler.answer = lambda call: web.Response(status=503, headers={"Retry-After": "1"})
    else:
        consumer.report(ConsumerHint(is_in_doubt=True))
        handler.answer = failing(b"order")
    noida.send(topic, b"order")

    consumer.says("PartitionWaiting")
    handler.answer = failing()
    if absence == "stopped":
        handler.listen(handler.server.port)

    commits(noida, consumer, topic, [1, 0, 0, 0])
    counts = consumer.report().counts
    assert (counts.delivered, counts.dead_lettered) == (1, 0)


def test_new_replicas_end_a_pause_and_a_message_that_kills_each_is_given_up(
    noida, consume, handler
):
    topic, dead = noida.new_topic(), noida.new_topic()
    noida.send(topic, b"poison")
    handler.answer = failing(b"poison", status="drop")
    timings = QUICK._replace(first_pause=3600, longest_pause=3600)
    consumer = consume(noida, topic, timings=timings, retries=0, deadLetterTopic=dead, **EARLIEST)
    handler.gets(b"poison")

    eventually(
        lambda: consumer.report(ConsumerHint(replicas=str(time.time()))).counts.dead_lettered
    )

    assert handler.bodies == [b"poison"] * 2
    cause = dict(noida.read(dead, 1)[0].headers())["gitfn-cause"]
    assert cause == b"the Function closed the connection in mid-call"


def test_a_call_that_outlasts_the_groups_session_is_made_once(broker, consume, handler):
    topic, timings = (
        broker.new_topic(),
        QUICK._replace(group_session=6),
    )  # the least that Kafka allows
    broker.send(topic, b"slow", b"next")
    for partition in (1, 2, 3):
        broker.send(topic, b"other", partition=partition)
    handler.answer = lambda call: None
    consumer = consume(broker, topic, timings=timings, **EARLIEST)
    handler.gets(b"slow")
    handler.gets(b"other", 3)
    until = time.monotonic() + 1.5 * timings.group_session
    handler.answer = lambda call: 200 if time.monotonic() > until else None

    commits(broker, consumer, topic, [2, 1, 1, 1])

    assert sorted(handler.bodies) == [b"next", b"other", b"other", b"other", b"slow"]


def test_a_stop_lets_the_call_in_flight_end_and_the_next_consumer_goes_on(noida, consume, handler):
    topic = noida.new_topic()
    first = consume(noida, topic)
    first.says("Consuming")
    handler.answer = lambda call: None
    noida.send(topic, b"in flight")
    handler.gets(b"in flight")
    first.stop(wait=False)
    handler.answer = failing()
    first.stop()
    noida.send(topic, b"meanwhile", partition=3)

    consume(noida, topic, group=first.group)

    commits(noida, first, topic, [1, 0, 0, 1])
    assert handler.bodies == [b"in flight", b"meanwhile"]


def test_a_second_member_takes_partitions_and_repeats_nothing(noida, consume, handler):
    topic = noida.new_topic()
    first = consume(noida, topic)
    first.says("Consuming")
    for partition in range(4):
        noida.send(topic, b"before", partition=partition)
    handler.gets(b"before", 4)

    second = consume(noida, topic, group=first.group)
    second.says("Consuming")
    for partition in range(4):
        noida.send(topic, b"after", partition=partition)

    commits(noida, first, topic, [2] * 4)
    assert [each.report().counts.delivered for each in (first, second)] == [6, 2]


def test_messages_that_the_broker_deleted_unread_are_told_of(noida, consume, handler):
    topic = noida.new_topic()
    first = consume(noida, topic)
    first.says("Consuming")
    first.stop()
    for value in (b"lost", b"lost", b"kept"):
        noida.send(topic, value)
    noida.delete_before(topic, 2)

    consumer = consume(noida, topic, group=first.group)

    consumer.says("MessagesExpired", "the broker has deleted messages before they were read")
    handler.gets(b"kept")
    assert (handler.bodies, consumer.report().counts.expired) == ([b"kept"], 2)


def test_every_codec_a_tombstone_and_a_large_message_arrive(broker, consume, handler):
    from confluent_kafka import Producer

    topic, codecs = broker.new_topic(), [b"gzip", b"snappy", b"lz4", b"zstd"]
    for codec in codecs:
        settings = {"bootstrap.servers": broker.address, "compression.type": codec.decode()}
        producer = Producer(settings)
        producer.produce(topic, codec * 100, partition=0)
        assert producer.flush(60) == 0
    broker.send(topic, None, key=b"gone")
    broker.send(topic, b"\xff" * 900_000)

    consume(broker, topic, **EARLIEST)

    handler.gets(b"\xff" * 900_000)
    assert handler.bodies[:-1] == [*(codec * 100 for codec in codecs), b""]
    assert handler.calls[-2].headers["ce-tombstone"] == "true"


def test_an_aborted_transaction_is_neither_delivered_nor_lag(noida, consume, handler):
    from confluent_kafka import Producer

    topic = noida.new_topic()
    producer = Producer({"bootstrap.servers": noida.address, "transactional.id": topic})
    producer.init_transactions(60)
    for value, end in [
        (b"committed", producer.commit_transaction),
        (b"aborted", producer.abort_transaction),
    ]:
        producer.begin_transaction()
        producer.produce(topic, value, partition=0)
        producer.flush(60)
        end(60)

    consumer = consume(noida, topic, **EARLIEST)

    eventually(lambda: consumer.report().lag == 0)
    assert handler.bodies == [b"committed"]
