"""The state folder. `state-format-1` was written by the first release: never regenerate it."""

import json
import shutil
import stat
from pathlib import Path

import pytest

from reconciler.engine import Key
from reconciler.local.files.state_folder import StateError, StateFolder
from tests.local.harness import function, git, inline, saying

SAMPLE = Path(__file__).parent / "state-format-1"
GONE = "http://127.0.0.1:1/shop/functions.git"


def test_a_stored_folder_serves_and_rolls_back_with_no_git(laptop):
    shutil.copytree(SAMPLE, laptop.state)
    run = laptop.run(function("hello", git(GONE)))
    run.answers("hello", "two")
    history = run.status("hello")["history"]
    assert [revision["subject"] for revision in history] == ["Say two", "Say one"]

    request = {"gitfn.dev/rollback-to": history[1]["commit"]}
    laptop.write(function("hello", git(GONE), annotations=request))
    run.answers("hello", "one")


def test_five_revisions_are_kept_and_a_damaged_bundle_is_fetched_again(laptop, repository):
    run = laptop.run(function("hello", inline(saying("0"))))
    for text in "12345":
        run.condition("hello", "Ready", "True")
        laptop.write(function("hello", inline(saying(text))))
        run.answers("hello", text)
    repository.commit(saying("from git"))
    laptop.write(function("hello", git(repository)))
    run.answers("hello", "from git")
    bundles = laptop.state / "functions" / "default" / "hello" / "bundles"
    run.until(lambda: len(list(bundles.iterdir())) == len(run.status("hello")["history"]) == 5)
    run.stop()

    for bundle in bundles.iterdir():
        bundle.write_bytes(b"damaged")
    laptop.run().answers("hello", "from git")


def test_one_gitfn_at_a_time_uses_a_folder(laptop):
    first = laptop.run(function("hello", inline(saying("one"))))
    first.answers("hello", "one")

    second = laptop.run()

    assert second.exit_code() == 1
    assert f"another gitfn (process {first.process.pid}) is using" in second.output
    assert first.call("/hello").text == "one"
    assert stat.S_IMODE(laptop.state.stat().st_mode) == 0o700


@pytest.mark.parametrize(
    ("file", "complaint"),
    [("format", "written by another release"), ("notes.txt", "holds other files")],
)
def test_a_folder_that_is_not_ours_is_left_alone(tmp_path, file, complaint):
    (tmp_path / file).write_text("2\n")

    with pytest.raises(StateError, match=complaint):
        StateFolder(tmp_path)

    assert [each.name for each in tmp_path.iterdir()] == [file]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('{"history": [', "delete it"),
        ("[1]", "delete it"),
        (json.dumps({"rollout": {"formatVersion": 99}}), "upgrade gitfn"),
    ],
)
def test_a_status_that_cannot_be_read_is_not_overwritten(tmp_path, text, remedy):
    shutil.copytree(SAMPLE, tmp_path / "state")
    (tmp_path / "state" / "functions" / "default" / "hello" / "status.json").write_text(text)
    state = StateFolder(tmp_path / "state")

    with pytest.raises(StateError, match=f"status.json.*{remedy}"):
        state.function(Key("default", "hello")).read_status()

    state.close()
