"""A Function that is a package has its own metadata, and versions from git have a stand-in."""

import os
import subprocess
import sys

import pytest

from reconciler.engine import Problem
from reconciler.projects.dependencies import read_installs
from reconciler.projects.layer_key import versions_key
from reconciler.runtimes import install
from tests.installs.python_installs import Checkout, Indexes, packages_in, toml
from tests.installs.python_workspaces import FLIT, HATCH, POETRY_CORE, UV_BUILD
from tests.store.harness import snapshot_of

SETUPTOOLS = {"requires": ["setuptools"], "build-backend": "setuptools.build_meta"}
PDM = {"requires": ["pdm-backend"], "build-backend": "pdm.backend"}
SHOP = """from importlib import metadata
def main():
    (plugin,) = metadata.entry_points(group="shop.taxes")
    print(metadata.version("shop"), metadata.version("ant"), plugin.load() is main, __file__)
"""
ABOUT = {
    "name": "Shop",
    "version": "1.4",
    "requires-python": ">=3.11,<4",
    "dependencies": ["ant"],
    "scripts": {"shop-cli": "shop:main"},
    "entry-points": {"shop.taxes": {"flat": "shop:main"}},
}
POETRYS_SOURCE = {"source": [{"name": "public", "url": "PUBLIC"}]}
OLD_POETRY = POETRYS_SOURCE | {
    "name": "Shop",
    "version": "1.4",
    "dependencies": {"python": "^3.11", "ant": "*"},
    "scripts": {"shop-cli": "shop:main"},
    "plugins": {"shop.taxes": {"flat": "shop:main"}},
    "packages": [{"include": "shop", "from": "lib"}],
}


@pytest.fixture(scope="module")
def indexes():
    with Indexes() as started:
        yield started


def project(backend, tool=None, about=ABOUT, **changed):
    about = {key: value for key, value in (about | changed).items() if value is not None}
    return {"project": about, "build-system": backend, "tool": tool or {}}


def dynamic(backend, tool, *plugins, **about):
    backend = backend | {"requires": [*backend["requires"], *plugins]}
    return project(backend, tool, version=None, dynamic=["version"], **about)


def output_of(checkout, packages, *command):
    """As spec.command runs: in a source that the install never saw."""
    (checkout.root / ".local").symlink_to(packages)
    command = install.in_project("python", str(checkout.root), checkout.folder, command)
    return subprocess.check_output(command, env={"PATH": os.defpath}, text=True).strip()


@pytest.mark.parametrize(
    ("manifest", "manager", "root", "said"),
    [
        (project(UV_BUILD), "uv", "src", "1.4 2.0"),
        (project(HATCH), None, "", "1.4 3.0"),
        ({"tool": {"poetry": OLD_POETRY}}, "poetry", "lib", "1.4 2.0"),
        (project(SETUPTOOLS, {"setuptools": {"package-dir": {"": "lib"}}}), "uv", "lib", "1.4 2.0"),
        (project(HATCH, readme="GONE.md"), None, "src", "1.4 3.0"),
        (project({"requires": ["unheard-of"], "build-backend": "no"}), "uv", "src", "1.4 2.0"),
        (dynamic({"requires": ["unheard-of"], "build-backend": "no"}, {}), None, "", "0.0.0 3.0"),
        (dynamic(FLIT, {}, name="shop", description=""), None, "src", "1.12 3.0"),
    ],
    ids=[
        "uv",
        "no lock",
        "poetry",
        "another folder",
        "no readme",
        "no backend",
        "no backend, for a computed version",
        "a computed version",
    ],
)
def test_a_package_has_its_metadata_and_scripts(tmp_path, indexes, manifest, manager, root, said):
    code = os.path.normpath(f"fn/{root}/shop/__init__.py")
    files = {"fn/pyproject.toml": manifest, code: SHOP + '__version__ = "1." + str(3 * 4)'}
    checkout = Checkout(tmp_path / "my prøject", indexes, files)
    if manager:
        checkout.lock(manager)

    packages = checkout.install()

    assert output_of(checkout, packages, "shop-cli") == f"{said} True {checkout.root / code}"
    assert not (packages / "shop").exists()


def test_the_metadata_is_that_of_its_backend(tmp_path, indexes):
    about = {
        "description": "A shop",
        "license": "MIT",
        "authors": [{"name": "Ann", "email": "ann@example.com"}, {"name": "Bo"}],
        "keywords": ["a", "b"],
        "classifiers": ["Framework :: Flask"],
        "urls": {"Source": "https://example.com"},
        "optional-dependencies": {"more": ["bee>=1"]},
    }
    files = {"fn/pyproject.toml": project(UV_BUILD, **about), "fn/src/shop/__init__.py": ""}
    checkout = Checkout(tmp_path, indexes, files)
    checkout.by_its_manager("uv")

    ours, theirs = (
        set(next(each.rglob("shop-1.4.dist-info/METADATA")).read_text().replace(" ", "").split())
        for each in (checkout.install(), tmp_path / "venv")
    )

    assert {line for line in theirs - ours if not line.startswith("Author:")} == set()


def test_a_package_with_no_dependencies_asks_no_index(tmp_path, indexes):
    checkout = Checkout(tmp_path, indexes, {"fn/pyproject.toml": project(HATCH, dependencies=[])})
    indexes.public.requests.clear()

    assert packages_in(checkout.install()) == {"shop": ("1.4", False)}
    assert indexes.public.requests == []


@pytest.mark.parametrize(
    "manifest",
    [
        {"project": ABOUT},
        project(HATCH, {"uv": {"package": False}}),
        project(POETRY_CORE, {"poetry": {"package-mode": False}}),
    ],
)
def test_what_its_manager_does_not_install_is_no_package(manifest):
    found = read_installs(snapshot_of({"pyproject.toml": toml(manifest)}))

    assert found.installs["python"].own_packages is None


IN_A_FILE = {
    "hatch": dynamic(HATCH, {"hatch": {"version": {"path": "src/shop/__init__.py"}}}),
    "setuptools": dynamic(
        SETUPTOOLS, {"setuptools": {"dynamic": {"version": {"attr": "shop.__version__"}}}}
    ),
    "pdm": dynamic(PDM, {"pdm": {"version": {"source": "file", "path": "src/shop/__init__.py"}}}),
    "flit": dynamic(FLIT, {}, name="shop"),
}
HATCH_VCS = {"hatch": {"version": {"source": "vcs"}}}
WRITES_A_FILE = {"build": {"hooks": {"vcs": {"version-file": "src/shop/_version.py"}}}}
WITH_VERSION_FILE = dynamic(HATCH, {"hatch": HATCH_VCS["hatch"] | WRITES_A_FILE}, "hatch-vcs")
VERSIONED = '__version__ = "1.0"  # ours\r\n'


@pytest.mark.parametrize(
    ("manifest", "before", "after", "installs"),
    [
        (project(HATCH), "", "edited = 1", False),
        (WITH_VERSION_FILE, "", "edited = 1", False),
        (project(POETRY_CORE, {"poetry": OLD_POETRY}, dynamic=["dependencies"]), "", "1", False),
        *((each, VERSIONED, VERSIONED + "edited = 1", False) for each in IN_A_FILE.values()),
        *((each, VERSIONED, "__version__: str = '1.1'", True) for each in IN_A_FILE.values()),
        (IN_A_FILE["flit"], "__version__ = f()", "__version__ = f()\nedited = 1", True),
    ],
)
def test_code_installs_again_only_if_the_version_may_follow_it(
    tmp_path, indexes, manifest, before, after, installs
):
    checkout, keys = Checkout(tmp_path, indexes, {"fn/pyproject.toml": manifest}), []
    for code in (before, after):
        checkout.write({"fn/src/shop/__init__.py": code})
        keys.append(checkout.layer().key)

    assert (keys[0] != keys[1]) is installs
    assert versions_key(keys[0]) == versions_key(keys[1])


def test_a_stored_revision_keeps_its_install_and_shares_its_versions(tmp_path, indexes):
    checkout = Checkout(tmp_path, indexes, {"fn/pyproject.toml": project(HATCH)})
    recorded = read_installs(checkout.snapshot()).installs["python"].edited(own_packages=None)
    stored = {"installs": {"python": recorded}, "defaults_version": None}

    assert packages_in(checkout.install(**stored)) == {"ant": ("3.0", True)}
    old, new = checkout.layer(**stored).key, checkout.layer().key
    assert old != new
    assert versions_key(old) == versions_key(new)


def test_the_module_that_a_backend_writes_the_version_to_is_found(tmp_path, indexes):
    code = "from ._version import __version__"
    files = {"fn/pyproject.toml": WITH_VERSION_FILE, "fn/src/shop/__init__.py": code}
    checkout = Checkout(tmp_path, indexes, files)

    command = [sys.executable, "-c", "import shop; print(shop.__version__)"]

    assert output_of(checkout, checkout.install(), *command) == "0.0.0"


PREFIXED = {"root": "../..", "tag_regex": "^lib-v(?P<version>.*)$"}
FROM_GIT = {
    "hatched": (HATCH, HATCH_VCS, "hatch-vcs"),
    "prefixed": (
        HATCH,
        {"hatch": {"version": {"source": "vcs", "raw-options": PREFIXED}}},
        "hatch-vcs",
    ),
    "scm": (SETUPTOOLS, {"setuptools_scm": {"root": "../.."}}, "setuptools-scm"),
    "uv_dynamic": (
        HATCH,
        {"hatch": {"version": {"source": "uv-dynamic-versioning"}}},
        "uv-dynamic-versioning",
    ),
    "poetry_dynamic": (
        POETRY_CORE | {"build-backend": "poetry_dynamic_versioning.backend"},
        {"poetry": {"version": "0.0.0"}, "poetry-dynamic-versioning": {"enable": True}},
        "poetry-dynamic-versioning",
    ),
    "pdm_scm": (PDM, {"pdm": {"version": {"source": "scm"}}}),
    "versioning_it": (SETUPTOOLS, {"versioningit": {}}, "versioningit"),
}


def libraries(*names):
    files = {f"libs/{name}/src/{name}/__init__.py": "" for name in names}
    for name in names:
        files[f"libs/{name}/pyproject.toml"] = dynamic(*FROM_GIT[name], about={"name": name})
    return files


def test_siblings_whose_versions_come_from_git_get_the_least_that_is_asked(tmp_path, indexes):
    sources = {name: {"workspace": True} for name in FROM_GIT}
    files = libraries(*FROM_GIT) | {
        "pyproject.toml": {"tool": {"uv": {"workspace": {"members": ["fn", "libs/*"]}}}},
        "fn/pyproject.toml": project(
            UV_BUILD, {"uv": {"sources": sources}}, dependencies=[*FROM_GIT, "scm>=1.2"]
        ),
    }

    packages = Checkout(tmp_path, indexes, files).install()

    expected = {name.replace("_", "-"): ("1.2", False) for name in FROM_GIT}
    assert packages_in(packages) == expected | {"shop": ("1.4", False)}
    assert not (packages.parent / ".git").exists()


def test_a_package_from_a_git_url_keeps_the_version_of_its_tag(tmp_path, indexes):
    theirs = dynamic(*FROM_GIT["hatched"], about={"name": "theirs"})
    elsewhere = Checkout(
        tmp_path / "their", indexes, {"pyproject.toml": theirs, "theirs/__init__.py": ""}
    )
    git = ["git", "-C", elsewhere.root, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm."], ["tag", "v7.1"]):
        subprocess.run([*git, *step], check=True)
    lines = f"../libs/hatched\ntheirs @ git+{elsewhere.root.as_uri()}"
    checkout = Checkout(tmp_path, indexes, libraries("hatched") | {"fn/requirements.txt": lines})

    assert packages_in(checkout.install()) == {
        "hatched": ("0.0.0", False),
        "theirs": ("7.1", False),
    }


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (project(HATCH, readme="GONE.md"), "OSError: Readme file does not exist: GONE.md"),
        (project(UV_BUILD, name="other"), "Expected a Python module at"),
        (project(HATCH | {"requires": ["unheard-of"]}), "unheard-of was not found"),
        (dynamic(HATCH, {"hatch": {"version": {"source": "code", "path": "v.py"}}}), "KeyError"),
    ],
)
def test_a_failed_build_names_its_cause(tmp_path, indexes, manifest, cause):
    files = {"lib/pyproject.toml": manifest, "lib/shop/__init__.py": ""}
    files |= {"lib/v.py": "{}['hunter' + '2']", "fn/requirements.txt": "../lib"}

    with pytest.raises(Problem, match=cause) as raised:
        Checkout(tmp_path, indexes, files).install()

    assert "hunter2" not in str(raised.value)
    assert "^^^" not in str(raised.value)
