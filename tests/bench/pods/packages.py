"""Real packages for the benchmark's own index. Run this first: the testbed has no route out."""

import platform
import subprocess
import sys

from tests.servers.programs import CACHE

FOLDER = CACHE / "packages-2"
PYTHON = ["requests==2.32.5", "pydantic==2.12.3"]
NODEJS = {"lodash": "4.17.21", "date-fns": "4.1.0"}
TOOLS = {"typescript": "5.9.3"}


def download():
    if (FOLDER / ".complete").exists():
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    for_pods = ["--python-version=3.12", f"--platform=manylinux2014_{platform.machine()}"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", *for_pods]
    npm = [
        "npm",
        "pack",
        "--silent",
        *(f"{name}@{version}" for name, version in (NODEJS | TOOLS).items()),
    ]
    for command in ([*pip, *PYTHON], npm):
        subprocess.run(command, cwd=FOLDER, check=True, stdout=subprocess.DEVNULL)
    (FOLDER / ".complete").touch()


def publish(index):
    download()
    index.add_files(FOLDER)


if __name__ == "__main__":
    download()
