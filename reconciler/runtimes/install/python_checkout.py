# Makes the source look like a tagged checkout to uv, Poetry and build backends, while they run.
from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .python_manifests import (
    folders_from,
    members_of,
    name_of,
    read_toml,
)
from .python_tools import Failed, run

TOOL_VERSION = re.compile(rb"(?m)^[\w. \t]*(required-version|requires-poetry)[ \t]*=.*")
PRETEND = "SETUPTOOLS_SCM_PRETEND_VERSION"


def stand_in_for_checkout(projects: set[Path], stack: ExitStack) -> None:
    for folder in {each for project in projects for each in folders_from(project)}:
        # A team pins uv or Poetry so that all of them write the same lock. None is kept here.
        for file in filter(Path.is_file, (folder / "pyproject.toml", folder / "uv.toml")):
            if TOOL_VERSION.search(written := file.read_bytes()):
                stack.enter_context(restoring(file))
                file.write_bytes(TOOL_VERSION.sub(b"", written))
        # The source may have some files of a member that is not in use, and uv wants its manifest.
        for member in members_of(folder):
            if member.is_dir() and not (manifest := member / "pyproject.toml").exists():
                stack.enter_context(restoring(manifest))
                manifest.write_text("[tool.uv]\nmanaged = false\n", encoding="utf-8")


def stand_in_for_tags(version: str, projects: set[Path], scratch: Path, stack: ExitStack) -> None:
    # setuptools-scm may look for other tags, or in another folder, so it is told directly.
    for folder in () if PRETEND in os.environ else projects:
        if name := name_of(read_toml(file := folder / "pyproject.toml")):
            variable = f"{PRETEND}_FOR_{name.upper()}"
            os.environ.setdefault(variable, version)
            stack.enter_context(restoring(file))
            file.write_bytes(with_hatchs_version_from(variable, file.read_bytes()))
    if shutil.which("git") and not Path(".git").exists():
        with suppress(Failed):  # a backend may have a fallback of its own
            stack.enter_context(tagged(version, scratch))


def with_hatchs_version_from(variable: str, manifest: bytes) -> bytes:
    # hatch-vcs reads only the variable that holds for all packages, those of an index too.
    source, named = rb"""source *= *["']vcs["']""", f'variable = "{variable}"'.encode()
    on_a_line = re.sub(rb"(?m)^([\w. ]*)" + source, rb'\1source = "env"\n\1' + named, manifest)
    return re.sub(rb"([{,] *)" + source, rb'\1source = "env", ' + named, on_a_line)


@contextmanager
def tagged(version: str, scratch: Path) -> Iterator[None]:
    # The source as a tagged commit. Unlike a plugin's variable, that reaches no other package.
    if Path().stat().st_uid != os.getuid():  # a pod's volume, which git would not trust
        os.environ["HOME"] = str(scratch)
        with (scratch / ".gitconfig").open("a", encoding="utf-8") as settings:
            settings.write(f"\n[safe]\ndirectory = {Path.cwd()}\n")
    git = ["git", "-c", "user.name=gitfn", "-c", "user.email=gitfn@localhost"]
    git += ["-c", "init.defaultBranch=main", f"--git-dir={scratch}/git", "--work-tree=."]
    steps = [["init"], ["add", "-Af"], ["commit", "-m", version], ["tag", "-am.", f"v{version}"]]
    for step in steps:
        run(f"git {step[0]}", *git, *step, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    (scratch / "git/info").mkdir(exist_ok=True)
    (scratch / "git/info/exclude").write_text("/.local\n", encoding="utf-8")
    with restoring(Path(".git")):
        Path(".git").write_text(f"gitdir: {scratch / 'git'}\n", encoding="utf-8")
        yield


@contextmanager
def restoring(*files: Path) -> Iterator[None]:
    # A layer may hold the source, which must be as it was committed.
    before = {file: file.read_bytes() if file.is_file() else None for file in files}
    try:
        yield
    finally:
        for file, content in before.items():
            if content is None:
                file.unlink(missing_ok=True)
            elif file.read_bytes() != content:
                file.write_bytes(content)
