"""A layer's key changes with all that shapes the layer, and with nothing else."""

import json

import pytest

from reconciler.api.function.revision import Revision
from reconciler.cluster.pod.layers import layers_of
from reconciler.cluster.pod.runtime import built_in
from reconciler.projects.layer_key import Base, installed_layer, versions_key
from tests.store.harness import function_of, revision_with


def package(**fields):
    return {"package.json": json.dumps({"dependencies": {"demo": "1"}, **fields})}


def layers(files, **spec):
    runtime = "nodejs22" if "package.json" in files else "python312"
    function = function_of(runtime=runtime, **spec)
    return layers_of(function, revision_with(files), built_in(function, runtime, {}))


def layer(files, **spec):
    """The last one that is made."""
    found = layers(files, **spec)
    return found.build or found.libraries


@pytest.mark.parametrize(
    "files",
    [
        {"handler.py": ""},
        {"requirements.txt": "# nothing yet\n\n"},
        {"package.json": '{"type": "module", "devDependencies": {"eslint": "9"}}'},
    ],
)
def test_with_nothing_to_install_there_is_no_layer(files):
    assert layer(files) is None


@pytest.mark.parametrize(
    ("files", "changed", "matters"),
    [
        ({"requirements.txt": "demo"}, "code", False),
        ({"requirements.txt": "demo @ https://example.com/demo.whl"}, "code", False),
        ({"requirements.txt": "demo"}, "requirements.txt", True),
        ({"requirements.txt": "-r deps/all.txt", "deps/all.txt": "demo"}, "deps/all.txt", True),
        ({"requirements.txt": "-c pins.txt\ndemo", "pins.txt": ""}, "pins.txt", True),
        ({"requirements.txt": "./library"}, "code", True),
        ({"requirements.txt": "-e ."}, "code", True),
        ({"requirements.txt": "--find-links wheels\ndemo"}, "code", True),
        ({"requirements.txt": "./library\r\n".encode("utf-16")}, "code", True),
        *(
            ({"requirements.txt": line, "base.txt": "demo==1"}, changed, changed != "code")
            for line in (
                '-r "base.txt"',
                "-r \\\n base.txt",
                "--pre -r base.txt",
                "-rbase.txt # all",
            )
            for changed in ("base.txt", "code")
        ),
        ({"requirements.txt": "demo==1 \\\n --hash=sha256:00"}, "code", False),
        ({"requirements.txt": "--requirem base.txt"}, "code", True),
        ({"requirements.txt": "-r ${FILE}"}, "code", True),
        ({"requirements.txt": "-r 'base.txt"}, "code", True),
        ({"pyproject.toml": '[project]\ndependencies = ["demo"]'}, "code", False),
        ({"pyproject.toml": '[project]\ndependencies = ["demo"]'}, "uv.lock", True),
        (package(scripts={"build": "tsc"}), "code", True),
        (package(scripts={"build": "tsc"}) | {"handler.ts": ""}, "code", False),
        (package(), "code", False),
        (package(), "package-lock.json", True),
        (package(), ".npmrc", True),
        (package(scripts={"test": "jest"}), "code", False),
        (package(scripts={"postinstall": "tsc"}), "code", True),
        (package(dependencies={"library": "file:library"}), "code", True),
        (package(workspaces=["packages/*"]), "code", True),
    ],
)
def test_which_files_shape_a_layer(files, changed, matters):
    assert (layer(files) != layer(files | {changed: "other"})) is matters


@pytest.mark.parametrize(
    ("spec", "matters"),
    [
        ({"runtimeImageOverride": "example.com/python:1"}, True),
        ({"env": [{"name": "PIP_PRE", "value": "1"}]}, True),
        ({"env": [{"name": "GREETING", "value": "hello"}]}, False),
        ({"replicas": 3}, False),
    ],
)
def test_which_fields_shape_a_layer(spec, matters):
    files = {"requirements.txt": "demo"}

    assert (layer(files) != layer(files, **spec)) is matters


@pytest.mark.parametrize(
    ("files", "runs_scripts"),
    [
        (package(), False),
        (package(scripts={"build": "tsc"}), True),
        (package(scripts={"build": "tsc"}) | {"handler.js": ""}, False),
        (package(scripts={"postinstall": "tsc"}), True),
        (package(workspaces=["a"]) | {"a/package.json": "{}"}, False),
        (package(workspaces=["a"]) | {"a/package.json": '{"scripts": {"build": "tsc"}}'}, True),
        ({"requirements.txt": ".", "setup.py": ""}, True),
        ({"requirements.txt": "./demo.whl", "demo.whl": ""}, False),
    ],
)
def test_any_variable_shapes_a_layer_that_scripts_make_but_not_its_versions(files, runs_scripts):
    before, after = (layers(files, env=[{"name": "STAGE", "value": each}]) for each in "ab")

    assert (before.keys != after.keys) is runs_scripts
    assert versions_key(before.libraries.key) == versions_key(after.libraries.key)


@pytest.mark.parametrize(
    ("install", "key"),
    [
        (
            {"file": "package.json", "installer": "npm", "hasBuild": True},
            "dc1e672b8cc93c9cfd2c7e2181497ccf",
        ),
        (
            {"file": "package.json", "installer": "npm", "isFallback": True},
            "a49ed0733b00cc329e8591254cb4dd8b",
        ),
        (
            {"file": "pnpm-lock.yaml", "installer": "pnpm@8.15.9", "isStale": True},
            "a9540173ce15b3a5fbae66a9f1cecbe8",
        ),
    ],
)
def test_a_revision_that_0_2_stored_keeps_its_key(install, key):
    stored = {"dependencies": {"nodejs": "inputs"}, "installs": {"nodejs": install}}
    revision = Revision.model_validate({"digest": "files", "origin": "origin", **stored})
    variables = [{"name": "STAGE", "value": "live"}]

    assert installed_layer(revision, "nodejs", "app", Base("a", "b"), variables).key == key


def test_a_lock_that_was_never_checked_does_not_pass_by_its_old_layer():
    function = function_of(runtime="nodejs22")
    new = revision_with(package() | {"pnpm-lock.yaml": ""})

    keys = (
        layers_of(function, each, built_in(function, "nodejs22", {})).libraries.key
        for each in (new, new.edited(defaults_version=None))
    )

    assert len(set(map(versions_key, keys))) == 2


def test_a_new_image_of_a_built_in_runtime_installs_the_same_versions():
    function, revision = function_of(), revision_with({"requirements.txt": "demo"})

    old, new = (
        layers_of(
            function, revision, built_in(function, "python312", {"python312": image})
        ).libraries.key
        for image in ("python:old", "python:new")
    )

    assert old != new
    assert versions_key(old) == versions_key(new)
