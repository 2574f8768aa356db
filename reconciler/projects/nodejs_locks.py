"""What a lock of npm, pnpm or Yarn says of the packages that come from an index."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from reconciler.projects.parse_cache import by_content
from reconciler.projects.project_files import at, table_at

_NAME = r"((?:@[\w.~-]+/)?[\w.~-]+)"
_PNPM_PACKAGE = re.compile(rf"^  ['\"]?/?{_NAME}[@/]\d", re.MULTILINE)
_PNPM_LINK = re.compile(rf"^      ['\"]?{_NAME}['\"]?: ['\"]?link:", re.MULTILINE)
_YARN_HEADING = re.compile(rf'^"?{_NAME}@(?:npm:)?[^:/\n]*?"?[,:](?: |$)', re.MULTILINE)
_YARN_NEEDS = re.compile(r"^  (?:optionalD|d)ependencies:\n((?:    .*\n?)+)", re.MULTILINE)
_YARN_NEED = re.compile(rf'^    "?{_NAME}"?:? "?(?:npm:)?([^"\n]*)', re.MULTILINE)


class Published(NamedTuple):
    names: frozenset[str]
    needs: dict[str, set[str]]
    """What they depend on: the ranges for each name."""


@by_content
def published_in(content: bytes, manager: str) -> Published:
    """A lock that cannot be read has none. Its manager says what is wrong with it."""
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    names: set[str] = set()
    needs: dict[str, set[str]] = {}
    for name, span in {"npm": _npm, "pnpm": _pnpm, "yarn": _yarn}[manager](text):
        if span is None:
            names.add(name)
        else:
            needs.setdefault(name, set()).add(span)
    return Published(frozenset(names), needs)


# Each of these yields a package's name with None, and what a package needs with its range.


def _npm(text: str) -> Iterator[tuple[str, str | None]]:
    try:
        packages = table_at(json.loads(text), "packages")
    except (ValueError, RecursionError):
        return
    for place, entry in packages.items():
        _, is_installed, name = place.rpartition("node_modules/")
        if is_installed and not at(entry, "link"):
            if at(entry, "name") in (None, name):  # else it is an alias
                yield name, None
            for section in ("dependencies", "optionalDependencies", "peerDependencies"):
                yield from ((each, str(span)) for each, span in table_at(entry, section).items())


def _pnpm(text: str) -> Iterator[tuple[str, str | None]]:
    packages = text.partition("\npackages:\n")[2]
    yield from ((name, None) for name in _PNPM_PACKAGE.findall(packages))
    yield from ((name, "*") for name in _PNPM_LINK.findall(packages))


def _yarn(text: str) -> Iterator[tuple[str, str | None]]:
    for entry in text.split("\n\n"):
        if "@workspace:" not in entry:
            yield from ((name, None) for name in _YARN_HEADING.findall(entry))
            yield from _YARN_NEED.findall("".join(_YARN_NEEDS.findall(entry)))
