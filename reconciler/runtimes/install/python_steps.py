# Installs a Python project's dependencies into ./.local. run.sh describes the variables.
# The versions are a constraints file, with a comment for each package that came from git.
# An image of the user's own may have an old Python, and no uv.
from __future__ import annotations

import copy
import json
import os
import re
import shutil
import sys
from contextlib import ExitStack, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from .python_checkout import (
    restoring,
    stand_in_for_checkout,
    stand_in_for_tags,
)
from .python_manifests import (
    as_toml,
    at,
    folders_from,
    indexes_of,
    members_of,
    name_of,
    names_in,
    read_toml,
    uv_indexes_of,
    uv_settings_of,
)
from .python_package import (
    OwnPackage,
)
from .python_tools import Failed, Tools

POETRY = ["poetry==2.5.3", "poetry-plugin-export==1.10.1"]
POETRY_CORE = ["poetry-core>=2,<3"]
POETRY_MAIN = "from poetry.console.application import main; sys.exit(main())"
LIST_POETRY_DEPENDENCIES = """from poetry.core.factory import Factory
for each in getattr(Factory().create_poetry(with_groups=False).package, sys.argv[1]):
    each.in_extras or each.is_optional() or print(each.to_pep_508())"""
# Its export would leave out, in silence, every package for a Python that the project excludes.
REQUIRE_POETRYS_PYTHON = """from poetry.core.constraints.version import Version
from poetry.core.factory import Factory
wanted = Factory().create_poetry(with_groups=False).package.python_constraint
running = Version.from_parts(*sys.version_info[:3])
wanted.allows(running) or sys.exit(f"pyproject.toml asks for Python {wanted}, not {running}")
"""
# Poetry knows no setting for the index that stands in for PyPI.
ADD_POETRY_SOURCES = """import os, pathlib, tomlkit
file = pathlib.Path("pyproject.toml")
project = tomlkit.parse(file.read_text(encoding="utf-8-sig"))
poetry = project["tool"]["poetry"]
sources = poetry.unwrap().get("source", [])
indexes = os.environ["INSTALL_INDEXES"].split()
if not indexes or (indexes[-1] != "PyPI" and any("url" not in each for each in sources)):
    sys.exit("Poetry would ask an index that pip's settings rule out")
if not any(each.get("priority", "primary") == "primary" for each in sources):
    for number, url in enumerate(indexes):
        sources.append({"name": f"pip-{number}", "url": url} if "/" in url else {"name": url})
    poetry["source"] = sources
file.write_text(tomlkit.dumps(project), encoding="utf-8")
"""
BUILD_SETTINGS = re.compile(r"config-settings(-package)?|extra-build-.*|allow-insecure-host")
GIT_PIN = "# git: "


class Project:
    def __init__(self, job: dict[str, Any], pins: str) -> None:
        self._job = job
        self._scratch = Path(os.environ["TMPDIR"])
        self._tools = Tools(job, self._scratch)
        self._folder = Path(job["folder"]).absolute()
        self._file = Path(job["file"]).absolute()
        self._pins = pins
        self._is_lenient = bool(job.get("isLenient"))  # stored by 0.2, and installed as it was
        self._members = [Path(each).absolute() for each in job.get("members", [])]
        self.target = Path(".local").absolute()

    def install(self) -> None:
        own = self._job.get("ownPackages", {})
        projects = {*self._members, *[self._folder] * ("version" in own)}
        with ExitStack() as stack:
            if not self._is_lenient:
                stand_in_for_checkout(projects, stack)
            if "gitVersion" in own:
                stand_in_for_tags(own["gitVersion"], projects, self._scratch, stack)
            if self._file.name == "requirements.txt":
                self._from_requirements()
                return
            has_dependencies = self._members or "version" not in own
            if has_dependencies or "builtFrom" in own:
                for name in self._tools.adopt_pip_settings():
                    sys.stdout.write(f"pip's setting {name} has no effect on {self._file.name}\n")
            if has_dependencies:
                self._from_project()
            if "version" in own:
                package = OwnPackage(self._folder, self.target, own["version"])
                package.install(self._tools if "builtFrom" in own else None)

    def _from_project(self) -> None:
        manifests = [
            read_toml(each / "pyproject.toml") for each in (self._folder, self._file.parent)
        ]
        if self._file.suffix == ".lock" and not self._job.get("isStale"):
            self._from_lock(manifests)
        else:
            self._from_manifest(manifests)

    def _from_requirements(self) -> None:
        # pip would ask an index for what a sibling project names in tool.uv.sources.
        needs_uv = self._job["installer"] == "uv" and self._job["folder"] and "members" in self._job
        has_uv = self._job["installer"] == "uv" and self._tools.uv_path
        if (needs_uv or has_uv) and (not self._tools.adopt_pip_settings() or needs_uv):
            as_pip = ["--no-config", "--index-strategy=unsafe-best-match", "-r", self._file.name]
            try:
                self._tools.uv_install(self.target, *as_pip, *self._uv_pins(), cwd=self._folder)
            except Failed:
                if needs_uv:
                    raise
                # uv is the stricter of the two, and what pip accepts must keep installing.
                shutil.rmtree(self.target, ignore_errors=True)
            else:
                return
        # An editable install would lead to this folder, which the layer outlives.
        with restoring(self._file):
            written = self._file.read_bytes()
            self._file.write_bytes(re.sub(rb"(?m)^\s*(-e|--editable)[ =]+", b"", written))
            arguments = ["-r", self._file.name, "-c", str(self._write("pins", self._pins))]
            self._tools.pip_install(self.target, *arguments, cwd=self._folder)

    def _from_lock(self, manifests: list[dict[str, Any]]) -> None:
        if self._file.name == "uv.lock":
            locked = self._uv_export(manifests[0], self._file.parent)
        else:
            locked = self._poetry_export("" if self._is_lenient else REQUIRE_POETRYS_PYTHON)
        # Hashes say which file is meant, so any index may supply it.
        options: list[str | Path] = ["--no-deps", "--index-strategy=unsafe-first-match"]
        if self._is_lenient or self._job["installer"] == "poetry":
            self._tools.prefer_indexes(indexes_of(manifests, "uv", "index"))
            options.append("--no-config")
        else:
            options += self._adopt_uv_settings(self._file.parent)
        self._tools.prefer_indexes(indexes_of(manifests, "poetry", "source"))
        listed = self._write("locked", locked)
        self._tools.uv_install(self.target, *options, "-r", listed, cwd=self._file.parent)

    def _uv_export(self, manifest: dict[str, Any], root: Path, *options: str) -> str:
        name = at(manifest, "project.name", str)
        export = ["export", "--frozen", "--no-config", "--no-default-groups", "--no-header"]
        export += ["--no-emit-project", *([f"--package={name}"] if name else []), *options]
        return self._tools.uv("uv export", *export, cwd=root)

    def _poetry_export(self, first: str, *options: str) -> str:
        export = [first + POETRY_MAIN, "export", "--without-urls", "--only=main", *options]
        return self._tools.run_fetched("poetry export", POETRY, *export, cwd=self._folder)

    def _adopt_uv_settings(self, root: Path) -> list[str | Path]:
        # Only where packages are and how they are built. An override would displace a locked one.
        settings = uv_settings_of(root)
        folders = dict.fromkeys([*self._members, root])
        self._tools.adopt_indexes([each for folder in folders for each in uv_indexes_of(folder)])
        kept = filter(BUILD_SETTINGS.fullmatch, settings)
        lines = "".join(f"{key} = {as_toml(settings[key])}\n" for key in kept)
        options: list[str | Path] = ["--config-file", self._write("settings", lines)]
        if limits := at(settings, "build-constraint-dependencies", list):
            options += ["--build-constraints", self._write("limits", "\n".join(limits))]
        return options

    def _from_manifest(self, manifests: list[dict[str, Any]]) -> None:
        if not (self._is_lenient or self._job["installer"] == "poetry"):
            self._prefer_uv_indexes()
        if not (self._is_lenient or self._pins) and (pins := self._as_resolved(manifests[0])):
            tools, self._pins = copy.deepcopy(self._tools), pins
            with suppress(Failed):
                self._resolve_and_install(manifests)
                return
            # The manager does not know all of pip's settings, such as its constraints.
            self._tools, self._pins = tools, ""
            shutil.rmtree(self.target, ignore_errors=True)
        self._resolve_and_install(manifests)

    def _resolve_and_install(self, manifests: list[dict[str, Any]]) -> None:
        wanted, is_poetrys = self._folder / "pyproject.toml", self._job["installer"] == "poetry"
        has_pins = bool(self._pins)
        if is_poetrys:
            wanted = self._poetrys_requirements()
            self._tools.prefer_indexes(indexes_of(manifests, "poetry", "source"))
        # uv takes a package from the first index that has its name, so that a public one cannot
        # displace a private one. Versions that are settled already may be in a later index.
        has_own = indexes_of(manifests, "uv", "index") or indexes_of(manifests, "poetry", "source")
        is_settled = has_pins and (not has_own or (is_poetrys and not self._is_lenient))
        if self._is_lenient and not has_own:
            self._tools.uv_options.append("--index-strategy=unsafe-best-match")
        elif self._job.get("isStale") or is_settled:
            self._tools.uv_options.append("--index-strategy=unsafe-first-match")
        if self._job.get("isStale") and not self._pins:
            self._pins = self._still_fitting(wanted)
        listed: list[str | Path] = [wanted, *self._uv_pins()]
        if not (self._is_lenient or is_poetrys) and (forks := self._forks()):
            listed += ["--overrides", self._write("forks", forks)]
        if not (self._is_lenient or is_poetrys) and (left_out := self._never_built()):
            exact = self._scratch / "pylock.toml"
            resolve = ["pip", "compile", "--quiet", f"-o{exact}", *self._tools.uv_options]
            resolve += (f"--no-emit-package={name}" for name in left_out)
            self._tools.uv("uv pip compile", *resolve, *listed, cwd=self._folder)
            listed = [exact, "--preview-features=pylock"]
        self._tools.uv_install(self.target, "-r", *listed, cwd=self._folder)

    def _poetrys_requirements(self) -> Path:
        # [project] may hold only a name, and Poetry's own table its path or its repository.
        script = [LIST_POETRY_DEPENDENCIES, "requires" if self._is_lenient else "all_requires"]
        listed = self._tools.run_fetched(
            "reading pyproject.toml", POETRY_CORE, *script, cwd=self._folder
        )
        if not self._is_lenient:
            self._pins = "\n".join([self._pins, *self._siblings().values()]).strip()
        return self._write("wanted", listed)

    def _prefer_uv_indexes(self) -> None:
        # pip's settings reach uv as variables, which would outrank the project's own.
        indexes = sorted(uv_indexes_of(self._root()), key=lambda each: bool(each.get("default")))
        self._tools.adopt_indexes([each for each in indexes if not each.get("explicit")])

    def _root(self) -> Path:
        roots = (each for each in folders_from(self._folder) if self._folder in members_of(each))
        return next(roots, self._folder)

    def _forks(self) -> str:
        # An override may lead to a project of the source, but `uv pip` would ask an index for it.
        overridden = names_in(at(uv_settings_of(self._root()), "override-dependencies", list))
        return "\n".join(line for name, line in self._siblings().items() if name in overridden)

    def _siblings(self) -> dict[str, str]:
        # A requirement for each, by name.
        named = ((name_of(read_toml(each / "pyproject.toml")), each) for each in self._members[1:])
        return {name: f"{name} @ {folder.as_uri()}" for name, folder in named if name}

    def _never_built(self) -> list[str]:
        # Projects of which uv installs only the dependencies. `uv pip` makes no such exception.
        names, own = [], name_of(read_toml(self._folder / "pyproject.toml"))
        for folder in {self._root(), *self._members}:
            manifest = read_toml(folder / "pyproject.toml")
            if folder != self._folder and folder in self._members:
                names += [name_of(manifest)] * (at(manifest, "tool.uv").get("package") is False)
                names += [own] * (own in names_in(at(manifest, "project.dependencies", list)))
            for name, source in at(manifest, "tool.uv.sources").items():
                choices = source if isinstance(source, list) else [source]
                names += (name for each in choices if each.get("package") is False)
        return names

    def _as_resolved(self, manifest: dict[str, Any]) -> str:
        # A manager resolves groups, extras and siblings too, and they may hold a version back.
        files = (self._root() / "uv.lock", self._folder / "poetry.lock", self._file)
        with restoring(*files), suppress(Failed):
            if self._job["installer"] == "poetry":
                lock = [ADD_POETRY_SOURCES + POETRY_MAIN, "lock", "--no-cache", "--no-interaction"]
                self._tools.run_fetched(
                    "poetry lock",
                    POETRY,
                    *lock,
                    cwd=self._folder,
                    INSTALL_INDEXES=self._tools.pips_indexes,
                    POETRY_CACHE_DIR=str(self._scratch / "poetry-cache"),
                    POETRY_KEYRING_ENABLED="false",
                )
                exported = self._poetry_export("", "--without-hashes")
            else:
                self._tools.uv("uv lock", "lock", *self._tools.uv_options, cwd=self._root())
                exported = self._uv_export(manifest, self._root(), "--no-hashes")
            return "\n".join(re.findall(r"(?m)^[\w.-]+==.*", re.sub(r"\[.*\]==", "==", exported)))
        sys.stdout.write("so only what the Function itself needs is resolved\n")
        return ""

    def _still_fitting(self, wanted: Path) -> str:
        # For a lagging lock that 0.2 accepted. uv keeps those versions of its output that fit.
        packages = read_toml(self._file).get("package", [])
        locked = "".join(f"{p['name']}=={p['version']}\n" for p in packages if "version" in p)
        kept = self._write("kept", locked)
        resolve = ["pip", "compile", "--quiet", "-o", str(kept), *self._tools.uv_options]
        self._tools.uv("uv pip compile", *resolve, wanted, cwd=self._folder)
        return "\n".join(re.findall(r"(?m)^[\w.-]+==\S+", kept.read_text(encoding="utf-8")))

    def _uv_pins(self) -> list[str | Path]:
        commits = "\n".join(re.findall(f"(?m)^{GIT_PIN}(.*)", self._pins))
        pins: list[str | Path] = ["-c", self._write("pins", self._pins)] if self._pins else []
        return pins + (["--overrides", self._write("commits", commits)] if commits else [])

    def _write(self, name: str, text: str) -> Path:
        path = self._scratch / f"{name}.txt"
        path.write_text(text, encoding="utf-8")
        return path


def versions_in(target: Path) -> str:
    lines = []
    for package in metadata.distributions(path=[str(target)]):
        name, origin = (
            package.metadata["Name"],
            json.loads(package.read_text("direct_url.json") or "{}"),
        )
        # What came from a URL or a folder is not to be had from an index.
        if not origin:
            lines.append(f"{name}=={package.version}\n")
        elif origin.get("vcs_info", {}).get("vcs") == "git":
            within = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
            commit = origin["vcs_info"]["commit_id"]
            lines.append(f"{GIT_PIN}{name} @ git+{origin['url']}@{commit}{within}\n")
    return "".join(sorted(lines))


def main() -> None:
    versions = Path(os.environ["INSTALL_VERSIONS"])
    settings = Path(os.environ["INSTALL_REGISTRY"], "pip.conf")
    if settings.is_file():
        os.environ["PIP_CONFIG_FILE"] = str(settings)
    pins = versions.read_text(encoding="utf-8") if versions.exists() else ""
    project = Project(json.loads(os.environ["INSTALL_JOB"]), pins)
    try:
        project.install()
    except Failed:
        sys.exit(1)
    project.target.mkdir(exist_ok=True)
    if not versions.exists():
        versions.write_text(versions_in(project.target), encoding="utf-8")


if __name__ == "__main__":
    main()
