"""New files are refused when their install would not give what the project asks for."""

import tracemalloc

import pytest

from gitsync import GitSettings, Snapshot
from reconciler.api.function.revision import Revision
from reconciler.api.runtimes import layout_of
from reconciler.engine import Problem
from reconciler.engine.source.reader import accepted_revision
from reconciler.projects.dependencies import first_needs, outside_needs
from tests.installs.projects import PROJECTS, package, pyproject
from tests.store.harness import function_of, snapshot_of

PYTHON, NODEJS = "python312", "nodejs22"
PYPROJECT = {"pyproject.toml": pyproject("fn", "demo==1")}
PIPFILE = {"Pipfile": '[packages]\ndemo = "==1"\n[dev-packages]\npytest = "*"'}
POETRY = '[tool.poetry.dependencies]\npython = "{}"\ndemo = "1"'
PACKAGE = {"package.json": package("fn", {"demo": "1"})}
TWO_LOCKS = {"package-lock.json": "{}", "pnpm-lock.yaml": ""}
NODE_26 = {"package.json": package("fn", {"demo": "1"}, engines={"node": ">=26"})}


def accept(snapshot, runtime, kept=(), **spec):
    layout = layout_of(runtime.rstrip("0123456789"))
    return accepted_revision(snapshot, "origin", function_of(runtime=runtime, **spec), layout, kept)


def refusal(snapshot, runtime, **spec):
    try:
        accept(snapshot, runtime, **spec)
    except Problem as problem:
        return problem.message
    return None


def locked(*dependencies, recorded='{name = "demo", specifier = ">=1"}', rest=""):
    return {
        "pyproject.toml": pyproject("fn", *dependencies, rest=rest),
        "uv.lock": '[[package]]\nname = "demo"\nversion = "1.0"\n[[package]]\nname = "fn"\n'
        f"[package.metadata]\nrequires-dist = [{recorded}]",
    }


AT_V1 = '{name = "demo", git = "https://example.com/demo.git?rev=v1"}'
FROM_GIT = '[tool.uv.sources]\ndemo = {{git = "https://example.com/demo.git", rev = "{}"}}'
FAULTY = [
    (PYTHON, {"pyproject.toml": "[project]\nname = fn"}, "pyproject.toml cannot be read.*line 2"),
    (PYTHON, {"pyproject.toml": "[project", "requirements.txt": "a"}, "pyproject.toml cannot be"),
    (PYTHON, {"pyproject.toml": '[project]\ndependecies = ["a"]'}, "mean 'dependencies'"),
    (PYTHON, {"pyproject.toml": '[projet]\ndependencies = ["a"]'}, "'projet'; did you mean"),
    (PYTHON, {"pyproject.toml": '[project.dependencies]\na = "1"'}, "is not a list of strings"),
    (PYTHON, locked("demo", recorded='{name = "demo", marker = "os_name == 1"}'), "out of date"),
    (PYTHON, locked("demo", rest='[tool.uv.sources]\ndemo = {git = "x"}'), "out of date"),
    (PYTHON, {"pyproject.toml": '[tool.poetry.dependecies]\na = "1"'}, "key 'dependecies'"),
    (PYTHON, {"pyproject.toml": 'dependencies = ["a"]\n[project]'}, "dependencies at the top"),
    (PYTHON, {"pyproject.toml": '[project.urls]\ndependencies = ["a"]'}, "move them under"),
    (PYTHON, {"setup.cfg": "[options]\ninstall_requires =\n  a"}, "cfg has install_requires"),
    (PYTHON, {"pyproject.toml": pyproject("fn", "a @ ../a")}, "names ../a, which is missing"),
    (PYTHON, {"requirements.txt": "-r base.txt"}, "names base.txt, which is missing"),
    (
        PYTHON,
        {"requirements.txt": "a\n# thé".encode("cp1252")},
        "2 of requirements.txt is not UTF-8",
    ),
    (PYTHON, {"requirements.txt": "-c a.txt", "a.txt": b"# \xe9 "}, "line 1 of a.txt is not UTF-8"),
    (PYTHON, PIPFILE, "nothing is installed, but Pipfile asks for demo;"),
    (PYTHON, PIPFILE | {"requirements.txt": "other"}, "Pipfile asks for demo;"),
    (PYTHON, {"environment.yml": "dependencies: [python=3.12, numpy>=2]"}, "asks for numpy;"),
    (PYTHON, {"setup.py": "setup(install_requires=['a'])"}, "setup.py has install_requires"),
    (PYTHON, PYPROJECT | {"requirements.txt": "# see pyproject"}, "pyproject.toml asks for demo"),
    (PYTHON, PYPROJECT | {"requirements.txt": "a", "uv.lock": ""}, "pyproject.toml asks for demo"),
    (PYTHON, PYPROJECT | {"pdm.lock": ""}, "pdm.lock pins versions"),
    (PYTHON, {"uv.lock": ""}, "nothing is installed, but uv.lock pins"),
    (PYTHON, locked("demo>=1") | {"poetry.lock": ""}, "poetry.lock pins versions"),
    (PYTHON, PYPROJECT | {"uv.lock": "<<<<<<< ours"}, "uv.lock cannot be read"),
    (PYTHON, locked("demo>=2"), "uv.lock is out of date for demo"),
    (PYTHON, locked("demo[fast]>=1"), "out of date for demo"),
    (PYTHON, locked("demo", recorded='{name = "demo", marker = "extra == 1"}'), "out of date"),
    (PYTHON, locked("demo", recorded=AT_V1, rest=FROM_GIT.format("v2")), "out of date"),
    (PYTHON, locked("demo @ git+https://example.com/demo.git@v2", recorded=AT_V1), "out of date"),
    (PYTHON, locked("demo", rest='[tool.uv]\nconstraint-dependencies = ["demo>1"]'), "out of date"),
    (
        PYTHON,
        {"pyproject.toml": '[project]\nrequires-python = ">=3.14"', ".python-version": "3.12"},
        "requires-python in pyproject.toml asks for >=3.14, but python312 runs Python 3.12",
    ),
    (PYTHON, {"pyproject.toml": POETRY.format(">= 3.13, < 4")}, "asks for >= 3.13, < 4"),
    (NODEJS, {"package.json": '{"name": "fn",}'}, "package.json cannot be read.*line 1"),
    (NODEJS, {"package.json": PACKAGE["package.json"].encode("utf-16")}, "json is not UTF-8"),
    (NODEJS, PACKAGE | TWO_LOCKS, "pnpm-lock.yaml pins versions.*or set packageManager"),
    (NODEJS, PACKAGE | {"bun.lock": ""}, "bun.lock pins versions"),
    (NODEJS, {"package.json": '{"dependecies": {"a": "1"}}'}, "json has the key 'dependecies'"),
    (PYTHON, {"Pipfile.lock": "{}"}, "nothing is installed, but Pipfile.lock pins"),
    (PYTHON, PYPROJECT | PIPFILE | {"Pipfile.lock": "{}"}, "Pipfile.lock pins versions"),
    (PYTHON, {"pyproject.toml": '[tool.poetry.group.main.dependencies]\na = "1"'}, "group main"),
    (NODEJS, NODE_26 | {"pnpm-lock.yaml": ""}, "engines.node in package.json asks for >=26"),
]


@pytest.mark.parametrize(("runtime", "files", "cause"), FAULTY, ids=[each[2] for each in FAULTY])
def test_a_fault_refuses_only_new_files_in_its_own_language(runtime, files, cause):
    snapshot = snapshot_of(files)
    stored = Revision(digest=snapshot.digest, origin="origin")

    with pytest.raises(Problem, match=cause) as raised:
        accept(snapshot, runtime)
    assert (raised.value.reason, raised.value.transient) == ("DependenciesRefused", False)
    assert refusal(snapshot, NODEJS if runtime == PYTHON else PYTHON) is None
    assert accept(snapshot, runtime, kept=[stored]) == stored


@pytest.mark.parametrize(
    ("runtime", "files"),
    [
        (PYTHON, {"pyproject.toml": '[project]\nname = "fn"\n[tool.ruff]', "uv.lock": ""}),
        (PYTHON, {"pyproject.toml": '[project.optional-dependencies]\ntest = ["a"]'}),
        (PYTHON, PIPFILE | {"requirements.txt": "-r all.txt", "all.txt": "DEMO==1"}),
        (PYTHON, PYPROJECT | {"requirements.txt": "git+https://example.com/demo.git"}),
        (PYTHON, PYPROJECT | {"requirements.txt": "demo==1", "pdm.lock": ""}),
        (PYTHON, {"pyproject.toml": pyproject("fn", "a; os_name == 'nt'"), "requirements.txt": ""}),
        (PYTHON, {"environment.yml": "dependencies: [pytorch]", "requirements.txt": "torch"}),
        (PYTHON, {"setup.py": "def setup_tables(): ..."}),
        (PYTHON, {"pyproject.toml": "[tool.ruff]\nlint = {a = 1,\n}", "requirements.txt": "a"}),
        (PYTHON, PIPFILE | {"Pipfile.lock": "{}", "requirements.txt": "demo"}),
        (NODEJS, {"package.json": '{"devDependencies": {"a": "1"}, "devDependecies": {"b": "1"}}'}),
        (PYTHON, {"pyproject.toml": '[tool.poetry.dev-dependencies]\na = "1"'}),
        (PYTHON, {"setup.py": "setup(install_requires=[])  # install_requires=['a']"}),
        (PYTHON, {"setup.cfg": "[options]\ninstall_requires =\n\n[flake8]"}),
        (
            PYTHON,
            {"pyproject.toml": pyproject("fn", "a", "setuptools"), "requirements.txt": "a==1"},
        ),
        (PYTHON, {"environment.yml": "database: !ENV ${DATABASE}"}),
        (PYTHON, {"environment.yml": "- {name: MODE, value: live}"}),
        (PYTHON, {"requirements.txt": "demo # thé".encode("utf-16")}),
        (PYTHON, locked("demo>=0.5")),
        (PYTHON, locked("demo", rest='[tool.uv.sources]\ndemo = {url = "a.whl", extra = "x"}')),
        (PYTHON, locked("demo", rest="[tool.uv]\nno-sources = true\n" + FROM_GIT.format("v1"))),
        (PYTHON, locked("demo", recorded=AT_V1, rest=FROM_GIT.format("v1"))),
        (PYTHON, locked("demo @ git+https://example.com/demo.git@v1", recorded=AT_V1)),
        (PYTHON, {"pyproject.toml": POETRY.format("^3.9"), ".python-version": "3.9"}),
        (NODEJS, NODE_26),
        (
            NODEJS,
            {"package.json": package("fn", {"a": "1"}, packageManager="npm@9.0.0")} | TWO_LOCKS,
        ),
    ],
)
def test_what_loses_nothing_is_accepted(runtime, files):
    assert refusal(snapshot_of(files), runtime) is None


def test_the_version_in_an_image_of_ones_own_is_not_guessed():
    snapshot = snapshot_of({"pyproject.toml": '[project]\nrequires-python = ">=3.14"'})

    assert refusal(snapshot, PYTHON, runtimeImageOverride="example.com/python:1") is None


def test_a_builder_reads_what_it_likes():
    layout = layout_of("python")._replace(has_builder=True)

    assert accepted_revision(snapshot_of(PIPFILE), "origin", function_of(), layout)


def gathered(root, files, finder=outside_needs):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return Snapshot.of_folder(root, GitSettings(), "fn", (), finder)


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("uv workspace", "pyproject.toml", "[tool.uv.workspace"),
        ("npm workspace", "package.json", '{"workspaces": ["fn", "libs/*"],}'),
        ("npm workspace", "pnpm-workspace.yaml", "packages: ["),
        ("npm workspace", "libs/money/package.json", '{"name": "money",}'),
        ("npm workspace", "bun.lock", ""),
    ],
)
def test_a_fault_elsewhere_in_the_workspace_is_found(tmp_path, name, path, text):
    project = PROJECTS[name]
    files = project.files | {path: text}
    if path == "pnpm-workspace.yaml":
        del files["package.json"]

    message = refusal(gathered(tmp_path, files), PYTHON if project.language == "python" else NODEJS)

    assert f" {path} " in message


def test_a_stored_revision_is_fetched_again_without_what_only_shows_a_fault(tmp_path):
    files = PROJECTS["npm workspace"].files
    before = gathered(tmp_path, files).digest

    assert gathered(tmp_path, files | {"bun.lock": ""}, first_needs).digest == before


def test_a_path_of_the_other_language_that_leaves_the_repository_stops_no_fetch(tmp_path):
    snapshot = gathered(tmp_path, {"fn/requirements.txt": "-r ../../a.txt", "fn/handler.js": ""})

    assert refusal(snapshot, NODEJS) is None
    assert "names ../../a.txt, which is missing, ignored or outside" in refusal(snapshot, PYTHON)


@pytest.mark.parametrize("part", ["a", ' "a.\\"" ', "'a'"])
def test_an_endless_key_is_refused_before_it_is_parsed(part):
    snapshot = snapshot_of({"pyproject.toml": "\n" + ".".join([part] * 2000) + " = 1"})

    tracemalloc.start()
    message = refusal(snapshot, PYTHON)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert "a key has more than 32 parts (at line 2)" in message
    assert peak < 2 << 20
