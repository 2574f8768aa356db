"""A route must not lead to Kyma's pods, which show /metrics to anyone."""

from tests.controller.test_adoption import left_by_kyma  # noqa: F401 - a fixture
from tests.servers.node import by_compiling
from tests.servers.traefik import INGRESS
from tests.waiting import eventually


def test_routes_open_once_kymas_pods_are_gone(left_by_kyma, new_controller, node, kube):  # noqa: F811
    app = left_by_kyma("one", routes=[{}])
    node.outcome = lambda *_: None

    new_controller(routes__domain="fn.test").start()

    eventually(lambda: len(app.pods()) == 2)
    app.sync()
    assert kube.list(*INGRESS, app.namespace) == []
    node.outcome = by_compiling
    eventually(lambda: kube.list(*INGRESS, app.namespace))
