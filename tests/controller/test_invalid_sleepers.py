"""A Function whose spec is refused gets no ordinary pass, and must be reachable all the same."""

from tests.sleep.callers import statement, witness
from tests.sleep.stage import Stage
from tests.waiting import eventually


def test_a_refused_sleeper_wakes_for_a_call_or_for_want_of_an_activator(
    control_plane, namespace, git_server, workload_controllers, tmp_path
):
    with Stage(control_plane, namespace, git_server.create("functions"), tmp_path) as stage:
        activator = stage.activator()
        controller = stage.controller(sleep={"has_activator": True, "patience_seconds": 3})
        called, idle = (stage.sleeper(witness(), name) for name in ("called", "idle"))
        called.asleep(), idle.asleep()
        controller.kill()
        called.edit(runtime="no-such-runtime")
        idle.edit(schedules=[{"name": "never", "cron": "0 0 * * *", "timeZone": "No/Where"}])
        controller.start()
        called.wait_for_condition("Ready", "False", "RuntimeNotFound")
        idle.wait_for_condition("Ready", "False", "InvalidFunctionSpec")

        assert called.call_through(activator) == statement(1)
        eventually(lambda: called.detour() is None)
        assert "has woken" in called.wait_for_condition("Running", "Unknown")["message"]
        assert idle.condition("Running")["reason"] == "Asleep"
        assert (idle.pods(), idle.led_to) == ([], {activator.listed_as})

        activator.lose_pod()
        eventually(lambda: idle.detour() is None)
        assert len(idle.pods()) == len(called.pods()) == 1
