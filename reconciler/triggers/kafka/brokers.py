"""Why brokers cannot be used. The client only logs that, so they are asked here one by one.

No message quotes a broker, which may echo a login, and none changes while its cause lasts.
"""

import asyncio
import os
import socket
import ssl
from collections.abc import Iterable, Iterator
from typing import Any

from aiokafka import errors
from aiokafka.conn import create_conn, get_ip_port_afi
from aiokafka.protocol.metadata import MetadataRequest

from auth import CredentialError
from reconciler.api.function.triggers import KafkaSource
from reconciler.api.reasons import Reason
from reconciler.engine import Problem
from reconciler.triggers.kafka_login import Login

CLIENT_ID = "gitfn"

_MOST_ADVERTISED = 5
_ABOUT_OUR_CERTIFICATE = ("CERTIFICATE", "UNKNOWN_CA", "ACCESS_DENIED")


def client_settings(source: KafkaSource, login: Login) -> dict[str, Any]:
    return {"bootstrap_servers": source.brokers, "client_id": CLIENT_ID, **login}


async def check_topics(source: KafkaSource, login: Login, seconds: float) -> dict[str, Problem]:
    """What is wrong with each of the source's topics, creating none. Raises Problem."""
    topics = [topic for topic in (source.topic, source.dead_letter_topic) if topic]
    metadata = await _ask_any(source.brokers, topics, login, seconds)
    advertised = sorted(_address(host, port) for _, host, port, *_ in metadata.brokers)
    if advertised and not set(advertised) & set(source.brokers):
        try:
            await _ask_any(advertised[:_MOST_ADVERTISED], topics, login, seconds)
        except Problem as cause:
            message = f"the brokers advertise other addresses, and {cause.message}"
            raise Problem(cause.reason, message) from None
    return {
        topic: problem
        for code, topic, *_ in metadata.topics
        if (problem := _topic_problem(topic, errors.for_code(code)))
    }


def problem_of(error: Exception, group: str) -> Problem:
    """For what the client raises once it is connected."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, CredentialError):
        return Problem(error.reason, str(error))
    if isinstance(error, errors.GroupAuthorizationFailedError):
        return Problem(Reason.LOGIN_REFUSED, f"the user lacks the right Read on group {group}")
    if isinstance(error, errors.TopicAuthorizationFailedError):
        return Problem(Reason.LOGIN_REFUSED, "the user lacks the right Read on the topic")
    if isinstance(error, TimeoutError | errors.KafkaTimeoutError | errors.KafkaConnectionError):
        message = f"a broker that leads a partition or the group {group} does not answer"
        return Problem(Reason.BROKER_UNREACHABLE, message)
    return Problem(Reason.CONSUMER_FAILED, f"the Kafka client raised {type(error).__name__}")


async def _ask_any(brokers: Iterable[str], topics: list[str], login: Login, seconds: float) -> Any:
    asked = [asyncio.create_task(_ask(broker, topics, login, seconds)) for broker in brokers]
    try:
        for answered in asyncio.as_completed(asked):
            if not isinstance(answer := await answered, Problem):
                return answer
    finally:
        for task in asked:
            task.cancel()
    problems: list[Problem] = [task.result() for task in asked]
    raise max(problems, key=lambda problem: problem.reason == Reason.LOGIN_REFUSED)


async def _ask(broker: str, topics: list[str], login: Login, seconds: float) -> Any:
    """The cluster's metadata, or a Problem."""
    host, port, _ = get_ip_port_afi(broker)
    try:
        async with asyncio.timeout(seconds):
            connection = await create_conn(host, port, client_id=CLIENT_ID, **login)
            try:
                return await connection.send(MetadataRequest(topics, False))
            finally:
                connection.close()
    except (OSError, errors.KafkaError, ValueError, OverflowError) as error:
        if refusal := _refusal(error, login):
            return Problem(Reason.LOGIN_REFUSED, f"{broker} {refusal}")
        return Problem(Reason.BROKER_UNREACHABLE, f"{broker} {_silence(error, login)}")


def _refusal(error: Exception, login: Login) -> str | None:
    mechanism = login.get("sasl_mechanism")
    if isinstance(error, errors.SaslAuthenticationFailed):
        return f"refuses the user or the password, by {mechanism}"
    if isinstance(error, errors.UnsupportedSaslMechanismError):
        return f"does not offer {mechanism}; set sasl.mechanism in the Secret"
    if mechanism and isinstance(
        error, errors.IllegalSaslStateError | errors.IncompatibleBrokerVersion
    ):
        return "takes no SASL on this port; check the port, and protocol in the Secret"
    alerts = (str(each.reason) for each in _causes(error) if isinstance(each, ssl.SSLError))
    if any("ALERT" in it and any(word in it for word in _ABOUT_OUR_CERTIFICATE) for it in alerts):
        return "wants a client certificate that it trusts, as user.crt and user.key in the Secret"
    return None


def _silence(error: Exception, login: Login) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = error.verify_message.rstrip(".")
        return f"has a certificate that is not trusted ({cause}); check ca.crt in the Secret"
    if isinstance(error, socket.gaierror | UnicodeError):
        return "has a name that does not resolve"
    if isinstance(error, OverflowError):
        return "has a port above 65535"
    protocol = login.get("security_protocol", "PLAINTEXT")
    if isinstance(error, TimeoutError):
        return f"does not answer {protocol}; check network policies, and protocol in the Secret"
    if isinstance(error, ssl.SSLError | ConnectionResetError) or not isinstance(error, OSError):
        return f"ends a {protocol} connection; it may want another protocol, or a login"
    cause = os.strerror(error.errno) if error.errno else "Connection refused"
    return f"cannot be reached: {cause}"


def _topic_problem(topic: str, error: type[errors.KafkaError]) -> Problem | None:
    if error in (errors.UnknownTopicOrPartitionError, errors.InvalidTopicError):
        return Problem(Reason.TOPIC_NOT_FOUND, f"the topic {topic} does not exist; create it")
    if error is errors.TopicAuthorizationFailedError:
        return Problem(Reason.LOGIN_REFUSED, f"the user has no rights on the topic {topic}")
    return None


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
