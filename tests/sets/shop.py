"""A repository of Functions and its set, steered in the same words on either platform."""

import itertools

import yaml

from tests.cli.harness import Gitfn
from tests.controller.app import App
from tests.kube import FUNCTION, FUNCTION_SET, condition
from tests.local.harness import git
from tests.servers.node import by_compiling, exited
from tests.servers.traefik import INGRESS
from tests.waiting import eventually


def manifest(name, metadata=None, **spec):
    function = {"apiVersion": FUNCTION[0], "kind": "Function"}
    function["metadata"] = {"name": name, **(metadata or {})}
    return yaml.safe_dump(function | {"spec": {"runtime": "python312", **spec}})


def folder(name, variable="ONE", *, at=None, needs=None, **spec):
    """A Function that loads only with this variable, and answers with its name."""
    path, env = at or f"functions/{name}", [{"name": variable, "value": "1"}, *spec.pop("env", ())]
    code = f"import os\nos.environ[{needs or variable!r}]\n"
    code += f"def main(event, context):\n    return {variable!r}\n"
    return {f"{path}/function.yaml": manifest(name, env=env, **spec), f"{path}/handler.py": code}


def function_set(repository, name="shop", git_fields=None, **spec):
    spec |= git(repository, **(git_fields or {}))
    kind = dict(zip(("apiVersion", "kind"), FUNCTION_SET, strict=True))
    return kind | {"metadata": {"name": name}, "spec": spec}


def by_variables(pod, files):
    """What the stand-in for a node makes of `folder`'s handlers."""
    names = [variable["name"] for variable in pod["spec"]["containers"][0]["env"]]
    if not any(f"environ[{name!r}]".encode() in files["handler.py"] for name in names):
        return exited(65, "handler.py:2: KeyError")
    return by_compiling(pod, files)


class Shop:
    def __init__(self, repository):
        self.repository = repository
        self.push = repository.commit
        self._requests = itertools.count()

    @property
    def status(self):
        return self.get().get("status", {})

    def rows(self):
        return {row["path"]: row for row in self.status["functions"]}

    def says(self, status, reason, commit=None):
        def holds():
            stored = self.get()
            found, said = condition(stored, "Ready"), stored.get("status", {})
            assert said.get("observedGeneration") == stored["metadata"]["generation"]
            assert commit in (None, said.get("latestCommit")), said
            assert (found.get("status"), found.get("reason")) == (status, reason), said
            return found["message"]

        return eventually(holds)

    def settles(self, commit):
        self.says("True", "Serving", commit)

    def serves(self, name, variable):
        eventually(lambda: self.answers(name, variable))

    def phase(self, name):
        return self.function(name)["status"].get("phase")

    def request(self, value=""):
        return f"{value}@{next(self._requests)}"


class OnCluster(Shop):
    def __init__(self, repository, kube, namespace):
        super().__init__(repository)
        self.kube, self.namespace = kube, namespace

    def create(self, **spec):
        self.kube.create(function_set(self.repository, **spec), self.namespace)

    def get(self):
        return self.kube.get(*FUNCTION_SET, "shop", self.namespace)

    def edit(self, **spec):
        self.kube.patch(*FUNCTION_SET, "shop", self.namespace, {"spec": spec})

    def delete(self, **query):
        self.kube.delete(*FUNCTION_SET, "shop", self.namespace, **query)
        eventually(lambda: self.get() is None)

    def gitfn(self, line, *more, code=0):
        environment = {"KUBECONFIG": self.kubeconfig}
        return Gitfn(environment)(line, *more, "-n", self.namespace, code=code)

    def restart(self):
        self.controller.stop()
        self.controller.start()

    def route_answers(self, host, variable):
        (rule,) = (each["spec"]["rules"][0] for each in self.kube.list(*INGRESS, self.namespace))
        name = rule["http"]["paths"][0]["backend"]["service"]["name"]
        return rule["host"] == host and self.answers(name, variable)

    def app(self, name):
        return App(self.kube, self.namespace, name, self.repository)

    def function(self, name):
        return self.kube.get(*FUNCTION, name, self.namespace)

    def patch(self, name, patch):
        self.kube.patch(*FUNCTION, name, self.namespace, patch)

    def answers(self, name, variable):
        app = self.app(name)
        assert condition(self.function(name) or {}, "Running").get("status") == "True"
        assert variable in [each["name"] for each in app.container["env"]]
        return f"return {variable!r}".encode() in (app.files() or {}).get("handler.py", b"")


class OnLaptop(Shop):
    def __init__(self, repository, laptop):
        super().__init__(repository)
        self.laptop = laptop

    def create(self, *others, options=(), **spec):
        self._manifest, self._others = function_set(self.repository, **spec), others
        self.run = self.laptop.run(self._manifest, *others, options=options)

    def get(self):
        reply = self.run.control("/functionsets/shop")
        return reply.json if reply.status == 200 else None

    def edit(self, **spec):
        generation = self.get()["metadata"]["generation"]
        self._manifest["spec"] |= spec
        self.laptop.write(self._manifest, *self._others)
        eventually(lambda: self.get()["metadata"]["generation"] > generation)

    def gitfn(self, line, *more, code=0):
        return Gitfn({})(line, *more, "--local", code=code)

    def restart(self):
        self.run.stop()
        self.run = self.laptop.run()

    def route_answers(self, host, variable):
        return self.run.call("/", headers={"Host": host}).text == variable

    def delete(self):
        self.laptop.manifest.write_text("# nothing\n")
        eventually(lambda: self.get() is None)

    def function(self, name):
        reply = self.run.control(f"/functions/{name}")
        return reply.json if reply.status == 200 else None

    def patch(self, name, patch):
        from reconciler.client.local import find_run
        from reconciler.cluster.kinds import FUNCTION as KIND

        find_run(self.run.ports[1]).patch(KIND, name, patch)

    def answers(self, name, variable):
        return self.run.call(f"/{name}").text == variable
