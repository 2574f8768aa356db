"""Which paths the ignore files leave out. `.sourceignore` has the syntax of `.gitignore`."""

import functools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from auth import decode_text
from gitsync.content.patterns import Pattern, parse_patterns
from gitsync.errors import ContentRefused
from gitsync.paths import Parts, encode_name, show_path

SOURCE_IGNORE = ".sourceignore"


@dataclass(frozen=True, slots=True)
class Ignored:
    """The ignore files in force in a folder, with their patterns. The first to match decides."""

    check_time: Callable[[], object]
    files: tuple[tuple[Parts, tuple[Pattern, ...]], ...] = ()

    def with_file(self, path: Parts, content: bytes) -> "Ignored":
        patterns = _last_first(encode_name(_text_of(path, content)))
        return Ignored(self.check_time, ((path, patterns), *self.files))

    def by_files_named(self, name: str) -> "Ignored":
        return Ignored(self.check_time, tuple(file for file in self.files if file[0][-1] == name))

    def covers(self, path: Parts, *, is_folder: bool) -> bool:
        """Of the entry itself: a walk does not enter a folder that is covered."""
        for file, patterns in self.files:
            names = [encode_name(name) for name in path[len(file) - 1 :]]
            for pattern in patterns:
                self.check_time()
                if pattern.matches(names, is_folder=is_folder):
                    return not pattern.is_negated
        return False


def _text_of(path: Parts, content: bytes) -> str:
    """As in git, a pattern may hold any byte that a file's name can."""
    with suppress(UnicodeDecodeError):
        text = decode_text(content, "surrogateescape")
        # PowerShell's `>>` adds UTF-16 to a UTF-8 file. Those lines would match nothing.
        if "\0" not in text or path[-1] != SOURCE_IGNORE:
            return text
    raise ContentRefused(
        "InvalidIgnoreFile", f"{show_path(path)} is not text in one encoding; save it as UTF-8"
    )


@functools.lru_cache(maxsize=16)
def _last_first(content: bytes) -> tuple[Pattern, ...]:
    return tuple(parse_patterns(content))[::-1]
