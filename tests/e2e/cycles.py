"""Cycles of sleeping and waking on real pods, with calls that are timed to meet each hand-over."""

import hashlib
import itertools
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from tests.e2e.functions import wait_for
from tests.e2e.load import call
from tests.kube import ENDPOINT_SLICE
from tests.sleep.callers import LARGE, echo_handler
from tests.waiting import Repeating

SLEEPY = {"sleepAfter": "1s", "rollout": {"probation": "0s"}}
NAMING_ITS_POD = {"inline": {"source": echo_handler("{os.environ['HOSTNAME']}")["handler.py"]}}
# From when the activator is listed, and from when the Deployment is at zero. The pod serves for 5
# seconds after that.
WHILE_DOZING = (None, 0, None, 1, None, 2, None, 2.5)
AFTER_FALLING_ASLEEP = (0, 0.2, 5, 0, 0.05, 1, 7)


def leads_to_activator(kube, function):
    activator_slice = kube.get(*ENDPOINT_SLICE, f"{function.name}-activator", function.namespace)
    return bool(activator_slice and activator_slice["endpoints"])


def wait_until_asleep(function):
    function.wait_for_condition("Running", reason="Asleep")
    wait_for(lambda: not function.pods())


class Probes(Repeating):
    """These are no calls, so they can test the Service at every moment of falling asleep."""

    pause_seconds = 0.05

    def __init__(self, address):
        self.replies = []
        self._address = address

    def step(self):
        self.replies.append(call(self._address, path="/healthz"))

    @property
    def failures(self):
        return [reply for reply in self.replies if reply.status != 200]


class Cycles:
    """Of a Function with the source NAMING_ITS_POD."""

    def __init__(self, kube, function):
        self.sent = []
        self._kube, self._function, self._address = kube, function, function.address
        self._numbers = itertools.count()
        self.probes = Probes(self._address)

    def run(self, numbers):
        wait_until_asleep(self._function)
        with self.probes:
            self._call_until_awake()
            for number in numbers:
                if (delay := WHILE_DOZING[number % len(WHILE_DOZING)]) is not None:
                    self._after(delay, lambda: leads_to_activator(self._kube, self._function))
                delay = AFTER_FALLING_ASLEEP[number % len(AFTER_FALLING_ASLEEP)]
                self._after(delay, lambda: not self._function.deployment()["spec"]["replicas"])
        return self

    @property
    def lost(self):
        """Or changed on the way."""
        return self.probes.failures + [
            reply
            for path, digest, reply in self.sent
            if reply.status != 200 or reply.text.split()[2:] != [path, digest]
        ]

    @property
    def repeated(self):
        """Each pod numbers its calls, so one whose answer no caller got leaves a gap."""
        counts = defaultdict(list)
        for pod, count, *_ in (it.text.split() for *_, it in self.sent if it.status == 200):
            counts[pod].append(int(count))
        return sum(max(each) - len(each) for each in counts.values())

    def _after(self, delay, condition):
        wait_for(condition, every=0.05)
        time.sleep(delay)
        self._call_until_awake()

    def _call_until_awake(self):
        def is_awake():
            is_wanted = self._function.deployment()["spec"]["replicas"]
            return is_wanted and not leads_to_activator(self._kube, self._function)

        with ThreadPoolExecutor(100) as pool:
            pool.submit(self._call, LARGE)
            wait_for(lambda: pool.submit(self._call, b"small") and is_awake(), every=0.05)
            for _ in range(15):  # while the nodes hear of it
                pool.submit(self._call, b"small")
                time.sleep(0.03)

    def _call(self, body):
        path = f"/{next(self._numbers)}"
        reply = call(self._address, path=path, method="POST", body=body, timeout=120)
        self.sent.append((path, hashlib.sha256(body).hexdigest(), reply))
