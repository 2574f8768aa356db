"""The sample Functions do what the manual says, started as their manifests say."""

import json

import pytest
import yaml

from reconciler.api.function.spec import parse_function
from reconciler.api.runtimes import BUILT_IN
from tests.runtimes.harness import ROOT

FIXTURES = ROOT / "fixtures"
JSON = "application/json"


def read(path):
    return yaml.safe_load(path.read_text())


@pytest.fixture
def sample(start):
    def sample(name, **variables):
        function = parse_function(read(FIXTURES / name / "function.yaml"))
        spec = function.spec
        return start(
            BUILT_IN[spec.runtime].language,
            ROOT / spec.source.git_repository.base_dir,
            FUNC_NAME=function.metadata.name,
            MOD_NAME=spec.handler_module,
            FUNC_HANDLER=spec.handler_function,
            **{variable.name: variable.value for variable in spec.env},
            **variables,
        )

    return sample


def test_hello(sample, language):
    server = sample(f"hello-{language}")

    assert server.call("/").json == {"greeting": "Hello, world"}
    assert server.call("/?name=K%C3%B6ln").json == {"greeting": "Hello, Köln"}


def test_orders(sample):
    server = sample("orders-python")

    assert server.post("/", '["tea", "cake"]', JSON).json == {"cents": 730, "currency": "EUR"}
    assert server.post("/", '["soup"]', JSON).status == 422
    assert server.call("/").status == 400


def test_events(sample, sink):
    server = sample("events-nodejs", PUBLISHER_PROXY_ADDRESS=f"{sink.url}/invoices")
    order = json.dumps({"id": "7", "items": [{"cents": 320, "quantity": 2}]})
    headers = {"ce-type": "order.created.v1", "ce-source": "a", "ce-id": "1"}

    reply = server.post("/", order, JSON, headers | {"ce-specversion": "1.0"})

    (emitted,) = (json.loads(request.body) for request in sink.at("/invoices"))
    assert reply.json == emitted["data"] == {"order": "7", "cents": 640}
    assert (emitted["type"], emitted["source"]) == ("invoice.created.v1", "events-nodejs")
    assert server.call("/").status == 400
