"""The previews of one set, in each of its passes.

A preview is removed only on the host's word about that very request. Whatever else is unknown or
fails, it stays as it is.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from gitsync import GitError
from gitsync.hosts.pull_requests import PullRequest, PullTarget
from gitsync.hosts.pull_round import PullNews, WantedPulls
from gitsync.hosts.pull_watcher import PullWatcher
from gitsync.references import BRANCHES
from reconciler.api.function.annotations import SYNC_REQUESTED_AT
from reconciler.api.function.status import Condition
from reconciler.api.reasons import Reason
from reconciler.api.sets.membership import Membership
from reconciler.api.sets.spec import FunctionSet, PreviewsSpec
from reconciler.api.sets.status import PREVIEWS, FunctionSetStatus, PreviewState, PreviewStatus
from reconciler.engine.sets.applier import Applied, Applier
from reconciler.engine.sets.listings import Listings, SetReading
from reconciler.engine.sets.member_specs import routes_of
from reconciler.engine.sets.platform import SetPlatform, set_key
from reconciler.engine.sets.policy import SetPolicy
from reconciler.engine.sets.previews import reports
from reconciler.engine.sets.previews.choice import changed_folders, in_turn, why_unwanted
from reconciler.engine.sets.previews.functions import PreviewFunctions
from reconciler.engine.sets.previews.policy import PreviewContext
from reconciler.engine.sets.previews.routes import Production


@dataclass(frozen=True)
class PreviewTools:
    platform: SetPlatform
    listings: Listings
    watcher: PullWatcher
    new_applier: Callable[[SetPolicy], Applier]


@dataclass
class PreviewOutcome:
    previews: tuple[PreviewStatus, ...] = ()
    condition: Condition | None = None
    """None until the host has answered."""
    applied: list[Applied] = field(default_factory=list)

    def added_to(
        self, status: FunctionSetStatus, old: Condition | None, now: str
    ) -> FunctionSetStatus:
        """`old` is the condition as it was, if it may stand."""
        if new := self.condition:
            since = old.last_transition_time if old and old.status == new.status else now
            new = new.edited(last_transition_time=since)
        others = (each for each in status.conditions if each.type != PREVIEWS)
        conditions = (*others, *filter(None, [new or old]))
        return status.edited(previews=self.previews, conditions=conditions)


class Previewer:
    def __init__(
        self, tools: PreviewTools, of_set: SetPolicy, before: tuple[PreviewStatus, ...]
    ) -> None:
        self._tools = tools
        self._name = of_set.namespace, of_set.set_name
        self._key = set_key(*self._name)
        self._functions = PreviewFunctions(
            tools.platform, tools.new_applier, PreviewContext(of_set, None, Production({}))
        )
        self._statuses = {each.number: each for each in before}
        self._commented: set[int] = set()
        # For each request that is followed in git: its ref, and how git and the host last differed.
        self._refs: dict[int, tuple[str, object]] = {}
        self._sync: str | None = None

    def run(
        self,
        function_set: FunctionSet,
        of_set: SetPolicy,
        own: SetReading,
        members: Mapping[str, Membership],
        retry: str | None,
    ) -> PreviewOutcome:
        """`own` is the set's reading of its branch, and `members` are its own Functions."""
        tools, spec = self._tools, function_set.spec.previews
        routes = {name: routes_of(each) for name, each in members.items()} if spec else {}
        context = PreviewContext(
            of_set, spec, Production(routes, tools.platform.has_default_profile)
        )
        if self._functions.context != context:
            self._functions = PreviewFunctions(tools.platform, tools.new_applier, context)
        functions, running = self._functions, self._functions.begin_pass(retry)
        if spec is None or (own.folders and not own.ref.startswith(BRANCHES)):
            self.close()
            for number in running:
                functions.remove(number)
            message = (
                "spec.previews needs the set to follow a branch, not a tag, commit or checkout"
            )
            verdict = reports.trouble(Reason.INVALID_PREVIEWS, message) if spec else None
            return PreviewOutcome((), verdict, functions.end_pass())
        news = self._serve(function_set, spec, own, running)
        previews = tuple(self._statuses[number] for number in sorted(self._statuses))
        return PreviewOutcome(previews, reports.previews_condition(news), functions.end_pass())

    def close(self) -> None:
        self._tools.watcher.forget(self._key)
        self._unfollow(set(self._refs))
        self._statuses, self._commented = {}, set()

    def _serve(
        self, function_set: FunctionSet, spec: PreviewsSpec, own: SetReading, running: set[int]
    ) -> PullNews:
        """Give each request what it is due, in turn, and tell the watcher what that takes."""
        target, news = self._ask(function_set, spec)
        requests, followed, said = news.requests or {}, set[int](), dict(self._statuses)
        if not own.ref:  # which others are into the set's branch cannot be told yet
            requests = {n: it for n, it in requests.items() if n in running or n in said}
        turns, free = in_turn(requests, running, spec.label, own.ref), spec.max
        for number in [*turns, *sorted((running | said.keys()).difference(turns))]:
            request, status = requests.get(number), None
            has_room = free > 0 and number in turns
            if request and (refusal := _refusal(request, spec, own.ref, has_room=has_room)):
                failure = self._functions.remove(number)
                state, message = ("Failed", failure) if failure else refusal
                said[number] = PreviewStatus(number=number, state=state, message=message)
                continue
            if request and target:
                followed.add(number)
                ref = target.dialect.head_ref.format(number=number)
                status = self._follow(function_set, own, request, ref, news)
            if status:
                said[number] = status
            else:
                self._functions.hold(number)
            last = said.get(number)
            changes_nothing = last and last.state == "Skipped" and last.commit
            free -= not changes_nothing
        self._unfollow(self._refs.keys() - followed)
        comments = self._note(said, running, news, is_asked_for=bool(spec.label))
        known = frozenset(running | self._statuses.keys())
        self._tools.watcher.want(self._key, WantedPulls(known, frozenset(followed), comments))
        return news

    def _ask(
        self, function_set: FunctionSet, spec: PreviewsSpec
    ) -> tuple[PullTarget | None, PullNews]:
        metadata, git = function_set.metadata, function_set.spec.git_repository
        watcher = self._tools.watcher
        try:
            target = self._target(git.url, spec)
        except GitError as error:
            watcher.forget(self._key)
            return None, PullNews(error=error.detached())
        if (sync := metadata.annotations.get(SYNC_REQUESTED_AT)) != self._sync:
            self._sync = sync
            watcher.wake([self._key])
        marker = reports.comment_marker(metadata.namespace, metadata.name)
        return target, watcher.follow(self._key, target, marker, git.interval_seconds)

    def _target(self, url: str, spec: PreviewsSpec) -> PullTarget:
        namespace, name = self._key.namespace, spec.secret_name
        if (data := self._tools.platform.secret(namespace, name)) is None:
            raise GitError(
                Reason.SECRET_NOT_FOUND,
                f"spec.previews.secretName: there is no Secret {name!r} in namespace {namespace}; "
                "create it or correct the name",
            )
        return PullTarget.read(spec.provider, url, spec.address, name, data)

    def _follow(
        self,
        function_set: FunctionSet,
        own: SetReading,
        request: PullRequest,
        ref: str,
        news: PullNews,
    ) -> PreviewStatus | None:
        """None while git and the host have yet to agree on what the request holds."""
        number, tools = request.number, self._tools
        if own.folders is None:
            return None
        reading = tools.listings.read(function_set, ref)
        problem, commit = reading.problem, reading.commit
        _, known_gap = self._refs.setdefault(number, (ref, None))
        # A host may announce a request a moment before its ref exists.
        is_early = problem and problem.reason == "ReferenceNotFound"
        gap = request.head, commit
        if (is_early or commit not in (None, request.head)) and gap != known_gap:
            self._refs[number] = ref, gap
            tools.watcher.wake([self._key])
            tools.listings.expect(*self._name, ref, request.head)
        if problem and not (is_early or problem.transient):
            return PreviewStatus(number=number, state="Failed", commit=commit, message=str(problem))
        if problem and number not in self._statuses:
            return PreviewStatus(number=number, state="Starting", message=str(problem))
        changes = news.changes.get(number)
        if not (reading.folders and changes and changes.head == commit):
            return None
        folders = changed_folders(reading.folders, own.folders, changes.paths)
        return self._functions.deploy(number, replace(reading, folders=folders))

    def _note(
        self,
        said: dict[int, PreviewStatus],
        running: set[int],
        news: PullNews,
        *,
        is_asked_for: bool,
    ) -> dict[int, str]:
        """Returns the comments. A request is forgotten once its last one is written."""
        before, self._statuses, comments = self._statuses, {}, dict[int, str]()
        for number, preview in said.items():
            # Without a label nobody has asked, so a request that gets nothing hears nothing.
            had_any = preview.functions or before.get(number, preview).functions
            is_heard = is_asked_for or had_any or number in self._commented
            text, fault = reports.comment_of(*self._name, preview), news.faults.get(number)
            is_over = preview.state == "Removed" and number not in running
            is_told = text == news.comments.get(number) or (fault and not fault.transient)
            if is_over and (is_told or not is_heard):
                continue
            self._statuses[number] = preview
            comments |= {number: text} if is_heard else {}
        self._commented = set(comments)
        return comments

    def _unfollow(self, numbers: set[int]) -> None:
        for number in numbers:
            self._tools.listings.forget(*self._name, self._refs.pop(number)[0])


def _refusal(
    request: PullRequest, spec: PreviewsSpec, branch: str, *, has_room: bool
) -> tuple[PreviewState, str] | None:
    if cause := why_unwanted(request, spec.label, branch):
        return "Removed", cause
    if request.is_fork:
        return (
            "Skipped",
            "a request from a fork is never previewed; push a branch to this repository",
        )
    if not has_room:
        return "Skipped", f"the request waits for a place, as previews.max is {spec.max}"
    return None
