"""A state folder that cannot be written stops no rollback, and is caught up with afterwards."""

import errno
import json
import sys

import pytest

from reconciler.local.files.writing import BufferedFiles
from tests.local.harness import function, git, saying, steady_load

# Permissions do not bind root, and mounting needs it. So the writes fail at Python's audit events.
GITFN_WITH_A_FAULTY_DISK = """
import os, sys

def refuse(event, arguments):
    is_write = event in {events} and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if is_write and str(arguments[0]).startswith({folder!r}) and os.path.exists({switch!r}):
        raise OSError({code}, os.strerror({code}))

sys.addaudithook(refuse)
from reconciler.cli.program import run
run()
"""
FAULTS = {
    "No space left on device": (errno.ENOSPC, {"open"}),
    "Read-only file system": (errno.EROFS, {"open", "os.mkdir", "os.rename", "os.remove"}),
}
FAILING = {"handler.py": "def main(event, context):\n    return 1 / 0\n"}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_commit_is_rolled_back_and_that_is_saved_later(laptop, repository, cause):
    switch, (code, events) = laptop.folder / "is-faulty", FAULTS[cause]
    program = GITFN_WITH_A_FAULTY_DISK.format(
        events=events, folder=str(laptop.state), switch=str(switch), code=code
    )
    laptop.gitfn = [sys.executable, "-c", program]
    repository.commit(saying("one"))
    run = laptop.run(function("hello", git(repository)))
    run.answers("hello", "one")
    bad = repository.commit(FAILING)
    run.prints(f"Serving commit {bad[:7]}")
    saved = laptop.state / "functions/default/hello/status.json"

    def configuration():
        return run.condition("hello", "ConfigurationReady", "True")

    switch.touch()
    with steady_load(run, "hello"):
        run.answers("hello", "one")

    run.until(lambda: run.status("hello")["phase"] == "RolledBack")
    run.until(lambda: f"cannot be saved in {laptop.state} ({cause})" in configuration())
    assert json.loads(saved.read_text())["phase"] != "RolledBack"
    switch.unlink()
    run.until(lambda: "cannot be saved" not in configuration())
    assert json.loads(saved.read_text())["phase"] == "RolledBack"
    assert "reconcile failed" not in run.output


def test_refused_writes_are_read_back_and_reach_the_disk_in_order(tmp_path):
    errors = []
    files = BufferedFiles(lambda: errors.append(files.error))
    status, settings, old = tmp_path / "status", tmp_path / "settings/a", tmp_path / "old"
    for path in (status, old):
        files.write(path, b"first")
    settings.parent.touch()  # in the way of the folder

    files.write(settings, b"new")
    files.write(status, b"names the settings")
    files.write(old, None)

    assert (status.read_bytes(), old.exists()) == (b"first", True)
    assert [files.read(each) for each in (settings, status)] == [b"new", b"names the settings"]
    assert (files.exists(settings), files.exists(old)) == (True, False)
    settings.parent.unlink()
    files.flush()
    assert [each.read_bytes() for each in (settings, status)] == [b"new", b"names the settings"]
    assert not old.exists()
    assert errors == ["File exists", None]
