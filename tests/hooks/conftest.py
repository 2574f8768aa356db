import pytest

from reconciler.proxy.listening import HttpServer
from tests.hooks.polling import PollingReplica


@pytest.fixture
def serve():
    """Serves applications on loopback until the test ends."""
    servers = []

    def start(app):
        server = HttpServer(app, "127.0.0.1", 0)
        server.start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.stop(grace=0)


@pytest.fixture
def polling(serve):
    replica = PollingReplica().on(serve)
    replica.poller.start()
    yield replica
    replica.poller.stop()
