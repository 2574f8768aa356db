"""Decides which revision of a Function should run, and reports how that is going.

A `Platform` makes it run. To wire one up:

    queue = WorkQueue()
    platform = SomePlatform(queue)  # calls queue.add(key) whenever anything about it changes
    engine = Engine(platform, queue, host_keys, EngineSettings(), GitSettings())
    engine.start()
"""

from reconciler.api.runtimes import Layout, layout_of
from reconciler.engine.engine import Engine
from reconciler.engine.platform import (
    Death,
    Event,
    Instance,
    Key,
    Platform,
    Problem,
    SmokeResult,
    Stage,
    Stale,
    Workload,
)
from reconciler.engine.queue import WorkQueue
from reconciler.engine.settings import EngineSettings
from reconciler.engine.source.revisions import inline_snapshot

__all__ = [
    "Death",
    "Engine",
    "EngineSettings",
    "Event",
    "Instance",
    "Key",
    "Layout",
    "Platform",
    "Problem",
    "SmokeResult",
    "Stage",
    "Stale",
    "WorkQueue",
    "Workload",
    "inline_snapshot",
    "layout_of",
]
