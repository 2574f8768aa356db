"""A repository behind git-upload-pack, and what to do when its server can do less."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from auth import Credentials
from gitsync.errors import GitError
from gitsync.network import Deadline
from gitsync.references import BRANCHES, TAGS, Selection, Tip
from gitsync.remote.base import Conversation, Transport
from gitsync.remote.object_store import BLOB, ObjectStore, OverBudget, StoredObject
from gitsync.remote.pack import OversizeFile, PackReader, TooManyObjects, too_large
from gitsync.remote.refusals import refusal
from gitsync.remote.wire import NO_FILES, NO_TREES, Answer, Refused, ServerFeatures
from gitsync.settings import GitSettings, show_size
from gitsync.urls import GitUrl

T = TypeVar("T")
_NO_REFS = Selection(frozenset())
_MAX_WANTS = 20_000
MANY_TREES = 2000
"""From here on, a request for each level of a path costs less than all of a commit's trees."""
_DECLINED = frozenset({"ServerError", "ProtocolError", "ConnectionLost"})
"""How a request may fail when the server does not do what it asks."""


class _NoSuchObject(Exception):
    def __init__(self, may_exist: bool = False) -> None:
        self.may_exist = may_exist


class SmartRemote:
    def __init__(
        self,
        url: GitUrl,
        credentials: Credentials,
        scope: str,
        transport: Transport,
        settings: GitSettings,
    ) -> None:
        self.url = url
        self.credentials = credentials
        self.scope = scope
        self._transport = transport
        self._settings = settings
        self._version = 2
        self._server: ServerFeatures | None = None
        # A greeting does not tell these. They are learned, and kept while the URL is followed.
        self._has_many_trees = False
        self._sends_single_trees = True
        self._sends_single_files = True
        self._searched_in_vain: object = None

    def list_refs(self, selection: Selection, deadline: Deadline) -> dict[str, Tip]:
        def ask(
            conversation: Conversation, server: ServerFeatures, refs: dict[str, Tip]
        ) -> dict[str, Tip]:
            if server.version == 0:
                return refs
            return Answer(conversation.ask(server.list_request(selection)), self._settings).refs(
                selection
            )

        # A fall-back to version 0 lasts until the next poll, so one bad answer leaves no trace.
        self._version = 2
        if self._server and self._server.version == 0:
            self._server = None
        try:
            return self._converse(ask, deadline, selection)
        except Refused as refused:
            raise refusal(self.url, refused.words) from None

    def fetch_commit(self, tip: Tip, objects: ObjectStore, deadline: Deadline) -> None:
        if not self._sends_single_files:
            self._fetch_commit(tip, objects, deadline)
        elif not self._sends_single_trees:
            self._fetch_commit(tip, objects, deadline, NO_FILES)
        elif self._has_many_trees:
            with _unless_declined():
                self._fetch_commit(tip, objects, deadline, NO_TREES)
                return
            self._fetch_all_trees(tip, objects, deadline)
        else:
            try:
                self._fetch_commit(tip, objects, deadline, NO_FILES, give_up_above=MANY_TREES)
            except TooManyObjects:
                self._has_many_trees = True
                self.fetch_commit(tip, objects, deadline)

    def fetch_trees(
        self, tip: Tip, ids: Sequence[str], objects: ObjectStore, deadline: Deadline, whole: bool
    ) -> None:
        with _unless_declined():
            self._fetch(ids, objects, deadline, omit=NO_FILES if whole else NO_TREES)
        if not all(tree in objects.index for tree in ids):
            self._fetch_all_trees(tip, objects, deadline)

    def _fetch_all_trees(self, tip: Tip, objects: ObjectStore, deadline: Deadline) -> None:
        self._fetch_commit(tip, objects, deadline, NO_FILES)
        self._sends_single_trees = tip.commit not in objects.index

    def fetch_blobs(
        self, tip: Tip, ids: Sequence[str], objects: ObjectStore, deadline: Deadline, budget: int
    ) -> None:
        batches = [ids[start : start + _MAX_WANTS] for start in range(0, len(ids), _MAX_WANTS)]
        while batches:
            if not (batch := [blob for blob in batches.pop() if blob not in objects.index]):
                continue
            try:
                self._fetch_single_files(batch, objects, deadline, budget)
            except OversizeFile as oversize:
                # A pack gives sizes before content but no names, so halve the batch to find it.
                if len(batch) == 1:
                    objects.index[batch[0]] = StoredObject(BLOB, oversize.size, None)
                    return
            except _NoSuchObject:
                self._fetch_with_commit(tip, batch, objects, deadline)
                return
            budget -= sum(objects.index[blob].size for blob in batch if blob in objects.index)
            if budget < 0:
                raise OverBudget
            if len(batch) > 1:  # also for a delta that was too large: alone, it is sent whole
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]

    def _fetch_single_files(
        self, blobs: Sequence[str], objects: ObjectStore, deadline: Deadline, budget: int
    ) -> None:
        if self._server and not self._server.sends_any_object:  # Azure DevOps may all the same
            with _unless_declined():
                self._fetch(blobs, objects, deadline, budget=budget)
                return
            raise _NoSuchObject
        self._fetch(blobs, objects, deadline, budget=budget)

    def _fetch_with_commit(
        self, tip: Tip, blobs: Sequence[str], objects: ObjectStore, deadline: Deadline
    ) -> None:
        """A server that sends no single file sends them all with their commit."""
        self._fetch_commit(tip, objects, deadline)
        if all(blob in objects.index for blob in blobs):
            self._sends_single_files = False
        elif objects.lacks_deltas:
            limit = show_size(self._settings.max_object_size)
            raise too_large(f"holds a file of over {limit} as a delta", "max_object_size")

    def _fetch_commit(
        self,
        tip: Tip,
        objects: ObjectStore,
        deadline: Deadline,
        omit: str = "",
        give_up_above: int | None = None,
    ) -> None:
        try:
            self._fetch(
                [tip.object_id],
                objects,
                deadline,
                shallow=True,
                omit=omit,
                give_up_above=give_up_above,
            )
        except _NoSuchObject as absent:
            if absent.may_exist or (self._server and not self._server.sends_any_object):
                self._fetch_history(tip, objects, deadline)

    def _fetch_history(self, wanted: Tip, objects: ObjectStore, deadline: Deadline) -> None:
        """An old server sends a commit that is no tip only as part of the tips' history."""
        refs = self.list_refs(Selection(frozenset(), (BRANCHES, TAGS)), deadline)
        tips = sorted({tip.object_id for tip in refs.values()})
        search = hash((wanted.object_id, *tips))
        if not tips or search == self._searched_in_vain:
            return
        try:
            self._fetch(tips, objects, deadline)
        except _NoSuchObject:
            raise _fetch_refused() from None
        if wanted.object_id not in objects.index:
            self._searched_in_vain = search

    def _fetch(
        self,
        ids: Sequence[str],
        objects: ObjectStore,
        deadline: Deadline,
        *,
        shallow: bool = False,
        omit: str = "",
        budget: int | None = None,
        give_up_above: int | None = None,
    ) -> None:
        def ask(conversation: Conversation, server: ServerFeatures, _: object) -> None:
            if len(ids[0]) != (64 if server.hash_name == "sha256" else 40):
                raise _NoSuchObject
            request = server.fetch_request(ids, shallow=shallow, omit=omit)
            pack = Answer(conversation.ask(request), self._settings).pack(server)
            most = give_up_above if server.can_filter else None
            PackReader(
                pack, objects, server.hash_name, self._settings, deadline, budget, most
            ).read()

        try:
            self._converse(ask, deadline)
        except Refused as refused:
            if refused.lacks_object:
                raise _NoSuchObject(may_exist=refused.wants_tips) from None
            raise _fetch_refused() from None

    def _converse(
        self,
        ask: Callable[[Conversation, ServerFeatures, dict[str, Tip]], T],
        deadline: Deadline,
        selection: Selection = _NO_REFS,
    ) -> T:
        """Try once more on a new connection if one was lost, and on version 0 if 2 failed."""
        may_reconnect = True
        while True:
            try:
                with self._transport.open(self._version, deadline) as conversation:
                    refs: dict[str, Tip] = {}
                    if not (self._server and self._transport.can_skip_greeting):
                        greeting = Answer(conversation.greeting(), self._settings)
                        self._server, refs = greeting.greeting(selection)
                    return ask(conversation, self._server, refs)
            except GitError as error:
                deadline.check()
                if error.reason == "ConnectionLost" and may_reconnect:
                    may_reconnect = False
                elif error.reason in {"ProtocolError", "ConnectionLost"} and self._spoke_version_2:
                    self._version = 0
                else:
                    self._server = None
                    raise
                self._server = None

    @property
    def _spoke_version_2(self) -> bool:
        return self._version == 2 and self._server is not None and self._server.version == 2


@contextmanager
def _unless_declined() -> Iterator[None]:
    try:
        yield
    except _NoSuchObject:
        pass
    except GitError as error:
        if error.reason not in _DECLINED or error.retry_after:
            raise


def _fetch_refused() -> GitError:
    return GitError(
        "ServerError",
        "the server listed the repository but failed to send it; check the server's log",
        transient=True,
    )
