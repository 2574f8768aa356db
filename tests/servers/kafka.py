"""Two stand-ins for Apache Kafka, which no package source offers, and a proxy in front of them.

noida-db and librdkafka's mock cluster share no code with each other or with gitfn's client.
Neither has TLS or checks a password, so the proxy adds both. It can also be shut.
"""

import base64
import contextlib
import hashlib
import hmac
import itertools
import socket
import socketserver
import struct
import subprocess
import threading
from importlib.resources import files

import pytest

from tests.servers.ports import free_ports
from tests.waiting import eventually

PARTITIONS = 4  # as the mock makes every topic
PATIENCE = 60

_METADATA, _FIND_COORDINATOR, _LEAVE_GROUP, _API_VERSIONS = 3, 10, 13, 18
_SASL_HANDSHAKE, _SASL_AUTHENTICATE = 17, 36
_UNSUPPORTED_MECHANISM, _AUTHENTICATION_FAILED = 33, 58
_numbers = itertools.count()


class Broker:
    """Tests write and read through librdkafka, and so check gitfn against another client."""

    def __init__(self, port):
        import confluent_kafka

        self.port = port
        self.address = f"127.0.0.1:{port}"
        self._kafka = confluent_kafka
        self._settings = {"bootstrap.servers": self.address, "log_level": 0}
        self._producer = confluent_kafka.Producer(self._settings | {"batch.num.messages": 100})

    def new_topic(self, name=None):
        name = name or f"topic-{next(_numbers)}"
        self._create(name)
        return name

    def send(self, topic, *values, partition=0, **fields):
        failures = []
        for value in values:
            self._producer.produce(
                topic,
                value,
                partition=partition,
                on_delivery=lambda error, _: error and failures.append(error),
                **fields,
            )
        assert self._producer.flush(PATIENCE) == 0
        assert failures == []

    def committed(self, group, topic):
        """By partition; None where there is no offset."""
        with self._consumer(group) as consumer:
            found = consumer.committed(self._partitions(topic), PATIENCE)
        return [each.offset if each.offset >= 0 else None for each in found]

    def read(self, topic, count):
        with self._consumer("reader") as consumer:
            consumer.assign(self._partitions(topic, self._kafka.OFFSET_BEGINNING))
            return consumer.consume(count, PATIENCE)

    def time_out(self, group):
        """Let the sessions of a group's members, which are known to be gone, run out."""

    def _consumer(self, group):
        settings = {"group.id": group, "enable.auto.commit": False}
        return contextlib.closing(self._kafka.Consumer(self._settings | settings))

    def _partitions(self, topic, *offset):
        return [self._kafka.TopicPartition(topic, number, *offset) for number in range(PARTITIONS)]

    def _create(self, name):
        self._producer.list_topics(name, PATIENCE)


class NoidaBroker(Broker):
    def __init__(self, port):
        from confluent_kafka.admin import AdminClient

        super().__init__(port)
        self._admin = AdminClient(self._settings)

    def delete_before(self, topic, offset):
        """As retention does."""
        partition = self._kafka.TopicPartition(topic, 0, offset)
        self._admin.delete_records([partition])[partition].result(PATIENCE)

    def time_out(self, group):
        """noida-db would wait for them for ever, so they are made to leave."""
        found = self._admin.describe_consumer_groups([group])[group].result(PATIENCE)
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            for member in found.members:
                header = struct.pack(">hhi", _LEAVE_GROUP, 0, 0) + _text("test")
                _send(connection, header + _text(group) + _text(member.member_id))
                _receive(connection)

    def _create(self, name):
        from confluent_kafka.admin import NewTopic

        self._admin.create_topics([NewTopic(name, PARTITIONS, 1)])[name].result(PATIENCE)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def noida(tmp_path_factory):
    folder, (port,) = tmp_path_factory.mktemp("noida"), free_ports(1)
    program = files("noida_db") / "noida-db"  # its script would outlive a kill as an orphan
    program.chmod(0o755)
    command = [program, "start", "--only", "kafka", "--kafka-port", str(port), "--data-dir", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port))
            yield NoidaBroker(port)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def rdkafka_mock():
    import confluent_kafka

    owner = confluent_kafka.Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (broker,) = owner.list_topics(timeout=PATIENCE).brokers.values()
    yield Broker(broker.port)
    del owner


@pytest.fixture(params=["noida", "rdkafka_mock"])
def broker(request):
    return request.getfixturevalue(request.param)


class BrokerProxy(socketserver.ThreadingTCPServer):
    """Passes requests on to a broker, which it makes advertise the proxy's own address.

    `tls` is a server's context, and `login` a mechanism, a user and a password.
    """

    daemon_threads = True

    def __init__(self, broker, host="127.0.0.1", *, tls=None, login=None, advertised_port=None):
        super().__init__((host, 0), None)
        self.address = f"{host}:{self.server_address[1]}"
        self.login = login
        self._port, self._tls = broker.port, tls
        self._theirs = _text("127.0.0.1") + struct.pack(">i", broker.port)
        self._ours = _text(host) + struct.pack(">i", advertised_port or self.server_address[1])
        self._open = set()
        self._is_shut = False
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shut()
        self.shutdown()
        self.server_close()

    def shut(self):
        """Cut every connection, and each new one at once."""
        self._is_shut = True
        for connection in list(self._open):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def reopen(self):
        self._is_shut = False

    def finish_request(self, near, address):
        with contextlib.suppress(OSError, struct.error), contextlib.ExitStack() as stack:
            near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._tls:
                near = self._tls.wrap_socket(near, server_side=True, do_handshake_on_connect=False)
                stack.callback(_hang_up, near)
                near.do_handshake()
            self._open.add(near)
            stack.callback(self._open.discard, near)
            far = stack.enter_context(socket.create_connection(("127.0.0.1", self._port)))
            self._converse(near, far)

    def _converse(self, near, far):
        sign_in = self.login and SignIn(*self.login)
        while not self._is_shut:
            request = _receive(near)
            key, _, correlation, name_length = struct.unpack_from(">hh4sh", request)
            if sign_in and key in (_SASL_HANDSHAKE, _SASL_AUTHENTICATE):
                _send(near, correlation + sign_in.answer(key, request[10 + name_length :]))
                continue
            if sign_in and not sign_in.is_done and key != _API_VERSIONS:
                return
            _send(far, request)
            reply = _receive(far)
            if key in (_METADATA, _FIND_COORDINATOR):
                reply = reply.replace(self._theirs, self._ours)
            _send(near, reply)


class SignIn:
    """A server's side of SASL PLAIN (RFC 4616) and SCRAM (RFC 5802)."""

    def __init__(self, mechanism, user, password):
        self._mechanism, self._user, self._password = mechanism, user.encode(), password.encode()
        self._so_far = None
        self.is_done = False

    def answer(self, key, body):
        if key == _SASL_HANDSHAKE:
            code = 0 if body == _text(self._mechanism) else _UNSUPPORTED_MECHANISM
            return struct.pack(">hi", code, 1) + _text(self._mechanism)
        token = (self._plain if self._mechanism == "PLAIN" else self._scram)(body[4:])
        code = _AUTHENTICATION_FAILED if token is None else 0
        said = _text(body[4:].decode() if code else "")  # a careless broker quotes the login
        token = token or b""
        return struct.pack(">h", code) + said + struct.pack(">i", len(token)) + token + bytes(8)

    def _plain(self, message):
        self.is_done = message.split(b"\0")[1:] == [self._user, self._password]
        return b"" if self.is_done else None

    def _scram(self, message):
        digest = f"sha{self._mechanism[-3:]}"
        if self._so_far is None:
            bare = message.removeprefix(b"n,,")
            user, nonce = (part[2:] for part in bare.split(b","))
            challenge = b"r=%sours,s=%s,i=4096" % (nonce, base64.b64encode(b"salt"))
            self._so_far = bare + b"," + challenge
            return challenge if user == self._user else None
        rest, _, proof = message.rpartition(b",p=")
        signed = self._so_far + b"," + rest
        salted = hashlib.pbkdf2_hmac(digest, self._password, b"salt", 4096)
        key = hmac.digest(salted, b"Client Key", digest)
        signature = hmac.digest(hashlib.new(digest, key).digest(), signed, digest)
        expected = bytes(a ^ b for a, b in zip(key, signature, strict=True))
        self.is_done = base64.b64decode(proof) == expected
        ours = hmac.digest(hmac.digest(salted, b"Server Key", digest), signed, digest)
        return b"v=" + base64.b64encode(ours) if self.is_done else None


def _text(text):
    return struct.pack(">h", len(text.encode())) + text.encode()


def _hang_up(connection):
    """Closing with bytes unread would reset the connection, and lose a TLS alert."""
    with connection, contextlib.suppress(OSError):
        socket.socket.shutdown(connection, socket.SHUT_WR)
        while socket.socket.recv(connection, 1 << 16):
            pass


def _receive(connection):
    def exactly(count):
        data = bytearray()
        while len(data) < count:
            if not (chunk := connection.recv(min(count - len(data), 1 << 20))):
                raise ConnectionResetError
            data += chunk
        return bytes(data)

    (length,) = struct.unpack(">I", exactly(4))
    if length > 1 << 24:  # such as the start of TLS
        raise ConnectionResetError
    return exactly(length)


def _send(connection, frame):
    connection.sendall(struct.pack(">I", len(frame)) + frame)
