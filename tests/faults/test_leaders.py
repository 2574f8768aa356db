"""Two replicas. Nothing is polled unasked, so a lost webhook would leave a Function behind."""

import pytest

from tests.e2e.webhooks import Webhook
from tests.kube import LEASE
from tests.waiting import eventually

POLICIES = "admissionregistration.k8s.io/v1"


@pytest.fixture
def hook(kube, namespace):
    return Webhook(kube, namespace)


@pytest.fixture
def start_replica(new_controller, hook):
    """By default its Lease never runs out, however busy this machine is."""
    return lambda lease_seconds=3600: new_controller(
        leader_election=True, lease_seconds=lease_seconds, history_limit=1
    ).start()


@pytest.fixture
def pair(start_replica, new_fleet):
    leader = start_replica()
    leader.wait_for_log("leading")
    return leader, start_replica(), new_fleet(interval="1h")


def announce(hook, replica, fleet):
    """As a git host would: again, for as long as the answer is 503."""
    eventually(lambda: hook.deliver(replica.url, fleet.repository.url)[0] == 200)


def test_a_leader_that_is_shut_down_hands_over_at_once(pair, hook, control_plane):
    leader, standby, fleet = pair
    fleet.deploy().push()
    announce(hook, standby, fleet)
    fleet.converge()
    assert control_plane.writes(standby.user) == []

    fleet.push()
    announce(hook, standby, fleet)
    assert leader.stop() == 0

    standby.wait_for_log("leading")
    fleet.converge()


def test_a_webhook_outlives_the_leader_that_accepted_it(pair, hook, git_server, kube, namespace):
    leader, standby, fleet = pair
    fleet.deploy()
    git_server.stop()  # so that the leader cannot act on it
    fleet.push()
    announce(hook, standby, fleet)

    leader.kill()
    git_server.start()

    assert hook.deliver(standby.url, fleet.repository.url)[0] == 503
    assert standby.get("/readyz").status == 200
    kube.patch(*LEASE, "gitfn", namespace, {"spec": {"leaseDurationSeconds": 1}})
    fleet.converge()


def test_a_paused_leader_writes_nothing_when_it_wakes(
    start_replica, new_fleet, hook, control_plane
):
    leader = start_replica(lease_seconds=3)
    leader.wait_for_log("leading")
    leader.pause()  # while it has no work, or a write could be past its check of the Lease
    standby, fleet = start_replica(), new_fleet(interval="1h")
    fleet.deploy()
    writes = control_plane.writes(leader.user)

    leader.resume()

    assert leader.process.wait(120) == 1
    assert "taken over" in leader.output
    assert control_plane.writes(leader.user) == writes
    fleet.push()
    announce(hook, standby, fleet)
    fleet.converge()


def test_a_leader_that_cannot_renew_stops_writing(
    new_controller, new_fleet, hook, control_plane, kube, namespace
):
    leader = new_controller(leader_election=True, lease_seconds=6).start()
    fleet = new_fleet().deploy()
    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["leases"], "operations": ["*"]}
    specs = {
        "ValidatingAdmissionPolicy": {
            "matchConstraints": {"resourceRules": [rule]},
            "validations": [{"expression": f"request.userInfo.username != '{leader.user}'"}],
        },
        "ValidatingAdmissionPolicyBinding": {
            "policyName": namespace,
            "validationActions": ["Deny"],
        },
    }
    for kind, spec in specs.items():
        metadata = {"name": namespace}
        kube.create({"apiVersion": POLICIES, "kind": kind, "metadata": metadata, "spec": spec})
    eventually(lambda: hook.deliver(leader.url, fleet.repository.url)[0] == 503)
    writes = control_plane.writes(leader.user)

    fleet.push()

    assert "Lease" in leader.wait_for_log("reconcile failed")["error"]
    assert kube.get(*LEASE, "gitfn", namespace)["spec"]["leaseTransitions"] == 0
    assert control_plane.writes(leader.user) == writes
    for kind in specs:
        kube.delete(POLICIES, kind, namespace)
    fleet.converge()
