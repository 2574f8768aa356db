"""Python dependency files that are not installed from, and whether anything is lost by that."""

import posixpath
import re
from collections.abc import Callable, Iterable

from packaging.utils import canonicalize_name

from gitsync import RepositoryView
from reconciler.projects.project_files import (
    Table,
    at,
    join,
    read_table,
    read_text,
    table_at,
    tables_in,
    texts_at,
)
from reconciler.projects.requirements import UNNAMED, parse_requirement
from reconciler.projects.survey import PINS, Survey

_READ_LOCKS = ("uv.lock", "poetry.lock")
_UNREAD_LOCKS = ("pdm.lock", "pylock.toml")
_CHOOSE = "delete the one that is not meant"
_CONVERT = "export it to requirements.txt, or leave it out with .sourceignore"
_MOST_NAMES = 3
_NEVER_EXPORTED = {"pip", "setuptools", "wheel"}  # pip-compile or `pip freeze` leaves them out
# Neither in a comment, nor an empty list, nor a key of setup.cfg with no line below it.
_INSTALL_REQUIRES = re.compile(
    r"^[^#\n]*install_requires(?!\s*=\s*(\[\s*\]|\(\s*\)|\Z|\n\S))", re.MULTILINE
)
_CONDAS = re.compile(r"^dependencies:", re.MULTILINE)


def survey_passed_over(
    view: RepositoryView, folder: str, survey: Survey, manifest_of: Callable[[str], Table | None]
) -> None:
    def present(*names: str) -> list[str]:
        paths = (join(folder, name) for name in names)
        return [path for path in paths if view.is_file(path) and path != survey.file]

    def lacking(names: set[str]) -> str | None:
        missing = [] if UNNAMED in installed else sorted(names - installed - implied)
        return f"asks for {', '.join(missing[:_MOST_NAMES])}" if missing else None

    chosen, project = posixpath.basename(survey.file or ""), manifest_of(folder)
    installed, declared = _installed(survey, manifest_of), _declared(project)
    implied = _NEVER_EXPORTED if survey.listed else set()
    if chosen == "requirements.txt" and declared and folder not in survey.members:
        if loss := lacking(declared):
            remedy = f"complete requirements.txt, or {_CHOOSE}"
            survey.passes_over(join(folder, "pyproject.toml"), remedy, loss=loss)
        elif not present(*_READ_LOCKS):
            survey.passes_over(join(folder, "pyproject.toml"), _CHOOSE)
    # A Pipfile that is the only manifest is judged below, in place of its lock.
    pipenvs = () if present("Pipfile") and not declared else ("Pipfile.lock",)
    locks = present(*_READ_LOCKS, *_UNREAD_LOCKS, *pipenvs)
    # The lock of a project with no dependencies pins nothing.
    for path in locks if declared or project is None else ():
        is_read = path.endswith(_READ_LOCKS)
        # requirements.txt is what a lock is exported to.
        is_settled = chosen == "requirements.txt" or (chosen in _READ_LOCKS and not is_read)
        remedy = _CHOOSE if is_read and chosen else _CONVERT
        survey.passes_over(path, remedy, loss=None if is_settled else PINS)
    # An application may keep its own settings under conda's name.
    condas = [it for it in present("environment.yml") if _CONDAS.search(read_text(view, it) or "")]
    for path in present("Pipfile") + condas:
        survey.refuses_unreadable(view, path)
        table = read_table(view, path)
        names = _in_table(table_at(table, "packages")) | _in_conda_file(table, survey)
        survey.passes_over(path, _CONVERT, loss=lacking(names))
    for path in () if survey.has_work else present("setup.py", "setup.cfg"):
        if _INSTALL_REQUIRES.search(read_text(view, path) or ""):
            remedy = "add a requirements.txt that holds `.`, or leave it out with .sourceignore"
            survey.passes_over(path, remedy, loss="has install_requires")


def _installed(survey: Survey, manifest_of: Callable[[str], Table | None]) -> set[str]:
    """The packages that the install asks for by name, or that its local projects do."""
    names = set(survey.listed)
    for project in map(manifest_of, survey.members):
        own = at(project, "project", "name") or at(project, "tool", "poetry", "name")
        names |= {canonicalize_name(str(own)), *_declared(project)}
        if "dependencies" in texts_at(project, "project", "dynamic"):
            names.add(UNNAMED)
    return names | {UNNAMED for path in survey.used if path not in survey.members}


def _declared(project: Table | None) -> set[str]:
    poetrys = table_at(project, "tool", "poetry", "dependencies")
    standard = texts_at(project, "project", "dependencies")
    return (_in_lines(standard) if standard else _in_table(poetrys)) - {"python"}


def _in_conda_file(environment: Table | None, survey: Survey) -> set[str]:
    """Conda has its own names for packages, so they count only when nothing is installed."""
    tables = tables_in(at(environment, "dependencies"))
    lines = [line for table in tables for line in texts_at(table, "pip")]
    if not survey.has_work:
        lines += (
            line.partition("=")[0].rstrip("<>~! ") for line in texts_at(environment, "dependencies")
        )
    return _in_lines(lines) - {"python", "pip"}


def _in_lines(lines: Iterable[str]) -> set[str]:
    """One with a marker may be rightly absent from a file that was made for one platform."""
    parsed = filter(None, map(parse_requirement, lines))
    return {canonicalize_name(each.name) for each in parsed if not each.marker}


def _in_table(table: Table) -> set[str]:
    """As `_in_lines`, for the tables of Poetry and Pipenv."""
    conditions = {"markers", "optional", "platform", "python", "sys_platform"}
    return {
        canonicalize_name(name)
        for name, wanted in table.items()
        if all(conditions.isdisjoint(each) for each in tables_in(wanted))
    }
