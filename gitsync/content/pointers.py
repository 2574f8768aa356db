"""Git LFS pointers among a source's files, and where a commit says that their content is."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress

from dulwich.config import ConfigFile

from auth import decode_text
from gitsync.content.files import File
from gitsync.errors import ContentRefused
from gitsync.paths import decode_name, encode_name, show_path
from gitsync.remote.lfs import Pointer

_START = b"version https://git-lfs.github.com/spec/"
_MAX_SIZE = 1024
# A pointer with extensions names content that only the committer's own programs can restore.
_PLAIN = re.compile(rb"version \S+\s+oid sha256:([0-9a-f]{64})\s+size (\d{1,19})\s*")


def pointer_files(files: Iterable[File]) -> list[File]:
    return [file for file in files if file.size < _MAX_SIZE and _is_pointer(file.content)]


def parse_pointer(file: File) -> Pointer:
    if found := _PLAIN.fullmatch(file.content):
        return Pointer(found[1].decode(), int(found[2]))
    raise not_fetched(file, "its pointer is malformed or uses an extension, so commit it anew")


def not_fetched(file: File, remedy: str) -> ContentRefused:
    return ContentRefused(
        "LFSNotSupported",
        f"{show_path(file.path)} is stored in Git LFS, which is not fetched; "
        f"{remedy}, or add it to .sourceignore",
    )


def declared_endpoint(lfsconfig: bytes) -> str:
    try:
        content = encode_name(decode_text(lfsconfig, "surrogateescape"))
        config = ConfigFile.from_file(io.BytesIO(content), max_include_depth=0)
    except (ValueError, IndexError):
        raise ContentRefused("LFSUnavailable", ".lfsconfig is malformed; correct it") from None
    for section, name in (((b"lfs",), b"url"), ((b"remote", b"origin"), b"lfsurl")):
        with suppress(KeyError):
            return decode_name(config.get(section, name))
    return ""


def _is_pointer(content: bytes) -> bool:
    return content.startswith(_START) and b"\noid " in content and b"\nsize " in content
