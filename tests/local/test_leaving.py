"""A replica that is replaced finishes the work that it has accepted, or its loss is told."""

from types import SimpleNamespace

import pytest

from reconciler.local.install.toolchains import Launch
from reconciler.local.replicas.server_process import ServerProcess
from tests.local.harness import function, inline
from tests.runtimes.frameworks import APPLICATIONS
from tests.runtimes.test_draining import refuses
from tests.waiting import eventually

WORKERS = {"python": APPLICATIONS["ASGI"], "nodejs": APPLICATIONS["Node.js http"]}
LIMITS = {"python": 1, "nodejs": 5}  # one is longer than a process that only cleans up needs


def test_work_outlasts_a_rollout_and_what_is_cut_off_is_an_event(laptop, language):
    application, release = WORKERS[language], laptop.folder / "release"

    def hooks(**variables):
        env = [{"name": name, "value": str(value)} for name, value in variables.items()]
        source = inline(application.files)
        return function("hooks", source, language, signature=application.signature, env=env)

    run = laptop.run(hooks(RELEASE=release))
    run.serving("hooks")
    assert run.call("/hooks/work").status == 202
    (replaced,) = run.control("/api/functions/hooks/replicas", headers=signed(run)).json
    laptop.write(hooks(RELEASE=laptop.folder / "never", FUNC_TIMEOUT=LIMITS[language]))
    run.until(lambda: refuses(SimpleNamespace(port=replaced["port"])))
    release.touch()
    run.prints(r"\| work done")

    assert run.call("/hooks/work").status == 202
    laptop.write(hooks(RELEASE=release))
    run.prints(r"hooks +error: Process \w+: work was cut off \d s .* after answering: 1\)")

    events = run.control("/api/functions/hooks/events", headers=signed(run)).json
    assert [reason for _, kind, reason, _ in events if kind == "Warning"] == ["WorkCutOff"]
    assert run.output.count("work was cut off") == 1
    run.condition("hooks", "Ready", "True")


def signed(run):
    return {"Authorization": f"Bearer {run.token}"}


@pytest.mark.parametrize(("on_sigterm", "grace", "is_told"), [("", 0, True), ("-", 60, False)])
def test_only_a_process_that_has_to_be_killed_is_told_of(tmp_path, on_sigterm, grace, is_told):
    lines = []
    command = ["/bin/sh", "-c", f"trap '{on_sigterm}' TERM; echo up; exec /bin/sleep 600"]
    with ServerProcess(Launch(command, {}), tmp_path, lines.append) as server:
        eventually(lambda: lines)
        event = server.drain(grace, "Process a")

    assert bool(event and "was killed" in event.message) == is_told
