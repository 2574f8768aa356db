"""Lets a handler name its files as on Kyma, which starts it above the source: `kubeless/data.json`.

The working folder gets a link of that name to itself. Listings leave the link out, since a walk
that followed it would find every file many times over.

This module is imported before `pathlib` and `glob`, which keep the functions that they find.
"""

# ruff: noqa: PTH114, PTH118, PTH211

import contextlib
import functools
import os
import stat
from collections.abc import Callable, Iterator
from typing import Any, Self

LINK = "kubeless"
_NAMES = (LINK, LINK.encode())


def link_working_folder() -> None:
    # The project has its own of that name, or the folder is read-only and its image has the link.
    with contextlib.suppress(OSError):
        os.symlink(".", LINK)


def hide_link() -> None:
    os.listdir = _Listing(os.listdir, lambda names: [n for n in names if n not in _NAMES])
    os.scandir = _Listing(os.scandir, _Entries)


class _Listing:
    """Not a function, which would become a method in a class that keeps `os.scandir`."""

    def __init__(self, plain: Callable[..., Any], without_link: Callable[[Any], Any]) -> None:
        functools.update_wrapper(self, plain)
        self.__module__ = os.__name__
        os.supports_fd.add(self)
        self._plain = plain
        self._without_link = without_link

    def __reduce__(self) -> str:
        """It is pickled by name, as when a pool of processes maps it."""
        return self._plain.__name__

    def __call__(self, path: Any = None) -> Any:
        entries = self._plain(path)
        return self._without_link(entries) if _holds_link(path) else entries


def _holds_link(folder: Any) -> bool:
    try:
        if isinstance(folder, int):
            return stat.S_ISLNK(os.lstat(LINK, dir_fd=folder).st_mode)
    except OSError:
        return False
    return os.path.islink(os.path.join(os.fsdecode(folder or ""), LINK))


class _Entries:
    def __init__(self, entries: Any) -> None:
        self._entries: Iterator[os.DirEntry[Any]] = (e for e in entries if e.name not in _NAMES)
        self.close = entries.close

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> os.DirEntry[Any]:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
