"""A Node.js build runs apart from its installs, so that new code needs no new install."""

import json
import shutil
import subprocess

import pytest

from reconciler.engine import Problem
from tests.installs.projects import (
    MAKE,
    MAKER,
    NODE_MONEY,
    PNPM_WORKSPACE,
    nodejs,
    package,
)
from tests.installs.steps import Steps, survey_of
from tests.servers.package_index import PackageIndex
from tests.servers.package_tools import PNPM, YARN_1, YARN_4, publish_tools
from tests.servers.programs import require

MANAGERS = {"npm": None, "pnpm": PNPM, "yarn 1": YARN_1, "yarn 4": YARN_4}


@pytest.fixture(scope="module")
def index():
    require("npm")
    with PackageIndex() as started:
        started.cache_control = "max-age=0"
        publish_tools(started)
        started.add_package("maker", "1.0.0", {"make.js": MAKER}, bin={"maker": "make.js"})
        started.publish("1.0.0")
        yield started


def workspace(manager=None, **own):
    """The Function is built by a sibling's program, which that sibling's install script makes."""
    named = {"packageManager": manager.replace("@yarnpkg/cli-dist", "yarn")} if manager else {}
    span = "workspace:*" if manager in (PNPM, YARN_4) else "*"
    tool = {"devDependencies": {"maker": "*"}}
    own = {"devDependencies": {"copier": span}, "scripts": {"build": "copier app.in app.js"}} | own
    return (PNPM_WORKSPACE if manager == PNPM else {}) | {
        "package.json": package("root", private=True, workspaces=["fn", "libs/*"], **named),
        "fn/package.json": package("fn", {"money": span}, **own),
        "fn/app.in": "old",
        "libs/money/package.json": package(
            "money",
            {"demo": "*"},
            main="dist/index.js",
            scripts={"build": "maker index.js dist/index.js"},
            **tool,
        ),
        "libs/money/index.js": NODE_MONEY["libs/money/index.js"],
        "libs/copier/package.json": package(
            "copier",
            bin="dist/copy.js",
            scripts={"postinstall": "maker copy.js dist/copy.js"},
            **tool,
        ),
        "libs/copier/copy.js": MAKER,
    }


def answer(folder):
    call = ["node", "-p", "require('./app.js').main()"]
    return subprocess.check_output(call, cwd=folder / "fn", text=True).strip()


@pytest.mark.parametrize("manager", MANAGERS.values(), ids=MANAGERS)
def test_newer_code_is_built_with_no_install(tmp_path, index, manager):
    files, steps = workspace(manager), Steps(tmp_path, index)
    tools = steps.run("tools", files, stage="tools")
    index.requests.clear()
    served = steps.run("served", files, stage="served")
    assert not [*tools.glob("libs/*/dist"), *served.glob("libs/*/dist")]
    assert not list(served.rglob(".gitfn"))
    assert not [path for path in index.requests if path.endswith(".tgz")]

    index.requests.clear()
    files["fn/app.in"] = nodejs("money", "maker")
    shutil.rmtree(tmp_path / "scratch/manager")
    built = steps.run("built", files, over=tools, stage="build", build="app")

    assert index.requests == []
    assert {path: (built / path).read_text() for path in files} == files
    assert not list(built.glob("*lock*"))
    steps.lay_over(served, built)
    assert answer(served) == "ours on 1.0.0 -"


def test_a_command_runs_in_place_of_the_build_script(tmp_path, index):
    scripts = {"build": "exit 1", "prepare": "maker app.in prepared"}
    files = {
        "fn/package.json": package("fn", devDependencies={"maker": "*"}, scripts=scripts),
        "fn/app.in": nodejs("maker"),
    }
    steps = Steps(tmp_path, index)
    tools = steps.run("tools", files, stage="tools")

    command = ["maker", "prepared", "app.js"]
    built = steps.run("built", files, over=tools, stage="build", build=True, command=command)

    assert answer(built) == "1.0.0"


def test_a_command_needs_no_manifest(tmp_path, index):
    with pytest.raises(Problem, match=r"spec\.build failed"):
        Steps(tmp_path, index).run("built", {"fn/a": ""}, stage="build", command=["rm", "b"])


def test_a_script_that_the_manager_would_not_run_is_not_run(tmp_path, index):
    files = {
        "fn/package.json": package("fn", scripts={"prepare": "touch ran", "build": "touch built"}),
        "fn/.npmrc": "ignore-scripts=true",
    }
    steps = Steps(tmp_path, index)

    tools = steps.run("tools", files, stage="tools")
    built = steps.run("built", files, over=tools, stage="build", build=True)

    assert {each.name for each in built.glob("fn/[rb]*")} == {"built"}


def test_the_inputs_of_a_workspace_are_its_manifests_and_settings():
    files = workspace(PNPM) | {
        "patches/demo.patch": "",
        ".npmrc": "",
        "libs/copier/dist/copy.js": "",
    }

    survey = survey_of(files)

    code = {"fn/app.in", "libs/money/index.js", "libs/copier/copy.js"}
    assert survey.inputs & files.keys() == files.keys() - code


@pytest.mark.parametrize(
    ("own", "needs_code"),
    [
        ({}, False),
        ({"scripts": {"postinstall": MAKE, "prepare": MAKE}}, False),
        ({"scripts": {"preinstall": "npx only-allow pnpm"}}, False),
        ({"scripts": {"install": MAKE}}, True),
        ({"devDependencies": {"tool": "file:tool"}}, True),
        ({"dependenciesMeta": {"money": {"injected": True}}}, True),
        ({"optionalDependencies": {"@prisma/client": "6"}}, True),
    ],
    ids=json.dumps,
)
def test_which_installs_need_the_code(own, needs_code):
    assert survey_of(workspace(PNPM, **own)).needs_code is needs_code


def test_tools_alone_refuse_only_a_commit_that_is_built():
    files = {"fn/package.json": package("fn", devDependencies={"maker": "*"}), "fn/bun.lock": ""}

    survey = survey_of(files)

    assert (survey.has_tools, survey.has_work, survey.faults) == (True, False, [])
    assert "bun.lock" in survey.build_faults[0]
    assert not survey_of({"fn/package.json": package("fn")}).has_tools
