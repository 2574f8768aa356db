"""The store behind a real control port, and init containers run as plain processes.

test_access.py checks the part that is replaced here, who a token stands for, on a real API server.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import urllib3

from gitsync import File, Snapshot
from reconciler.api.function.revision import Bundle
from reconciler.api.function.spec import parse_function
from reconciler.cluster.pod.layers import items_used_by
from reconciler.cluster.pod.template import pod_template
from reconciler.cluster.settings import ControllerSettings
from reconciler.control import control_app
from reconciler.engine.source.revisions import revision_of
from reconciler.projects.layer_key import versions_key
from reconciler.proxy.listening import HttpServer
from reconciler.store import Caller, Item, Owner, Slot, Store, add_store_routes

OWNER = Owner("shop", "orders", "0a1b2c3d")
# All that the image contract asks for.
TOOLS = "sh basename cat chmod cp cut gzip head ls mkdir mv rm sed sha256sum sleep tail tar tee"
TOOLS += " touch uname find grep"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def layer(number, owner=OWNER):
    return Slot(owner, Item.layer(f"{number:016x}"), "x86_64")


def put(store, slot, content):
    return store.put(slot, [content], size=len(content), sha256=sha256(content))


def function_of(**spec):
    metadata = OWNER._asdict()
    spec = {"runtime": "python312", "source": {"inline": {"source": "unused"}}, **spec}
    api_version = "serverless.kyma-project.io/v1alpha2"
    return parse_function(
        {"apiVersion": api_version, "kind": "Function", "metadata": metadata, "spec": spec}
    )


def snapshot_of(files, folder=""):
    return Snapshot.of(
        [File(path, t.encode() if isinstance(t, str) else t) for path, t in files.items()],
        folder=folder,
    )


def revision_with(files, *, is_large=False):
    snapshot = snapshot_of(files)
    archive = snapshot.archive()
    bundle = Bundle(sha256=sha256(archive), size=len(archive), parts=() if is_large else ("part",))
    return revision_of(snapshot, "origin", bundle, "handler")


class Tenants:
    def __init__(self):
        self.callers = {}
        self.preparing = set()
        self.versions = {}
        self.restored = []

    def identify(self, token):
        return self.callers.get(token)

    def is_preparing(self, caller):
        return caller.pod in self.preparing

    def record_versions(self, owner, key, versions):
        return self.versions.setdefault((owner, versions_key(key)), versions)

    def restore_source(self, owner):
        self.restored.append(owner)


class ControlPort:
    def __init__(self, directory, *, store=None, max_layer_size=1 << 25, leader=None):
        self.directory = directory
        self.store = store or Store(directory, 1 << 26)
        self.tenants = Tenants()
        app = control_app(live=lambda: True, ready=lambda: True, hooks=None, leader=leader)
        add_store_routes(app, self.store, self.tenants, max_layer_size)
        self._server = HttpServer(app, "127.0.0.1", 0)

    def __enter__(self):
        self._server.start()
        self.port = self._server.port
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self._server.stop(grace=0)

    def files(self):
        return sorted(path for path in self.directory.rglob("*") if path.is_file())

    def wipe(self):
        shutil.rmtree(self.directory)


def call_store(url, token, uid, path, body=None, *, digest=None):
    """A GET, or with a body, a PUT."""
    query = "" if body is None else f"?sha256={digest or sha256(body)}"
    return urllib3.request(
        "GET" if body is None else "PUT",
        f"{url}/store/v1/{uid}/{path}{query}",
        body=body,
        headers={"Authorization": f"Bearer {token}"} if token else {},
        retries=False,
        timeout=60,
    )


class InitContainer:
    """Runs what the pod template says, with the volumes as folders under `root`."""

    def __init__(self, root, port, files, runtime, function, *, tools, store_url, is_large=False):
        self.root = root
        self._port = port
        self.revision = revision_with(files, is_large=is_large)
        self.archive = snapshot_of(files).archive()
        settings = ControllerSettings(store={"url": store_url})
        template = pod_template(function, self.revision, runtime, settings)
        (self._container,) = template["spec"]["initContainers"]
        self._items = items_used_by(template)
        self._mounts = {
            mount["name"]: root / mount["mountPath"][1:]
            for mount in self._container["volumeMounts"]
        }
        for folder in (*self._mounts.values(), root / "dev", root / "bin"):
            folder.mkdir(parents=True)
        self.folder = self._mounts["sources"]
        self.scratch = self._mounts["scratch"]
        self._link([*TOOLS.split(), *tools])
        self.mount("bundle", {"0000": self.archive})
        self.mount("store-token", {"token": root.name.encode()})
        port.tenants.callers[root.name] = Caller(OWNER, root.name, self._items)
        for item in self._items:
            if versions := port.tenants.versions.get((OWNER, versions_key(item.key))):
                self.mount("versions", {"versions.gz": versions})

    def mount(self, volume, files):
        for name, content in files.items():
            if volume in self._mounts:
                data = content.encode() if isinstance(content, str) else content
                (self._mounts[volume] / name).write_bytes(data)

    def start(self):
        env = {each["name"]: self._expanded(each["value"]) for each in self._container["env"]}
        env = {name: f"{self.root}{v}" if v[:1] == "/" else v for name, v in env.items()}
        with (self.root / "log").open("w") as log:
            self.process = subprocess.Popen(
                [self._expanded(part) for part in self._container["command"]],
                env={"PATH": str(self.root / "bin"), **env},
                cwd=self.scratch,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def wait(self, expected=0):
        assert self.process.wait(120) == expected, self.log
        return self

    def run(self, expected=0):
        return self.start().wait(expected)

    @property
    def log(self):
        return (self.root / "log").read_text()

    @property
    def message(self):
        return (self.root / "dev/termination-log").read_text()

    def read(self, path):
        return (self.folder / path).read_text()

    def _link(self, names):
        for name in names:
            link = self.root / "bin" / name
            if name in ("python3", "pip"):
                module = "-I -m pip" if name == "pip" else ""
                link.write_text(f'#!/bin/sh\nexec "{sys.executable}" {module} "$@"\n')
                link.chmod(0o755)
            elif found := shutil.which(name):
                link.symlink_to(Path(found).resolve())
            else:
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    @staticmethod
    def _expanded(text):
        assert not re.search(r"(?<!\$)(\$\$)*\$\(", text), "Kubernetes would expand this"
        return text.replace("$$", "$")
