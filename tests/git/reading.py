"""Short ways to ask a real poller for something, as the reconciler would."""

import itertools
import threading
import time
from dataclasses import replace

from auth import ANONYMOUS, read_credentials
from gitsync import GitSettings, Poller, Source

HANDLER = {"handler.py": "one"}
PATIENCE = 120
FAR = "127.1"
"""Short for 127.0.0.1. Only the resolver knows that, so gitfn takes it for another machine."""


def far(url):
    return url.replace("127.0.0.1", FAR)


class HostKeys(dict):
    def load(self, scope):
        return self.get(scope, "")

    def learn(self, scope, line):
        self[scope] = f"{self.load(scope)}{line}\n"

    def location(self, scope):
        return f"the store of {scope}"


class Caller:
    """Follows sources, and takes each snapshot that it is offered.

    It asks again only when the poller says so, so news that goes untold fails the test.
    """

    def __init__(self, host_keys=None, clock=time.monotonic, **settings):
        """Unless told otherwise it trusts first keys, since most tests are about something else."""
        settings.setdefault("strict_host_keys", False)
        host_keys = HostKeys() if host_keys is None else host_keys
        settings = GitSettings(**{"workers": 4, "allow_local": True, **settings})
        self.poller = Poller(settings, host_keys, self._on_change, clock)
        self.seen = {}
        self.snapshots = {}
        self.urgent = {}
        self._asked = {}
        self._tokens = map(str, itertools.count())
        self._changed = threading.Condition()

    def __enter__(self):
        self.poller.start()
        return self

    def __exit__(self, *_):
        self.poller.stop()

    def follow(self, key, url, base_dir="", reference="HEAD", auth=ANONYMOUS, **more):
        """By default the interval is so long that only a wake-up or a sync brings a poll."""
        have = more.pop("have", None)
        options = {"interval": 1e9, "scope": "shop", **more}
        source = Source(url, reference, base_dir, credentials=auth, **options)
        with self._changed:
            self._asked[key] = {"source": source, "have": have}
            self._track(key)

    def edit(self, key, **changes):
        with self._changed:
            self._asked[key]["source"] = replace(self._asked[key]["source"], **changes)
            self._track(key)

    def forget(self, key):
        with self._changed:
            del self._asked[key]
            self.poller.forget(key)

    def answer(self, key, is_awaited=lambda seen: True):
        with self._changed:
            arrived = self._changed.wait_for(
                lambda: self.seen[key] and is_awaited(self.seen[key]), PATIENCE
            )
            assert arrived, f"the last answer was {self.seen[key]}"
            return self.seen[key]

    def sees(self, key, commit):
        return self.answer(key, lambda seen: seen.commit == commit and not seen.error)

    def fails(self, key, reason):
        return self.answer(key, lambda seen: seen.error and seen.error.reason == reason).error

    def request_sync(self, key):
        with self._changed:
            token = self._asked[key]["sync_token"] = next(self._tokens)
            self._track(key)
        return token

    def sync(self, key):
        """The answer of a poll that starts now."""
        token = self.request_sync(key)
        return self.answer(key, lambda seen: seen.sync_token == token)

    def files(self, key):
        return contents(self.snapshots[key])

    def _on_change(self, key, urgent):
        with self._changed:
            if key in self._asked:
                self.urgent[key] = urgent
                self._track(key)
                self._changed.notify_all()

    def _track(self, key):
        seen = self.poller.track(key, **self._asked[key])
        if seen and seen.snapshot:
            self.snapshots[key] = seen.snapshot
            self._asked[key]["have"] = seen.commit
            seen = self.poller.track(key, **self._asked[key])
        self.seen[key] = seen


def secret(kind, data=None, **more):
    values = {**(data or {}), **more}
    encoded = {
        key: text.encode() if isinstance(text, str) else text for key, text in values.items()
    }
    return read_credentials(kind, "git-auth", encoded)


def ask_once(url, base_dir="", reference="HEAD", auth=ANONYMOUS, **settings):
    with Caller(workers=1, **settings) as caller:
        caller.follow("f", url, base_dir, reference, auth)
        return caller.answer("f").error or caller.snapshots["f"]


def read(*arguments, **options):
    if isinstance(outcome := ask_once(*arguments, **options), Exception):
        raise outcome
    return outcome


def files(*arguments, **options):
    return contents(read(*arguments, **options))


def contents(snapshot):
    return {file.path: file.content.decode() for file in snapshot.files}


def refused(reason, *arguments, **options):
    """The message of the error, which must have that reason."""
    outcome = ask_once(*arguments, **options)
    assert getattr(outcome, "reason", None) == reason, outcome
    return str(outcome)
