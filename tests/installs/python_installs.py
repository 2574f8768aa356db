"""Installs a Python checkout twice: whole, with its own manager, and as a Function's revision."""

import contextlib
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from importlib import metadata
from unittest import mock

import uv
from packaging.utils import canonicalize_name

from gitsync import GitSettings, Snapshot
from reconciler.api.runtimes import layout_of
from reconciler.engine.source.reader import accepted_revision
from reconciler.local.install.installer import REGISTRY, Installer
from reconciler.projects.dependencies import outside_needs
from reconciler.projects.layer_key import Base, installed_layer
from reconciler.runtimes import install
from tests.servers.package_index import PackageIndex
from tests.servers.package_tools import command_of, publish_tools
from tests.store.harness import function_of

PUBLIC = {"ant": [], "bee": ["ant"], "cat": ["ant<2"], "dog": ["bee"], "eel": [], "fox": []}
"""What each needs. All have 1.0 and 2.0 when a lock is made, 3.0 when it is used, and later 3.1."""
UV = uv.find_uv_bin()


class ManagerFailed(Exception):
    pass


def wheel(name, version, requires=(), code=""):
    """Its file's name, and its content."""
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    fields += (f"Requires-Dist: {each}" for each in requires)
    buffer, info = io.BytesIO(), f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": code,
        f"{info}/METADATA": "\n".join(fields) + "\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return f"{name}-{version}-py3-none-any.whl", buffer.getvalue()


class Indexes(contextlib.ExitStack):
    """The index that pip.conf names, and one that only projects name."""

    def __init__(self):
        super().__init__()
        self.public, self.private = (self.enter_context(PackageIndex()) for _ in range(2))
        self.public.is_private = self.private.is_private = False
        self.urls = {
            "PUBLIC": f"http://{self.public.address}/simple",
            "PRIVATE": f"http://{self.private.address}/simple",
        }
        publish_tools(self.public)
        self._publish("1.0", "2.0")
        for name in ("inhouse", "fox"):
            self.private.add_wheel(*wheel(name, "1.5"))
        self.public.add_wheel(*wheel("inhouse", "9.0"))
        self.public.add_wheel(*wheel("hen", "1.0", ["eel"]))
        self._earlier = dict(self.public.files)
        self._publish("3.0")
        now = dict(self.public.files)
        self._publish("3.1")
        self._later, self.public.files = self.public.files, now

    def _publish(self, *versions):
        for name, requires in PUBLIC.items():
            for version in versions:
                self.public.add_wheel(*wheel(name, version, requires))

    def earlier(self):
        return mock.patch.object(self.public, "files", self._earlier)

    def later(self):
        return mock.patch.object(self.public, "files", self._later)


def toml(value):
    """A table as a document, with every value inline."""

    def inline(each):
        if isinstance(each, dict):
            return "{" + ", ".join(f'"{key}" = {inline(v)}' for key, v in each.items()) + "}"
        return f"[{', '.join(map(inline, each))}]" if isinstance(each, list) else json.dumps(each)

    def section(name, table):
        table = {f'"{key}"' if "." in key or not key else key: v for key, v in table.items()}
        plain = [f"{key} = {inline(v)}\n" for key, v in table.items() if not isinstance(v, dict)]
        below = [
            (f"{name}.{key}".lstrip("."), v) for key, v in table.items() if isinstance(v, dict)
        ]
        head = f"[{name}]\n" if name and (plain or not below) else ""
        return head + "".join(plain) + "".join(section(*each) for each in below)

    return section("", value)


def packages_in(folder):
    """Each one's version, and whether it came from an index."""
    return {
        canonicalize_name(each.name): (each.version, each.read_text("direct_url.json") is None)
        for each in metadata.distributions(path=[str(folder)])
    }


class Checkout:
    def __init__(self, scratch, indexes, files, folder="fn"):
        self.root, self.folder = scratch / "checkout", folder
        self._scratch, self._indexes = scratch, indexes
        self._env = {"PATH": os.environ["PATH"], "HOME": str(scratch)}
        self.write(files)

    def write(self, files):
        for path, content in files.items():
            data = toml(content) if isinstance(content, dict) else content
            for word, url in self._indexes.urls.items() if isinstance(data, str) else ():
                data = data.replace(word, url)
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(data.encode() if isinstance(data, str) else data)

    def lock(self, manager):
        with self._indexes.earlier():
            self._manage(self.root, manager, "lock")

    def by_its_manager(self, manager):
        """The packages that it installs from a copy of the whole checkout."""
        copy = self._scratch / "copy"
        subprocess.run(["cp", "-r", self.root, copy], check=True)
        as_pip = ["--no-config", "--default-index", self._indexes.urls["PUBLIC"]]
        arguments = {
            "uv": ["uv", "sync", "--no-default-groups"],
            "poetry": ["poetry", "install", "--only=main"],
            "uv pip": ["uv", "pip", "install", *as_pip, "-r", "requirements.txt"],
        }
        self._manage(copy, *arguments[manager])
        return packages_in(next(self._scratch.glob("venv/lib/*/site-packages")))

    def _manage(self, root, manager, *arguments):
        venv, settings = self._scratch / "venv", self._scratch / ".config/uv/uv.toml"
        if not venv.exists():
            subprocess.run(
                [UV, "venv", "-q", "-p", sys.executable, venv], env=self._env, check=True
            )
            settings.parent.mkdir(parents=True)
            settings.write_text(
                f'index = [{{url = "{self._indexes.urls["PUBLIC"]}", default = true}}]'
            )
        env = self._env | {"VIRTUAL_ENV": str(venv), "UV_PROJECT_ENVIRONMENT": str(venv)}
        env |= {"UV_PYTHON": str(venv), "POETRY_KEYRING_ENABLED": "false"}
        command = [*([UV] if manager == "uv" else command_of(manager)), *arguments]
        done = subprocess.run(
            command, cwd=root / self.folder, env=env, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise ManagerFailed(done.stdout + done.stderr)

    def snapshot(self):
        return Snapshot.of_folder(self.root, GitSettings(), self.folder, (), outside_needs)

    def layer(self, **stored):
        """`stored` replaces fields of the revision."""
        revision = accepted_revision(self.snapshot(), "origin", function_of(), layout_of("python"))
        return installed_layer(revision.edited(**stored), "python", "handler", Base("", ""), [])

    def install(self, name="first", **stored):
        """Run the install steps on the revision's files. A second call repeats the versions."""
        snapshot, scratch = self.snapshot(), self._scratch / name
        source = scratch / "source"
        for file in snapshot.files:
            (source / file.path).parent.mkdir(parents=True, exist_ok=True)
            (source / file.path).write_bytes(file.content)
        (scratch / "tmp" / REGISTRY).mkdir(parents=True)
        settings = f"[global]\nindex-url = {self._indexes.urls['PUBLIC']}\n"
        settings += "extra-index-url =\nfind-links =\nconstraint =\nretries = 0\n"
        (scratch / "tmp" / REGISTRY / "pip.conf").write_text(settings)
        env = {"PATH": os.environ["PATH"], "HOME": str(scratch)}
        if layer := self.layer(**stored):
            tools = {"pip": [sys.executable, "-m", "pip"], "uv": UV}
            Installer(print, threading.Event(), env).run(
                sys.executable,
                *install.RUN_TEXT["python"],
                install.text_of(install.STEPS["python"]),
                folder=source,
                scratch=scratch / "tmp",
                INSTALL_JOB=json.dumps(layer.job | tools),
                INSTALL_VERSIONS=str(self._scratch / "versions"),
            )
        return source / ".local"
