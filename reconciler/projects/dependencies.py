"""What a revision installs, and which of its files shape that."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from gitsync import File, Need, RepositoryView, Snapshot
from reconciler.api.function.revision import Install, OwnPackages
from reconciler.api.function.spec import FunctionSpec
from reconciler.api.printable import printable
from reconciler.api.runtimes import LANGUAGES, Language
from reconciler.projects.interpreters import exclusion
from reconciler.projects.nodejs_project import survey_nodejs
from reconciler.projects.own_packages import survey_own_packages
from reconciler.projects.project_files import SnapshotView, is_in, join
from reconciler.projects.python_project import MANIFEST as PYPROJECT
from reconciler.projects.python_project import survey_python
from reconciler.projects.stale_locks import warn_of_lagging_lock
from reconciler.projects.survey import Survey
from reconciler.projects.uv_lock import refuse_lagging_lock

_SURVEYS: Mapping[Language, Callable[[RepositoryView, str], Survey]] = {
    "python": survey_python,
    "nodejs": survey_nodejs,
}
_MANIFESTS = (*(each.dependency_file for each in LANGUAGES.values()), PYPROJECT)
_MOST_WARNINGS = 5
_LONGEST_TEXT = 400


class Installs(NamedTuple):
    """What a snapshot's dependency files say, for each language."""

    digests: dict[str, str]
    """A revision's `dependencies`. One equals the snapshot's own if the install uses the source."""
    installs: dict[str, Install]
    surveys: dict[Language, Survey]

    def refusal(self, language: Language, spec: FunctionSpec) -> str | None:
        """Why a Function in this language must not run these files."""
        survey = self.surveys[language]
        excluded = (
            exclusion(place, survey.wants[place], spec, file)
            for place, file in survey.insists_on.items()
        )
        faults = survey.faults + (survey.build_faults if spec.build else [])
        return next(map(_short, filter(None, (*faults, *excluded))), None)


def outside_needs(view: RepositoryView, folder: str) -> Iterator[Need]:
    """A `gitsync.Finder`: the workspace's root, the siblings and the paths that installs read."""
    for survey in _surveys_for_fetch(view, folder):
        yield from map(_optional, survey.needs + survey.evidence)


def first_needs(view: RepositoryView, folder: str) -> Iterator[Need]:
    """The `Finder` that gives a revision that 0.2 stored the same files again."""
    for survey in _surveys_for_fetch(view, folder):
        yield from map(_optional, survey.needs)


def _surveys_for_fetch(view: RepositoryView, folder: str) -> list[Survey]:
    # Every fetch asks this of every Function, and one with no manifest is told in three look-ups.
    has_manifest = any(view.is_file(join(folder, name)) for name in _MANIFESTS)
    return [survey(view, folder) for survey in _SURVEYS.values() if has_manifest]


def _optional(need: Need) -> Need:
    """A fetch does not know the Function's language, so it leaves refusing to `Installs`."""
    return need._replace(optional=True)


def read_installs(snapshot: Snapshot, module: str = "") -> Installs:
    """`module` is the handler's."""
    view = SnapshotView(snapshot)
    found = Installs({}, {}, {name: read(view, snapshot.folder) for name, read in _SURVEYS.items()})
    # Not in the surveys, which every fetch makes: a lock is slow to parse.
    refuse_lagging_lock(view, found.surveys["python"])
    warn_of_lagging_lock(view, found.surveys["nodejs"])
    own = {"python": survey_own_packages(view, snapshot, found.surveys["python"])}
    for language, survey in found.surveys.items():
        survey.faults[:0] = _missing(view, survey.needs)
        survey.warnings += snapshot.warnings
        if survey.has_work:
            found.digests[language] = _digest(snapshot, view, survey)
        stem = join(snapshot.folder, module.replace(".", "/"))
        is_committed = any(view.is_file(stem + each) for each in LANGUAGES[language].extensions)
        is_project = survey.has_work or survey.has_build or survey.has_tools
        if is_project or survey.wants or survey.warnings or survey.faults:
            committed = module if is_committed else None
            record = _record(survey, committed, own.get(language))
            found.installs[language] = record.edited(inputs=_tools_digest(snapshot, view, survey))
    return found


def _missing(view: SnapshotView, needs: list[Need]) -> Iterator[str]:
    for path, named_by, is_optional in needs:
        if not (is_optional or view.is_file(path) or view.is_folder(path)):
            yield (
                f"{named_by} names {path}, which is missing, ignored or outside the repository; "
                "commit it, or correct the path"
            )


def _digest(snapshot: Snapshot, view: SnapshotView, survey: Survey) -> str:
    if survey.uses_source:
        return snapshot.digest
    paths = survey.inputs & view.files.keys()
    if survey.used:  # all of them lie outside the Function's folder
        paths.update(path for path in view.files if not is_in(path, snapshot.folder))
    return _digest_of(view, paths)


def _tools_digest(snapshot: Snapshot, view: SnapshotView, survey: Survey) -> str | None:
    """Of what shapes the install that comes before a build."""
    if not (survey.has_tools or survey.has_build):
        return None
    # A layer of libraries takes in any that were committed.
    if survey.needs_code or any("/node_modules/" in f"/{path}" for path in view.files):
        return snapshot.digest
    return _digest_of(view, survey.inputs & view.files.keys()) if survey.has_tools else None


def _digest_of(view: SnapshotView, paths: set[str]) -> str:
    listing = [(path, _sha256_of(view.files[path])) for path in sorted(paths)]
    return hashlib.sha256(json.dumps(listing).encode()).hexdigest()


def _record(survey: Survey, committed: str | None, own: OwnPackages | None) -> Install:
    # Faults show as warnings if the runtime is later changed to this language.
    warnings = survey.faults + survey.warnings
    return Install(
        file=survey.file,
        installer=survey.installer,
        members=tuple(survey.members) or None,
        unused=tuple(survey.unused) or None,
        linked=tuple(survey.linked) or None,
        published=tuple(survey.published) or None,
        has_build=survey.has_build or None,
        runs_scripts=survey.runs_scripts or None,
        committed=committed if survey.has_build else None,
        wants={name: _short(text) for name, text in survey.wants.items()} or None,
        own_packages=own,
        warnings=tuple(map(_short, warnings[:_MOST_WARNINGS])) or None,
    )


def _short(text: str) -> str:
    return printable(text[:_LONGEST_TEXT])


def _sha256_of(file: File) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()
