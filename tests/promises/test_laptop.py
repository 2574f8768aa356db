"""Today's `gitfn run` opens a state folder as release 0.1.0 left it, with git down."""

import contextlib
import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.local.harness import (
    HOOK_SECRET,
    Laptop,
    function,
    git,
    runtime_libraries,
    secret,
)

SAMPLES = Path(__file__).with_name("release-0.1.0") / "laptop"
ORDERS = json.loads((SAMPLES / "function.json").read_text())
STATUS = json.loads((SAMPLES / "state/functions/default/orders/status.json").read_text())
# Versions are pinned for one minor version of Python, and the sample's was 3.11.
DEMO = "1.0.0" if sys.version_info[:2] == (3, 11) else "2.0.0"


@pytest.fixture
def laptop(tmp_path):
    with contextlib.closing(Laptop(tmp_path / "laptop", runtime_libraries())) as laptop:
        shutil.copytree(SAMPLES / "state", laptop.state)
        laptop.env["HOME"] = str(tmp_path)
        yield laptop


def test_its_revisions_versions_and_host_keys_hold(laptop, package_index, ssh_server):
    package_index.publish("2.0.0")
    known_hosts = laptop.state / "known_hosts/default"
    known = known_hosts.read_text()
    known_hosts.write_text(known.replace(known.split()[0], ssh_server.known_hosts().split()[0]))
    others = [
        function("ssh", git(ssh_server.create("a"), auth={"type": "key", "secretName": "key"})),
        secret("key", {"ssh-privatekey": ssh_server.client_key.private().decode()}),
        secret("serverless-package-registry-config", package_index.settings),
        HOOK_SECRET,
    ]

    run = laptop.run(ORDERS, *others)

    run.answers("orders", f"two {DEMO}")
    run.condition("orders", "Proven", "True")
    run.condition("ssh", "Ready", "False", "HostKeyChanged")
    assert run.status("orders")["history"] == STATUS["history"]
    assert [run.control(path).status for path in ("/healthz", "/readyz", "/metrics")] == [200] * 3
    assert run.deliver("https://git.example.com/a.git").status in range(200, 300)

    request = {"gitfn.dev/rollback-to": STATUS["history"][1]["commit"]}
    laptop.write(ORDERS | {"metadata": {"name": "orders", "annotations": request}}, *others)
    run.answers("orders", f"one {DEMO}")
