"""What a manager installs from a whole workspace, gitfn installs from one Function's part of it.

To try many more workspaces: WORKSPACE_SEEDS=0-200 pytest tests/installs/test_workspaces.py
"""

import contextlib
import json
import os
import shutil
import subprocess

import pytest

from gitsync import Snapshot
from reconciler.cli.own_fetch import SETTINGS
from reconciler.projects.dependencies import outside_needs
from tests.installs import workspaces
from tests.installs.steps import Steps, survey_of, write
from tests.servers.package_index import PackageIndex
from tests.servers.package_tools import PNPM, YARN_1, YARN_4, command_of, publish_tools
from tests.servers.programs import require

MANAGERS = {"npm": "npm", "pnpm": PNPM, "yarn1": YARN_1, "yarn4": YARN_4}
# Together these have every trait, with and without a lock. An odd one is installed in stages.
SEEDS = {
    "npm": [27, 56, 75, 78],
    "pnpm": [0, 1, 5, 34, 36, 38],
    "yarn1": [0, 1, 7, 9, 23, 54],
    "yarn4": [4, 8, 10, 43, 49],
}
if ASKED := os.environ.get("WORKSPACE_SEEDS"):
    SEEDS = dict.fromkeys(MANAGERS, range(*map(int, ASKED.split("-"))))
LOCKS = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock")


@pytest.fixture(scope="module")
def index():
    require("npm")
    with PackageIndex() as started:
        started.is_private = False
        publish_tools(started)
        started.earlier = workspaces.fill(started)
        yield started


@contextlib.contextmanager
def as_it_was(index):
    now, index.files = index.files, index.earlier
    try:
        yield
    finally:
        index.files = now


def install_whole(home, workspace, index):
    """As its developer does. Returns the checkout, or None if the manager refuses it."""
    checkout, url = write(home / "checkout", workspace.files), f"http://{index.address}"
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "NPM_CONFIG_REGISTRY": url}
    env |= {"NPM_CONFIG_UPDATE_NOTIFIER": "false", "YARN_IGNORE_PATH": "1"}
    arguments = {
        "npm": ["--no-audit"],
        YARN_1: ["--no-default-rc", "--registry", url, "--cache-folder", home / "yarn"],
        YARN_4: [],
    }.get(workspace.manager, ["--no-frozen-lockfile"])
    if workspace.manager == YARN_1:
        env["YARN_DISABLE_SELF_UPDATE_CHECK"] = "true"
    if workspace.manager == YARN_4:
        env |= {"YARN_NPM_REGISTRY_SERVER": url, "YARN_ENABLE_TELEMETRY": "0"}
        env["YARN_UNSAFE_HTTP_WHITELIST"] = index.address.partition(":")[0]
    command = [*command_of(workspace.manager), "install", *arguments]
    with as_it_was(index) if workspace.is_locked else contextlib.nullcontext():
        done = subprocess.run(command, cwd=checkout, env=env, check=False, timeout=120)
    return None if done.returncode else checkout


def reached_from(folder, top, trail=""):
    """The code that each chain of `require` leads to."""
    package = json.loads((folder / "package.json").read_text())
    code = (folder / "index.js").read_text()
    names = {*package.get("dependencies", ()), *package.get("optionalDependencies", ())}
    if "our " not in code:
        names |= set(package.get("peerDependencies", ()))
    found = {trail: f"{package.get('name')}: {code}"}
    for name in sorted(names) if trail.count(">") < 5 else ():
        places = (each / "node_modules" / name for each in (folder, *folder.parents))
        place = next((each for each in places if each.is_relative_to(top) and each.exists()), None)
        if place is None:
            found[f"{trail} > {name}"] = "missing"
        else:
            found |= reached_from(place.resolve(), top, f"{trail} > {name}")
    return found


def part_of(home, workspace, checkout):
    """The files that a fetch gives the Function."""
    locks = {name: (checkout / name).read_text() for name in LOCKS if (checkout / name).exists()}
    commit = write(home / "commit", workspace.files | (locks if workspace.is_locked else {}))
    snapshot = Snapshot.of_folder(commit, SETTINGS, workspace.folder, (), outside_needs)
    return {file.path: file.content for file in snapshot.files}, snapshot.folder


def install_part(steps, files, *, in_stages):
    if not in_stages:
        return steps.run("source", files)
    tools, served = (steps.run(stage, files, stage=stage) for stage in ("tools", "served"))
    built = steps.run("built", files, over=tools, stage="build")
    steps.lay_over(served, built)
    return served


@pytest.mark.parametrize(
    ("manager", "seed"), [(name, seed) for name, seeds in SEEDS.items() for seed in seeds]
)
def test_a_part_installs_as_the_whole_does(tmp_path, index, manager, seed):
    workspace = workspaces.workspace_of(MANAGERS[manager], seed)
    print("locked:", workspace.is_locked, workspace.traits)
    index.requests.clear()
    checkout = install_whole(tmp_path / "developer", workspace, index)
    if checkout is None and ASKED:
        pytest.skip("its own manager refuses it")
    expected, asked = reached_from(checkout / workspace.folder, checkout), set(index.requests)
    files, folder = part_of(tmp_path, workspace, checkout)
    survey = survey_of(files, folder)
    assert survey.faults == []
    assert [each for each in survey.warnings if "is not run" not in each] == []
    if not survey.has_work:
        assert len(expected) == 1
        return

    index.requests.clear()
    steps = Steps(tmp_path / "gitfn", index, folder, MANAGERS[manager])
    source = install_part(steps, files, in_stages=seed % 2)

    assert reached_from(source / folder, source) == expected
    strangers = {f"/{name}".replace("/money", "%2fmoney") for name in workspaces.OWN_NAMES}
    assert not strangers & {path.lower() for path in set(index.requests) - asked}
    if "a sibling to build" in workspace.traits and "our libs/money'" in str(expected):
        assert (source / "libs/money/dist/index.js").exists()
    shutil.rmtree(tmp_path)
