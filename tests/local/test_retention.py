"""What becomes of a Function's stored state when it leaves the manifests, and when it does not."""

import contextlib
import json

import pytest
import yaml

from reconciler.engine import Key, WorkQueue
from reconciler.local.console import Console
from reconciler.local.files import retention
from reconciler.local.files.inputs import Inputs
from reconciler.local.files.records import Records
from reconciler.local.files.state_folder import StateFolder
from tests.cli.harness import Gitfn
from tests.local.harness import function, git, inline, saying
from tests.sets.shop import OnLaptop, folder, function_set
from tests.waiting import eventually

ORDERS = Key("default", "orders")
STATUS = {"lastHandledSyncAt": "of the first"}
OTHER = function("other", git("/other"))


def orders(url="/first", **spec):
    return function("orders", git(url), **spec)


class ManifestFolder(contextlib.ExitStack):
    """The manifests in a folder, and the records of them. No engine runs, and time is set."""

    def __init__(self, folder):
        super().__init__()
        self.now, self.files, self.state = 0, folder / "files", folder / "state"
        self.files.mkdir()

    def start(self, *names, only=()):
        self.close()
        paths = [self.files / name for name in names] or [self.files]
        self.inputs = Inputs(paths, [], only, Console(lambda *_: None))
        state = self.enter_context(contextlib.closing(StateFolder(self.state)))
        self.records = Records(state, WorkQueue(), self.inputs.have_dropped, lambda: self.now)
        self.read()

    def write(self, name, *objects):
        (self.files / name).write_text(yaml.safe_dump_all(objects))

    def read(self, after=0):
        """With the pass that follows."""
        self.inputs.read()
        self.records.update(self.inputs.catalog, {})
        self.now += after
        if self.records.function(ORDERS) is None and self.records.is_deleted(ORDERS):
            self.records.remove(ORDERS)

    @property
    def is_remembered(self):
        return STATUS.items() <= self.records.function(ORDERS)["status"].items()

    @property
    def is_on_disk(self):
        return (self.state / "functions/default/orders").exists()


@pytest.fixture
def manifests(tmp_path):
    with ManifestFolder(tmp_path) as manifests:
        manifests.write("a.yaml", OTHER, orders())
        manifests.write("b.yaml", function("third", git("/third")))
        manifests.start()
        manifests.records.set_status(ORDERS, STATUS)
        yield manifests


@pytest.mark.parametrize("restarts", [False, True])
def test_a_function_that_stays_away_leaves_nothing(manifests, restarts):
    manifests.write("a.yaml", OTHER)
    if restarts:
        manifests.start()

    manifests.read(after=retention.GRACE_SECONDS)

    assert not manifests.is_on_disk
    manifests.write("a.yaml", OTHER, orders())
    manifests.read()
    assert not manifests.is_remembered


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("newcomer", "is_the_same"), [(orders(replicas=2), True), (orders("/second"), False)]
)
def test_after_a_half_saved_file_only_the_same_function_has_its_state(
    manifests, newcomer, is_the_same, restarts
):
    manifests.write("a.yaml", OTHER)
    manifests.read(after=retention.GRACE_SECONDS - 1)
    manifests.write("a.yaml", OTHER, newcomer)
    if restarts:
        manifests.start()

    manifests.read()
    manifests.read(after=3600)

    assert manifests.is_remembered == is_the_same


@pytest.mark.parametrize(
    ("text", "files", "only"),
    [
        ("kind: [", [], []),
        ("", [], []),
        (None, ["a.yaml", "b.yaml"], []),
        ("# not read", ["b.yaml"], []),
        ("# not asked for", [], ["third"]),
    ],
)
def test_a_run_that_cannot_or_does_not_read_it_keeps_its_state(manifests, text, files, only):
    (manifests.files / "a.yaml").unlink()
    if text is not None:
        (manifests.files / "a.yaml").write_text(text)

    manifests.start(*files, only=only)
    manifests.read(after=3600)

    manifests.write("a.yaml", orders())
    manifests.start()
    assert manifests.is_remembered


def test_an_error_that_comes_during_the_wait_ends_it(manifests):
    manifests.write("a.yaml", OTHER)
    manifests.read()

    (manifests.files / "a.yaml").write_text("kind: [")
    manifests.read(after=3600)

    assert manifests.is_on_disk


@pytest.mark.parametrize(
    ("file", "url", "is_the_same"),
    [("a.yaml", "/second", True), ("c.yaml", "/first", True), ("c.yaml", "/second", False)],
)
def test_between_runs_it_may_change_its_file_or_its_source(manifests, file, url, is_the_same):
    manifests.write(file, orders(url))

    manifests.start(file)

    assert manifests.is_remembered == is_the_same


@pytest.mark.parametrize("spelling", ["../files/a.yaml", "../link/a.yaml", "../link"])
def test_an_edit_between_runs_loses_nothing_however_the_path_is_typed(manifests, spelling):
    (manifests.files.parent / "link").symlink_to(manifests.files)
    manifests.write("a.yaml", orders("/second"))

    manifests.start(spelling)

    assert manifests.is_remembered


def test_a_namesake_gets_neither_the_code_nor_the_log_of_a_deleted_function(laptop):
    keeper, gitfn = function("keeper", inline(saying("one")), replicas=0), Gitfn(laptop.env)
    run = laptop.run(
        keeper, function("hello", inline({"handler.py": "print('deleted')\nmain = print\n"}))
    )
    revision = run.prints(r"hello +Serving revision (\w+)")[1]
    run.condition("hello", "Ready", "True")
    laptop.write(keeper)
    run.prints("hello +Stopped")

    laptop.write(keeper, function("hello", inline({"handler.py": "def main(:"})))

    run.until(lambda: run.control("/functions/hello").status == 200)
    run.condition("hello", "Ready", "False", "HandlerFailed")
    assert (run.call("/hello").status, run.status("hello")["history"]) == (503, [])
    assert "deleted" not in gitfn("logs hello --local").stdout
    assert revision not in gitfn("describe hello --local").stdout


def test_one_that_the_dashboard_deletes_can_be_made_anew_at_once(laptop):
    run = laptop.run(function("hello", inline(saying("one"))))
    run.answers("hello", "one")
    signed = {"Authorization": f"Bearer {run.token}", "Content-Type": "application/json"}
    namesake = function("hello", inline(saying("two")))
    namesake["metadata"]["namespace"] = "default"

    run.control("/api/functions/hello", "DELETE", headers=signed)
    made = run.control("/api/functions", "POST", json.dumps(namesake), signed)

    assert (made.status, made.json["status"].get("history", [])) == (200, [])
    run.answers("hello", "two")


def test_a_pruned_member_leaves_nothing_and_a_half_saved_set_loses_nothing(
    laptop, repository, git_server
):
    shop, stored = OnLaptop(repository, laptop), laptop.state / "functions/default"
    first = shop.push(folder("orders") | folder("prices"))
    shop.create()
    shop.settles(first)
    shop.settles(shop.push(folder("orders", "TWO") | {"functions/prices": None}))
    eventually(lambda: [each.name for each in stored.iterdir()] == ["orders"])
    shop.push(folder("prices", "TWO", needs="MISSING"))
    shop.says("False", "FunctionsNotReady")
    assert shop.run.call("/prices").status == 503
    history = shop.run.status("orders")["history"]
    git_server.stop()

    shop.delete()
    shop.run.prints("orders +Stopped")
    laptop.write(function_set(repository))

    shop.serves("orders", "TWO")
    assert shop.run.status("orders")["history"] == history
