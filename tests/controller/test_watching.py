"""Watches against a real API server: paging, expired versions and stalls."""

import threading

import pytest

from reconciler.cluster.settings import ControllerSettings
from reconciler.cluster.watching import trim
from reconciler.cluster.watching.watches import Watches
from reconciler.engine import WorkQueue
from reconciler.kube import client, kinds
from reconciler.kube.cache import Cache
from reconciler.kube.informer import Informer
from tests.kube import CONFIG_MAP, FUNCTION
from tests.servers.relay import Relay
from tests.waiting import eventually


@pytest.fixture
def follow(namespace):
    informers = []

    def start(kube):
        cache = Cache(trim.whole, lambda old, new: None)
        informers.append(Informer(kube, kinds.CONFIG_MAP, cache, namespace, watch_seconds=1))
        informers[-1].start()
        assert informers[-1].synced.wait(60)
        return lambda: {name for _, name in cache.names()}

    yield start
    for informer in informers:
        informer.stop()


@pytest.fixture
def add(kube, namespace):
    return lambda name: kube.create(
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}, namespace
    )


def test_lists_are_paged(control_plane, follow, add, monkeypatch):
    monkeypatch.setattr(client, "PAGE_SIZE", 2)
    for name in "abcde":
        add(name)

    names = follow(client.Kube.connect(str(control_plane.kubeconfig_for_user("pager"))))

    assert names() == set("abcde")
    eventually(lambda: [each.verb for each in control_plane.requests("pager")].count("list") == 3)


def test_a_watch_that_goes_silent_is_replaced(control_plane, follow, add, tmp_path):
    with Relay(control_plane.port) as relay:
        kubeconfig = tmp_path / "kubeconfig"
        address = f"https://127.0.0.1:{relay.server_address[1]}"
        kubeconfig.write_text(
            control_plane.kubeconfig.read_text().replace(control_plane.url, address)
        )
        names = follow(client.Kube.connect(str(kubeconfig)))
        add("before")
        eventually(lambda: names() == {"before"})

        relay.freeze()
        add("after")

        eventually(lambda: names() == {"before", "after"})
        relay.shutdown()


def test_an_expired_version_leads_to_a_new_list(control_plane, follow, add, kube, namespace):
    back = threading.Event()

    class Late(client.Kube):
        def watch(self, *arguments, **options):
            back.wait()
            return super().watch(*arguments, **options)

    add("old")
    names = follow(Late.connect(str(control_plane.kubeconfig_for_user("late"))))
    kube.delete(*CONFIG_MAP, "old", namespace)
    add("new")

    control_plane.restart()  # it forgets the events from before
    back.set()

    eventually(lambda: names() == {"new"})
    eventually(lambda: [each.verb for each in control_plane.requests("late")].count("list") >= 2)


def test_a_standby_queues_nothing_and_a_new_leader_what_exists(
    control_plane, kube, namespace, new_app
):
    settings = ControllerSettings(watch_namespaces=[namespace])
    watches = Watches(client.Kube.connect(str(control_plane.kubeconfig)), settings)
    watches.start()
    gone, kept = new_app("gone"), new_app("kept")
    gone.create(gone.source)
    eventually(watches.functions.names)
    kube.delete(*FUNCTION, gone.name, namespace)
    kept.create(kept.source)
    eventually(lambda: watches.functions.names() == [(namespace, "kept")])
    watches.stop()

    watches.feed(queue := WorkQueue())

    assert (len(queue), queue.take()) == (1, (namespace, "kept"))
