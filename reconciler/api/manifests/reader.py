"""Reads manifest files. A bad document becomes a problem, and hides no other."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from auth.text import decode_text
from reconciler.api.kubernetes.key_values import secret_data
from reconciler.api.manifests.documents import Unquoted, Unreadable, read_documents
from reconciler.api.manifests.normalise import (
    came_from_cluster,
    known_kind,
    normalise,
    unwrap_lists,
)
from reconciler.api.model import Json
from reconciler.api.printable import printable
from reconciler.api.validation import InvalidSpec

__all__ = [
    "Entry",
    "Manifests",
    "Problem",
    "manifest_files",
    "parse_manifests",
    "read_manifests",
    "secret_data",
]

_SUFFIXES = {".yaml", ".yml", ".json"}
_OF_A_MANIFEST = re.compile(r"""^kind *:|\bapiVersion["']? *:""", re.IGNORECASE | re.MULTILINE)
_BESIDE_A_HANDLER = {"package.json", "package-lock.json", "tsconfig.json", "pnpm-lock.yaml"}


@dataclass(frozen=True)
class Entry:
    """An object in its stored form, less what a server adds. Those of our kinds are valid."""

    body: Json = field(repr=False)
    file: str
    is_from_cluster: bool = False
    """Then anyone with a namespace there may have written it, so its code is not the user's."""

    @property
    def kind(self) -> str:
        return str(self.body["kind"])

    @property
    def name(self) -> str:
        return _text(self.body, "metadata", "name") or ""

    @property
    def namespace(self) -> str | None:
        return _text(self.body, "metadata", "namespace")


@dataclass(frozen=True)
class ManifestProblem:
    """What is wrong in a file and, as far as is known, with which object."""

    file: str
    message: str
    kind: str | None = None
    namespace: str | None = None
    name: str | None = None

    def __str__(self) -> str:
        name = "/".join(filter(None, [self.namespace, self.name]))
        subject = f"{self.kind} {name}" if self.kind and self.name else ""
        line = ": ".join(filter(None, [self.file, subject, self.message]))
        return printable(line, keep="")


Problem = ManifestProblem
"""The name under which it is exported."""


@dataclass(frozen=True)
class Manifests:
    functions: list[Entry] = field(default_factory=list)
    environments: list[Entry] = field(default_factory=list)
    secrets: list[Entry] = field(default_factory=list)
    config_maps: list[Entry] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)
    problems: list[ManifestProblem] = field(default_factory=list)
    warnings: list[ManifestProblem] = field(default_factory=list)
    """About objects that were read all the same."""
    sets: list[Entry] = field(default_factory=list)

    def refusing_cluster_code(self) -> "Manifests":
        """The same, with a problem in place of each Function or set that came out of a cluster."""
        cause = "came out of a cluster, so it is not run; give --load to run its code as you"
        refusals = [
            ManifestProblem(entry.file, cause, entry.kind, entry.namespace, entry.name)
            for entry in (*self.functions, *self.sets)
            if entry.is_from_cluster
        ]
        return replace(
            self,
            functions=[entry for entry in self.functions if not entry.is_from_cluster],
            sets=[entry for entry in self.sets if not entry.is_from_cluster],
            problems=[*self.problems, *refusals],
        )


def read_manifests(paths: Iterable[str | Path], *, recursive: bool = False) -> Manifests:
    """Reads files, the manifests directly inside folders, and standard input for "-"."""
    reader = _Reader()
    for path in paths:
        if str(path) == "-":
            reader.read(sys.stdin.buffer.read(), "standard input")
        else:
            reader.read_path(Path(path), recursive=recursive)
    return reader.manifests


def parse_manifests(data: bytes, name: str) -> Manifests:
    """Reads one file's bytes; `name` is for messages."""
    reader = _Reader()
    reader.read(data, name)
    return reader.manifests


def manifest_files(path: Path, *, recursive: bool = False) -> list[Path]:
    """The files that a path stands for. Raises OSError."""
    if not path.is_dir():
        return [path]
    entries = sorted(path.iterdir())
    files = [
        file
        for file in entries
        if file.suffix.lower() in _SUFFIXES
        and not file.name.startswith(".")
        and file.name not in _BESIDE_A_HANDLER
        and not file.is_dir()
    ]
    for folder in filter(_may_hold_manifests, entries) if recursive else ():
        files += manifest_files(folder, recursive=True)
    return files


def _may_hold_manifests(path: Path) -> bool:
    """Not what is hidden or installed, nor a link, which may lead in a circle."""
    is_installed = path.name == "node_modules" or os.access(path / "pyvenv.cfg", os.F_OK)
    return path.is_dir() and not (path.is_symlink() or path.name.startswith(".") or is_installed)


class _Reader:
    def __init__(self) -> None:
        self.manifests = Manifests()
        self._seen: dict[tuple[str, str, str], Entry] = {}
        self._entries = {
            "Function": self.manifests.functions,
            "FunctionSet": self.manifests.sets,
            "Environment": self.manifests.environments,
            "Secret": self.manifests.secrets,
            "ConfigMap": self.manifests.config_maps,
        }

    def read_path(self, path: Path, *, recursive: bool) -> None:
        try:
            files = manifest_files(path, recursive=recursive)
        except OSError as error:
            self._cannot_read(path, error)
            return
        if not files:
            self.manifests.problems.append(ManifestProblem(str(path), "holds no YAML or JSON file"))
        for file in files:
            try:
                data = file.read_bytes()
                # Further down, a handler's data and settings lie among the manifests.
                is_named = path in (file, file.parent) or file.stem.lower() == "function"
                if is_named or _OF_A_MANIFEST.search(decode_text(data, "replace")):
                    self.read(data, str(file))
            except OSError as error:
                self._cannot_read(file, error)

    def _cannot_read(self, path: Path, error: OSError) -> None:
        self.manifests.problems.append(
            ManifestProblem(str(path), f"cannot be read: {error.strerror}")
        )

    def read(self, data: bytes, file: str) -> None:
        for line, content in self._objects(data, file):
            kind = _text(content, "kind")
            namespace = _text(content, "metadata", "namespace")
            name = _text(content, "metadata", "name")
            try:
                body, warnings = normalise(content)
                self._add(Entry(body, file, came_from_cluster(content)))
            except InvalidSpec as error:
                message = str(error) if kind and name else f"the document at line {line}: {error}"
                self.manifests.problems.append(
                    ManifestProblem(file, message, kind, namespace, name)
                )
            else:
                self.manifests.warnings.extend(
                    ManifestProblem(file, warning, kind, namespace, name) for warning in warnings
                )

    def _objects(self, data: bytes, file: str) -> Iterator[tuple[int, Any]]:
        for document in read_documents(data):
            if isinstance(document, Unreadable):
                self.manifests.problems.append(ManifestProblem(file, str(document)))
            else:
                yield from ((document.line, each) for each in unwrap_lists(document.content))

    def _add(self, entry: Entry) -> None:
        kind = known_kind(entry.body)
        if not kind:
            self.manifests.others.append(entry)
            return
        first = self._seen.setdefault((kind, entry.namespace or "default", entry.name), entry)
        if first is entry:
            self._entries[kind].append(entry)
        elif first.body != entry.body:
            raise InvalidSpec(f"is already defined differently in {first.file}; keep one")


def _text(value: Any, *path: str) -> str | None:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, Unquoted):
        return value.text
    return value if isinstance(value, str) and value else None
