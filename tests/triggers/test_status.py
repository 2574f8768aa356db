"""What the engine tells a consumer, and what it makes of the consumer's report."""

import subprocess
import sys
from functools import partial

import pytest
from aiohttp import web
from prometheus_client import REGISTRY

from reconciler.api.function.triggers import TriggerStatus
from reconciler.engine import Key, metrics
from reconciler.engine.platform import ConsumerHint
from reconciler.proxy.listening import HttpServer
from reconciler.triggers.report_reader import ReportReader, ask_pod
from tests.engine.world import World
from tests.servers.kafka import BrokerProxy
from tests.triggers.consumer_process import ConsumerProcess
from tests.waiting import eventually

KEY = Key("shop", "reported")
TRIGGERS = [{"name": "new", "kafka": {"brokers": ["kafka:9092"], "topic": "orders"}}]


def with_consumer(**spec):
    world = World(triggers=TRIGGERS, **spec)
    world.heard, world.hints, apply = world.platform.triggers, [], world.platform.apply

    def noting(desired):
        world.hints.append(desired.consumer.hint)
        if desired.consumer.may_change:
            world.topics = [trigger.kafka.topic for trigger in desired.function.spec.triggers]
        return apply(desired)

    world.platform.apply = noting
    return world


def hear(world, ready, reason, message="so it is"):
    world.heard["new"] = TriggerStatus(name="new", ready=ready, reason=reason, message=message)
    world.reconcile()


def test_ready_waits_for_the_trigger_and_fails_with_it():
    world = with_consumer()
    assert world.says("Ready") == ("Unknown", "Connecting")

    hear(world, "True", "Consuming")
    assert (world.says("Ready"), metrics.problems_of(world.status)) == (("True", "Serving"), [])
    hear(world, "False", "LoginRefused", "no\x1b[2J")

    assert world.says("Ready") == ("False", "LoginRefused")
    assert (world.says("Running")[0], world.says("Stalled")) == ("True", None)
    assert metrics.problems_of(world.status) == ["TriggerFailing"]
    warnings = [event.message for event in world.platform.events if event.warning]
    assert warnings == ["Trigger new: no\\x1b[2J"]


def test_a_new_leader_writes_nothing_until_it_has_heard():
    world = with_consumer()
    hear(world, "True", "Consuming")
    writes, world.heard = world.run(130).platform.writes, {}

    world.new_leader()

    assert (world.run(5).platform.writes, world.says("Ready")) == (writes, ("True", "Serving"))


def test_a_function_that_is_off_is_ready_and_one_without_triggers_has_no_list():
    world = with_consumer()

    world.edit(replicas=0)

    assert world.run(5).says("Ready") == ("True", "ScaledToZero")
    assert [each.reason for each in world.status.triggers] == ["ScaledToZero"]
    assert metrics.problems_of(world.status) == []
    world.edit(triggers=[])
    assert world.status.triggers is None


@pytest.mark.parametrize(
    ("code", "rollout", "proof"),
    [
        ("better", {}, "ProbationPassed"),
        ("failing", {"maxErrorPercent": 50}, "CallsFailing"),
        ("failing", {}, "CallsFailing"),
    ],
)
def test_a_revision_is_in_doubt_from_its_rollout_until_its_fate_is_known(code, rollout, proof):
    world = with_consumer(rollout=rollout)
    world.calls_a_second = 2
    assert not world.run(5).hints[-1].is_in_doubt  # a first one has nothing to roll back to
    before = world.run(130).hints[-1]
    world.push(code)

    doubts = []
    while world.run(1).says("Proven")[1] != proof:
        doubts.append(world.hints[-1].is_in_doubt)

    assert len(doubts) > 3
    assert all(doubts)
    after = world.run(5).hints[-1]
    assert not after.is_in_doubt
    assert after.replicas != before.replicas


@pytest.mark.parametrize(("code", "topics"), [("better", ["returns"]), ("stuck", ["orders"])])
def test_triggers_that_come_with_new_code_wait_until_it_alone_serves(code, topics):
    world = with_consumer()
    world.reconcile()
    world.push(code, "next")
    triggers = [{"name": "new", "kafka": {"brokers": ["kafka:9092"], "topic": "returns"}}]

    world.edit(reference="next", triggers=triggers)

    assert world.run(2).topics == ["orders"]
    assert world.status.triggers[0].message == "it waits for the rollout to end"
    assert world.run(10).topics == topics


def sample(name, **labels):
    function = {"function_namespace": KEY.namespace, "function": KEY.name, "trigger": "new"}
    return REGISTRY.get_sample_value(name, function | labels)


@pytest.fixture
def follow():
    news = []
    reader = ReportReader(news.append, 0.1)

    def start(port, hint):
        reader.follow(KEY, port, ["new"], partial(ask_pod, "127.0.0.1", port), hint)
        return lambda: news and reader.statuses(KEY, port).get("new")

    yield start
    reader.forget(KEY)
    assert sample("gitfn_trigger_lag") is None


def test_the_pods_program_signs_in_takes_hints_reports_and_commits_as_it_ends(
    noida, handler, follow, tmp_path
):
    (secret := tmp_path / "login").mkdir()
    for key, value in {"protocol": "SASL_PLAINTEXT", "user": "a", "password": "b"}.items():
        (secret / key).write_text(value)
    topic = noida.new_topic()
    kafka = {"topic": topic, "group": topic, "secretName": "login"}
    kafka |= {"retries": 0, "deadLetterTopic": noida.new_topic()}
    handler.answer = lambda call: 500 if call.body == b"poison" else 200
    with (
        BrokerProxy(noida, login=("PLAIN", "a", "b")) as proxy,
        ConsumerProcess(
            handler.server.port, tmp_path, brokers=[proxy.address], **kafka
        ) as consumer,
    ):
        consumer.says("Consuming")
        status = follow(consumer.port, ConsumerHint(is_in_doubt=True))
        eventually(status)
        noida.send(topic, b"fine", b"poison", b"last")

        eventually(lambda: "no retries are used up" in status().message)
        eventually(lambda: sample("gitfn_trigger_lag") == 2)
        follow(consumer.port, ConsumerHint())
        eventually(lambda: sample("gitfn_trigger_messages_total", result="dead_lettered") == 1)
        handler.gets(b"last")
        consumer.process.terminate()

        assert consumer.process.wait(60) == 0
    assert noida.committed(topic, topic) == [3, 0, 0, 0]
    eventually(lambda: status().reason == "ConsumerFailed")


@pytest.mark.parametrize(
    "body", ['{"version": 2, "triggers": []}', '{"triggers": []}', " " * 70_000], ids=len
)
def test_what_is_not_a_report_of_these_triggers_is_not_believed(follow, body):
    async def answer(_):
        return web.Response(text=body)

    app = web.Application()
    app.router.add_post("/report", answer)
    (server := HttpServer(app, "127.0.0.1", 0)).start()

    status = eventually(follow(server.port, ConsumerHint()))

    server.stop(0)
    assert (status.ready, status.reason) == ("False", "ConsumerFailed")


def test_no_command_loads_the_kafka_client_before_it_is_needed():
    program = """\
import sys, click
from reconciler.cli.main import VERBS, main
import reconciler.local.runner
for verb in VERBS:
    main.get_command(click.Context(main), verb)
print(sorted({"aiokafka", "cramjam", "reconciler.triggers.protocol"} & sys.modules.keys()))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)

    assert loaded == "['reconciler.triggers.protocol']\n"
