"""Dependencies are installed once, from a private index, and stay the same ever after."""

import json
import random

import pytest

from tests.e2e.functions import git_source, secret, wait_for
from tests.servers.package_index import TOKEN

PYTHON = """\
import demo

def main(event, context):
    return "NAME " + demo.version
"""
NODEJS = 'module.exports = { main: () => "NAME " + require("demo").version };\n'

SNOOPER = """\
import os
from pathlib import Path

import demo

def main(event, context):
    folders = ["/gitfn", "/kubeless", "/tmp", "/.local"]
    files = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    texts = [*os.environ.values(), *(path.read_text(errors="replace") for path in files)]
    return {"files": [str(path) for path in files], "texts": texts}
"""

# An install script runs where the store's token is, so this is the most that a tenant can try.
TRESPASSER = """\
const fs = require("fs");
const headers = { Authorization: `Bearer ${fs.readFileSync("/gitfn/store/token")}` };
const url = process.env.GITFN_STORE.replace(/[^/]*$/, process.env.THEIR_LAYER);
const upload = `?sha256=${require("crypto").createHash("sha256").update("x").digest("hex")}`;
Promise.all([fetch(url, { headers }), fetch(url + upload, { method: "PUT", headers, body: "x" })])
  .then((replies) => fs.writeFileSync("seen.json", JSON.stringify(replies.map((r) => r.status))));
"""


def project(name):
    """Serves as either runtime, and pins nothing."""
    return {
        "requirements.txt": "demo\n",
        "package.json": json.dumps({"dependencies": {"demo": "*"}}),
        "handler.py": PYTHON.replace("NAME", name),
        "handler.js": NODEJS.replace("NAME", name),
    }


@pytest.fixture
def index(package_index, kube, namespace):
    kube.create(secret("serverless-package-registry-config", package_index.settings), namespace)
    return package_index


def scale(functions, replicas, answer):
    for function in functions:
        function.scale(replicas)
    for function in functions:
        wait_for(lambda function=function: function.pod_answers() == [answer] * replicas)


def test_one_install_serves_all_pods_and_its_versions_outlive_the_store(
    alone, release, deploy, repository, index
):
    commit = repository.commit(project("one"))
    source = git_source(repository.url)
    functions = [deploy(source, name=name, runtime=name) for name in ("python312", "nodejs22")]
    for function in functions:
        function.wait_until_serving("one 1.0.0", commit)
    index.requests.clear()
    index.is_down = True

    commit = repository.commit(project("two"))
    for function in functions:
        function.wait_until_serving("two 1.0.0", commit)
    scale(functions, 2, "two 1.0.0")
    assert index.requests == []

    index.is_down = False
    index.publish("2.0.0")
    release.restart()
    scale(functions, 3, "two 1.0.0")
    assert any("1.0.0" in path for path in index.requests)


def test_a_commit_waits_out_an_index_that_is_down(deploy, repository, index, kube, namespace):
    first = repository.commit({"handler.py": "def main(event, context):\n    return 'none'\n"})
    # Both lie in folders that each attempt empties.
    mounts = [{"secretName": name, "mountPath": f"/{name}/key"} for name in ("tmp", "kubeless")]
    for mount in mounts:
        kube.create(secret(mount["secretName"], {"key": "value"}), namespace)
    function = deploy(git_source(repository.url), secretMounts=mounts)
    function.wait_until_serving("none", first)
    index.is_down = True

    second = repository.commit(project("one"))

    ready = function.wait_for_condition("Ready", "False", "InstallFailed")
    assert "demo" in ready["message"]
    assert (function.call(), function.commit) == ((200, "none"), first)
    index.is_down = False
    function.wait_until_serving("one 1.0.0", second)
    assert TOKEN not in json.dumps([function.events(), function.pods(), ready])


def test_a_tenant_gets_neither_credentials_nor_anothers_layer(deploy, repository, index):
    inline = {"source": SNOOPER, "dependencies": "demo"}
    victim = deploy({"inline": inline}, name="victim")
    victim.wait_for_condition("Ready")
    seen = json.loads(wait_for(lambda: (reply := victim.call()).status == 200 and reply.text))
    assert "/kubeless/.local/demo.py" in seen["files"]
    assert [path for path in seen["files"] if "token" in path or "/gitfn/" in path] == []
    assert seen["texts"]
    assert not any(TOKEN in text for text in seen["texts"])

    key = victim.pods()[0]["metadata"]["annotations"]["gitfn.dev/stored"].removeprefix("layer:")
    layer = f"{victim.get()['metadata']['uid']}/layers/{key}/x86_64"
    repository.commit(
        {
            "package.json": json.dumps({"scripts": {"postinstall": "node trespass.js"}}),
            "trespass.js": TRESPASSER,
            "handler.js": 'module.exports = { main: () => String(require("./seen.json")) };\n',
        }
    )
    env = [{"name": "THEIR_LAYER", "value": layer}]

    deploy(git_source(repository.url), runtime="nodejs22", env=env).wait_for_answer("403,403")


def test_a_large_source_travels_through_the_store(deploy, repository):
    handler = (
        "from pathlib import Path\n\ndef main(event, context):\n"
        "    return str(Path(__file__).with_name('model.bin').stat().st_size)\n"
    )
    model = random.Random(0).randbytes(12_000_000)
    commit = repository.commit({"handler.py": handler, "model.bin": model})

    function = deploy(git_source(repository.url))

    function.wait_until_serving("12000000", commit)
    assert function.secret_names() == set()
