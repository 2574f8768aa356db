"""The files that the user named: manifests and env files, read again whenever they are saved."""

import contextlib
import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dotenv.parser import parse_stream

from auth import decode_text
from reconciler.api.manifests.reader import (
    ManifestProblem,
    Manifests,
    manifest_files,
    read_manifests,
)
from reconciler.engine import Key
from reconciler.local.console import GITFN, Console
from reconciler.local.files.catalog import Catalog, Identity, may_hide, place_of
from reconciler.local.files.provenance import Provenance


class Inputs:
    def __init__(
        self,
        manifests: Sequence[Path],
        env_files: Sequence[Path],
        only: Collection[str],
        console: Console,
        *,
        recursive: bool = False,
        loads_cluster_code: bool = False,
    ) -> None:
        self.catalog = Catalog()
        self._manifests = manifests
        self._variables: dict[Path, dict[str, str]] = {path: {} for path in env_files}
        self._only = only
        self._recursive = recursive
        self._loads_cluster_code = loads_cluster_code
        self._console = console
        self._reported: list[ManifestProblem] = []

    @property
    def overrides(self) -> dict[str, str]:
        return {name: value for file in self._variables.values() for name, value in file.items()}

    def files(self) -> Iterator[Path]:
        yield from self._variables
        for path in self._manifests:
            with contextlib.suppress(OSError):
                yield from manifest_files(path, recursive=self._recursive)

    def read(self) -> None:
        """Print what is newly wrong, and keep what the broken parts held before."""
        manifests = read_manifests(self._manifests, recursive=self._recursive)
        if not self._loads_cluster_code:
            manifests = manifests.refusing_cluster_code()
        manifests = replace(manifests, problems=[*manifests.problems, *self._emptied()])
        self.catalog = self.catalog.updated(manifests, self._only)
        problems = [*self.catalog.problems, *self._read_env_files()]
        for problem in problems:
            if problem not in self._reported:
                self._console.error(GITFN, str(problem))
        if self._reported and not problems:
            self._console.say(GITFN, "The files are valid again")
        self._reported = problems
        self._remark_on(manifests)

    def have_dropped(self, key: Key, known: Provenance) -> bool:
        """Whether a Function is gone from its file, rather than left out of this run or unread."""
        kind = "FunctionSet" if known.set_name else "Function"
        owner, file = Identity(kind, key.namespace, known.set_name or key.name), known.file or ""
        places = {Path(file), *(Path(file).parents if self._recursive else [Path(file).parent])}
        return (
            (known.is_removed or owner not in self.catalog.entries)
            and (not self._only or key.name in self._only)
            and any(place_of(path) in places for path in self._manifests)
            and not any(may_hide(problem, owner, file) for problem in self.catalog.problems)
            and not _is_empty(file)
        )

    def _emptied(self) -> Iterator[ManifestProblem]:
        """Editors empty a file before they write it, and a full disk leaves it so."""
        for file in sorted({entry.file for entry in self.catalog.entries.values()}):
            if _is_empty(file):
                yield ManifestProblem(file, "is empty now; what it held is kept")

    def _read_env_files(self) -> Iterator[ManifestProblem]:
        for path in self._variables:
            try:
                self._variables[path] = parse_env_file(path.read_bytes())
            except OSError as error:
                yield ManifestProblem(str(path), f"cannot be read: {error.strerror}")
            except ValueError as error:
                yield ManifestProblem(str(path), str(error))

    def _remark_on(self, manifests: Manifests) -> None:
        for warning in manifests.warnings:
            self._console.note(GITFN, str(warning))
        for entry in manifests.environments:
            self._console.note(GITFN, f"{entry.file}: Environment {entry.name} needs a cluster")
        if kinds := sorted({entry.kind for entry in manifests.others}):
            self._console.note(GITFN, f"no effect without a cluster: kind {', '.join(kinds)}")


def parse_env_file(data: bytes) -> dict[str, str]:
    """Raises ValueError, which names a line but never quotes it."""
    try:
        text = decode_text(data)
    except UnicodeDecodeError:
        raise ValueError("is not UTF-8 text") from None
    variables = {}
    for line in parse_stream(io.StringIO(text, newline=None)):
        if line.error or (line.key and (line.value is None or "=" in line.key)):
            blank_lines = line.original.string.count("\n", 0, _indent(line.original.string))
            raise ValueError(f"line {line.original.line + blank_lines} is not NAME=value")
        if line.key:
            variables[line.key] = line.value or ""
    return variables


def _is_empty(file: str) -> bool:
    try:
        return not Path(file).stat().st_size
    except OSError:
        return False


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
