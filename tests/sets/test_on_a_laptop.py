"""What only `gitfn run` does with a set."""

import contextlib

import pytest

from tests.cli.harness import write
from tests.e2e.functions import secret
from tests.local.harness import Laptop, runtime_libraries
from tests.servers.git_http import Gitlink
from tests.sets.shop import OnLaptop, folder
from tests.waiting import eventually


@pytest.fixture
def shop(repository, tmp_path, monkeypatch):
    with contextlib.closing(Laptop(tmp_path / "laptop", runtime_libraries())) as laptop:
        monkeypatch.setenv("XDG_STATE_HOME", laptop.env["XDG_STATE_HOME"])
        yield OnLaptop(repository, laptop)


def test_a_worktree_is_followed_as_it_is_saved(shop, tmp_path):
    checkout = write(tmp_path / "checkout", folder("orders") | folder("prices"))
    shop.create(options=["--worktree", checkout, "--only", "orders", "--only", "tax"])
    shop.serves("orders", "ONE")

    write(checkout, folder("tax", "TWO"))
    (checkout / "functions/orders/function.yaml").unlink()

    shop.serves("tax", "TWO")
    eventually(lambda: shop.function("orders") is None)
    assert shop.function("prices") is None


def test_what_a_command_changed_ends_with_the_run(shop):
    first = shop.push(folder("orders"))
    shop.create()
    shop.settles(first)
    shop.patch("orders", {"spec": {"suspend": True, "replicas": 2}})
    second = shop.push(folder("orders", "TWO"))
    eventually(lambda: shop.status["commit"] == second)
    assert shop.function("orders")["spec"]["suspend"]

    shop.restart()

    shop.serves("orders", "TWO")
    assert shop.function("orders")["spec"].keys().isdisjoint({"suspend", "replicas"})


def test_a_private_submodule_is_read_once_allowed_and_stays_with_its_revision(shop, git_server):
    git_server.tokens = {"token"}
    library = Gitlink(git_server.create("shop/lib").commit({"lib.py": ""}))
    gitmodules = '[submodule "lib"]\npath = functions/orders/lib\nurl = ../lib.git\n'
    commit = shop.push(
        folder("orders") | {".gitmodules": gitmodules, "functions/orders/lib": library}
    )
    shop.create(
        secret("login", {"token": "token"}),
        git_fields={"auth": {"type": "bearer", "secretName": "login"}},
    )
    said = shop.says("False", "FunctionsNotReady", commit)
    assert "'shop/lib' is not in the set's allowed.submodules" in said

    shop.edit(allowed={"submodules": ["shop/lib"]})
    shop.serves("orders", "ONE")

    shop.edit(allowed={})
    shop.run.stop()
    (bundle,) = shop.laptop.state.rglob("*.tar.gz")
    bundle.unlink()
    shop.run = shop.laptop.run()
    shop.settles(commit)
    assert bundle.exists()


def test_it_starts_again_without_git_and_shows_no_variables_value(shop, git_server):
    hidden = [{"name": "TOKEN", "value": "hunter2"}]
    commit = shop.push(folder("orders", env=hidden))
    shop.create(overrides=[{"name": "*", "spec": {"env": [{"name": "KEY", "value": "hunter2"}]}}])
    shop.settles(commit)
    shop.run.stop()
    git_server.stop()

    shop.run = shop.laptop.run()

    shop.serves("orders", "ONE")
    assert "hunter2" not in str([shop.get(), shop.function("orders")])
    assert "KEY (from an override), ONE (from git)" in shop.gitfn("describe orders").stdout
