"""The files of the git Functions that are checked."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Protocol

from gitsync import GitError, Snapshot, Source
from gitsync.content.folder import answer_on_disk
from gitsync.content.gathering import Ask
from gitsync.references import parse_reference
from gitsync.urls import parse_url
from reconciler.api.function.source import GitRepository
from reconciler.api.function.spec import Function
from reconciler.api.reasons import Reason
from reconciler.cli.own_fetch import SETTINGS, fetch_sources
from reconciler.engine import Problem
from reconciler.engine.source.git import as_granted, source_of
from reconciler.local.files.catalog import Catalog
from reconciler.projects.dependencies import outside_needs


class SourceReader(Protocol):
    def __call__(self, function: Function, git: GitRepository) -> Snapshot:
        """Raises GitError or Problem."""


@contextmanager
def source_reader(
    functions: Iterable[Function],
    catalog: Catalog,
    worktree: Path | None,
    plain_http_hosts: tuple[str, ...],
) -> Iterator[SourceReader]:
    """Without a worktree, all are fetched in the background from now on."""
    if worktree:
        yield partial(_from_worktree, worktree, cache(partial(answer_on_disk, worktree, SETTINGS)))
        return
    sources: dict[Hashable, Source] = {}
    for function in functions:
        if git := function.spec.source.git_repository:
            with suppress(GitError, Problem):  # raised again in that Function's turn
                sources[id(function)] = _source(catalog, function, git)
    with fetch_sources(sources, plain_http_hosts) as batch:

        def read(function: Function, git: GitRepository) -> Snapshot:
            _source(catalog, function, git)
            return batch.take(id(function))

        yield read


def _from_worktree(root: Path, ask: Ask, function: Function, git: GitRepository) -> Snapshot:
    parse_url(git.url)
    parse_reference(git.reference, git.tag_prefix or "")
    return Snapshot.of_folder(root, SETTINGS, git.base_dir, git.include or (), outside_needs, ask)


def _source(catalog: Catalog, function: Function, git: GitRepository) -> Source:
    def secret(name: str, field: str) -> Mapping[str, bytes]:
        if (data := catalog.values(function.metadata.namespace, "Secret", name)) is not None:
            return data
        purpose = "to sign in with" if field == "auth" else "to verify with"
        raise Problem(
            Reason.SECRET_NOT_FOUND,
            f"the manifests have no Secret {name!r} {purpose}; "
            "add it with -f, or check a checkout with --worktree",
        )

    return as_granted(source_of(git, secret), function)
