# Installs the Function's own project: its metadata and scripts. Its code stays in the source.
from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from .python_manifests import (
    at,
    name_of,
    read_toml,
)
from .python_tools import Failed, Tools

# The layer outlives the source that it was made from, so it holds no path of that source.
FIND_OWN_MODULES = """import importlib.util, os, sys
source = os.environ.get("FUNCTION_PATH", "")
sys.path += [os.path.abspath(os.path.join(source, root)) for root in ROOTS]
class Generated:
    def find_spec(name, path=None, target=None):
        file = os.path.join(os.path.dirname(__file__), ".generated", name.removeprefix("src."))
        if os.path.isfile(file + ".py"):
            return importlib.util.spec_from_file_location(name, file + ".py")
sys.meta_path.append(Generated)
"""
SCRIPT = """import sys
from importlib.metadata import EntryPoint
if __name__ == "__main__":
    sys.exit(EntryPoint("", {!r}, "").load()())
"""


class OwnPackage:
    def __init__(self, folder: Path, target: Path, version: str) -> None:
        self._folder, self._target, self._version = folder, target, version
        self._manifest = read_toml(folder / "pyproject.toml")
        self._roots = import_roots(self._manifest)

    def install(self, builder: Tools | None) -> None:
        name = name_of(self._manifest)
        if not name or list(metadata.distributions(name=name, path=[str(self._target)])):
            return  # a dependency has that name
        built = self._build(builder) if builder else None
        if built:
            self._version = built.version
            points = [(each.group, each.name, each.value) for each in built.entry_points]
        else:
            points = list(entry_points_in(self._manifest))
        info = f"{name}-{self._version}.dist-info"
        described = built and built.read_text("METADATA")
        origin = {"url": self._folder.as_uri(), "dir_info": {"editable": True}}
        files = {
            f"{info}/METADATA": described or metadata_in(self._manifest, self._version),
            f"{info}/direct_url.json": json.dumps(origin),
            f"{info}/entry_points.txt": "".join(
                f"[{group}]\n" + "".join(f"{p[1]} = {p[2]}\n" for p in points if p[0] == group)
                for group in sorted({point[0] for point in points})
            ),
        }
        # Both sh and Python read this, and unlike a plain first line it allows a space in the path.
        head = f"#!/bin/sh\n'''exec' {shlex.quote(sys.executable)} \"$0\" \"$@\"\n' '''\n"
        for group, script, value in points:
            if group in ("console_scripts", "gui_scripts") and re.fullmatch(r"\w[\w.+-]*", script):
                files[f"bin/{script}"] = head + SCRIPT.format(value)
        if self._roots or (self._target / ".generated").exists():
            files["_own_modules.py"] = FIND_OWN_MODULES.replace("ROOTS", repr(self._roots))
            files["_own_modules.pth"] = "import _own_modules\n"
        files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files)
        for path, text in files.items():
            (file := self._target / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
            file.chmod(0o755 if path.startswith("bin/") else 0o644)

    def _build(self, tools: Tools) -> metadata.Distribution | None:
        built, before = tools.scratch / "own", set(self._modules())
        install = ["pip", "install", "--no-deps", "--target", str(built), *tools.uv_options]
        try:
            tools.uv("building the project's metadata", *install, "-e", ".", cwd=self._folder)
        except Failed:
            sys.stdout.write(f"so it comes from pyproject.toml, with the version {self._version}\n")
            return None
        # Such as the _version.py of hatch-vcs, which a later commit's source lacks.
        for file in set(self._modules()) - before:
            roots = (self._folder / each for each in (*self._roots, "src", ""))
            module = file.relative_to(next(filter(file.is_relative_to, roots)))
            (self._target / ".generated").mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, self._target / ".generated" / ".".join(module.parts))
        return next(iter(metadata.distributions(path=[str(built)])), None)

    def _modules(self) -> Iterator[Path]:
        return (each for each in self._folder.rglob("*.py") if self._target not in each.parents)


def metadata_in(manifest: dict[str, Any], version: str) -> str:
    project = at(manifest, "tool.poetry") | at(manifest, "project")
    fields = [("Metadata-Version", "2.4"), ("Name", project["name"]), ("Version", version)]
    texts = {"Summary": "description", "Requires-Python": "requires-python"}
    texts |= {"License-Expression": "license", "License": "license.text", "Home-page": "homepage"}
    fields += [(field, at(project, key, str)) for field, key in texts.items()]
    for role in ("Author", "Maintainer"):
        people = at(project, f"{role.lower()}s", list)
        named = [(at(each, "name", str), at(each, "email", str)) for each in people]
        addresses = [f"{name} <{email}>" if name else email for name, email in named if email]
        addresses += [each for each in people if isinstance(each, str)]
        fields.append((role, ", ".join(name for name, email in named if name and not email)))
        fields.append((f"{role}-email", ", ".join(addresses)))
    fields.append(("Keywords", ",".join(map(str, at(project, "keywords", list)))))
    fields += [("Classifier", each) for each in at(project, "classifiers", list)]
    fields += [("Project-URL", f"{name}, {url}") for name, url in at(project, "urls").items()]
    fields += [("Requires-Dist", each) for each in at(project, "dependencies", list)]
    extras = at(project, "optional-dependencies")
    for extra in extras:
        fields.append(("Provides-Extra", extra))
        for line in extras[extra] if isinstance(extras[extra], list) else ():
            wanted, _, marker = map(str.strip, str(line).partition(";"))
            marker = f"({marker}) and " if marker else ""
            fields.append(("Requires-Dist", f"{wanted} ; {marker}extra == '{extra}'"))
    return "".join(f"{field}: {' '.join(str(text).split())}\n" for field, text in fields if text)


def entry_points_in(manifest: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    groups = at(manifest, "tool.poetry.plugins") | at(manifest, "project.entry-points")
    scripts = at(manifest, "tool.poetry.scripts") | at(manifest, "project.scripts")
    groups |= {"console_scripts": scripts, "gui_scripts": at(manifest, "project.gui-scripts")}
    for group, points in groups.items():
        for name, point in points.items() if isinstance(points, dict) else ():
            value = at(point, "callable", str) or at(point, "reference", str) or point
            if isinstance(value, str) and at(point, "type", str) != "file":
                yield group, name, value


def import_roots(manifest: dict[str, Any]) -> list[str]:
    # Where its backend is told that its code is. The server knows of the folder itself and src.
    tool = at(manifest, "tool")
    roots = [at(each, "from", str) for each in at(tool, "poetry.packages", list)]
    roots += [at(tool, "setuptools.package-dir").get(""), at(tool, "pdm.build.package-dir", str)]
    roots += at(tool, "setuptools.packages.find.where", list)
    roots.append(at(tool, "uv.build-backend.module-root", str))
    for table in (at(tool, "hatch.build"), at(tool, "hatch.build.targets.wheel")):
        roots += [Path(str(each)).parent for each in at(table, "packages", list)]
        roots += at(table, "sources", list)
    return sorted({os.path.normpath(str(each)) for each in roots if each} - {".", "src"})
