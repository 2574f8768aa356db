"""A Function whose spec is refused gets no ordinary pass, and must be reachable all the same."""

from tests.sleep.callers import echo_handler, echoed
from tests.waiting import eventually


def test_a_refused_function_wakes_for_a_call_and_all_do_for_want_of_an_activator(cluster):
    activator = cluster.activator()
    controller = cluster.controller(sleep={"has_activator": True, "patience_seconds": 3})
    names = ("called", "idle", "valid")
    called, idle, valid = (cluster.function(echo_handler(), name) for name in names)
    called.asleep(), idle.asleep(), valid.asleep()
    controller.kill()
    called.edit(runtime="no-such-runtime")
    idle.edit(schedules=[{"name": "never", "cron": "0 0 * * *", "timeZone": "No/Where"}])
    controller.start()
    called.wait_for_condition("Ready", "False", "RuntimeNotFound")
    idle.wait_for_condition("Ready", "False", "InvalidFunctionSpec")

    assert called.call_through(activator) == echoed(1)
    eventually(lambda: called.activator_slice() is None)
    assert "has woken" in called.wait_for_condition("Running", "Unknown")["message"]
    assert idle.condition("Running")["reason"] == "Asleep"
    assert (idle.pods(), idle.listed_activators) == ([], {activator.listed_as})

    activator.lose_pod()
    eventually(lambda: idle.activator_slice() is None)
    assert len(idle.pods()) == len(called.pods()) == 1
    valid.wait_for_condition("Ready", reason="Serving")
    assert "no activator is ready" in valid.condition("ConfigurationReady")["message"]
    eventually(lambda: valid.activator_slice() is None)

    activator.wait_until_ready()
    valid.asleep()
