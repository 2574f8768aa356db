"""What is read from a project's own files, before any installer runs."""

import hashlib
import json
import random

import pytest

from reconciler.api.function.revision import Revision
from reconciler.api.runtimes import layout_of
from reconciler.cluster.pod.layers import layers_of, versions_name
from reconciler.cluster.pod.runtime import built_in
from reconciler.engine.source.reader import accepted_revision
from reconciler.engine.source.revisions import revision_of
from reconciler.projects.dependencies import outside_needs, read_installs
from reconciler.projects.install_notes import installed_from, warnings_of
from reconciler.projects.project_files import SnapshotView
from tests.installs.projects import PROJECTS, package, pyproject
from tests.store.harness import function_of, revision_with, snapshot_of

PYPROJECT = {"pyproject.toml": pyproject("fn", "demo")}
PACKAGE = {"package.json": package("fn", {"demo": "1"})}
NPM_LOCK = {"package-lock.json": json.dumps({"packages": {"": {"dependencies": {"demo": "1"}}}})}
PNPM_LOCK = {
    "pnpm-lock.yaml": "lockfileVersion: '6.0'\ndependencies:\n  demo:\n    specifier: '1'\n"
}


def notes(files):
    language, runtime = (
        ("nodejs", "nodejs22") if "package.json" in files else ("python", "python312")
    )
    function = function_of(runtime=runtime)
    revision = accepted_revision(snapshot_of(files), "origin", function, layout_of(language))
    return installed_from(revision, language), warnings_of(function, revision, language)


def with_package(**fields):
    return {"package.json": package("fn", **{"dependencies": {"demo": "1"}} | fields)}


@pytest.mark.parametrize(
    ("files", "file", "warning"),
    [
        (
            PYPROJECT | {"requirements.txt": ".", "uv.lock": ""},
            "requirements.txt",
            "uv.lock is passed over",
        ),
        (PYPROJECT | {"requirements.txt": "."}, "requirements.txt", None),
        (
            PYPROJECT | {"requirements.txt": "Demo==1"},
            "requirements.txt",
            "pyproject.toml is passed over",
        ),
        ({"pyproject.toml": "[tool.ruff]", "requirements.txt": "demo"}, "requirements.txt", None),
        (
            {"requirements.txt": "opentelemetry-sdk==1.27.0"},
            "requirements.txt",
            "exports no traces",
        ),
        (
            {"requirements.txt": "opentelemetry-sdk\nopentelemetry-exporter-otlp"},
            "requirements.txt",
            None,
        ),
        ({"Pipfile": ""}, None, "Pipfile is passed over; export it"),
        (with_package(dependencies={"a": "file:../a"}), "package.json", "../a, which is not in"),
        (
            {".python-version": "3.9\r\n".encode("utf-16")},
            None,
            "3.9, but python312 runs Python 3.12",
        ),
        ({".python-version": "3.12.4\n"}, None, None),
        ({"pyproject.toml": '[project]\nrequires-python = "==3.12.3"'}, None, None),
        (
            with_package(engines={"node": "18.x"}),
            "package.json",
            "18.x, but nodejs22 runs Node.js 22",
        ),
        (with_package(engines={"node": ">= 22.11"}), "package.json", None),
        (with_package(engines={"node": "the latest"}), "package.json", None),
        (PACKAGE | NPM_LOCK, "package-lock.json", None),
        (
            with_package(packageManager="pnpm@8.1.0+sha512.0") | NPM_LOCK | PNPM_LOCK,
            "pnpm-lock.yaml",
            "package-lock.json is passed over",
        ),
        (PACKAGE | {"yarn.lock": 'demo@2:\n  version "2.0.0"\n'}, "yarn.lock", "`yarn install`"),
        (PACKAGE | NPM_LOCK | {"bun.lock": ""}, "package-lock.json", "bun.lock is passed over"),
    ],
)
def test_what_is_installed_from_and_what_is_warned_of(files, file, warning):
    installed, warnings = notes(files)

    assert installed == file
    assert [warning in each for each in warnings] == [True] * bool(warning), warnings


@pytest.mark.parametrize(
    ("name", "needed"),
    [
        ("uv workspace", {"pyproject.toml", "libs/money"}),
        ("poetry, with a path", {"libs/money"}),
        ("requirements, with outside files", {"pins.txt", "libs/money"}),
        ("npm workspace", {"package.json", "libs/money", "libs/style/package.json"}),
        ("npm, with a path", {"libs/money"}),
        ("pnpm", set()),
    ],
)
def test_only_what_is_used_is_fetched(name, needed):
    view = SnapshotView(snapshot_of(PROJECTS[name].files))

    paths = {need.path for need in outside_needs(view, "fn")}

    there = {path for path in paths if view.is_file(path) or view.is_folder(path)}
    outside = {path for path in there if not path.startswith(("fn/", "libs/money/"))}
    assert outside == needed


@pytest.mark.parametrize(
    ("changed", "matters"),
    [("fn/handler.py", False), ("fn/pyproject.toml", True), ("libs/money/money.py", True)],
)
def test_a_python_sibling_shapes_the_layer_and_the_handler_does_not(changed, matters):
    files = PROJECTS["uv workspace"].files
    edited = files | {changed: files[changed] + "\n"}

    before, after = (read_installs(snapshot_of(each, "fn")).digests for each in (files, edited))

    assert (before != after) is matters


@pytest.mark.parametrize(
    ("runtime", "files"),
    [("python312", {"requirements.txt": "demo"}), ("nodejs22", PACKAGE | NPM_LOCK)],
)
def test_a_new_commit_finds_the_versions_that_a_stored_revision_recorded(runtime, files):
    function = function_of(runtime=runtime)
    listing = [(path, hashlib.sha256(files[path].encode()).hexdigest()) for path in sorted(files)]
    inputs = {
        runtime.rstrip("0123456789"): hashlib.sha256(json.dumps(listing).encode()).hexdigest()
    }
    new = revision_with(files)
    stored = Revision(digest="other", origin="origin", bundle=new.bundle, dependencies=inputs)

    layers = [
        layers_of(function, each, built_in(function, runtime, {})).libraries
        for each in (stored, new)
    ]

    assert len({versions_name(function, layer.key) for layer in layers}) == 1


def _mangled(value, chance):
    if chance.random() < 0.15:
        return chance.choice([None, 7, "", "../..", [], [7], {}, {"path": 7}, True, "**/**"])
    if isinstance(value, dict):
        return {key: _mangled(each, chance) for key, each in value.items()}
    return [_mangled(each, chance) for each in value] if isinstance(value, list) else value


def _damaged(path, text, chance):
    if path.endswith(".json"):
        return json.dumps(_mangled(json.loads(text), chance))
    lines = text.splitlines()
    values = ["7", "[7]", "{}", '""', "{path = 7}", '["("]', "'\\"]
    return "\n".join(
        f"{line.partition('=')[0]}= {chance.choice(values)}" if chance.random() < 0.1 else line
        for line in lines
    )


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_manifest_fails_neither_the_fetch_nor_the_revision(seed):
    chance, needs = random.Random(seed), []
    for project in PROJECTS.values():
        files = project.files | {project.file: project.files.get(project.file, "{}")}
        files = {path: _damaged(path, text, chance) for path, text in files.items()}
        snapshot = snapshot_of(files, folder="fn")

        needs += outside_needs(SnapshotView(snapshot), "fn")
        revision = revision_of(snapshot, "origin", None)

        assert Revision.model_validate(revision.to_json()) == revision
    # What can still be read is fetched, and nothing that it names can make the fetch fail.
    assert any(need.path.startswith("libs/") for need in needs)
    assert [need for need in needs if not need.optional] == []


def test_a_lock_that_leaves_siblings_out_is_not_stale():
    lock = {"yarn.lock": 'demo@>=1:\n  version "1.0.0"\n\nother@*:\n  version "1.0.0"\n'}
    snapshot = snapshot_of(PROJECTS["yarn 1 workspace"].files | lock, "fn")

    assert revision_of(snapshot, "origin", None).installs["nodejs"].warnings is None


@pytest.mark.parametrize("line", ["[" * 3_000_000, "-r " + "a" * 3_000_000], ids=["[", "-r"])
def test_an_endless_line_is_left_to_pip(line):
    revision = revision_with({"requirements.txt": line})

    assert revision.dependencies == {"python": revision.digest}
    assert revision.installs["python"].installer == "pip"
