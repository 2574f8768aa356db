"""The Node.js steps, where something is absent or gone that the Function does not need."""

import json
import subprocess

import pytest

from reconciler.engine import Problem
from tests.installs.projects import NODE_MONEY, PNPM_WORKSPACE, nodejs, package
from tests.installs.steps import Steps
from tests.servers.package_index import PackageIndex
from tests.servers.package_tools import PNPM, YARN_1
from tests.servers.programs import require

# As the real one, it fails on a patch whose package is not installed.
PATCH_PACKAGE = """#!/usr/bin/env node
const fs = require('fs');
for (const name of fs.readdirSync('patches')) {
  const file = `node_modules/${name.replace(/\\+[^+]*$/, '').replace('+', '/')}/index.js`;
  fs.appendFileSync(fs.realpathSync(file), fs.readFileSync(`patches/${name}`));
}
"""


@pytest.fixture(scope="module")
def index():
    require("npm")
    with PackageIndex() as started:
        started.publish("1.0.0")
        started.add_package("patch-package", "1.0.0", {"run.js": PATCH_PACKAGE}, bin="run.js")
        started.add_package("gone", "1.0.0")
        del started.files["/gone/-/gone-1.0.0.tgz"]
        yield started


def named(manager):
    return {"packageManager": manager} if manager else {}


def answer(source):
    call = ["node", "-p", "require('./handler.js').main()"]
    return subprocess.check_output(call, cwd=source / "fn", text=True).strip()


@pytest.mark.parametrize("manager", [None, PNPM, YARN_1])
def test_a_tool_that_is_gone_and_not_needed_stops_no_install(tmp_path, index, manager):
    tools = {"gone": "*", "tarball": f"http://{index.address}/gone/-/gone-1.0.0.tgz"}
    files = {
        "fn/package.json": package("fn", {"demo": "*"}, devDependencies=tools, **named(manager)),
        "fn/handler.js": nodejs("demo"),
    }

    assert answer(Steps(tmp_path, index, manager=manager).run("source", files)) == "1.0.0"


def test_a_dependency_that_is_gone_still_does(tmp_path, index):
    files = {"fn/package.json": package("fn", {"gone": "*"}, devDependencies={"demo": "*"})}

    with pytest.raises(Problem, match=r"(?s)npm install failed.*gone"):
        Steps(tmp_path, index).run("source", files)


@pytest.mark.parametrize("manager", [None, YARN_1])
def test_the_roots_patches_apply_to_what_is_installed(tmp_path, index, manager):
    patching = {"scripts": {"postinstall": "patch-package"}, **named(manager)}
    patching |= {"devDependencies": {"patch-package": "*"}, "private": True}
    files = {
        "package.json": package("root", workspaces=["fn", "app"], **patching),
        "patches/demo+1.0.0.patch": "exports.version = 'patched';",
        "patches/@only+elsewhere+1.0.0.patch": "",
        "fn/package.json": package("fn", {"demo": "*"}),
        "fn/handler.js": nodejs("demo"),
    }

    source = Steps(tmp_path, index, manager=manager).run("source", files)

    assert answer(source) == "patched"
    assert len(list(source.glob("patches/*"))) == 2


def test_a_sibling_that_pnpm_copies_is_served_as_built(tmp_path, index):
    built = {"main": "built.js", "scripts": {"build": "cp index.js built.js"}}
    injected = {"dependenciesMeta": {"money": {"injected": True}}}
    files = NODE_MONEY | PNPM_WORKSPACE
    files["fn/package.json"] = package("fn", {"money": "workspace:*"}, **injected)
    files["libs/money/package.json"] = json.dumps(
        json.loads(files["libs/money/package.json"]) | built
    )

    assert answer(Steps(tmp_path, index, manager=PNPM).run("source", files)) == "ours on 1.0.0 -"
