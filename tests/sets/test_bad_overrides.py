"""A bad override is named and rolled back, and the commit that it met is left alone."""

import contextlib
import json

import pytest

from tests.e2e.load import call
from tests.kube import POD, condition
from tests.local.harness import Laptop, runtime_libraries
from tests.sets.shop import OnCluster, OnLaptop, manifest
from tests.sleep.harness import RuntimeNode
from tests.waiting import eventually

EDIT = "The edit of env.PRICE in the set's overrides failed"


def quotes(version, price="float(os.environ['PRICE'])"):
    code = f"import os\ndef main(event, context):\n    return f'{version} ' + str({price})\n"
    return {"quotes/function.yaml": manifest("quotes"), "quotes/handler.py": code}


def overrides(price, probation="1h"):
    spec = {"env": [{"name": "PRICE", "value": price}], "rollout": {"probation": probation}}
    return [{"name": "quotes", "spec": spec}]


class NodeWithVariables(RuntimeNode):
    def _run_server(self, pod, files):
        given = {it["name"]: it.get("value") for it in pod["spec"]["containers"][0]["env"]}
        start = f"import os; os.environ['PRICE'] = {given['PRICE']!r}\n".encode()
        return super()._run_server(pod, files | {"handler.py": start + files["handler.py"]})

    def ask(self):
        """As through the Service: the newest pod that is ready."""
        pods = self._kube.list(*POD, self._namespace)
        ready = (it for it in pods if condition(it, "Ready").get("status") == "True")
        newest = max(ready, key=lambda pod: pod["metadata"]["creationTimestamp"])
        return call(newest["status"]["podIP"], 8080)


@pytest.fixture(params=["cluster", "laptop"])
def shop(request, repository, tmp_path, monkeypatch):
    """Its pods run real servers, since only calls show that a price is bad."""
    need = request.getfixturevalue
    with contextlib.ExitStack() as stack:
        if request.param == "cluster":
            need("workload_controllers")
            shop = OnCluster(repository, need("kube"), need("namespace"))
            shop.ask = stack.enter_context(
                NodeWithVariables(shop.kube, shop.namespace, tmp_path)
            ).ask
            shop.kubeconfig = need("control_plane").kubeconfig
            shop.controller = need("new_controller")().start()
        else:
            laptop = Laptop(tmp_path / "laptop", runtime_libraries())
            monkeypatch.setenv("XDG_STATE_HOME", laptop.env["XDG_STATE_HOME"])
            shop = OnLaptop(repository, stack.enter_context(contextlib.closing(laptop)))
            shop.ask = lambda: shop.run.call("/quotes")
        yield shop


def called_until(shop, phase):
    """Returns all that callers got with status 200 meanwhile."""
    answers = set()

    def is_reached():
        with contextlib.suppress(OSError, ValueError):
            answers.update(reply.text for reply in [shop.ask()] if reply.status == 200)
        return shop.phase("quotes") == phase

    eventually(is_reached)
    return answers


def serving(shop):
    revisions = shop.function("quotes")["status"]["revisions"]
    return next(each for each in revisions if "serving" in each["roles"])


def answers(shop, text):
    eventually(lambda: condition(shop.function("quotes"), "Running")["status"] == "True")
    return eventually(lambda: shop.ask().text == text)


def test_the_override_is_rolled_back_however_far_the_commit_is_proven(shop):
    first = shop.push(quotes("A", price="os.environ['PRICE']"))
    shop.create(overrides=overrides("3.50", "2h"))
    shop.settles(first)

    for phase, probation in [("Probation", "1h"), ("AwaitingCalls", "1s"), ("Proven", "1s")]:
        shop.edit(overrides=overrides("3.50", probation))
        shop.settles(commit := shop.push(quotes(phase)))
        if phase == "Proven":
            called_until(shop, phase)
        eventually(lambda phase=phase: shop.phase("quotes") == phase)

        shop.edit(overrides=overrides("3,50", probation))

        assert called_until(shop, "RolledBack") <= {f"{phase} 3.5"}
        assert answers(shop, f"{phase} 3.5")
        assert (serving(shop)["commit"], serving(shop)["phase"] != "Failed") == (commit, True)
        said = eventually(
            lambda: "was rolled back" in (it := shop.says("False", "FunctionsNotReady")) and it
        )
        assert said.startswith(f"quotes: {EDIT}, and was rolled back")
        assert "3,50" not in str([shop.status, shop.function("quotes")["status"]])

    later = shop.push(quotes("later"))
    assert answers(shop, "later 3.5")
    assert EDIT in eventually(lambda: shop.says("False", "FunctionsNotReady", later))

    shop.gitfn("sync set/shop")
    eventually(lambda: shop.phase("quotes") != "RolledBack")
    assert called_until(shop, "RolledBack") <= {"later 3.5"}

    shop.edit(overrides=overrides("4.50"))
    shop.settles(later)
    assert answers(shop, "later 4.5")

    assert "the last edit of its overrides" in shop.gitfn("rollback set/shop").stdout
    assert answers(shop, "later 3.5")
    assert "already rolled back" in shop.gitfn("rollback set/shop").stdout
    shop.gitfn("resume set/shop")
    assert answers(shop, "later 4.5")

    described = shop.gitfn("describe set/shop").stdout
    entries = json.loads(shop.gitfn("history set/shop -o json").stdout)["entries"]
    assert "quotes: env.PRICE, rollout.probation" in described
    assert "changed env.PRICE in the set's overrides" in described
    assert "Edited overrides.env.PRICE, which gave new settings to quotes" in str(entries)
    assert "4.50" not in described + str(entries)
    if isinstance(shop, OnCluster):
        assert all(entry["by"] for entry in entries if entry["message"].startswith("Edited"))


def test_a_member_leaves_its_set_without_an_override_that_was_rolled_back(shop):
    first = shop.push(quotes("A"))
    shop.create(overrides=overrides("3.50"), prune=False)
    shop.settles(first)
    shop.edit(overrides=overrides("3,50"))
    called_until(shop, "RolledBack")

    shop.delete()

    def is_ready():
        function = shop.function("quotes")
        is_observed = function["status"]["observedGeneration"] == function["metadata"]["generation"]
        return is_observed and condition(function, "Ready")["status"] == "True"

    eventually(is_ready)
    if isinstance(shop, OnCluster):  # gitfn run shows no values
        assert shop.function("quotes")["spec"]["env"] == [{"name": "PRICE", "value": "3.50"}]
    assert answers(shop, "A 3.5")
