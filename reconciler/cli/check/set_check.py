"""What a set would make of a commit or a checkout: Functions to examine, and refusals."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from gitsync import GitError
from gitsync.content.scanner import FolderList
from gitsync.references import parse_reference
from gitsync.urls import parse_url
from reconciler.api.manifests.reader import Entry, ManifestProblem, Manifests
from reconciler.api.reasons import Reason
from reconciler.api.sets.membership import MEMBERSHIP
from reconciler.api.sets.spec import FunctionSet, parse_function_set
from reconciler.cli.own_fetch import SETTINGS, fetch_sources
from reconciler.engine.sets.declarations import declaration_of
from reconciler.engine.sets.listings import listing_source, scanner_of
from reconciler.engine.sets.member_specs import member_function
from reconciler.engine.sets.plan import CommitDeclarations, plan_of
from reconciler.engine.sets.policy import SetPolicy, unmatched_overrides
from reconciler.engine.sets.reports import passed_over_rows
from reconciler.local import with_absolute_url
from reconciler.local.files.catalog import Catalog


@dataclass
class _Expansion:
    catalog: Catalog
    worktree: Path | None
    plain_http_hosts: tuple[str, ...]
    functions: list[Entry] = field(default_factory=list)
    problems: list[ManifestProblem] = field(default_factory=list)
    warnings: list[ManifestProblem] = field(default_factory=list)

    def add(self, entry: Entry) -> None:
        function_set = parse_function_set(with_absolute_url(entry))
        about = (entry.kind, entry.namespace, entry.name)
        try:
            listed = self._list(function_set)
        except GitError as error:
            self.problems.append(ManifestProblem(entry.file, f"{error.reason}: {error}", *about))
            return
        namespace, spec = function_set.metadata.namespace, function_set.spec
        policy = SetPolicy.of(
            function_set, lambda it: bool(self.catalog.webhook_token(namespace, it))
        )
        declarations = [declaration_of(folder, policy) for folder in listed.folders]
        commit = CommitDeclarations(
            declarations=declarations, commit=listed.commit or "HEAD", is_empty=not declarations
        )
        plan, by_path = plan_of(policy, commit, {}), {each.path: each for each in declarations}
        if plan.is_empty:
            cause = f"no folder that matches {', '.join(spec.paths)} holds a function.yaml"
            self.problems.append(
                ManifestProblem(entry.file, f"{Reason.SET_EMPTY}: {cause}", *about)
            )
        if self.worktree and spec.git_repository.verify:
            text = "a worktree has no signature, so gitRepository.verify is not checked"
            self.warnings.append(ManifestProblem(entry.file, text, *about))
        for text in unmatched_overrides(function_set, {it.name for it in declarations if it.name}):
            self.warnings.append(ManifestProblem(entry.file, text, *about))
        for row in passed_over_rows(listed):
            self.warnings.append(ManifestProblem(entry.file, f"passed over {row.message}", *about))
        for path, name, message in plan.refusals:
            file = by_path[path].file
            cause = message.removeprefix(f"{file}: ")
            self.problems.append(ManifestProblem(file, cause, "Function", entry.namespace, name))
        for name, membership in plan.wanted.items():
            declared, function = by_path[membership.path], member_function(policy, membership, None)
            record = {MEMBERSHIP: membership.to_text()}
            function["metadata"] = {
                "name": name,
                "namespace": entry.namespace,
                "annotations": record,
            }
            self.functions.append(Entry(function, declared.file, entry.is_from_cluster))
            self.warnings += [ManifestProblem(declared.file, text) for text in declared.warnings]

    def _list(self, function_set: FunctionSet) -> FolderList:
        scanner, git = scanner_of(function_set), function_set.spec.git_repository
        if self.worktree:
            parse_url(git.url)
            parse_reference(git.reference, git.tag_prefix or "")
            return scanner.of_checkout(self.worktree, SETTINGS)

        def secret(name: str, purpose: str) -> Mapping[str, bytes]:
            data = self.catalog.values(function_set.metadata.namespace, "Secret", name)
            if data is None:
                raise GitError(
                    Reason.SECRET_NOT_FOUND,
                    f"the manifests have no Secret {name!r} for gitRepository.{purpose}; "
                    "add it with -f, or check a checkout with --worktree",
                )
            return data

        source = listing_source(function_set, secret, scanner)
        with fetch_sources({"set": source}, self.plain_http_hosts) as batch:
            listed = batch.take("set")
        if not isinstance(listed, FolderList):
            raise TypeError("git gave files in place of a list of folders")
        return listed


def with_members(
    manifests: Manifests, worktree: Path | None, plain_http_hosts: tuple[str, ...] = ()
) -> Manifests:
    """The manifests, with each set's Functions among them."""
    found = _Expansion(Catalog().updated(manifests), worktree, plain_http_hosts)
    for entry in manifests.sets:
        found.add(entry)
    return replace(
        manifests,
        functions=manifests.functions + found.functions,
        problems=manifests.problems + found.problems,
        warnings=manifests.warnings + found.warnings,
    )
