"""The command: reads manifests, and reports on each Function."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from reconciler.api.manifests.reader import Manifests, read_manifests
from reconciler.api.printable import printable
from reconciler.cli import options
from reconciler.cli.check.checker import Checker, Finding
from reconciler.cli.check.set_check import with_members
from reconciler.cli.output import print_document, say, warn
from reconciler.cli.plain_http_flag import plain_http_hosts
from reconciler.client.errors import ClientError
from reconciler.local.files.inputs import parse_env_file

_MARKS = {True: click.style("ok    ", fg="green"), False: click.style("FAIL  ", fg="red")}
_INDENT = " " * 6


@click.command("check")
@options.manifests
@click.option(
    "--worktree",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the files of git Functions from this checkout, such as a pull request's.",
)
@click.option("--only", metavar="NAME", multiple=True, help="Check this Function and no others.")
@click.option(
    "--env-file",
    "env_files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="NAME=value lines for every handler. They win over spec.env.",
)
@click.option(
    "--load/--no-load",
    default=None,
    help="Load every handler, or none.  [default: all but those that came out of a cluster]",
)
@plain_http_hosts
@click.option("-v", "--verbose", is_flag=True, help="Show what installers and handlers print.")
@options.document
def command(
    files: tuple[str, ...],
    more: tuple[str, ...],
    recursive: bool,
    worktree: Path | None,
    only: tuple[str, ...],
    env_files: tuple[Path, ...],
    load: bool | None,
    plain_http_hosts: tuple[str, ...],
    verbose: bool,
    style: str | None,
) -> None:
    """Validate manifests, sign in, resolve each reference and load each handler, with no cluster.

    Loading installs a Function's dependencies and runs its code on this machine, as you. What
    came out of a cluster may be anyone's code, so that is loaded only with --load.

    \b
      gitfn check -f function.yaml --worktree .
      gitfn check -f set.yaml --worktree .
      kubectl get functions,secrets -A -o yaml | gitfn check -f -
    """
    manifests = read_manifests(files + more, recursive=recursive)
    manifests = _selected(with_members(manifests, worktree, plain_http_hosts), only)
    for warning in manifests.warnings:
        warn(str(warning))
    if not (manifests.functions or manifests.problems or manifests.sets):
        raise ClientError("The manifests hold no Function.")
    checker = Checker(manifests, worktree, _variables(env_files), load, verbose, plain_http_hosts)
    findings = []
    for finding in _findings(manifests, checker):
        findings.append(finding)
        if not style:
            _print(finding)
    if style:
        print_document({"findings": [finding.to_json() for finding in findings]}, style)
    if failed := sum(not finding.ok for finding in findings):
        raise ClientError(f"{failed} of {len(findings)} failed.")
    if len(findings) > 1 and not style:
        say(f"All {len(findings)} passed.")


def _selected(manifests: Manifests, only: tuple[str, ...]) -> Manifests:
    if not only:
        return manifests
    functions = [entry for entry in manifests.functions if entry.name in only]
    problems = [
        problem
        for problem in manifests.problems
        if problem.kind != "Function" or problem.name in (None, *only)
    ]
    if unknown := set(only) - {each.name for each in functions} - {each.name for each in problems}:
        raise ClientError(f"--only: the manifests hold no Function {', '.join(sorted(unknown))}.")
    return replace(manifests, functions=functions, problems=problems)


def _variables(env_files: tuple[Path, ...]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for path in env_files:
        try:
            variables |= parse_env_file(path.read_bytes())
        except ValueError as error:
            raise ClientError(f"{path}: {error}") from None
    return variables


def _findings(manifests: Manifests, checker: Checker) -> Iterator[Finding]:
    for problem in manifests.problems:
        yield Finding(
            file=problem.file,
            kind=problem.kind,
            namespace=problem.namespace,
            name=problem.name,
            ok=False,
            message=problem.message,
        )
    yield from checker.findings()


def _print(finding: Finding) -> None:
    name = "/".join(filter(None, [finding.namespace, finding.name]))
    subject = [finding.file, f"{finding.kind} {name}" if finding.kind and finding.name else None]
    lines = [": ".join(filter(None, [*subject, finding.message])), *finding.warnings]
    click.echo(_MARKS[finding.ok] + printable("\n".join(lines)).replace("\n", f"\n{_INDENT}"))
