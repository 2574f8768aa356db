"""A Function together with its folder in a repository, on the control plane with no real pods."""

import uuid

from tests.e2e.functions import Function, answering, git_source
from tests.kube import POD, REPLICA_SET, SERVICE
from tests.servers.node import bundle_files
from tests.waiting import eventually

BROKEN = {"handler.py": "\ndef main(event, context:\n"}
SYNC = "gitfn.dev/sync-requested-at"


class App(Function):
    def __init__(self, kube, namespace, name, repository, **git):
        super().__init__(kube, namespace, name)
        self.repository = repository
        self.source = git_source(repository.url, baseDir=name, **git)

    def push(self, files, message="Change the function"):
        """`files` may be the text that the handler answers."""
        files = answering(files) if isinstance(files, str) else files
        changes = {f"{self.name}/{path}": content for path, content in files.items()}
        return self.repository.commit(changes, message)

    def deploy(self, files, **spec):
        commit = self.push(files)
        self.create(self.source, **spec)
        self.wait_for_commit(commit)
        return self

    def roll(self, files):
        commit = self.push(files)
        self.wait_for_commit(commit)
        return commit

    def wait_for_commit(self, commit):
        def serves():
            status = self.status
            ready = [
                each["status"] for each in status.get("conditions", ()) if each["type"] == "Ready"
            ]
            assert status.get("gitRepository", {}).get("commit") == commit, status
            assert ready == ["True"], status
            return True

        eventually(serves)

    def sync(self):
        """Returns once a poll that began after this call has been acted on."""
        token = uuid.uuid4().hex
        self.annotate(SYNC, token)
        eventually(lambda: self.status.get("lastHandledSyncAt") == token)

    @property
    def template(self):
        return self.deployment()["spec"]["template"]

    @property
    def container(self):
        return self.template["spec"]["containers"][0]

    @property
    def history(self):
        return [revision.get("commit") for revision in self.status.get("history", ())]

    def service(self):
        return self._kube.get(*SERVICE, self.name, self.namespace)

    def candidate_names(self):
        """Its pods that run smoke tests."""
        labels = f"{self._selector},serverless.kyma-project.io/resource=candidate"
        pods = self._kube.list(*POD, self.namespace, labels=labels)
        return {pod["metadata"]["name"] for pod in pods}

    def files(self):
        """What a new pod would run."""
        return bundle_files(self._kube, self.namespace, self.template["spec"])

    def files_ever_rolled_out(self):
        replica_sets = self._kube.list(*REPLICA_SET, self.namespace, labels=self._selector)
        pods = (each["spec"]["template"]["spec"] for each in replica_sets)
        return [bundle_files(self._kube, self.namespace, pod) for pod in pods]

    def would_answer(self, text):
        return self.files() == {path: code.encode() for path, code in answering(text).items()}
