"""What `.gitmodules` says of each submodule."""

import io
from collections.abc import Mapping
from typing import NamedTuple

from dulwich.config import ConfigFile

from gitsync.errors import ContentRefused
from gitsync.paths import Parts, decode_name

GITMODULES = ".gitmodules"


class Declared(NamedTuple):
    urls: tuple[str, ...] = ()
    """Of each entry that has this path. Git takes the last."""
    is_cloned: bool = False
    """`git clone --recurse-submodules` checks it out. Otherwise it leaves an empty folder."""


def parse_gitmodules(content: bytes) -> Mapping[Parts, Declared]:
    """By path. Raises GitError."""
    try:
        config = ConfigFile.from_file(io.BytesIO(content), max_include_depth=0)
    except (ValueError, IndexError):
        raise ContentRefused("InvalidSubmodule", ".gitmodules is malformed; correct it") from None
    found: dict[Parts, Declared] = {}
    for section in config.sections():
        values = {name.lower(): decode_name(value) for name, value in config.items(section)}
        path = tuple(values.get(b"path", "").strip("/").split("/"))
        urls = (*found.get(path, Declared()).urls, *filter(None, [values.get(b"url")]))
        found[path] = Declared(urls, values.get(b"update") != "none")
    return found
