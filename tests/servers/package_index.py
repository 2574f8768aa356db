"""A private package index for pip, npm and Go. Its own package, `demo`, knows its version."""

import base64
import hashlib
import io
import json
import re
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

TOKEN = "CANARY-index-token"
GO_MODULE = "example.test/demo"


class PackageIndex(ThreadingHTTPServer):
    """It also answers as an HTTP proxy would, whichever host a request names."""

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.address = f"{host}:{self.server_port}"
        self.requests = []
        self.files = {}
        self.is_down = False
        self.is_private = True
        self.cache_control = "no-store"
        self.before_answer = lambda path: None
        self._releases = {}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def settings(self):
        """The data of a package-registry Secret."""
        return {
            "pip.conf": f"[global]\nindex-url = http://ci:{TOKEN}@{self.address}/simple\n"
            f"trusted-host = {self.address}\nextra-index-url =\nretries = 0\n",
            ".npmrc": f"registry=http://{self.address}/\n//{self.address}/:_authToken={TOKEN}\n",
            "go.env": f"GOPROXY=http://{self.address}/go\nGOSUMDB=off\n",
        }

    def publish(self, version):
        self.add_package("demo", version)

    def add_package(self, name, version, files=None, **fields):
        """For both languages. `files` and `fields` add to the tarball and its package.json."""
        self.add_wheel(wheel_path(version, name)[1:], wheel_of(version, name))
        self.add_tarball(_tarball(name, version, files or {}, fields))

    def add_files(self, folder):
        for wheel in folder.glob("*.whl"):
            self.add_wheel(wheel.name, wheel.read_bytes())
        for tarball in folder.glob("*.tgz"):
            self.add_tarball(tarball.read_bytes())

    def add_wheel(self, name, content):
        self.files[f"/{name}"] = content
        project = re.sub(r"[_.]+", "-", name.split("-")[0]).lower()
        page = self.files.get(f"/simple/{project}/", b"<!DOCTYPE html>")
        link = f'<a href="/{name}#sha256={hashlib.sha256(content).hexdigest()}">{name}</a>'
        self.files[f"/simple/{project}/"] = page + link.encode()

    def add_tarball(self, content):
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            manifests = (each for each in archive if re.fullmatch("[^/]+/package.json", each.name))
            release = json.load(archive.extractfile(next(manifests)))
        name, version = release["name"], release["version"]
        path = f"/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
        self.files[path] = content
        integrity = base64.b64encode(hashlib.sha512(content).digest()).decode()
        dist = {"tarball": f"http://{self.address}{path}", "integrity": f"sha512-{integrity}"}
        dist["shasum"] = hashlib.sha1(content, usedforsecurity=False).hexdigest()
        releases = self._releases.setdefault(name, {})
        releases[version] = release | {"dist": dist}
        package = {"name": name, "dist-tags": {"latest": version}, "versions": releases}
        package["time"] = dict.fromkeys(releases, "2020-01-01T00:00:00.000Z")
        self.files[f"/{name}"] = json.dumps(package).encode()

    def publish_go_module(self, version):
        """Returns the lines that a go.sum needs for it."""
        prefix, path = f"{GO_MODULE}@{version}", f"/go/{GO_MODULE}/@v/{version}"
        module = f"module {GO_MODULE}\n"
        files = {
            f"{prefix}/demo.go": f'package demo\n\nconst Version = "{version}"\n',
            f"{prefix}/go.mod": module,
        }
        self.files[f"{path}.info"] = json.dumps({"Version": version}).encode()
        self.files[f"{path}.mod"] = module.encode()
        self.files[f"{path}.zip"] = _zip(files)
        return (
            f"{GO_MODULE} {version} {_go_sum(files)}\n"
            f"{GO_MODULE} {version}/go.mod {_go_sum({'go.mod': module})}\n"
        )


def wheel_path(version, name="demo"):
    return f"/{name}-{version}-py3-none-any.whl"


def wheel_of(version, name="demo"):
    info = f"{name}-{version}.dist-info"
    return _zip(
        {
            f"{name}.py": f"version = {version!r}\n",
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/RECORD": "",
        }
    )


def _zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _tarball(package, version, further, fields):
    files = {
        "package.json": json.dumps({"name": package, "version": version, **fields}),
        "index.js": f"exports.version = {version!r};\n",
        **further,
    }
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def _go_sum(files):
    lines = [f"{hashlib.sha256(files[name].encode()).hexdigest()}  {name}\n" for name in files]
    return f"h1:{base64.b64encode(hashlib.sha256(''.join(lines).encode()).digest()).decode()}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        index, path = self.server, unquote(urlsplit(self.path).path)
        index.requests.append(self.path)
        index.before_answer(path)
        basic = base64.b64encode(f"ci:{TOKEN}".encode()).decode()
        is_known = self.headers["Authorization"] in (f"Basic {basic}", f"Bearer {TOKEN}")
        if index.is_down:
            self.send_error(503)
        elif index.is_private and not is_known:
            self.send_error(401)
        elif (body := index.files.get(path)) is None:
            self.send_error(404)
        else:
            kind = "text/html" if body[:1] == b"<" else "application/json"
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", index.cache_control)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def package_index():
    """On loopback, with demo 1.0.0."""
    with PackageIndex() as index:
        index.publish("1.0.0")
        yield index
