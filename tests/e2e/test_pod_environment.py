"""What a handler finds in its pod: a foreign user ID, variables, files, and no zombies."""

import json
import time

import pytest

from tests.e2e.functions import git_source, secret, wait_for

USER = 1000770000  # as OpenShift assigns them
HANDLERS = {
    "python312": {
        "handler.py": """\
import getpass, os, subprocess
from pathlib import Path

def main(event, context):
    (Path.home() / getpass.getuser()).write_text("")
    return {
        "code": subprocess.call(["sh", "-c", "sleep 0.1 & exit 7"]),
        "dated": os.stat(__file__).st_mtime,
        "user": os.getuid(),
        "variable": os.environ["DB_key"],
        "file": Path("/db/key").read_text(),
    }
"""
    },
    "nodejs22": {
        "handler.js": """\
const fs = require('node:fs');
const { spawnSync } = require('node:child_process');

exports.main = () => {
  fs.writeFileSync(`${require('node:os').homedir()}/note`, '');
  return {
    code: spawnSync('sh', ['-c', 'sleep 0.1 & exit 7'], { stdio: 'ignore' }).status,
    dated: fs.statSync(__filename).mtimeMs / 1000,
    user: process.getuid(),
    variable: process.env.DB_key,
    file: fs.readFileSync('/db/key', 'utf8'),
  };
};
"""
    },
}
PROCESSES = "cat /proc/[0-9]*/stat || :"


@pytest.mark.parametrize("runtime", HANDLERS)
def test_a_handler_under_any_user_id(deploy, repository, kube, namespace, kubectl, runtime):
    began = time.time()
    kube.create(secret("db", {"key": "value"}), namespace)
    repository.commit(HANDLERS[runtime])
    function = deploy(
        git_source(repository.url),
        runtime=runtime,
        podSecurityContext={"runAsUser": USER, "runAsGroup": 0, "fsGroup": USER},
        envFrom=[{"secretRef": {"name": "db"}, "prefix": "DB_"}],
        volumes=[{"name": "db", "secret": {"secretName": "db", "defaultMode": 0o440}}],
        volumeMounts=[{"name": "db", "mountPath": "/db"}],
    )
    function.wait_for_condition("Ready")
    wait_for(lambda: function.call().status)

    replies = [function.call() for _ in range(20)]

    assert {reply.status for reply in replies} == {200}, replies[0]
    found = json.loads(replies[-1].text)
    # Files that all have one date would make a browser take a new page for the old one.
    assert found.pop("dated") > began - 60
    assert found == {"code": 7, "user": USER, "variable": "value", "file": "value"}
    (pod,) = function.pod_names()
    wait_for(lambda: "(sleep)" not in kubectl("exec", pod, "--", "sh", "-c", PROCESSES))


def test_a_call_that_blocks_the_server_outlasts_its_probes(deploy):
    block = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30000)"
    source = f"exports.main = (event) => (event.data ? {block} : 'idle');\n"
    function = deploy({"inline": {"source": source}}, runtime="nodejs22")
    function.wait_until_serving("idle")
    headers = {"Content-Type": "text/plain"}

    reply = function.call(method="POST", body="block", headers=headers, timeout=120)

    assert reply == (200, "timed-out")
    assert function.pods()[0]["status"]["containerStatuses"][0]["restartCount"] == 0
