"""What `deploy`, `check`, `describe`, `eject` and `publish` make of triggers."""

from pathlib import Path

import pytest
import yaml

from tests.cli.harness import documents, inline, manifest, write
from tests.e2e.functions import answering, secret
from tests.waiting import eventually

KAFKA = {"brokers": ["kafka:9092"], "topic": "orders"}


def test_deploy_adds_edits_and_removes_triggers(gitfn, home):
    write(home, answering("one"))

    def deploy(flags):
        spec = gitfn.json(f"deploy orders --no-wait {flags}")["spec"]
        return {each["name"]: each["kafka"] for each in spec.get("triggers", ())}

    login = {"brokers": ["a:1", "b:2"], "secretName": "login"}
    first = login | {"topic": "Shop.Orders_v1"}
    flags = "--kafka-topic Shop.Orders_v1 --kafka-broker a:1,b:2 --kafka-secret login"

    assert deploy(f"--from handler.py {flags}") == {"shop-orders-v1": first}
    assert deploy("--kafka-retries 0 --kafka-dead-letter dead") == {
        "shop-orders-v1": first | {"retries": 0, "deadLetterTopic": "dead"}
    }
    assert deploy("--kafka-topic late=returns --kafka-start-at earliest")["late"] == (
        login | {"topic": "returns", "startAt": "earliest"}
    )
    assert "Say which trigger" in gitfn.fails("deploy orders --kafka-retries 1", code=2)
    assert "late has another topic" in gitfn.fails("deploy orders --kafka-topic late", code=2)
    assert "secretName" not in deploy("--kafka-topic returns --kafka-secret ''")["late"]
    assert list(deploy("--kafka-topic Shop.Orders_v1-")) == ["late"]
    assert deploy("--kafka-topic late-") == {}
    assert "has no trigger" in gitfn.fails("publish orders -d x")


@pytest.mark.parametrize(
    ("flags", "message", "code"),
    [
        ("", "needs --kafka-broker", 2),
        ("--kafka-broker kafka", "brokers[0]: must be one HOST:PORT", 1),
        ("--kafka-broker SASL_SSL://kafka:9092", "with no scheme", 1),
        ("--kafka-broker k:1 --kafka-dead-letter orders", "must differ from topic", 1),
    ],
)
def test_deploy_refuses_a_trigger_that_cannot_work(offline, flags, message, code):
    line = f"deploy orders --dry-run --image example --kafka-topic orders {flags}"

    assert message in offline.fails(line, code=code)


def test_check_reads_the_secret_and_says_what_it_leaves(offline):
    triggers = [{"name": "new", "kafka": KAFKA | {"secretName": "login"}}]
    orders = manifest("orders", inline(), triggers=triggers)

    def check(*objects, code=0):
        return offline("check --no-load -f -", stdin=documents(*objects), code=code).stdout

    assert "not checked, nor is Secret login, which the manifests lack" in check(orders)
    assert "trigger new: its brokers and topics are not checked\n" in check(
        orders, secret("login", {"protocol": "SSL"})
    )
    assert "add it under the key user" in check(orders, secret("login", {"password": "x"}), code=1)


def test_describe_lists_triggers_and_eject_says_that_it_leaves_them(gitfn, app, live):
    app.deploy("one").edit(triggers=[{"name": "new", "kafka": KAFKA}])
    eventually(lambda: app.status.get("triggers"))

    described = " ".join(gitfn(f"describe {app.name}").stdout.split())
    warned = gitfn(f"eject {app.name} --dir out").stderr

    assert "new orders Unknown Connecting its consumer is starting" in described
    assert "spec.triggers are left out" in warned
    assert f"in the group `gitfn.{live}.{app.name}.new." in Path("out/README.md").read_text()
    objects = yaml.safe_load_all(Path("out/kubernetes.yaml").read_text())
    assert [each["kind"] for each in objects] == ["Deployment", "Service"]
    assert "with --trigger: new." in gitfn.fails(f"publish {app.name} -d x --trigger old")
