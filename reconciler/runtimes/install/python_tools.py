# Runs uv and pip for the install steps, with pip's settings, and fetches other tools.
from __future__ import annotations

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

UV = ["uv==0.13.15"]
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

    def adopt_indexes(self, indexes: list[dict[str, Any]]) -> None:
        links = [each["url"] for each in indexes if each.get("format") == "flat"]
        self._env["UV_FIND_LINKS"] = ",".join([*links, self._env.get("UV_FIND_LINKS", "")]).strip(
            ","
        )
        names: dict[str, str] = {}  # by URL; uv finds an index's login by its name
        for each in (each for each in indexes if each["url"] not in links):
            name = f"{each['name']}=" if "name" in each else ""
            names.setdefault(each["url"], "" if name in names.values() else name)
        self.prefer_indexes([name + url for url, name in names.items()])

    @property
    def pips_indexes(self) -> str:
        named = f"{self._env.get('UV_INDEX', '')} {self._env.get('UV_DEFAULT_INDEX', 'PyPI')}"
        return "" if "--no-index" in self.uv_options else named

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

    def run_fetched(
        self, title: str, packages: list[str], *arguments: str, cwd: Path, **env: str
    ) -> str:
        # A tool that few projects need comes from the Function's own index.
        target = self.scratch / "tool"
        install = ["pip", "install", "--no-config", "--target", str(target), *self.uv_options]
        install += ["--index-strategy=unsafe-best-match", *packages]
        self.uv(f"fetching {packages[0]}", *install, UV_CONSTRAINT="")
        alone = f"import site, sys; site.addsitedir({str(target)!r})\n"
        command = [sys.executable, "-ISc", alone + arguments[0], *arguments[1:]]
        return run(title, *command, cwd=cwd, POETRY_VIRTUALENVS_CREATE="false", **env)
