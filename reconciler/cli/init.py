"""`gitfn init`: a git repository with a handler and a manifest, ready for `gitfn run`."""

import re
import shlex
from pathlib import Path

import click

from reconciler.api.runtimes import BUILT_IN, LANGUAGES
from reconciler.cli.init_templates import TEMPLATES, plain_template

MANIFEST = """\
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  name: "{name}"
spec:
  runtime: {runtime}
{signature}  source:
    gitRepository:
      url: .  # this repository; on a cluster, put its remote URL here
      reference: main
      interval: 1s  # how often to look for a new commit
"""


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--runtime",
    type=click.Choice(list(BUILT_IN)),
    help="The handler's runtime. By default python312, or the template's.",
)
@click.option(
    "--template",
    "template_name",
    type=click.Choice(list(TEMPLATES)),
    help="Start from this kind of project rather than from a plain handler.",
)
def command(folder: Path, runtime: str | None, template_name: str | None) -> None:
    """Create a git repository in DIR with a sample Function, named after DIR."""
    name = function_name(folder.resolve().name)
    template = TEMPLATES[template_name] if template_name else plain_template(runtime or "python312")
    language = LANGUAGES[template.language]
    runtime = runtime or language.usual_runtime
    if BUILT_IN[runtime].language != template.language:
        raise click.UsageError(
            f"--template {template_name} needs a {language.title} runtime, "
            f"such as {language.usual_runtime}, and --runtime is {runtime}."
        )
    signature = f"  signature: {template.signature}\n" if template.signature else ""
    files = {
        **template.files,
        "function.yaml": MANIFEST.format(name=name, runtime=runtime, signature=signature),
        ".gitignore": f"{language.ignored_folder}/\n",
    }
    handler = next(iter(files))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise click.ClickException(f"{folder} is not empty. Name a new or an empty folder.")
        _commit(folder, files)
    except OSError as error:
        raise click.ClickException(f"Cannot write to {folder}: {error.strerror}.") from error
    click.echo(f"Created Function {name} in {folder}. Serve it:\n")
    click.echo(f"    gitfn run -f {shlex.quote(str(folder / 'function.yaml'))}\n")
    click.echo(f"Then edit {folder / handler}, and commit to see it roll:\n")
    click.echo(f"    git -C {shlex.quote(str(folder))} commit -am 'Say something else'\n")


def function_name(folder_name: str) -> str:
    """The nearest name that a Service may have: a letter, then letters, digits and hyphens."""
    words = re.sub(r"[^a-z0-9]+", "-", folder_name.lower())
    return words.lstrip("0123456789-")[:63].rstrip("-") or "hello"


def _commit(folder: Path, files: dict[str, str]) -> None:
    from dulwich.repo import Repo

    for path, text in files.items():
        (folder / path).write_text(text, encoding="utf-8")
    author = b"gitfn <gitfn@localhost>"
    with Repo.init(folder, default_branch=b"main") as repository:
        tree = repository.get_worktree()
        tree.stage(list(files))
        tree.commit(b"Add a sample Function\n", committer=author, author=author, sign=False)
