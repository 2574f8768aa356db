"""5,000 sleeping Functions. BENCH_FUNCTIONS changes the number."""

import time
from concurrent.futures import ThreadPoolExecutor

from reconciler.api.function.spec import parse_function
from reconciler.api.function.status import parse_status
from reconciler.cluster.sleep.render import PORTS, activator_slice
from reconciler.engine.scaling.sleep import mark_of
from tests.bench.scale.fleet import INTERVAL_SECONDS, MANY, Fleet, PeakMemory, wait_long
from tests.e2e.load import call
from tests.kube import DEPLOYMENT, ENDPOINT_SLICE, FUNCTION
from tests.servers.control_plane import ControlPlane
from tests.sleep.harness import Activator, grant


def test_the_activator(tmp_path, report):
    """With the activator slices alone, which is all that it knows of Functions."""
    with ControlPlane(tmp_path / "plane", crds=False) as plane, ThreadPoolExecutor(4) as pool:
        kube, namespace = plane.kube, plane.kube.new_namespace()
        home, objects = grant(kube, None)

        def add(number):
            metadata = {"name": f"f{number}", "namespace": namespace, "uid": f"{number:036}"}
            spec = {"runtime": "python312", "source": {"inline": {"source": "pass"}}}
            function = parse_function({"metadata": metadata, "spec": spec})
            body = activator_slice(function, "IPv4", PORTS[number], (metadata["name"], 1), None)
            kube.create({"apiVersion": ENDPOINT_SLICE[0], "kind": ENDPOINT_SLICE[1], **body})

        def written():
            writes = plane.writes(f"system:serviceaccount:{home}:gitfn-activator")
            return sum(each.code == 200 for each in writes)

        list(pool.map(add, range(MANY)))
        with (
            Activator(plane, tmp_path, home, objects) as activator,
            PeakMemory(activator) as memory,
        ):
            began = time.perf_counter()
            wait_long(lambda: written() >= MANY)
            report.figure("listing itself in all", time.perf_counter() - began, "s")
            assert {call(activator.host, port, "/healthz") for port in PORTS[:MANY]} == {
                (200, "OK")
            }
        report.figure("writes for each Function", written() / MANY, "", at_most=1)
        report.figure(f"memory at {MANY}", memory.megabytes, "MB", at_most=150)


def test_at_rest(tmp_path, report):
    """There is no node, so each Deployment is marked as the controller would have left it."""
    with Fleet(tmp_path) as fleet, ThreadPoolExecutor(4) as pool:
        kube, namespace = fleet.kube, fleet.namespace
        home, objects = grant(kube, None)
        activator = fleet.enter_context(Activator(fleet.plane, tmp_path, home, objects))
        fleet.controller.settings |= {"namespace": home, "sleep": {"has_activator": True}}
        fleet.add_functions(MANY)
        fleet.deploy_all()
        fleet.wait_for_rest()
        fleet.controller.stop()

        def lull(function):
            name, judged = function["metadata"]["name"], mark_of(parse_status(function).rollout)
            kube.patch(*FUNCTION, name, namespace, {"spec": {"sleepAfter": "10m"}})
            metadata = {"annotations": {"gitfn.dev/slept-with": judged}}
            kube.patch(
                *DEPLOYMENT, name, namespace, {"metadata": metadata, "spec": {"replicas": 0}}
            )

        def activators_writes():
            return fleet.plane.writes(f"system:serviceaccount:{home}:gitfn-activator")

        list(pool.map(lull, kube.list(*FUNCTION, namespace)))
        with PeakMemory(fleet.controller) as controllers, PeakMemory(activator) as activators:
            fleet.controller.start()
            wait_long(lambda: fleet.metric("gitfn_functions_asleep") == MANY)
            wait_long(lambda: sum(each.code == 200 for each in activators_writes()) >= MANY)
            fleet.wait_for_rest()
            before = len(fleet.writes()) + len(activators_writes())
            time.sleep(INTERVAL_SECONDS)
        writes = len(fleet.writes()) + len(activators_writes()) - before

        assert fleet.metric("gitfn_functions_asleep") == MANY
        report.figure(f"at rest, API writes for {MANY}", writes, "", at_most=0)
        report.figure("the activator's memory", activators.megabytes, "MB", at_most=150)
        report.figure("the controller's memory", controllers.megabytes, "MB")
