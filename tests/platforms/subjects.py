"""One git Function, steered in the same words on either platform."""

import contextlib
import itertools
import re
from pathlib import Path

from tests.kube import condition
from tests.local.harness import function, git, saying, steady_load
from tests.servers.node import by_compiling, exited, smoke_tests_ended
from tests.waiting import eventually

NEEDY = "import os; os.environ['X']\n"
SMOKE_TEXT = "smoked"


class Subject:
    def __init__(self, repository):
        self.repository = repository
        self.source = git(repository, baseDir="orders")
        self._requests = itertools.count()

    def push(self, text, *, prologue="", **options):
        code = prologue + saying(text)["handler.py"]
        return self.repository.commit({"orders/handler.py": code}, **options)

    def push_needy(self, text):
        """Code that loads only with the variable X."""
        return self.push(text, prologue=NEEDY)

    def push_needing_file(self, text, path):
        """Code that loads only while that file exists."""
        return self.push(text, prologue=f"open({str(path)!r}).close()\n")

    def push_broken(self):
        return self.push("never", prologue="def (\n")

    def ask(self, annotation, value=""):
        request = f"{value}@{next(self._requests)}"
        self.annotate(f"gitfn.dev/{annotation}", request)
        return request

    def sync(self):
        request = self.ask("sync-requested-at")
        eventually(lambda: self.status.get("lastHandledSyncAt") == request)

    def says(self, kind, status, reason):
        def holds():
            stored = self.get()
            found = condition(stored, kind)
            assert stored["status"].get("observedGeneration") == stored["metadata"]["generation"]
            assert (found.get("status"), found.get("reason")) == (status, reason), stored["status"]
            return found["message"]

        return eventually(holds)

    def serves(self, commit, text):
        eventually(lambda: self.status.get("commit") == commit and self.answers(text))

    @property
    def status(self):
        return self.get().get("status", {})

    @property
    def history(self):
        return [kept["commit"] for kept in self.status["history"]]

    def reaches(self, phase):
        def holds():
            status = self.status
            assert status.get("phase") == phase, status
            return status

        return eventually(holds)

    def restart_replicas(self):
        before = self.replicas()
        self.ask("restart-requested-at")
        eventually(lambda: (now := self.replicas()) and now.isdisjoint(before))

    def has_problem(self, name):
        eventually(lambda: f'problem="{name}"' in self.metrics())


class OnCluster(Subject):
    def __init__(self, repository, app, controller):
        super().__init__(repository)
        self._app, self._controller = app, controller
        self.get, self.annotate, self.edit = app.get, app.annotate, app.edit
        self.warns = app.wait_for_warning

    def create(self):
        self._controller.start()
        self._app.create(self.source)

    def restart_gitfn(self):
        assert self._controller.stop() == 0
        self._controller.start()

    def metrics(self):
        return self._controller.get("/metrics").data.decode()

    @contextlib.contextmanager
    def never_answering(self, text):
        """No pod runs here, so this looks at what the Deployment has been told to run."""
        yield
        rolled_out = self._app.files_ever_rolled_out()
        assert {files and _says(files, text) for files in rolled_out} == {False}

    def answers(self, text):
        return _says(self._app.files() or {}, text)

    def replicas(self):
        return self._app.pod_names() | self._app.candidate_names()


class OnLaptop(Subject):
    def __init__(self, repository, laptop):
        super().__init__(repository)
        self._laptop = laptop
        self._manifest = function("orders", self.source)

    def create(self):
        self._run = self._laptop.run(self._manifest)

    def restart_gitfn(self):
        self._run.stop()
        self.create()

    def metrics(self):
        return self._run.control("/metrics").text

    def warns(self, text):
        self._run.prints(f"error: .*{re.escape(text)}")

    @contextlib.contextmanager
    def never_answering(self, text):
        with steady_load(self._run, "orders") as replies:
            yield
        assert {(status, said == text) for status, said in replies} == {(200, False)}

    def get(self):
        return self._run.control("/functions/orders").json

    def annotate(self, key, value):
        self._manifest["metadata"]["annotations"][key] = value
        self._laptop.write(self._manifest)

    def edit(self, **spec):
        generation = self.get()["metadata"]["generation"]
        self._manifest["spec"] |= spec
        self._laptop.write(self._manifest)
        eventually(lambda: self.get()["metadata"]["generation"] > generation)

    def answers(self, text):
        return self._run.call("/orders").text == text

    def replicas(self):
        return {folder.name for folder in (self._laptop.state / "replicas").iterdir()}


def _says(files, text):
    return repr(text).encode() in files.get("handler.py", b"")


def by_loading(pod, files):
    """How a pod's start would have ended, and for the pod of a smoke test, its test."""
    if pod["spec"]["restartPolicy"] == "Never":
        failure = f"spec.rollout.smokeTests[0]: GET / answered without the text {SMOKE_TEXT!r}"
        has_passed = SMOKE_TEXT.encode() in files["handler.py"]
        return smoke_tests_ended(0) if has_passed else smoke_tests_ended(65, failure)
    names = [variable["name"] for variable in pod["spec"]["containers"][0]["env"]]
    if NEEDY.encode() in files["handler.py"] and "X" not in names:
        return exited(65, "handler.py:1: KeyError: 'X'")
    needed = re.match(r"open\('(.*)'\)", files["handler.py"].decode())
    if needed and not Path(needed[1]).exists():
        return exited(65, "handler.py:1: FileNotFoundError")
    return by_compiling(pod, files)
