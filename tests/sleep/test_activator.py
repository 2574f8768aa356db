"""The activator and the controller at work together. tests/e2e has the hand-overs on real pods."""

import contextlib
import http.client
import json

from tests.chart.helm import named
from tests.e2e.load import call
from tests.kube import DEPLOYMENT, ENDPOINT_SLICE, SECRET, ApiError, Kube
from tests.runtimes.frameworks import APPLICATIONS
from tests.runtimes.harness import exchange
from tests.servers.node import exited
from tests.sleep.callers import LARGE, calling, echo_handler, echoed, web_socket
from tests.waiting import eventually


def test_calls_wake_it_with_git_and_the_controller_down(cluster, git_server):
    activator, controller = cluster.activator(linger_seconds=1), cluster.controller()
    orders = cluster.function(echo_handler()).asleep()
    port = orders.port
    assert orders.listed_activators == {activator.listed_as}
    assert orders.call_through(activator, "/healthz") == (200, "OK")
    assert orders.call_through(activator, "/metrics") == (200, "")

    orders.scale(2)
    orders.repository.commit({"README.md": "No file of the Function"})
    orders.sync()
    eventually(
        lambda: orders.activator_slice()["metadata"]["annotations"]["gitfn.dev/wakes"] == "orders=2"
    )
    assert len(cluster.node.servers) == 1
    orders.edit(sleepAfter="1h")
    controller.kill()
    git_server.stop()

    reply = orders.call_through(activator, "/a%2Fb//c", method="PUT", body=LARGE)

    assert reply == echoed(1, "/a%2Fb//c", LARGE)
    assert orders.deployment()["spec"]["replicas"] == 2
    assert activator.metric("gitfn_wakes_total") == 1
    assert activator.metric("gitfn_wake_duration_seconds_count") == 1
    with web_socket(f"ws://{activator.host}:{port}/") as talk:
        assert talk("hello") == "hello"
    with contextlib.closing(http.client.HTTPConnection(activator.host, port)) as connection:
        assert exchange(connection, "/").headers["Connection"] == "close"
    eventually(lambda: len(cluster.node.servers) == 3)
    pods = orders.pod_names()

    controller.start()

    eventually(lambda: not orders.listed_activators)
    eventually(lambda: "Refused" in call(activator.host, port, "/healthz").text)
    assert (orders.port, orders.pod_names()) == (port, pods)
    orders.edit(sleepAfter=None)
    eventually(lambda: orders.activator_slice() is None)
    requests = [*cluster.requests("gitfn"), *cluster.requests("gitfn-activator")]
    assert [each for each in requests if each.code in (403, 422)] == []


def test_the_address_that_was_called_passes_it_unchanged(cluster):
    activator, _ = cluster.activator(), cluster.controller()
    orders = cluster.function(APPLICATIONS["WSGI"].files).asleep()
    forwarded = {"Host": "shop.test", "X-Forwarded-Proto": "https"}

    _, text = orders.call_through(activator, "/a", headers=forwarded)

    assert json.loads(text)["url"] == "https://shop.test/a"


def test_a_flood_starves_no_other_function_and_every_refusal_is_a_clear_503(cluster):
    activator = cluster.activator(hold__calls=4, hold__calls_each=4)
    cluster.controller()
    flooded, quiet = (cluster.function(echo_handler(), name) for name in ("flooded", "quiet"))
    host, port = activator.host, flooded.asleep().port
    quiet.asleep()
    cluster.node.is_open.clear()

    with calling(host, port, 9) as flood:
        eventually(lambda: activator.metric('gitfn_refused_calls_total{cause="full"}') == 5)
        with calling(host, quiet.port, 1) as (single,):
            eventually(lambda: sum(each.done() for each in flood) == 6)
            cluster.node.is_open.set()

    assert single.result() == echoed(1)
    refused = (503, "Too many calls are waiting for the Function to start\n")
    assert sorted(each.result() for each in flood) == [*map(echoed, (1, 2, 3)), *[refused] * 6]

    flooded.asleep(), quiet.asleep()
    assert quiet.call_through(activator, "/die").status == 502
    assert (
        sum(each.output.count("called /die") for each in list(cluster.node.servers.values())) == 1
    )

    cluster.node.failure = exited(65, "handler.py:1: a secret of the trade")
    with contextlib.closing(http.client.HTTPConnection(host, port, timeout=120)) as connection:
        reply = exchange(connection, "/", "POST", LARGE)
    assert (reply.status, reply.headers["Retry-After"]) == (503, "5")
    assert reply.text == "The Function cannot start (HandlerFailed); its status says why\n"
    flooded.wait_for_condition("Ready", "False", "HandlerFailed")


def test_one_activator_hands_over_to_the_next_and_a_slow_start_is_a_503(cluster):
    first = cluster.activator(linger_seconds=0)
    cluster.controller()
    orders = cluster.function(echo_handler()).asleep()

    first.process.terminate()
    first.wait_for_log("leaving once no call is led here")
    assert orders.call_through(first, "/healthz").status == 200
    second = cluster.activator(hold__seconds=1)
    eventually(lambda: len(orders.listed_activators) == 2)
    first.lose_pod()

    assert first.process.wait(60) == 0
    assert orders.listed_activators == {second.listed_as}
    second.kill()
    second.start()
    eventually(lambda: orders.call_through(second, "/healthz").status == 200)
    assert len(cluster.node.servers) == 1

    cluster.node.is_open.clear()
    late = orders.call_through(second)
    assert late == (503, "The Function did not start within 1 s\n")


def test_the_activator_can_write_nothing_else_and_wakes_all_for_an_uninstall(cluster, kube):
    cluster.activator()
    controller = cluster.controller()
    orders, namespace = cluster.function(echo_handler()).asleep(), cluster.namespace
    controller.kill()
    own = Kube(cluster.plane.kubeconfig_for_service_account(cluster.home, "gitfn-activator"))
    spec = {
        "replicas": 0,
        "selector": {"matchLabels": {"app": "web"}},
        "template": {
            "metadata": {"labels": {"app": "web"}},
            "spec": {"containers": [{"name": "web", "image": "example"}]},
        },
    }
    web = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}
    kube.create(web, namespace)

    def refusal(method, kind, name, subresource=None, **changes):
        path = kube.path(*kind, namespace, name, subresource)
        body = None
        if method == "PUT":
            body = kube.request("GET", path) | changes
            # Kubernetes' controllers write here too, and a conflict would hide the verdict.
            del body["metadata"]["resourceVersion"]
        try:
            own.request(method, path, body, dryRun="All")
        except ApiError as error:
            return error.message
        return ""

    eventually(lambda: "only start" in refusal("PUT", DEPLOYMENT, "web", "scale"))
    assert "forbidden" in refusal("GET", SECRET, "orders-rollout")
    assert "forbidden" in refusal("PUT", DEPLOYMENT, "orders")
    assert "its own" in refusal("PUT", ENDPOINT_SLICE, "orders", endpoints=[])
    assert "its own" in refusal("DELETE", ENDPOINT_SLICE, "orders")
    assert "only change" in refusal("PUT", ENDPOINT_SLICE, "orders-activator", ports=[])
    metadata = orders.activator_slice()["metadata"]
    metadata["labels"]["kubernetes.io/service-name"] = "web"
    assert "only change" in refusal("PUT", ENDPOINT_SLICE, "orders-activator", metadata=metadata)
    assert refusal("PUT", ENDPOINT_SLICE, "orders-activator", endpoints=[]) == ""

    cluster.run_hook(named(cluster.objects, "Job", "gitfn-wake-all"))

    assert (orders.activator_slice(), orders.deployment()["spec"]["replicas"]) == (None, 1)
    assert "only start" in refusal("PUT", DEPLOYMENT, "orders", "scale", spec={"replicas": 0})
    controller.start()
    eventually(lambda: "uninstalled" in orders.condition("ConfigurationReady")["message"])
    orders.wait_for_condition("Ready", reason="Serving")
