"""What a pyproject.toml names besides the packages that it needs to run."""

import re
from collections.abc import Iterator

from reconciler.projects.project_files import Table, at, table_at, tables_in, texts_at

_BACKENDS_FILES = (
    "project.readme",
    "project.license",
    "project.license-files",
    "tool.poetry.readme",
    "tool.poetry.include",
    "tool.setuptools.dynamic",
    "tool.setuptools.license-files",
    "tool.hatch.version.path",
    "tool.hatch.metadata.hooks",
    "tool.hatch.build.hooks",
    "tool.pdm.version.path",
)
_HATCHS_BUILDS = ("tool.hatch.build", "tool.hatch.build.targets.wheel")
_URL = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)


def built_from_outside(project: Table | None) -> Iterator[str]:
    """The paths that its backend reads outside its folder, such as a readme that is shared."""
    named = [text for key in _BACKENDS_FILES for text in _texts_in(at(project, *key.split(".")))]
    for key in _HATCHS_BUILDS:
        named += table_at(project, *key.split("."), "force-include")
    return (path for path in named if path.startswith("../") and path.strip("./"))


def local_indexes(settings: Table | None) -> Iterator[str]:
    """The folders in which uv's settings have it look for packages."""
    urls = [each.get("url") for each in tables_in(at(settings, "index"))]
    for url in (*urls, *texts_at(settings, "find-links")):
        if isinstance(url, str) and not (_URL.match(url) or url.startswith("/")):
            yield url


def all_requirements(project: Table | None) -> list[str]:
    """With those of every extra and group, which uv resolves even when it installs none."""
    lines = texts_at(project, "project", "dependencies")
    lines += texts_at(project, "tool", "uv", "dev-dependencies")
    for keys in (("project", "optional-dependencies"), ("dependency-groups",)):
        lines += (
            line for name in table_at(project, *keys) for line in texts_at(project, *keys, name)
        )
    return lines


def _texts_in(value: object) -> Iterator[str]:
    unread = [value]
    while unread:
        if isinstance(each := unread.pop(), str):
            yield each
        elif isinstance(each, dict | list):
            unread += each.values() if isinstance(each, dict) else each
