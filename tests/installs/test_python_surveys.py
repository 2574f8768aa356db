"""What is read from a Python project's files, and what is fetched with it."""

import pytest

from gitsync import GitSettings, Snapshot
from reconciler.projects.dependencies import first_needs, outside_needs, read_installs
from reconciler.projects.interpreters import exclusion
from tests.installs.python_installs import toml
from tests.store.harness import function_of, snapshot_of


@pytest.mark.parametrize(
    ("text", "excluded"),
    [
        ("# The version to use.\n3.14\n", "3.14"),
        ("# Not 3.12 any more\r\n\r\n  3.14  # nor 3.12\r\n", "3.14"),
        ("\ufeff# Once 3.9\n3.12.4", None),
        ("3.13\n3.12\n", None),
        ("3.13.1\n3.11\n", "3.13.1 3.11"),
        ("3.11.12", "3.11.12"),
        ("3.1", "3.1"),
        ("312", None),
        ("311", "311"),
        ("3", None),
        ("3.13t", "3.13t"),
        ("cpython@3.12", None),
        ("cpython@3.13", "cpython@3.13"),
        ("cpython-3.12.4-linux-x86_64-gnu", None),
        ("pypy3.10-7.3.12", "pypy3.10-7.3.12"),
        (">= 3.11, < 3.13", None),
        (">=3.13", ">=3.13"),
        ("system", None),
        ("shop-1.0", None),
        ("# Nothing yet", None),
    ],
)
def test_python_version_is_read_as_pyenv_and_uv_read_it(text, excluded):
    wants = read_installs(snapshot_of({".python-version": text})).surveys["python"].wants

    said = [found for each in wants.items() if (found := exclusion(*each, function_of().spec))]

    expected = [f".python-version asks for {excluded}"] if excluded else []
    assert [each.partition(", but")[0] for each in said] == expected


def member(name, *dependencies, **about):
    return toml({"project": {"name": name, "dependencies": list(dependencies), **about}})


WORKSPACE = {
    "pyproject.toml": '[tool.uv]\nfind-links = ["wheels"]\nworkspace.members = ["fn", "libs/*"]',
    "README.md": "",
    "wheels/gnu-1-py3-none-any.whl": "",
    "fn/pyproject.toml": member("fn", "money") + '[dependency-groups]\ndev = ["style"]',
    "libs/money/pyproject.toml": member("money", readme="../../README.md"),
    "libs/style/pyproject.toml": member("style"),
    "libs/style/style.py": "",
    "libs/strict/pyproject.toml": member("strict", "ant<2"),
    "libs/strict-too/pyproject.toml": member("strict-too", "ant<2"),
    "libs/unrelated/pyproject.toml": member("unrelated", "ant>=1"),
}
FIRST = {"pyproject.toml", "fn/pyproject.toml", "libs/money/pyproject.toml"}
BUILT_FROM = {"README.md", "wheels/gnu-1-py3-none-any.whl"}
RESOLVED_WITH = {"libs/style/pyproject.toml", "libs/strict/pyproject.toml"}


@pytest.mark.parametrize(
    ("lock", "finder", "fetched"),
    [
        ({}, outside_needs, FIRST | BUILT_FROM | RESOLVED_WITH),
        ({"uv.lock": ""}, outside_needs, FIRST | BUILT_FROM | {"uv.lock"}),
        ({}, first_needs, FIRST),
    ],
    ids=["no lock", "locked", "stored by 0.2"],
)
def test_only_what_the_installers_read_is_fetched(tmp_path, lock, finder, fetched):
    for path, text in (WORKSPACE | lock).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)

    snapshot = Snapshot.of_folder(tmp_path, GitSettings(), "fn", (), finder)

    assert {file.path for file in snapshot.files} == fetched
