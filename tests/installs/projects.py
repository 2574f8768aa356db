"""Ordinary projects, with lock files that the real tools make. `gitfn run` and pods serve them.

The index has `demo` and `other` at 1.0.0 when a lock is made, and at 2.0.0 when it is used. It also
has a stranger's `money`, which is the name of the projects' own library.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field

from tests.servers.package_index import TOKEN
from tests.servers.package_tools import PNPM, YARN_1, YARN_4, command_of, publish_tools

MAKER = (
    "#!/usr/bin/env node\nconst [, , from, to] = process.argv;\nrequire('fs').cpSync(from, to);\n"
)


@dataclass
class Project:
    """Its Function is in `fn`."""

    files: dict
    answer: str | None
    file: str
    lock: tuple = ()
    """The tool that locks it, and where."""
    later: dict = field(default_factory=dict)
    """Files that changed after it was locked."""
    warning: str | None = None
    handler: str = "handler.main"
    refusal: str | None = None
    """A pattern for why it does not serve. It then has no `answer`."""

    @property
    def language(self):
        return "nodejs" if "fn/package.json" in self.files else "python"


def python(*modules):
    versions = ", ".join(f"version_of({name!r})" for name in modules)
    return (
        "import importlib.util\n"
        "def version_of(name):\n"
        "    return __import__(name).version if importlib.util.find_spec(name) else '-'\n"
        f"def main(event, context):\n    return ' '.join([{versions}])\n"
    )


def nodejs(*modules):
    return (
        "const of = (name) => { try { return require(name).version } catch { return '-' } };\n"
        f"exports.main = () => {json.dumps(modules)}.map(of).join(' ');\n"
    )


def pyproject(name, *dependencies, rest="", is_package=False):
    build = '[build-system]\nrequires = ["flit-core"]\nbuild-backend = "flit_core.buildapi"\n'
    return (
        f'[project]\nname = "{name}"\nversion = "1.0"\ndescription = ""\n'
        f'requires-python = ">=3.11"\ndependencies = {json.dumps(dependencies)}\n'
        f"{rest}\n{build * is_package}"
    )


def package(name, dependencies=None, **fields):
    return json.dumps(
        {"name": name, "version": "1.0.0", "dependencies": dependencies or {}, **fields}
    )


DEV_GROUP = '[dependency-groups]\ndev = ["other"]'
POETRY_SOURCE = '[[tool.poetry.source]]\nname = "ours"\nurl = "INDEX/simple"\n'
OLD_POETRY = f"""[tool.poetry]
package-mode = false
[tool.poetry.dependencies]
python = "^3.11"
demo = ">=1"
[tool.poetry.group.dev.dependencies]
other = "*"
{POETRY_SOURCE}"""
PYTHON_APP = {"fn/handler.py": python("demo", "other")}
PYTHON_MONEY = {
    "libs/money/pyproject.toml": pyproject("money", "demo>=1", is_package=True),
    "libs/money/money.py": "import demo\nversion = 'ours on ' + demo.version\n",
    "fn/handler.py": python("money", "other"),
}
UV_WORKSPACE = PYTHON_MONEY | {
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["fn", "libs/*"]\n'
    "[tool.uv.sources]\nmoney = {workspace = true}\n",
    "fn/pyproject.toml": pyproject("fn", "money"),
    "libs/unrelated/pyproject.toml": pyproject("unrelated", "other"),
}
NODE_APP = {
    "fn/handler.js": nodejs("demo", "other"),
    "fn/package.json": package("fn", {"demo": ">=1"}, devDependencies={"other": ">=1"}),
}
NODE_LATER = {"fn/package.json": package("fn", {"demo": ">=1", "other": ">=2"})}
NODE_MONEY = {
    "libs/money/package.json": package("money", {"demo": ">=1"}),
    "libs/money/index.js": "exports.version = 'ours on ' + require('demo').version;\n",
    "fn/handler.js": nodejs("money", "other"),
}
BUILT = {"fn/src/app.js": nodejs("demo", "maker")}
MAKE = "maker src/app.js build/app.js"


def node_workspace(span, **root):
    return NODE_MONEY | {
        "package.json": package("root", private=True, workspaces=["fn", "libs/*"], **root),
        "fn/package.json": package("fn", {"money": span}, devDependencies={"style": span}),
        "libs/style/package.json": package("style", {"other": "*"}),
        "libs/unrelated/package.json": package("unrelated", {"other": "*"}),
    }


def built(**scripts):
    manifest = package("fn", {"demo": ">=1"}, devDependencies={"maker": "*"}, scripts=scripts)
    return BUILT | {"fn/package.json": manifest}


PNPM_WORKSPACE = {"pnpm-workspace.yaml": "packages:\n  - fn\n  - 'libs/*'\n"}

PROJECTS = {
    "uv": Project(
        PYTHON_APP | {"fn/pyproject.toml": pyproject("fn", "demo>=1", rest=DEV_GROUP)},
        "1.0.0 -",
        "uv.lock",
        ("uv", "fn"),
    ),
    "uv, stale": Project(
        PYTHON_APP | {"fn/pyproject.toml": pyproject("fn", "demo>=1")},
        None,
        "uv.lock",
        ("uv", "fn"),
        later={"fn/pyproject.toml": pyproject("fn", "demo>=1", "other")},
        refusal="uv.lock is out of date for other; run `uv lock`",
    ),
    "uv workspace": Project(UV_WORKSPACE, "ours on 1.0.0 -", "uv.lock", ("uv", "")),
    "uv workspace, unlocked": Project(UV_WORKSPACE, "ours on 2.0.0 -", "fn/pyproject.toml"),
    "poetry": Project(
        PYTHON_APP | {"fn/pyproject.toml": OLD_POETRY}, "1.0.0 -", "poetry.lock", ("poetry", "fn")
    ),
    "poetry, with a path": Project(
        PYTHON_MONEY
        | {
            "fn/pyproject.toml": pyproject(
                "fn",
                "money",
                rest="[tool.poetry.dependencies]\n"
                'money = {path = "../libs/money", develop = true}\n' + POETRY_SOURCE,
            ).replace('">=3.11"', '">=3.11,<4"')
        },
        "ours on 1.0.0 -",
        "fn/poetry.lock",
        ("poetry", "fn"),
    ),
    "poetry, stale": Project(
        PYTHON_APP | {"fn/pyproject.toml": OLD_POETRY},
        None,
        "poetry.lock",
        ("poetry", "fn"),
        later={
            "fn/pyproject.toml": OLD_POETRY.replace("[tool.poetry.group.dev.dependencies]\n", "")
        },
        refusal="since poetry.lock was last generated. Run `poetry lock`",
    ),
    "pyproject": Project(
        PYTHON_APP | {"fn/pyproject.toml": pyproject("fn", "demo", rest=DEV_GROUP)},
        "2.0.0 -",
        "pyproject.toml",
    ),
    "requirements, with outside files": Project(
        PYTHON_MONEY
        | {"fn/requirements.txt": "-c ../pins.txt\n../libs/money\n", "pins.txt": "demo<2"},
        "ours on 1.0.0 -",
        "fn/requirements.txt",
    ),
    "editable, in the src layout": Project(
        {
            "fn/requirements.txt": "-e .\n",
            "fn/pyproject.toml": pyproject("shop", "demo", is_package=True),
            "fn/src/shop/__init__.py": "version = 'shop'\n",
            "fn/handler.py": python("shop", "demo"),
        },
        "shop 2.0.0",
        "requirements.txt",
    ),
    "editable, with options that only pip has": Project(
        PYTHON_MONEY | {"fn/requirements.txt": "--prefer-binary\n-e ../libs/money\n"},
        "ours on 2.0.0 -",
        "fn/requirements.txt",
    ),
    "npm, stale": Project(
        NODE_APP,
        "1.0.0 2.0.0",
        "package-lock.json",
        ("npm", "fn"),
        later=NODE_LATER,
        warning="`npm install`",
    ),
    "npm workspace": Project(
        node_workspace("^1", scripts={"prepare": "husky"}),
        "ours on 1.0.0 -",
        "package-lock.json",
        ("npm", ""),
    ),
    "npm workspace, with a range that the sibling does not meet": Project(
        node_workspace("^9"),
        "ours on 2.0.0 -",
        "package.json",
        warning="9, and gets libs/money, which is 1.0.0",
    ),
    "npm workspace, locked with a library that a member is named like": Project(
        node_workspace("^1")
        | {
            "fn/package.json": package("fn", {"other": "^1"}),
            "libs/style/package.json": package("other", version="0.1.0"),
        },
        "- 1.0.0",
        "package-lock.json",
        ("npm", ""),
    ),
    "npm, with a path": Project(
        NODE_MONEY | {"fn/package.json": package("fn", {"money": "file:../libs/money"})},
        "ours on 1.0.0 -",
        "fn/package.json",
        ("npm", "libs/money"),
    ),
    "npm, built": Project(
        built(build=MAKE), "1.0.0 -", "package-lock.json", ("npm", "fn"), handler="build/app.main"
    ),
    "npm, prepared": Project(
        built(prepare=MAKE), "2.0.0 -", "package.json", handler="build/app.main"
    ),
    "pnpm": Project(NODE_APP, "1.0.0 -", "pnpm-lock.yaml", (PNPM, "fn")),
    "pnpm, stale": Project(
        NODE_APP,
        None,
        "pnpm-lock.yaml",
        (PNPM, "fn"),
        later=NODE_LATER,
        refusal="pnpm-lock.yaml is not up to date(?s:.*)run `pnpm install`",
    ),
    "pnpm workspace, with a sibling to build": Project(
        node_workspace("workspace:^", packageManager=PNPM)
        | PNPM_WORKSPACE
        | {
            "libs/money/package.json": package(
                "money",
                {"demo": ">=1"},
                main="dist/index.js",
                devDependencies={"maker": "*"},
                scripts={"build": "maker index.js dist/index.js"},
            )
        },
        "ours on 1.0.0 -",
        "pnpm-lock.yaml",
        (PNPM, ""),
    ),
    "pnpm workspace, with a member named like its dependency": Project(
        PNPM_WORKSPACE
        | {"fn/package.json": package("demo", {"demo": "2.0.0"}), "fn/handler.js": nodejs("demo")},
        "2.0.0",
        "package.json",
    ),
    "pnpm workspace, stale in a sibling": Project(
        node_workspace("workspace:^") | PNPM_WORKSPACE,
        None,
        "pnpm-lock.yaml",
        (PNPM, ""),
        later={"libs/money/package.json": package("money", {"demo": ">=2"})},
        refusal="not up to date with.*libs/money/package.json",
    ),
    "yarn 1": Project(NODE_APP, "1.0.0 -", "yarn.lock", (YARN_1, "fn")),
    "yarn 1 workspace": Project(
        node_workspace("^1.0.0"), "ours on 1.0.0 -", "yarn.lock", (YARN_1, "")
    ),
    "yarn 4, built": Project(
        built(build=MAKE), "1.0.0 -", "yarn.lock", (YARN_4, "fn"), handler="build/app.main"
    ),
    "yarn 4, stale": Project(
        NODE_APP,
        None,
        "yarn.lock",
        (YARN_4, "fn"),
        later=NODE_LATER,
        refusal="yarn.lock.* out of date, and lacks other@npm:2.0.0; run `yarn install`",
    ),
    "yarn 4 workspace": Project(
        node_workspace("workspace:^", packageManager="yarn@4.18.1"),
        "ours on 1.0.0 -",
        "yarn.lock",
        (YARN_4, ""),
    ),
}


class Developer:
    """Locks projects on a day when the index had only the old versions."""

    def __init__(self, index, folder):
        self._index, self._folder = index, folder
        publish_tools(index)
        index.add_package("maker", "1.0.0", {"make.js": MAKER}, bin={"maker": "make.js"})
        index.add_package("money", "9.0.0")
        for name in ("demo", "other"):
            index.add_package(name, "1.0.0")
        self._earlier = dict(index.files)
        for name in ("demo", "other"):
            index.add_package(name, "2.0.0")

    def files_of(self, name):
        project, url = PROJECTS[name], f"http://{self._index.address}"
        files, later = (
            {path: text.replace("INDEX", url) for path, text in each.items()}
            for each in (project.files, project.later)
        )
        if project.lock:
            files |= self._lock(self._folder / name.replace(" ", ""), files, *project.lock, url)
        return files | later

    def _lock(self, root, files, tool, folder, url):
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        arguments = {
            "uv": [
                "lock",
                "--no-cache",
                "--python",
                sys.executable,
                f"--default-index={url}/simple",
            ],
            "poetry": ["lock", "--no-cache"],
            "npm": ["install", "--package-lock-only", "--ignore-scripts", "--no-audit"],
            PNPM: ["install", "--lockfile-only"],
            YARN_1: ["install", "--ignore-scripts", "--registry", url],
            YARN_4: ["install", "--mode=update-lockfile"],
        }[tool]
        env = {"PATH": os.environ["PATH"], "HOME": str(root), "POETRY_VIRTUALENVS_CREATE": "false"}
        env |= {"NPM_CONFIG_REGISTRY": url, "NPM_CONFIG_UPDATE_NOTIFIER": "false"}
        env |= {"YARN_DISABLE_SELF_UPDATE_CHECK": "true"} if tool == YARN_1 else {}
        env["YARN_CACHE_FOLDER"] = str(root / "yarn-cache")
        if tool == YARN_4:
            (root / folder / "yarn.lock").touch()
            env |= {"YARN_NPM_REGISTRY_SERVER": url, "YARN_ENABLE_TELEMETRY": "0"}
            env["YARN_UNSAFE_HTTP_WHITELIST"] = self._index.address.partition(":")[0]
        index = self._index
        now, index.files, index.is_private = index.files, self._earlier, False
        try:
            command = [*command_of(tool), *arguments]
            done = subprocess.run(
                command, cwd=root / folder, env=env, capture_output=True, text=True, check=False
            )
        finally:
            index.files, index.is_private = now, True
        assert done.returncode == 0, done.stdout + done.stderr
        (lock,) = [*(root / folder).glob("*.lock"), *(root / folder).glob("*-lock.*")]
        assert TOKEN not in lock.read_text()
        return {str(lock.relative_to(root)): lock.read_text()}
