"""Real package managers and build backends, for the tests' own index.

Run this first where there will be no route out.
"""

import fcntl
import hashlib
import platform
import subprocess
import sys

from reconciler.runtimes.install.python_steps import POETRY
from reconciler.runtimes.install.python_tools import UV
from tests.servers.programs import CACHE

BACKENDS = ["hatchling==1.33.0", "editables==0.6", "setuptools==84.2.1", "pdm-backend==2.5.0"]
GIT_PLUGINS = ["hatch-vcs==0.5.0", "setuptools-scm==10.3.4", "versioningit==3.3.0"]
GIT_PLUGINS += ["uv-dynamic-versioning==0.14.1", "poetry-dynamic-versioning==1.10.1"]
PYTHON = [*POETRY, *UV, "flit-core<4", *BACKENDS, *GIT_PLUGINS]
PNPM, YARN_1, YARN_4 = "pnpm@10.34.10", "yarn@1.22.22", "@yarnpkg/cli-dist@4.18.1"
NODEJS = [PNPM, YARN_1, YARN_4]
FOLDER = (
    CACHE / f"tools-{hashlib.sha256(str([PYTHON, NODEJS, sys.version]).encode()).hexdigest()[:8]}"
)


def download():
    """Wheels for this Python and for the pods', tarballs, and all of them installed in `here`."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (FOLDER / ".complete").exists():
            return
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", *PYTHON]
        tags = (f"--platform=manylinux{each}_{platform.machine()}" for each in ("2014", "_2_28"))
        uv = [sys.executable, "-m", "uv", "pip", "install", "-q", "--no-index", "--find-links=."]
        for command in (
            pip,
            [*pip, "--python-version=3.12", *tags],
            [
                *uv,
                "--compile-bytecode",
                "--python",
                sys.executable,
                "--target=here/poetry",
                *POETRY,
            ],
            ["npm", "pack", "--silent", *NODEJS],
            *(
                ["npm", "install", "--silent", "--prefix", f"here/{n}", each]
                for n, each in enumerate(NODEJS)
            ),
        ):
            subprocess.run(command, cwd=FOLDER, check=True, stdout=subprocess.DEVNULL)
        (FOLDER / ".complete").touch()


def command_of(tool):
    """How a developer would run it."""
    download()
    if tool in NODEJS:
        name = "pnpm" if tool == PNPM else "yarn"
        return [FOLDER / f"here/{NODEJS.index(tool)}/node_modules/.bin/{name}"]
    return {
        "npm": ["npm"],
        "uv": [sys.executable, "-m", "uv"],
        "poetry": ["env", f"PYTHONPATH={FOLDER}/here/poetry", sys.executable, "-Sm", "poetry"],
    }[tool]


def publish_tools(index):
    download()
    index.add_files(FOLDER)


if __name__ == "__main__":
    download()
