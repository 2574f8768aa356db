"""`include`, from commits and from a checkout."""

import shutil

from tests.cli.harness import write
from tests.local.harness import function, git, saying

HANDLER = """\
from pathlib import Path
word = (Path(__file__).parent / "../../shared/word").read_text()
main = lambda event, context: word
"""
FILES = {"apps/orders/handler.py": HANDLER, "shared/word": "one"}


def test_an_included_file_rolls_only_its_users_and_a_lost_bundle_has_it_again(laptop, repository):
    repository.commit(FILES | {"apps/alone/handler.py": saying("alone")["handler.py"]})
    orders = git(repository, baseDir="apps/orders", include=["shared"], rollOn="sourceChange")
    alone = git(repository, baseDir="apps/alone", rollOn="sourceChange")
    run = laptop.run(function("orders", orders), function("alone", alone))
    run.answers("orders", "one")
    run.answers("alone", "alone")

    second = repository.commit({"shared/word": "two"})
    run.answers("orders", "two")
    run.until(lambda: run.status("alone")["gitRepository"]["latestCommit"] == second)
    assert run.status("alone")["gitRepository"]["commit"] != second
    run.stop()

    bundles = list(laptop.state.rglob("*.tar.gz"))
    assert bundles
    for bundle in bundles:
        shutil.move(bundle, laptop.folder / bundle.name)
    laptop.run().answers("orders", "two")


def test_an_included_file_is_served_as_it_is_saved(laptop):
    checkout = write(laptop.folder / "checkout", FILES)
    source = git(
        "http://127.0.0.1:1/never-asked.git", baseDir="apps/orders", include=["shared/word"]
    )
    run = laptop.run(function("orders", source), options=["--worktree", "checkout"])
    run.answers("orders", "one")
    write(checkout, {"shared/word": "two"})
    run.answers("orders", "two")
