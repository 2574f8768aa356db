"""Rollouts of real processes. tests/platforms has what a cluster does too."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.local.harness import function, git, is_running, saying, steady_load
from tests.waiting import eventually

IMPATIENT = """
from reconciler.cli import main
from reconciler.local import runner

runner.ENGINE.finish_seconds = 1
main()
"""
BROKEN = {
    "python": {"handler.py": "def main(event, context):\n    return (\n"},
    "nodejs": {"handler.js": "exports.main = () => {\n  return );\n"},
}


def waiting_for(gate, *, to_load):
    """A handler that stops, while loading or in a call to /slow, until the file `gate` exists."""
    return {
        "handler.py": f"""
import os, time

def wait():
    print("waiting")
    while not os.path.exists({str(gate)!r}):
        time.sleep(0.01)

if {to_load}:
    wait()

def main(event, context):
    if event["extensions"]["request"].path == "/slow":
        wait()
    return str(os.getpid())
"""
    }


def commits_in_history(run, name):
    return [revision["commit"] for revision in run.status(name)["history"]]


def test_rollouts_lose_no_call_and_the_terminal_tells_of_a_failure_once(
    laptop, repository, language
):
    first = repository.commit(saying("one", language))
    run = laptop.run(function("hello", git(repository), language))
    run.answers("hello", "one")
    run.prints(rf"hello +Serving commit {first[:7]} at http://127.0.0.1:{run.ports[0]}/hello\n")

    with steady_load(run, "hello") as replies:
        second = repository.commit(saying("two", language), "Say two")
        run.answers("hello", "two")

        broken = repository.commit(BROKEN[language])
        message = run.condition("hello", "Stalled", "True", "HandlerFailed")
        run.condition("hello", "Running", "True")
        assert message.startswith(f"Commit {broken[:7]} failed, and commit {second[:7]} is serving")
        assert f"{next(iter(BROKEN[language]))}:2: SyntaxError" in message

        repository.commit(saying("three", language))
        run.answers("hello", "three")

    assert set(replies) == {(200, "one"), (200, "two"), (200, "three")}
    run.condition("hello", "Ready", "True", "Serving")
    assert f"Rolling out commit {second[:7]}: Say two\n" in run.output
    assert run.output.count("error: ") == 1
    assert f"error: {message}\n" in run.output
    assert run.output.count(message.partition(" is serving: ")[2]) == 1
    assert not re.search("importlib|node:internal|replicas/|gitfn_runtime", run.output)


def test_traffic_and_status_wait_until_the_handler_has_loaded(laptop, repository, tmp_path):
    first = repository.commit(saying("one"))
    run = laptop.run(function("hello", git(repository)))
    run.answers("hello", "one")

    second = repository.commit(waiting_for(tmp_path / "gate", to_load=True))
    run.prints(r"hello +\| waiting")
    run.condition("hello", "Ready", "Unknown", "Progressing")
    assert run.call("/hello").text == "one"
    assert run.status("hello")["gitRepository"]["commit"] == first

    (tmp_path / "gate").touch()
    run.until(lambda: run.status("hello")["gitRepository"]["commit"] == second)
    assert run.call("/hello").text.isdigit()


def test_a_later_push_overtakes_one_that_is_still_loading(laptop, repository, tmp_path):
    laptop.gitfn = [sys.executable, "-c", IMPATIENT]
    repository.commit(waiting_for(tmp_path / "gate", to_load=True))
    run = laptop.run(function("hello", git(repository)))
    run.prints(r"\| waiting")
    reply = run.call("/hello")
    assert reply.status == 503
    assert reply.text.startswith("hello is not serving: Starting commit")

    second = repository.commit(saying("two"))

    run.answers("hello", "two")
    run.condition("hello", "Ready", "True")
    assert commits_in_history(run, "hello") == [second]
    eventually(lambda: len(list((laptop.state / "replicas").iterdir())) == 1)


def test_the_old_process_ends_once_it_has_answered(laptop, repository, tmp_path):
    repository.commit(waiting_for(tmp_path / "gate", to_load=False))
    run = laptop.run(function("hello", git(repository)))
    old = int(run.serving("hello").text)

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(run.call, "/hello/slow")
        run.prints(r"\| waiting")
        repository.commit(saying("two"))
        run.answers("hello", "two")
        (tmp_path / "gate").touch()
        assert slow.result().text == str(old)

    eventually(lambda: not is_running(old))


def test_a_broken_first_commit_is_reported_once_and_the_next_goes_live(laptop, repository):
    attempts = laptop.folder / "attempts"
    code = f"open({str(attempts)!r}, 'a').write('x')\nraise KeyError('price')\n"
    repository.commit({"handler.py": code})
    run = laptop.run(function("hello", git(repository)))

    run.condition("hello", "Stalled", "True", "HandlerFailed")
    assert "handler.py:2: KeyError; its text is in the log" in run.call("/hello").text
    run.prints("KeyError: 'price'")
    assert "price" not in str(run.status("hello"))
    eventually(lambda: len(attempts.read_text()) >= 3)
    assert run.output.count("Traceback") == run.output.count("error: ") == 1

    repository.commit(saying("mended"))
    run.answers("hello", "mended")


def test_a_restart_serves_the_last_good_commit_while_git_is_down(laptop, git_server, repository):
    good = repository.commit(saying("one"))
    run = laptop.run(function("hello", git(repository)))
    run.condition("hello", "Ready", "True")
    repository.commit(BROKEN["python"])
    run.condition("hello", "Stalled", "True")
    run.stop()
    git_server.stop()

    run = laptop.run()

    run.answers("hello", "one")
    run.condition("hello", "ConfigurationReady", "False")
    run.condition("hello", "Running", "True")
    assert commits_in_history(run, "hello") == [good]
