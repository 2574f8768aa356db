"""Each project answers with the versions that it locked, in one `gitfn run`."""

import contextlib
import itertools
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import threading

import pytest
import uv

from reconciler.api.function.revision import Revision
from reconciler.engine import Problem
from reconciler.local.install.installer import REGISTRY, Installer
from reconciler.projects.layer_key import REGISTRY_SECRET, Base, installed_layer
from reconciler.runtimes import install
from tests.installs.projects import PROJECTS, Developer, built, nodejs, package, pyproject, python
from tests.local.harness import Laptop, function, git, runtime_libraries, secret
from tests.servers.git_http import GitHttpServer
from tests.servers.package_index import TOKEN, PackageIndex
from tests.servers.package_tools import PNPM, YARN_1
from tests.servers.programs import require

_numbers = itertools.count()


@pytest.fixture(scope="module")
def index():
    require("npm")
    with PackageIndex() as started:
        yield started


@pytest.fixture(scope="module")
def developer(index, tmp_path_factory):
    return Developer(index, tmp_path_factory.mktemp("projects"))


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop") / "my prøject"
    with contextlib.closing(Laptop(folder, runtime_libraries())) as laptop:
        laptop.env["npm_config_cache"] = str(folder / "npm")
        yield laptop


class Served:
    def __init__(self, laptop, objects, name):
        laptop.write(*objects)
        self._laptop, self._objects = laptop, objects
        self.run = laptop.runs[0] if laptop.runs else laptop.run()
        self.name = name
        self.run.until(lambda: self.run.control(f"/functions/{name}").status == 200)

    @property
    def ready(self):
        conditions = self.run.status(self.name).get("conditions", [])
        return next((each for each in conditions if each["type"] == "Ready"), {})

    def outcome(self):
        """The answer, or why there is none."""
        self.run.until(lambda: self.ready.get("status") in ("True", "False"))
        is_ready = (ready := self.ready)["status"] == "True"
        return self.run.call(f"/{self.name}").text if is_ready else ready["message"]

    def edit(self, **spec):
        self._objects[0]["spec"] |= spec
        self._laptop.write(*self._objects)

    def install(self, language):
        return self.run.status(self.name)["rollout"]["target"]["installs"][language]


@pytest.fixture
def private_git(tmp_path):
    with GitHttpServer(tmp_path / "git") as server:
        server.accounts = {"ci": TOKEN}
        yield server


@pytest.fixture
def serve(laptop, index, developer, git_server):
    def serve(files, language, registry=None, **spec):
        name = f"f{next(_numbers)}"
        repository = git_server.create(name)
        repository.commit(files)
        source = git(repository, baseDir="fn", rollOn="sourceChange")
        settings = secret(REGISTRY_SECRET, index.settings | (registry or {}))
        index.requests.clear()
        served = Served(laptop, [function(name, source, language, **spec), settings], name)
        served.repository = repository
        return served

    return serve


@pytest.mark.parametrize("name", [name for name in PROJECTS if not PROJECTS[name].refusal])
def test_a_project_installs_as_it_is(serve, developer, index, name):
    project = PROJECTS[name]

    served = serve(developer.files_of(name), project.language, handler=project.handler)

    assert served.outcome() == project.answer
    recorded = served.install(project.language)
    assert recorded["file"] == project.file
    warnings = recorded.get("warnings", [])
    assert len(warnings) == bool(project.warning), warnings
    if project.warning:
        served.run.prints(project.warning)
        assert project.warning in str(served.run.status(served.name)["conditions"])
    assert not [path for path in index.requests if "money" in path or "style" in path]
    assert TOKEN not in served.run.output


@pytest.mark.parametrize("name", [name for name in PROJECTS if PROJECTS[name].refusal])
def test_a_lock_that_lags_is_refused(serve, developer, name):
    project = PROJECTS[name]

    served = serve(developer.files_of(name), project.language)

    message = served.run.condition(served.name, "Stalled", "True", "DependenciesRefused")
    assert re.search(project.refusal, message), message


def run_steps(folder, index, files, language, job, versions=None):
    """What the handler answers after the install steps alone."""
    for path, text in files.items():
        (folder / "source" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "source" / path).write_bytes(text.encode() if isinstance(text, str) else text)
    (folder / REGISTRY).mkdir()
    for key, text in index.settings.items():
        (folder / REGISTRY / key).write_text(text)
    if versions:
        (folder / "versions").write_text(versions)
    program = sys.executable if language == "python" else "node"
    tools = {"pip": [sys.executable, "-m", "pip"], "uv": uv.find_uv_bin()}
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    Installer(print, threading.Event(), env).run(
        *(program, *install.RUN_TEXT[language], install.text_of(install.STEPS[language])),
        folder=folder / "source",
        scratch=folder,
        INSTALL_JOB=json.dumps(job | tools),
        INSTALL_VERSIONS=str(folder / "versions"),
    )
    call = {
        "python": ["-Sc", "import handler; print(handler.main(None, None))"],
        "nodejs": ["-p", "require('./handler.js').main()"],
    }[language]
    env["PYTHONPATH"] = str(folder / "source/.local")
    return subprocess.check_output([program, *call], cwd=folder / "source/fn", env=env, text=True)


@pytest.mark.parametrize(
    ("name", "installer", "versions", "answer"),
    [
        ("uv, stale", "uv", "demo==2.0.0\nother==1.0.0\n", "2.0.0 1.0.0"),
        ("uv, stale", "uv", None, "1.0.0 2.0.0"),
        ("pnpm, stale", PNPM, None, "1.0.0 2.0.0"),
    ],
    ids=["uv, from its versions", "uv, with none recorded", "pnpm"],
)
def test_a_stored_revision_whose_lock_lags_still_installs(
    tmp_path, developer, index, name, installer, versions, answer
):
    project, language = PROJECTS[name], PROJECTS[name].language
    recorded = {"file": f"fn/{project.file}", "installer": installer, "isStale": True}
    stored = {"dependencies": {language: "inputs"}, "installs": {language: recorded}}
    revision = Revision.model_validate({"digest": "d", "origin": "o", "folder": "fn", **stored})
    job = installed_layer(revision, language, "handler", Base("", ""), []).job

    said = run_steps(tmp_path, index, developer.files_of(name), language, job, versions)

    assert said.strip() == answer


def test_a_git_dependency_that_cannot_be_fetched_names_its_cause(serve, private_git):
    files = {"fn/requirements.txt": f"money @ git+{private_git.create('library').url}"}

    assert re.search("(?s)could not read Username.*a .netrc", serve(files, "python").outcome())


def test_a_crash_of_pip_names_its_cause(tmp_path, index):
    files = {"fn/requirements.txt": "demo # thé".encode("cp1252")}
    job = {"file": "fn/requirements.txt", "folder": "fn", "installer": "pip"}

    with pytest.raises(Problem, match="pip install failed: UnicodeDecodeError"):
        run_steps(tmp_path, index, files, "python", job)


def test_poetry_does_not_leave_packages_out_for_another_python(tmp_path, developer, index):
    files = developer.files_of("poetry")
    files["fn/pyproject.toml"] = files["fn/pyproject.toml"].replace("^3.11", "^3.99")
    job = {"file": "fn/poetry.lock", "folder": "fn", "installer": "poetry"}

    with pytest.raises(Problem, match=r"pyproject.toml asks for Python >=3.99,<4.0, not 3\."):
        run_steps(tmp_path, index, files, "python", job)


@pytest.mark.parametrize(
    ("file", "text", "version"),
    [("pyproject.toml", pyproject("fn", "demo"), "0.5.0"), ("requirements.txt", "demo", "2.0.0")],
    ids=["uv's order", "pip's order"],
)
def test_a_newer_package_of_the_main_index_displaces_one_only_for_pip(
    serve, index, file, text, version
):
    with PackageIndex() as private:
        private.is_private = False
        private.publish("0.5.0")
        extra = f"extra-index-url = http://{private.address}/simple"
        settings = {"pip.conf": index.settings["pip.conf"].replace("extra-index-url =", extra)}
        files = {f"fn/{file}": text, "fn/handler.py": python("demo")}

        assert serve(files, "python", settings).outcome() == version


def test_a_refused_commit_leaves_the_last_one_serving_until_the_runtime_suits(serve, laptop):
    served = serve({"fn/handler.py": "main = lambda event, context: 'old'"}, "python")
    assert served.outcome() == "old"

    served.repository.commit(
        {
            "fn/handler.py": "main = lambda event, context: 'new'",
            "fn/pyproject.toml": '[project]\nrequires-python = ">=3.13"',
        }
    )
    message = served.run.condition(served.name, "Stalled", "True", "DependenciesRefused")
    assert "requires-python in pyproject.toml asks for >=3.13" in message
    assert served.run.call(f"/{served.name}").text == "old"

    served.edit(runtime="python313")
    served.run.answers(served.name, "new")


def test_an_edit_of_env_builds_again_with_the_same_versions(serve, index):
    files = {
        "fn/package.json": package("fn", {"moving": "*"}, scripts={"build": "sh build.sh"}),
        "fn/build.sh": "sed s/STAGE/$STAGE/ app.in >app.js",
        "fn/app.in": "exports.main = () => 'STAGE ' + require('moving').version;",
    }
    index.add_package("moving", "1.0.0")
    served = serve(files, "nodejs", handler="app.main", env=[{"name": "STAGE", "value": "test"}])
    assert served.outcome() == "test 1.0.0"

    index.add_package("moving", "2.0.0")
    served.edit(env=[{"name": "STAGE", "value": "live"}])

    served.run.answers(served.name, "live 1.0.0")


def test_only_an_edit_to_a_sibling_in_use_rolls(serve, developer):
    served = serve(developer.files_of("uv workspace"), "python")
    assert served.outcome() == "ours on 1.0.0 -"

    commit = served.repository.commit({"libs/unrelated/more.py": ""})
    rollout = served.run.until(
        lambda: (
            (now := served.run.status(served.name)["rollout"])["latest"]["commit"] == commit and now
        )
    )
    assert rollout["latest"]["digest"] == rollout["target"]["digest"]

    served.repository.commit({"libs/money/money.py": "version = 'edited'\n"})
    served.run.answers(served.name, "edited -")


@pytest.mark.parametrize(
    ("language", "files", "cause"),
    [
        (
            "python",
            {"fn/requirements.txt": "-r ../../other.txt"},
            "other.txt.*which is missing, ignored or outside the repository",
        ),
        (
            "nodejs",
            built(build="sh tsc") | {"fn/tsc": "echo 'app.ts(3,1): error TS1005: no'; exit 2"},
            r"npm run build failed: app.ts\(3,1\): error TS1005: no",
        ),
        (
            "nodejs",
            {"fn/package.json": package("fn", scripts={"prepare": "husky"})},
            "husky: .*not found",
        ),
        (
            "python",
            {
                "fn/requirements.txt": "./native",
                "fn/native/pyproject.toml": "[build-system]\nrequires = []\n"
                'build-backend = "build"\nbackend-path = ["."]',
                "fn/native/build.py": "__import__('subprocess').run('gcc', env={'PATH': ''})",
            },
            "needs a compiler",
        ),
        (
            "nodejs",
            {"fn/package.json": package("fn", {"demo": "*"}, packageManager="npm@0.0.1")},
            "fetching npm@0.0.1 failed",
        ),
        (
            "nodejs",
            {
                "fn/package.json": package(
                    "fn", {"demo": "*"}, packageManager=YARN_1, engines={"yarn": ">=4"}
                )
            },
            'engine "yarn" is incompatible',
        ),
    ],
)
def test_a_failure_names_its_cause(serve, language, files, cause):
    assert re.search(cause, message := serve(files, language).outcome()), message


LEAK = {"fn/leak": "echo cannot sign in with $PASSWORD; exit 1"}


@pytest.mark.parametrize(
    "files",
    [
        {"fn/package.json": package("fn", scripts={"build": "sh leak"})},
        *(
            {"fn/package.json": package("fn", scripts={"postinstall": "sh leak"}, **named)}
            for named in [{}, *({"packageManager": each} for each in (PNPM, YARN_1, "yarn@4.18.1"))]
        ),
        {
            "fn/requirements.txt": ".",
            "fn/pyproject.toml": "[build-system]\nrequires = []\n"
            'build-backend = "build"\nbackend-path = ["."]',
            "fn/build.py": "raise SystemExit(__import__('os').system('sh leak') > 0)",
        },
    ],
    ids=["build", "npm", "pnpm", "yarn 1", "yarn 4", "python"],
)
def test_what_a_failed_script_printed_stays_in_the_log(serve, files):
    language, password = "nodejs" if "fn/package.json" in files else "python", secrets.token_hex()
    served = serve(files | LEAK, language, env=[{"name": "PASSWORD", "value": password}])

    assert "a command failed, and its output is in the log" in served.outcome()
    assert password not in str(served.run.status(served.name))
    served.run.prints(f"cannot sign in with {password}")


@pytest.mark.parametrize("language", ["python", "nodejs"])
def test_a_private_git_dependency_stays_at_its_commit(serve, laptop, private_git, language):
    library = private_git.create("library")
    first = {"money.py": "version = 'first'", "index.js": "exports.version = 'first'"}
    library.commit(
        first
        | {"pyproject.toml": pyproject("money", is_package=True), "package.json": package("money")}
    )
    files = {
        "python": {
            "fn/requirements.txt": f"money @ git+{library.url}@main",
            "fn/handler.py": python("money"),
        },
        "nodejs": {
            "fn/package.json": package("fn", {"money": f"git+{library.url}#main"}),
            "fn/handler.js": nodejs("money"),
        },
    }[language]
    netrc = f"machine 127.0.0.1 login ci password {TOKEN}\n"
    served = serve(files, language, {".netrc": netrc})
    assert served.outcome() == "first"

    library.commit({path: text.replace("first", "second") for path, text in first.items()})
    for layer in laptop.cache.glob("layer-*/"):
        shutil.rmtree(layer)
    (handler,) = (path for path in files if "handler" in path)
    served.repository.commit(
        {
            handler: files[handler]
            .replace("'money'", "'money'), version_of('x'")
            .replace('["money"]', '["money", "x"]')
        }
    )
    served.run.answers(served.name, "first -")
