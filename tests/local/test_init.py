import subprocess

import pytest
from click.testing import CliRunner

from reconciler.api.function.spec import parse_function
from reconciler.api.manifests.reader import read_manifests
from reconciler.api.runtimes import BUILT_IN
from reconciler.cli import main
from reconciler.cli.init_templates import TEMPLATES
from tests.runtimes.harness import FASTAPI_PIN, Server, python_libraries
from tests.servers.git_http import GIT_ENVIRONMENT


def init(*arguments):
    return CliRunner().invoke(main, ["init", *map(str, arguments)], catch_exceptions=False)


def git(folder, *arguments):
    return subprocess.check_output(
        ["git", "-C", folder, *arguments], env=GIT_ENVIRONMENT, text=True
    )


@pytest.mark.parametrize("runtime", BUILT_IN)
def test_it_makes_a_clean_repository_with_a_valid_function(tmp_path, runtime):
    folder = tmp_path / "new" / "shop"

    result = init(folder, "--runtime", runtime)

    assert result.exit_code == 0
    assert f"gitfn run -f {folder}/function.yaml" in result.output
    assert git(folder, "status", "--porcelain", "--branch") == "## main\n"
    assert git(folder, "fsck", "--strict") == ""
    manifests = read_manifests([folder])
    assert manifests.problems == manifests.warnings == []
    assert [each.body["spec"]["runtime"] for each in manifests.functions] == [runtime]


@pytest.mark.parametrize(
    ("folder", "name"),
    [("My Shop_2", "my-shop-2"), (".demo", "demo"), ("2024", "hello"), ("no", "no")],
)
def test_any_folder_gives_a_valid_name(tmp_path, folder, name):
    assert init(tmp_path / folder).exit_code == 0
    assert [each.name for each in read_manifests([tmp_path / folder]).functions] == [name]


def test_a_folder_with_files_is_left_alone(tmp_path):
    (tmp_path / "handler.py").write_text("mine")

    result = init(tmp_path)

    assert result.exit_code == 1
    assert "is not empty" in result.output
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_template_refuses_a_runtime_of_the_other_language(tmp_path):
    result = init(tmp_path, "--template", "fastapi", "--runtime", "nodejs22")

    assert result.exit_code == 2
    assert "needs a Python runtime" in result.output
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "option",
    [
        *(f"--runtime={name}" for name in BUILT_IN if name in ("python314", "nodejs26")),
        *(f"--template={name}" for name in TEMPLATES),
    ],
)
def test_each_start_answers_and_opts_in_to_being_rolled_back(tmp_path, option):
    assert init(tmp_path / "shop", option).exit_code == 0
    spec = parse_function(read_manifests([tmp_path / "shop"]).functions[0].body).spec
    variables = {"FUNC_RUNTIME": spec.runtime, "FUNC_SIGNATURE": spec.signature or ""}
    if (tmp_path / "shop" / "requirements.txt").exists():
        variables["PYTHONPATH"] = str(python_libraries(FASTAPI_PIN))

    language = BUILT_IN[spec.runtime].language
    with Server(language, tmp_path / "server", tmp_path / "shop", **variables) as server:
        assert "Hello from gitfn" in server.call("/").text
