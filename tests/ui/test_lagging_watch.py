"""What a page asks for is decided on the cluster as it is, however far the watches are behind."""

import threading
from types import SimpleNamespace

import pytest

from reconciler.client.cluster.site import Cluster
from reconciler.client.cluster.watched import WatchedCluster
from reconciler.client.errors import ClientError
from reconciler.ui.channel import Channel
from reconciler.ui.operations import Operations
from tests.cli.harness import inline, manifest
from tests.kube import FUNCTION


class Lagging(WatchedCluster):
    """Its watches never tell of a change."""

    def states(self, *what, **where):
        yield dict(next(super().states(*what, **where)))
        threading.Event().wait()


@pytest.fixture
def orders(control_plane, kube, namespace):
    """A suspended Function, which the dashboard has seen as it was made."""
    kube.create(manifest("orders", inline("one"), suspend=True), namespace)
    site = Lagging(kubeconfig=str(control_plane.kubeconfig), given_namespace=namespace)
    site.function("orders")
    desk, target = Operations(site), {"namespace": namespace, "name": "orders"}
    page = Channel(None, None)
    page.close()  # so that nothing waits for a controller
    return SimpleNamespace(
        ask=lambda operation: desk.answer(operation, target),
        act=lambda operation, **given: desk.stream(operation, target | given, page),
        edit=lambda **spec: kube.patch(*FUNCTION, "orders", namespace, {"spec": spec}),
        spec=lambda: kube.get(*FUNCTION, "orders", namespace)["spec"],
    )


def test_an_edit_overwrites_nobody_else_s(orders):
    version = orders.ask("inline-source")["version"]
    orders.edit(source=inline("theirs"))

    with pytest.raises(ClientError, match="Someone else has changed"):
        orders.act("save", version=version, changes={"source": "mine"})

    assert orders.spec()["source"] == inline("theirs")
    assert orders.ask("inline-source")["version"] != version


def test_a_function_that_was_just_resumed_is_suspended_again(orders):
    orders.edit(suspend=None)

    orders.act("steer", verb="suspend")

    assert orders.spec()["suspend"] is True


def test_a_change_between_the_read_and_the_write_is_read_too(orders, control_plane, namespace):
    def one_more(function):
        if function.spec["replicas"] == 1:
            orders.edit(replicas=5)
        return {"replicas": function.spec["replicas"] + 1}

    site = Cluster(kubeconfig=str(control_plane.kubeconfig), given_namespace=namespace)

    assert site.update_spec("orders", one_more).spec["replicas"] == 6
