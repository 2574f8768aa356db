"""A large layer's way to a bucket and on to the next leader, beside the bare client's transfers."""

import hashlib
import os
import random
import time

import psutil

from reconciler.store import Bucket, SharedStore
from tests.servers.s3 import key_of
from tests.store.claims import claim_of
from tests.store.harness import layer
from tests.waiting import Repeating, eventually

MEGABYTES = int(os.environ.get("BENCH_LAYER_MB", "512"))


class Memory(Repeating):
    pause_seconds = 0.02

    def __init__(self):
        self.start = self.peak = psutil.Process().memory_info().rss

    def step(self):
        self.peak = max(self.peak, psutil.Process().memory_info().rss)


def chunks():
    return [random.Random(0).randbytes(1 << 20)] * MEGABYTES


def test_a_large_layer_is_streamed(s3, tmp_path, report):
    settings, digest = s3.new_prefix(), hashlib.sha256()
    for chunk in chunks():
        digest.update(chunk)

    def lead(name):
        bucket = Bucket(settings, lambda: key_of("writer"))
        store = SharedStore(tmp_path / name, 1 << 40, bucket, claim_of())
        store.start(lambda *_: True)
        return store

    with Memory() as memory:
        first = lead("first")
        first.put(layer(1), chunks(), size=MEGABYTES << 20, sha256=digest.hexdigest())
        eventually(first.is_copied, timeout=600)
        first.close()
        second, began = lead("second"), time.monotonic()
        assert second.find(layer(1)).stat().st_size == MEGABYTES << 20
        ours = time.monotonic() - began
        second.close()

    (_mark, name), began = s3.names(settings.prefix), time.monotonic()
    with (tmp_path / "bare").open("wb") as file:
        file.writelines(s3.client(settings.prefix).get(name).stream(1 << 20))
    bare = time.monotonic() - began

    added = (memory.peak - memory.start) / 2**20
    report.figure(f"memory added by {MEGABYTES} MiB, there and back", added, "MiB", at_most=100)
    report.ratio("checked fetch / a bare download, s", ours, bare)
