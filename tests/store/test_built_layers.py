"""Builds in the init container: what is stored, and what is not done again."""

import json

import pytest

from reconciler.api.runtimes import Layout
from reconciler.cluster.pod.runtime import PodRuntime
from tests.starters import django_projects

COMPILE = """
const fs = require('fs');
const versions = `${require('compiler').version} ${require('demo').version}`;
fs.mkdirSync('dist');
fs.writeFileSync('dist/out', `${fs.readFileSync('code')} ${versions} ${process.env.STAGE}`);
fs.writeFileSync('node_modules/demo/generated', fs.readFileSync('code'));
fs.rmSync('code');
console.log('compiled');
"""
NODEJS = {
    "package.json": json.dumps(
        {
            "scripts": {"build": "node compile.js", "prepare": "echo > prepared"},
            "dependencies": {"demo": "*"},
            "devDependencies": {"compiler": "*"},
        }
    ),
    "compile.js": COMPILE,
}
STAGE = [{"name": "STAGE", "value": "live"}]
IN_PYTHON = [
    "python3",
    "-c",
    "import demo; print(open('code').read(), demo.version, file=open('out', 'w'))",
]


def files_in(pod):
    return {str(path.relative_to(pod.folder)) for path in pod.folder.rglob("*") if path.is_file()}


def test_a_commit_of_code_builds_again_and_asks_the_index_nothing(new_pod, port, package_index):
    package_index.add_package("compiler", "3.0.0")
    first = new_pod(NODEJS | {"code": "one"}, "nodejs22", env=STAGE).run()
    assert first.read("dist/out") == "one 3.0.0 1.0.0 live"
    package_index.publish("2.0.0")
    package_index.requests.clear()

    builder, replica = (
        new_pod(NODEJS | {"code": "two"}, "nodejs22", env=STAGE).run() for _ in "ab"
    )

    assert package_index.requests == []
    assert ("compiled" in builder.log, "compiled" in replica.log) == (True, False)
    assert replica.read("dist/out") == "two 3.0.0 1.0.0 live"
    assert replica.read("node_modules/demo/generated") == "two"
    assert files_in(builder) == files_in(replica) > {"prepared"}
    assert not any((replica.folder / gone).exists() for gone in ("node_modules/compiler", "code"))
    assert list(builder.scratch.iterdir()) == []

    port.wipe()
    again = new_pod(NODEJS | {"code": "two"}, "nodejs22", env=STAGE).run()
    assert again.read("dist/out") == "two 3.0.0 1.0.0 live"
    assert "1.0.0" in again.read("node_modules/demo/index.js")


def test_a_python_build_has_the_packages_and_installs_them_once(new_pod, package_index):
    project = {"requirements.txt": "demo\n"}
    assert new_pod(project | {"code": "one"}, build=IN_PYTHON).run().read("out") == "one 1.0.0\n"
    package_index.requests.clear()

    builder, replica = (new_pod(project | {"code": "two"}, build=IN_PYTHON).run() for _ in "ab")

    assert package_index.requests == []
    assert "Took what was built" in replica.log
    assert builder.read("out") == replica.read("out") == "two 1.0.0\n"
    assert (replica.folder / ".local/demo.py").exists()


@pytest.mark.parametrize("runtime", ["python312", "nodejs22", None])
def test_each_word_of_a_build_stays_text_with_no_store_and_nothing_to_install(new_pod, runtime):
    words = ["$(HOME) $HOME", "a; touch b", "it's `id`", ""]
    build = ["sh", "-c", 'printf "%s\\n" "$@" > out', "build", *words]
    runtime, tools = (runtime, None) if runtime else (PodRuntime(image="a", layout=Layout("")), [])

    pod = new_pod({"code": ""}, runtime, tools=tools, store_url="", build=build).run()

    assert pod.read("out").splitlines() == words


@pytest.mark.parametrize(
    ("build", "said"),
    [
        (
            ["sh", "-c", "echo $STAGE-secret; exit 3"],
            "a command failed, and its output is in the log",
        ),
        (["sass", "a.scss"], "sass: no such program is installed"),
        (["./code"], "./code: no such program is installed, or executable"),
    ],
)
def test_a_failed_build_keeps_its_output_out_of_status_and_stores_nothing(
    new_pod, port, build, said
):
    pod = new_pod({"code": ""}, build=build, env=STAGE).run(66)

    assert pod.message.startswith(f"spec.build failed: {said}")
    assert "live-secret" not in pod.message
    assert port.files() == []


def test_every_pod_tells_what_the_build_said(new_pod):
    build = ["sh", "-c", "rm -rf .[a-z]*; touch handler.py"]

    assert [new_pod({"code": ""}, build=build).run().message for _ in "ab"] == [
        "built\nhandler\n"
    ] * 2


@pytest.mark.parametrize("dependencies", [{}, {"demo": "*"}])
def test_committed_packages_are_those_of_the_commit(new_pod, dependencies):
    manifest = json.dumps({"scripts": {"build": "echo"}, "dependencies": dependencies})
    for text in ("one", "two", "two"):
        pod = new_pod({"package.json": manifest, "src/node_modules/own": text}, "nodejs22").run()

        assert pod.read("src/node_modules/own") == text


def test_the_output_has_odd_names_and_files_that_kept_their_date(new_pod):
    build = ["sh", "-c", "touch -t 200001010000 new; cp -p new .local/demo.py"]
    files = {"requirements.txt": "demo", "new": "patched", "a\\tb [c]": "odd"}

    _, replica = (new_pod(files, build=build).run() for _ in "ab")

    assert (replica.read(".local/demo.py"), replica.read("a\\tb [c]")) == ("patched", "odd")


def test_what_collectstatic_says_and_what_it_leaves_alone(new_pod, package_index, tmp_path):
    package_index.add_files(django_projects.wheels())

    def pod_with(settings):
        files = dict(django_projects.STARTPROJECT)
        files["shop/settings.py"] += f"STATIC_ROOT = BASE_DIR / 'collected'\n{settings}"
        return new_pod(files)

    key = tmp_path / "key"
    assert "settings-fail" in pod_with(f"open({str(key)!r})").run().message
    key.touch()
    assert (pod_with(f"open({str(key)!r})").run().folder / "collected/admin").is_dir()

    storage = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    storage["OPTIONS"] = {"location": str(tmp_path / "live")}
    assert "outside" in pod_with(f"STORAGES = {{'staticfiles': {storage}}}").run().message
    assert not (tmp_path / "live").exists()

    assert "set spec.build to []" in pod_with("STATICFILES_DIRS = [STATIC_ROOT]").run(66).message
