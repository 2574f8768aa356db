"""The commands, on sets."""

import yaml

from tests.cli.harness import documents, git, inline, manifest, write
from tests.kube import FUNCTION, SECRET
from tests.sets.shop import folder, function_set
from tests.waiting import eventually

NEEDS_DB = {"envFrom": [{"secretRef": {"name": "db", "optional": True}}]}


def test_a_checkout_is_deployed_steered_and_deleted(
    live, gitfn, git_server, repository, kube, home, monkeypatch
):
    first = repository.commit(folder("orders") | folder("prices", **NEEDS_DB))
    git("clone", "-q", repository.url, home / "checkout")
    monkeypatch.chdir(home / "checkout")
    git_server.accounts["ann"] = "token"

    refusal = gitfn.fails("deploy --all --interval 1h --token-stdin --username ann", stdin="token")
    assert "functions/prices/function.yaml: spec.envFrom[0].secretRef.name: 'db'" in refusal
    ready = f"2 Functions are ready at commit {first[:7]}"
    assert ready in gitfn("deploy --all --allow secrets=db").stdout
    assert gitfn("get sets").stdout.split()[7:12] == [
        "set/functions",
        "True",
        "Serving",
        "2/2",
        first[:7],
    ]
    assert "set/functions" in gitfn("get orders").stdout
    assert "Created prices from functions/prices" in eventually(
        lambda: "Created prices" in (shown := gitfn("describe fnset/functions").stdout) and shown
    )
    for edit in ("deploy orders --env X=1", "delete orders"):
        assert "Commit the change in functions/orders" in gitfn.fails(edit)

    second = repository.commit(folder("prices", "TWO"))
    assert f"serving commit {second[:7]}" in gitfn("sync prices --wait").stdout
    assert f"serving commit {first[:7]}" in gitfn("wait orders --commit", second).stdout

    gitfn("suspend set/functions")
    third = repository.commit({"functions/orders/handler.py": "def ("})
    assert "is suspended" in gitfn.fails("wait set/functions --commit", third)
    assert f"orders: Commit {third[:7]} failed" in gitfn.fails("resume set/functions")
    assert "is a set" in gitfn.fails("logs set/functions", code=2)
    assert "Did you mean set/functions?" in gitfn.fails("sync set/function")

    assert "2 Functions are deleted with it" in gitfn("delete set/functions").stdout
    eventually(lambda: not kube.list(*FUNCTION, live) + kube.list(*SECRET, live))


def test_deploy_all_needs_manifests_and_takes_no_functions_flags(
    offline, repository, home, monkeypatch
):
    repository.commit({"handler.py": ""})
    git("clone", "-q", repository.url, home / "checkout")
    monkeypatch.chdir(home / "checkout")

    assert "holds a function.yaml" in offline.fails("deploy --all --dry-run")
    assert "put it in function.yaml" in offline.fails("deploy --all --replicas 0", code=2)
    assert "LIST is one of secrets" in offline.fails(
        "deploy --all --dry-run --allow secret=a", code=2
    )
    write(home / "checkout", folder("orders"))
    printed = yaml.safe_load(offline("deploy shop --all --dry-run -o yaml").stdout)
    assert (printed["kind"], printed["spec"]["gitRepository"]["url"]) == (
        "FunctionSet",
        repository.url,
    )


def test_check_judges_a_sets_manifests_as_the_controller_would(offline, repository, home):
    files = folder("orders") | folder("prices", **NEEDS_DB) | {"fn/function.yaml": "a: ["}
    commit = repository.commit(files)
    misspelt = [{"name": "taxx", "spec": {"replicas": 3}}]
    write(home, {"set.yaml": documents(function_set(repository, overrides=misspelt))})
    write(home / "checkout", folder("tax"))

    pushed = offline("check -f set.yaml --no-load", code=1).stdout.splitlines()
    unmerged = offline("check -f set.yaml --worktree checkout --no-load")

    assert [line.split(": ")[0].split() for line in pushed] == [
        ["FAIL", "fn/function.yaml"],
        ["FAIL", "functions/prices/function.yaml"],
        ["ok", "functions/orders/function.yaml"],
    ]
    assert pushed[2].endswith(f"read commit {commit[:7]}")
    assert unmerged.stdout.endswith("tax/function.yaml: Function tax: read the worktree\n")
    assert "overrides[0].name: 'taxx' matches no Function; did you mean 'tax'?" in unmerged.stderr


def test_a_tree_gives_its_manifests_and_not_the_data_among_them(offline, home):
    one, two = (documents(manifest(name, inline())) for name in ("one", "two"))
    write(home / "fn", {"a/function.yaml": one, "a/b/other.yml": two.encode("utf-16")})
    write(
        home / "fn",
        {"a/prices.json": "[1]", "a/node_modules/function.yaml": "[", ".git/a.yaml": "["},
    )

    assert "holds no YAML" in offline.fails("apply -f fn --dry-run")
    applied = offline("apply -f fn -R --dry-run -o name").stdout
    write(home / "fn", {"c/function.yaml": "apiversoin: v1"})

    assert applied.split() == ["function/one", "function/two"]
    assert "c/function.yaml" in offline.fails("apply -R -f fn --dry-run")
