"""A set whose Functions are members of one workspace, with a lock that grows with them.

Each member depends on a package of the index and on the sibling `common`.
"""

import json

import yaml

from tests.sets.shop import manifest

MANAGERS = ("npm", "pnpm", "uv")


def workspace(manager, size):
    names = [f"f{number}" for number in range(size)]
    files = _ROOTS[manager](names)
    for name in names:
        runtime = "python312" if manager == "uv" else "nodejs22"
        files[f"functions/{name}/function.yaml"] = manifest(name, runtime=runtime)
        files |= project(manager, f"functions/{name}", name, "common") | handler(manager, name, 0)
    return files | project(manager, "libs/common", "common")


def handler(manager, name, answer):
    if manager == "uv":
        return {f"functions/{name}/handler.py": f"main = lambda event, context: {answer}\n"}
    return {f"functions/{name}/handler.js": f"exports.main = () => {answer};\n"}


def project(manager, folder, name, sibling=None):
    if manager == "uv":
        needs = ["six>=1.16", sibling] if sibling else []
        text = f'[project]\nname = "{name}"\nversion = "1.0.0"\ndependencies = {needs}\n'
        return {f"{folder}/pyproject.toml": text}
    needs = {"ms": "^2.1.3", sibling: "workspace:*" if manager == "pnpm" else "*"}
    package = {"name": name, "version": "1.0.0", "dependencies": needs if sibling else {}}
    return {f"{folder}/package.json": json.dumps(package)}


def _npm(names):
    root = {"name": "shop", "workspaces": ["functions/*", "libs/*"]}
    needs = {"common": "*", "ms": "^2.1.3"}
    packages = {"": root, "node_modules/ms": {"version": "2.1.3"}}
    for folder, name in [("libs", "common"), *(("functions", name) for name in names)]:
        packages[f"{folder}/{name}"] = {"version": "1.0.0"}
        packages[f"{folder}/{name}"] |= {"dependencies": needs} if name != "common" else {}
        packages[f"node_modules/{name}"] = {"resolved": f"{folder}/{name}", "link": True}
    lock = {"name": "shop", "lockfileVersion": 3, "requires": True, "packages": packages}
    return {"package.json": json.dumps(root), "package-lock.json": json.dumps(lock, indent=2)}


def _pnpm(names):
    importers = {".": {}, "libs/common": {}}
    for name in names:
        common = {"specifier": "workspace:*", "version": "link:../../libs/common"}
        needs = {"common": common, "ms": {"specifier": "^2.1.3", "version": "2.1.3"}}
        importers[f"functions/{name}"] = {"dependencies": needs}
    lock = {"lockfileVersion": "9.0", "importers": importers, "snapshots": {"ms@2.1.3": {}}}
    return {
        "package.json": '{"name": "shop", "private": true}',
        "pnpm-workspace.yaml": "packages: [functions/*, libs/*]\n",
        "pnpm-lock.yaml": yaml.safe_dump(lock, sort_keys=False),
    }


_UV_ROOT = """[tool.uv.workspace]
members = ["functions/*", "libs/*"]

[tool.uv.sources]
common = { workspace = true }
"""
_UV_LOCK = """version = 1
requires-python = ">=3.12"

[manifest]
members = {members}

[[package]]
name = "common"
version = "1.0.0"
source = {{ editable = "libs/common" }}

[[package]]
name = "six"
version = "1.16.0"
source = {{ registry = "https://index.example.com/simple" }}
"""
_UV_MEMBER = """
[[package]]
name = "{name}"
version = "1.0.0"
source = {{ virtual = "functions/{name}" }}
dependencies = [
    {{ name = "common" }},
    {{ name = "six" }},
]

[package.metadata]
requires-dist = [
    {{ name = "common", editable = "libs/common" }},
    {{ name = "six", specifier = ">=1.16" }},
]
"""


def _uv(names):
    lock = _UV_LOCK.format(members=json.dumps(["common", *names], indent=4))
    lock += "".join(_UV_MEMBER.format(name=name) for name in names)
    return {"pyproject.toml": _UV_ROOT, "uv.lock": lock}


_ROOTS = {"npm": _npm, "pnpm": _pnpm, "uv": _uv}
