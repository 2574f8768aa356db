"""What becomes of a Function's stored state when it leaves the manifests, and when it does not."""

import contextlib
import json
from types import SimpleNamespace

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


class Desk(contextlib.ExitStack):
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
        self.records = Records(state, WorkQueue(), self.inputs.have_dropped)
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
def desk(tmp_path, monkeypatch):
    with Desk(tmp_path) as desk:
        monkeypatch.setattr(retention, "time", SimpleNamespace(monotonic=lambda: desk.now))
        desk.write("a.yaml", OTHER, orders())
        desk.write("b.yaml", function("third", git("/third")))
        desk.start()
        desk.records.set_status(ORDERS, STATUS)
        yield desk


@pytest.mark.parametrize("restarts", [False, True])
def test_a_function_that_stays_away_leaves_nothing(desk, restarts):
    desk.write("a.yaml", OTHER)
    if restarts:
        desk.start()

    desk.read(after=retention.GRACE_SECONDS)

    assert not desk.is_on_disk
    desk.write("a.yaml", OTHER, orders())
    desk.read()
    assert not desk.is_remembered


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("comer", "is_the_same"), [(orders(replicas=2), True), (orders("/second"), False)]
)
def test_after_a_half_saved_file_only_the_same_function_has_its_state(
    desk, comer, is_the_same, restarts
):
    desk.write("a.yaml", OTHER)
    desk.read(after=retention.GRACE_SECONDS - 1)
    desk.write("a.yaml", OTHER, comer)
    if restarts:
        desk.start()

    desk.read()
    desk.read(after=3600)

    assert desk.is_remembered == is_the_same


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
def test_a_run_that_cannot_or_does_not_read_it_keeps_its_state(desk, text, files, only):
    (desk.files / "a.yaml").unlink()
    if text is not None:
        (desk.files / "a.yaml").write_text(text)

    desk.start(*files, only=only)
    desk.read(after=3600)

    desk.write("a.yaml", orders())
    desk.start()
    assert desk.is_remembered


def test_an_error_that_comes_during_the_wait_ends_it(desk):
    desk.write("a.yaml", OTHER)
    desk.read()

    (desk.files / "a.yaml").write_text("kind: [")
    desk.read(after=3600)

    assert desk.is_on_disk


@pytest.mark.parametrize(
    ("file", "url", "is_the_same"),
    [("a.yaml", "/second", True), ("c.yaml", "/first", True), ("c.yaml", "/second", False)],
)
def test_between_runs_it_may_change_its_file_or_its_source(desk, file, url, is_the_same):
    desk.write(file, orders(url))

    desk.start(file)

    assert desk.is_remembered == is_the_same


@pytest.mark.parametrize("spelling", ["../files/a.yaml", "../link/a.yaml", "../link"])
def test_an_edit_between_runs_loses_nothing_however_the_path_is_typed(desk, spelling):
    (desk.files.parent / "link").symlink_to(desk.files)
    desk.write("a.yaml", orders("/second"))

    desk.start(spelling)

    assert desk.is_remembered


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
