"""The poller's timers."""

from queue import Queue

from gitsync.polling.timers import Timers
from tests.git.reading import PATIENCE


def test_a_timer_fires_once_for_each_setting_that_stands():
    fired, timers = Queue(), Timers()

    def set_timer(name, seconds):
        timers.set(name, seconds, lambda: fired.put(name), every=3600)

    set_timer("moved", 3600)
    set_timer("cancelled", 0)
    timers.cancel("cancelled")
    timers.start()
    try:
        for name in ("moved", "moved", "other", "moved", "cancelled"):
            set_timer(name, 0.01)
            assert fired.get(timeout=PATIENCE) == name
    finally:
        timers.stop()
    assert fired.empty()


def test_a_timer_repeats_by_itself():
    fired, timers = Queue(), Timers()
    timers.set("a", 0, lambda: fired.put("a"), every=0.01)
    timers.start()
    try:
        assert [fired.get(timeout=PATIENCE) for _ in range(3)] == ["a"] * 3
    finally:
        timers.stop()


def test_work_that_ends_after_the_stop_may_still_move_its_timer():
    fired, timers = Queue(), Timers()
    timers.start()
    for name in ("moved", "cancelled"):
        timers.set(name, 3600, lambda: fired.put(True), every=3600)
    timers.stop()

    for seconds in (1, 0):
        timers.set("moved", seconds, lambda: fired.put(True), every=3600)
    timers.cancel("cancelled")

    assert fired.empty()
