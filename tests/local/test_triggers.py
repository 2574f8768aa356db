"""Triggers in `gitfn run`, with real handlers, and `gitfn publish` beside it."""

import json

from tests.cli.harness import Gitfn
from tests.local.harness import function, inline, secret
from tests.servers.kafka import BrokerProxy

RECORDER = """\
SEEN = []

def main(event, context):
    request = event["extensions"]["request"]
    if request.method == "GET":
        return {"seen": SEEN}
    if event["data"] == b"poison" and not FIXED:
        raise ValueError
    SEEN.append([str(event["data"]), *map(request.get_header, ["ce-key", "ce-kafkaheadertag"])])
"""


def test_a_published_message_arrives_and_a_fix_frees_its_partition(laptop, noida):
    topic, gitfn = noida.new_topic(), Gitfn(laptop.env)
    login = secret("login", {"protocol": "SASL_PLAINTEXT", "user": "a", "password": "b"})

    def seen():
        return json.loads(run.serving("orders").text)["seen"]

    with BrokerProxy(noida, login=("PLAIN", "a", "b")) as proxy:
        kafka = {"brokers": [proxy.address], "topic": topic, "secretName": "login", "retries": 0}

        def orders(*, is_fixed):
            source = inline({"handler.py": f"FIXED = {is_fixed}\n{RECORDER}"})
            return function("orders", source, triggers=[{"name": "new", "kafka": kafka}])

        run = laptop.run(orders(is_fixed=False))
        run.condition("orders", "Ready", "False", "SecretNotFound")
        laptop.write(orders(is_fixed=False), login)
        run.condition("orders", "Ready", "True", "Serving")
        group = run.prints(rf"Trigger new: consuming the topic {topic} in the group (\S+)")[1]
        publish = ["publish orders --partition 1 -f", laptop.manifest]

        said = gitfn(*publish, "-d", '{"count": 2}', "--key", "7", "-H", "Tag: x").stdout
        gitfn(*publish, "-d", "poison")

        assert said == f"Published to topic {topic}, partition 1, offset 0\n"
        run.prints("error: Trigger new: partition 1 waits at offset 1: the Function answered 500")
        assert seen() == [["{'count': 2}", "7", "x"]]
        assert 'trigger="new"' in run.control("/metrics").text
        assert "has no partition 9" in gitfn.fails(*publish, "-d", "x", "--partition", "9")
        laptop.write(orders(is_fixed=True), login)
        run.until(lambda: seen() == [["b'poison'", None, None]])
        run.stop()

    assert group.startswith("gitfn.default.orders.new.run-")
    assert noida.committed(group, topic) == [0, 2, 0, 0]


def test_dead_letters_are_printed_and_stay_out_of_the_clusters_topic(laptop, noida):
    topic, dead = noida.new_topic(), noida.new_topic()
    noida.send(topic, b"poison", key=b"\x1b[2J")
    kafka = {"brokers": [noida.address], "topic": topic, "deadLetterTopic": dead}
    triggers = [{"name": "new", "kafka": kafka | {"retries": 0, "startAt": "earliest"}}]
    source = inline({"handler.py": f"FIXED = False\n{RECORDER}"})

    run = laptop.run(function("orders", source, triggers=triggers))

    run.prints(r"dead letter .*key=b'\\x1b\[2J' value=b'poison'")
    run.prints("message given up")
    noida.send(dead, b"the first")
    assert noida.read(dead, 1)[0].value() == b"the first"
