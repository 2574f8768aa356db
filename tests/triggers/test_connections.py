"""TLS and SASL, and what status says of brokers that cannot be used."""

import socket
import ssl
from types import SimpleNamespace

import pytest
import trustme

from tests.servers.kafka import BrokerProxy

PASSWORD = "hunter2, größer"
USER = {"user": b"orders", "password": PASSWORD.encode()}
AUTHORITY = trustme.CA()
CA = {"ca.crt": AUTHORITY.cert_pem.bytes()}


def tls(name="127.0.0.1", *, wants_certificate=False):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert(name).configure_cert(context)
    if wants_certificate:
        AUTHORITY.configure_trust(context)
        context.verify_mode = ssl.CERT_REQUIRED
    return {"tls": context}


def sasl(mechanism="PLAIN", password=PASSWORD):
    return {"login": (mechanism, "orders", password)}


def certificate():
    issued = AUTHORITY.issue_cert("orders")
    return {
        "user.crt": issued.cert_chain_pems[0].bytes(),
        "user.key": issued.private_key_pem.bytes(),
    }


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


ACCEPTED = {
    "TLS": (tls(), CA),
    "a client certificate": (tls(wants_certificate=True), CA | certificate()),
    "PLAIN over TLS": (tls() | sasl(), CA | USER),
    "SCRAM-SHA-512 over TLS": (
        tls() | sasl("SCRAM-SHA-512"),
        CA | USER | {"sasl.mechanism": b"SCRAM-SHA-512"},
    ),
    "SCRAM-SHA-256 in the clear": (
        sasl("SCRAM-SHA-256"),
        USER | {"protocol": b"sasl_plaintext\r\n", "sasl.mechanism": b"scram-sha-256\n"},
    ),
}


@pytest.mark.parametrize(("options", "secret"), ACCEPTED.values(), ids=ACCEPTED)
def test_a_login_serves_both_reading_and_dead_letters(noida, consume, handler, options, secret):
    topic, dead = noida.new_topic(), noida.new_topic()
    noida.send(topic, b"poison")
    handler.answer = lambda call: 500
    with BrokerProxy(noida, **options) as proxy:
        fields = {"startAt": "earliest", "retries": 0, "deadLetterTopic": dead}
        consumer = consume(proxy, topic, secret=secret, **fields)

        assert [letter.value() for letter in noida.read(dead, 1)] == [b"poison"]
        consumer.stop()


REFUSED = {
    "wrong password": (
        tls() | sasl(password="other"),
        CA | USER,
        "LoginRefused",
        "or the password",
    ),
    "wrong SCRAM password": (
        tls() | sasl("SCRAM-SHA-512", "other"),
        CA | USER | {"sasl.mechanism": b"SCRAM-SHA-512"},
        "LoginRefused",
        "refuses the user or the password, by SCRAM-SHA-512",
    ),
    "other mechanism": (
        tls() | sasl("SCRAM-SHA-512"),
        CA | USER,
        "LoginRefused",
        "not offer PLAIN",
    ),
    "no certificate": (tls(wants_certificate=True), CA, "LoginRefused", "a client certificate"),
    "no login": (sasl(), None, "BrokerUnreachable", "may want another protocol, or a login"),
    "no TLS": (sasl(), USER, "BrokerUnreachable", "ends a SASL_SSL connection"),
    "unknown CA": (tls(), {"protocol": b"SSL"}, "BrokerUnreachable", "check ca.crt"),
    "another's name": (tls("kafka.test"), CA, "BrokerUnreachable", "IP address mismatch"),
    "no Secret": ({}, {}, "SecretNotFound", 'Secret "login" is missing or empty'),
}


@pytest.mark.parametrize(("options", "secret", "reason", "text"), REFUSED.values(), ids=REFUSED)
def test_status_names_what_is_wrong_and_no_password(
    noida, consume, capfd, options, secret, reason, text
):
    with BrokerProxy(noida, **options) as proxy:
        consumer = consume(proxy, "orders", secret=secret)
        status = consumer.says(reason, text)
        consumer.stop()

    assert status.ready == "False"
    assert "hunter2" not in status.message + "".join(capfd.readouterr())


def test_a_corrected_secret_takes_effect_by_itself(noida, consume):
    secret = USER | {"protocol": b"SASL_PLAINTEXT", "password": b"old"}
    with BrokerProxy(noida, **sasl()) as proxy:
        consumer = consume(proxy, noida.new_topic(), secret=secret)
        consumer.says("LoginRefused")

        secret["password"] = USER["password"]

        consumer.says("Consuming")
        consumer.stop()


def test_an_unreachable_broker_is_named_and_one_of_several_is_enough(noida, consume, closed_port):
    topic, closed = noida.new_topic(), SimpleNamespace(address=f"127.0.0.1:{closed_port}")

    status = consume(closed, topic).says("BrokerUnreachable")

    assert status.message == f"{closed.address} cannot be reached: Connection refused"
    consume(noida, topic, brokers=[closed.address, noida.address]).says("Consuming")


def test_an_advertised_address_that_leads_nowhere_is_named(broker, consume, closed_port):
    with BrokerProxy(broker, advertised_port=closed_port) as proxy:
        consume(proxy, broker.new_topic()).says(
            "BrokerUnreachable", f"advertise other addresses, and 127.0.0.1:{closed_port} cannot"
        )


def test_a_missing_topic_is_not_created_and_is_read_from_its_start(broker, consume, handler):
    with BrokerProxy(broker) as proxy:
        consumer = consume(proxy, "not-yet")
        consumer.says("TopicNotFound", "the topic not-yet does not exist")
        proxy.shut()
        consumer.says("BrokerUnreachable")
        broker.send(broker.new_topic("not-yet"), b"first")

        proxy.reopen()

        handler.gets(b"first")
        consumer.stop()
