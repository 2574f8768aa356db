"""A consumer's pod signs in to a broker, and its messages outlast a rollback."""

import json
import ssl

import trustme

from tests.cli.harness import Gitfn, in_namespace
from tests.e2e.cycles import SLEEPY, wait_until_asleep
from tests.e2e.functions import secret, wait_for
from tests.servers.kafka import PARTITIONS, BrokerProxy

RECORDER = """\
SEEN = []

def main(event, context):
    if event["extensions"]["request"].method == "GET":
        return {"seen": SEEN}
    if event["data"] == b"poison":
        raise ValueError
    SEEN.append(event["data"])
"""
FAILING = """\
def main(event, context):
    if event["extensions"]["request"].path != "/works":
        raise ValueError
    return "works"
"""


def test_messages_reach_the_function_and_a_bad_revision_costs_none(
    deploy, kube, kubeconfig, namespace, host, noida, tmp_path
):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(tls)
    login = {"user": "orders", "password": "CANARY", "sasl.mechanism": "SCRAM-SHA-512"}
    kube.create(secret("login", login | {"ca.crt": authority.cert_pem.bytes().decode()}), namespace)
    gitfn = Gitfn({"KUBECONFIG": in_namespace(kubeconfig, namespace, tmp_path / "config")})
    topic, dead = noida.new_topic(), noida.new_topic()

    def seen():
        reply = function.call(timeout=1)
        assert reply.status == 200
        return json.loads(reply.text)["seen"]

    with BrokerProxy(noida, host, tls=tls, login=("SCRAM-SHA-512", "orders", "CANARY")) as proxy:
        kafka = {"brokers": [proxy.address], "topic": topic, "secretName": "login"}
        kafka |= {"retries": 0, "deadLetterTopic": dead}
        function = deploy(
            {"inline": {"source": RECORDER}},
            triggers=[{"name": "new", "kafka": kafka}],
            rollout={"probation": "1s"},
        )
        function.wait_for_condition("Ready")
        function.wait_for_condition("Proven")
        assert [each["reason"] for each in function.status["triggers"]] == ["Consuming"]

        assert "partition 0, offset 0" in gitfn("publish orders --partition 0 -d poison").stdout
        gitfn("publish orders --partition 0 -d '[0]'")
        assert [letter.value() for letter in noida.read(dead, 1)] == [b"poison"]
        wait_for(lambda: seen() == [[0]])
        log = gitfn("logs orders -c consumer").stdout
        assert "message given up" in log
        assert "CANARY" not in log

        function.edit(source={"inline": {"source": FAILING}}, rollout={"probation": "10m"})
        function.wait_for_condition("Proven", "Unknown", "OnProbation")
        function.wait_for_condition("Running")
        function.wait_until_old_pods_are_gone()
        # If its first calls all failed, it would be rolled back before the warning.
        wait_for(lambda: function.call("/works") == (200, "works"))
        for partition in range(PARTITIONS):
            noida.send(topic, json.dumps([partition]), partition=partition)
        function.wait_for_warning("no retries are used up")
        for _ in range(20):
            function.call()
        function.wait_for_condition("Ready", "False", "CallsFailing")

        wait_for(lambda: sorted(seen()) == [[0], [1], [2], [3]])

        # Only a handler that was woken can fail a message.
        function.edit(source={"inline": {"source": RECORDER}}, **SLEEPY)
        wait_until_asleep(function)
        noida.send(topic, b"poison", partition=1, key="woken")
        letters = noida.read(dead, 2)
        (letter,) = (each for each in letters if each.key() == b"woken")
        assert dict(letter.headers())["gitfn-cause"] == b"the Function answered 500"
