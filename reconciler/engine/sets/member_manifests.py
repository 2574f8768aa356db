"""Reads one function.yaml of a set: an ordinary Function, whose source may be left out."""

from dataclasses import dataclass, field
from typing import Any

from gitsync.content.walk import MAX_TEXT_SIZE
from gitsync.paths import normalise as path_parts
from reconciler.api.manifests.documents import Unreadable, read_documents
from reconciler.api.manifests.normalise import known_kind, normalise, unwrap_lists
from reconciler.api.model import Json
from reconciler.api.sets.membership import compact
from reconciler.api.validation import InvalidSpec

FILE_NAMES = ("function.yaml", "function.yml")
# Each kept revision has a copy in the Function's status.
MOST_BYTES = 32 * 1024


class BadManifest(InvalidSpec):
    """`name` is that of the Function which the file seems to be about."""

    def __init__(self, message: str, name: object = None) -> None:
        super().__init__(message)
        self.name = name[:63] if isinstance(name, str) and name else None


@dataclass(frozen=True)
class MemberManifest:
    metadata: Json
    spec: Json = field(repr=False)
    """Of a git source, only `include` is left."""
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.metadata["name"])


def read_member_manifest(content: bytes | None, folder: str = "") -> MemberManifest:
    """Raises BadManifest."""
    if content is None:
        raise BadManifest(f"is over {MAX_TEXT_SIZE >> 10} KiB, or is a link that leads to no file")
    functions, warnings = [], []
    for written in _objects(content):
        try:
            body, notes = normalise(_with_source(written))
        except InvalidSpec as error:
            raise BadManifest(str(error), _at(written, "metadata", "name")) from None
        if known_kind(body) == "Function":
            functions.append(body)
            warnings += notes
        else:
            warnings.append(f"a set applies only Functions; apply its {body['kind'][:63]} apart")
    if len(functions) != 1:
        raise BadManifest(f"must hold one Function, and holds {len(functions) or 'none'}")
    metadata, spec = functions[0]["metadata"], dict(functions[0]["spec"])
    if git := spec["source"].get("gitRepository"):
        warnings += _supplied_by_the_set(git, folder)
        del spec["source"]
        if git.get("include"):
            spec["source"] = {"gitRepository": {"include": git["include"]}}
    if len(compact(spec)) > MOST_BYTES:
        message = (
            f"its spec is over {MOST_BYTES >> 10} KiB; move code and data into files beside it"
        )
        raise BadManifest(message, metadata["name"])
    return MemberManifest(metadata, spec, tuple(warnings))


def includes_of(content: bytes) -> list[str]:
    try:
        return _at(read_member_manifest(content).spec, "source", "gitRepository", "include") or []
    except BadManifest:
        return []


def _objects(content: bytes) -> list[Any]:
    objects: list[Any] = []
    for document in read_documents(content):
        if isinstance(document, Unreadable):
            raise BadManifest(str(document))
        objects += unwrap_lists(document.content)
    return objects


def _with_source(written: Any) -> Any:
    """A stand-in for what the set supplies, so that the rest is checked as on any Function."""
    if _at(written, "kind") != "Function" or not isinstance(spec := written.get("spec"), dict):
        return written
    source = spec.get("source") or {"gitRepository": {}}
    if isinstance(git := _at(source, "gitRepository"), dict):
        source = source | {"gitRepository": {"url": "."} | git}
    return written | {"spec": spec | {"source": source}}


def _supplied_by_the_set(git: Json, folder: str) -> list[str]:
    """A manifest that also runs alone says what to follow, so that goes without a word."""
    ignored = sorted(git.keys() - {"url", "reference", "interval", "include", "baseDir"})
    if path_parts(git.get("baseDir", "").strip()) not in ((), path_parts(folder)):
        ignored.insert(0, "baseDir")
    return [f"spec.source.gitRepository.{name} is ignored: the set supplies it" for name in ignored]


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
