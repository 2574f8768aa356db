"""The Function, the consumer and the broker's connection each die amid 10,000 messages."""

import itertools
import json

from tests.runtimes.harness import Server
from tests.servers.kafka import PARTITIONS, BrokerProxy
from tests.servers.ports import free_ports
from tests.triggers.consumer_process import ConsumerProcess
from tests.waiting import eventually

EACH = 10_000 // PARTITIONS
# Every partition's call stops at each of these until the test lets it pass, so that each fault
# finds calls in flight. A message is written down only as its call ends.
STOPS = {"function": 400, "consumer": 800, "connection": 1200}
HANDLER = f"""\
import os, pathlib, time

FOLDER = pathlib.Path(os.environ["FOLDER"])
HANDLED = os.open(FOLDER / "handled", os.O_WRONLY | os.O_APPEND | os.O_CREAT)

def main(event, context):
    partition, number = event["data"]["partition"], event["data"]["number"]
    if number in {list(STOPS.values())}:
        (FOLDER / f"reached-{{number}}-{{partition}}").touch()
        while not (FOLDER / f"pass-{{number}}").exists():
            time.sleep(0.02)
    os.write(HANDLED, b"%d %d\\n" % (partition, number))
"""


def test_no_message_is_lost_or_out_of_order(broker, tmp_path):
    topic, dead, (port,) = broker.new_topic(), broker.new_topic(), free_ports(1)
    for partition in range(PARTITIONS):
        values = ({"partition": partition, "number": n, "rest": "." * 400} for n in range(EACH))
        broker.send(topic, *map(json.dumps, values), partition=partition)
    starts = itertools.count()

    def function():
        folder, variables = tmp_path / f"server-{next(starts)}", {"FOLDER": str(tmp_path)}
        return Server("python", folder, {"handler.py": HANDLER}, FUNC_PORT=str(port), **variables)

    def handled():
        lines = [line.split() for line in (tmp_path / "handled").read_text().splitlines()]
        return [[int(n) for p, n in lines if int(p) == each] for each in range(PARTITIONS)]

    def reach(stop):
        pattern = f"reached-{STOPS[stop]}-*"
        eventually(lambda: len(list(tmp_path.glob(pattern))) == PARTITIONS, timeout=120)
        assert max(broker.committed(topic, topic)) <= STOPS[stop]

    def go_on(stop):
        (tmp_path / f"pass-{STOPS[stop]}").touch()

    # With no retries, a fault that was held against a message would make it a dead letter.
    fields = {"topic": topic, "group": topic, "startAt": "earliest"}
    fields |= {"retries": 0, "deadLetterTopic": dead}
    with (
        BrokerProxy(broker) as proxy,
        ConsumerProcess(port, brokers=[proxy.address], **fields) as consumer,
    ):
        with function():
            reach("function")
        go_on("function")
        with function():
            reach("consumer")
            consumer.kill()
            go_on("consumer")
            eventually(lambda: all(each[-1] == STOPS["consumer"] for each in handled()))
            broker.time_out(topic)
            consumer.start()

            reach("connection")
            proxy.shut()
            go_on("connection")
            consumer.says("BrokerUnreachable")
            broker.time_out(topic)
            proxy.reopen()

            ends = [EACH] * PARTITIONS
            eventually(lambda: broker.committed(topic, topic) == ends, timeout=120, every=0.5)
            consumer.says("Consuming")

    for numbers in handled():
        assert (numbers[0], numbers[-1]) == (0, EACH - 1)
        steps = [after - before for before, after in itertools.pairwise(numbers)]
        # It may go back to the last commit twice: after the consumer's end and the connection's.
        assert max(steps) == 1
        assert sum(step < 1 for step in steps) <= 2
