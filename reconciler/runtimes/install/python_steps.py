# Installs a Python project's dependencies into ./.local. run.sh describes the variables.
# The versions are a constraints file, with a comment for each package that came from git.
# An image of the user's own may have an old Python, and no uv.
from __future__ import annotations

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

UV = ["uv==0.13.15"]
POETRY = ["poetry==2.5.3", "poetry-plugin-export==1.10.1"]
POETRY_CORE = ["poetry-core>=2,<3"]
LIST_POETRY_DEPENDENCIES = """from poetry.core.factory import Factory
for each in Factory().create_poetry(with_groups=False).package.requires:
    each.in_extras or each.is_optional() or print(each.to_pep_508())"""
# Its export would leave out, in silence, every package for a Python that the project excludes.
REQUIRE_POETRYS_PYTHON = """from poetry.core.constraints.version import Version
from poetry.core.factory import Factory
wanted = Factory().create_poetry(with_groups=False).package.python_constraint
running = Version.from_parts(*sys.version_info[:3])
wanted.allows(running) or sys.exit(f"pyproject.toml asks for Python {wanted}, not {running}")
"""
GIT_PIN = "# git: "
MOST_COMPILERS = 4

# pip's settings, as uv's variables.
UV_VARIABLES = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_INDEX",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "retries": "UV_HTTP_RETRIES",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
}
HARMLESS = re.compile(
    r"config-file|(no-)?cache-dir|disable-pip-version-check|root-user-action|progress-bar|quiet"
    r"|verbose|no-(input|color|warn-.*)|break-system-packages"
)


class Failed(Exception):
    pass


def run(title: str, *command: str | Path, cwd: Path | None = None, **env: str) -> str:
    # Returns what the command printed, unless that is an installer's progress.
    sys.stdout.write(f"==> {title}\n")
    sys.stdout.flush()
    output = None if "install" in command else subprocess.PIPE
    try:
        done = subprocess.run(
            command, cwd=cwd, env={**os.environ, **env}, stdout=output, text=True, check=False
        )
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    if done.returncode:
        sys.stdout.write(done.stdout or "")
        raise Failed
    return done.stdout or ""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        import tomllib

        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ImportError, OSError):
        return {}
    except ValueError as error:  # going on would lose its indexes
        sys.exit(f"ERROR: {path.name} is not TOML 1.0, which the install reads: {error}")


class Tools:
    def __init__(self, job: dict[str, Any], scratch: Path) -> None:
        self.scratch = scratch
        self._pip = job.get("pip", ["pip"])
        self._for_this_python = ["--python", sys.executable] if "pip" in job else []
        self.uv_path = job.get("uv") or shutil.which("uv")
        self.uv_options: list[str] = []
        self._env = {
            "UV_CACHE_DIR": str(scratch / "uv-cache"),
            "UV_PYTHON_DOWNLOADS": "never",
            "UV_SYSTEM_CERTS": "1",
            "UV_LINK_MODE": "copy",
            "UV_NO_PROGRESS": "1",
            # The container's memory is the Function's, which may be little.
            "UV_CONCURRENT_DOWNLOADS": "8",
        }

    def adopt_pip_settings(self) -> list[str]:
        # Returns those that uv has no word for.
        listed = run("reading pip's settings", *self._pip, "config", "list")
        settings = {
            name: ast.literal_eval(value).split()
            for section in ("global", "install", ":env:")
            for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*)$", listed)
        }
        if settings.pop("no-index", ["0"]) not in (["0"], ["false"], ["no"], ["off"], []):
            self.uv_options.append("--no-index")
        for name, words in settings.items():
            if words and name in UV_VARIABLES:
                self._env[UV_VARIABLES[name]] = ("," if name == "find-links" else " ").join(words)
        return [name for name in settings if not (name in UV_VARIABLES or HARMLESS.fullmatch(name))]

    def prefer_indexes(self, urls: list[str]) -> None:
        self._env["UV_INDEX"] = " ".join([*urls, self._env.get("UV_INDEX", "")]).strip()

    def pip_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:
        quiet = ["--no-input", "--no-user", "--no-cache-dir", "--no-warn-conflicts"]
        quiet += ["--disable-pip-version-check", "--progress-bar=off"]
        command = [*self._pip, *self._for_this_python, "install", *quiet, "--target", target]
        run("pip install", *command, *arguments, cwd=cwd, PIP_ROOT_USER_ACTION="ignore")

    def uv(self, title: str, *arguments: str | Path, cwd: Path | None = None, **env: str) -> str:
        if not self.uv_path:
            self.pip_install(self.scratch / "uv", *UV)
            self.uv_path = self.scratch / "uv/bin/uv"
        own = {name: value for name, value in os.environ.items() if name.startswith("UV_")}
        env = {name: value for name, value in {**self._env, **own, **env}.items() if value}
        return run(title, self.uv_path, *arguments, "--python", sys.executable, cwd=cwd, **env)

    def uv_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:
        options = ["--target", str(target), "--no-editable", *self.uv_options]
        self.uv("uv pip install", "pip", "install", *options, *arguments, cwd=cwd)
        # Once here, or every pod would do it. uv's own starts a process for each core of the node.
        workers = min(os.cpu_count() or 1, MOST_COMPILERS)
        precompile = ["-ISm", "compileall", "-qq", f"-j{workers}", "-x", "/tests?/", "."]
        subprocess.run([sys.executable, *precompile], cwd=target, check=False)

    def run_fetched(self, title: str, packages: list[str], *arguments: str, cwd: Path) -> str:
        # A tool that few projects need comes from the Function's own index.
        target = self.scratch / "tool"
        install = ["pip", "install", "--no-config", "--target", str(target), *self.uv_options]
        install += ["--index-strategy=unsafe-best-match", *packages]
        self.uv(f"fetching {packages[0]}", *install, UV_CONSTRAINT="")
        alone = f"import site, sys; site.addsitedir({str(target)!r})\n"
        command = [sys.executable, "-ISc", alone + arguments[0], *arguments[1:]]
        return run(title, *command, cwd=cwd, POETRY_VIRTUALENVS_CREATE="false")


class Project:
    def __init__(self, job: dict[str, Any], pins: str) -> None:
        self._job = job
        self._scratch = Path(os.environ["TMPDIR"])
        self._tools = Tools(job, self._scratch)
        self._folder = Path(job["folder"]).absolute()
        self._file = Path(job["file"]).absolute()
        self._pins = pins
        self.target = Path(".local").absolute()

    def install(self) -> None:
        if self._file.name == "requirements.txt":
            self._from_requirements()
            return
        for name in self._tools.adopt_pip_settings():
            sys.stdout.write(f"pip's setting {name} has no effect on {self._file.name}\n")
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
        written = self._file.read_bytes()
        self._file.write_bytes(re.sub(rb"(?m)^\s*(-e|--editable)[ =]+", b"", written))
        pins = self._write("pins", self._pins)
        self._tools.pip_install(self.target, "-r", self._file.name, "-c", pins, cwd=self._folder)
        self._file.write_bytes(written)

    def _from_lock(self, manifests: list[dict[str, Any]]) -> None:
        if self._file.name == "uv.lock":
            name = manifests[0].get("project", {}).get("name")
            export = ["export", "--frozen", "--no-config", "--no-default-groups", "--no-header"]
            export += ["--no-emit-project", *([f"--package={name}"] if name else [])]
            locked = self._tools.uv("uv export", *export, cwd=self._folder)
        else:
            main = "from poetry.console.application import main; sys.exit(main())"
            if not self._job.get("isLenient"):
                main = REQUIRE_POETRYS_PYTHON + main
            export = [main, "export", "--without-urls", "--only=main"]
            locked = self._tools.run_fetched("poetry export", POETRY, *export, cwd=self._folder)
        # Hashes say which file is meant, so any index may supply it.
        self._tools.prefer_indexes(indexes_of(manifests, "uv", "index"))
        self._tools.prefer_indexes(indexes_of(manifests, "poetry", "source"))
        options = ["--no-config", "--no-deps", "--index-strategy=unsafe-first-match"]
        listed = self._write("locked", locked)
        self._tools.uv_install(self.target, *options, "-r", listed, cwd=self._file.parent)

    def _from_manifest(self, manifests: list[dict[str, Any]]) -> None:
        wanted = self._folder / "pyproject.toml"
        if self._job["installer"] == "poetry":
            listed = self._tools.run_fetched(
                "reading pyproject.toml", POETRY_CORE, LIST_POETRY_DEPENDENCIES, cwd=self._folder
            )
            self._tools.prefer_indexes(indexes_of(manifests, "poetry", "source"))
            wanted = self._write("wanted", listed)
        # uv takes a package from the first index that has its name, so that a public one cannot
        # displace a private one. Versions that are settled already may be in a later index.
        has_own = indexes_of(manifests, "uv", "index") or indexes_of(manifests, "poetry", "source")
        if self._job.get("isLenient") and not has_own:
            self._tools.uv_options.append("--index-strategy=unsafe-best-match")
        elif self._job.get("isStale") or (self._pins and not has_own):
            self._tools.uv_options.append("--index-strategy=unsafe-first-match")
        if self._job.get("isStale") and not self._pins:
            self._pins = self._still_fitting(wanted)
        self._tools.uv_install(self.target, "-r", wanted, *self._uv_pins(), cwd=self._folder)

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


def indexes_of(manifests: list[dict[str, Any]], tool: str, key: str) -> list[str]:
    tables = (manifest.get("tool", {}).get(tool, {}) for manifest in manifests)
    return list(
        {each["url"]: 0 for table in tables for each in table.get(key, []) if "url" in each}
    )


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
