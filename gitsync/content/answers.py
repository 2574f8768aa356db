"""Works out `RepositoryView.shared` once for a commit, and again only when what it read changes."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace

from gitsync.content.commit import TreeEntry
from gitsync.content.footprint import Footprint, Outline, TracedEntry, ends_of, submodules_in
from gitsync.content.gathering import Answer, Question, answer_to
from gitsync.content.walk import NotFetched, Walk
from gitsync.settings import GitSettings

MOST_BYTES = 16 << 20
_BYTES_FOR_A_PATH = 300


@dataclass(frozen=True, slots=True)
class TracedAnswer:
    answer: Answer
    sign: str
    """Changes when the answer does. Another process may give the same answer another."""
    submodules: Footprint
    """Those that it met, and took for files."""
    reads: frozenset[str]
    """Where it looked, to one level below the question's path."""


@dataclass(frozen=True, slots=True)
class _Kept:
    traced: TracedAnswer
    outline: Outline
    size: int


class AnswerCache:
    """The last answers for one repository and one credential, up to about MOST_BYTES.

    It must serve no other: a commit can name a file by its id without having the content.
    """

    def __init__(self) -> None:
        self.size = 0
        self.kept: dict[Question, _Kept] = {}

    def keep(self, question: Question, kept: _Kept) -> None:
        self._drop(question)
        if kept.size > MOST_BYTES:
            return
        self.kept[question] = kept
        self.size += kept.size
        while self.size > MOST_BYTES:
            self._drop(next(iter(self.kept)))

    def _drop(self, question: Question) -> None:
        if kept := self.kept.pop(question, None):
            self.size -= kept.size


class CommitAnswers:
    """The answers in one commit, whose submodules are not opened."""

    def __init__(
        self,
        root: TreeEntry,
        cache: AnswerCache,
        settings: GitSettings,
        check_time: Callable[[], object],
    ) -> None:
        self._root = root
        self._cache = cache
        self._settings = settings
        self._check_time = check_time
        self._given: dict[Question, TracedAnswer] = {}

    def to(self, question: Question) -> TracedAnswer:
        """Only the first to ask notes the objects that an answer lacks."""
        if question not in self._given:
            self._given[question] = self._look_up(question) or self._work_out(question)
        return self._given[question]

    def forget_incomplete(self) -> None:
        self._given = {key: it for key, it in self._given.items() if it.answer.is_complete}

    def _look_up(self, question: Question) -> TracedAnswer | None:
        if (kept := self._cache.kept.get(question)) is None:
            return None
        try:
            return kept.traced if kept.outline.holds(TracedEntry(self._root, {})) else None
        except NotFetched:
            # The last answer stands in until it can be checked, so nothing is fetched in vain.
            return replace(kept.traced, answer=kept.traced.answer._replace(is_complete=False))

    def _work_out(self, question: Question) -> TracedAnswer:
        footprint: Footprint = {}
        walk = Walk(TracedEntry(self._root, footprint), self._settings, self._check_time)
        answer = answer_to(question, walk)
        submodules = submodules_in(footprint)
        text = repr((answer.value, str(answer.error), submodules)).encode()
        depth = len(question.path.split("/")) + 1 if question.path else 1
        reads = frozenset("/".join(path[:depth]) for path in ends_of(footprint))
        sign = hashlib.sha256(text).hexdigest()
        traced = TracedAnswer(answer, sign, submodules, reads)
        if answer.is_complete:
            size = len(text) + _BYTES_FOR_A_PATH * len(footprint)
            self._cache.keep(question, _Kept(traced, Outline.of(self._root, footprint), size))
        return traced
