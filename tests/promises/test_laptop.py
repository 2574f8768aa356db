"""Today's `gitfn run` opens a state folder as an earlier release left it, with git down."""

import contextlib
import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.local.harness import HOOK_SECRET, Laptop, function, git, runtime_libraries, secret
from tests.promises.git_host import GitHost
from tests.promises.remembered import remembered, serving_settings

# Versions are pinned for one minor version of Python, and the samples' was 3.11.
DEMO = "1.0.0" if sys.version_info[:2] == (3, 11) else "2.0.0"


class Upgrade:
    def __init__(self, release, laptop, host):
        self.laptop, self.host = laptop, host
        self.samples = Path(__file__).with_name(f"release-{release}") / "laptop"
        shutil.copytree(self.samples / "state", laptop.state)
        stored = self.samples.glob("state/functions/default/*/status.json")
        self.statuses = {path.parent.name: json.loads(path.read_text()) for path in stored}
        (manifest,) = self.samples.glob("function*")
        self.objects = list(yaml.safe_load_all(manifest.read_text()))

    def spec_of(self, name):
        return self._named(name)["spec"]

    def start(self):
        self.run = self.laptop.run(*self.objects)
        return self.run

    def edit(self, name, **spec):
        self.spec_of(name).update(spec)
        self.laptop.write(*self.objects)

    def roll_back(self, name):
        request = {"gitfn.dev/rollback-to": self.statuses[name]["history"][1]["commit"]}
        self._named(name)["metadata"]["annotations"] = request
        self.laptop.write(*self.objects)

    def assert_is_whole(self):
        """Nothing was rolled back, pruned or tried again."""
        for name in self.statuses:
            self.run.condition(name, "Running", "True")
        expected = {name: remembered(status) for name, status in self.statuses.items()}
        # The test edits its brokers, and what is edited during an upgrade has to be proven anew.
        expected["events"]["not proven"] = [expected["events"]["target"]["digest"]]
        assert {name: remembered(self.run.status(name)) for name in self.statuses} == expected
        assert all(serving_settings(self.run.status(name)) for name in self.statuses)
        assert re.findall(r"(\S+) +Rolling out", self.run.output) in ([], ["tested"])
        assert "Undid an edit" not in self.run.output
        for kept in self.samples.glob("state/functions/*/*/bundles/*"):
            assert (self.laptop.state / kept.relative_to(self.samples / "state")).exists()

    def _named(self, name):
        return next(each for each in self.objects if each["metadata"]["name"] == name)


@pytest.fixture
def upgrade(release, tmp_path, package_index):
    package_index.publish("2.0.0")
    with (
        GitHost(tmp_path / "git") as host,
        contextlib.closing(Laptop(tmp_path / "laptop", runtime_libraries())) as laptop,
    ):
        host.is_down = True
        laptop.env |= {"HOME": str(tmp_path), **host.environment}
        upgrade = Upgrade(release, laptop, host)
        upgrade.objects.append(secret("serverless-package-registry-config", package_index.settings))
        yield upgrade


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_its_revisions_versions_and_host_keys_hold_and_a_bad_edit_is_rolled_back(
    upgrade, ssh_server
):
    known_hosts = upgrade.laptop.state / "known_hosts/default"
    known = known_hosts.read_text()
    known_hosts.write_text(known.replace(known.split()[0], ssh_server.known_hosts().split()[0]))
    upgrade.objects += [
        function("ssh", git(ssh_server.create("a"), auth={"type": "key", "secretName": "key"})),
        secret("key", {"ssh-privatekey": ssh_server.client_key.private().decode()}),
        HOOK_SECRET,
    ]

    run = upgrade.laptop.run(*upgrade.objects, options=["--only", "orders", "--only", "ssh"])

    run.answers("orders", f"two {DEMO}")
    run.condition("orders", "Proven", "True")
    run.condition("ssh", "Ready", "False", "HostKeyChanged")
    assert remembered(run.status("orders")) == remembered(upgrade.statuses["orders"])
    assert [run.control(path).status for path in ("/healthz", "/readyz", "/metrics")] == [200] * 3
    assert run.deliver("https://git.example.com/a.git").status in range(200, 300)

    recorded = serving_settings(run.status("orders"))

    upgrade.edit("orders", handler="handler.absent")
    run.condition("orders", "Stalled", "True", "HandlerFailed")
    run.answers("orders", f"two {DEMO}")
    assert run.status("orders")["rollout"]["target"]["settings"] == recorded
    upgrade.edit("orders", handler="handler.main", env=[{"name": "MODE", "value": "good"}])
    edited = run.until(lambda: (it := run.status("orders")["history"][0]).get("edit") and it)

    upgrade.roll_back("orders")
    run.answers("orders", f"one {DEMO}")
    assert run.status("orders")["rollout"]["target"]["settings"] == edited["settings"] != recorded


@pytest.mark.parametrize("release", ["0.2.0"])
def test_every_kind_of_function_goes_on_where_it_was(upgrade, noida, tmp_path):
    host, hold = upgrade.host, tmp_path / "hold"
    hold.touch()  # the candidate answers its smoke test once this is gone
    kafka = upgrade.spec_of("events")["triggers"][0]["kafka"]
    kafka |= {"brokers": [noida.address], "topic": noida.new_topic()}

    run = upgrade.start()

    answers = dict.fromkeys(("held", "failed", "failing", "tested", "sleeper", "events"), "one")
    answers |= dict.fromkeys(("fallback", "large", "watched"), "two") | {"stale": f"one {DEMO}"}
    for name, text in (answers | {"tax": "ONE", "prices": "TWO", "prices-pr-1": "THREE"}).items():
        run.answers(name, text)
    upgrade.assert_is_whole()
    run.prints(f"token={json.loads((upgrade.samples / 'state/control.json').read_text())['token']}")
    (group,) = json.loads((upgrade.samples / "groups.json").read_text())
    run.prints(rf"in the group {re.escape(group).replace('MACHINE', r'[-A-Za-z0-9]+')}\s")

    host.load(upgrade.samples)
    head, host.is_down = host.repository.commit({"README.md": "No Function's file"}), False
    run.stop()
    run = upgrade.start()
    run.prints(f"set/shop +2 Functions are ready at commit {head[:7]}")
    for name in ("stale", "fallback", "failed", "failing", "held"):
        run.until(lambda name=name: run.status(name)["gitRepository"]["latestCommit"] == head)
    run.until(lambda: f"prices-pr-1.localhost:{run.ports[0]}" in host.pulls.comments[0]["body"])
    assert len(host.pulls.comments) == 1
    upgrade.assert_is_whole()

    hold.unlink()
    run.answers("tested", "two")
