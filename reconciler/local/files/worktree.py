"""`--worktree`: git Functions take their files from a checkout, as they are saved."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from gitsync import GitError, GitSettings, Need, RepositoryView, Snapshot
from gitsync.content.folder import IGNORE_FILES
from gitsync.content.gathering import Answer, Question
from gitsync.content.recipe import Recipe
from gitsync.paths import normalise
from reconciler.api.function.spec import Function
from reconciler.engine import Key, Problem, WorkQueue
from reconciler.local.files.watch import Watcher, files_under
from reconciler.local.files.worktree_answers import NotingView, WatchedAnswer
from reconciler.projects.dependencies import outside_needs


class Worktree:
    def __init__(self, root: Path, settings: GitSettings, queue: WorkQueue) -> None:
        self._root = root
        self._settings = settings
        self._queue = queue
        self._folders: dict[Recipe, _Folder] = {}
        self._answers: dict[Question, WatchedAnswer] = {}

    def snapshot(self, function: Function) -> Snapshot | None:
        """The engine asks on every pass, so the files are read only after they have changed."""
        git = function.spec.source.git_repository
        if git is None:
            return None
        try:
            recipe = Recipe.of(git.base_dir, git.include or ())
            folder = self._folders.get(recipe) or self._watch(recipe)
            folder.users.add(Key.of(function))
            return folder.snapshot()
        except GitError as error:
            raise Problem(error.reason, str(error), transient=error.transient) from error

    def close(self) -> None:
        for folder in list(self._folders.values()):
            folder.watcher.stop()
        for answer in list(self._answers.values()):
            answer.watcher.stop()

    def _watch(self, recipe: Recipe) -> "_Folder":
        new = _Folder(self._root, recipe, self._settings, self._queue, self._answer_to)
        if self._folders.setdefault(recipe, new) is new:
            new.watcher.start()
        return self._folders[recipe]

    def _answer_to(self, question: Question) -> WatchedAnswer:
        if question not in self._answers:
            new = WatchedAnswer(self._root, self._settings, question)
            if self._answers.setdefault(question, new) is new:
                new.watcher.start()
        return self._answers[question]


class _Folder:
    def __init__(
        self,
        root: Path,
        recipe: Recipe,
        settings: GitSettings,
        queue: WorkQueue,
        answer_to: Callable[[Question], WatchedAnswer],
    ) -> None:
        self.users: set[Key] = set()
        self._root = root
        self._recipe = recipe
        self._path = root.joinpath(*recipe.folder)
        self._settings = settings
        self._queue = queue
        self._answer_to = answer_to
        self._saves = 0
        self._read: tuple[int, Snapshot] | None = None
        self._needs: Sequence[Need] = ()
        self._consulted: Collection[str] = ()
        self.watcher = Watcher(self._files, self._saved)

    def snapshot(self) -> Snapshot:
        if not self._path.is_dir():
            message = f"there is no folder {self._path}; give --worktree the root of the checkout"
            raise Problem("BaseDirNotFound", message)
        saves, read = self._saves, self._read
        if read is None or read[0] != saves:
            base, include = (
                "/".join(self._recipe.folder),
                [need.path for need in self._recipe.include],
            )
            snapshot = Snapshot.of_folder(
                self._root, self._settings, base, include, self._find, self._ask
            )
            read = self._read = (saves, snapshot)
        return read[1]

    def _find(self, view: RepositoryView, folder: str) -> Sequence[Need]:
        noting = NotingView(view, self._ask)
        self._needs = list(outside_needs(noting, folder))
        self._consulted = noting.paths
        return self._needs

    def _ask(self, question: Question) -> Answer:
        answer = self._answer_to(question)
        answer.listeners.add(self._saved)
        return answer.get()

    def _files(self) -> Iterator[Path]:
        needed = {normalise(need.path) for need in (*self._recipe.include, *self._needs)}
        for parts in {self._recipe.folder, *filter(None, needed)}:
            for depth in range(len(parts)):
                yield from (self._root.joinpath(*parts[:depth], name) for name in IGNORE_FILES)
            path = self._root.joinpath(*parts)
            yield from files_under(path, self._root) if path.is_dir() else [path]
        yield from (self._root / path for path in self._consulted)

    def _saved(self) -> None:
        self._saves += 1
        for key in list(self.users):
            self._queue.add(key)
