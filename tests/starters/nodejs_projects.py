"""Node.js projects in the shapes that their generators give, and the packages that they install.

Each answers with SIGN at /, and raises a RangeError at /broken. Run this first where there will be
no route out.
"""

import json
import shutil
import subprocess
from pathlib import Path

from tests.runtimes.harness import cached
from tests.servers.programs import require

SIGN = "The shop is open"
FAILS_AT = {
    "express": ("routes/index.js", 8),
    "fastify": ("routes/root.js", 5),
    "nest": ("src/shop.controller.ts", 15),
    "next": ("app/broken/route.ts", 2),
}
ENV = [{"name": "NEXT_TELEMETRY_DISABLED", "value": "1"}]
"""For `spec.env`, so that no build calls home."""

_PUBLISHED_BEFORE = "2027-01-01"  # pins what the pinned packages depend on


def files_of(name):
    folder = Path(__file__).parent / name
    own = {str(it.relative_to(folder)): it.read_text() for it in folder.rglob("*") if it.is_file()}
    return own | {"package-lock.json": (_downloaded(name) / "package-lock.json").read_text()}


def publish_packages(name, index):
    index.add_files(_downloaded(name))


def _downloaded(name):
    """A folder with the lock file, and the tarballs that it names for this platform."""
    manifest = Path(__file__).parent / name / "package.json"

    def download(folder):
        def npm(*words):
            command = [require("npm"), *words, "--silent", "--ignore-scripts", "--prefer-offline"]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        shutil.copy(manifest, folder)
        npm("install", f"--before={_PUBLISHED_BEFORE}", "--omit-lockfile-registry-resolved")
        installed = json.loads((folder / "node_modules/.package-lock.json").read_text())["packages"]
        releases = {
            f"{package.get('name') or path.rpartition('node_modules/')[2]}@{package['version']}"
            for path, package in installed.items()
        }
        npm("pack", *releases)
        shutil.rmtree(folder / "node_modules")

    return cached(f"starter-{name}", manifest.read_bytes() + _PUBLISHED_BEFORE.encode(), download)


if __name__ == "__main__":
    for each in FAILS_AT:
        _downloaded(each)
