"""Lambda projects run in `gitfn run` as they are, with no handler or signature named."""

import contextlib
import sys

from tests.local.harness import Laptop, function, git, runtime_libraries
from tests.local.test_schedules import EVERY_MOMENT
from tests.starters.lambda_projects import PROJECTS


def test_a_sam_project_answers_callers_schedules_and_triggers(tmp_path, git_server, noida):
    repository, topic = git_server.create("shop/greeter"), noida.new_topic()
    repository.commit(PROJECTS["python"].files | PROJECTS["nodejs"].files)
    noida.send(topic, b'{"item": "tea"}')
    kafka = {"brokers": [noida.address], "topic": topic, "startAt": "earliest"}
    callers = {
        "schedules": [{"name": "daily", "cron": "@daily", "data": {"item": "milk"}}],
        "triggers": [{"name": "orders", "kafka": kafka}],
    }
    functions = [
        function(name, git(repository, baseDir=each.folder), name, **callers)
        for name, each in PROJECTS.items()
    ]

    with contextlib.closing(Laptop(tmp_path, runtime_libraries())) as laptop:
        laptop.gitfn = [sys.executable, "-c", EVERY_MOMENT]
        run = laptop.run(*functions)

        for name in PROJECTS:
            run.condition(name, "Ready", "True")
            greeting = {"greeting": "Hello, Zoë", "path": "/hello", "from": name}
            assert run.call(f"/{name}/hello?name=Zo%C3%AB").json == greeting
            refusal = run.call(f"/{name}/hello")
            assert (refusal.status, "name is required" in refusal.text) == (400, True)
            run.prints(rf"{name} +\| ordered milk")
            run.prints(rf"{name} +\| ordered tea")
