"""Whether a lock of npm or Yarn 1 lags its project. In doubt it does not.

These two install all the same, as on Kyma, so it is only worth a warning.
"""

import posixpath
import re
from collections.abc import Iterator

from gitsync import RepositoryView
from reconciler.projects.package_managers import checks_its_lock
from reconciler.projects.project_files import at, join, read_table, read_text, table_at
from reconciler.projects.survey import Survey

_SECTIONS = ("dependencies", "optionalDependencies", "devDependencies")


def warn_of_lagging_lock(view: RepositoryView, survey: Survey) -> None:
    lock, folders = survey.file or "package.json", survey.members + survey.unused
    if lock.endswith("package.json") or checks_its_lock(survey.installer):
        return
    if (text := read_text(view, lock)) is None:
        return
    is_yarns = lock.endswith("yarn.lock")
    if _yarn(view, lock, text, folders) if is_yarns else _npm(view, lock, folders):
        survey.warnings.insert(
            0,
            f"{lock} is out of date, so its versions are kept only where they still fit; "
            f"run `{'yarn' if is_yarns else 'npm'} install` and commit it",
        )


def _declared(view: RepositoryView, lock: str, folders: list[str]) -> Iterator[tuple[str, ...]]:
    """Each package's place as the lock has it, with a name and range that it wants of an index."""
    root = posixpath.dirname(lock)
    packages = {each: read_table(view, join(each, "package.json")) for each in (root, *folders)}
    overridden = str(at(packages[root], "resolutions"))
    siblings = [at(package, "name") for package in packages.values()]
    for folder, package in packages.items():
        for section in _SECTIONS:
            for name, span in table_at(package, section).items():
                is_plain = span and not set(str(span)) & set(":/")
                if is_plain and name not in siblings and name not in overridden:
                    yield posixpath.relpath(f"/{folder}", f"/{root}"), name, str(span)


def _npm(view: RepositoryView, lock: str, folders: list[str]) -> bool:
    locked = read_table(view, lock)
    for place, name, span in _declared(view, lock, folders):
        if packages := table_at(locked, "packages"):
            entry = packages.get("" if place == "." else place)
            if all(at(entry, section, name) != span for section in _SECTIONS):
                return True
        elif name not in table_at(locked, "dependencies"):
            return True
    return False


def _yarn(view: RepositoryView, lock: str, text: str, folders: list[str]) -> bool:
    headings = re.findall(r"^(\S.*):\r?$", text, re.MULTILINE)
    locked = {each.strip('" ') for line in headings for each in line.split(",")}
    return any(f"{name}@{span}" not in locked for _, name, span in _declared(view, lock, folders))
