"""What a set does not read, it names: in a commit and in a checkout alike."""

import subprocess

import pytest
import yaml

from tests.cli.harness import Gitfn
from tests.servers.git_http import GIT_ENVIRONMENT, Gitlink, Link
from tests.sets.shop import folder, function_set, manifest
from tests.sets.test_scanner import SETTINGS, listed, scanner

GITMODULES = "".join(
    f'[submodule "{path}"]\npath = {path}\nurl = ../lib.git\nupdate = {update}\n'
    for path, update in [("services/billing", "checkout"), ("services/cart/lib", "none")]
)
FILES = folder("cart", at="services/cart") | {
    ".gitmodules": GITMODULES,
    "services/cart/functions.yaml": "its own data",
    "services/cart/samples/functions.yaml": "its own data",
    "services/cart/legacy": Link("../../legacy"),
    "services/linked": Link("../legacy/old"),
    "services/again": Link("cart"),
    "services/library": Link("../libs"),
    "services/README.md": Link("../libs/a.py"),
    "services/broken": Link("nowhere"),
    "services/plural/functions.yaml": "",
    "services/notepad/function.yaml.txt": "",
    "services/typo/funtion.yml": "",
    "services/twice/function.yaml": manifest("twice"),
    "services/twice/function.yml": manifest("twice"),
    "services/shared/function.py": "",
    "services/shared/action.yaml": "",
    "services/.draft/functions.yaml": "",
    "apps": Link("legacy"),
    "legacy/old/function.yaml": manifest("old"),
    "libs/a.py": "",
}
MISNAMED = {f"services/{name}": "is not read" for name in ("plural", "notepad", "typo", "twice")}
BILLING = {"services/billing": "is a submodule"}


@pytest.fixture
def services(git_server, repository):
    link = Gitlink(git_server.create("shop/lib").commit({"function.yaml": manifest("billing")}))
    repository.commit(FILES | {"services/billing": link, "services/cart/lib": link})
    return repository


def test_each_path_is_named_with_its_cause(services, tmp_path):
    clone = ["git", "clone", "--quiet", "--recurse-submodules", services.url, tmp_path / "clone"]
    subprocess.run(clone, env=GIT_ENVIRONMENT, check=True)
    for patterns, base, expected in [
        (["services/*"], (), BILLING | MISNAMED | {"services/linked": 'name "legacy/old"'}),
        (["**"], (), BILLING | MISNAMED),
        (["services/*", "!services/[bplnt]*"], (), {}),
        (["services/cart", "services/billing"], (), BILLING),
        (
            ["services/cart", "services/cart/*"],
            (),
            {"services/cart/lib": "is a submodule"} | {"services/cart/samples": "is not read"},
        ),
        (["services/cart", "apps/*"], (), {"apps": "is a link"}),
        (
            ["services/cart", "service/*", "libs"],
            (),
            dict.fromkeys(["service/*", "libs"], "no folder"),
        ),
        (["**"], ("services", "billing", "inner"), BILLING),
    ]:
        in_commit = listed(services, scanner(patterns, base)).passed_over
        assert dict(in_commit).keys() == expected.keys(), patterns
        assert all(expected[path] in cause for path, cause in in_commit), in_commit
        on_disk = scanner(patterns, base).of_checkout(clone[-1], SETTINGS).passed_over
        assert sorted(on_disk) == sorted(in_commit)


def test_a_link_is_judged_anew_only_when_it_or_its_target_changes(services, git_server):
    taker = scanner(["services/*"])

    def after(changes):
        services.commit(changes)
        git_server.requests.clear()
        return dict(listed(services, taker).passed_over)

    assert "services/library" not in after({})
    assert "services/library" not in after({"notes.txt": ""})
    assert len(git_server.fetches) == 1
    assert "services/library" in after({"libs/function.yaml": manifest("libs")})


def test_check_warns_of_them(services, tmp_path):
    shop = function_set(services, paths=["services/cart", "services/billing"])
    services.commit({"services/cart/nested": Gitlink("1" * 40)})
    (tmp_path / "set.yaml").write_text(yaml.safe_dump(shop))
    said = Gitfn({})("check --no-load -f", tmp_path / "set.yaml")
    assert "passed over services/billing: it is a submodule" in said.output
    assert '"services/cart/nested" is empty' in said.output
