"""The files of a kept revision, and the difference between two revisions."""

import difflib
import hashlib
import io
import re
import tarfile
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from auth import decode_text
from reconciler.api.function.phases import RevisionStatus
from reconciler.api.function.revision import Revision
from reconciler.client.errors import ClientError
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction
from reconciler.kube.client import ApiError

LARGEST_SHOWN_BYTES = 512 * 1024
MOST_HELD_BYTES = 64 * 1024 * 1024
MOST_COMPARED_LINES = 5000
MOST_COMPARED_FILES = 200
_CONTEXT_LINES = 3
_PLACE = re.compile(r"([^\s:()'\"]+\.\w+):(\d{1,7})\b")


class KeptFile(NamedTuple):
    size: int
    digest: bytes
    is_executable: bool
    text: str | None
    """None if it is binary, or too large to show."""


class DiffLine(NamedTuple):
    mark: Literal["+", "-", " ", "@"]
    """The last stands for lines that are left out."""
    old: int | None
    new: int | None
    text: str


class FileChange(NamedTuple):
    path: str
    change: Literal["added", "removed", "changed"]
    lines: list[DiffLine]
    note: str = ""
    """Why there are no lines."""


Files = Mapping[str, KeptFile]


def kept_revision(function: StoredFunction, wanted: str) -> Revision | RevisionStatus:
    """Find a revision by its id, with the place of its files."""
    status = function.status
    known: list[Revision | RevisionStatus] = [*status.history, *status.revisions]
    for each in known:
        if each.id == wanted:
            return each
    raise ClientError(f"{function.name} no longer keeps {wanted[:7]}. Choose one from its history.")


def files_of(site: Site, function: StoredFunction, revision: Revision | RevisionStatus) -> Files:
    if revision.bundle is None:
        raise ClientError(f"gitfn keeps no files for {revision.title}.")
    try:
        archive = site.archive(function, revision.bundle)
    except ApiError as error:
        if not error.is_refusal:
            raise
        message = f"Source is kept in Secrets, which you may not read in {function.namespace}."
        raise ClientError(message, error.status) from None
    # The digest also makes sure that no other Secret is ever shown, whatever status names.
    if archive is None or hashlib.sha256(archive).hexdigest() != revision.bundle.sha256:
        raise ClientError(
            f"The files of {revision.title} are gone, or are so large that only its pods get "
            "them from the controller's store. See them in git."
        )
    return unpacked(archive)


@lru_cache(maxsize=2)
def unpacked(archive: bytes) -> Files:
    files, held = {}, 0
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as members:
        for member in members:
            if content := members.extractfile(member):
                text = None
                if member.size <= min(LARGEST_SHOWN_BYTES, MOST_HELD_BYTES - held):
                    text, held = _as_text(content.read()), held + member.size
                    content.seek(0)
                digest = hashlib.file_digest(cast("io.BufferedReader", content), "sha256").digest()
                files[member.name] = KeptFile(member.size, digest, bool(member.mode & 0o100), text)
    return files


def place_in(message: str) -> tuple[str, int] | None:
    """The first thing in a message that may be a file and a line."""
    found = _PLACE.search(message)
    return (found[1], int(found[2])) if found else None


def lines_of(text: str) -> list[str]:
    """Only a line feed ends a line, as for git and the languages. A carriage return is kept."""
    return text.removesuffix("\n").split("\n") if text else []


def difference(old: Files, new: Files) -> Iterator[FileChange]:
    changed = (path for path in sorted({*old, *new}) if old.get(path) != new.get(path))
    for number, path in enumerate(changed):
        before, after = old.get(path), new.get(path)
        change: Literal["added", "removed", "changed"] = (
            "changed" if before and after else "added" if after else "removed"
        )
        texts = [each.text if each else "" for each in (before, after)]
        if None in texts:
            yield FileChange(path, change, [], "It is binary, or too large to show.")
            continue
        left, right = (lines_of(text or "") for text in texts)
        if number >= MOST_COMPARED_FILES or max(len(left), len(right)) > MOST_COMPARED_LINES:
            yield FileChange(path, change, [], "Too much has changed to compare here. Use git.")
        elif left == right:
            note = "Only its mode, encoding or last line break differs." if before and after else ""
            yield FileChange(path, change, [], note or "It is empty.")
        else:
            yield FileChange(path, change, list(_compared(left, right)))


def _compared(left: list[str], right: list[str]) -> Iterator[DiffLine]:
    groups = difflib.SequenceMatcher(None, left, right).get_grouped_opcodes(_CONTEXT_LINES)
    for group in groups:
        if group[0][1] or group[0][3]:
            yield DiffLine("@", None, None, "")
        for tag, old_start, old_end, new_start, new_end in group:
            olds, news = range(old_start, old_end), range(new_start, new_end)
            if tag == "equal":
                pairs = zip(olds, news, strict=True)
                yield from (DiffLine(" ", one + 1, other + 1, left[one]) for one, other in pairs)
            else:
                yield from (DiffLine("-", index + 1, None, left[index]) for index in olds)
                yield from (DiffLine("+", None, index + 1, right[index]) for index in news)


def _as_text(content: bytes) -> str | None:
    try:
        text = decode_text(content)
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text
