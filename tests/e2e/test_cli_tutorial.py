"""Runs the commands of docs/tutorial.md, and does at the git host what its reader is told to."""

import contextlib
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import urllib3

from tests.cli.harness import GITFN, in_namespace, write
from tests.e2e.functions import wait_for
from tests.kube import FUNCTION, SECRET
from tests.local.harness import Laptop, runtime_libraries
from tests.servers.git_http import GIT_ENVIRONMENT
from tests.servers.gitea import Gitea
from tests.servers.programs import require
from tests.servers.sshd import KeyPair

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"


class Reader:
    """Types the tutorial's blocks of commands, in their order."""

    def __init__(self, folder, environment):
        text = TUTORIAL.read_text()
        self.blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)[1:]  # gitfn is installed
        self.folder = folder
        self._environment = environment

    def type(self, expected_word, code=0):
        """Returns all that the next block printed."""
        with self._start(self._next(expected_word) + 'printf "\\0$PWD"') as shell:
            output, _, folder = shell.stdout.read().partition("\0")
        print(output)
        assert shell.returncode == code
        self.folder = Path(folder or self.folder)
        return output

    @contextlib.contextmanager
    def keep_running(self, expected_word):
        with self._start("exec " + self._next(expected_word)) as shell:
            try:
                yield
            finally:
                shell.terminate()
                print(shell.stdout.read())

    def _next(self, expected_word):
        assert expected_word in self.blocks[0]
        return self.blocks.pop(0)

    def _start(self, script):
        return subprocess.Popen(
            ["bash", "-ec", script],
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )


@pytest.fixture
def gitea(tmp_path, host):
    with Gitea(tmp_path, host) as server:
        yield server


@pytest.fixture
def repository(gitea):
    return gitea.create("shop", private=True)


@pytest.fixture
def reader(gitea, repository, kubeconfig, namespace, tmp_path):
    key = KeyPair.new()
    gitea.api("POST", "/user/keys", {"title": "laptop", "key": key.public})
    ssh = ["ssh", "-F", os.devnull, "-i", str(key.write(tmp_path / "key"))]
    programs = [GITFN.parent, Path(require("kubectl")).parent, os.environ["PATH"]]
    laptop = Laptop(tmp_path / "laptop", runtime_libraries())
    known_hosts = write(laptop.folder, {".ssh/known_hosts": gitea.known_hosts}) / ".ssh/known_hosts"
    environment = {
        "PATH": os.pathsep.join(map(str, programs)),
        "HOME": str(laptop.folder),
        "KUBECONFIG": str(in_namespace(kubeconfig, namespace, tmp_path / "kubeconfig")),
        "GIT_SSH_COMMAND": shlex.join([*ssh, "-o", f"UserKnownHostsFile={known_hosts}"]),
        "REPOSITORY": repository.ssh_url,
        "NO_PROXY": "*",
    }
    return Reader(laptop.folder, laptop.env | GIT_ENVIRONMENT | environment)


def is_served_locally():
    with contextlib.suppress(urllib3.exceptions.HTTPError):
        return urllib3.request("GET", "http://127.0.0.1:8080/orders", retries=False).status == 200


def test_from_nothing_to_a_private_repository_of_functions(
    reader, gitea, repository, release, kube, namespace
):
    reader.type("init")
    with reader.keep_running("run"):
        wait_for(is_served_locally)
        assert "The shop is open" in reader.type("curl")

    public_key = reader.type("ssh-keygen").splitlines()[-1]
    deploy_key = {"title": "gitfn", "key": public_key, "read_only": True}
    gitea.api("POST", f"/repos/{repository.name}/keys", deploy_key)
    assert re.search(r"1 Function is ready .*\nThe shop is open\n$", reader.type("deploy"))

    hook = dict(re.findall(r"(URL|Token): +(\S+)", reader.type("webhook")))
    # Gitea is outside the cluster, where the Service has an address but no name.
    address = f"http://{release.name}.{release.namespace}.svc"
    repository.add_webhook(hook["URL"].replace(address, release.url), hook["Token"])

    # The wait gives up long before the next poll.
    changed = reader.type("Quote a price")
    assert '{"total": 6}' in changed
    assert "An order came in" in changed
    added = reader.type("check")
    assert "Function hours: the worktree loads" in added
    assert "9 to 5" in added

    assert "is serving: handler.py:6: SyntaxError" in reader.type("oops", code=1)
    assert re.search(r"failed .* Make a mistake", reader.type("describe"))
    assert re.search(r"The shop is open\n.*serving .*Revert", reader.type("rollback"), re.DOTALL)
    assert "hours" not in reader.type("git rm").partition("1 Function is ready")[2]

    reader.type("delete")
    assert reader.blocks == []
    wait_for(lambda: not kube.list(*FUNCTION, namespace) + kube.list(*SECRET, namespace))
