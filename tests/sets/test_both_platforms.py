"""What a set does on a cluster, it does in `gitfn run`. Each test is one story, to start few."""

import contextlib
import json

import pytest

from tests.kube import condition
from tests.local.harness import Laptop, runtime_libraries
from tests.servers.git_http import Gitlink
from tests.sets.shop import OnCluster, OnLaptop, by_variables, folder, manifest
from tests.waiting import eventually

ORDERS, PRICES = "functions/orders", "functions/prices"
HOST = "api.example.com"


@pytest.fixture(params=["cluster", "laptop"])
def shop(request, repository, tmp_path, monkeypatch):
    """`orders` and `prices` serve ONE, from the commit `shop.first`."""
    need = request.getfixturevalue
    with contextlib.ExitStack() as stack:
        if request.param == "cluster":
            need("node").outcome = by_variables
            shop = OnCluster(repository, need("kube"), need("namespace"))
            shop.kubeconfig = need("control_plane").kubeconfig
            routes = {"hosts": {HOST: [shop.namespace]}, "scheme": "http"}
            shop.controller = need("new_controller")(routes=routes).start()
        else:
            laptop = Laptop(tmp_path / "laptop", runtime_libraries())
            monkeypatch.setenv("XDG_STATE_HOME", laptop.env["XDG_STATE_HOME"])
            shop = OnLaptop(repository, stack.enter_context(contextlib.closing(laptop)))
        shop.first = shop.push(folder("orders") | folder("prices"))
        shop.create()
        shop.settles(shop.first)
        yield shop


def history(function):
    return [kept["commit"] for kept in function["status"]["history"]]


def test_commits_move_and_remove_functions_and_mistakes_delete_none(shop, git_server):
    orders, prices = shop.function("orders"), shop.function("prices")

    moved = shop.push({ORDERS: None} | folder("orders", at="team/orders"))

    shop.settles(moved)
    assert shop.function("orders")["metadata"]["uid"] == orders["metadata"]["uid"]
    assert history(shop.function("orders")) == [moved, shop.first]
    assert shop.function("prices")["metadata"]["generation"] == prices["metadata"]["generation"]

    typo = {f"{PRICES}/function.yaml": manifest("prices", replica=2)}
    shop.says("False", "ManifestRefused", shop.push(typo | folder("orders", "TWO", at="a-copy")))

    rows = shop.rows()
    assert rows[PRICES]["message"].startswith(f"{PRICES}/function.yaml: spec.replica: unknown")
    assert "also claimed by team/orders/function.yaml" in rows["a-copy"]["message"]
    assert rows["team/orders"]["ready"]

    emptied = shop.push({"team": None, "a-copy": None, "functions": None, "README.md": "Hello"})
    shop.says("False", "SetEmpty", emptied)
    git_server.stop()
    eventually(lambda: condition(shop.get(), "Ready")["reason"].startswith("Connection"))
    assert [shop.answers(name, "ONE") for name in ("orders", "prices")] == [True, True]

    git_server.start()
    shop.settles(shop.push(folder("prices")))
    eventually(lambda: shop.function("orders") is None)
    assert shop.function("prices")["metadata"]["generation"] == prices["metadata"]["generation"]
    assert list(shop.rows()) == [PRICES]

    message = shop.says("True", "Serving", shop.push({"functions/billing": Gitlink("1" * 40)}))
    assert message.endswith("Passed over: functions/billing")
    assert "it is a submodule" in shop.rows()["functions/billing"]["message"]
    eventually(lambda: "Passed over functions/billing" in shop.gitfn("describe set/shop").output)

    shop.edit(prune=False)
    shop.delete()
    assert "gitfn.dev/set" not in shop.function("prices")["metadata"].get("labels", {})
    shop.serves("prices", "ONE")


def test_a_rename_that_does_not_load_takes_nothing_down(shop):
    routes = [{"host": HOST}]
    shop.edit(allowed={"hosts": [HOST]}, overrides=[{"name": "ordres", "spec": {"replicas": 2}}])
    routed = shop.push(folder("orders", routes=routes))
    assert "'ordres' matches no Function; did you mean 'orders'?" in shop.says(
        "True", "Serving", routed
    )

    broken = shop.push(folder("cart", at=ORDERS, needs="OTHER", routes=routes))

    assert "Not pruned yet: orders" in shop.says("False", "FunctionsNotReady", broken)
    shop.restart()
    shop.says("False", "FunctionsNotReady", shop.push({"README.md": "Hello"}))
    waiting = next(row for row in shop.status["functions"] if row["name"] == "orders")
    assert "pruned once cart, which takes over its route, runs" in waiting["message"]
    shop.serves("orders", "ONE")
    assert shop.route_answers(HOST, "ONE")

    shop.settles(shop.push(folder("cart", "TWO", at=ORDERS, routes=routes)))
    assert shop.function("orders") is None
    eventually(lambda: shop.route_answers(HOST, "TWO"))


def test_code_and_variables_go_forward_and_back_together(shop):
    second = shop.push(folder("orders", "TWO"))
    shop.settles(second)
    assert shop.answers("orders", "TWO")

    bad = shop.push(folder("orders", "THREE", needs="FOUR"))

    assert f"orders: Commit {bad[:7]} failed" in shop.says("False", "FunctionsNotReady", bad)
    shop.serves("orders", "TWO")
    assert shop.function("orders")["spec"]["env"][0]["name"] == "THREE"

    rollback = {"gitfn.dev/rollback-to": shop.request(shop.first)}
    edit = {"replicas": 2, "env": [{"name": "BY_HAND", "value": "1"}]}
    shop.patch("orders", {"metadata": {"annotations": rollback}, "spec": edit})

    eventually(lambda: shop.function("orders")["spec"]["env"][0]["name"] == "THREE")
    shop.serves("orders", "ONE")
    shop.settles(bad)
    assert shop.function("orders")["spec"]["replicas"] == 2
    assert condition(shop.function("orders"), "Ready")["reason"] == "RolledBack"

    shop.settles(shop.push(folder("orders", "FOUR")))
    assert shop.answers("orders", "FOUR")
    assert shop.function("orders")["spec"]["replicas"] == 2


def test_a_commit_is_rolled_back_on_all_that_it_changed_and_history_tells_of_it(shop, git_server):
    untouched = shop.push(folder("stock") | folder("tax"))
    shop.settles(untouched)
    changes = folder("orders", "TWO") | folder("prices", "TWO") | folder("cart")
    second = shop.push(changes | folder("tax", "TWO", needs="OTHER"), "Raise \x1b[2Jprices")
    eventually(lambda: shop.function("cart") and shop.phase("tax") == "Failed")
    for name, variable in [("orders", "TWO"), ("prices", "TWO"), ("cart", "ONE")]:
        shop.serves(name, variable)
    shop.says("False", "FunctionsNotReady", shop.push({"README.md": "Hello"}))
    git_server.stop()
    shop.restart()
    shop.serves("orders", "TWO")

    planned = shop.gitfn("rollback set/shop --dry-run")
    assert shop.answers("orders", "TWO")
    done = shop.gitfn("rollback set/shop")
    again = shop.gitfn("rollback set/shop")

    assert f"rolling back commit {second[:7]} (dry run)" in planned.stdout
    assert f"prices is serving commit {shop.first[:7]}" in done.stdout
    assert f"cart cannot be rolled back: it is new in commit {second[:7]}" in done.stderr
    assert "function/orders is already rolled back" in again.stdout
    assert all(shop.answers(name, "ONE") for name in ("orders", "prices", "stock", "tax"))
    for name in ("stock", "tax", "cart"):
        assert "gitfn.dev/rollback-to" not in shop.function(name)["metadata"].get("annotations", {})

    entries = json.loads(shop.gitfn("history set/shop -o json").stdout)["entries"]
    told = [(it["kind"], it["revision"], it["functions"]) for it in entries]
    assert told[:3] == [
        ("Commit", shop.first, ["orders", "prices"]),
        ("Commit", untouched, ["stock", "tax"]),
        ("Commit", second, ["cart", "orders", "prices", "tax"]),
    ]
    assert ("Verdict", second, ["tax"]) in told
    assert ("Rollback", shop.first, ["orders", "prices"]) in told
    assert entries[2]["message"].endswith("prices) added cart; changed orders, prices, tax")
    assert entries[2]["by"]
    for shown in (shop.gitfn(f"history {name}").stdout for name in ("set/shop", "orders")):
        assert (second[:7] in shown, "Rollback" in shown, "\x1b" in shown) == (True, True, False)

    git_server.start()
    shop.settles(shop.push(folder("tax", "THREE") | folder("stock", "TWO")))
    eventually(lambda: "Rolled back by hand: orders, prices" in shop.says("True", "Serving"))
    shop.gitfn("rollback stock")
    resumed = shop.gitfn("resume set/shop")

    assert "not resumed: stock" in resumed.stderr
    assert [shop.answers(name, "TWO") for name in ("orders", "prices")] == [True, True]
    assert shop.answers("stock", "ONE")

    shop.gitfn("rollback set/shop --to", untouched[:7])
    assert all(shop.answers(name, "ONE") for name in ("orders", "prices", "stock", "tax"))
